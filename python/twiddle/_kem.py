"""Key encapsulation on bytes and on NumPy rows, on any target."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from . import _native
from ._algorithms import DEFAULT, find_algorithm
from ._buffers import DeviceRows, Readable, Rows, new_status, sized, sized_ciphertext
from ._errors import LengthError, check
from .targets import Operation, find_target

Data = TypeVar("Data")


@dataclass(frozen=True, slots=True, eq=False)
class Encapsulation(Generic[Data]):
    """Keep `shared_secret`, and send `ciphertext`. It is no tuple, so that nobody swaps them."""

    shared_secret: Data = field(repr=False)
    ciphertext: Data = field(repr=False)


class Kem:
    """One algorithm on one target. Keys are raw, and are checked at every use.

    `seed` and `coins` replace the system's randomness. Coins must never be used twice.

    A batch takes and gives `uint8` arrays with a row for each item, and runs on `threads` threads
    (by default, one a processor). If items fail, it finishes the others and raises `BatchError`.
    On a GPU, a batch that is given any array on the device gives a `DeviceArray` for each result.
    """

    def __init__(self, alg: str = DEFAULT, target: str = "host") -> None:
        self._algorithm = find_algorithm(alg)
        self._target = find_target(target)
        self._target.require(self._algorithm)

    @property
    def alg(self) -> str:
        return self._algorithm.name

    @property
    def target(self) -> str:
        return self._target.name

    def __repr__(self) -> str:
        return f"Kem({self.alg!r}, target={self.target!r})"

    def keygen(self, *, seed: Readable | None = None) -> tuple[bytes, bytes]:
        """Returns the public key ek and the private key dk."""
        ek, dk = self._single(Operation.KEYGEN, seed)
        return ek, dk

    def encaps(self, ek: Readable, *, coins: Readable | None = None) -> Encapsulation[bytes]:
        ct, ss = self._single(Operation.ENCAPS, ek, coins)
        return Encapsulation(ss, ct)

    def decaps(self, dk: Readable, ciphertext: Readable) -> bytes:
        """Returns the shared secret. A bad ciphertext gives a different secret, not an error."""
        return self._single(Operation.DECAPS, dk, sized_ciphertext(self._algorithm, ciphertext))[0]

    def keygen_batch(
        self,
        n: int | None = None,
        *,
        seed: Rows | DeviceRows | None = None,
        threads: int | None = None,
        device: bool = False,
    ) -> tuple[Any, Any]:
        """Makes `n` pairs, or one for each row of `seed`. With `device`, they stay on the GPU."""
        if n is None and seed is None:
            raise LengthError("keygen_batch needs a count n, or rows of seeds")
        from ._batch import Batch  # NumPy is slow to import, and single calls do without it

        batch = Batch(self._target, self._algorithm, Operation.KEYGEN, [seed], n, device=device)
        ek, dk = batch.run(threads)
        return batch.finish((ek, dk))

    def encaps_batch(
        self,
        ek: Readable | DeviceRows,
        *,
        coins: Rows | DeviceRows | None = None,
        threads: int | None = None,
    ) -> Encapsulation[Any]:
        from ._batch import Batch

        batch = Batch(self._target, self._algorithm, Operation.ENCAPS, [ek, coins])
        ct, ss = batch.run(threads)
        return batch.finish(Encapsulation(ss, ct))

    def decaps_batch(
        self,
        dk: Readable | DeviceRows,
        ciphertext: Rows | DeviceRows,
        *,
        threads: int | None = None,
    ) -> Any:
        """`dk` is a row for each ciphertext, or one key for them all."""
        from ._batch import Batch

        batch = Batch(self._target, self._algorithm, Operation.DECAPS, [dk, ciphertext])
        return batch.finish(batch.run(threads)[0])

    def _single(self, operation: Operation, *values: Readable | None) -> list[bytes]:
        algorithm = self._algorithm
        inputs: list[Readable] = []
        drawn = bytearray()
        for column, value in zip(operation.inputs, values, strict=True):
            if value is None and column.random:
                drawn = bytearray(column.width(algorithm))
                check(_native.randombytes(drawn))
                inputs.append(drawn)
            else:
                inputs.append(sized(algorithm.name, column.name, value, column.width(algorithm)))
        outputs = [bytearray(column.width(algorithm)) for column in operation.outputs]
        status = new_status(1)
        try:
            self._target.run(algorithm, operation, inputs, outputs, status)
        finally:
            _native.wipe(drawn)
        check(status[0])
        return [_native.take(output) for output in outputs]
