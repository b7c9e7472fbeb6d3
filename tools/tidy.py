"""Runs clang-tidy, with the compiler's warnings on, over every C and C++ file."""

import json
import os
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nanobind  # type: ignore[import-untyped]

from twiddle.targets import all_targets
from twiddle.targets.mcu import Microcontroller
from twiddle.toolchain import sources, verilator

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/tidy"
EXAMPLE = ROOT / "examples/firmware"
HARNESS = ROOT / "python/twiddle/targets/mcu/harness"
SOURCE_FOLDERS = sorted({path.parent for path in (ROOT / "src").rglob("*.h")})
WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion"]


def library() -> list[list[str]]:
    """CMake knows each back end's files, and lists a shared one once for each."""
    configure = ["cmake", "-S", str(ROOT), "-B", str(BUILD), "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(configure, check=True, stdout=subprocess.DEVNULL)
    entries = json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8"))
    files = {entry["file"] for entry in entries if entry["file"].endswith(".c")}
    return [["-p", str(BUILD), file] for file in sorted(files)]


def programs() -> list[list[str]]:
    flags = [
        *WARNINGS,
        *(
            f"-I{ROOT / folder}"
            for folder in ("include", "src/mlkem", "src/platform", "src/ring", "src/arch/polymul")
        ),
    ]
    python = ["-isystem", nanobind.include_dir(), "-isystem", sysconfig.get_path("include")]
    binding = ["-std=c++17", '-DTWIDDLE_COMPILER=""', *python]
    files = [
        path
        for folder in ("bench", "examples", "src/ring", "tests/c")
        for path in (ROOT / folder).glob("*.c")
    ]
    return [
        *([str(path), "--", *flags, *binding] for path in (ROOT / "python/bindings").glob("*.cpp")),
        *([str(path), "--", "-std=c11", *flags] for path in files),
    ]


def firmware() -> list[list[str]]:
    """The files that only firmware has, each under the first back end that lists it."""
    hosted = {path.name for name in ("portable", "hosted") for path in sources.listed(name)}
    jobs: dict[Path, list[str]] = {}
    for target in all_targets():
        if not isinstance(target, Microcontroller):
            continue
        generated, processor = BUILD / target.backend, target.processor
        sources.write_folder(
            generated, {"backend.h": sources.backend_header(target.backend, "twiddle_")}
        )
        flags = [f"--target={processor.architecture.clang_target}", *processor.architecture.flags]
        flags += [
            "-std=c11",
            "-ffreestanding",
            *WARNINGS,
            *(f"-I{each}" for each in (generated, ROOT / "include", *SOURCE_FOLDERS)),
        ]
        listed = [
            path
            for name in (target.backend, "mlkem")
            for path in sources.listed(name)
            if path.name not in hosted
        ]
        examples = [
            EXAMPLE / f"{name}.c" for name in ("main", "memory", processor.name.replace("-", "_"))
        ]
        for path in [
            *(ROOT / each.relative_to(sources.ROOT) for each in listed),
            *HARNESS.glob("*.c"),
            *examples,
        ]:
            jobs.setdefault(path, flags)
    return [[str(path), "--", *flags] for path, flags in jobs.items() if path.suffix == ".c"]


def multiplier() -> list[list[str]]:
    """The driver, the kernels and the harness, which needs the headers of a Verilated model."""
    folder, rtl, found = BUILD / "polymul", sources.rtl("polymul"), verilator.find()
    assert found is not None
    sources.write_folder(folder, rtl | {"backend.h": sources.backend_header("polymul", "twiddle_")})
    print(
        end=found.run(
            folder,
            "--cc",
            "-Wall",
            "--quiet",
            "--prefix",
            "Vtop",
            "--top-module",
            "twiddle_polymul",
            "-Mdir",
            ".",
            *rtl,
        )
    )
    flags = [
        *WARNINGS,
        f"-I{ROOT / 'include'}",
        *(f"-I{each}" for each in SOURCE_FOLDERS),
        "-isystem",
        str(folder),
    ]
    model = [
        "-std=c++17",
        "-DTRACE=1",
        *(f"-isystem{found.root / each}" for each in ("include", "include/vltstd")),
    ]
    harness = ROOT / "python/twiddle/targets/polymul/harness"
    return [
        [str(harness / "simulation.cpp"), "--", *flags, *model],
        *(
            [str(path), "--", "-std=c11", *flags]
            for path in (*(ROOT / "src/arch/polymul").glob("*.c"), *harness.glob("*.c"))
        ),
    ]


def tidy(arguments: list[str]) -> bool:
    result = subprocess.run(["clang-tidy", "--quiet", *arguments], capture_output=True, text=True)
    if result.returncode:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(not all(list(pool.map(tidy, programs() + multiplier() + library() + firmware()))))
