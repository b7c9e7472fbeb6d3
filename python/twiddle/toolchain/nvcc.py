"""Finds NVIDIA's compiler, and the driver and the GPU that it would build for."""

import ctypes
import importlib.util
import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .._errors import TargetError

LEAST_DRIVER = 13000  # CUDA 13.0, which came with driver 580
LEAST_ARCHITECTURE = 80

_NO_DEVICE, _MAJOR, _MINOR = 100, 75, 76  # the driver's CUDA_ERROR_NO_DEVICE, and two attributes


@dataclass(frozen=True)
class Gpu:
    name: str
    architecture: int


def find(tool: str = "nvcc") -> Path | None:
    """The cuda extra's, or else one on PATH."""
    with suppress(ModuleNotFoundError):
        spec = importlib.util.find_spec("nvidia.cu13")
        for folder in (spec and spec.submodule_search_locations) or ():
            if (path := Path(folder) / "bin" / tool).exists():
                return path
    return Path(found) if (found := shutil.which(tool)) else None


@cache
def gpu() -> Gpu:
    """The first that CUDA_VISIBLE_DEVICES shows. Raises a TargetError if it will not do."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        raise TargetError("there is no NVIDIA GPU here, or no driver for it") from None

    def ask(function: str, *arguments: object) -> int:
        answer = ctypes.c_int()
        require(getattr(driver, function)(ctypes.byref(answer), *arguments))
        return answer.value

    def require(code: int) -> None:
        if code == _NO_DEVICE:
            raise TargetError("the NVIDIA driver finds no GPU")
        if code != 0:
            raise TargetError(f"the NVIDIA driver cannot reach a GPU: it gives error {code}")

    if (version := ask("cuDriverGetVersion")) < LEAST_DRIVER:
        raise TargetError(
            f"the GPU's driver is for CUDA {version // 1000}.{version % 1000 // 10}, which is too "
            "old. Install driver 580 or later"
        )
    require(driver.cuInit(0))
    device, name = ask("cuDeviceGet", 0), ctypes.create_string_buffer(256)
    require(driver.cuDeviceGetName(name, len(name), device))
    major, minor = (ask("cuDeviceGetAttribute", each, device) for each in (_MAJOR, _MINOR))
    found = Gpu(name.value.decode(errors="replace"), 10 * major + minor)
    if found.architecture < LEAST_ARCHITECTURE:
        raise TargetError(f"the GPU, {found.name}, is older than sm_80, which the kernels need")
    return found
