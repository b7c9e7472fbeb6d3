"""Keys as bytes in a file: SubjectPublicKeyInfo and PKCS#8 in PEM or DER, or raw."""

import hmac
from dataclasses import dataclass, field
from typing import Literal, get_args

from . import _der, _pem
from ._algorithms import ML_KEM, Algorithm, find_algorithm
from ._buffers import new_status, sized
from ._errors import InvalidKeyError, KeyFormatError, LengthError, UnsupportedError, check
from ._kem import Kem
from .targets import Operation, find_target

Format = Literal["pem", "der", "raw", "seed"]

_PRIVATE_FOR_PUBLIC = "this is a private key, where a public key is needed"
_PUBLIC_FOR_PRIVATE = "this is a public key, where a private key is needed"


@dataclass(frozen=True)
class PrivateParts:
    """A private key as a seed, as the expanded dk, or as both."""

    algorithm: Algorithm
    seed: bytes | None = field(repr=False)
    dk: bytes | None = field(repr=False)

    def expanded(self) -> bytes:
        if self.dk is not None:
            return self.dk
        assert self.seed is not None
        return Kem(self.algorithm.name).keygen(seed=self.seed)[1]


def _check_format(format: str) -> None:
    if format not in get_args(Format):
        raise UnsupportedError(
            f"unknown format {format!r}. Choose from: {', '.join(get_args(Format))}"
        )


def _oid(algorithm: Algorithm) -> str:
    if algorithm.oid is None:
        raise UnsupportedError(
            f"{algorithm.name} is superseded, and has no standard key file. "
            "Use --format raw or --format seed"
        )
    return algorithm.oid


def encode_public(algorithm: Algorithm, ek: bytes, format: Format) -> bytes:
    _check_format(format)
    if format in ("raw", "seed"):
        return ek
    der = _der.encode_public(_oid(algorithm), ek)
    return der if format == "der" else _pem.encode("PUBLIC KEY", der)


def encode_private(parts: PrivateParts, format: Format) -> bytes:
    _check_format(format)
    if format == "raw":
        return parts.expanded()
    if format == "seed":
        if parts.seed is None:
            raise UnsupportedError(
                "this key came without its seed, which cannot be worked out from the expanded key"
            )
        return parts.seed
    der = _der.encode_private(_oid(parts.algorithm), parts.seed, parts.dk)
    return der if format == "der" else _pem.encode("PRIVATE KEY", der)


def _structured(data: bytes, label: str) -> _der.PublicKey | _der.PrivateKey | None:
    """Parses PEM, preferring a block with `label`, or DER. Gives None for anything else."""
    if not data:
        raise KeyFormatError("it is empty")
    blocks = _pem.decode(data)
    if not blocks:
        return _der.decode(data) if _der.resembles_key(data) else None
    keys = [block for block in blocks if block.label in ("PUBLIC KEY", "PRIVATE KEY")]
    wanted = [block for block in keys if block.label == label] or keys[:1]
    if not wanted:
        raise KeyFormatError(f"it holds a PEM block of type {blocks[0].label}, not {label}")
    if len(wanted) > 1:
        raise KeyFormatError(f"it holds {len(wanted)} blocks of type {label}; keep only one")
    return _der.decode(wanted[0].der())


def _named_algorithm(oid: str, alg: str | None) -> Algorithm:
    algorithm = next((each for each in ML_KEM if each.oid == oid), None)
    if algorithm is None:
        raise KeyFormatError(f"it is not an ML-KEM key: its algorithm is {_der.describe(oid)}")
    if alg is not None and find_algorithm(alg) != algorithm:
        raise KeyFormatError(f"it is a key for {algorithm.name}, not {find_algorithm(alg).name}")
    return algorithm


def _raw_algorithm(data: bytes, alg: str | None) -> Algorithm:
    if alg is not None:
        return find_algorithm(alg)
    sizes = {size for each in ML_KEM for size in (each.seed_bytes, each.ek_bytes, each.dk_bytes)}
    if len(data) in sizes:
        raise KeyFormatError(
            "a raw key does not name its algorithm. Give it with --alg (alg= in Python)"
        )
    raise KeyFormatError(
        f"it is not a key in PEM or DER, and no raw key has its length of {len(data)} bytes"
    )


def decode_public(data: bytes, alg: str | None) -> tuple[Algorithm, bytes]:
    """Gives the algorithm and ek, whose modulus check is left to whatever uses it."""
    key = _structured(data, "PUBLIC KEY")
    if isinstance(key, _der.PrivateKey):
        raise KeyFormatError(_PRIVATE_FOR_PUBLIC)
    if key is not None:
        algorithm, ek = _named_algorithm(key.oid, alg), key.ek
    else:
        algorithm, ek = _raw_algorithm(data, alg), data
        if len(ek) in (algorithm.dk_bytes, algorithm.seed_bytes):
            raise LengthError(f"by its length of {len(ek)} bytes, {_PRIVATE_FOR_PUBLIC}")
    return algorithm, sized(algorithm.name, "public key", ek, algorithm.ek_bytes)


def decode_private(data: bytes, alg: str | None) -> PrivateParts:
    """Gives a key that has passed every check that its form allows."""
    key = _structured(data, "PRIVATE KEY")
    if isinstance(key, _der.PublicKey):
        raise KeyFormatError(_PUBLIC_FOR_PRIVATE)
    if key is not None:
        parts = PrivateParts(_named_algorithm(key.oid, alg), *key.seed_and_expanded())
    else:
        algorithm = _raw_algorithm(data, alg)
        if len(data) == algorithm.ek_bytes:
            raise LengthError(f"by its length of {len(data)} bytes, {_PUBLIC_FOR_PRIVATE}")
        is_seed = len(data) == algorithm.seed_bytes
        parts = PrivateParts(algorithm, data if is_seed else None, None if is_seed else data)
    _validate(parts)
    return parts


def _validate(parts: PrivateParts) -> None:
    algorithm = parts.algorithm
    if parts.seed is not None:
        sized(algorithm.name, "seed", parts.seed, algorithm.seed_bytes)
    if parts.dk is None:
        return
    sized(algorithm.name, "private key", parts.dk, algorithm.dk_bytes)
    if algorithm.superseded:
        return
    if parts.seed is None:
        status = new_status(1)
        find_target("host").run(algorithm, Operation.VALIDATE_DK, [parts.dk], [], status)
        check(status[0])
    elif not hmac.compare_digest(PrivateParts(algorithm, parts.seed, None).expanded(), parts.dk):
        raise InvalidKeyError(
            "the private key is inconsistent: its seed and its expanded key disagree"
        )


def may_be_key(data: bytes) -> bool:
    """Random bytes pass the modulus check with a chance below 2^-150."""
    for algorithm in ML_KEM:
        if len(data) == algorithm.ek_bytes:
            status = new_status(1)
            find_target("host").run(algorithm, Operation.CHECK_EK, [data], [], status)
            if status[0] == 0:
                return True
    return bool(data) and (bool(_pem.decode(data)) or _der.resembles_key(data))
