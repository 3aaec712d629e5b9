"""A varied list of questions about any subject."""

from collections.abc import Iterable, Sequence
from random import Random

from dflearn.errors import DflearnError
from dflearn.questions.kinds import KINDS, kind_named
from dflearn.questions.question import Question
from dflearn.subject import Subject

_ROUND = 12


def practice_questions(
    subject: Subject, kinds: Iterable[str] | None = None, tests: Sequence[str] = (), seed: int = 0
) -> list[Question]:
    """About a dozen questions, taking the kinds in turn. The same arguments give the same list.

    Questions about coverage use `tests`, or else small tests that are made up for the purpose.
    """
    usual = (name for name, each in KINDS.items() if not each.on_request)
    classes = list(dict.fromkeys(map(kind_named, usual if kinds is None else kinds)))
    if not classes:
        raise DflearnError(f"Name one kind of question or more. There are: {', '.join(KINDS)}.")
    for test in tests:
        subject.run(test, steps=1)
    sources = [each.candidates(subject, tests, Random(f"{seed} {each.kind}")) for each in classes]
    questions: list[Question] = []
    while sources and len(questions) < max(_ROUND, len(classes)):
        if question := next(source := sources.pop(0), None):
            questions.append(question)
            sources.append(source)
    if not questions:
        what = "question" if kinds is None else f"question of the kind {' or '.join(each.kind for each in classes)}"
        raise DflearnError(f"This {subject.language.noun} has no {what}.")
    return questions
