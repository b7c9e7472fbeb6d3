"""Builds go to the user's cache folder, keyed by their content. Any number may run at once."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from .._errors import TargetError
from .sources import write_folder


def root() -> Path:
    if chosen := os.environ.get("TWIDDLE_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "twiddle"


def built(
    name: str, files: Mapping[str, bytes], recipe: Sequence[str], build: Callable[[Path], object]
) -> Path:
    """Gives a folder with `files`, in which `build` has run. `recipe` names all else that the
    result depends on. The folder appears whole, by one rename, or not at all."""
    key = hashlib.sha256(repr((sorted(files.items()), list(recipe))).encode()).hexdigest()
    folder = root() / f"{name}-{key[:24]}"
    if folder.is_dir():
        return folder
    try:
        root().mkdir(parents=True, exist_ok=True)
        work = Path(tempfile.mkdtemp(prefix="unfinished-", dir=root()))
    except OSError as error:
        raise TargetError(
            f"cannot write to the cache folder {root()}: {error.strerror}. Name another in "
            "TWIDDLE_CACHE"
        ) from None
    try:
        write_folder(work, files)
        build(work)
        try:
            work.rename(folder)
        except OSError:
            if not folder.is_dir():  # or else another process was quicker
                raise
    finally:
        shutil.rmtree(work, ignore_errors=True)
    return folder
