"""A library's text, mended where dflearn is more forgiving than gcc: headers, prototypes and a PDF's symbols."""

import re

from dflearn.ir.library import FUNCTIONS, ONE_ARGUMENT_MATH, TWO_ARGUMENT_MATH
from dflearn.languages.c import standard
from dflearn.languages.c.parsing.tokens import tokenize
from dflearn.topics.objects.sequences.c_text import Writer, library
from dflearn.topics.objects.sequences.catalogue import Catalogue
from dflearn.topics.objects.sequences.seeds import callee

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


def for_gcc(catalogue: Catalogue) -> str:
    """A library that gcc accepts keeps the numbers of its lines."""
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
        for name in dict.fromkeys(filter(None, map(callee, function.instructions()))):
            called = module.functions.get(name)
            if called and called.span.start > function.span.start and not re.search(rf"\b{name}\s*\(", before):
                is_static = module.source.excerpt(called.span).startswith("static")
                declared = spelling.declaration(called.signature, name)
                found.append((function.span.line, f"static {declared};" if is_static else f"{declared};"))
    return (
        found if "main" not in module.functions else [it for it in found if it[0] != module.functions["main"].span.line]
    )
