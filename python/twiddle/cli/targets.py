from .._algorithms import listing
from ..targets import Target, all_targets
from .terminal import print_table


def _describe(target: Target) -> list[str]:
    missing = target.missing()
    available = "yes" if missing is None else f"no: {missing}"
    return [target.name, available, target.description, listing(target.algorithms)]


def targets() -> None:
    """List the targets, whether each can run here, and its algorithms."""
    headings = ["target", "available", "what it is", "algorithms"]
    print_table(headings, map(_describe, all_targets()), text_columns=len(headings))
