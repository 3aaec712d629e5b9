"""The subsumes hierarchy of the criteria, as a picture."""

from typing import TYPE_CHECKING

from dflearn.topics.experiments.hierarchy import ARROWS, ASSUMED, CONDITIONS
from dflearn.views import html
from dflearn.views.document import Document, Sentence
from dflearn.views.dot import PALETTE, SANS, caption_label
from dflearn.views.figure import Figure

if TYPE_CHECKING:
    import graphviz

_CAPTION_WIDTH = 104
_ALSO_CALLED = {"all-nodes": "statement", "all-edges": "branch"}
_ON_CONTROL_FLOW = ("prime-path", "edge-pair", "condition", "all-edges", "all-nodes")


class HierarchyFigure(Figure):
    """It is of no program, and needs no colour. A file has the key in the picture, and a notebook has it as text."""

    def __init__(self, *, with_key: bool = True) -> None:
        self._with_key = with_key
        self._criteria = list(dict.fromkeys(name for arrow in ARROWS for name in (arrow.stronger, arrow.weaker)))

    @property
    def digraph(self) -> "graphviz.Digraph":
        """A new copy, to change as you like."""
        import graphviz

        ink = {"fontname": SANS, "color": PALETTE["ink"], "fontcolor": PALETTE["ink"]}
        caption = caption_label(self._caption(), _CAPTION_WIDTH) if self._with_key else ""
        whole = graphviz.Digraph("hierarchy")
        whole.attr(label=caption, fontsize="11", bgcolor=PALETTE["paper"], pad="0.15", **ink)
        whole.attr(nodesep="0.35", ranksep="0.2")
        whole.attr("node", shape="box", fontsize="14", height="0.4", **ink)
        whole.attr("edge", fontsize="13", arrowsize="0.8", penwidth="1.3", **ink)
        for name in self._criteria:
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
            + " (dashed)" * arrow.needs_feasible
            + f" given {arrow.condition}" * bool(arrow.condition)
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
