"""Mutation testing as users ask for it: the list of mutants, and the mutation score of some tests."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from dflearn.coverage.measure import percent, share_text
from dflearn.languages.edits import OPERATORS
from dflearn.progress import tracked
from dflearn.runtime.testcase import within_limit
from dflearn.subject import Subject
from dflearn.subject.analyser import check_budget
from dflearn.subject.probing import probing_tests
from dflearn.topics.mutation.behaviour import Difference, Expected, Original
from dflearn.topics.mutation.killing import kill
from dflearn.topics.mutation.mutants import Mutant, Names, mutants
from dflearn.views import displayed
from dflearn.views.displayed import Displayed
from dflearn.views.document import Column, Document, Part, Sentence, Table
from dflearn.views.words import clipped, counted, left_out

_CONTEXT, _TEST_WIDTH = 36, 60
_MUTANT = (Column("No.", "number"), Column("Line", "number"), Column("Change", "code"))
_KEY = "[old → new] marks the change in each line."


@dataclass(frozen=True)
class MutantResult:
    """What became of one mutant.

    `killer` is the first test that kills it. For a survivor, `suggestion` is another test that would. `difference` is
    what that test shows.
    """

    mutant: Mutant
    reached: bool
    killer: str | None = None
    suggestion: str | None = None
    difference: Difference | None = None


@dataclass(frozen=True, eq=False, repr=False)
class MutationReport(Displayed):
    """The mutation score, and what became of each mutant. `searched` counts the other tests tried on survivors."""

    subject: Subject
    outcomes: tuple[MutantResult, ...]
    runs: tuple[Expected, ...]
    is_generated: bool = False
    searched: int | None = None

    @property
    def tests(self) -> list[str]:
        return [run.test for run in self.runs]

    @property
    def killed(self) -> list[MutantResult]:
        return [each for each in self.outcomes if each.killer is not None]

    @property
    def surviving(self) -> list[MutantResult]:
        return [each for each in self.outcomes if each.killer is None]

    @property
    def score(self) -> Fraction | None:
        """Killed mutants over all mutants, equivalent ones included. None if there are none."""
        return Fraction(len(self.killed), len(self.outcomes)) if self.outcomes else None

    @property
    def figure(self) -> str:
        """Such as "20/24 = 83.3%"."""
        return share_text(len(self.killed), len(self.outcomes), "no mutants")

    @property
    def by_operator(self) -> dict[str, tuple[int, int]]:
        """How many of each operator's mutants are killed, and how many there are."""
        dead: dict[str, list[bool]] = defaultdict(list)
        for each in self.outcomes:
            dead[each.mutant.operator].append(each.killer is not None)
        return {name: (sum(dead[name]), len(dead[name])) for name in OPERATORS if name in dead}

    def _document(self) -> Document:
        if self.score is None:
            return Document(
                "Mutation score", (Sentence("There are no mutants.", "lead"), *_left_out(self.subject)), _KEY
            )
        labels = {test: f"t{number}" for number, test in enumerate(self.tests, 1)}
        killed = [(*_cells(each.mutant), labels[each.killer or ""], str(each.difference)) for each in self.killed]
        surviving = [(*_cells(each.mutant), "yes" if each.reached else "no", *_advice(each)) for each in self.surviving]
        advice = Column("Would be killed by", "code"), Column("The mutant then")
        parts: tuple[Part, ...] = (
            *_summary(self),
            *_left_out(self.subject),
            _operators(self),
            _tests(self),
            Table.of((*_MUTANT, Column("Reached"), *advice), surviving, "Surviving"),
            Table.of((*_MUTANT, Column("By", "code"), Column("The mutant")), killed, "Killed"),
        )
        return Document("Mutation score", parts, _KEY)


def listed(subject: Subject, operators: Names, functions: Names) -> displayed.Table[Mutant]:
    """The mutants, as a list that displays itself."""
    made = mutants(subject, operators, functions)

    def document() -> Document:
        lead = Sentence(f"{counted(len(made), 'mutant')}.", "lead")
        table = Table.of((*_MUTANT, Column("Operator")), [(*_cells(mutant), mutant.operator) for mutant in made])
        return Document("Mutants", (lead, *_left_out(subject), table), _KEY)

    return displayed.Table(made, document)


def mutate(
    subject: Subject,
    tests: Sequence[str] | None,
    operators: Names,
    functions: Names,
    steps: int,
    budget: float,
    suggest: bool,
) -> MutationReport:
    """Scores the tests, or else a generated suite. Given tests run first, so that a bad one is refused at once."""
    check_budget(budget)
    original = Original(subject, steps)
    runs = _runs(subject, original, tests or ())
    made = mutants(subject, operators, functions)
    if tests is None:
        runs = _runs(subject, original, subject.analyser().generate((), steps, budget).tests or subject.sample_tests(1))
    report = MutationReport(subject, _outcomes(original, tracked("Running mutants", made), runs), runs, tests is None)
    return _with_suggestions(report, original) if suggest and report.surviving else report


def _runs(subject: Subject, original: Original, tests: Sequence[str]) -> tuple[Expected, ...]:
    runs = []
    for test in tracked("Running tests", dict.fromkeys(within_limit(tests))):
        subject.admit(test)
        runs.append(original.expected(test))
    return tuple(runs)


def _outcomes(original: Original, made: Iterable[Mutant], runs: Sequence[Expected]) -> tuple[MutantResult, ...]:
    return tuple(
        MutantResult(
            row.mutant, bool(row.reached), None if row.killer is None else runs[row.killer].test, None, row.difference
        )
        for row in kill(original, made, runs)
    )


def _with_suggestions(report: MutationReport, original: Original) -> MutationReport:
    runs = [original.expected(test) for test in probing_tests(report.subject, report.tests)]
    survivors = tracked("Looking for killers", [each.mutant for each in report.surviving])
    found = {each.mutant.id: each for each in _outcomes(original, survivors, runs)}
    outcomes = (
        replace(each, suggestion=other.killer, difference=other.difference)
        if (other := found.get(each.mutant.id))
        else each
        for each in report.outcomes
    )
    return replace(report, outcomes=tuple(outcomes), searched=len(runs))


def _summary(found: MutationReport) -> Iterator[Sentence]:
    yield Sentence(f"Mutants killed by {counted(len(found.runs), 'test')}: {found.figure}.", "lead")
    if found.is_generated:
        yield Sentence("No tests were given, so these are a generated all-uses suite.")
    if not (surviving := found.surviving):
        return
    unreached = sum(not each.reached for each in surviving)
    yield Sentence(
        f"Surviving: {len(surviving):,}{f', of which no test reaches {unreached:,}' if unreached else ''}."
        " A survivor may be equivalent to the program, so that no test can kill it. It still counts in the score."
    )
    if found.searched is None:
        yield Sentence("With --suggest, or suggest=True, dflearn looks for a test that kills each survivor.")
    else:
        killable = sum(each.suggestion is not None for each in surviving)
        rest = " That proves nothing about the others." if killable < len(surviving) else ""
        yield Sentence(f"A search among {counted(found.searched, 'test')} found a killer for {killable:,}.{rest}")


def _operators(found: MutationReport) -> Table:
    columns = Column("Operator"), Column("Makes"), Column("Killed", "number"), Column("Share", "number")
    counts = found.by_operator.items()
    return Table.of(columns, ((op, OPERATORS[op], f"{k}/{n}", percent(Fraction(k, n))) for op, (k, n) in counts))


def _tests(found: MutationReport) -> Table:
    kills, rows = Counter(each.killer for each in found.killed), []
    for number, run in enumerate(found.runs, 1):
        note = f"The program faults: {run.behaviour.message}." if run.behaviour.fault else ""
        note = note if run.ends else "The program hits the step limit, so this test can kill nothing."
        rows.append((f"t{number}", (clipped(run.test, _TEST_WIDTH) or "<>",), str(kills[run.test]), note))
    return Table.of(
        (Column("Test", "code"), Column("Inputs", "code"), Column("First to kill", "number"), Column("Note")), rows
    )


def _advice(outcome: MutantResult) -> tuple[str | tuple[str], str]:
    """The test stays on one line, so that it can be copied."""
    return ("", "") if outcome.suggestion is None else ((outcome.suggestion or "<>",), str(outcome.difference))


def _cells(mutant: Mutant) -> tuple[str, str, tuple[str]]:
    """Its number, its line, and that line with the change marked, as in `if (a [< → <=] b)`."""
    head, old, new, tail = mutant.parts
    head = head if len(head) <= _CONTEXT else "…" + head[1 - _CONTEXT :]
    change = f"{head}[{old.strip()} → {new.strip() or 'nothing'}]{clipped(tail, _CONTEXT)}"
    return str(mutant.id), str(mutant.line), (change,)


def _left_out(subject: Subject) -> list[Sentence]:
    return [Sentence(text)] if (text := left_out(subject)) else []
