"""A query, its automaton and its goals, as the JSON that the browser draws. Nodes and edges go by their ids."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dflearn import limits
from dflearn.coverage.goals import Goal, PairedGoal, PatternGoal
from dflearn.coverage.measure import Coverage, Suite
from dflearn.fql.query import Query
from dflearn.ir.analysis.steps import Location, Step
from dflearn.runtime.trace import Listener
from dflearn.views import words
from dflearn.views.automaton import extent, markings
from dflearn.views.run_reports import reason_text, witness_text
from dflearn.views.widgets.explorer import focus, views
from dflearn.views.widgets.explorer.views import View

_MOST_FILTERS = 200
_DETAIL_WIDTH = 200


def marks(parts: Iterable[Step | Location]) -> View:
    """What stands for them in the automaton and in the source."""
    parts = sorted(set(parts), key=lambda part: part.id)
    steps = [part for part in parts if isinstance(part, Step)]
    places = [part for part in parts if isinstance(part, Location)]
    shown = [step.source for step in steps] or places
    return {
        "edges": [step.id for step in steps],
        "nodes": [place.id for place in places],
        "spans": views.offsets(place.span for place in shown if not place.is_exit),
    }


def steps(query: Query) -> list[View]:
    places = (step.source for step in query.automaton.steps)
    return [{"node": place.id, "line": place.span.line, "span": list(place.span[:2])} for place in places]


def filters(query: Query, text: str) -> list[View]:
    """Each `span` is in `text`, which may start with other white space than the query did when it was first read."""
    shift = _indent(text) - _indent(query.source.text)
    marked, found = markings(query), []
    for written in query.filters[:_MOST_FILTERS]:
        selection = written.selection
        view = {"text": written.text, "span": [written.span.start + shift, written.span.end + shift]}
        view |= marks([*selection.steps, *selection.places]) | {"extent": extent(selection)}
        if not written.is_part:
            marking = marked[written.text, selection]
            view |= {"letter": marking.letter, "hue": marking.hue}
        found.append(view)
    return found


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def marked_by(goal: Goal) -> tuple[Step | Location, ...]:
    assert isinstance(goal, PatternGoal | PairedGoal)
    return goal.marked


def table(goals: Sequence[Goal]) -> View:
    listed = [{"name": goal.name} | marks(marked_by(goal)) for goal in goals[: views.MOST_GOALS]]
    return {"goals": listed, "unlisted": len(goals) - len(listed)}


def detail(coverage: Coverage, goal: Goal, numbers: Sequence[int]) -> str:
    """Its tests, or why it has none. `numbers` are those of the coverage's runs."""
    if goal in coverage.met:
        said = focus.covered_by(coverage, goal, numbers)
    else:
        said = witness_text(coverage, goal, "\n") or reason_text(coverage, goal)
    return words.clipped(said, _DETAIL_WIDTH)


def taken(query: Query, test: str) -> list[Step]:
    letters: set[object] = set()
    query.runner.run(test, limits.STEPS, Listener(probed=letters.add))
    return [step for step in query.automaton.steps if step.id in letters]


def suite(found: Suite, coverage: Coverage) -> View:
    own = replace(coverage, runs=found.runs)
    fewest = "No fewer would do." if found.smallest else "It is not known whether fewer would do."
    tests = [{"text": run.trace.test, "adds": len(added)} for run, added in zip(found.runs, own.additions, strict=True)]
    text = f"{words.counted(len(tests), 'test')}: {own.figure}."
    return {"tests": tests, "text": f"{text} {fewest}" if tests else text}
