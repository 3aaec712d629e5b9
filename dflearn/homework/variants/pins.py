"""What variants must leave as it is written, so that typed keys and the instructor's words stay true."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from dflearn.homework.assignment.reading import Assignment
from dflearn.homework.key import Item, ProgramText

_NUMBERED = re.compile(r"\b(?:node|block|line|edge|path)s? \(?\d", re.IGNORECASE)
_ORDINALS = r"first|second|third|fourth|fifth|last|final|inner|outer|\d+(?:st|nd|rd|th)"
_PARTS = (
    "loop|while|if|else|branch|case|condition|predicate|comparison|decision|statement|assignment|definition|use|call"
    "|return|line|node|block"
)
_DESCRIBED = re.compile(
    rf"\bthe (?:{_ORDINALS}) (?:\w+ )?[`'\"]?(?:{_PARTS})s?\b|\b(?:then|else|true|false)[- ](?:branch|part)",
    re.IGNORECASE,
)
_CONSTANT = re.compile(r"(?<![\w.])[1-9][0-9]+\b")
"""A number of one digit is too common in prose to be taken for one of the program's."""


@dataclass(frozen=True)
class Pins:
    """The `programs` that keep their text, each with the reason, and the ids of the `items` that keep their fields."""

    programs: dict[str, str]
    items: frozenset[str]


def required_pins(assignment: Assignment) -> Pins:
    """Those that the file asks for, and those without which a key cannot be computed."""
    base = assignment.base
    programs = {name: "its list of infeasible goals" for name, each in base.programs.items() if each.infeasible}
    programs |= dict.fromkeys(assignment.fixed_programs, "vary = false")
    for item in base.items:
        question = base.questions[item.id]
        if question.has_query:
            programs.setdefault(item.program, f"the query in question {item.id!r}")
        if question.pins_program or (question.secret_fields and item.id in assignment.fixed_items):
            programs.setdefault(item.program, f"question {item.id!r}")
    scored = (item.id for item in base.items if item.show_score and base.programs[item.program].infeasible)
    return Pins(programs, assignment.fixed_items.union(scored))


def pins_of(assignment: Assignment) -> Pins:
    """The required pins, and those that a typed key or the instructor's words call for."""
    required, base = required_pins(assignment), assignment.base
    programs, items = dict(required.programs), set(required.items)
    for item in base.items:
        for name, reason in _programs_relied_on(assignment, item):
            programs.setdefault(name, reason)
            items.add(item.id)
        if names_a_place(item.text, base.programs[item.program]):
            items.add(item.id)
    if _NUMBERED.search(assignment.instructions) or _DESCRIBED.search(assignment.instructions):
        programs = dict.fromkeys(base.programs, "the words of the instructions") | programs
    return Pins(programs, frozenset(items))


def names_a_place(words: str, program: ProgramText) -> bool:
    """Whether the words name a variable or a numbered place. `a`, `I` and an option's letter may be only English."""
    prose = re.sub(r"\b[aAI] (?=[a-z]{2})|^[A-Z](?:\. |(?:, [A-Z])*$)", "", words, flags=re.MULTILINE)
    return bool(_NUMBERED.search(words) or set(re.findall(r"\w+", prose)).intersection(program.subject.flow.variables))


def _programs_relied_on(assignment: Assignment, item: Item) -> Iterator[tuple[str, str]]:
    """Each with the reason. `vary = true` vouches for a question, unless its words name a place in the program."""
    base = assignment.base
    question, program = base.questions[item.id], base.programs[item.program]
    is_typed = bool(question.secret_fields)
    words = "\n".join((item.text, question.prompt, question.solution)) if is_typed else item.text
    wording = f"the words of question {item.id!r}"
    if _NUMBERED.search(words) or (is_typed and names_a_place(words, program)):
        yield item.program, wording
    if item.id in assignment.varied_items:
        return
    if is_typed and question.solution:
        yield item.program, f"the typed key of question {item.id!r}"
    constants = set() if program.is_graph else set(_CONSTANT.findall(program.text))
    if _DESCRIBED.search(words) or constants.intersection(_CONSTANT.findall(words)):
        yield item.program, wording
    if is_typed:
        yield from ((name, wording) for name in base.programs if name != "a" and name in re.findall(r"[\w-]+", words))
