"""Tests as Test-Comp has them: the nth input answers the nth call of a `__VERIFIER_nondet_*` function.

Ours name their values, have the program's types and give nothing to a call whose result is dropped. So both ways,
it takes a run to tell which value is which.
"""

import logging
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from dflearn.errors import BadTest, DflearnError
from dflearn.flow.span import Span
from dflearn.ir import library, operators
from dflearn.ir.code import LibraryCall, library_calls
from dflearn.ir.types import Floating, Type
from dflearn.languages.c.parsing import literals
from dflearn.runtime.executable import Executable
from dflearn.runtime.frames import Frame
from dflearn.runtime.inputs import Inputs
from dflearn.runtime.library import Exit
from dflearn.runtime.machine import Machine
from dflearn.runtime.showing import number_text
from dflearn.runtime.testcase import misfit
from dflearn.runtime.trace import Runner
from dflearn.source import SourceError, Token

NONDET = "__VERIFIER_nondet_"
_EXAMPLE = f"int x = {NONDET}int();"

Answer = Callable[[LibraryCall, Callable[[], Any]], Any]
"""Gives the result of a nondet call. Its second argument takes that result from the test, as any other run does."""


def competing(runner: object) -> Executable:
    """The program, if Test-Comp's tests can drive it: C that starts at main and reads only by nondet calls."""
    if not isinstance(runner, Runner) or runner.analysis.module.is_informal:
        raise DflearnError(f"A Test-Comp suite needs a C program whose main gets each input as in: {_EXAMPLE}")
    executable = runner.executable
    analysis, interface = executable.analysis, executable.interface
    if (entry := analysis.calls.entry.name) != "main":
        adding = f"Add a main that calls {entry}, and gets each input as in: {_EXAMPLE}"
        advice = "Choose main as the function." if "main" in analysis.module.functions else adding
        raise DflearnError(f"A Test-Comp suite starts at main, not at {entry}. {advice}")
    if interface.parameters and not interface.takes_arguments:
        raise DflearnError(f"A Test-Comp suite cannot set the parameters of main. Get each input as in: {_EXAMPLE}")
    others = [call for call in library_calls(analysis.calls.functions) if not call.name.startswith(NONDET)]
    for call in others:
        if call.names:
            raise DflearnError(
                f"Line {call.span.line} reads with {call.name}, and a Test-Comp suite answers only calls of "
                f"{NONDET}int and its relatives. Get each input as in: {_EXAMPLE}"
            )
    if idle := sorted({call.name for call in others} - library.FUNCTIONS.keys()):
        logging.getLogger("dflearn").warning(
            "With no body, %s has no effect in dflearn. If it should end the run, call abort() in its place.",
            " or ".join(idle),
        )
    return executable


def inputs_of(executable: Executable, test: str, steps: int) -> list[str]:
    """What each nondet call gets in a run of one of our tests."""
    inputs, found = Inputs(test, executable.interface), []
    if inputs.arguments:
        raise misfit(test, 'a Test-Comp suite gives main no arguments. Give the inputs as in stdin="5 -1"')

    def note(call: LibraryCall, from_test: Callable[[], Any]) -> Any:
        value = from_test()
        found.append(number_text(value, call.result.type) if call.result else "0")
        return value

    _run_answering(Machine(executable, inputs, steps), note)
    return found


def as_test(executable: Executable, inputs: Sequence[str], steps: int) -> str:
    """Our test for the same run. Inputs that the run never reads are left out."""
    waiting, taken = enumerate(inputs, 1), []

    def answer(call: LibraryCall, _: Callable[[], Any]) -> int | float | None:
        position, text = next(waiting, (0, ""))
        if not position:
            raise Exit(1)
        if not call.result:
            return None
        if (value := _value(text, call.result.type)) is None:
            wanted = f"a finite {call.result.type}" if isinstance(call.result.type, Floating) else "a whole number"
            raise BadTest(f"input {position} is '{text[:40]}', but line {call.span.line} needs {wanted}.")
        taken.append((call.names[0], number_text(value, call.result.type)))
        return value

    _run_answering(Machine(executable, Inputs("", executable.interface), steps), answer)
    values, names = [value for _, value in taken], {name.lower() for name, _ in taken} - {"", "stdin"}
    if executable.interface.takes_arguments:
        return f'stdin="{" ".join(values)}"'
    return ", ".join(map("=".join, taken) if len(names) == len(taken) else values)


def _value(text: str, type: Type) -> int | float | None:
    """A literal of C, converted as an assignment would: 0xffffffff is -1 for an int."""
    text = {"true": "1", "false": "0"}.get(text.lower(), text)
    token = partial(Token, span=Span(0, 0, 1, 1))
    try:
        number: int | float
        if re.fullmatch(r"'.+'", text, re.DOTALL):
            number = literals.character(token("character", text))
        else:
            digits = text[text.startswith(("-", "+")) :].lstrip().lower()
            if "x" not in digits and re.search(r"[.e]|f$|\d{20}", digits) and isinstance(type, Floating):
                digits = repr(float(digits.removesuffix("f").removesuffix("l")))
            number = literals.number(token("number", digits))[0] * (-1 if text.startswith("-") else 1)
        is_exact = isinstance(type, Floating) or number == int(number)
        return operators.conversion(type)(number) if is_exact else None
    except (SourceError, operators.Trap, ValueError):
        return None


def _run_answering(machine: Machine, answer: Answer) -> None:
    def call(frame: Frame, instruction: LibraryCall, arguments: tuple[Any, ...]) -> Any:
        usual = partial(machine.library.call, frame, instruction, arguments)
        return answer(instruction, usual) if instruction.name.startswith(NONDET) else usual()

    machine.call_library = call
    machine.run()
