"""What a program takes from a test: first its parameters, then its reads in order."""

import shlex
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from dflearn.errors import BadTest, suggestion
from dflearn.flow.reaching import members
from dflearn.ir import operators
from dflearn.ir.analysis.accesses import Location
from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.ir.code import LibraryCall
from dflearn.ir.types import Floating, Integer, Pointer, Type, is_text
from dflearn.ir.values import Variable
from dflearn.runtime.keyboard import Keyboard
from dflearn.runtime.testcase import InputValue, misfit, parse_test, without_call

Fits = Callable[[InputValue], bool]


@dataclass(frozen=True)
class Interface:
    """The values that a program asks for.

    `optional` has a fragment's undeclared arrays and pointers that need no value. `reads` has the name of
    each read, empty where it has none. `most_reads` is how many values they can take, if that is bounded.
    """

    function: str
    parameters: tuple[Variable, ...]
    optional: tuple[Variable, ...]
    reads: tuple[str, ...]
    most_reads: int | None
    takes_arguments: bool

    @classmethod
    def of(cls, analysis: ModuleAnalysis) -> "Interface":
        entry, calls = analysis.calls.entry, analysis.calls
        reads = [i for f in calls.functions for i in f.instructions() if isinstance(i, LibraryCall) and i.names]
        bounded = all(calls.runs_once(read) and (read.function.reads_stdin or not read.definitions) for read in reads)
        names = tuple(name for read in reads for name in read.names)
        needed = wanted = set(entry.parameters)
        if any(parameter.is_undeclared for parameter in entry.parameters):
            wanted = _read_before_assigned(analysis)
            needed = wanted - {p for p in _written_through(analysis) if p and isinstance(p.type, Pointer)}
        types = [parameter.type for parameter in entry.parameters]
        return cls(
            entry.name,
            tuple(parameter for parameter in entry.parameters if parameter in needed),
            tuple(p for p in entry.parameters if p not in needed and (p in wanted or p.is_array)),
            names,
            len(names) if bounded else None,
            entry.name == "main" and len(types) >= 2 and isinstance(types[1], Pointer) and is_text(types[1].target),
        )

    @property
    def names(self) -> tuple[str, ...]:
        """What a test may call its values."""
        parameters = () if self.takes_arguments else (p.name for p in (*self.parameters, *self.optional))
        return tuple(dict.fromkeys(name for name in (*parameters, *self.reads) if name))

    @property
    def blanks(self) -> tuple[str, ...]:
        """How to write each value that has a name: `n=…`, or `A=[…]` for an array."""
        arrays = {p.name for p in (*self.parameters, *self.optional) if _takes_list(p.type)}
        return tuple(f"{name}=[…]" if name in arrays else f"{name}=…" for name in self.names)


def _takes_list(type: Type) -> bool:
    return isinstance(type, Pointer) and isinstance(type.target, Integer | Floating) and not is_text(type)


def _read_before_assigned(analysis: ModuleAnalysis) -> set[Variable]:
    """The undeclared names that some path reads before it assigns them."""
    flow, needed = analysis.flow, set()
    for node, summary in flow.summaries.items():
        for use in summary.uses:
            assert isinstance(use.access.location, Location)
            variable = use.access.location.region.variable
            reaching = members(flow.reaching[node] & flow.definitions.of[use.access.location] if use.exposed else 0)
            if variable and any(flow.definitions[number].kind == "outside" for number in reaching):
                needed.add(variable)
    return needed


def _written_through(analysis: ModuleAnalysis) -> set[Variable | None]:
    """The pointers and arrays whose cells the fragment assigns: it may fill them itself."""
    return {
        definition.location.region.variable
        for definition in analysis.flow.definitions
        if definition.kind == "def" and not definition.location.region.is_private
    }


class Inputs:
    """One test, checked against an interface, and used up as the program reads it."""

    def __init__(self, text: str, interface: Interface) -> None:
        self.text = text
        self.keyboard = Keyboard()
        self._interface = interface
        plain = without_call(text, interface.function)
        values = list(_arguments(text) if interface.takes_arguments else parse_test(plain))
        streams = [value for value in values if value.name.lower() == "stdin"]
        if any(stream.parts is not None for stream in streams):
            raise self.misfit('stdin is text, such as stdin="two words"')
        self.stdin = b"".join(stream.text for stream in streams) if streams else None
        values = [value for value in values if value.name.lower() != "stdin"]
        self.parameters: dict[Variable, InputValue] = {}
        self.arguments: list[bytes] = []
        if interface.takes_arguments:
            self.arguments = [part.text for value in values for part in value.parts or [value]]
            values = []
        else:
            values = self._bind([self._respelt(value) for value in values])
        self._queues: dict[str, deque[tuple[int, InputValue]]] = {}
        for position, value in enumerate(values):
            self._queues.setdefault(value.name, deque()).append((position, value))

    def misfit(self, cause: str) -> BadTest:
        return misfit(self.text, cause)

    def _respelt(self, value: InputValue) -> InputValue:
        """Letter case does not matter where only one input fits."""
        names = self._interface.names
        alike = [name for name in names if name.lower() == value.name.lower()]
        if not value.name or value.name in names or (not alike and "" in self._interface.reads):
            return value
        if len(alike) == 1:
            return replace(value, name=alike[0])
        hint = suggestion(value.name, names) or (f" It has: {', '.join(names)}." if names else " It has none.")
        raise self.misfit(f"the program has no input named '{value.name}'.{hint}".removesuffix(".").removesuffix("?"))

    def _bind(self, values: list[InputValue]) -> list[InputValue]:
        """Give the parameters their values, and return those left for reads."""
        interface = self._interface
        for by_name in (True, False):
            for parameter in (*interface.parameters, *(interface.optional if by_name else ())):
                wanted = parameter.name if by_name else ""
                index = next((i for i, value in enumerate(values) if value.name == wanted), None)
                if index is not None and parameter not in self.parameters:
                    self.parameters[parameter] = values.pop(index)
        for parameter in interface.optional if not interface.reads else ():
            if values and not values[0].name and parameter not in self.parameters:
                self.parameters[parameter] = values.pop(0)
        if missing := [parameter.name for parameter in interface.parameters if parameter not in self.parameters]:
            raise self.misfit(f"there is no value for {', '.join(missing)}")
        if interface.most_reads is not None and len(values) > interface.most_reads:
            takes = len(self.parameters) + interface.most_reads
            raise self.misfit(f"the value {values[-1]} is one too many, since the program takes at most {takes}")
        for value in values:
            if value.name and value.name not in interface.reads and value.name in interface.names:
                raise self.misfit(f"'{value.name}' is given twice")
        return values

    def take(self, name: str, type: Type, whole: bool = False, fits: Fits | None = None) -> InputValue | None:
        """The next value for a read: one given under its name, else the first that no other read is named for.

        Unless it is taken `whole`, a list gives one value at a time.
        """
        while True:
            queue = self._queues.get(name) if name else None
            if not queue:
                free = (q for key, q in self._queues.items() if q and (not key or key not in self._interface.reads))
                queue = min(free, key=lambda q: q[0][0], default=None)
            if not queue:
                return self._exhausted(name, type, fits)
            position, value = queue.popleft()
            if value.parts is None or whole:
                return value
            queue.extendleft((position, replace(part, name=value.name)) for part in reversed(value.parts))

    def _exhausted(self, name: str, type: Type, fits: Fits | None) -> InputValue | None:
        """What a read of `type` gets when the test has no value left for it. `fits` tells what it could really get."""
        return None

    def note_typed(self, name: str, value: InputValue) -> None:
        """A read has got a number from the `stdin` text."""

    def put_back(self, value: InputValue) -> None:
        self._queues.setdefault(value.name, deque()).appendleft((-1, value))

    @property
    def unread(self) -> list[InputValue]:
        waiting = sorted((item for queue in self._queues.values() for item in queue), key=lambda item: item[0])
        return [value for _, value in waiting]

    def number(self, value: InputValue, type: Type, name: str) -> int | float:
        """A value as a number of `type`. A single character stands for its code."""
        number = value.number
        if number is None and len(value.text) == 1 and isinstance(type, Integer) and (value.quoted or type.size == 1):
            number = operators.conversion(type)(value.text[0])
        wanted = f"{name or 'the next input'} has type {type}"
        if number is None:
            raise self.misfit(f"{wanted}, so it needs a number, not {value}")
        if isinstance(type, Floating):
            try:
                return float(operators.conversion(type)(number))
            except operators.Trap:
                raise self.misfit(f"{wanted}, which cannot hold {value}") from None
        assert isinstance(type, Integer)
        if number != int(number):
            raise self.misfit(f"{wanted}, so it needs a whole number, not {value}")
        if not type.lowest <= number <= type.highest:
            raise self.misfit(f"{wanted}, which holds {type.lowest} to {type.highest}, not {value}")
        return int(number)


def _arguments(text: str) -> tuple[InputValue, ...]:
    """Arguments are written like any test's values or, failing that, as in a shell, where `mode=fast` is one word."""
    try:
        values = parse_test(text)
        words = [value for value in values if value.name not in ("argv", "stdin")]
        labelled = all(word.name and (word.quoted or word.number is not None) for word in words)
        if all(word.parts is None and (labelled or not word.name) for word in words):
            return values
    except BadTest:
        pass
    try:
        split = shlex.split(text)
    except ValueError:
        raise misfit(text, "a quote is never closed") from None
    streams = [word for word in split if word.startswith("stdin=")]
    plain = (InputValue("", word.encode(errors="replace"), '"') for word in split if word not in streams)
    return (*plain, *(parse_test('stdin="' + word[6:].replace('"', '\\"') + '"')[0] for word in streams))
