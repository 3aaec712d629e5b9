"""Reads the predicates of a query as C expressions."""

from collections.abc import Iterator
from functools import cached_property

from dflearn import limits
from dflearn.flow.span import Span
from dflearn.ir.code import Function, Module, Statement
from dflearn.ir.predicates import Junction, Negation, Predicate
from dflearn.ir.types import Scalar, Type
from dflearn.ir.values import Load, Place, Storage, Variable
from dflearn.languages.c.lowering import arithmetic, expressions
from dflearn.languages.c.lowering.context import Context, Meaning
from dflearn.languages.c.lowering.inference import Inference
from dflearn.languages.c.parsing import dialects, syntax
from dflearn.languages.c.parsing.declaration_parser import DeclarationParser
from dflearn.languages.c.parsing.macros import Macros
from dflearn.languages.c.parsing.preprocessor import macros_of
from dflearn.source import Source, SourceError, Token


class Claims:
    """Reads conditions that are written in `text`, and gives them their meaning at any statement of one program."""

    def __init__(self, module: Module, text: Source) -> None:
        self._module = module
        self._text = text

    @cached_property
    def _macros(self) -> Macros:
        return macros_of(self._module.source)

    def parse(self, tokens: list[Token]) -> syntax.Expression:
        """The tokens end with one of kind eof."""
        expanded = [*self._macros.expand(tokens[:-1]), tokens[-1]]
        if len(expanded) > limits.PREDICATE_TOKENS:
            raise SourceError(f"A predicate may have at most {limits.PREDICATE_TOKENS} tokens.", tokens[0].span)
        dialect = syntax.Dialect.C if self._module.dialect == syntax.Dialect.C else syntax.Dialect.FRAGMENT
        parser = DeclarationParser(dialects.respell(expanded, dialect), dialect)
        outermost = next(iter(self._module.functions.values())).entry.statement.scopes[1]
        parser.scopes[1] |= {name: isinstance(meaning, Type) for name, meaning in outermost.items()}
        parser.brackets = 1
        node = parser.conditional()
        if parser.token.kind != "eof":
            raise parser.missing("the end of the predicate" + ". Equality is written '=='" * (parser.token.text == "="))
        for part in _conditions(node):
            if expressions.has_effects(part) or any(isinstance(it, syntax.String) for it in syntax.walk(part)):
                cause = "A predicate only looks at values: it has no calls, assignments, strings or '?:'"
                raise SourceError(f"{cause}, and '&&' and '||' only join its conditions.", part.span)
            if isinstance(part, syntax.Binary) and _is_ordering(part) and _is_ordering(part.left):
                raise SourceError("Comparisons do not chain. Write 0 <= x && x < 9.", part.span)
        return node

    def at(self, node: syntax.Expression, statement: Statement) -> Predicate:
        """It is a SourceError if the condition has no meaning there."""
        names = _names(self._module.functions[statement.function], statement)
        unaddressed = [it for it in names.values() if isinstance(it, Variable) and not it.is_addressed]
        cx = _Observing(self._module, self._text, names)
        try:
            # Lowering `&x` marks x as addressed. That would change how the program runs, so it is undone below.
            predicate = _predicate(cx, node)
            if kept := [it.name for it in unaddressed if it.is_addressed and isinstance(it.type, Scalar)]:
                raise SourceError(f"The program never takes the address of {kept[0]}.", node.span)
        finally:
            for variable in unaddressed:
                variable.is_addressed = False
        for variable, span in (cx.mentioned | {literal: literal.span for literal in cx.statics}).items():
            if all(static.variable is not variable for static in self._module.statics):
                raise SourceError(f"'{self._text.excerpt(span)}' is not a variable that the program defines.", span)
        return predicate


class _Observing(Context):
    """Lowers an expression with no sites, so that its reads are no uses. Errors quote `text`."""

    def __init__(self, module: Module, text: Source, names: dict[str, Meaning]) -> None:
        unit = syntax.Unit(Span(0, 0, 1, 1), syntax.Dialect.C, ())
        super().__init__(text, unit, Inference(unit))
        self.scopes = [names]
        self.defined = {name: function.signature for name, function in module.functions.items()}

    def load(self, place: Place, span: Span) -> Load:
        return Load(place.type, place, None)


def _names(function: Function, statement: Statement) -> dict[str, Meaning]:
    """The names in scope. The function's other variables come second, so that one can be seen after its block ends."""

    def is_ahead(meaning: Meaning) -> bool:
        """Whether it is declared later. A statement's scopes also hold those names."""
        if not isinstance(meaning, Variable) or not meaning.function or meaning in function.parameters:
            return False
        return meaning.span.start >= statement.span.start

    own = [variable for variable in function.variables if variable.storage is Storage.LOCAL]
    names: dict[str, Meaning] = {variable.name: variable for variable in sorted(own, key=is_ahead, reverse=True)}
    for scope in statement.scopes:
        names |= {name: meaning for name, meaning in scope.items() if not is_ahead(meaning) or name not in names}
    return names


def _is_ordering(node: syntax.Expression) -> bool:
    return isinstance(node, syntax.Binary) and node.symbol in ("<", "<=", ">", ">=")


def _conditions(node: syntax.Expression) -> Iterator[syntax.Expression]:
    match node:
        case syntax.Unary(symbol="!"):
            yield from _conditions(node.operand)
        case syntax.Binary(symbol="&&" | "||"):
            yield from (*_conditions(node.left), *_conditions(node.right))
        case _:
            yield node


def _predicate(cx: Context, node: syntax.Expression) -> Predicate:
    match node:
        case syntax.Unary(symbol="!"):
            return Negation(_predicate(cx, node.operand))
        case syntax.Binary(symbol="&&" | "||"):
            return Junction(node.symbol, _predicate(cx, node.left), _predicate(cx, node.right))
    return arithmetic.condition(expressions.value(cx, node), node.span)
