"""The only package that imports Z3."""


def is_installed() -> bool:
    """Without Z3, goals are decided only by running tests and by following paths."""
    try:
        import z3  # noqa: F401
    except ImportError:
        return False
    return True
