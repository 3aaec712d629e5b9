"""Records what each read gives the program, since C can neither name its inputs nor take them out of order."""

from dataclasses import dataclass
from typing import Any

from dflearn.ir.code import LibraryCall
from dflearn.ir.types import Array, Number, Pointer, Type, is_text
from dflearn.runtime.executable import Executable
from dflearn.runtime.frames import Frame
from dflearn.runtime.inputs import Delivered, Inputs
from dflearn.runtime.library import Library
from dflearn.runtime.machine import Machine


@dataclass(frozen=True, eq=False)
class Recording:
    """A run that has ended. `values` has all that `Inputs.deliver` heard."""

    machine: Machine
    values: list[tuple[Delivered, int]]


def record(executable: Executable, test: str, steps: int) -> Recording:
    inputs, values = Inputs(test, executable.interface), []
    inputs.deliver = lambda delivered, used: values.append((delivered, used))
    machine = _RecordingMachine(executable, inputs, steps)
    machine.run()
    assert isinstance(machine.library, _Recorder)
    if (line := machine.library.address_line) and not machine.fault:
        raise inputs.misfit(f"line {line} prints an address. That differs in C, so the test cannot be exported")
    return Recording(machine, values)


class _RecordingMachine(Machine):
    def _make_library(self) -> Library:
        return _Recorder(self)


class _Recorder(Library):
    """Watches what is printed, for what C could not print by itself."""

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine.memory, machine.tracker, machine.inputs, machine.executable.analysis.points_to.regions)
        self._memory = machine.memory
        self.address_line = 0

    def call(self, frame: Frame, instruction: LibraryCall, arguments: tuple[Any, ...]) -> Any:
        printed = len(self.streams.output)
        result = super().call(frame, instruction, arguments)
        if instruction.function.prints and instruction.function.rest:
            self._note_printing(instruction, arguments, self.streams.output[printed:])
        return result

    def _note_printing(self, instruction: LibraryCall, arguments: tuple[Any, ...], printed: bytearray) -> None:
        for value, passed, type in zip(arguments, instruction.arguments, instruction.types, strict=True):
            if isinstance(passed.type, Pointer) and value > 0xFFFF and b"%#x" % value in printed:
                self.address_line = instruction.span.line
            elif instruction.function.format is None and needs_length(type, passed.type):
                assert isinstance(type, Array)
                source, start = self._memory.locate(value, 0)
                self.streams.inputs.deliver((source.size - start) // type.element.size, 0)


def needs_length(written: Type, passed: Type) -> bool:
    """Whether `output` prints an array whose length C does not know, so that the test must supply it."""
    return isinstance(written, Array) and isinstance(written.element, Number) and not (written.size or is_text(passed))
