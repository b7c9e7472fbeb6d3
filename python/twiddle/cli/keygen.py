from typing import Annotated

import typer

from .. import _files, _keyfiles, _native
from .._algorithms import DEFAULT, find_algorithm
from .._errors import check
from .._kem import Kem
from .._keyfiles import Format
from .options import FOR_TESTS, Force, TargetName, algorithm_option, parse_hex


def keygen(
    private: Annotated[str, typer.Option(metavar="FILE", help="The private key, with mode 0600.")],
    public: Annotated[str, typer.Option(metavar="FILE", help="The public key.")],
    format: Annotated[
        Format,
        typer.Option(
            help="pem, der: PKCS#8 (seed form) and SPKI. raw: dk and ek. seed: d||z and ek."
        ),
    ] = "pem",
    seed: Annotated[
        str | None, typer.Option(metavar="HEX", help=f"The key's seed. {FOR_TESTS}")
    ] = None,
    alg: Annotated[str, algorithm_option("The algorithm.")] = DEFAULT,
    target: TargetName = "host",
    force: Force = False,
) -> None:
    """Make a key pair."""
    algorithm = find_algorithm(alg)
    coins = parse_hex("--seed", seed, algorithm.seed_bytes)
    if coins is None:
        drawn = bytearray(algorithm.seed_bytes)
        check(_native.randombytes(drawn))
        coins = _native.take(drawn)
    ek, dk = Kem(alg, target).keygen(seed=coins)
    parts = _keyfiles.PrivateParts(algorithm, coins, dk)
    _files.write(
        _files.Output(private, _keyfiles.encode_private(parts, format), secret=True),
        _files.Output(public, _keyfiles.encode_public(algorithm, ek, format)),
        force=force,
    )
