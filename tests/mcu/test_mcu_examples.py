"""The example firmware and the verified boot, in QEMU."""

import re

import pytest

from support import boards, command, export, flipped, made_once, mcu, run, swept_rows, tool
from support.signatures import reference
from twiddle._core.algorithms import find_algorithm

ELSEWHERE = [
    ("cortex-m4", "cortex-m7"),
    ("cortex-m4", "cortex-m33"),
    ("cortex-m4:stack", "cortex-m55"),
    ("cortex-m0", "rv32e"),
]
HEADER_BYTES, SIGNATURE_BYTES, MAX_IMAGE_BYTES = 4096, 3309, 65536
BAD_SIGNATURE, BAD_LENGTH = "the signature is not valid", "its length is impossible"


def on_boards(*usual, without=None):
    pairs = [*((name, None) for name in mcu.NAMES), *ELSEWHERE]
    pairs = [each for each in pairs if each != without]
    return pytest.mark.parametrize(("name", "cpu"), swept_rows(pairs, *usual))


def firmware(build, name, cpu=None, status=0):
    return boards.make("examples/firmware/Makefile", build, name, cpu, status=status)


@on_boards(
    ("cortex-m0", None),
    ("cortex-m3", None),
    ("cortex-m4:stack", None),
    ("cortex-m4", "cortex-m33"),
    ("rv32im", None),
    ("rv32im:stack", None),
)
def test_the_example_firmware_passes_under_interrupts(tmp_path, name, cpu):
    output = firmware(tmp_path, name, cpu)
    found = re.findall(
        r"ML-KEM-(\d+): known answers right under (\d+) interrupts; fresh exchange agreed", output
    )
    assert [bits for bits, _ in found] == ["512", "768", "1024"]
    assert min(int(interrupts) for _, interrupts in found) > 1000
    assert "warning" not in output


# The timer's phase varies from run to run. Without a wait, all interrupts sometimes miss the value.
WAIT = ".rept 16; nop; .endr"


@pytest.mark.parametrize(
    ("name", "file", "old", "new"),
    [
        (
            "cortex-m3",
            "armv7m_ntt.S",
            "strh.w r4, [r0, #0]",
            f"str r4, [sp, #-8]; {WAIT}; ldr r4, [sp, #-8]; strh.w r4, [r0, #0]",
        ),
        (
            "rv32im",
            "rv32im_ntt.S",
            "lh a6, 0(a0)",
            f"lh a6, 0(a0); sw a6, -4(sp); {WAIT}; lw a6, -4(sp)",
        ),
    ],
)
def test_the_interrupts_expose_a_value_kept_below_sp(tmp_path, name, file, old, new):
    path = export(name, tmp_path / "twiddle") / file
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    assert "WRONG" in firmware(tmp_path, name, status=2)


# The RISC-V board has too little RAM for the fast form's signing.
@on_boards(("cortex-m4", None), ("rv32im:stack", None), without=("rv32im", None))
def test_ml_dsa_gives_known_answers_under_interrupts(tmp_path, name, cpu):
    roomy = not name.endswith((":stack", "m0"))
    export(name, tmp_path / "twiddle", [find_algorithm("ML-DSA-44")])
    *_, pk, signature, interrupts = boards.make(
        "tests/mcu/on_board.mk",
        tmp_path,
        name,
        cpu,
        PROGRAM=f"interrupted_signature.c {tmp_path}/twiddle/*.[cS]",
        STACK="64K" if roomy else "8K",
        RAM_BYTES="80K" if roomy else "16K",
    ).split()
    model = reference("ML-DSA-44")
    right_pk, sk = model.key_derive(b"\1".ljust(32, b"\0"))
    assert pk == right_pk.hex()
    assert signature == model._sign_internal(sk, b"\0\0\3", b"\2".ljust(32, b"\0")).hex()
    assert int(interrupts) > 1000


class Boot:
    """The example, built once for a board."""

    def __init__(self, name, cpu=None):
        self.board = name, cpu
        self.build = made_once(f"boot-{name.replace(':', '-')}-{cpu}", self._make)
        self.image = (self.build / "application.bin").read_bytes()
        self.signature = (self.build / "application.sig").read_bytes()

    def _make(self, build, **options):
        return boards.make("examples/boot/Makefile", build, *self.board, **options)

    def output(self, scratch, *, image=None, signature=None, length=None, status=0):
        """Boots a slot that differs from the genuine one in what is given."""
        image = self.image if image is None else image
        header = (len(image) if length is None else length).to_bytes(4, "little")
        header += signature or self.signature
        (scratch / "slot").write_bytes(header.ljust(HEADER_BYTES, b"\xff") + image)
        return self._make(self.build, SLOT=scratch / "slot", status=status)

    def refusal(self, scratch, **changes):
        output = self.output(scratch, status=2, **changes)
        assert "verified" not in output
        assert "application" not in output
        return re.search("loader: refused: (.*)", output)[1]

    def sign(self, scratch, image, key=None, context="boot"):
        (scratch / "image").write_bytes(image)
        key = key or self.build / "vendor.pem"
        options = ("--private", key, "--context", context, "--force")
        command("sign", scratch / "image", *options, "--signature", scratch / "signature")
        return (scratch / "signature").read_bytes()


@on_boards(("cortex-m3:stack", None), ("cortex-m4", None), ("rv32im", None))
def test_the_loader_starts_a_signed_image_and_refuses_a_changed_one(tmp_path, name, cpu):
    boot = Boot(name, cpu)
    assert len(boot.image) > 256  # more than one piece
    public_key = (boot.build / "public_key.bin").read_bytes()
    assert reference("ML-DSA-65").verify(public_key, boot.image, boot.signature, ctx=b"boot")
    started = f"loader: verified {len(boot.image)} bytes\napplication: running\n"
    assert boot.output(tmp_path).endswith(started)
    for index in (0, -1):
        assert boot.refusal(tmp_path, image=flipped(boot.image, index)) == BAD_SIGNATURE
    for index in (0, SIGNATURE_BYTES // 2, -1):
        assert boot.refusal(tmp_path, signature=flipped(boot.signature, index)) == BAD_SIGNATURE
    for length in (0, MAX_IMAGE_BYTES + 1, 2**31, 2**32 - HEADER_BYTES, 2**32 - 1):
        assert BAD_LENGTH in boot.refusal(tmp_path, length=length)
    for length in (len(boot.image) - 1, len(boot.image) + 1, MAX_IMAGE_BYTES):
        assert boot.refusal(tmp_path, length=length) == BAD_SIGNATURE


def test_the_loader_refuses_another_key_another_purpose_and_a_signed_stub(tmp_path):
    boot, other = Boot("cortex-m4"), tmp_path / "other.pem"
    command("keygen", "--alg", "ML-DSA-65", "--private", other, "--public", tmp_path / "other.pub")
    for signature in (
        boot.sign(tmp_path, boot.image, key=other),
        boot.sign(tmp_path, boot.image, context="log"),
    ):
        assert boot.refusal(tmp_path, signature=signature) == BAD_SIGNATURE
    assert BAD_LENGTH in boot.refusal(tmp_path, length=0, signature=boot.sign(tmp_path, b""))


def test_an_image_that_fills_the_slot_is_checked_to_its_last_byte(tmp_path):
    boot = Boot("cortex-m4")
    image = boot.image.ljust(MAX_IMAGE_BYTES, b"\x5a")
    signature = boot.sign(tmp_path, image)
    assert "application: running" in boot.output(tmp_path, image=image, signature=signature)
    assert boot.refusal(tmp_path, image=flipped(image, -1), signature=signature) == BAD_SIGNATURE


@on_boards(("cortex-m3:stack", None), ("cortex-m4", None), ("rv32im", None))
def test_the_loader_has_no_signing_code_and_no_random_source(name, cpu):
    build = Boot(name, cpu).build
    names = run(tool("nm"), "-j", build / "loader.elf").stdout.split()
    assert "twiddle_mldsa65_verify_mu" in names
    unwanted = re.compile(r"sign(?!ature|ed|s)|keypair|keygen|random|kem")
    assert [each for each in names if unwanted.search(each)] == []
    assert unwanted.search((build / "twiddle/mldsa65.c").read_text())
