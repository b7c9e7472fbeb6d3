"""Tables of the portable kernels."""

from c_tables import header, table
from keccak_spec import round_constants
from mlkem_spec import ROOT, Q, bit_reverse7, gamma, montgomery


def keccak() -> str:
    constants = [f"0x{constant:016x}" for constant in round_constants()]
    return header(table("FIPS 202, Algorithm 6.", "uint64_t round_constants[24]", constants))


def ntt() -> str:
    zetas = [montgomery(pow(ROOT, bit_reverse7(i), Q)) for i in range(128)]
    return header(table("17^BitRev7(i).", "multiplier zetas[128]", zetas))


def product() -> str:
    gammas = [montgomery(gamma(i) << 16) for i in range(128)]
    return header(
        table("17^(2·BitRev7(i) + 1) · 2^16.", "multiplier gammas[128]", gammas),
        table("2^16.", "multiplier radix", montgomery(1 << 16)),
    )
