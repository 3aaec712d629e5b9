"""Shows how long work is going, and lets the user cut it short."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TextIO, TypeVar

T = TypeVar("T")
_PATIENCE_SECONDS = 2
_SECONDS_BETWEEN_LINES = 5


def _stream() -> TextIO:
    """A notebook shows anything on stderr as an error. ipywidgets 7 imports ipykernel even where no kernel runs."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return sys.stdout if hasattr(shell, "kernel") else sys.stderr


@contextmanager
def progress(what: str, total: int, logged: bool = False) -> Iterator[Callable[..., object]]:
    """Gives a function to call at each unit of work. A bar appears only if the work is slow, and a person is there.

    Where stderr is a pipe or a file, slow work that is `logged` writes a plain line now and then.
    """
    if not total or (_stream() is sys.stderr and not sys.stderr.isatty()):
        yield _lines(what, total) if logged else lambda *_: None
        return
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        monitor_interval = 0  # Otherwise tqdm starts a thread, which a browser cannot.

    with Bar(desc=what, total=total, unit="", delay=_PATIENCE_SECONDS, miniters=1, leave=False, file=_stream()) as bar:
        yield lambda *_: bar.update()


def _lines(what: str, total: int) -> Callable[..., object]:
    done, due = 0, monotonic() + _PATIENCE_SECONDS

    def advance(*_: object) -> None:
        nonlocal done, due
        done += 1
        if monotonic() >= due:
            print(f"{what}: {done:,} of {total:,}", file=sys.stderr, flush=True)
            due = monotonic() + _SECONDS_BETWEEN_LINES

    return advance


def tracked(what: str, items: Collection[T], logged: bool = False) -> Iterator[T]:
    """The items, with `progress` shown as they are used."""
    with progress(what, len(items), logged) as advance:
        for item in items:
            yield item
            advance()


@contextmanager
def until_interrupted() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print("Interrupted. What was found so far is kept, and the rest is unknown.", file=_stream())
