"""Files are written whole or not at all, and nothing is lost."""

import errno
import itertools
import os
import resource
import signal
import sys
from pathlib import Path

import pytest

import twiddle
from support import command
from twiddle import _files

KEY = twiddle.KemPrivateKey.generate()
PAIR = (
    _files.Output("private", b"new private", secret=True),
    _files.Output("public", b"new public"),
)
FILE_CALLS = ("open", "write", "fsync", "close", "link", "rename", "replace", "unlink")


def listing(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def failing(real, code, on_call):
    calls = iter(range(1, 100))

    def call(*arguments, **options):
        if next(calls) == on_call:
            raise OSError(code, os.strerror(code))
        return real(*arguments, **options)

    return call


def test_a_private_key_has_mode_0600_even_over_a_readable_file(folder):
    previous = os.umask(0)
    try:
        Path("key").write_text("old")
        KEY.save("key", force=True)
        KEY.save("new")
    finally:
        os.umask(previous)
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o600}
    assert twiddle.KemPrivateKey.load("key").to_bytes() == KEY.to_bytes()


@pytest.mark.parametrize("existing", ["private", "public"])
def test_nothing_is_written_if_one_file_exists(folder, existing):
    Path(existing).write_bytes(b"old")
    with pytest.raises(twiddle.FileError, match=f"{existing} already exists.*--force"):
        _files.write(*PAIR, force=False)
    assert listing(folder) == {existing: b"old"}


@pytest.mark.parametrize("on_call", [1, 2])
def test_a_full_disk_leaves_the_old_pair(folder, monkeypatch, on_call):
    Path("private").write_bytes(b"old")
    Path("public").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", failing(os.fsync, errno.ENOSPC, on_call))
    with pytest.raises(twiddle.FileError, match="No space left"):
        _files.write(*PAIR, force=True)
    assert listing(folder) == {"private": b"old", "public": b"old"}


def test_a_write_that_stops_half_way_leaves_nothing(folder):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))  # room for the private key alone

    result = command("keygen", "--private", "a", "--public", "b", status=1, preexec_fn=limit)
    assert (result.stderr, listing(folder)) == ("error: cannot write b: File too large\n", {})


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("force", [False, True])
def test_a_kill_at_any_call_leaves_no_part_of_a_key_and_no_mixed_pair(folder, force):
    old, seen = {"private": b"old private", "public": b"old public"} if force else {}, set()
    for fatal in itertools.count():
        for path in folder.iterdir():
            path.unlink()
        for name, data in old.items():
            Path(name).write_bytes(data)
        if (child := os.fork()) == 0:
            calls = itertools.count()

            def watch(frame, event, function, calls=calls, fatal=fatal):
                on_files = getattr(function, "__name__", "") in FILE_CALLS
                if event == "c_call" and on_files and next(calls) == fatal:
                    os.kill(os.getpid(), signal.SIGKILL)

            try:
                sys.setprofile(watch)
                _files.write(*PAIR, force=force)
            finally:
                os._exit(0)
        killed, left = os.waitpid(child, 0)[1] != 0, listing(folder)
        assert set(left.values()) <= {*old.values(), b"new private", b"new public"}
        seen.add(tuple(left.get(name, b"-")[:3].decode() for name in ("private", "public")))
        if not killed:
            break
    before = {("old", "old"), ("old", "-")} if force else {("-", "-")}
    assert seen == before | {("new", "-"), ("new", "new")}


def test_a_private_key_that_cannot_be_replaced_keeps_its_public_one(folder, monkeypatch):
    Path("private").write_bytes(b"old")
    Path("public").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", failing(Path.replace, errno.EBUSY, 1))
    with pytest.raises(twiddle.FileError, match="busy"):
        _files.write(*PAIR, force=True)
    assert listing(folder) == {"private": b"old", "public": b"old"}


def test_a_file_that_appears_meanwhile_is_kept(folder, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: Path("public").write_bytes(b"theirs"))
    with pytest.raises(twiddle.FileError, match="public already exists"):
        _files.write(*PAIR, force=False)
    assert listing(folder) == {"public": b"theirs"}


def test_a_file_system_without_hard_links_works(folder, monkeypatch):
    monkeypatch.setattr(os, "link", failing(os.link, errno.EPERM, 1))
    _files.write(*PAIR, force=False)
    assert listing(folder) == {"private": b"new private", "public": b"new public"}


def test_one_file_cannot_take_both_keys(folder):
    Path("public").symlink_to("private")
    with pytest.raises(twiddle.FileError, match="two different outputs"):
        _files.write(*PAIR, force=True)
    assert not Path("private").exists()


def test_a_link_stays_a_link_and_a_pipe_a_pipe(folder):
    Path("private").symlink_to("real")
    os.mkfifo("public")
    reader = os.open("public", os.O_RDONLY | os.O_NONBLOCK)
    _files.write(*PAIR, force=True)
    assert os.read(reader, 100) == b"new public"
    os.close(reader)
    assert Path("private").is_symlink()
    assert Path("real").read_bytes() == b"new private"


def test_unusable_paths_are_named(folder):
    Path("huge").write_bytes(bytes(2**20 + 1))
    for message, call in {
        "cannot read absent: No such file": lambda: twiddle.KemPublicKey.load("absent"),
        r"cannot read \.: Is a directory": lambda: twiddle.KemPublicKey.load("."),
        "huge: .*too large": lambda: twiddle.KemPublicKey.load("huge"),
        "cannot write absent/key: No such file": lambda: KEY.save("absent/key"),
        "it is a folder": lambda: KEY.save(".", force=True),
    }.items():
        with pytest.raises(twiddle.Error, match=message):
            call()
