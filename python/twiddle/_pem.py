"""PEM (RFC 7468), read as editors and shells leave it."""

import base64
import binascii
import re
from dataclasses import dataclass, field

from ._errors import KeyFormatError
from ._text import decoded

_BEGIN = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,40})-----")


@dataclass(frozen=True)
class Block:
    label: str
    body: str | None = field(repr=False)  # None if the block has no end

    def der(self) -> bytes:
        if self.body is None:
            raise KeyFormatError(f"its PEM block is truncated: there is no END {self.label} line")
        try:
            return base64.b64decode("".join(self.body.split()), validate=True)
        except (binascii.Error, ValueError):
            raise KeyFormatError("its PEM block is malformed: the body is not base64") from None


def encode(label: str, der: bytes) -> bytes:
    body = base64.b64encode(der).decode()
    lines = [body[start : start + 64] for start in range(0, len(body), 64)]
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----", ""]).encode()


def decode(data: bytes) -> list[Block]:
    """Finds every block, whatever text surrounds them."""
    pieces = _BEGIN.split(decoded(data))
    blocks = []
    for label, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        body, end, _ = rest.partition(f"-----END {label}-----")
        blocks.append(Block(label, body if end else None))
    return blocks
