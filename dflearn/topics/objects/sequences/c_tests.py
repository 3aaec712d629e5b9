"""Sequences as a C file that people can read: the library, a function for each test, and a `main`."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, zip_longest

from dflearn.ir.types import VOID, Pointer, Struct, Type, is_character
from dflearn.languages.c.driver import spelling
from dflearn.topics.objects.classes import bases
from dflearn.topics.objects.findings import Target
from dflearn.topics.objects.sequences.c_text import Writer, for_gcc, library
from dflearn.topics.objects.sequences.catalogue import Catalogue, pointee
from dflearn.topics.objects.sequences.recording import StepResult, Unnamed
from dflearn.topics.objects.sequences.runner import Execution
from dflearn.topics.objects.sequences.steps import Argument, Kind, Ref, made_by

_INDENT = "    "
_WIDTH = 100
_PROTOTYPES = {
    "atoi": "int atoi(const char *);",
    "memcpy": "void *(memcpy)(void *, const void *, size_t);",
    "strcmp": "int strcmp(const char *, const char *);",
}


def statements(catalogue: Catalogue, execution: Execution) -> list[str]:
    """The lines of a test. A step that did not end has no assertion."""
    return list(_Test(catalogue, execution).lines())


def to_c(catalogue: Catalogue, tests: Sequence[tuple[Execution, Sequence[Target]]], title: str) -> str:
    """Each test comes with the targets that its comment names."""
    taken = _words(catalogue)
    names = [_fresh("test_", taken) for _ in tests]
    functions = [
        _comment(targets) + _function(f"static void {name}(void)", statements(catalogue, execution))
        for name, (execution, targets) in zip(names, tests, strict=True)
    ]
    body = "\n".join([*functions, _main(names, [execution for execution, _ in tests], taken)])
    headers, ignored = _includes(catalogue, body), _ignoring(catalogue, (execution for execution, _ in tests))
    return f"{ignored}{for_gcc(catalogue)}\n{spelling.comment(title)}\n#undef NDEBUG\n{headers}\n{body}"


def _ignoring(catalogue: Catalogue, tests: Iterable[Execution]) -> str:
    """gcc would protect a `const` global that a test changes, and would not link a plain `inline` function."""
    changed = "|".join({variable.name for test in tests for variable in test.changed})
    declared = rf"\bconst\b[^;(]*\b({changed})\b|\btypedef\b[^;{{]*\bconst\b"
    lines = ["#include <assert.h>", "#define const"] if changed and re.search(declared, library(catalogue)) else []
    return "".join(f"{line}\n" for line in lines + (["#define inline"] if "inline" in _words(catalogue) else []))


def _includes(catalogue: Catalogue, body: str) -> str:
    """Functions get prototypes, since `string.h` and `stdlib.h` also take names such as `index` and `div`."""
    called = set(re.findall(r"(\w+)\(", body)) - catalogue.module.functions.keys()
    lines = ["#include <assert.h>", "#include <stddef.h>", *(it for name, it in _PROTOTYPES.items() if name in called)]
    return "\n".join(lines) + "\n"


def _main(names: list[str], tests: list[Execution], taken: set[str]) -> str:
    """Each test was recorded from a fresh start. Globals can be put back, but a function's static variables cannot."""
    changed = sorted({variable for test in tests for variable in test.changed}, key=lambda it: (it.span, it.name))
    if any(variable.function for variable in changed):
        cases = [f"case {number}: {name}(); return 0;" for number, name in enumerate(names, 1)]
        lines = ["switch (argc > 1 ? atoi(argv[1]) : 1) {", *cases, "}", "return 2;"]
        note = f"The library has static variables, so each test needs a process. Pass its number, 1 to {len(names)}."
        return f"{spelling.comment(note)}\n{_function('int main(int argc, char **argv)', lines)}"
    copies = {variable.name: _fresh(f"{variable.name}_at_start", taken) for variable in changed}
    lines = [f"static char {copy}[sizeof {name}];" for name, copy in copies.items()]
    lines += [f"memcpy({copy}, &{name}, sizeof {name});" for name, copy in copies.items()]
    for test, function in zip(tests, names, strict=True):
        lines.append(f"{function}();")
        lines += [f"memcpy(&{it.name}, {copies[it.name]}, sizeof {it.name});" for it in changed if it in test.changed]
    return _function("int main(void)", [*lines, "return 0;"])


def _function(header: str, lines: Iterable[str]) -> str:
    return f"{header} {{\n" + textwrap.indent("\n".join(lines), _INDENT) + "\n}\n"


def _comment(targets: Sequence[Target]) -> str:
    states = defaultdict(list)
    for target in targets:
        states[target.def_method, target.use_method].append(target.state)
    lines = [
        textwrap.fill(f"{one} -> {other}: {', '.join(names)}", _WIDTH, initial_indent="   ", subsequent_indent=" " * 7)
        for (one, other), names in states.items()
    ]
    return "/* First to cover:\n" + "\n".join(lines) + " */\n" if lines else ""


def _words(catalogue: Catalogue) -> set[str]:
    return {*re.findall(r"\w+", catalogue.module.source.text), *catalogue.module.functions}


def _fresh(stem: str, taken: set[str]) -> str:
    name = next(name for number in count(1) if (name := f"{stem}{number}") not in taken)
    taken.add(name)
    return name


class _Test:
    def __init__(self, catalogue: Catalogue, execution: Execution) -> None:
        self._catalogue = catalogue
        self._writer = Writer(catalogue)
        self._execution = execution
        self._taken = _words(catalogue)
        self._names: dict[Ref, str] = {}

    def lines(self) -> Iterator[str]:
        execution, writer = self._execution, self._writer
        for index, ((operation, given), result) in enumerate(zip_longest(execution.steps, execution.results)):
            arguments = [self._argument(*pair) for pair in zip(given, operation.parameters, strict=True)]
            is_checked = result and operation.kind is Kind.CALL and operation.type.size
            is_checked = is_checked and not isinstance(operation.type, Struct)
            if is_checked and not (operation.makes and result.value is Unnamed.POINTER):
                yield self._assertion(writer.call(operation, arguments), result, operation.type)
            else:
                for which, made in enumerate(operation.makes):
                    self._names[Ref(index, which)] = made.name or _fresh(self._stem(made.type), self._taken)
                name = self._names.get(Ref(index), "")
                yield from writer.statements(operation, name, arguments)
                if is_checked:
                    yield self._assertion(name, result, operation.type)
            for ref, value in result.stored if result else ():
                yield self._assertion(f"{self._names[ref]}[0]", StepResult(value), made_by(execution.steps, ref).type)

    def _assertion(self, actual: str, result: StepResult, type: Type) -> str:
        if result.value is Unnamed.POINTER:
            return f"assert({actual} != NULL);"
        expected = self._argument(result.value, type)
        if isinstance(result.value, bytes):
            return f"assert(strcmp({actual}, {expected}) == 0);"
        return f"assert({actual} == {expected});"

    def _argument(self, argument: Argument, type: Type) -> str:
        if argument is None:
            return "NULL"
        if not isinstance(argument, Ref):
            return self._writer.constant(argument, type)
        made, name = made_by(self._execution.steps, argument), self._names[argument]
        wanted, is_pointer = pointee(type), made.is_pointer
        if isinstance(made.type, Struct) and wanted and wanted not in (made.type, VOID):
            name, is_pointer = f"{name}{'->' if is_pointer else '.'}{bases(made.type)[wanted]}", False
        if isinstance(type, Pointer):
            return name if is_pointer else f"&{name}"
        return f"*{name}" if is_pointer else name

    def _stem(self, type: Type) -> str:
        if isinstance(type, Struct):
            name = self._catalogue.name(type).removeprefix("struct ").removesuffix("_t")
            return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
        return "pointer" if isinstance(type, Pointer) else "text" if is_character(type) else "values"
