"""Whether a test means the same inputs to a changed version as to the original."""

from dflearn.ir.code import LibraryCall, Module
from dflearn.runtime.inputs import Interface


def same_inputs(original: Module, changed: Module, interface: Interface) -> bool:
    """A read that is dropped or renamed would give a test's values to other variables."""
    return _reads(original) == _reads(changed) and retyped(original, changed).isdisjoint(interface.names)


def retyped(original: Module, changed: Module) -> set[str]:
    """The undeclared names whose inferred types differ. That shows even in runs that never reach the change."""
    old, new = (
        {p.name: str(p.type) for function in module.functions.values() for p in function.parameters if p.is_undeclared}
        for module in (original, changed)
    )
    return {name for name in old.keys() & new.keys() if old[name] != new[name]}


def _reads(module: Module) -> list[tuple[str, ...]]:
    instructions = (each for function in module.functions.values() for each in function.instructions())
    return [each.names for each in instructions if isinstance(each, LibraryCall) and each.names]
