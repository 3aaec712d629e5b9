"""The library and the operations of sequences as C text."""

import textwrap
from collections.abc import Sequence

from dflearn.errors import DflearnError
from dflearn.ir.types import CHAR, Type
from dflearn.languages.c.driver import spelling
from dflearn.runtime.testcase import quoted
from dflearn.topics.objects.sequences.catalogue import Catalogue
from dflearn.topics.objects.sequences.steps import Constant, Kind, Operation


def library(catalogue: Catalogue) -> str:
    """The program less its `main`. Every other line keeps its number."""
    text = catalogue.module.source.text
    if catalogue.main:
        start, end = catalogue.main.span[:2]
        if text[start] == "#":
            raise DflearnError("The function main is in an included file. Move it to the program's own file.")
        text = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    return text.rstrip() + "\n"


class Writer:
    def __init__(self, catalogue: Catalogue) -> None:
        self.spelling = spelling.Spelling(catalogue.name, lambda _, member: member)

    def constant(self, value: Constant, type: Type) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, bytes):
            return spelling.string(value)
        is_letter = type is CHAR and 32 <= value < 127
        return quoted(bytes([int(value)]), "'") if is_letter else spelling.constant(value, type)

    def call(self, operation: Operation, arguments: Sequence[str]) -> str:
        return f"{operation.text}({', '.join(arguments)})"

    def statements(self, operation: Operation, name: str, arguments: Sequence[str]) -> list[str]:
        """What it makes gets that `name`."""
        declaration = self.spelling.declaration(operation.type, name)
        match operation.kind:
            case Kind.SEED:
                return textwrap.dedent(operation.text).strip().split("\n")
            case Kind.INITIALISE:
                return [f"{declaration};", f"{self.call(operation, [f'&{name}', *arguments])};"]
            case Kind.DECLARE:
                named = [f"{field} = {value}" for field, value in zip(operation.fields, arguments, strict=False)]
                return [f"{declaration} = {{{', '.join(named or arguments) or 0}}};"]
        return [f"{declaration} = " * bool(operation.makes) + f"{self.call(operation, arguments)};"]
