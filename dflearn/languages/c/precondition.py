"""A condition on the inputs that every test must meet, such as `n == len(A)`."""

from collections.abc import Callable

from dflearn.errors import suggestion
from dflearn.feasibility.symbolic import arithmetic
from dflearn.feasibility.symbolic.formula import Formula
from dflearn.feasibility.terms import Term, Terms
from dflearn.ir import operators
from dflearn.ir.code import LibraryCall
from dflearn.ir.standard import CONSTANTS
from dflearn.ir.types import DOUBLE, LONG, Number, Pointer, Type
from dflearn.languages.c.parsing import dialects, syntax
from dflearn.languages.c.parsing.expression_parser import ExpressionParser
from dflearn.languages.c.parsing.tokens import tokenize
from dflearn.runtime.arguments import Arguments
from dflearn.runtime.executable import Executable
from dflearn.runtime.given import Given
from dflearn.runtime.inputs import Fits, Inputs, Interface
from dflearn.runtime.machine import Machine
from dflearn.runtime.memory import OFFSET_BITS, Memory
from dflearn.source import Source, SourceError

_STEPS = 100_000
Lookup = Callable[[str], Term | None]
"""An input's value or, for a list, its length, which is -1 for NULL. None if the run never reads it."""


class CPrecondition:
    """It may name the entry's parameters, and the numbers that are read at most once. Whole numbers do not overflow."""

    def __init__(self, text: str, executable: Executable) -> None:
        self.text = " ".join(text.split())
        self._executable = executable
        self._types = _input_types(executable)
        source = Source(self.text)
        with source.locating():
            dialect = syntax.Dialect.FRAGMENT
            parser = ExpressionParser(dialects.respell(tokenize(self.text), dialect), dialect)
            self._condition = parser.conditional()
            if parser.token.kind != "eof":
                raise parser.missing("the end of the condition. Equality is written '=='")
            self._term(Terms(), lambda name: None)

    def in_formula(self, formula: Formula) -> Term:
        terms = formula.terms

        def lookup(name: str) -> Term | None:
            found = formula.inputs.get(name)
            return (
                found
                if found is None or isinstance(found, Term)
                else terms.ite(found.absent, terms.constant(-1), found.length)
            )

        return self._term(terms, lookup)

    def admits(self, test: str) -> bool:
        executable, terms = self._executable, Terms()
        inputs, entry, memory = _Logged(test, executable.interface), executable.analysis.calls.entry, Memory(_STEPS)
        passed = Arguments(
            entry, inputs, executable.interface.takes_arguments, executable.analysis.points_to.regions, memory
        )
        values = {parameter.name: value for parameter, value in zip(entry.parameters, passed.values, strict=True)}
        if any(values.get(name) is None for name in self._types):
            Machine(executable, inputs, _STEPS).run()

        def lookup(name: str) -> Term | None:
            type, value = self._types[name], values.get(name)
            if isinstance(type, Pointer):
                found = memory.objects.get((value or 0) >> OFFSET_BITS)
                return terms.constant(found.size // type.target.size if found else -1)
            if value is None and name in inputs.log:
                value = inputs.number(inputs.log[name], type, name)
            return None if value is None else arithmetic.constant(terms, value, type)

        return self._term(terms, lookup) is not terms.false

    def _term(self, terms: Terms, lookup: Lookup) -> Term:
        reader = _Reader(terms, self._types, lookup)
        return terms.and_(reader.truth(self._condition), *reader.present)


class _Logged(Inputs):
    def __init__(self, text: str, interface: Interface) -> None:
        super().__init__(text, interface)
        self.log: dict[str, Given] = {}

    def take(self, name: str, type: Type, whole: bool = False, fits: Fits | None = None) -> Given | None:
        if given := super().take(name, type, whole, fits):
            self.log[name] = given
        return given

    def note_typed(self, name: str, value: Given) -> None:
        self.log[name] = value


def _input_types(executable: Executable) -> dict[str, Type]:
    calls, interface = executable.analysis.calls, executable.interface
    types: dict[str, Type] = {}
    for instruction in (i for function in calls.functions for i in function.instructions()):
        if isinstance(instruction, LibraryCall) and instruction.names and calls.runs_once(instruction):
            read = [effect.type if effect.single else None for effect in instruction.definitions.values()]
            for name, type in zip(
                instruction.names, read or [instruction.result.type if instruction.result else None], strict=False
            ):
                if isinstance(type, Number) and interface.reads.count(name) == 1 and "getc" not in instruction.name:
                    types[name] = type
    parameters = interface.parameters[:1] if interface.takes_arguments else (*interface.parameters, *interface.optional)
    return types | {
        p.name: p.type
        for p in parameters
        if isinstance(p.type, Number) or (isinstance(p.type, Pointer) and p.type.target.size)
    }


class _Reader:
    def __init__(self, terms: Terms, types: dict[str, Type], lookup: Lookup) -> None:
        self._terms = terms
        self._types = types
        self._lookup = lookup
        self.present: list[Term] = []
        """To speak of a list's length is to say that it is not NULL."""

    def truth(self, node: syntax.Expression) -> Term:
        terms = self._terms
        match node:
            case syntax.Unary(symbol="!"):
                return terms.not_(self.truth(node.operand))
            case syntax.Binary(symbol="&&" | "||"):
                return (terms.and_ if node.symbol == "&&" else terms.or_)(self.truth(node.left), self.truth(node.right))
            case syntax.Binary() if node.symbol in operators.COMPARISONS:
                if isinstance(node.left, syntax.Binary) and node.left.symbol in ("<", "<=", ">", ">="):
                    raise SourceError("Comparisons do not chain. Write 0 <= x && x < 9.", node.span)
                return terms.compare(node.symbol, *self._alike(node))
        return terms.nonzero(self._number(node))

    def _alike(self, node: syntax.Binary) -> tuple[Term, Term]:
        left, right = self._number(node.left), self._number(node.right)
        if left.sort is LONG and right.sort is LONG:
            return left, right
        return arithmetic.converted(self._terms, left, DOUBLE)[0], arithmetic.converted(self._terms, right, DOUBLE)[0]

    def _number(self, node: syntax.Expression) -> Term:
        terms = self._terms
        match node:
            case syntax.Literal():
                return arithmetic.constant(terms, node.value, node.type)
            case syntax.Name() if node.name not in self._types and isinstance(
                CONSTANTS.get(node.name, (0, None))[1], Number
            ):
                return arithmetic.constant(terms, *CONSTANTS[node.name])
            case syntax.Name():
                return self._input(node, is_list=False)
            case syntax.Call(callee=syntax.Name(name="len" | "length"), arguments=(syntax.Name() as name,)):
                self.present.append(terms.le(terms.zero, length := self._input(name, is_list=True)))
                return length
            case syntax.Unary(symbol="-"):
                return self._number(
                    syntax.Binary(node.span, "-", syntax.Literal(node.span, 0, LONG), node.operand, node.span)
                )
            case syntax.Binary(symbol="+" | "-" | "*" | "/" | "%"):
                left, right = self._alike(node)
                if left.sort is LONG and node.symbol in "/%":
                    return terms.divide(node.symbol, left, right)
                if left.sort is LONG:
                    return {"+": terms.add, "-": terms.sub, "*": terms.mul}[node.symbol](left, right)
                if node.symbol != "%":
                    return arithmetic.binary(terms, node.symbol, DOUBLE, left, right)[0]
        raise SourceError("A precondition is made of inputs, len(A), numbers, arithmetic and comparisons.", node.span)

    def _input(self, node: syntax.Name, is_list: bool) -> Term:
        if (type := self._types.get(node.name)) is None:
            hint = suggestion(node.name, self._types) or f" It can name: {', '.join(self._types) or 'nothing'}."
            raise SourceError(f"'{node.name}' is not a parameter, or a number that is read once.{hint}", node.span)
        if isinstance(type, Pointer) != is_list:
            cause = f"'{node.name}' has no length." if is_list else f"Of a list, only len({node.name}) can be used."
            raise SourceError(cause, node.span)
        return self._lookup(node.name) or self._terms.any_of(LONG if is_list else type)
