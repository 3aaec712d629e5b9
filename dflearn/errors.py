"""The errors that users see. Each names a place and a cause, and none needs a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class DflearnError(Exception):
    """Bad input: a program, a test, a file or an option that dflearn cannot accept."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of the traceback."""
        return str(self).splitlines()


class BadTest(DflearnError):
    """A test that cannot be read, or that does not fit the program's inputs."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to append to an error about a misspelt name, or nothing."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    close = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
    return f" Did you mean '{by_lower_case[close[0]]}'?" if close else ""


def check_format(what: object, found: object, ours: int) -> None:
    """Refuses what another version of dflearn stored."""
    if found != ours:
        raise DflearnError(f"{what} has format {found}, and this dflearn reads {ours}. Upgrade dflearn.")
