"""Times Twiddle's Python package: key objects against `cryptography`, and batches on threads."""

import resource
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from cryptography.hazmat.primitives.asymmetric import mlkem

import twiddle

ROUNDS = 301
KEYS = 16
THREAD_ROUNDS = 31
THREAD_ITEMS = 50_000
MILLION = 1_000_000


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def compare(rounds: int, slow: Callable[[], object], fast: Callable[[], object]) -> list[float]:
    """Takes turns. Gives the median of each, and of their ratios."""
    times = [(seconds(slow), seconds(fast)) for _ in range(rounds)]
    return [
        statistics.median(column)
        for column in (*zip(*times, strict=True), [a / b for a, b in times])
    ]


def operations(
    generate: Callable[[], Any], ciphertext: Callable[[Any], bytes]
) -> dict[str, Callable[[], object]]:
    private = [generate() for _ in range(KEYS)]
    public = [key.public_key() for key in private]
    pairs = [(key, ciphertext(key.public_key().encapsulate())) for key in private]
    return {
        "keygen": lambda: [generate() for _ in range(KEYS)],
        "encaps": lambda: [key.encapsulate() for key in public],
        "decaps": lambda: [key.decapsulate(ct) for key, ct in pairs],
    }


def key_objects() -> None:
    print(f"Key objects, timed: medians of {ROUNDS} rounds of {KEYS} keys")
    peers: dict[str, Any] = {
        "ML-KEM-768": mlkem.MLKEM768PrivateKey,
        "ML-KEM-1024": mlkem.MLKEM1024PrivateKey,
    }
    for alg, peer in peers.items():
        theirs = operations(peer.generate, lambda result: result[1])
        ours = operations(
            partial(twiddle.KemPrivateKey.generate, alg), lambda result: result.ciphertext
        )
        for name in ours:
            slow, fast, ratio = compare(ROUNDS, theirs[name], ours[name])
            print(
                f"  {alg:12} {name}  cryptography {1e6 * slow / KEYS:6.1f} us  Twiddle "
                f"{1e6 * fast / KEYS:5.1f} us  {ratio:5.2f}x"
            )


def threads() -> None:
    print(f"ML-KEM-768 batches of {THREAD_ITEMS:,}, timed: medians of {THREAD_ROUNDS} rounds")
    kem = twiddle.Kem()
    ek, dk = kem.keygen_batch(THREAD_ITEMS)
    batches: dict[str, Callable[..., object]] = {
        "keygen": partial(kem.keygen_batch, THREAD_ITEMS),
        "encaps": partial(kem.encaps_batch, ek),
        "decaps": partial(kem.decaps_batch, dk, kem.encaps_batch(ek).ciphertext),
    }
    for name, batch in batches.items():
        one, two, ratio = compare(
            THREAD_ROUNDS, partial(batch, threads=1), partial(batch, threads=2)
        )
        rates = f"one thread {THREAD_ITEMS / one:9,.0f}/s  two {THREAD_ITEMS / two:9,.0f}/s"
        print(
            f"  {name}  {rates}  {ratio:.2f}x  ({processors_busy(partial(batch, threads=2)):.2f} "
            "processors busy)"
        )


def processors_busy(call: Callable[[], object]) -> float:
    """Near 2 with a low ratio means that the two processors share a core, or other hardware."""
    shares = []
    for _ in range(5):
        start = time.process_time()
        elapsed = seconds(call)
        shares.append((time.process_time() - start) / elapsed)
    return statistics.median(shares)


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def memory() -> None:
    kem = twiddle.Kem()
    before = peak_bytes()
    ek, dk = kem.keygen_batch(MILLION, threads=2)
    sent = kem.encaps_batch(ek, threads=2)
    received = kem.decaps_batch(dk, sent.ciphertext, threads=2)
    grown = peak_bytes() - before
    if not np.array_equal(sent.shared_secret, received):
        sys.exit("error: the two sides disagree")
    arrays = sum(rows.nbytes for rows in (ek, dk, sent.ciphertext, sent.shared_secret, received))
    print(
        f"A million ML-KEM-768 exchanges: {arrays / 1e6:,.0f} MB of arrays, and "
        f"{(grown - arrays) / 1e6:.0f} MB more"
    )


if __name__ == "__main__":
    memory()  # first, while the peak is still low
    key_objects()
    threads()
