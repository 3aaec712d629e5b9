"""Shows how long work is going, and lets the user cut it short."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import TextIO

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
    from tqdm import tqdm

    hidden = not total or (_stream() is sys.stderr and not sys.stderr.isatty())
    if hidden and logged:
        with _lines(what, total) as advance:
            yield advance
        return
    with tqdm(
        desc=what, total=total, unit="", delay=_PATIENCE_SECONDS, leave=False, file=_stream(), disable=hidden
    ) as bar:
        yield lambda *_: bar.update()


@contextmanager
def _lines(what: str, total: int) -> Iterator[Callable[..., object]]:
    """A thread writes them, since one unit of work can be slow by itself."""
    done: list[None] = []
    finished = Event()

    def write(pause: float) -> None:
        while not finished.wait(pause):
            print(f"{what}: {len(done):,} of {total:,}", file=sys.stderr, flush=True)
            pause = _SECONDS_BETWEEN_LINES

    (writer := Thread(target=write, args=[_PATIENCE_SECONDS], daemon=True)).start()
    try:
        yield lambda *_: done.append(None)
    finally:
        finished.set()
        writer.join()


@contextmanager
def until_interrupted() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print("Interrupted. What was found so far is kept, and the rest is unknown.", file=_stream())
