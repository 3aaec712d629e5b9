"""Which criteria subsume which, and on what conditions: the subsumes hierarchy and its picture."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from dflearn.views import html
from dflearn.views.document import Document, Sentence
from dflearn.views.dot import caption_label, empty_digraph
from dflearn.views.figure import Figure

if TYPE_CHECKING:
    import graphviz

_CAPTION_WIDTH = 104
_ALSO_CALLED = {"all-nodes": "statement", "all-edges": "branch"}
_ON_CONTROL_FLOW = ("prime-path", "edge-pair", "condition", "all-edges", "all-nodes")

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


class HierarchyFigure(Figure):
    """The hierarchy in black and white. A file has the key in the picture, and a notebook has it as text."""

    def __init__(self, *, with_key: bool = True) -> None:
        self._with_key = with_key

    @property
    def digraph(self) -> "graphviz.Digraph":
        """A new copy, to change as you like."""
        caption = caption_label(self._caption(), _CAPTION_WIDTH) if self._with_key else ""
        whole = empty_digraph("hierarchy", label=caption, fontsize="11", pad="0.15", nodesep="0.35", ranksep="0.2")
        whole.attr("node", shape="box", fontsize="14", height="0.4")
        whole.attr("edge", fontsize="13", arrowsize="0.8", penwidth="1.3")
        for name in dict.fromkeys(name for arrow in ARROWS for name in (arrow.stronger, arrow.weaker)):
            label = f"{name} ({_ALSO_CALLED[name]})" if name in _ALSO_CALLED else name
            whole.node(name, label, style="solid" if name in _ON_CONTROL_FLOW else "rounded")
        for arrow in ARROWS:
            style = "dashed" if arrow.needs_feasible else "solid"
            whole.edge(arrow.stronger, arrow.weaker, f" {arrow.condition} ", style=style)
        return whole

    @property
    def description(self) -> str:
        arrows = (
            f"{arrow.stronger} subsumes {arrow.weaker}"
            + (" (dashed)" if arrow.needs_feasible else "")
            + (f" given {arrow.condition}" if arrow.condition else "")
            for arrow in ARROWS
        )
        return f"The subsumes hierarchy: {'; '.join(arrows)}. {' '.join(self._caption())}"

    def _caption(self) -> list[str]:
        return [
            "An arrow: a suite that is adequate for the upper criterion is adequate for the lower."
            " Round boxes are data flow, and square ones control flow.",
            "Dashed: it can fail if the upper criterion has an infeasible goal. Solid: it holds even then.",
            f"Assumed: {ASSUMED} A letter adds a condition.",
            *(f"{letter}: {condition}" for letter, condition in CONDITIONS.items()),
        ]

    def _repr_html_(self) -> str:
        key = Document("Key", tuple(map(Sentence, self._caption())), "")
        return HierarchyFigure(with_key=False).html + html.printed(key)

    def __repr__(self) -> str:
        return "HierarchyFigure()"
