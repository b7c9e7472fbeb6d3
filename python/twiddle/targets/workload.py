"""The cases that every target is measured on, with the answers that it must give."""

import hashlib
from collections.abc import Sequence

from .._algorithms import Algorithm
from .._buffers import Writable, new_status
from .._errors import TargetError
from .base import COINS, CT, DK, EK, SEED, SS, Column, Operation, Target

CASES = 32

# SHA-256 over every ek, then every dk, ct and ss. The tests derive each with other code than ours.
DIGESTS = {
    "ML-KEM-512": "566de8d1b8c037fc26a2c92dfe32d02c3f7e241ae0edc8eb6073ffbcf3e46105",
    "ML-KEM-768": "2e261a758306061511c7878905fa2d4ce271225bbe1efa6cc05391dbcf478ea0",
    "ML-KEM-1024": "0df03509b9764afa4b180359e50cbc4d4854117cfd025112b272a79d16007070",
}


def case_inputs(algorithm: Algorithm, i: int) -> tuple[bytes, bytes]:
    """The seed and the coins of case i: the start of SHAKE128 of the byte i."""
    stream = hashlib.shake_128(bytes([i])).digest(algorithm.seed_bytes + algorithm.coins_bytes)
    return stream[: algorithm.seed_bytes], stream[algorithm.seed_bytes :]


class Workload:
    def __init__(self, algorithm: Algorithm, reference: Target) -> None:
        self.algorithm = algorithm
        seeds, coins = zip(*(case_inputs(algorithm, i) for i in range(CASES)), strict=True)
        self._columns = {SEED: b"".join(seeds), COINS: b"".join(coins)}
        for operation in (Operation.KEYGEN, Operation.ENCAPS):
            outputs = self.blank_outputs(operation)
            reference.run(algorithm, operation, self.inputs(operation), outputs, new_status(CASES))
            self._columns.update(zip(operation.outputs, map(bytes, outputs), strict=True))
        digest = hashlib.sha256(b"".join(self._columns[column] for column in (EK, DK, CT, SS)))
        if digest.hexdigest() != DIGESTS[algorithm.name]:
            raise TargetError(f"{reference.name} fails the known answers for {algorithm.name}")

    def column(self, column: Column, cases: range = range(CASES)) -> bytes:
        width = column.width(self.algorithm)
        return self._columns[column][cases.start * width : cases.stop * width]

    def inputs(self, operation: Operation, cases: range = range(CASES)) -> list[bytes]:
        return [self.column(column, cases) for column in operation.inputs]

    def blank_outputs(self, operation: Operation, cases: range = range(CASES)) -> list[bytearray]:
        return [
            bytearray(len(cases) * column.width(self.algorithm)) for column in operation.outputs
        ]

    def verify(
        self,
        target: str,
        operation: Operation,
        outputs: Sequence[Writable],
        cases: range = range(CASES),
    ) -> None:
        if list(map(bytes, outputs)) != [
            self.column(column, cases) for column in operation.outputs
        ]:
            raise TargetError(
                f"{target} gave a wrong answer in {operation.label} of {self.algorithm.name}"
            )
