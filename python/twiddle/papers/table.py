"""A table to print, and the published figures that go into it."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int
    notes: Sequence[str]


def published(paper: str) -> dict[str, Any]:
    text = (Path(__file__).parent / "published.toml").read_text(encoding="utf-8")
    return dict(tomllib.loads(text)[paper])
