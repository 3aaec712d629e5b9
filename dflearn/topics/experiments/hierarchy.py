"""Which criteria subsume which, and on what conditions."""

from dataclasses import dataclass

ASSUMED = (
    "The program is one function whose first node is in no loop, and a suite has at least one test."
    " Every run finishes without a fault."
)

CONDITIONS = {
    "a": "No node has an edge to itself.",
    "b": "Du-paths are simple, unlike those of the rapps-weyuker convention. Touring one exercises its pair, which"
    " a pointer or a skipped operand of && or || can prevent.",
    "c": "Every pair has a du-path. A p-use on the back edge of a do loop may have none.",
    "d": "Each time a decision is made, it has a p-use of a variable that the program defined.",
    "e": "&& and || stop early, as in C, and no decision is a constant. Books that evaluate every condition have no"
    " such arrow.",
}


@dataclass(frozen=True)
class Arrow:
    """A suite that is adequate for `stronger` is adequate for `weaker`, given `ASSUMED` and the `condition`.

    If it `needs_feasible` goals, it can fail once an infeasible goal of `stronger` is discounted.
    """

    stronger: str
    weaker: str
    needs_feasible: bool = False
    condition: str = ""


ARROWS = (
    Arrow("prime-path", "all-du-paths", needs_feasible=True, condition="b"),
    Arrow("prime-path", "edge-pair", needs_feasible=True, condition="a"),
    Arrow("all-du-paths", "all-uses", needs_feasible=True, condition="c"),
    Arrow("all-uses", "all-c-uses/some-p-uses"),
    Arrow("all-uses", "all-p-uses/some-c-uses"),
    Arrow("all-c-uses/some-p-uses", "c-use"),
    Arrow("all-c-uses/some-p-uses", "all-defs", needs_feasible=True),
    Arrow("all-p-uses/some-c-uses", "all-defs", needs_feasible=True),
    Arrow("all-p-uses/some-c-uses", "p-use"),
    Arrow("p-use", "all-edges", condition="d"),
    Arrow("edge-pair", "all-edges"),
    Arrow("condition", "all-edges", condition="e"),
    Arrow("all-edges", "all-nodes"),
)
