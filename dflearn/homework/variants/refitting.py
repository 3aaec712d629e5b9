"""Brings variants that were dealt up to date with their assignment, and keeps all of each that still fits."""

from contextlib import suppress
from dataclasses import replace
from random import Random

from dflearn.errors import DflearnError
from dflearn.homework.key import Item, ProgramText, Variant
from dflearn.homework.variants.choosing import assembled, families_of, place_of
from dflearn.homework.variants.family import Part
from dflearn.homework.variants.origins import Origin
from dflearn.homework.variants.pins import pins_of, required_pins
from dflearn.homework.variants.programs import Draft, merged
from dflearn.homework.variants.questions import is_as_hard
from dflearn.questions import Question, thaw


class Refitter:
    """Points, words and typed keys always come from the assignment as it is now."""

    def __init__(self, origin: Origin, seed: str, exam: bool = False) -> None:
        self._origin, self._base, self._seed = origin, origin.base, seed
        self._required, self._pins = required_pins(origin.assignment), pins_of(origin.assignment)
        self._families = {family.name: family for family in families_of(origin.assignment, seed, exam)}

    def refitted(self, dealt: Variant) -> Variant:
        """A program whose questions are all as they were stays whole, whatever the words now say of it."""
        parts = {
            name: self._kept(name, dealt) or self._mended(name, dealt) or family.part(place_of(dealt.id))
            for name, family in self._families.items()
        }
        return assembled(self._base, dealt.id, parts)

    def _kept(self, name: str, dealt: Variant) -> Part | None:
        written, old = self._base.programs[name], self._dealt_program(name, dealt)
        if old is None or self._origin.earlier_text(name) != written.text:
            return None
        program = replace(written, text=old.text)
        if program.shown != old.shown:
            return None
        if name in self._required.programs and program != written:
            return None
        items = [item for item in self._base.items if item.program == name]
        if not all(map(self._origin.is_unchanged, items)):
            return None
        questions = self._questions(name, program, dealt, self._required.items)
        computed = [item for item in items if not self._base.questions[item.id].secret_fields]
        return Part(program, questions) if len(questions) == len(computed) else None

    def _mended(self, name: str, dealt: Variant) -> Part | None:
        """The variant's own edits are made in the new program, and only the questions that must change do so."""
        written, old = self._base.programs[name], self._dealt_program(name, dealt)
        if old is None:
            return None
        if name in self._pins.programs:
            draft: Draft | None = Draft.like(written, written.text)
        else:
            before = self._origin.earlier_text(name)
            draft = None if before is None else merged(before, old.text, written)
        if draft is None:
            return None
        kept = self._questions(name, draft.program, dealt, self._pins.items)
        if draft.program != old:
            kept = {id: each for id, each in kept.items() if is_as_hard(each, self._base.questions[id])}
        random = Random(f"{self._seed}\n{name}\n{dealt.id}")
        return self._families[name].completed(draft, random, kept, any_size=True)

    def _dealt_program(self, name: str, dealt: Variant) -> ProgramText | None:
        old = self._origin.earlier_name(name)
        return None if old is None else dealt.programs[old]

    def _questions(self, name: str, program: ProgramText, dealt: Variant, fixed: frozenset[str]) -> dict[str, Question]:
        """The computed questions that can still be asked as they were dealt, by item id."""
        questions = {}
        for item in self._base.items:
            if item.program != name or self._base.questions[item.id].secret_fields:
                continue
            old = self._origin.earlier_item(item, dealt)
            if old and self._origin.is_unchanged(item) and (item.id not in fixed or old.asked == item.asked):
                with suppress(DflearnError):
                    questions[item.id] = self._asked_again(item, old, program, dealt)
        return questions

    def _asked_again(self, item: Item, old: Item, program: ProgramText, dealt: Variant) -> Question:
        """The stored key stays if the written question's key is as it was. Otherwise it is computed again."""
        written = self._origin.earlier.written
        before = written.item(item.id) if written else None
        if before and before.frozen == item.frozen and program == dealt.programs[old.program]:
            return thaw(program.subject, old.frozen)
        return thaw(program.subject, {name: value for name, value in item.frozen.items() if name != "key"} | old.asked)
