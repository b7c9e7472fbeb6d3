"""Prints the requirements of an extra, so that pip can install them without building Twiddle."""

import sys
import tomllib
from pathlib import Path

if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))
    print("\n".join(project["project"]["optional-dependencies"][sys.argv[1]]))
