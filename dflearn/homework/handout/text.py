"""The Markdown cells of a handout. They are HTML, in which an instructor's words cannot turn into markup."""

import re
from functools import cache
from typing import TYPE_CHECKING

from dflearn.views.templating import environment
from dflearn.views.words import printable

if TYPE_CHECKING:
    import jinja2

# Jupyter looks for mathematics, code spans and its own @@ placeholders before it looks for HTML.
_SPECIAL = re.compile(r"""[&<>"'$`\\@\n]""")


def markdown(template: str, **values: object) -> str:
    """A blank line would end the HTML block and let Markdown back in, so there is none."""
    text = _environment().get_template(f"{template}.html").render(values)
    return "\n".join(line for line in text.split("\n") if line.strip())


def _escaped(value: object) -> str:
    text = "\n".join(map(printable, str(value).expandtabs(4).split("\n")))
    return _SPECIAL.sub(lambda found: f"&#{ord(found[0])};", text)


def _paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


@cache
def _environment() -> "jinja2.Environment":
    return environment("dflearn.homework.handout", {"paragraphs": _paragraphs}, finalize=_escaped)
