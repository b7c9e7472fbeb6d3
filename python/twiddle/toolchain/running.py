"""Runs a compiler, a simulator's build or another tool."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from .._errors import TargetError


def run_tool(
    command: Sequence[str], folder: Path | None = None, environment: Mapping[str, str] | None = None
) -> str:
    """Gives the tool's output, or raises the end of it."""
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise TargetError(f"cannot run {command[0]}: {error.strerror}") from None
    if result.returncode:
        said = " | ".join(result.stdout.strip().splitlines()[-12:])
        raise TargetError(f"{Path(command[0]).name} failed with status {result.returncode}: {said}")
    return result.stdout
