"""A library with a harness that runs any sequence, given as a list of numbers.

Each operation is a function that calls the next step before it returns, so its variables live as long as a test's do.
"""

from dflearn import limits
from dflearn.ir.types import Array, Floating, Integer, Pointer, Struct, Type
from dflearn.topics.objects.sequences.c_text import Writer
from dflearn.topics.objects.sequences.catalogue import Catalogue, pointee
from dflearn.topics.objects.sequences.recording import ENTRY, IT, NEXT, NUMBERS, PREFIX, SLOTS
from dflearn.topics.objects.sequences.steps import Kind, Operation

_SCRIPT = f"{PREFIX}script"
_NEXT = f"void {NEXT}(int *{_SCRIPT}, long {PREFIX}whole, double {PREFIX}real, void *{PREFIX}pointer)"


def harness(catalogue: Catalogue) -> str:
    """The harness's text, which goes after `library(catalogue)`."""
    writer, operations = Writer(catalogue), catalogue.operations
    types = dict.fromkeys(type for it in operations for type in it.parameters if catalogue.constants[type])
    tables = {type: f"{PREFIX}constants_{number}" for number, type in enumerate(types)}
    slots = 1 + 2 * limits.SEQUENCE_LENGTH + max(len(it.makes) for it in operations)
    numbers = 1 + 2 * limits.SEQUENCE_LENGTH * (2 + max(len(it.parameters) for it in operations))
    lines = ["", f"void *{SLOTS}[{slots}];", f"int {NUMBERS}[{numbers}];", f"{_NEXT};"]
    for type, name in tables.items():
        values = ", ".join(writer.constant(value, type) for value in catalogue.constants[type])
        lines.append(f"{writer.spelling.declaration(Array(type, None), name)} = {{{values}}};")
    for number, operation in enumerate(operations, 1):
        lines.append(f"void {PREFIX}{number}(int *{_SCRIPT}) {{\n{_body(writer, operation, tables)}\n}}")
    cases = (f"case {number}: {PREFIX}{number}({_SCRIPT}); break;" for number in range(1, len(operations) + 1))
    lines += [f"{_NEXT} {{ switch ({_SCRIPT}[0]) {{", *cases, "} }"]
    return "\n".join([*lines, f"void {ENTRY}(void) {{ {NEXT}({NUMBERS}, 0, 0, 0); }}", ""])


def _body(writer: Writer, operation: Operation, tables: dict[Type, str]) -> str:
    arguments = [_argument(writer, type, at, tables) for at, type in enumerate(operation.parameters, 2)]
    results = ["0", "0", "0"]
    if operation.kind is Kind.CALL and not operation.makes and operation.type.size:
        kind = 0 if isinstance(operation.type, Integer) else 1 if isinstance(operation.type, Floating) else 2
        results[kind], lines = ("(void *)" if kind == 2 else "") + writer.call(operation, arguments), []
    else:
        lines = writer.statements(operation, IT, arguments)
        results[2] = IT if operation.kind is Kind.CALL and isinstance(operation.type, Pointer) else "0"
    for which, made in enumerate(operation.makes):
        lines.append(f"{SLOTS}[{_SCRIPT}[1] + {which}] = {'' if made.is_pointer else '&'}{made.name or IT};")
    return "\n".join([*lines, f"{NEXT}({_SCRIPT} + {2 + len(arguments)}, {', '.join(results)});"])


def _argument(writer: Writer, type: Type, at: int, tables: dict[Type, str]) -> str:
    number = f"{_SCRIPT}[{at}]"
    slot = f"{SLOTS}[{number}]"
    if isinstance(type, Struct):
        return f"*({writer.spelling.declaration(Pointer(type))}){slot}"
    if type not in tables:
        return slot if pointee(type) else "0"
    constant = f"{tables[type]}[-1 - {number}]"
    return f"({number} < 0 ? {constant} : ({writer.spelling.declaration(type)}){slot})" if pointee(type) else constant
