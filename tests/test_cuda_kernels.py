"""The GPU's kernels and launch logic: under emulation, and on a GPU if there is one."""

import ctypes
import gc
import hashlib
import json
import shutil
from ctypes import byref, c_size_t, c_void_p

import numpy as np
import pytest
from cuda_inspection import Controls

import twiddle
from support import (
    Case,
    Q,
    as_rows,
    available,
    flipped,
    rows,
    vectors,
    with_coefficient,
)
from twiddle._algorithms import KYBER, ML_KEM
from twiddle.papers import table, zhou
from twiddle.targets import Operation, Row, find_target
from twiddle.targets.cuda import batches, build, timing
from twiddle.targets.cuda.library import ON_DEVICE, ON_HOST, Library
from twiddle.targets.workload import Workload

EMULATED = "cuda:emulated"


@pytest.fixture(params=["cuda", EMULATED])
def gpu(request):
    return available(request.param)


def own_copy(path, folder, memory_bytes=1 << 17):
    """A library with an emulated device to itself, and that device's controls."""
    library = Library(shutil.copy(path, folder), memory_bytes)
    return library, Controls.in_dll(library.dll, "twiddle_emulation")


@pytest.fixture
def device(tmp_path):
    available(EMULATED)
    return own_copy(build.emulated(), tmp_path)


def operate(library, algorithm, operation, *inputs):
    n = len(inputs[-1])
    outputs = [np.full((n, each.width(algorithm)), 7, np.uint8) for each in operation.outputs]
    status = np.zeros(n, np.intc)
    batches.from_host(library, algorithm, operation, inputs, outputs, status)
    return outputs


def exchange(library, algorithm, n=5):
    ek, dk = operate(library, algorithm, Operation.KEYGEN, rows("seed", n, 64))
    ct, sent = operate(library, algorithm, Operation.ENCAPS, ek, rows("coins", n, 32))
    ct[::2, 9] ^= 1
    results = [ek, dk, ct, sent, *operate(library, algorithm, Operation.DECAPS, dk, ct)]
    given = batches.uploaded(library, (rows("poly", 9, 256).astype("<i2") % 8).view(np.uint8))
    for op, method in [*(("ntt", m) for m in range(16)), *(("intt", m) for m in range(8))]:
        out = twiddle.DeviceArray(library, 9, 512)
        library.transform(op, method, 9, batches.address(out), batches.address(given))
        results.append(out.to_numpy())
    return hashlib.sha256(b"".join(each.tobytes() for each in results)).digest()


def test_seeds_whose_matrix_needs_a_fourth_block(gpu, alg):
    edge = json.loads(vectors("edge.json").read_text())["long_matrix_sampling"]["seeds"]
    cases, kem = [case for case in edge if case["parameter_set"] == alg], twiddle.Kem(alg, gpu)
    ek, dk = kem.keygen_batch(seed=as_rows(bytes.fromhex(c["d"] + c["z"]) for c in cases))
    sent = kem.encaps_batch(ek, coins=as_rows(bytes.fromhex(c["m"]) for c in cases))
    assert [hashlib.sha256(row).hexdigest() for row in dk] == [c["sha256_dk"] for c in cases]
    for secrets in (sent.shared_secret, kem.decaps_batch(dk, sent.ciphertext)):
        assert [row.tobytes().hex() for row in secrets] == [case["ss"] for case in cases]


@pytest.mark.parametrize("on_device", [False, True])
@pytest.mark.parametrize("n", [0, 1, 33])
def test_a_batch_matches_the_host_and_a_bad_key_fails_alone(gpu, n, on_device):
    kem, host, library = twiddle.Kem(target=gpu), twiddle.Kem(), find_target(gpu).library
    up = (lambda a: batches.uploaded(library, a)) if on_device else (lambda a: a)
    down = (lambda a: a.to_numpy()) if on_device else (lambda a: a)
    seeds, coins = rows("seed", n, 64), rows("coins", n, 32)
    ek, dk = host.keygen_batch(seed=seeds)
    sent = host.encaps_batch(ek, coins=coins)
    assert all(map(np.array_equal, map(down, kem.keygen_batch(seed=up(seeds))), (ek, dk)))
    assert np.array_equal(down(kem.decaps_batch(up(dk), sent.ciphertext)), sent.shared_secret)
    if n > 1:
        ek[16] = np.frombuffer(with_coefficient(ek[16].tobytes(), 767, Q), np.uint8)
        sent.ciphertext[16] = 0
        with pytest.raises(twiddle.BatchError, match="1 of 33 items failed") as caught:
            kem.encaps_batch(up(ek), coins=coins)
        assert list(caught.value.status) == [-(i == 16) for i in range(n)]
        assert np.array_equal(down(caught.value.results.ciphertext), sent.ciphertext)


@pytest.mark.parametrize("on_device", [False, True])
@pytest.mark.parametrize("name", ["ML-KEM-768", "Kyber512"])
def test_one_key_serves_a_batch(gpu, name, on_device):
    kem, case, library = twiddle.Kem(name, gpu), Case(name), find_target(gpu).library
    up = (lambda a: batches.uploaded(library, a)) if on_device else (lambda a: a)
    down = (lambda a: a.to_numpy()) if on_device else (lambda a: a)
    sent = kem.encaps_batch(case.ek, coins=up(as_rows([case.coins] * 3)))
    assert down(sent.ciphertext).tobytes() == case.ct * 3
    cts = up(as_rows([case.ct, case.bad_ct]))
    assert down(kem.decaps_batch(case.dk, cts)).tobytes() == case.ss + case.bad_ss
    if name.startswith("ML"):
        with pytest.raises(twiddle.BatchError, match=r"2 of 2 .* hash check") as caught:
            kem.decaps_batch(flipped(case.dk, -33), cts)
        assert not down(caught.value.results).any()


def test_keys_can_be_made_and_used_without_leaving_the_device(gpu):
    kem = twiddle.Kem(target=gpu)
    ek, dk = kem.keygen_batch(4, device=True)
    sent = kem.encaps_batch(ek)
    secrets = kem.decaps_batch(dk, sent.ciphertext).to_numpy()
    assert np.array_equal(secrets, sent.shared_secret.to_numpy())
    assert np.array_equal(
        secrets, twiddle.Kem().decaps_batch(dk.to_numpy(), sent.ciphertext.to_numpy())
    )
    assert len(set(map(bytes, secrets))) == 4


class Described:
    def __init__(self, array, **changes):
        self.array, self.__cuda_array_interface__ = array, array.__cuda_array_interface__ | changes


def test_unsuitable_device_arrays_are_refused(gpu):
    kem, on_host = twiddle.Kem(target=gpu), np.zeros((2, 1184), np.uint8)
    ek = kem.keygen_batch(2, device=True)[0]
    for changes, cause in (
        ({"typestr": "<i4"}, "dtype uint8"),
        ({"shape": (2, 800)}, r"shape \(n, 1184\)"),
        ({"strides": (2368, 1)}, "contiguous"),
        ({"data": (on_host.ctypes.data, False)}, "host's memory"),
        ({"data": (batches.address(ek) + 8, False), "shape": (1, 1184)}, "multiple of 16"),
    ):
        with pytest.raises(twiddle.Error, match=cause):
            kem.encaps_batch(Described(ek, **changes))
    with pytest.raises(twiddle.UnsupportedError, match="host has no device arrays"):
        twiddle.Kem().encaps_batch(ek)


@pytest.mark.parametrize("algorithm", [*ML_KEM, KYBER[0]], ids=lambda each: each.name)
def test_the_order_of_lanes_and_warps_does_not_matter(device, algorithm):
    (library, controls), digests = device, set()
    for controls.order in range(4):
        digests.add(exchange(library, algorithm))
    assert len(digests) == 1
    assert controls.shared_residue == 0


@pytest.mark.full
@pytest.mark.parametrize(
    ("file", "barrier"),
    [
        ("ntt.cu", b"= pair(y, i);\n        }\n        __syncthreads();"),
        ("packing.cuh", b"    }\n    __syncwarp();"),
    ],
)
def test_a_missing_barrier_is_noticed(tmp_path, file, barrier):
    folder = build.files("emulated")
    assert folder[file].count(barrier) == 1
    folder[file] = folder[file].replace(barrier, barrier.rpartition(b"__sync")[0])
    (library, controls), digests = own_copy(build.emulated(folder=folder), tmp_path), set()
    for controls.order in range(2):
        digests.add(exchange(library, ML_KEM[0]))
    assert len(digests) == 2


def memory_of(library):
    library.dll.twiddle_emulation_dump.restype = c_size_t
    room = ctypes.create_string_buffer(4 << 20)
    size = library.dll.twiddle_emulation_dump(room, c_size_t(len(room)))
    assert size <= len(room)
    return room[:size]


def secrets_of(case):
    rho_sigma = hashlib.sha3_512(case.seed[:32] + b"\2").digest()
    derived = hashlib.sha3_512(case.coins + case.dk[-64:-32]).digest()
    noises = (
        hashlib.shake_256(seed[32:] + bytes([i])).digest(128)
        for seed in (rho_sigma, derived)
        for i in range(4)
    )
    rejection = hashlib.shake_256(case.dk[-32:] + case.ct).digest(32)
    whole = b"".join(
        [case.seed, rho_sigma[32:], case.dk[:768], case.coins, derived, rejection, *noises]
    )
    return [whole[i : i + 16] for i in range(0, len(whole), 16)]


def test_no_secret_stays_in_device_or_pinned_memory(device):
    (library, _), case, algorithm = device, Case("ML-KEM-512"), ML_KEM[0]
    for operation, inputs in (
        (Operation.KEYGEN, [[case.seed] * 30]),
        (Operation.ENCAPS, [[case.ek] * 30, [case.coins] * 30]),
        (Operation.DECAPS, [[case.dk] * 30, [case.ct] * 30]),
        (Operation.DECAPS, [[case.dk], [case.ct] * 30]),
        (Operation.VALIDATE_DK, [[case.dk]]),
    ):
        operate(library, algorithm, operation, *map(as_rows, inputs))
        memory = memory_of(library)
        assert not any(secret in memory for secret in secrets_of(case))
    held = batches.on_device(library, algorithm, Operation.KEYGEN, [None], 30)[0][1]
    z = held.to_numpy()[-1, -32:].tobytes()
    assert memory_of(library).count(z) == 1


@pytest.mark.parametrize("where", [ON_HOST, ON_DEVICE], ids=["host", "device"])
def test_every_failing_cuda_call_is_reported_and_leaves_nothing(device, where):
    (library, controls), case, n = device, Case("ML-KEM-512"), 9 if where is ON_HOST else 1
    buffers = [
        np.zeros((n, 4), np.uint8),
        np.zeros((n, 32), np.uint8),
        *(as_rows([x] * n) for x in (case.dk, case.ct)),
    ]
    arrays = (
        [batches.uploaded(library, each) for each in buffers] if where is ON_DEVICE else buffers
    )
    status, ss, *inputs = map(batches.address, arrays)

    def decapsulate():
        library.operate(where, ML_KEM[0], Operation.DECAPS, n, status, [ss], inputs)
        library.wait()

    decapsulate()
    start, controls.failure = controls.calls, 1
    decapsulate()
    assert controls.calls - start > 15
    for number in range(1, controls.calls - start - 2):  # the last three are the wait's
        decapsulate()
        controls.failing_call = controls.calls + number
        with pytest.raises(twiddle.TargetError, match=r"^cannot "):
            decapsulate()
        library.wait()
        assert case.coins not in memory_of(library)
        codes, secrets = (each.to_numpy() if where is ON_DEVICE else each for each in arrays[:2])
        assert (set(codes.view(np.intc).flat), secrets.any()) == ({-7}, False)
    decapsulate()
    assert bytes(arrays[1].to_numpy() if where is ON_DEVICE else arrays[1]) == case.ss * n


def test_opening_and_closing_report_every_failure(device):
    library, controls = device
    opened, dll, failed = c_void_p(), library.dll, 0
    controls.failure = 1
    while True:
        controls.failing_call = controls.calls + failed + 1
        code = dll.twiddle_cuda_open(byref(opened), 0, c_size_t(1 << 16)) or dll.twiddle_cuda_close(
            opened
        )
        if controls.calls < controls.failing_call:
            break
        assert code == -7
        failed += 1
    assert (code, failed > 20) == (0, True)


@pytest.mark.parametrize(
    ("settings", "number", "memory", "code", "cause"),
    [
        ({"failure": 100}, 0, 0, -8, "no CUDA device"),
        ({"failure": 35}, 0, 0, -8, "driver is missing, or older"),
        ({"major": 7}, 0, 0, -8, "older than sm_80"),
        ({}, 1, 0, -8, "no CUDA device 1"),
        ({}, 0, 2**40, -9, "cannot take 1099511627776 bytes on device 0: out of memory"),
        ({"memory_bytes": 500_000}, 0, 0, -9, "needs 64 KiB"),
    ],
)
def test_no_device_an_old_driver_or_too_little_memory(
    device, settings, number, memory, code, cause
):
    (library, controls), opened = device, c_void_p(1)
    controls.failing_call = controls.calls + ("failure" in settings)
    for name, value in settings.items():
        setattr(controls, name, value)
    assert library.dll.twiddle_cuda_open(byref(opened), number, c_size_t(memory)) == code
    assert cause in library.dll.twiddle_cuda_error().decode()
    assert opened.value is None


def test_calls_on_two_streams_do_not_share_the_workspace_at_once(device):
    """The emulator would run the second stream first, and the first not at all, without the
    event."""
    (library, _), case = device, Case("ML-KEM-512")
    seed = batches.uploaded(library, as_rows([case.seed]))
    ek, dk = (twiddle.DeviceArray(library, 1, len(each)) for each in (case.ek, case.dk))
    buffers = list(map(batches.address, (ek, dk, seed)))
    library.operate(ON_DEVICE, ML_KEM[0], Operation.KEYGEN, 1, 0, buffers[:2], buffers[2:])
    assert case.dk not in memory_of(library)
    operate(library, ML_KEM[0], Operation.CHECK_EK, as_rows([case.ek]))
    assert case.dk in memory_of(library)
    del dk
    gc.collect()
    assert case.dk not in memory_of(library)


def test_the_timing_code_runs_and_checks_its_answers(gpu, monkeypatch):
    """What it gives under emulation is no figure, and no command prints it."""
    monkeypatch.setattr(timing, "ROUNDS", 1)
    library, workload = find_target(gpu).library, Workload(ML_KEM[0], find_target("host"))
    found = list(timing.measure(library, Row(gpu, "cuda", "ML-KEM-512", "", "timed"), workload, 34))
    assert len({(row.op, row.mode, row.variant) for row in found}) == len(found) == 20
    tables = zhou.measured_tables(table.published("zhou"), zhou.Timings(library, 2), "")
    assert all("-" not in each.rows[-1][-1] for each in tables)
    with pytest.raises(twiddle.UnsupportedError, match="no figure"):
        find_target(EMULATED).measure(ML_KEM[0], 1)
