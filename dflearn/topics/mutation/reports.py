"""What the reports on mutants say."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from dflearn.coverage.measure import percent
from dflearn.subject import Subject
from dflearn.topics.mutation.edits import OPERATORS
from dflearn.topics.mutation.mutants import Mutant
from dflearn.topics.mutation.scoring import Mutation, Outcome
from dflearn.views.document import Column, Document, Part, Sentence, Table
from dflearn.views.words import clipped, counted, left_out

_CONTEXT, _TEST_WIDTH = 36, 60
_MUTANT = (Column("No.", "number"), Column("Line", "number"), Column("Change", "code"))
_KEY = "[old → new] marks the change in each line."


def change(mutant: Mutant) -> str:
    """The line with its change marked, as in `if (a [< → <=] b)`."""
    head, old, new, tail = mutant.parts
    head = head if len(head) <= _CONTEXT else "…" + head[1 - _CONTEXT :]
    return f"{head}[{old.strip()} → {new.strip() or 'nothing'}]{clipped(tail, _CONTEXT)}"


def listing(subject: Subject, mutants: Sequence[Mutant]) -> Document:
    rows = ((*_cells(mutant), mutant.operator) for mutant in mutants)
    parts: list[Part] = [Sentence(f"{counted(len(mutants), 'mutant')}.", "lead"), *_left_out(subject)]
    return Document("Mutants", (*parts, *_tables((*_MUTANT, Column("Operator")), list(rows))), _KEY)


def report(subject: Subject, found: Mutation) -> Document:
    if found.score is None:
        return Document("Mutation score", (Sentence("There are no mutants.", "lead"), *_left_out(subject)), _KEY)
    labels = {test: f"t{number}" for number, test in enumerate(found.tests, 1)}
    killed = [(*_cells(o.mutant), labels[o.killer], str(o.difference)) for o in found.outcomes if o.killer is not None]
    surviving = [(*_cells(each.mutant), "yes" if each.reached else "no", *_advice(each)) for each in found.surviving]
    advice = Column("Would be killed by", "code"), Column("The mutant then")
    parts: tuple[Part, ...] = (
        *_summary(found),
        *_left_out(subject),
        _operators(found),
        *_tests(found),
        *_tables((*_MUTANT, Column("Reached"), *advice), surviving, "Surviving"),
        *_tables((*_MUTANT, Column("By", "code"), Column("The mutant")), killed, "Killed"),
    )
    return Document("Mutation score", parts, _KEY)


def _summary(found: Mutation) -> Iterator[Sentence]:
    yield Sentence(f"Mutants killed by {counted(len(found.runs), 'test')}: {found.figure}.", "lead")
    if found.is_generated:
        yield Sentence("No tests were given, so these are a generated all-uses suite.")
    if not (surviving := found.surviving):
        return
    unreached = sum(not each.reached for each in surviving)
    yield Sentence(
        f"Surviving: {len(surviving):,}{f', of which no test reaches {unreached:,}' * bool(unreached)}."
        " A survivor may be equivalent to the program, so that no test can kill it. It still counts in the score."
    )
    if found.searched is None:
        yield Sentence("With --suggest, or suggest=True, dflearn looks for a test that kills each survivor.")
    else:
        killable = sum(each.suggestion is not None for each in surviving)
        rest = " That proves nothing about the others." * (killable < len(surviving))
        yield Sentence(f"A search among {counted(found.searched, 'test')} found a killer for {killable:,}.{rest}")


def _operators(found: Mutation) -> Table:
    columns = Column("Operator"), Column("Makes"), Column("Killed", "number"), Column("Share", "number")
    counts = found.by_operator.items()
    return Table.of(columns, ((op, OPERATORS[op], f"{k}/{n}", percent(Fraction(k, n))) for op, (k, n) in counts))


def _tests(found: Mutation) -> list[Table]:
    kills, rows = Counter(each.killer for each in found.killed), []
    for number, run in enumerate(found.runs, 1):
        note = f"The program faults: {run.behaviour.message}." if run.behaviour.fault else ""
        note = note if run.ends else "The program hits the step limit, so this test can kill nothing."
        rows.append((f"t{number}", (clipped(run.test, _TEST_WIDTH) or "<>",), str(kills[run.test]), note))
    return _tables(
        (Column("Test", "code"), Column("Inputs", "code"), Column("First to kill", "number"), Column("Note")), rows
    )


def _advice(outcome: Outcome) -> tuple[str | tuple[str], str]:
    """The test stays on one line, so that it can be copied."""
    return ("", "") if outcome.suggestion is None else ((outcome.suggestion or "<>",), str(outcome.difference))


def _cells(mutant: Mutant) -> tuple[str, str, tuple[str]]:
    return str(mutant.id), str(mutant.line), (change(mutant),)


def _tables(columns: Sequence[Column], rows: Sequence[Sequence[str | tuple[str, ...]]], title: str = "") -> list[Table]:
    return [Table.of(columns, rows, title)] if rows else []


def _left_out(subject: Subject) -> list[Sentence]:
    return [Sentence(text)] if (text := left_out(subject)) else []
