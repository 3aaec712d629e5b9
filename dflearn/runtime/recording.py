"""Runs that note which read took which value, since C can neither name its inputs nor take them out of order."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dflearn import limits
from dflearn.errors import DflearnError
from dflearn.ir import library
from dflearn.ir.code import LibraryCall
from dflearn.ir.types import Array, Number, Pointer, Type, is_text
from dflearn.runtime.executable import Executable
from dflearn.runtime.frames import Frame
from dflearn.runtime.inputs import Fits, Inputs, Interface
from dflearn.runtime.library import Library, reading, scanning
from dflearn.runtime.library.call import Call
from dflearn.runtime.machine import Machine
from dflearn.runtime.memory import codec
from dflearn.runtime.testcase import InputValue, misfit


def check_count(tests: Sequence[str]) -> None:
    if isinstance(tests, str):
        raise DflearnError("A suite is a list of tests, not one text.")
    if len(tests) > limits.TESTS:
        raise DflearnError(f"There are {len(tests):,} tests, and the limit is {limits.TESTS:,}.")


class NotedInputs(Inputs):
    """`taken_whole` has the names of the reads that take a whole list at once."""

    def __init__(self, text: str, interface: Interface) -> None:
        super().__init__(text, interface)
        self.taken_whole: set[str] = set()
        self._taken: list[InputValue] = []
        self._returned: list[InputValue] = []

    def take(self, name: str, type: Type, whole: bool = False, fits: Fits | None = None) -> InputValue | None:
        value = super().take(name, type, whole, fits)
        if self._returned and value is self._returned[-1]:
            self._returned.pop()
        elif value:
            self._taken.append(replace(value, name=name))
            self.taken_whole.update([name] if whole else [])
        return value

    def put_back(self, value: InputValue) -> None:
        super().put_back(value)
        self._returned.append(value)

    @property
    def every_value(self) -> list[InputValue]:
        """Those that were read, each named for its read, and then the rest."""
        return self._taken + [value for value in self.unread if not any(value is back for back in self._returned)]


@dataclass(frozen=True)
class Supplied:
    """What one read got: a number in digits, bytes to store, or None. It used up `typed` bytes of stdin."""

    data: bytes | None
    typed: int = 0


@dataclass(frozen=True, eq=False)
class Recording:
    """A run that has ended. Where the test gives a stdin, what stdio reads from it is not among the `values`."""

    machine: Machine
    values: tuple[Supplied, ...]


def record(executable: Executable, test: str, steps: int) -> Recording:
    machine = _RecordingMachine(executable, Inputs(test, executable.interface), steps)
    machine.run()
    recorder = machine.library
    assert isinstance(recorder, _Recorder)
    if recorder.address_line and not machine.fault:
        cause = f"line {recorder.address_line} prints an address, which C chooses anew, so it cannot be exported"
        raise misfit(test, cause)
    return Recording(machine, tuple(recorder.values))


class _RecordingMachine(Machine):
    def _make_library(self) -> Library:
        return _Recorder(self)


@dataclass(slots=True)
class _NotedCall(Call):
    written: dict[int, bytes] = field(default_factory=dict)

    def write(self, argument: int, data: bytes, known: bytes | None = None, skip: int = 0) -> None:
        Call.write(self, argument, data, known, skip)
        self.written[argument] = data


class _Recorder(Library):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine.memory, machine.tracker, machine.inputs, machine.executable.analysis.points_to.regions)
        self._memory = machine.memory
        self.values: list[Supplied] = []
        self.address_line = 0

    def call(self, frame: Frame, instruction: LibraryCall, arguments: tuple[Any, ...]) -> Any:
        name, function, streams = instruction.name, instruction.function, self.streams
        is_stdio = name in library.FUNCTIONS
        if is_stdio and (not function.reads_test or streams.unread is not None):
            printed = len(streams.output)
            result = super().call(frame, instruction, arguments)
            if function.prints and function.rest:
                self._note_printing(instruction, arguments, streams.output[printed:])
            return result
        call, waiting = _NotedCall(frame, instruction, arguments, *self._shared), len(streams.unread or b"")
        result = reading.FUNCTIONS.get(name, reading.bodiless)(call)
        typed = waiting - len(streams.unread or b"")
        if function.reads_test is library.Reading.FORMATTED:
            self._note_conversions(call)
        elif instruction.definitions:
            self.values.append(Supplied(next(iter(call.written.values()), None), typed))
        else:
            digits = _digits(0 if result is None else result)
            self.values.append(Supplied(None if is_stdio and result == scanning.EOF else digits, typed))
        return result

    def _note_conversions(self, call: _NotedCall) -> None:
        for conversion in scanning.directives(call, call.instruction.function.format or 0):
            if isinstance(conversion, scanning.Conversion) and conversion.argument is not None:
                data = call.written.get(conversion.argument)
                is_number = conversion.letter not in "sc["
                self.values.append(
                    Supplied(_digits(*codec(conversion.type).unpack(data)) if data and is_number else data)
                )
                if data is None:
                    return

    def _note_printing(self, instruction: LibraryCall, arguments: tuple[Any, ...], printed: bytearray) -> None:
        for value, passed, type in zip(arguments, instruction.arguments, instruction.types, strict=True):
            if isinstance(passed.type, Pointer) and value > 0xFFFF and b"%#x" % value in printed:
                self.address_line = instruction.span.line
            elif instruction.function.format is None and needs_length(type, passed.type):
                assert isinstance(type, Array)
                source, start = self._memory.locate(value, 0)
                self.values.append(Supplied(_digits((source.size - start) // type.element.size)))


def needs_length(written: Type, passed: Type) -> bool:
    """Whether `output` prints an array whose length C does not know, so that the test must supply it."""
    return isinstance(written, Array) and isinstance(written.element, Number) and not (written.size or is_text(passed))


def _digits(number: float) -> bytes:
    return repr(number if isinstance(number, float) else int(number)).encode()
