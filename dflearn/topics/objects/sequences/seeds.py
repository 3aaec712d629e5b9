"""The program's own `main` as the start of sequences."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import takewhile

from dflearn.flow.span import Span
from dflearn.ir import code
from dflearn.ir.code import direct_callee
from dflearn.ir.types import Array, Pointer, Struct, Type
from dflearn.ir.values import Variable, root
from dflearn.languages.c.parsing import syntax
from dflearn.topics.objects.sequences.steps import Kind, Made, Operation

_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(if|endif)", re.MULTILINE)


def reads_input(instruction: code.Instruction) -> bool:
    return isinstance(instruction, code.LibraryCall) and bool(instruction.names)


def seeds(
    module: code.Module, body: syntax.Block, makers: Collection[str], readers: Collection[str]
) -> Iterator[Operation]:
    """Its set-up, which ends with the last statement that makes or links an object, and then all that can be reused.

    That ends before `main` first returns, exits, jumps, reads input or its arguments, or hides a name that later steps
    may need. `makers` and `readers` name the functions that make objects and those that read input.
    """
    main = module.functions["main"]
    typedefs = (name for name, meaning in main.entry.statement.scopes[1].items() if isinstance(meaning, Type))
    needed = {*module.functions, *typedefs}
    starts = [*(node.span.start for node in body.body), body.end.start]

    def text(count: int) -> str:
        return module.source.text[body.span.start + 1 : starts[count]]

    def inside(node: syntax.Node) -> list[code.Instruction]:
        """The span of a `for` loop is only its header."""
        end = max(part.span.end for part in syntax.walk(node))
        return [it for it in main.instructions() if node.span.start <= it.statement.span.start < end]

    def is_reusable(node: syntax.Node) -> bool:
        if _exits(node) or any(name.name in needed for name, _ in _declared(node)):
            return False
        parameters = {parameter.name for parameter in main.parameters}
        return not any(reads_input(it) or direct_callee(it) in readers for it in inside(node)) and not any(
            isinstance(part, syntax.Return | syntax.Label)
            or (isinstance(part, syntax.Jump) and part.label)
            or (isinstance(part, syntax.Name) and part.name in parameters)
            for part in syntax.walk(node)
        )

    def sets_up(instruction: code.Instruction) -> bool:
        written = (root(place) for place, site in instruction.writes() if site)
        links = (
            isinstance(instruction, code.Assign) and instruction.site and isinstance(instruction.value.type, Pointer)
        )
        return bool(links) or direct_callee(instruction) in makers or any(it and _made(it) for it in written)

    usable = list(takewhile(is_reusable, body.body))
    set_up = max((count for count, node in enumerate(usable, 1) if any(map(sets_up, inside(node)))), default=0)
    ends = (next((n for n in range(end, 0, -1) if _is_whole(text(n))), 0) for end in (set_up, len(usable)))
    for count in sorted({*ends} - {0}):
        ready = _ready(usable[:count])
        variables = (it for it in main.variables if (it.name, it.span) in ready)
        yield Operation(Kind.SEED, text(count), makes=tuple(filter(None, map(_made, variables))), cost=count)


def _exits(statement: syntax.Node) -> bool:
    match statement:
        case syntax.Evaluate(expression=syntax.Call(callee=syntax.Name(name="exit"))):
            return True
    return False


def _is_whole(text: str) -> bool:
    """Whether it closes each `#if` that it opens."""
    found = _CONDITIONAL.findall(text)
    return found.count("if") == found.count("endif")


def _declared(statement: syntax.Node) -> Iterator[tuple[syntax.Name, bool]]:
    """Its variables, each with whether it starts with a value."""
    if isinstance(statement, syntax.Declaration):
        for part in statement.declarators:
            if part.name and not isinstance(part.outermost, syntax.FunctionOf):
                yield part.name, bool(part.value) or statement.storage == "static"


def _ready(statements: list[syntax.Node]) -> set[tuple[str, Span]]:
    """The variables that they declare, less those that they leave for later, such as a bare `Node *temp`."""
    mentions = Counter(it.name for node in statements for it in syntax.walk(node) if isinstance(it, syntax.Name))
    declared = (each for node in statements for each in _declared(node))
    return {(name.name, name.span) for name, has_value in declared if has_value or mentions[name.name] > 1}


def _made(variable: Variable) -> Made | None:
    """An array of structs stands for its first."""
    match variable.type:
        case Struct():
            return Made(variable.type, False, variable.name)
        case Pointer(target=Struct() as struct) | Array(element=Struct() as struct):
            return Made(struct, True, variable.name)
    return None
