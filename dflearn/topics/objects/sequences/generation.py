"""Generated sequences of calls, as notebooks and commands ask for them."""

from os import PathLike
from pathlib import Path

from dflearn import limits
from dflearn.errors import DflearnError, suggestion
from dflearn.files import write_file
from dflearn.progress import progress, until_interrupted
from dflearn.subject import Subject
from dflearn.topics.objects.findings import Target
from dflearn.topics.objects.results import ObjectReport
from dflearn.topics.objects.sequences.bench import Bench, Execution
from dflearn.topics.objects.sequences.c_tests import statements, to_c
from dflearn.topics.objects.sequences.c_text import library
from dflearn.topics.objects.sequences.catalogue import Catalogue
from dflearn.topics.objects.sequences.generator import Generator
from dflearn.topics.objects.sequences.guides import GUIDES, covered
from dflearn.topics.objects.sequences.harness import harness
from dflearn.topics.objects.sequences.recording import IT
from dflearn.topics.objects.sequences.results import FaultingSequence, Generated, SequenceTest
from dflearn.topics.objects.sequences.steps import Kind
from dflearn.views.document import Document


class Sequences(ObjectReport, Generated):
    def __init__(self, generator: Generator, strategy: str, seed: int) -> None:
        with progress("Adding observers", len(generator.kept)) as advance:
            self._executions = generator.suite(advance)
        self._catalogue = generator.bench.catalogue
        runs = [it.observed._replace(test=self._code(it)) for it in self._executions]
        super().__init__(generator.bench.runner, runs)
        self.strategy, self.seed = strategy, seed
        self.rounds, self.calls, self.is_settled = tuple(generator.rounds), generator.calls, generator.is_settled
        self.left_out = self._catalogue.left_out
        self.faults = tuple(self._faulting(it) for _, it in sorted(generator.faults.items()))
        self.tests = []
        earlier: set[Target] = set()
        for execution in self._executions:
            keys = set(covered(execution))
            covers = tuple(it for it in self.targets if (it.state, it.def_method, it.use_method) in keys)
            self.tests.append(SequenceTest(self._code(execution), covers, tuple(t for t in covers if t not in earlier)))
            earlier.update(covers)

    def to_c(self) -> str:
        """One file with the library and the tests."""
        title = f"Tests by dflearn ({self.strategy}, seed {self.seed}). They assert what the code did, right or wrong."
        tests = [(execution, test.new) for execution, test in zip(self._executions, self.tests, strict=True)]
        return to_c(self._catalogue, tests, title)

    def save(self, path: str | PathLike[str]) -> None:
        """Write `to_c()` to a file."""
        write_file(Path(path), self.to_c(), program=self._catalogue.module.source.path)

    def _document(self) -> Document:
        from dflearn.topics.objects.sequences.reports import report

        return report(self)

    def _code(self, execution: Execution) -> str:
        return "\n".join(statements(self._catalogue, execution))

    def _faulting(self, execution: Execution) -> FaultingSequence:
        fault = execution.observed.fault
        assert fault
        line = fault.line if fault.line <= library(self._catalogue).count("\n") else None
        message = fault.message.replace(f"{IT}.", "").replace(IT, "the object")
        last = execution.steps[-1].operation
        if line is None and fault.kind == "unassigned" and last.kind is Kind.CALL:
            message = f"{last.text} ends without returning a value"
        return FaultingSequence(self._code(execution), fault.kind, message, line)


def generate(subject: Subject, strategy: str, seed: int, budget: int) -> Sequences:
    analysis = subject.runnable("Generating sequences").analysis
    if (chosen := str(strategy).lower()) not in GUIDES:
        hint = suggestion(chosen, GUIDES) or f" There are: {', '.join(GUIDES)}."
        raise DflearnError(f"There is no strategy '{strategy}'.{hint}")
    if not isinstance(budget, int) or not 1 <= budget <= limits.SEQUENCE_BUDGET:
        raise DflearnError(f"The budget is a number of calls from 1 to {limits.SEQUENCE_BUDGET:,}, not {budget!r}.")
    if not isinstance(seed, int):
        raise DflearnError(f"The seed is a whole number, not {seed!r}.")
    catalogue = Catalogue(analysis)
    generator = Generator(Bench(catalogue, library(catalogue) + harness(catalogue)), chosen, seed, budget)
    with until_interrupted(), progress("Trying calls", budget) as advance:
        generator.search(advance)
    return Sequences(generator, chosen, seed)
