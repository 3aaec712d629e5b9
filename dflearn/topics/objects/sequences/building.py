"""Extends a sequence with calls, whose arguments are chosen at random."""

from collections.abc import Iterable
from random import Random

from dflearn.ir.types import Number, Struct, Type
from dflearn.topics.objects.sequences.catalogue import Catalogue, pointee
from dflearn.topics.objects.sequences.steps import Argument, Kind, Operation, Ref, Step, Steps, made_by

_REUSE_OBJECT = 0.85
_REUSE_CONSTANT = 0.25
_PASS_CONSTANT = 0.85
_ZERO_FIELD = 0.5
_END_CHAIN = 0.5
_DEEPEST = 6


class SequenceBuilder:
    """A sequence that is being extended. `live` are the objects that it may pass."""

    def __init__(self, catalogue: Catalogue, random: Random, steps: Steps, live: Iterable[Ref]) -> None:
        self.steps = steps
        self._catalogue = catalogue
        self._random = random
        self._live = list(live)

    def add(self, operation: Operation, making: tuple[Type, ...] = ()) -> None:
        """Objects that it needs are made first. `making` are the types of those that wait for this step."""
        arguments = tuple(self._argument(type, operation, making) for type in operation.parameters)
        self._live += (Ref(len(self.steps), which) for which in range(len(operation.makes)))
        self.steps += (Step(operation, arguments),)

    def _argument(self, type: Type, operation: Operation, making: tuple[Type, ...]) -> Argument:
        chance, constants = self._random.random, self._catalogue.constants[type]
        if isinstance(type, Number) and operation.fields and chance() < _ZERO_FIELD:
            return 0
        wanted = pointee(type)
        if constants and (wanted is None or chance() < _PASS_CONSTANT):
            pairs = (pair for it in self.steps for pair in zip(it.operation.parameters, it.arguments, strict=True))
            earlier = [value for its_type, value in pairs if its_type == type and not isinstance(value, Ref)]
            return self._random.choice(earlier if earlier and chance() < _REUSE_CONSTANT else constants)
        if wanted is None:
            return None
        is_link = operation.kind is not Kind.CALL or bool(operation.makes)
        is_chain = is_link and (wanted in making or (operation.kind is Kind.DECLARE and not operation.fields))
        if is_chain and wanted is not type and chance() < _END_CHAIN:
            return None
        return self._object(wanted, making, may_be_null=wanted is not type)

    def _object(self, wanted: Type, making: tuple[Type, ...], may_be_null: bool) -> Ref | None:
        """An object that is there already makes for sharing. Null is the last resort."""
        catalogue = self._catalogue
        present = [ref for ref in self._live if catalogue.fits(made_by(self.steps, ref).type, wanted)]
        makers = catalogue.makers(wanted)
        if present and (not makers or wanted in making or self._random.random() < _REUSE_OBJECT):
            return self._random.choice(present)
        is_circular = wanted in making and may_be_null and isinstance(wanted, Struct)
        if not makers or is_circular or len(making) >= _DEEPEST:
            return None
        self.add(self._random.choice(makers), (*making, wanted))
        return Ref(len(self.steps) - 1)
