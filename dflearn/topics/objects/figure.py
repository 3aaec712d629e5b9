"""One step of a run as boxes and arrows. A segment of the run is laid out once, and each step is drawn in place."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import isqrt
from typing import TYPE_CHECKING, Any

from dflearn.topics.objects.boxes import Arrow, Box, Diagram, Spot
from dflearn.topics.objects.scenes import Playback, Scene
from dflearn.views import layout
from dflearn.views.dot import MONO, PALETTE, caption_label, empty_digraph, label_text
from dflearn.views.figure import Figure
from dflearn.views.words import abridged, clipped, counted, printable

if TYPE_CHECKING:
    import graphviz

VERBS = {"write": "defines", "read": "uses"}
_INK, _PAPER, _MUTED, _OWNER = (PALETTE[role] for role in ("ink", "paper", "muted", "c"))
_TAGS = {"write": ("def", PALETTE["def"]), "read": ("use", PALETTE["p"])}
_CHARACTER, _PADDING, _ROW_HEIGHT = 7.6, 8, 20
"""In points, with room to spare: text that outgrew its cell would move the box's edges."""
_LEAST_VALUE, _MOST_TEXT = len("dangling"), 24
_CAPTION_WIDTH, _OWNERS_NAMED = 76, 8
_ROWS_A_BOX = 100
_LOOP = 24
_POINT = re.compile(r"(-?[\d.]+(?:e-?\d+)?),(-?[\d.]+(?:e-?\d+)?)")


@dataclass(frozen=True)
class _Places:
    """Positions, as Graphviz writes them."""

    corners: tuple[str, str]
    boxes: dict[str, str]
    arrows: dict[str, str]


class HeapFigure(Figure):
    """A `compact` one has no caption, and keeps room for the boxes of other steps.

    In the SVG an arrow's key is its index in the diagram, and a row's `data-a_row` is its `row_key`.
    """

    def __init__(self, playback: Playback, scene: Scene, *, compact: bool = False) -> None:
        self._playback, self._scene, self._is_compact = playback, scene, compact

    @property
    def digraph(self) -> "graphviz.Digraph":
        """A new copy, to change as you like."""
        scene, diagram = self._scene, self._scene.diagram
        places, whole = _places(diagram), _graph(layout="nop2", splines="true")
        if self._is_compact:
            for number, at in enumerate(places.corners):
                whole.node(f"corner{number}", "", pos=at, style="invis")
        else:
            whole.attr(label=caption_label(self._caption(), _CAPTION_WIDTH), fontsize="12")
        for key, box in diagram.boxes.items():
            if key in scene.values or key in scene.gone:
                whole.node(str(key), _table(box, scene), id=f"node-{key}", pos=places.boxes[str(key)])
        on_way = {arrow for owner in scene.owners for arrow in owner.arrows}
        for index, arrow in enumerate(diagram.arrows):
            if arrow in scene.arrows:
                look = {"color": _OWNER, "penwidth": "3"} if arrow in on_way else {}
                look |= {"style": "dashed"} if arrow.target.box in scene.gone else {}
                whole.edge(*_ends(arrow), id=f"edge-{index}", pos=places.arrows[f"edge-{index}"], **look)
        return whole

    @property
    def description(self) -> str:
        scene = self._scene
        names = ", ".join(scene.diagram.boxes[key].rows[0].label for key in scene.values) or "no objects"
        return printable(f"The heap, with {clipped(names, 400)}. {' '.join(self._caption())}")

    def _caption(self) -> list[str]:
        scene = self._scene
        missed = [str(owner) for owner in scene.owners[:_OWNERS_NAMED] if owner.is_static is False]
        sentences = [
            f"Step {scene.index:,}. {sentence(self._playback, scene)}",
            f"The static baseline misses {', '.join(missed)}." if missed else "",
            "♦ marks an owner, and bold arrows its ways to the cell." if scene.owners else "",
            left_out(scene),
        ]
        return [it for it in sentences if it]

    def __repr__(self) -> str:
        return f"HeapFigure(step {self._scene.index})"


def heading(playback: Playback, scene: Scene) -> str:
    """What happens at a step. For a read or a write, the owners finish the sentence."""
    step, function = scene.step, scene.calls[0].function
    if step.kind in VERBS:
        return f"Line {step.span.line} {VERBS[step.kind]}"
    if step.kind == "exit":
        reaching = sum(held.reaches_exit for held in scene.active)
        count = (
            f"{'At least ' if scene.has_more_active else ''}{counted(reaching, 'definition')}" if reaching else "None"
        )
        made = "of its definitions reaches" if not reaching else "reaches" if reaching == 1 else "reach"
        return f"{function} returns. {count} {made} its exit."
    if step.kind == "end":
        return str(playback.fault or "The run has ended.")
    if step.block is None:
        return f"Line {step.span.line} is next."
    return f"Block {step.block} begins, in {function}. Line {step.span.line} is next."


def sentence(playback: Playback, scene: Scene) -> str:
    """Such as "Line 8 defines Counter.value of heap@21#1, Door.opened.value of door."."""
    if not scene.owners:
        return heading(playback, scene)
    return f"{heading(playback, scene)} {abridged(scene.owners, _OWNERS_NAMED, scene.more_owners)}."


def left_out(scene: Scene) -> str:
    return f"Not drawn: {counted(scene.more_boxes, 'more object')}." if scene.more_boxes else ""


def row_key(spot: Spot) -> int:
    return spot.box * _ROWS_A_BOX + spot.row


def _graph(**attributes: str) -> "graphviz.Digraph":
    whole = empty_digraph("heap", pad="0.08", **attributes)
    whole.attr("node", shape="plain", fontname=MONO, fontsize="12")
    whole.attr("edge", arrowsize="0.75")
    return whole


@lru_cache(maxsize=16)
def _places(diagram: Diagram) -> _Places:
    """Boxes with no arrow would make one tall column, so unseen edges put them in rows."""
    whole = _graph(rankdir="LR", nodesep="0.12", ranksep="0.4", nslimit="4", mclimit="0.5")
    for key, box in diagram.boxes.items():
        whole.node(str(key), _table(box, None))
    for index, arrow in enumerate(diagram.arrows):
        whole.edge(*_ends(arrow), id=f"edge-{index}")
    linked = {spot.box for arrow in diagram.arrows if arrow.source.box != arrow.target.box for spot in arrow}
    loose = sorted(diagram.boxes.keys() - linked, key=lambda key: len(diagram.boxes[key].rows))
    for index, (one, other) in enumerate(pairwise(loose), 1):
        if index % (isqrt(len(loose)) + 2):
            whole.edge(str(one), str(other), id="", style="invis")
    laid = json.loads(layout.drawn(whole.source, "json0"))
    lines = {edge["id"]: _line(edge) for edge in laid.get("edges", ()) if edge.get("id")}
    points = _POINT.findall(" ".join([laid["bb"], *lines.values()]))
    xs, ys = ([float(point[axis]) for point in points] for axis in (0, 1))
    corners = f"{min(xs) - _PADDING},{min(ys) - _PADDING}", f"{max(xs) + _PADDING},{max(ys) + _PADDING}"
    return _Places(corners, {node["name"]: node["pos"] for node in laid.get("objects", ())}, lines)


def _line(edge: dict[str, Any]) -> str:
    """Graphviz would swing an arrow from a box to itself so wide that it passed behind the next box."""
    if edge["tail"] != edge["head"] or "pos" not in edge:
        return str(edge.get("pos", ""))
    (x, head), (_, tail) = ([float(number) for number in point] for point in _POINT.findall(edge["pos"])[:2])
    return f"e,{x},{head} {x},{tail} {x + _LOOP},{tail} {x + _LOOP},{head} {x + _PADDING},{head}"


def _ends(arrow: Arrow) -> tuple[str, str]:
    source, target = arrow
    head = f"value{target.row}:e" if source.box == target.box else f"name{target.row}:w"
    return f"{source.box}:value{source.row}:e", f"{target.box}:{head}"


def _table(box: Box, scene: Scene | None) -> str:
    """Its size is the same in every scene, and with none. Over it are the variables that point to it."""
    left = min(_MOST_TEXT, max(max(row.depth - 1, 0) + len(row.label) for row in box.rows)) + len("♦ ")
    right = min(_MOST_TEXT, max(_LEAST_VALUE, box.width + len("def "), *(len(row.heading) for row in box.rows)))
    rows = "".join(f"<TR>{_row(box, index, scene, left, right)}</TR>" for index in range(len(box.rows)))
    names = ", ".join(it.name for it in scene.calls[0].locals if it.box == box.key) if scene else ""
    place = box.place if not (scene and box.key in scene.gone) else "freed" if box.place == "heap" else "ended"
    names = clipped(f"{names} ↓", left + right - min(len(place), left) - 1) if names else ""
    place = clipped(place, left + right - len(names) - 1)
    gap = " " * (left + right - len(names) - len(place))
    over = f"{_font(names + gap, _INK, is_bold=True)}{_font(place, _MUTED)}"
    top = f'<TR><TD COLSPAN="2" BORDER="0" HEIGHT="{_ROW_HEIGHT}">{over}</TD></TR>'
    return f'<<TABLE BORDER="0" CELLBORDER="1" CELLSPACING="0" CELLPADDING="2">{top}{rows}</TABLE>>'


def _row(box: Box, index: int, scene: Scene | None, left: int, right: int) -> str:
    row, spot = box.rows[index], Spot(box.key, index)
    label, text = " " * max(row.depth - 1, 0) + row.label, row.heading or ("…" if row.type is None else "")
    fill, is_gone = _PAPER, scene is not None and box.key in scene.gone
    if scene and not is_gone:
        arrow = next((it for it in scene.arrows if it.source == spot and it.target.box not in scene.gone), None)
        text = "•" if arrow else text or scene.values[box.key][index]
        if spot in scene.cells:
            tag, fill = _TAGS[scene.step.kind]
            text = tag + clipped(text, right - len(tag) - 1).rjust(right - len(tag))
        elif any(owner.spot == spot for owner in scene.owners):
            label, fill = f"{clipped(label, left - 2)} ♦", _OWNER
    ink = _PAPER if fill != _PAPER else _MUTED if is_gone else _INK
    edges = f'COLOR="{_INK}" STYLE="dashed"' if is_gone else f'COLOR="{_INK}"'
    shared = f'HEIGHT="{_ROW_HEIGHT}" BGCOLOR="{fill}" {edges} ID="row-{row_key(spot)}" TITLE=" "'
    name = _font(clipped(label, left), ink, is_bold=bool(row.heading) or fill != _PAPER)
    value = _font(clipped(text, right), _MUTED if row.heading and fill == _PAPER else ink, is_bold=fill != _PAPER)
    sides = ('SIDES="LTB"', 'SIDES="RTB"') if row.heading else ("", "")
    return (
        f'<TD PORT="name{index}" ALIGN="LEFT" WIDTH="{_width(left)}" {sides[0]} {shared}>{name}</TD>'
        f'<TD PORT="value{index}" ALIGN="RIGHT" WIDTH="{_width(right)}" {sides[1]} {shared}>{value}</TD>'
    )


def _width(characters: int) -> int:
    return round(characters * _CHARACTER + _PADDING)


def _font(text: str, colour: str, is_bold: bool = False) -> str:
    shown = label_text(text or " ").replace(" ", "&#160;")
    return f'<FONT COLOR="{colour}">{f"<B>{shown}</B>" if is_bold else shown}</FONT>'
