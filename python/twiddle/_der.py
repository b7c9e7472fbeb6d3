"""The ASN.1 structures around ML-KEM keys: SubjectPublicKeyInfo, and PKCS#8 in its three forms."""

from contextlib import suppress
from dataclasses import dataclass, field

from cryptography.hazmat import asn1
from cryptography.x509 import ObjectIdentifier

from ._errors import KeyFormatError

_NIST_ALGORITHMS = bytes.fromhex("0609 6086480165 0304")  # an identifier under 2.16.840.1.101.3.4
_SEQUENCE = 0x30
_OCTET_STRING = b"\x04"
_SEED_TAG = b"\x80"  # [0] IMPLICIT: it takes the place of an OCTET STRING's

_OTHER_ALGORITHMS = {
    "1.2.840.113549.1.1.1": "RSA",
    "1.2.840.10045.2.1": "an elliptic curve",
    "1.3.101.110": "X25519",
    "1.3.101.112": "Ed25519",
    "2.16.840.1.101.3.4.3.17": "ML-DSA-44",
    "2.16.840.1.101.3.4.3.18": "ML-DSA-65",
    "2.16.840.1.101.3.4.3.19": "ML-DSA-87",
}


@asn1.sequence
class _AlgorithmIdentifier:
    algorithm: ObjectIdentifier
    parameters: asn1.Null | ObjectIdentifier | None  # only other algorithms have any


@asn1.sequence
class _SubjectPublicKeyInfo:
    algorithm: _AlgorithmIdentifier
    key: asn1.BitString


@asn1.sequence
class _PrivateKeyInfo:
    version: int
    algorithm: _AlgorithmIdentifier
    key: bytes


@asn1.sequence
class _Both:
    seed: bytes
    expanded: bytes


@dataclass(frozen=True)
class PublicKey:
    oid: str
    ek: bytes


@dataclass(frozen=True)
class PrivateKey:
    oid: str
    content: bytes = field(repr=False)

    def seed_and_expanded(self) -> tuple[bytes | None, bytes | None]:
        """Reads the content as ML-KEM's. Its tag tells the three forms apart."""
        tag, rest = self.content[:1], self.content[1:]
        try:
            if tag == _SEED_TAG:
                return asn1.decode_der(bytes, _OCTET_STRING + rest), None
            if tag == _OCTET_STRING:
                return None, asn1.decode_der(bytes, self.content)
            both = asn1.decode_der(_Both, self.content)
        except ValueError:
            raise KeyFormatError(
                "its private key is malformed: it is neither a seed, an expanded key nor both"
            ) from None
        return both.seed, both.expanded


def describe(oid: str) -> str:
    return _OTHER_ALGORITHMS.get(oid, oid[:80])


def _identifier(oid: str) -> _AlgorithmIdentifier:
    return _AlgorithmIdentifier(algorithm=ObjectIdentifier(oid), parameters=None)


def encode_public(oid: str, ek: bytes) -> bytes:
    return asn1.encode_der(
        _SubjectPublicKeyInfo(algorithm=_identifier(oid), key=asn1.BitString(ek, 0))
    )


def encode_private(oid: str, seed: bytes | None, dk: bytes | None) -> bytes:
    """Writes the seed form if there is a seed, and otherwise the expanded form."""
    content = asn1.encode_der(dk) if seed is None else _SEED_TAG + asn1.encode_der(seed)[1:]
    return asn1.encode_der(_PrivateKeyInfo(version=0, algorithm=_identifier(oid), key=content))


def resembles_key(data: bytes) -> bool:
    """Tells DER, even if damaged, from raw bytes that happen to start as it does."""
    if data[0] != _SEQUENCE:
        return False
    try:
        decode(data)
    except KeyFormatError:
        return _NIST_ALGORITHMS in data[:32]
    return True


def decode(der: bytes) -> PublicKey | PrivateKey:
    with suppress(ValueError):
        public = asn1.decode_der(_SubjectPublicKeyInfo, der)
        if public.key.padding_bits() == 0:
            return PublicKey(public.algorithm.algorithm.dotted_string, public.key.as_bytes())
    with suppress(ValueError):
        private = asn1.decode_der(_PrivateKeyInfo, der)
        if private.version == 0:
            return PrivateKey(private.algorithm.algorithm.dotted_string, private.key)
    raise KeyFormatError(
        "its DER is malformed or truncated, or is neither a SubjectPublicKeyInfo nor an "
        "unencrypted PKCS#8 key"
    )
