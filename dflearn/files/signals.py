"""Lets cleaning up finish when a command is stopped."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from types import FrameType

_TERMINATING = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


def unwinding() -> AbstractContextManager[None]:
    """Turns a request to terminate into an exception, as Ctrl-C is, so that `finally` blocks run."""
    return handling(_TERMINATING, lambda number, _: sys.exit(128 + number))


@contextmanager
def cleanup_stack() -> Iterator[ExitStack]:
    """A stack of callbacks that no signal cuts short."""
    stack = ExitStack()
    try:
        yield stack
    finally:
        with uninterrupted():
            stack.close()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds back Ctrl-C and requests to terminate until the block has ended."""
    held: list[int] = []
    try:
        with handling([signal.SIGINT, *_TERMINATING], lambda number, _: held.append(number)):
            yield
    finally:
        for number in held[:1]:
            signal.raise_signal(number)


@contextmanager
def handling(signals: Iterable[int], handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """A signal that is ignored, as under nohup, stays so. Only the main thread gets signals, or may set a handler."""
    with ExitStack() as restore:
        with suppress(ValueError):
            for each in signals:
                if signal.getsignal(each) is not signal.SIG_IGN:
                    restore.callback(signal.signal, each, signal.signal(each, handler))
        yield
