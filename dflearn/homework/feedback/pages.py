"""The templates of the feedback pages and the class report. Whatever goes into one is escaped."""

from functools import cache
from typing import TYPE_CHECKING

from dflearn.homework.results.result import number
from dflearn.views.templating import environment
from dflearn.views.words import counted, printable

if TYPE_CHECKING:
    import jinja2


def filled(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def _visible(value: object) -> object:
    """A control character, or one that reorders text, is shown as its escape. Markup from a macro is left alone."""
    return "\n".join(map(printable, value.expandtabs(4).split("\n"))) if type(value) is str else value


@cache
def _environment() -> "jinja2.Environment":
    return environment(
        "dflearn.homework.feedback", {"number": number, "counted": counted}, autoescape=True, finalize=_visible
    )
