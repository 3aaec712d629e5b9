"""What lowering knows as it goes: the names in scope, and the function that it is building."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from dflearn.flow.span import Span
from dflearn.ir.builder import Builder
from dflearn.ir.code import Assign, Initialise, LibraryCall
from dflearn.ir.types import Signature, Type
from dflearn.ir.values import (
    Address,
    Constant,
    Element,
    FunctionAddress,
    Load,
    MemberOf,
    Named,
    Place,
    Pointee,
    Role,
    Site,
    Storage,
    Value,
    Variable,
    named,
    root,
)
from dflearn.languages.c import standard
from dflearn.languages.c.lowering.inference import Inference
from dflearn.languages.c.parsing import syntax
from dflearn.source import Source, SourceError, UndeclaredName


@dataclass(frozen=True)
class FunctionName:
    name: str
    signature: Signature


Meaning = Variable | Constant | FunctionName | Type
"""What a name can stand for. The tag of a struct or enum is looked up as "struct tag"."""


class Context:
    def __init__(
        self, source: Source, unit: syntax.Unit, inference: Inference, right_to_left: Collection[type] = ()
    ) -> None:
        self.source = source
        self.right_to_left = right_to_left
        self.dialect = unit.dialect
        self.inference = inference
        constants = {name: Constant(type, value) for name, (value, type) in standard.CONSTANTS.items()}
        self.scopes: list[dict[str, Meaning]] = [{**standard.TYPEDEFS, **constants}, {}]
        self.code = Builder("", unit.span)
        self.returns: Type | None = None  # None where there is no header, so that any value may be returned
        self.sites: list[Site] = []
        self.statics: dict[Variable, Initialise] = {}
        self.defined: dict[str, Signature] = {}
        self.bodiless: dict[str, Signature] = {}
        self.lengths: dict[Variable, Value] = {}
        self.allocations: dict[Variable, LibraryCall] = {}
        self.mentioned: dict[Variable, Span] = {}
        """Where each global is first used, in case it is only ever declared `extern`."""
        self.types: dict[syntax.Expression, Type] = {}
        """The types of initialisers that have been tried, so that nested ones are not tried again and again."""
        self.use_role = Role.C_USE
        self.folding = False
        self.points_to_members = self.converts_pointers = False

    def find(self, name: str) -> Meaning | None:
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        return None

    def meaning(self, name: syntax.Name) -> Meaning:
        if (meaning := self.find(name.name)) is not None:
            return meaning
        if name.name in standard.MISSING_NAMES:
            raise SourceError(f"'{name.name}' from the standard library is not supported.", name.span)
        raise UndeclaredName(name.name, (known for scope in self.scopes for known in scope), name.span)

    def declare(self, name: syntax.Name, meaning: Meaning) -> None:
        earlier = self.scopes[-1].get(name.name)
        both_functions = isinstance(earlier, FunctionName) and isinstance(meaning, FunctionName)
        if earlier is not None and earlier != meaning and not both_functions:
            raise SourceError(f"'{name.name}' is declared twice.", name.span)
        self.scopes[-1][name.name] = meaning

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.scopes.append({})
        yield
        self.scopes.pop()

    @contextmanager
    def uses_as(self, role: Role) -> Iterator[None]:
        outer, self.use_role = self.use_role, role
        yield
        self.use_role = outer

    @contextmanager
    def unevaluated(self, span: Span) -> Iterator[Builder]:
        """Lower an expression only to learn its type or its constant value."""
        outer, folding, sites = self.code, self.folding, len(self.sites)
        self.code, self.folding = Builder(outer.function, span), True
        yield self.code
        self.code, self.folding = outer, folding
        del self.sites[sites:]

    def site(self, span: Span, role: Role) -> Site:
        self.sites.append(Site(len(self.sites), span, role))
        return self.sites[-1]

    def load(self, place: Place, span: Span) -> Load:
        variable = root(place)
        silent = variable and (variable.is_array or variable.storage in (Storage.TEMPORARY, Storage.LITERAL))
        return Load(place.type, place, None if silent else self.site(span, self.use_role))

    def store(self, place: Place, value: Value, span: Span) -> None:
        self.code.emit(Assign(place, value, self.site(span, Role.DEFINITION)))

    def hold(self, value: Value) -> Value:
        """The value as it is now, whatever side effects follow."""
        if isinstance(value, Constant | FunctionAddress) or (isinstance(value, Address) and not any(value.loads())):
            return value
        if isinstance(value, Load) and isinstance(value.place, Named) and value.site is None:
            return value
        place = named(self.code.temporary(value.type))
        self.code.emit(Assign(place, value, None))
        return Load(value.type, place, None)

    def hold_place(self, place: Place) -> Place:
        match place:
            case Pointee():
                return Pointee(place.type, self.hold(place.pointer))
            case MemberOf():
                return MemberOf(place.type, self.hold_place(place.base), place.member)
            case Element():
                return Element(place.type, self.hold_place(place.base), self.hold(place.index))
        return place
