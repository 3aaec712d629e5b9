"""What a program takes in from a test, however the test is spelt, and which values it leaves over."""

from collections.abc import Hashable
from dataclasses import dataclass

from dflearn import limits
from dflearn.flow.node_ids import read_path
from dflearn.ir.types import Array, Pointer, Type, is_character
from dflearn.runtime.arguments import Arguments
from dflearn.runtime.inputs import Fits, Inputs, Interface
from dflearn.runtime.machine import Machine
from dflearn.runtime.memory import Memory
from dflearn.runtime.testcase import InputValue, parse_test, without_call, without_label
from dflearn.runtime.trace import Runner
from dflearn.runtime.walks import Walker


@dataclass(frozen=True)
class Intake:
    """Two spellings of one input, such as `x=16` and `0x10`, have equal `values`.

    `surplus` has the values that the run did not read, unless each is for a read that the run went round.
    A test `is_a_set` if it is one list in braces for reads that take any number of values, as a suite is written.
    """

    values: Hashable
    surplus: tuple[str, ...] = ()
    is_a_set: bool = False


def intake(runner: Runner | Walker, test: str, steps: int) -> Intake:
    """Run the test, and note what it supplies. Raises `DflearnError` if it does not fit the program."""
    if isinstance(runner, Walker):
        return Intake(tuple(read_path(without_label(test))))
    executable = runner.executable
    analysis, interface = executable.analysis, executable.interface
    inputs, regions = _Noting(test, interface), analysis.points_to.regions
    passed = Arguments(analysis.calls.entry, inputs, interface.takes_arguments, regions, Memory(limits.STEPS))
    machine = Machine(executable, inputs, steps)
    machine.run()
    streams = machine.library.streams
    unread = [leaf for value in inputs.unread for leaf in value.leaves]
    words = (inputs.stdin or b"").split()
    values = (
        repr(passed.values),
        tuple(bytes(made.data) for made in passed.objects),
        tuple(inputs.taken),
        tuple(leaf.text if leaf.number is None else leaf.number for leaf in unread),
        (bytes(streams.output), frozenset(machine.taken)),
        None if inputs.typed == len(words) > 0 else inputs.stdin or None,
    )
    if interface.takes_arguments:
        return Intake(values, is_a_set=test.lstrip().startswith("{"))
    given = parse_test(without_call(test, interface.function))
    untyped = bytes(streams.unread or b"").decode(errors="replace").split()
    surplus = () if _each_has_a_read(given, unread, interface) else tuple(map(str, unread))
    is_a_set = len(given) == 1 and given[0].braced and not given[0].name and len(inputs.taken) > 1
    return Intake(values, (*surplus, *untyped), is_a_set and interface.most_reads is None)


def _each_has_a_read(given: tuple[InputValue, ...], unread: list[InputValue], interface: Interface) -> bool:
    """Whether the unread values were written one by one, for reads that some other run would reach."""
    if any(value.parts is not None and not value.name for value in given):
        return False
    names = [value.name.lower() for value in given for _ in value.leaves]
    return all(names.count(it.name.lower()) == 1 if it.name else interface.most_reads is not None for it in unread)


class _Noting(Inputs):
    """`taken` has each read's name with the value that it got. `typed` counts the numbers that came from stdin."""

    def __init__(self, text: str, interface: Interface) -> None:
        super().__init__(text, interface)
        self.taken: list[tuple[str, Hashable]] = []
        self.typed = 0

    def take(self, name: str, type: Type, whole: bool = False, fits: Fits | None = None) -> InputValue | None:
        if value := super().take(name, type, whole, fits):
            cell = type.element if isinstance(type, Array) else type.target if isinstance(type, Pointer) else None
            is_text = cell is not None and is_character(cell) and value.parts is None
            self.taken += [(name, leaf.text if is_text else _code(leaf)) for leaf in value.leaves]
        return value

    def put_back(self, value: InputValue) -> None:
        """A read took only the first character of a string."""
        super().put_back(value)
        name, text = self.taken.pop()
        self.taken.append((name, text[-len(value.text) - 1] if isinstance(text, bytes) else text))

    def note_typed(self, name: str, value: InputValue) -> None:
        self.taken.append((name, _code(value)))
        self.typed += 1


def _code(value: InputValue) -> Hashable:
    """A number's value, a character's code, or else the text."""
    if value.number is not None:
        return value.number
    return value.text[0] if len(value.text) == 1 else value.text
