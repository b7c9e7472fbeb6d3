from concurrent.futures import ThreadPoolExecutor

import pytest

import twiddle
from twiddle.toolchain import cache
from twiddle.toolchain.running import run_tool


def test_builds_may_run_at_once_and_a_failed_one_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TWIDDLE_CACHE", str(tmp_path))

    def build(text, script):
        return cache.built(
            "test", {"in": text}, [], lambda folder: run_tool(["sh", "-c", script], folder)
        )

    with pytest.raises(twiddle.TargetError, match="status 3: broken"):
        build(b"a", "echo broken; exit 3")
    assert list(tmp_path.iterdir()) == []
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(lambda _: build(b"a", "sleep 0.2; cp in out"), range(4)))
    assert list(tmp_path.iterdir()) == [folder]
    assert (build(b"a", "exit 1") / "out").read_bytes() == b"a"
    assert (build(b"b", "cp in out") / "out").read_bytes() == b"b"
