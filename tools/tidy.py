"""Runs clang-tidy, with the compiler's warnings on, over every C and C++ file."""

import json
import os
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nanobind  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/tidy"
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
        *(f"-I{ROOT / folder}" for folder in ("include", "src/mlkem", "src/platform")),
    ]
    python = ["-isystem", nanobind.include_dir(), "-isystem", sysconfig.get_path("include")]
    binding = ["-std=c++17", '-DTWIDDLE_COMPILER=""', *python]
    files = [
        path for folder in ("bench", "examples", "tests/c") for path in (ROOT / folder).glob("*.c")
    ]
    return [
        [str(ROOT / "python/bindings/native.cpp"), "--", *flags, *binding],
        *([str(path), "--", "-std=c11", *flags] for path in files),
    ]


def tidy(arguments: list[str]) -> bool:
    result = subprocess.run(["clang-tidy", "--quiet", *arguments], capture_output=True, text=True)
    if result.returncode:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(not all(list(pool.map(tidy, programs() + library()))))
