"""Where a mutant could write to `const` memory. dflearn would run that, but it is not C."""

import re
from collections.abc import Iterator

from dflearn.flow.span import Span
from dflearn.languages.c.parsing import syntax
from dflearn.source import Source


def declared_const(source: Source, unit: syntax.Unit) -> set[Span]:
    """The names whose declarations start with `const`, also by a typedef. Types do not keep it, so the text is read."""
    found, typedefs = set[Span](), set[str]()
    for node in syntax.walk(unit):
        if isinstance(node, syntax.Declaration) and node.declarators:
            specifiers = source.text[node.span.start : node.declarators[0].span.start]
            is_inherited = isinstance(node.specifier, syntax.Name) and node.specifier.name in typedefs
            if is_inherited or re.search(r"\bconst\b", specifiers):
                names = [each.name for each in node.declarators if each.name]
                found.update(name.span for name in names)
                typedefs.update(name.name for name in names if node.storage == "typedef")
    return found


def bases(target: syntax.Expression) -> Iterator[syntax.Expression]:
    """The expressions that an assignment to `target` writes into or through, such as `p` for `*p++` and `p[i].x`."""
    match target:
        case syntax.Index(base=base) | syntax.Member(base=base):
            parts = [base]
        case syntax.Unary(symbol="*") | syntax.Step():
            parts = [target.operand]
        case syntax.Binary(symbol="+" | "-"):
            parts = [target.left, target.right]
        case _:
            parts = []
    for part in parts:
        yield part
        yield from bases(part)
