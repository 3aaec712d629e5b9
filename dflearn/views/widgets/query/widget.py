"""The query widget's state, and its answers to the browser."""

from collections.abc import Iterable
from functools import partial

from dflearn.coverage.goals import Goal
from dflearn.coverage.measure import Coverage, Measured, Suite
from dflearn.coverage.verdicts import Blocked, Infeasible
from dflearn.errors import DflearnError
from dflearn.feasibility.verdict_cache import VerdictCache
from dflearn.feasibility.work import Steps
from dflearn.files import with_plain_line_ends
from dflearn.subject import Subject
from dflearn.views import html, run_reports, words
from dflearn.views.automaton import AutomatonFigure
from dflearn.views.widgets import as_code
from dflearn.views.widgets.explorer import focus
from dflearn.views.widgets.explorer import views as shared
from dflearn.views.widgets.explorer.coverage_widget import FIRST_QUERY, CoverageWidget, part
from dflearn.views.widgets.explorer.run_cache import ListedTest
from dflearn.views.widgets.explorer.views import View
from dflearn.views.widgets.query import views


class QueryWidget(CoverageWidget):
    """It always has a good query: the last one. The browser keeps what is being typed."""

    script = "views/widgets/static/query/main.js"
    styles = (*CoverageWidget.styles, "views/widgets/static/query/query.css")

    query_view = part()
    suite_view = part()

    def __init__(self, subject: Subject, text: str = "", tests: Iterable[str] = (), budget: float = 1) -> None:
        text = text.rstrip() or FIRST_QUERY
        subject.query(text)
        super().__init__(subject, text, budget)
        self._function: str | None = None
        self._dot = ""
        self._suite: tuple[VerdictCache, Suite] | None = None
        self._improving: VerdictCache | None = None
        footer = f"A node has the number of its line. {words.left_out(self.subject)}".strip()
        self.program_view = shared.plain_program(self.subject) | {"footer": footer}
        self._add_given(tests)
        self.set_query(text)

    @property
    def text(self) -> str:
        """The last good query."""
        return self._runs.criterion

    @property
    def suite(self) -> list[str] | None:
        """The tests that `generate` found for this query, once it has."""
        found = self._found_suite()
        return None if found is None else [run.trace.test for run in found.runs]

    def _choose_query(self, text: str) -> None:
        text = with_plain_line_ends(text)
        query = self.subject.query(text)
        self._runs.choose(text)
        self._query, self._wants_suite = query, False
        self._shown = self._runs.goals[: shared.MOST_GOALS]
        self._select(None)
        self.query_view = {"text": text, "filters": views.filters(query, text), "notes": list(query.notes)}
        self.table_view = views.table(self._runs.goals)
        self._show(self._function)
        self._decide()

    def generate(self) -> None:
        """Looks for a smallest suite in the background. It is in `suite` after `wait()`."""
        with self._changing():
            self._wants_suite = True
            self._search.decide(self._runs.goals)
            if not self._found_suite():
                self._search.submit(partial(self._generating, self._runs.analyser.feasibility))

    def stop(self) -> None:
        """If the solver was already making a suite smaller, the best one so far is kept."""
        if (cache := self._runs.analyser.feasibility) is self._improving:
            self._suite = cache, cache.suite_so_far(())
        super().stop()

    def still(self) -> str:
        figure = AutomatonFigure(self.subject, self._query, self._function)
        return figure._repr_html_() + html.printed(run_reports.coverage(self.subject, self.coverage))

    def on_generate(self) -> None:
        self.generate()

    def on_add_suite(self) -> None:
        for test in self.suite or ():
            self._add(test)

    def on_remove_test(self, number: int) -> None:
        if self._cases.pop(number, None) and isinstance(self._selected, ListedTest) and self._selected.number == number:
            self._select(None)

    def on_select_test(self, number: int | None) -> None:
        self._select(self._cases.get(number or 0))

    def on_select(self, key: int | None) -> None:
        """`key` is a goal's place in the list."""
        goal = None if key is None or key >= len(self._shown) else self._shown[key]
        self._select(None if goal is self._selected else goal)
        if goal and self._function not in (None, goal.nodes[0].function, goal.function):
            self._show(goal.function)

    def on_show_function(self, name: str | None) -> None:
        """None stands for all of them."""
        self._show(name)

    def _reset(self) -> None:
        self._list_given_tests()
        self._choose_query(self._given_criterion)

    def _code(self) -> str:
        return as_code.opening(self.subject, "query", self.text, self.tests)

    def _select(self, chosen: Goal | ListedTest | None) -> None:
        self._selected = chosen
        self._marks = views.marks(views.marked_by(chosen) if isinstance(chosen, Goal) else ())
        if isinstance(chosen, ListedTest) and isinstance(self._runs.measured(chosen.text), Measured):
            self._marks = views.marks(views.taken(self._query, chosen.text))

    def _show(self, function: str | None) -> None:
        """The picture has no marks, so it changes only if the automaton does. One too large gives way to the entry."""
        figure = AutomatonFigure(self.subject, self._query, function, compact=True)
        view: View = {
            "function": function or self.subject.entry,
            "all": not function,
            "steps": views.steps(self._query),
        }
        try:
            view["svg"] = self.graph_view["svg"] if figure.dot == self._dot else figure.svg
            self._dot = figure.dot
        except DflearnError as error:
            if function is None and not self.graph_view:
                return self._show(self.subject.entry)
            view |= {"svg": "", "error": str(error)}
            self._dot = ""
        self._function, self.graph_view = function, view
        return None

    def _found_suite(self) -> Suite | None:
        cache, found = self._suite or (None, None)
        return found if cache is self._runs.analyser.feasibility else None

    def _generating(self, cache: VerdictCache) -> Steps[None]:
        if not self._found_suite():
            self._improving = cache
            self._suite = cache, (yield from cache.generating((), self._budget))
            self._improving = None

    def _publish(self, cases: list[ListedTest], coverage: Coverage, numbers: list[int], unknown: str) -> None:
        details = [views.detail(coverage, goal, numbers) for goal in self._shown]
        self.results_view = shared.results(self._runs, cases, coverage, self._shown) | {"details": details}
        if found := self._found_suite():
            self.suite_view = views.suite(found, coverage)
        else:
            self.suite_view = {"searching": self._wants_suite and self._search.state == "running"}
        chosen = self._selected
        self.run_view = {"number": chosen.number} if isinstance(chosen, ListedTest) else {}
        if isinstance(chosen, Goal):
            self.focus_view = self._marks | self._about_goal(chosen, coverage, numbers, unknown)
        else:
            self.focus_view = self._marks | self._about_test(chosen, coverage) if chosen else {}

    def _about_goal(self, goal: Goal, coverage: Coverage, numbers: list[int], unknown: str) -> View:
        view = {"title": goal.name, "text": f"A test must {goal.description}.", "key": self._shown.index(goal)}
        view |= focus.verdict(coverage, goal, numbers, unknown)
        if isinstance(verdict := coverage.verdicts.get(goal), Infeasible | Blocked):
            return view | {"clash": shared.offsets(verdict.spans)}
        return view | ({"offer": "add", "witnesses": coverage.witnesses(goal)} if view["status"] == "feasible" else {})

    def _about_test(self, case: ListedTest, coverage: Coverage) -> View:
        measured = self._runs.measured(case.text)
        if isinstance(measured, DflearnError):
            return {"title": f"t{case.number}", "text": str(measured)}
        covers = f"Alone it covers {words.counted(len(coverage.met_by([measured])), 'goal')}."
        said = ["The edges that it takes are marked.", shared.not_counted(measured) or covers, measured.trace.fault]
        return {"title": f"t{case.number}", "text": " ".join(str(sentence) for sentence in said if sentence)}
