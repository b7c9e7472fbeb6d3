"""The versions of the tools that come as Python packages."""


def version(name: str) -> str | None:
    """None if it is not installed."""
    import importlib.metadata  # slow to import, and the key commands do without it

    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return None
