"""Turns the bytes of a user's file into text."""

import codecs


def decoded(data: bytes) -> str:
    """UTF-8, or UTF-16 with a byte-order mark. What is neither becomes U+FFFD."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
