"""Reads small files, and writes files whole or not at all."""

import errno
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from ._errors import FileError, InvalidKeyError, KeyFormatError, LengthError, UnsupportedError

FilePath: TypeAlias = str | os.PathLike[str]


@contextmanager
def _explained(verb: str, path: FilePath) -> Iterator[None]:
    name = os.fsdecode(path)
    encoded = re.fullmatch(r"[A-Za-z0-9+/=\s]{86,}", name) and name.count("/") * 12 < len(name)
    if "-----BEGIN" in name or (encoded and verb == "read" and not os.path.lexists(name)):
        raise FileError("the content of a key was given where the name of its file belongs")
    if "\0" in name:
        raise FileError(f"cannot {verb} {name!r}: a file name cannot hold a null character")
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
    except (InvalidKeyError, KeyFormatError, LengthError, UnsupportedError) as error:
        name = "standard input" if path == "-" else os.fspath(path)
        raise type(error)(f"{name}: {error}") from None


@contextmanager
def reading(
    path: FilePath, max_mib: int = 1, what: str = "a key or a ciphertext"
) -> Iterator[bytes]:
    """Gives the file's content, and names the file in a refusal of it. "-" is standard input."""
    with (
        _explained("read", path),
        os.fdopen(os.dup(0), "rb") if path == "-" else Path(path).open("rb") as file,
    ):
        data = file.read((max_mib << 20) + 1)
    with blaming(path):
        if len(data) > max_mib << 20:
            raise LengthError(f"it is over {max_mib} MiB, far too large for {what}")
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

    @property
    def descriptor(self) -> int | None:
        """The open file that a name such as /dev/stdout stands for, wherever it is redirected."""
        if self.path == "-":
            return 1
        name = os.fspath(self.path).replace("/dev/stdout", "/dev/fd/1")
        found = re.fullmatch(
            r"/(?:dev|proc/self)/fd/(\d{1,9})", name.replace("/dev/stderr", "/dev/fd/2")
        )
        return int(found[1]) if found else None

    def is_stream(self) -> bool:
        path = Path(self.path)
        return self.descriptor is not None or path.is_char_device() or path.is_fifo()

    def write_stream(self) -> None:
        known = self.descriptor
        with os.fdopen(
            os.open(self.path, os.O_WRONLY) if known is None else os.dup(known), "wb"
        ) as stream:
            stream.write(self.data)

    def exists_error(self) -> FileError:
        return FileError(
            f"{os.fspath(self.path)} already exists. To replace it, use --force (force=True in "
            "Python)"
        )


def _beside(path: Path) -> Path:
    return path.with_name(f".twiddle-{secrets.token_hex(8)}.tmp")


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _fill(descriptor: int, data: bytes) -> None:
    with os.fdopen(descriptor, "wb", closefd=False) as file:
        file.write(data)
    os.fsync(descriptor)


def _stage(output: Output, cleanup: ExitStack) -> Path:
    """Writes a temporary file beside the destination, with its final mode from the start. Where
    the system allows, it has no name until it is whole, so that a kill leaves no part of it."""
    staged = _beside(output.destination)
    mode = 0o600 if output.secret else 0o666
    cleanup.callback(_discard, staged)
    with ExitStack() as descriptors:

        def opened(path: FilePath, flags: int) -> int:
            descriptors.callback(os.close, descriptor := os.open(path, flags, mode))
            return descriptor

        nameless = None
        with suppress(OSError, AttributeError):
            names = opened("/proc/self/fd", os.O_RDONLY)
            nameless = opened(staged.parent, os.O_WRONLY | os.O_TMPFILE)
        if nameless is not None:
            _fill(nameless, output.data)
            with suppress(OSError):
                os.link(str(nameless), staged, src_dir_fd=names)
                return staged
        _fill(opened(staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL), output.data)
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


def same_file(source: FilePath | None, output: FilePath | None) -> bool:
    """Whether writing `output` would replace what is read from `source`."""
    if source is None or output is None or Output(output, b"").is_stream():
        return False
    try:
        return os.path.samestat(
            os.fstat(0) if source == "-" else Path(source).stat(), Path(output).stat()
        )
    except (OSError, ValueError):
        return False


def require_writable(path: FilePath, *, force: bool) -> None:
    """What can be known before the work is done."""
    output = Output(path, b"")
    with _explained("write", path):
        if output.is_stream():
            return
        if output.destination.is_dir() or os.fspath(path).endswith(os.sep):
            raise FileError(f"cannot write {os.fspath(path)}: it is a folder")
        if not force and output.destination.exists():
            raise output.exists_error()
        output.destination.parent.stat()


def write(*outputs: Output, force: bool) -> None:
    """Writes files that belong together. Nothing is touched until all of them are on the disk.

    With `force`, the later old files are moved aside before the first is replaced, so that a crash
    cannot leave a new private key beside an old public one.
    """
    files: dict[Path, Output] = {}
    streams = []
    for output in outputs:
        with _explained("write", output.path):
            require_writable(output.path, force=force)
            if output.is_stream():
                streams.append(output)
            elif files.setdefault(output.destination, output) is not output:
                raise FileError(f"{os.fspath(output.path)} is named for two different outputs")

    with ExitStack() as cleanup, ExitStack() as undo:
        staged = {}
        for destination, output in files.items():
            with _explained("write", output.path):
                staged[destination] = _stage(output, cleanup)
        for output in streams:
            with _explained("write", output.path):
                output.write_stream()
        for destination, output in list(files.items())[1:] if force else ():
            with _explained("replace", output.path), suppress(FileNotFoundError):
                aside = destination.rename(_beside(destination))
                cleanup.callback(aside.unlink, missing_ok=True)
                undo.callback(aside.rename, destination)
        for destination, output in files.items():
            with _explained("write", output.path):
                if force:
                    staged[destination].replace(destination)
                    undo.pop_all()  # the old files no longer match
                else:
                    _place_new(staged[destination], output)
                    undo.callback(destination.unlink)
        undo.pop_all()
    for folder in {destination.parent for destination in files}:
        _sync_folder(folder)
