"""Bytes as text: PEM (RFC 7468), hex and base64, read as editors, shells and mail leave them."""

import base64
import re
from dataclasses import dataclass, field

from .._errors import KeyFormatError
from .._text import decoded

MAX_BLOCKS = 1000

_BEGIN = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,40})-----")
# With JSON's line breaks, and mail's quoting.
_BREAKS = re.compile(r"\\[rn]|[\n\r][> \t]*|[\s\ufeff\u200b]")


@dataclass(frozen=True)
class Block:
    label: str
    body: str | None = field(repr=False)  # None if the block has no end

    def content(self) -> bytes:
        if self.body is None:
            raise KeyFormatError(f"its PEM block is truncated: there is no END {self.label} line")
        if (content := _base64(self.body)) is None:
            raise KeyFormatError("its PEM block is malformed or truncated: the body is not base64")
        return content


def pem(label: str, der: bytes) -> bytes:
    body = base64.b64encode(der).decode()
    lines = [body[start : start + 64] for start in range(0, len(body), 64)]
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----", ""]).encode()


def require_few(count: int) -> None:
    if count > MAX_BLOCKS:
        raise KeyFormatError(f"it has over {MAX_BLOCKS:,} PEM blocks or DER structures")


def blocks(data: bytes) -> list[Block]:
    """Finds every block, whatever text surrounds them."""
    pieces, found = _BEGIN.split(decoded(data)), []
    require_few(len(pieces) // 2)
    for label, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        body, end, _ = rest.partition(f"-----END {label}-----")
        found.append(Block(label, body if end else None))
    return found


def _base64(text: str) -> bytes | None:
    digits = _BREAKS.sub("", text).rstrip("=")
    if not re.fullmatch(r"[A-Za-z0-9+/]+|[\w-]+", digits, re.ASCII) or len(digits) % 4 == 1:
        return None
    return base64.urlsafe_b64decode(digits + "==")


def _hex(text: str) -> bytes | None:
    words = [word.removeprefix("0x") for word in re.split(r"[\s:,]+", text.lower())]
    if len(digits := "".join(words)) % 2 or not re.fullmatch("[0-9a-f]+", digits):
        return None
    return bytes.fromhex(digits)


def readings(data: bytes) -> dict[str, bytes]:
    """What a file without PEM may hold, by its encoding, with the likeliest first. Text is never
    taken for binary: random bytes are not text."""
    text = decoded(data).strip().strip("\"'")
    found = {"hex": _hex(text), "base64": _base64(text)}
    return {name: each for name, each in found.items() if each} or {"binary": data}


def is_text(data: bytes) -> bool:
    return re.fullmatch(r"[ -~\s]+", decoded(data)) is not None
