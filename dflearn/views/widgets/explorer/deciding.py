"""Deciding goals in the background, so that the kernel stays free for the student."""

import atexit
from collections.abc import Callable, Sequence
from threading import Event, Thread

from dflearn.coverage.goals import Goal
from dflearn.coverage.verdicts import Infeasible
from dflearn.errors import DflearnError
from dflearn.feasibility.verdict_cache import VerdictCache

_BATCH_SECONDS = 0.25
_EXIT_SECONDS = 5


class Deciding:
    """One request to a judge, whose `verdicts` fill up. `report` is called a few times a second, and at the end.

    The request begins when the one that it comes `after` has ended. Its threads never print or log, since a
    notebook would show that under whichever cell is running. `then` is more work for the solver's thread. It gets
    the event that says when to stop.
    """

    def __init__(
        self,
        judge: VerdictCache,
        goals: Sequence[Goal],
        budget: float,
        report: Callable[[], None],
        after: "Deciding | None",
        then: Callable[[Event], None] | None = None,
    ) -> None:
        self._judge, self._budget, self._report, self._after = judge, budget, report, after
        self._goals = judge.undecided(goals, budget)
        self._then = then
        self._stop, self._reported = Event(), Event()
        self.state = "running" if self._goals or then else "done"
        """Also "stopped", as soon as that is asked for."""
        self.error = ""

    def start(self) -> None:
        if self.state == "running" or (self._after and not self._after.wait(0)):
            atexit.register(self._exit)
            Thread(target=self._supervise, name="dflearn verdicts", daemon=True).start()
        else:
            self._after = None
            self._reported.set()

    def stop(self) -> None:
        if self.state == "running":
            self.state = "stopped"
            self._stop.set()

    def wait(self, seconds: float | None = None) -> bool:
        return self._reported.wait(seconds)

    def _supervise(self) -> None:
        """The solver may be silent for long, so it has a thread of its own, and this one keeps time."""
        try:
            if self._after:
                self._after.wait()
                self._after = None
            solver = Thread(target=self._solve, name="dflearn solver", daemon=True)
            solver.start()
            solver.join(_BATCH_SECONDS)
            while solver.is_alive():
                self._report()
                solver.join(_BATCH_SECONDS)
            if self.state == "running":
                self.state = "done"
            self._report()
        finally:
            atexit.unregister(self._exit)
            self._reported.set()

    def _solve(self) -> None:
        """Declared goals come last, since a test for one of them is an error, which ends the request."""
        declared = {goal for goal in self._goals if isinstance(self._judge.verdicts[goal], Infeasible)}
        try:
            for are_declared in (False, True):
                if self.state == "running":
                    goals = [goal for goal in self._goals if (goal in declared) == are_declared]
                    self._judge.decide(goals, self._budget, stop=self._stop)
            if self._then and self.state == "running":
                self._then(self._stop)
        except DflearnError as error:
            self.error = str(error)
        except Exception as error:
            self.error = f"This is a bug in dflearn. Deciding the goals failed with {error!r}."

    def _exit(self) -> None:
        """Python can crash if it ends while another thread is inside Z3."""
        self.stop()
        self.wait(_EXIT_SECONDS)
