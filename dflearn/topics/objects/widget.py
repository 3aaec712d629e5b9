"""The heap widget: a run step by step as boxes and arrows, with the owners whose state each write defines."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from dflearn.errors import DflearnError
from dflearn.subject import Subject
from dflearn.topics.objects.boxes import Spot
from dflearn.topics.objects.figure import HeapFigure, heading, left_out, row_key, sentence
from dflearn.topics.objects.running import runner_for
from dflearn.topics.objects.scenes import Playback, Scene
from dflearn.views.widgets import as_code
from dflearn.views.widgets.explorer import views
from dflearn.views.widgets.explorer.coverage_widget import part
from dflearn.views.widgets.explorer.views import View
from dflearn.views.widgets.work import Entry, Restorers, WorkWidget

_STOPS = ("write", "read", "block", "exit")
_MOST_LISTED = 150


class HeapWidget(WorkWidget):
    """`scene` is what the step in hand shows. With no test, it opens on one that is made up, if one is needed."""

    script = "topics/objects/static/main.js"
    styles = (*views.PANE_STYLES, "topics/objects/static/heap.css")
    program_view = part()
    graph_view = part()
    run_view = part()
    step_view = part()

    def __init__(self, subject: Subject, test: str, step: int | None = None) -> None:
        self._subject, self._runner = subject, runner_for(subject)
        super().__init__(program_view=views.plain_program(subject), graph_view={"function": subject.entry})
        self.set_test(test or next(iter(subject.sample_tests(1)), ""))
        if step is not None:
            self.go_to(step)

    @property
    def step(self) -> int:
        return self.scene.index

    @property
    def last_step(self) -> int:
        return len(self._playback.steps) - 1

    @property
    def sentence(self) -> str:
        return sentence(self._playback, self.scene)

    def set_test(self, test: str) -> None:
        """Run another test, and go to its first write."""
        self.on_test(test)
        self._given_test = test

    def on_test(self, test: str) -> None:
        self._subject.admit(test)
        self._playback, self.test = Playback(self._runner, test), test
        self._stops: dict[str, list[int]] = {kind: [] for kind in _STOPS}
        for index, step in enumerate(self._playback.steps):
            self._stops.get(step.kind if step.block is None else "block", []).append(index)
        fault = self._playback.fault
        with self.hold_sync():
            self.run_view = {
                "test": test,
                "last": self.last_step,
                "stops": self._stops,
                "warning": self._playback.cut or (str(fault) if fault else ""),
            }
            self.go_to(next(iter(self._stops["write"]), 0))

    def go_to(self, step: int) -> None:
        """Steps count from 0, and -1 is the last."""
        self.scene = self._playback.scene(step)
        self.step_view = _view(self._playback, self.scene)

    def forward(self, to: str | None = None) -> None:
        """One step, or to the next "write", "read", "block" or "exit" of a method. If there is none, it stays."""
        self.go_to(min((step for step in self._steps(to) if step > self.step), default=self.step))

    def back(self, to: str | None = None) -> None:
        self.go_to(max((step for step in self._steps(to) if step < self.step), default=self.step))

    def draw(self, path: str | PathLike[str] | None = None, *, step: int | None = None) -> HeapFigure:
        """A still figure of a step, by default the one in hand. It is saved if `path` is given."""
        return HeapFigure(self._playback, self.scene if step is None else self._playback.scene(step)).saved(path)

    def still(self) -> str:
        return self.draw().html

    def on_go(self, step: int) -> None:
        self.go_to(min(step, self.last_step))

    def _work(self) -> Iterable[Entry]:
        return [] if self.test == self._given_test else [Entry("run", self.test)]

    def _originals(self) -> dict[str, str]:
        return {"run": self._given_test}

    def _restorers(self) -> Restorers:
        return {"run": lambda entry: self.on_test(entry.text)}

    def _reset(self) -> None:
        self.on_test(self._given_test)

    def _code(self) -> str:
        return as_code.opening(self._subject, "heap", self.test, step=self.step)

    def _beyond_code(self) -> Iterable[Entry]:
        return ()

    def _steps(self, kind: str | None) -> Iterable[int]:
        if kind not in (None, *_STOPS):
            raise DflearnError(f"The kinds of step are 'write', 'read', 'block' and 'exit', not {kind!r}.")
        return self._stops[kind] if kind else range(self.last_step + 1)


def _view(playback: Playback, scene: Scene) -> View:
    """Whatever can be pointed at has `marks`: the boxes, rows, arrows and spans of source that stand for it."""
    step, keys = scene.step, {arrow: index for index, arrow in enumerate(scene.diagram.arrows)}
    listed = sorted(scene.active, key=lambda held: not (held.is_new or held.reaches_exit))[:_MOST_LISTED]
    instances: dict[tuple[str, Spot | None], list[View]] = {}
    for held in filter(set(listed).__contains__, scene.active):
        instances.setdefault((held.instance, held.spot), []).append(
            {
                "state": held.state,
                "line": held.line,
                "new": held.is_new,
                "static": held.is_static,
                "marks": _marks([held.spot, *held.cells], spans=views.offsets(held.spans)),
            }
        )
    return {
        "step": scene.index,
        "kind": "fault" if step.kind == "end" and playback.fault else step.kind,
        "spans": views.offsets([step.span]),
        "statement": views.offsets([scene.calls[0].span]),
        "layout": scene.diagram.segment.steps.start,
        "svg": HeapFigure(playback, scene, compact=True).svg,
        "focus": _marks([*sorted(scene.cells)[:1], *(held.spot for held in listed[:1] if held.reaches_exit)])["rows"],
        "left_out": left_out(scene),
        "heading": heading(playback, scene),
        "owners": [
            {
                "state": it.state,
                "instance": it.instance,
                "static": it.is_static,
                "marks": _marks([it.spot], edges=sorted(keys[arrow] for arrow in it.arrows)),
            }
            for it in scene.owners
        ],
        "more_owners": scene.more_owners,
        "instances": [
            {"name": name, "marks": _marks([spot]), "held": held} for (name, spot), held in instances.items()
        ],
        "more_active": scene.has_more_active or len(listed) < len(scene.active),
        "calls": [
            {
                "function": call.function,
                "line": call.span.line,
                "marks": {"spans": views.offsets([call.span])},
                "locals": [
                    {"name": it.name, "value": it.value, "marks": _marks([Spot(it.box, 0) if it.box else None])}
                    for it in call.locals
                ],
            }
            for call in scene.calls
        ],
        "more_calls": scene.more_calls,
    }


def _marks(spots: Iterable[Spot | None], **others: Any) -> View:
    """The first spot's box is the one that is meant."""
    drawn = [spot for spot in spots if spot]
    return {"box": drawn[0].box if drawn else None, "rows": [row_key(spot) for spot in drawn], **others}
