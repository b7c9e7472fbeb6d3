"""Reads small files, and writes files whole or not at all."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from ._errors import FileError, InvalidKeyError, KeyFormatError, LengthError

FilePath: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 1 << 20  # hundreds of times the largest key


@contextmanager
def _explained(verb: str, path: FilePath) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"cannot {verb} {os.fspath(path)}: {error.strerror or error}") from error


@contextmanager
def blaming(path: FilePath) -> Iterator[None]:
    """Names the file in a refusal of its content."""
    try:
        yield
    except (InvalidKeyError, KeyFormatError, LengthError) as error:
        raise type(error)(f"{os.fspath(path)}: {error}") from None


@contextmanager
def reading(path: FilePath) -> Iterator[bytes]:
    """Gives the file's content, and names the file in a refusal of it."""
    with _explained("read", path), Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    with blaming(path):
        if len(data) > MAX_BYTES:
            raise LengthError("it is over 1 MiB, far too large for a key or a ciphertext")
        yield data


@dataclass(frozen=True)
class Output:
    path: FilePath
    data: bytes = field(repr=False)
    secret: bool = False

    @property
    def destination(self) -> Path:
        """Follows symbolic links, so that they stay links."""
        return Path(os.path.realpath(self.path))

    def is_stream(self) -> bool:
        return Path(self.path).is_char_device() or Path(self.path).is_fifo()

    def exists_error(self) -> FileError:
        return FileError(
            f"{os.fspath(self.path)} already exists. To replace it, use --force (force=True in "
            "Python)"
        )


def _stage(output: Output, cleanup: ExitStack) -> Path:
    """Writes a temporary file beside the destination, with its final mode from the start."""
    staged = output.destination.with_name(f".twiddle-{secrets.token_hex(8)}.tmp")
    mode = 0o600 if output.secret else 0o666
    descriptor = os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    cleanup.callback(staged.unlink, missing_ok=True)
    with os.fdopen(descriptor, "wb") as file:
        file.write(output.data)
        file.flush()
        os.fsync(descriptor)
    return staged


def _place_new(staged: Path, output: Output) -> None:
    """Fails if the destination has appeared in the meantime."""
    try:
        os.link(staged, output.destination)
    except OSError as error:
        if os.path.lexists(output.destination):
            raise output.exists_error() from None
        if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS):
            raise
        staged.rename(output.destination)  # a file system without hard links


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # some file systems and permissions do not allow it
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write(*outputs: Output, force: bool) -> None:
    """Writes files that belong together. Nothing is touched until all of them are on the disk.

    With `force`, the later old files go before the first is replaced, so that a crash cannot leave
    a new private key beside an old public one.
    """
    files: dict[Path, Output] = {}
    streams = []
    for output in outputs:
        with _explained("write", output.path):
            if output.is_stream():
                streams.append(output)
            elif output.destination.is_dir():
                raise FileError(f"cannot write {os.fspath(output.path)}: it is a folder")
            elif not force and output.destination.exists():
                raise output.exists_error()
            elif files.setdefault(output.destination, output) is not output:
                raise FileError(f"{os.fspath(output.path)} is named for two different outputs")

    with ExitStack() as cleanup, ExitStack() as undo:
        staged = {}
        for destination, output in files.items():
            with _explained("write", output.path):
                staged[destination] = _stage(output, cleanup)
        for output in streams:
            with _explained("write", output.path):
                Path(output.path).write_bytes(output.data)
        for destination, output in list(files.items())[1:] if force else ():
            with _explained("replace", output.path):
                destination.unlink(missing_ok=True)
        for destination, output in files.items():
            with _explained("write", output.path):
                if force:
                    staged[destination].replace(destination)
                else:
                    _place_new(staged[destination], output)
                    undo.callback(destination.unlink)
        undo.pop_all()
    for folder in {destination.parent for destination in files}:
        _sync_folder(folder)
