"""The library and the operations of sequences as C text."""

import re
import textwrap
from collections.abc import Sequence

from dflearn.errors import DflearnError
from dflearn.ir.code import direct_callee
from dflearn.ir.library import FUNCTIONS, ONE_ARGUMENT_MATH, TWO_ARGUMENT_MATH
from dflearn.ir.types import CHAR, Type
from dflearn.languages.c import standard
from dflearn.languages.c.driver import spelling
from dflearn.languages.c.parsing.tokens import tokenize
from dflearn.runtime.testcase import quoted
from dflearn.topics.objects.sequences.catalogue import Catalogue
from dflearn.topics.objects.sequences.steps import Constant, Kind, Operation

_HEADERS = {
    **dict.fromkeys(FUNCTIONS, "stdlib"),
    **{name: "stdio" for name in FUNCTIONS if re.search("print|scan|put|get|flush|feof", name)},
    **{name: "string" for name in FUNCTIONS if re.match("mem|str(?!to[ld])", name)},
    **{name: "ctype" for name in FUNCTIONS if re.match("is|to", name)},
    **{name + suffix: "math" for name in (*ONE_ARGUMENT_MATH, *TWO_ARGUMENT_MATH) for suffix in ("", "f")},
    **dict.fromkeys(standard.TYPEDEFS, "stdint"),
    **{name: header for header, names in reversed(standard.CONSTANTS_OF.items()) for name in names},
    **{"assert": "assert", "bool": "stdbool", "FILE": "stdio", "size_t": "stddef", "ptrdiff_t": "stddef"},
}


def library(catalogue: Catalogue) -> str:
    """The program less its `main`. Every other line keeps its number."""
    text = catalogue.module.source.text
    if catalogue.main:
        start, end = catalogue.main.span[:2]
        if text[start] == "#":
            raise DflearnError("The function main is in an included file. Move it to the program's own file.")
        text = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    return text.rstrip() + "\n"


def for_gcc(catalogue: Catalogue) -> str:
    """The library, mended where dflearn is more forgiving than gcc: headers, prototypes and a PDF's symbols.

    One that gcc accepts keeps the numbers of its lines.
    """
    text = library(catalogue)
    tokens, pieces, end = tokenize(text), [], 0
    for token in tokens:
        gap = text[end : token.span.start].replace("/∗", "/*").replace("∗/", "*/")
        pieces += [gap, token.text]
        end = token.span.end
    lines = "".join(pieces).split("\n")
    for line, prototype in _prototypes(catalogue):
        lines[line - 1] = f"{prototype} {lines[line - 1]}"
    module = catalogue.module
    own = {*module.functions, *next(iter(module.functions.values())).entry.statement.scopes[1]}
    own |= {it.name for function in module.functions.values() for it in function.variables}
    own |= set(re.findall(r"#\s*define\s+(\w+)", text))
    included = set(re.findall(r"#\s*include\s*<(\w+)", text))
    given = {name for header in included for name in standard.CONSTANTS_OF.get(header, ())}
    given |= {"size_t"} if "NULL" in given else set()
    needed = {_HEADERS[token.text] for token in tokens if token.text in _HEADERS.keys() - own - given} - included
    return "".join(f"#include <{header}.h>\n" for header in sorted(needed)) + "\n".join(lines)


def _prototypes(catalogue: Catalogue) -> list[tuple[int, str]]:
    """Those of the functions that are called before they are declared, each with the line of the caller."""
    module, spelling, found = catalogue.module, Writer(catalogue).spelling, []
    for function in module.functions.values():
        before = module.source.text[: function.span.start]
        for name in dict.fromkeys(filter(None, map(direct_callee, function.instructions()))):
            called = module.functions.get(name)
            if called and called.span.start > function.span.start and not re.search(rf"\b{name}\s*\(", before):
                is_static = module.source.excerpt(called.span).startswith("static")
                declared = spelling.declaration(called.signature, name)
                found.append((function.span.line, f"static {declared};" if is_static else f"{declared};"))
    main = module.functions.get("main")
    return [(line, text) for line, text in found if not main or line != main.span.line]


class Writer:
    """Writes operations and their constants in C."""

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
        call = self.call(operation, arguments)
        return [f"{declaration} = {call};" if operation.makes else f"{call};"]
