"""Where the structs of inner blocks die. The runtime keeps their memory until their function returns."""

from collections.abc import Iterator

from dflearn.ir import code
from dflearn.ir.types import Pointer, Struct, Type
from dflearn.ir.values import Storage, Variable
from dflearn.runtime.executable import Executable
from dflearn.runtime.translation.functions import Translation, Translator
from dflearn.topics.objects.heap import scalar_of


class ScopedExecutable(Executable):
    """A machine's `on_letter` hears the slot of each struct that goes out of scope."""

    def translation(self, function: code.Function) -> Translation:
        if function not in self._translations:
            self._translations[function] = _ScopedTranslator(self.sites, function).translate()
        return self._translations[function]


class _ScopedTranslator(Translator):
    def _report(self, edge: code.Transition) -> None:
        for variable in _dying(edge):
            self._script.emit(f"watch({self._expressions.objects[variable]})")
        super()._report(edge)


def _dying(edge: code.Transition) -> Iterator[Variable]:
    """The variables of the blocks that an edge leaves, if they can own something outside themselves."""
    if edge.target and edge.target.statement.kind != "exit":
        staying = set(map(id, edge.target.statement.scopes))
        for scope in edge.source.statement.scopes:
            for it in () if id(scope) in staying else scope.values():
                if isinstance(it, Variable) and it.storage is Storage.LOCAL and _has_a_pointer_field(it.type):
                    yield it


def _has_a_pointer_field(type: Type) -> bool:
    struct = scalar_of(type)
    fields = (scalar_of(member.type) for member in struct.members.values()) if isinstance(struct, Struct) else ()
    return any(isinstance(field, Pointer) or _has_a_pointer_field(field) for field in fields)
