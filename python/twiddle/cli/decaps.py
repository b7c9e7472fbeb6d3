from typing import Annotated

import typer

from .. import _files, _keyfiles
from .._buffers import sized
from .._kem import Kem
from .options import KeyAlgorithm, TargetName


def decaps(
    private: Annotated[str, typer.Option(metavar="FILE", help="Your private key.")],
    ciphertext: Annotated[str, typer.Option(metavar="FILE", help="The raw ciphertext.")],
    alg: KeyAlgorithm = None,
    target: TargetName = "host",
) -> None:
    """Print the shared secret of a ciphertext in hex.

    A damaged ciphertext, or one for another key, gives a different secret and no error.
    """
    with _files.reading(private) as data:
        key = _keyfiles.decode_private(data, alg)
    with _files.reading(ciphertext) as data:
        ct = sized(key.algorithm.name, "ciphertext", data, key.algorithm.ct_bytes)
    print(Kem(key.algorithm.name, target).decaps(key.expanded(), ct).hex(), flush=True)
