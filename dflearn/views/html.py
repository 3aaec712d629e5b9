"""Reports as HTML. JupyterLab strips `style` elements from an untrusted notebook, so they only add colour."""

from dflearn.views.document import Document
from dflearn.views.templating import filled
from dflearn.views.words import MARKS

_MOST_ROWS = 1_000
_MOST_CHARACTERS = 20_000


def printed(document: Document) -> str:
    """A browser stalls on a huge table, so one is cut short, and says so."""
    return filled(
        "document.html", document=document, marks=MARKS, most_rows=_MOST_ROWS, most_characters=_MOST_CHARACTERS
    )
