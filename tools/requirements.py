"""Prints the requirements of an extra, or with no argument those of Twiddle itself, so that pip
can install them without building Twiddle."""

import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path


def requirements(extras: dict[str, list[str]], name: str) -> Iterator[str]:
    for each in extras[name]:
        if other := re.fullmatch(r"twiddle\[([\w-]+)\]", each):
            yield from requirements(extras, other[1])
        else:
            yield each


if __name__ == "__main__":
    text = (Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8")
    project = tomllib.loads(text)["project"]
    if len(sys.argv) > 1:
        print("\n".join(requirements(project["optional-dependencies"], sys.argv[1])))
    else:
        print("\n".join(project["dependencies"]))
