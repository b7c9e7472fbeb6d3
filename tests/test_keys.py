"""Key objects."""

import copy
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import twiddle
from support import Case, flipped, rejection_secret
from twiddle import KemPrivateKey, KemPublicKey

CASE = Case("ML-KEM-768")
KEY = KemPrivateKey.from_seed("ML-KEM-768", CASE.seed)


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


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_children_of_a_fork_draw_different_randomness():
    def drawn():
        kem = twiddle.Kem()
        seed, secret = KemPrivateKey.generate().to_bytes("seed"), KEY.public_key().encapsulate()
        return seed[:32] + secret.shared_secret + kem.keygen()[1][-32:]

    results = [drawn()]
    reader, writer = os.pipe()
    for _ in range(3):
        if (child := os.fork()) == 0:
            os.write(writer, drawn())
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
        results.append(os.read(reader, 96))
    os.close(reader)
    os.close(writer)
    assert len({each[i : i + 32] for each in [*results, drawn()] for i in (0, 32, 64)}) == 15
