"""What the reports that set criteria side by side say: a separating suite, and a comparison of coverage."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from statistics import median

from dflearn.coverage.goals import Goal
from dflearn.coverage.measure import Coverage, percent
from dflearn.coverage.verdicts import Feasible
from dflearn.subject import Subject
from dflearn.topics.experiments.comparison import Compared, raw_total
from dflearn.topics.experiments.separation import Separation
from dflearn.views import words
from dflearn.views.document import Column, Document, Part, Sentence, Table
from dflearn.views.reports import document
from dflearn.views.run_reports import NO_INPUT
from dflearn.views.words import counted

_LISTED = 600


def name_of(coverage: Coverage) -> str:
    """A query is put on one line."""
    return " ".join(coverage.criterion.split())


def separation(subject: Subject, found: Separation) -> Document:
    title = f"Adequate for {name_of(found.satisfied)}, but not for {name_of(found.failed)}?"
    notes = (Sentence(note, "warning") for note in (*found.satisfied.notes, *found.failed.notes))
    parts = _no_suite(subject, found) if found.goal is None else _suite(found, found.goal)
    return document(subject, title, (*parts, *notes))


def _suite(found: Separation, goal: Goal) -> Iterator[Part]:
    first, second, runs = found.satisfied, found.failed, found.satisfied.runs
    suite = f"A suite of {counted(len(runs), 'test')}" if runs else "The empty suite"
    does = "is adequate for" if first.adequate else "covers the goals known to be feasible of"
    yield Sentence(f"{suite} {does} {name_of(first)}, and misses {goal.name}.", "lead")
    verdict = second.verdicts[goal]
    such = f", as {' with '.join(it or NO_INPUT for it in verdict.tests)} does" if isinstance(verdict, Feasible) else ""
    yield Sentence(f"For that, a test must {goal.description}{such}.")
    if not first.adequate:
        yield Sentence(f"It is not shown to be adequate. Undecided: {_listed(first.missing)}.", "warning")
    if not found.open:
        yield Sentence("It takes a test that a fault cuts short: with none, there is no such suite.", "warning")
    if runs:
        faults = (f"line {fault.line}: {fault.message}" if (fault := run.trace.fault) else "" for run in runs)
        rows = zip((test or NO_INPUT for test in first.tests), faults, strict=True)
        yield Table.of((Column("Test", "code"), Column("Fault")), rows)
    columns = Column("Criterion"), Column("Coverage"), Column("Feasible, and missed", "code")
    yield Table.of(columns, ((name_of(it), it.figure, _listed(it.with_status("feasible"))) for it in (first, second)))


def _no_suite(subject: Subject, found: Separation) -> Iterator[Part]:
    first, second = name_of(found.satisfied), name_of(found.failed)
    if found.open:
        yield Sentence("No such suite was found, and it has not been shown that none exists.", "lead")
        yield Sentence(f"Not settled: {_listed(found.open)}.")
    elif not found.implied:
        yield Sentence(f"There is no such suite: {second} has no feasible goal here.", "lead")
    else:
        scope = "this program, unless a fault cuts a test short" if subject.source else "this graph"
        yield Sentence(f"There is no such suite for {scope}.", "lead")
        yield Sentence(f"Each feasible goal of {second} comes with a goal that {first} requires.")
    if found.implied:
        columns = Column(f"Goal of {second}", "code"), Column("Met by any tests that finish and cover", "code")
        yield Table.of(columns, ((goal.name, _listed(causes)) for goal, causes in found.implied.items()))


def _listed(goals: Sequence[Goal]) -> str:
    return words.clipped(", ".join(goal.name for goal in goals), _LISTED)


def comparison(rows: Sequence[Compared]) -> Document:
    footer = " ".join(dict.fromkeys(words.conventions_used(row.subject) for row in rows))
    return Document("Coverage of the same tests", tuple(_comparison_parts(rows)), footer)


def _comparison_parts(rows: Sequence[Compared]) -> Iterator[Part]:
    raw = [[(it.covered, raw_total(it)) for it in row.coverages] for row in rows]
    yield _side_by_side(rows, raw, "Of all goals")
    discounted = [[(it.covered, it.total - it.infeasible) for it in row.coverages] for row in rows]
    if discounted == raw:
        yield Sentence("No goal is known to be infeasible, so there is none to discount.")
    else:
        yield _side_by_side(rows, discounted, "With infeasible goals discounted")
    for row in rows:
        place = f"{row.name}: " if row.name else ""
        for coverage in row.coverages:
            if coverage.unknown:
                undecided = counted(coverage.unknown, "undecided goal")
                yield Sentence(f"{place}{name_of(coverage)} counts {undecided}, which may be infeasible.", "warning")
            yield from (Sentence(place + note, "warning") for note in coverage.notes)


def _side_by_side(rows: Sequence[Compared], counts: list[list[tuple[int, int]]], title: str) -> Table:
    criteria = [Column(words.printable(name_of(coverage)), "number") for coverage in rows[0].coverages]
    lines = [
        (row.name, f"{row.lines:,}" if row.lines else "", f"{len(row.tests):,}", *(_share(*it) for it in shares))
        for row, shares in zip(rows, counts, strict=True)
    ]
    if len(rows) > 1:
        ratios = ([Fraction(*share) for share in column if share[1]] for column in zip(*counts, strict=True))
        lines.append(("Median", "", "", *(percent(median(column)) if column else "" for column in ratios)))
    return Table.of((Column("Program"), Column("Lines", "number"), Column("Tests", "number"), *criteria), lines, title)


def _share(covered: int, total: int) -> str:
    return f"{covered}/{total} = {percent(Fraction(covered, total))}" if total else "nothing to cover"
