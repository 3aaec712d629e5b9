"""Whether any test can meet a goal."""

from dataclasses import dataclass

from dflearn.coverage.goals import Goal, PairGoal
from dflearn.flow.span import Span
from dflearn.runtime.machine import Fault


@dataclass(frozen=True)
class Feasible:
    """`test` meets the goal: it has been run. An MC/DC goal may need a `second` test with it."""

    test: str
    second: str | None = None

    @property
    def tests(self) -> tuple[str, ...]:
        return (self.test,) if self.second is None else (self.test, self.second)


@dataclass(frozen=True)
class Infeasible:
    """No test meets the goal. `spans` are the parts of the source that `reason` speaks of.

    The reason names any assumption that it rests on. A `declared` verdict is the user's word, and has no proof.
    """

    reason: str
    spans: tuple[Span, ...] = ()
    declared: bool = False


@dataclass(frozen=True)
class Bug:
    """The statement at `span` faults in every run that reaches it, as it does in the run of `test`.

    If it is `partial`, that is so only of an operand after `&&`, `||` or `?`, which some runs skip.
    """

    span: Span
    fault: Fault
    test: str
    partial: bool = False

    def __str__(self) -> str:
        if self.fault.is_endless:
            return f"No run that reaches line {self.span.line} finishes: the program loops or calls itself for ever."
        where = "" if self.fault.span == self.span else f"on line {self.fault.line}, "
        line = f"A condition on line {self.span.line}" if self.partial else f"Line {self.span.line}"
        return f"{line} faults in every run that reaches it: {where}{self.fault.message}."


@dataclass(frozen=True)
class Blocked:
    """No test meets the goal as long as the program has the `bug`. The goal stays in the count."""

    bug: Bug

    @property
    def reason(self) -> str:
        return f"{self.bug} The goal lies behind that bug."

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.bug.span,)


@dataclass(frozen=True)
class Unknown:
    pass


Verdict = Feasible | Infeasible | Blocked | Unknown
STATUSES = {Feasible: "feasible", Infeasible: "infeasible", Blocked: "blocked", Unknown: "unknown"}


def evident(goal: Goal, unit: str) -> Verdict:
    """The verdict that needs no search."""
    if not isinstance(goal, PairGoal) or not goal.pair.shadowed:
        return Unknown()
    var, definition, use = goal.pair.var, goal.pair.definition, goal.pair.use
    reason = f"{unit.capitalize()} {use} redefines {var} before its predicate, so the predicate never sees the value"
    return Infeasible(f"{reason} from {unit} {definition}.", goal.spans)
