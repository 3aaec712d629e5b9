"""What a sequence can do with a library: the functions to call, the ways to make objects, and the constants."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from dflearn.errors import DflearnError
from dflearn.ir import code, layout, library, values
from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.ir.code import direct_callee, library_calls
from dflearn.ir.layout import scalar_of
from dflearn.ir.types import INT, VOID, Array, Number, Pointer, Signature, Struct, Type, is_text
from dflearn.languages.c.parsing import syntax
from dflearn.languages.c.parsing.parser import parse
from dflearn.topics.objects.baseline import Baseline
from dflearn.topics.objects.classes import Classes, bases
from dflearn.topics.objects.facts import Access, Facts
from dflearn.topics.objects.sequences.constants import Constants
from dflearn.topics.objects.sequences.seeds import reads_input, seeds
from dflearn.topics.objects.sequences.steps import Kind, Made, Operation

_ARRAY_LENGTH = 16
_ARRAY_VALUES = 3
_INIT = re.compile(r"((?<![a-z])i|(?<!De)(?<!Un)I)nit(?!ial(?!i[sz])|iali[sz]ed)")
"""It is in `stack_init` and `initialiseStack`, but not in `deinit`, `initial_balance` or `is_initialised`."""


class Catalogue:
    """`calls` are the operations under test. `left_out` has the public functions that cannot be called, and why."""

    def __init__(self, analysis: ModuleAnalysis) -> None:
        self.module = module = analysis.module
        self._graph = analysis.calls
        self._classes = Classes(module)
        if not self._classes.methods or module.is_informal:
            raise DflearnError("There are no methods to call: no C function's first parameter points to a struct.")
        self._unit = parse(module.source)
        definitions = (item for item in self._unit.items if isinstance(item, syntax.FunctionDefinition))
        self._definitions = dict(zip(module.functions, definitions, strict=True))
        self.main = self._definitions.get("main")
        self._readers = self._graph.leading_to(reads_input)
        quiet = {name: it.signature for name, it in module.functions.items() if name not in {"main", *self._readers}}
        self.constants = Constants(self._unit, quiet)
        public = [function for function in module.functions.values() if self._is_public(function.name)]
        self.left_out = {function.name: why for function in public if (why := self._obstacle(function))}
        usable = [function for function in public if function.name not in self.left_out]
        self.calls = [_call(function) for function in usable]
        if not self.calls:
            reasons = " ".join(f"{name} {why}." for name, why in self.left_out.items())
            raise DflearnError(f"No function can be called from a sequence. {reasons}".strip())
        self._constructors = [*self._returning(), *self._initialising(usable)]
        makers = {operation.text for operation in self._constructors}
        self.seeds = list(seeds(module, self.main.body, makers, self._readers)) if self.main else []
        self.makers = cache(self._makers_of)
        """Gives the operations that make an object that fits."""
        made: list[Operation] = []
        pending = [type for operation in self.calls for type in operation.parameters]
        for type in pending:
            for maker in self.makers(wanted) if (wanted := pointee(type)) else ():
                pending += () if maker in made else maker.parameters
                made.append(maker)
        self.operations = list(dict.fromkeys([*self.seeds, *self.calls, *made]))

    def fits(self, made: Type, wanted: Type) -> bool:
        """Whether an object can be passed where a pointer to `wanted` is."""
        if wanted is VOID:
            return made in self._behind_void
        return made == wanted or (isinstance(made, Struct) and wanted in bases(made) and self._is_base(wanted, made))

    def name(self, struct: Struct) -> str:
        """How C names it outside functions, if it can."""
        scope = next(iter(self.module.functions.values())).entry.statement.scopes[1]
        typedefs = (name for name, meaning in scope.items() if meaning is struct)
        return next(typedefs, str(struct) if struct.name else "")

    @cached_property
    def observers(self) -> list[Operation]:
        """The methods that take no other argument, return a number or a string, and assign no state."""
        return [
            it
            for it in self.calls
            if it.text in self._facts and len(it.parameters) == 1 and not self._facts[it.text].definitions
            if isinstance(it.type, Number) or is_text(it.type)
        ]

    def _is_public(self, name: str) -> bool:
        """A static function is private, unless `main` calls it or nothing mentions it."""
        header = self._definitions[name].header
        if not header or header.storage != "static":
            return name != "main"
        main = self.module.functions.get("main")
        return bool(main and name in map(direct_callee, main.instructions())) or name not in self._mentioned

    @cached_property
    def _mentioned(self) -> set[str]:
        """The names that stand in initialisers and in bodies, apart from a function's own in its body."""
        declarations = (item for item in self._unit.items if isinstance(item, syntax.Declaration))
        places: list[tuple[str, syntax.Node]] = [(name, it.body) for name, it in self._definitions.items()]
        places += [("", part.value) for it in declarations for part in it.declarators if part.value]
        found = ((own, node) for own, place in places for node in syntax.walk(place))
        return {node.name for own, node in found if isinstance(node, syntax.Name) and node.name != own}

    def _obstacle(self, function: code.Function) -> str:
        if function.name in self._readers:
            return "reads input"
        for type in (function.signature.returns, *(parameter.type for parameter in function.parameters)):
            if type == library.STREAM:
                return "needs a file"
            if not self._can_name(type):
                return "needs a struct that has no name of its own"
        return ""

    def _can_name(self, type: Type) -> bool:
        match type:
            case Pointer(target=inner) | Array(element=inner):
                return self._can_name(inner)
            case Signature():
                return all(map(self._can_name, (type.returns, *(type.parameters or ()))))
        return not isinstance(type, Struct) or bool(self.name(type))

    @cached_property
    def _facts(self) -> dict[str, Facts]:
        return Baseline(self._classes).of_methods()

    def _returning(self) -> Iterator[Operation]:
        """A function that returns a pointer, is given one and allocates nothing only finds an object."""
        allocating = self._graph.leading_to(lambda call: call.allocates)
        for it in self.calls:
            if it.makes and (it.text in allocating or it.text not in self._facts or not it.makes[0].is_pointer):
                yield it

    def _initialising(self, functions: list[code.Function]) -> Iterator[Operation]:
        """The methods that are named `init`, or that assign every field of their struct and read none."""
        for function in functions:
            if (struct := self._classes.methods.get(function.name)) and struct.members:
                facts = self._facts[function.name]
                defined, used = _members(struct, facts.definitions), _members(struct, facts.uses)
                needed = {name for name, member in struct.members.items() if not isinstance(member.type, Array)}
                is_named = _INIT.search(function.name)
                if is_named or (defined and needed <= defined and not used):
                    others = tuple(parameter.type for parameter in function.parameters[1:])
                    yield Operation(Kind.INITIALISE, function.name, others, struct, (Made(struct, False),))

    def _makers_of(self, wanted: Type) -> list[Operation]:
        """Constructors, of the type or of its subclasses. With none, or only copies, it is filled in field by field."""
        if wanted is VOID:
            kinds = self._behind_void
        else:
            derived = [it for base, it in self._classes.downcasts if base is wanted and self._can_name(it)]
            kinds = [*sorted((it for it in derived if isinstance(it, Struct)), key=self.name)]
        found = [it for it in self._constructors if self.fits(it.makes[0].type, wanted)]
        for kind in kinds:
            found += self.makers(kind)
        is_linked = isinstance(wanted, Struct) and any(it.type == Pointer(wanted) for it in wanted.members.values())
        only_copies = not is_linked and all(wanted in map(pointee, it.parameters) for it in found)
        return [*dict.fromkeys(found), *(self._declaring(wanted) if only_copies or not found else ())]

    def _declaring(self, type: Type) -> Iterator[Operation]:
        if isinstance(type, Struct) and type.members and self._can_name(type):
            # Arrays are left to be zero.
            scalars = ((name, it) for name, _, it in layout.leaves(type, (Struct,)) if not isinstance(it, Array))
            fields = {name: it for name, it in scalars if self._can_name(it) and it != library.STREAM}
            yield Operation(Kind.DECLARE, "", tuple(fields.values()), type, (Made(type, False),), tuple(fields))
        elif isinstance(type, Number | Pointer):
            count, length = (1, 1) if isinstance(type, Pointer) else (_ARRAY_VALUES, _ARRAY_LENGTH)
            yield Operation(Kind.DECLARE, "", (type,) * count, Array(type, length), (Made(type, True),))
        elif isinstance(type, Array) and isinstance(cell := scalar_of(type), Number):
            yield Operation(Kind.DECLARE, "", (cell,) * _ARRAY_VALUES, Array(type, _ARRAY_LENGTH), (Made(type, True),))

    def _is_base(self, base: Type, derived: Struct) -> bool:
        """A first member is a base class if the program casts it back, or has no other way to make one."""
        is_made = any(it.makes[0].type is base for it in self._constructors)
        return (base, derived) in self._classes.downcasts or not is_made

    @cached_property
    def _behind_void(self) -> list[Type]:
        """What the program takes a `void *` for, apart from new memory. If nothing, it gets numbers."""
        terms = [operand for it in self.module.instructions() for operand in it.operands]
        allocated = {call.result for call in library_calls(self.module.functions.values()) if call.allocates}
        found = []
        for term in terms:
            terms += (term.place,) if isinstance(term, values.Load) else term.parts
            if isinstance(term, values.Convert) and isinstance(term.type, Pointer) and term.type.target.size:
                source = term.operand
                is_held = isinstance(source, values.Load) and values.root(source.place) not in allocated
                if is_held and source.type == Pointer(VOID) and self._can_name(term.type):
                    found.append(term.type.target)
        return list(dict.fromkeys(found)) or [INT]


def pointee(type: Type) -> Type | None:
    """The object that a parameter of this type needs, if it needs one."""
    if isinstance(type, Pointer):
        return None if isinstance(type.target, Signature) else type.target
    return type if isinstance(type, Struct) else None


def _call(function: code.Function) -> Operation:
    """A function that never returns a value is called as if it were `void`, whatever its header says."""
    has_result = any(isinstance(it, code.Return) and it.value for it in function.instructions())
    returned = function.signature.returns if has_result else VOID
    struct = pointee(returned)
    makes = (Made(struct, struct is not returned),) if isinstance(struct, Struct) else ()
    return Operation(Kind.CALL, function.name, tuple(it.type for it in function.parameters), returned, makes)


def _members(struct: Struct, accesses: frozenset[Access]) -> set[str]:
    return {first.name for it in accesses for way in it.ways for first in way.fields[:1] if first.struct is struct}
