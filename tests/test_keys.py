"""Key objects and the bytes of key files."""

import base64
import copy
import hashlib
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives import serialization as files
from cryptography.hazmat.primitives.asymmetric import rsa
from hypothesis import given, settings
from hypothesis import strategies as st

import twiddle
from support import Case, Q, flipped, rejection_secret, vectors, with_coefficient
from twiddle import KemPrivateKey, KemPublicKey

CASE = Case("ML-KEM-768")
KEY = KemPrivateKey.from_seed("ML-KEM-768", CASE.seed)
PEM, DER = KEY.to_bytes(), KEY.to_bytes("der")
PUBLIC_PEM = KEY.public_key().to_bytes()


@pytest.mark.parametrize("format", ["pem", "der", "raw", "seed"])
def test_keys_come_back_from_every_format(alg, format):
    case = Case(alg)
    original = KemPrivateKey.from_seed(alg, case.seed)
    named = alg if format in ("raw", "seed") else None
    key = KemPrivateKey.from_bytes(original.to_bytes(format=format), alg=named)
    public = KemPublicKey.from_bytes(original.public_key().to_bytes(format=format), alg=named)
    assert (key.alg, key.to_bytes("raw"), public.to_bytes("raw")) == (alg, case.dk, case.ek)
    assert public == key.public_key()
    assert key.decapsulate(case.ct) == case.ss
    bad = flipped(case.ct, 0)
    assert key.decapsulate(bad) == rejection_secret(case.dk, bad)
    sent = public.encapsulate()
    assert twiddle.Kem(alg).decaps(case.dk, sent.ciphertext) == sent.shared_secret


def test_an_expanded_key_stays_expanded_and_cannot_become_a_seed():
    key = KemPrivateKey.from_bytes(CASE.dk, "ML-KEM-768")
    assert KemPrivateKey.from_bytes(key.to_bytes()).to_bytes("raw") == CASE.dk
    with pytest.raises(twiddle.UnsupportedError, match="without its seed"):
        key.to_bytes("seed")


@pytest.mark.parametrize("form", ["seed", "expanded", "both"])
def test_the_ietf_example_keys(alg, form):
    path = vectors(f"keys/lamps-ml-kem/{alg}-{form}.priv")
    manifest = {
        entry["file"]: entry for entry in json.loads(vectors("keys/manifest.json").read_text())
    }
    key = KemPrivateKey.load(path)
    expected = manifest[f"lamps-ml-kem/{path.name}"]["spki_sha256"]
    assert hashlib.sha256(key.public_key().to_bytes("der")).hexdigest() == expected
    assert key.public_key() == KemPublicKey.load(path.with_name(f"{alg}.pub"))
    if form != "both":
        assert key.to_bytes().split() == path.read_bytes().split()


@pytest.mark.parametrize(
    ("number", "cause"), [(1, "disagree"), (2, "pairwise test"), (3, "hash check"), (4, "disagree")]
)
def test_the_ietf_inconsistent_keys_are_refused(number, cause):
    with pytest.raises(twiddle.InvalidKeyError, match=f"bad-ML-KEM-512-{number}.priv: .*{cause}"):
        KemPrivateKey.load(vectors(f"keys/lamps-ml-kem/bad-ML-KEM-512-{number}.priv"))


@pytest.mark.parametrize(
    "data",
    [
        PEM.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf" + PEM,
        PEM.decode().encode("utf-16"),
        b"my key\n" + PEM + b"the end",
        PEM.replace(b"\n", b"\n    "),
        PEM.rstrip(),
        PUBLIC_PEM + PEM,
    ],
    ids=["crlf", "bom", "utf-16", "text", "indented", "no newline", "pair"],
)
def test_pem_is_read_as_people_save_it(data):
    assert KemPrivateKey.from_bytes(data).to_bytes("seed") == CASE.seed


def rsa_key():
    key = rsa.generate_private_key(65537, 2048)
    return key.private_bytes(files.Encoding.DER, files.PrivateFormat.PKCS8, files.NoEncryption())


BAD_PRIVATE = {
    "empty": (b"", None),
    "no END": (PEM[:-30], None),
    "not base64": (PEM.replace(b"MFQ", b"M!Q"), None),
    "malformed or truncated": (DER[:64], "ML-KEM-768"),
    "neither a seed": (flipped(DER, 20), None),
    "public key, where a private": (PUBLIC_PEM, None),
    "its length of 1184 bytes, this is a public key": (CASE.ek, "ML-KEM-768"),
    "does not name its algorithm": (CASE.seed, None),
    "for ML-KEM-768, not ML-KEM-512": (PEM, "ML-KEM-512"),
    "needs 2400 bytes, not 2399": (CASE.dk[:-1], "ML-KEM-768"),
    "hash check": (flipped(CASE.dk, -40), "ML-KEM-768"),
    "pairwise test": (flipped(CASE.dk, 3), "ML-KEM-768"),
    "its algorithm is RSA": (rsa_key(), None),
    "type CERTIFICATE": (PEM.replace(b"PRIVATE KEY", b"CERTIFICATE"), None),
    "2 blocks": (PEM + PEM, None),
    "not a key": (b"hello", None),
}
BAD_PUBLIC = {
    "modulus check": (with_coefficient(CASE.ek, 0, Q), "ML-KEM-768"),
    "private key, where a public": (PEM, None),
    "its length of 2400 bytes, this is a private key": (CASE.dk, "ML-KEM-768"),
    "needs 800 bytes, not 1184": (CASE.ek, "ML-KEM-512"),
}


@pytest.mark.parametrize(
    ("kind", "cause"),
    [*((KemPrivateKey, c) for c in BAD_PRIVATE), *((KemPublicKey, c) for c in BAD_PUBLIC)],
)
def test_a_bad_key_is_refused_with_its_cause_and_no_secret(kind, cause):
    with pytest.raises(twiddle.Error, match=cause) as caught:
        kind.from_bytes(*(BAD_PRIVATE | BAD_PUBLIC)[cause])
    for secret in (
        CASE.seed[:6].hex(),
        repr(CASE.seed[:6])[2:-1],
        base64.b64encode(DER)[40:50].decode(),
    ):
        assert secret not in str(caught.value)


@settings(max_examples=300, deadline=None, database=None)
@given(st.sampled_from([PEM, DER]), st.integers(0, 200), st.integers(0, 3), st.binary(max_size=3))
def test_damaged_files_load_or_are_refused(data, at, removed, inserted):
    try:
        key = KemPrivateKey.from_bytes(data[:at] + inserted + data[at + removed :])
    except twiddle.Error:
        return
    sent = key.public_key().encapsulate()
    assert key.decapsulate(sent.ciphertext) == sent.shared_secret


def test_a_raw_key_that_starts_like_der_is_still_raw():
    seed = b"\x30\x3e" + CASE.seed[2:]
    assert KemPrivateKey.from_bytes(seed, "ML-KEM-768").to_bytes("seed") == seed


def test_secrets_stay_out_of_repr_pickles_and_messages():
    assert repr(KEY) == "<KemPrivateKey ML-KEM-768>"
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(KEY)
    with pytest.raises(twiddle.UnsupportedError, match="of type bytes"):
        KemPrivateKey.from_seed(CASE.seed, "ML-KEM-768")
    assert pickle.loads(pickle.dumps(KEY.public_key())) == KEY.public_key()


def test_a_dropped_key_wipes_its_seed_but_not_under_a_copy():
    key = KemPrivateKey.from_seed("ML-KEM-768", CASE.seed)
    stored, duplicate = key._stored, copy.copy(key)
    del key
    assert duplicate.to_bytes("seed") == CASE.seed
    del duplicate
    assert stored == bytes(64)


def test_threads_share_a_key():
    def exchange(_):
        sent = KEY.public_key().encapsulate()
        assert KEY.decapsulate(sent.ciphertext) == sent.shared_secret
        return sent.shared_secret

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(exchange, range(2000)))) == 2000
