"""The languages that dflearn reads. Each is a folder with a subclass of `Language`, which is listed here."""

from pathlib import Path

from dflearn.languages.c.language import C
from dflearn.languages.graph.language import BareGraphs
from dflearn.languages.language import Language

LANGUAGES: dict[str, Language] = {language.name: language for language in (BareGraphs(), C())}


def language_of(text: str, path: Path | None = None) -> Language:
    """The first that recognises it. C comes last, and takes any text."""
    return next(language for language in LANGUAGES.values() if language.recognises(text, path))
