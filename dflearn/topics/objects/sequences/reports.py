"""What the report on generated sequences says."""

from collections.abc import Iterator
from dataclasses import replace

from dflearn.topics.objects import reports
from dflearn.topics.objects.sequences.results import Generated
from dflearn.views.document import Column, Document, Part, Sentence, Table, Verbatim
from dflearn.views.words import counted

_MOST_TESTS_SHOWN = 5
_MOST_FAULTS_SHOWN = 3


def report(found: Generated) -> Document:
    """The report on objects, with how the tests were found after its first sentence."""
    objects = reports.report(found, is_sampled=False)
    lead, *tables = objects.parts
    return replace(objects, title="Generated sequences of calls", parts=(lead, *_parts(found), *tables))


def _parts(found: Generated) -> Iterator[Part]:
    end = "It stopped when it found nothing new." if found.is_settled else "A larger budget may find more."
    spent = f"The {found.strategy} strategy, with seed {found.seed}, tried {counted(found.calls, 'call')}"
    yield Sentence(f"{spent} and kept {counted(len(found.tests), 'test')}. {end}")
    for name, reason in found.left_out.items():
        yield Sentence(f"{name} is not called directly, since it {reason}.", "warning")
    columns = [Column(name, "number") for name in ("Round", "Calls", "Sequences", "Targets found", "Covered")]
    totals = enumerate(found.rounds, 1)
    rows = [[f"{it:,}" for it in (number, at.calls, at.sequences, at.targets, at.covered)] for number, at in totals]
    if rows:
        yield Table.of(columns, rows, "Totals after each round, before observers are added to the tests")
    yield from _faults(found)
    for number, test in enumerate(found.tests[:_MOST_TESTS_SHOWN], 1):
        first = f", the first to cover {counted(len(test.new), 'target')}" if test.new else ""
        yield Verbatim(test.code, f"Test {number}{first}")
    if more := len(found.tests[_MOST_TESTS_SHOWN:]):
        yield Sentence(f'The C file has {counted(more, "more test")}: use save("tests.c"), or -o tests.c.')


def _faults(found: Generated) -> Iterator[Part]:
    if not found.faults:
        return
    faults = counted(len(found.faults), "fault")
    yield Sentence(f"Sequences led to {faults}. Each is a bug or a misuse, and is in no test.", "warning")
    for number, fault in enumerate(found.faults):
        text = f"The run stopped{f' on line {fault.line}' if fault.line else ''}: {fault.message}"
        yield Verbatim(fault.code, text) if number < _MOST_FAULTS_SHOWN else Sentence(f"{text}.")
