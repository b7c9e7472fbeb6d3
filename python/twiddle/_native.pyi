"""The host library. An `int` result is 0 or the first TWIDDLE_ERR_* code.

Buffers hold `n` items back to back, and `status` holds C ints. Each call into C takes `step`
items: 1 for single calls, `n` for one batch.
"""

from ._buffers import Readable, Writable

COMPILER: str

def backends() -> dict[str, bool]:
    """Those compiled in, fastest first, and whether this processor runs each."""

def best_backend() -> str: ...
def strerror(code: int, /) -> str: ...
def randombytes(out: Writable, /) -> int: ...
def wipe(buffer: Writable, /) -> None: ...
def take(buffer: Writable, /) -> bytes:
    """Copies a buffer, and wipes it."""

class Scheme:
    def __init__(self, backend: str, k: int, /) -> None: ...
    def keygen(self, n: int, step: int, seeds: Readable, ek: Writable, dk: Writable, /) -> int: ...
    def encaps(
        self,
        n: int,
        step: int,
        status: Writable,
        ek: Readable,
        coins: Readable,
        ct: Writable,
        ss: Writable,
        /,
    ) -> int: ...
    def decaps(
        self,
        n: int,
        step: int,
        status: Writable,
        dk: Readable,
        ct: Readable,
        ss: Writable,
        check: bool,
        /,
    ) -> int: ...
    def check_ek(self, n: int, status: Writable, ek: Readable, /) -> int: ...
    def check_dk(self, n: int, status: Writable, dk: Readable, /) -> int: ...
    def validate_dk(self, n: int, status: Writable, dk: Readable, /) -> int: ...

class Legacy:
    """A superseded scheme, on the portable kernels. No item can fail."""

    def __init__(self, symbol: str, /) -> None: ...
    def keygen(self, n: int, seeds: Readable, ek: Writable, dk: Writable, /) -> int: ...
    def encaps(
        self, n: int, ek: Readable, coins: Readable, ct: Writable, ss: Writable, /
    ) -> int: ...
    def decaps(self, n: int, dk: Readable, ct: Readable, ss: Writable, /) -> int: ...

class Prepared:
    """A prepared key. Load it once, before other threads can see it."""

    def __init__(self, scheme: Scheme, /) -> None: ...
    def load_ek(self, ek: Readable, /) -> int: ...
    def load_dk(self, dk: Readable, /) -> int: ...
    def load_seed(self, seed: Readable, ek: Writable, /) -> int: ...
    def encaps(
        self, n: int, step: int, coins: Readable | None, ct: Writable, ss: Writable, /
    ) -> int: ...
    def decaps(self, n: int, step: int, ct: Readable, ss: Writable, /) -> int: ...
