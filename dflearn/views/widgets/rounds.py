"""The rounds widget: reaching definitions, one visit at a time, as the solver really computed them."""

from collections.abc import Collection, Iterable
from typing import Any

import traitlets

from dflearn.flow.data_flow import Definition, Visit
from dflearn.subject import Subject
from dflearn.views import html, words
from dflearn.views.document import Column, Document, Table
from dflearn.views.figure import Figure
from dflearn.views.widgets.base import Widget
from dflearn.views.widgets.rounds_story import Moment

_SETS = ("IN", "GEN", "KILL", "OUT")
_MEMBERS_SHOWN = 24


class Rounds(Widget):
    """`step` counts the `visits` that have been made. `var` narrows the sets to one variable's definitions."""

    script = "views/widgets/static/rounds.js"
    styles = ("views/widgets/static/rounds.css",)
    svg = traitlets.Unicode().tag(sync=True)
    view = traitlets.Dict().tag(sync=True)

    def __init__(self, subject: Subject, function: str | None = None) -> None:
        function = function or subject.entry
        self._subject, self._figure = subject, Figure(subject, function, compact=True)
        super().__init__(svg=self._figure.svg)
        self._graph, self._unit = subject.flow.graphs[function], subject.conventions.unit
        self.visits = tuple(subject.flow.visits(function))
        self._variables = sorted({made.var for visit in self.visits for made in visit.reach_in + visit.gen})
        self.var: str | None = None
        self.on_go(0)

    def on_go(self, step: int) -> None:
        self.step = min(max(step, 0), len(self.visits))
        self._update()

    def on_move(self, by: int) -> None:
        self.on_go(self.step + by)

    def on_move_round(self, forward: bool) -> None:
        """To the end of a round: the nearest one ahead, or behind."""
        ends = [0, *{visit.round: step for step, visit in enumerate(self.visits, 1)}.values()]
        ahead, behind = [end for end in ends if end > self.step], [end for end in ends if end < self.step]
        self.on_go(min(ahead, default=self.step) if forward else max(behind, default=0))

    def on_visit(self, key: int) -> None:
        """To a node's next visit, or after its last to its first."""
        steps = [step for step, visit in enumerate(self.visits, 1) if visit.node.key == key]
        self.on_go(next((step for step in steps if step > self.step), steps[0]))

    def on_follow(self, var: str) -> None:
        self.var = var or None
        self._update()

    def still(self) -> str:
        last = {visit.node: visit for visit in self.visits}
        columns = [Column(self._unit.capitalize(), "number"), *(Column(name, "code") for name in _SETS)]
        rows = ((str(node.id), *map(words.set_text, _sets(last[node]))) for node in self._graph.nodes)
        title = f"Reaching definitions after {words.counted(self.visits[-1].round, 'round')}"
        table = Document(title, (Table.of(columns, rows),), words.conventions_used(self._subject))
        return self._figure.html + html.printed(table)

    def _update(self) -> None:
        moment = Moment(self._graph, self.visits, self.step, self._unit, self.var)
        self.view = {
            "step": self.step,
            "steps": len(self.visits),
            "variables": self._variables,
            "var": self.var or "",
            "columns": [self._unit.capitalize(), *_SETS],
            "heading": moment.heading,
            "sentences": [sentence for sentence in moment.sentences() if sentence],
            "node": moment.visit and moment.visit.node.key,
            "edges": [edge.key for edge in moment.arrivals()],
            "rows": [_row(moment, first) for first in moment.fixed_sets()],
            "conventions": words.conventions_used(self._subject),
        }


def _sets(visit: Visit) -> tuple[tuple[Definition, ...], ...]:
    return visit.reach_in, visit.gen, visit.kill, visit.reach_out


def _row(moment: Moment, first: Visit) -> dict[str, Any]:
    """Before a node's first visit, its IN and OUT are None. Only the row in hand shows a long set in full."""
    visit = moment.latest.get(first.node)
    is_current = visit is not None and visit is moment.visit
    new_in, new_out = (moment.new_in, moment.new_out) if is_current else ([], [])
    killed = set(first.kill) & set(visit.reach_in) if visit and is_current else set()
    sets = _sets(visit) if visit else (None, first.gen, first.kill, None)
    shown = [members and members[: None if is_current else _MEMBERS_SHOWN] for members in sets]
    marked = zip(shown, (new_in, (), (), new_out), (killed, (), (), ()), strict=True)
    return {
        "key": first.node.key,
        "id": str(first.node.id),
        "sets": [None if members is None else _cell(members, new, gone) for members, new, gone in marked],
        "more": [len(members or ()) - len(some or ()) for members, some in zip(sets, shown, strict=True)],
    }


def _cell(
    definitions: Iterable[Definition], new: Collection[Definition], killed: Collection[Definition]
) -> list[dict[str, Any]]:
    return [{"var": d.var, "node": d.node, "new": d in new, "killed": d in killed} for d in definitions]
