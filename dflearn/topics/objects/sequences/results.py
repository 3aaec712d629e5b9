"""What generation gives."""

from dataclasses import dataclass

from dflearn.topics.objects.findings import Findings, Target


@dataclass(frozen=True)
class Round:
    """The totals when a round ended."""

    calls: int
    sequences: int
    targets: int
    covered: int


@dataclass(frozen=True)
class SequenceTest:
    """`code` is its statements in C. It `covers` these targets, and no earlier test covers those that are `new`."""

    code: str
    covers: tuple[Target, ...]
    new: tuple[Target, ...]


@dataclass(frozen=True)
class FaultingSequence:
    """`line` is None if the fault is in the sequence's own statements."""

    code: str
    kind: str
    message: str
    line: int | None


class Generated(Findings):
    """The `tests`, and the findings of their runs. `calls` is how much of the budget was spent.

    It `is_settled` if it stopped for lack of anything new. `left_out` has why some functions were not called.
    """

    strategy: str
    seed: int
    calls: int
    is_settled: bool
    rounds: tuple[Round, ...]
    tests: list[SequenceTest]
    faults: tuple[FaultingSequence, ...]
    left_out: dict[str, str]
