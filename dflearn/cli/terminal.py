"""Copes with Ctrl-C, and with an output that is full, closed, or in an encoding that lacks our marks."""

import codecs
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from dflearn.errors import DflearnError
from dflearn.files.signals import handling

_STAND_INS = {"✓": "+", "○": "o", "✕": "x", "⊘": "/", "⚠": "!", "★": "*", "†": "^", "→": "=>", "…": "...", "–": "-"}
"""No two are alike, and none is a mark itself."""


def prepare_output() -> None:
    """Makes a write to a closed output fail, and a character that the encoding lacks stay recognisable."""
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    codecs.register_error(__name__, _stand_in)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors=__name__)


@contextmanager
def system_errors_explained() -> Iterator[None]:
    """Files are named where they are written, so an error with no file is the output's."""
    try:
        yield
    except OSError as error:
        if error.filename:
            raise DflearnError(f"Cannot use {error.filename}: {error.strerror}.") from None
        # Python would try again as it exits, and print that failure too.
        sys.stdout = io.StringIO()
        raise DflearnError(f"Cannot write the output: {error.strerror or error}.") from None


@contextmanager
def interruptible() -> Iterator[None]:
    """Treats what fails after Ctrl-C as Ctrl-C. Z3's bindings turn it into other errors, also in their finalisers."""
    usual_hook = sys.unraisablehook

    def interrupt(*_: object) -> None:
        sys.unraisablehook = _after_interrupt
        raise KeyboardInterrupt

    try:
        with handling([signal.SIGINT], interrupt):
            yield
    except (DflearnError, click.ClickException, click.exceptions.Exit):
        raise
    except Exception:
        if sys.unraisablehook is _after_interrupt:
            raise click.Abort from None
        raise
    finally:
        sys.unraisablehook = usual_hook


def _after_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    if lost.exc_type is KeyboardInterrupt:
        click.echo("Press Ctrl-C again to stop.", err=True)


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """A character with no stand-in is written as its escape. A question mark would read as "unknown"."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_STAND_INS.get(each) or each.encode("unicode_escape").decode() for each in lacking), error.end
