from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from .. import _files, _keyfiles
from .._algorithms import Algorithm
from .._kem import Kem
from .options import FOR_TESTS, Entry, KeyAlgorithm, TargetName, note_certificate, parse_hex


def _is_replaceable(path: Path, algorithm: Algorithm) -> bool:
    """Whether the file is empty, or can only be an earlier ciphertext."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size in (0, algorithm.ct_bytes):
            return not _keyfiles.may_be_key(path.read_bytes())
    return False


def encaps(
    public: Annotated[
        str, typer.Option(metavar="FILE", help="The other party's public key or certificate.")
    ],
    ciphertext: Annotated[str, typer.Option(metavar="FILE", help="Gets the raw ciphertext.")],
    coins: Annotated[
        str | None, typer.Option(metavar="HEX", help=f"The randomness. {FOR_TESTS}")
    ] = None,
    alg: KeyAlgorithm = None,
    entry: Entry = None,
    target: TargetName = "host",
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file even if it is not a ciphertext.")
    ] = False,
) -> None:
    """Write a ciphertext for a public key, and print the shared secret in hex."""
    if ciphertext == "-":
        raise typer.BadParameter(
            "it must be a file, since the secret is printed", param_hint="--ciphertext"
        )
    with _files.reading(public) as data:
        key = _keyfiles.read_key(data, "public", alg, entry=entry)
    algorithm = key.algorithm
    randomness = parse_hex("--coins", coins, algorithm.coins_bytes)
    result = Kem(algorithm.name, target).encaps(key.ek, coins=randomness)
    note_certificate(key)
    force = force or _is_replaceable(Path(ciphertext), algorithm)
    _files.write(_files.Output(ciphertext, result.ciphertext), force=force)
    print(result.shared_secret.hex(), flush=True)
