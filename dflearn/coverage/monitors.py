"""Watches a run for the patterns of a query, in time linear in its length and in memory that does not grow."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from dflearn.coverage.goals import PatternGoal
from dflearn.coverage.matcher import Matcher, Wanted
from dflearn.coverage.patterns import At, Pattern
from dflearn.ir.analysis.steps import Location
from dflearn.runtime.trace import Listener, Trace
from dflearn.runtime.translation.probes import Letter, Probes

_MOST_BITS_KEPT = 200_000_000
_BITS_PER_MOVE = 1_000


@dataclass(eq=False, slots=True)
class _State:
    """`moves` has those that have been worked out. It is `broken` if no way on can match `passing`."""

    bits: int
    broken: bool
    moves: "dict[Letter, _State]" = field(default_factory=dict)


class Monitors:
    """All the goals share one `passing`, or have none."""

    def __init__(self, probes: Probes, goals: Sequence[PatternGoal], passing: Pattern | None) -> None:
        self.probes = probes
        self.goals = goals
        self.passing = passing
        wanted = [Wanted(goal.pattern, goal.to_the_end) for goal in goals]
        self._matcher = Matcher([*wanted, *([Wanted(passing, True)] if passing else [])])
        self._start_of_passing = self._matcher.ends[len(goals) - 1] + 1 if goals else 0
        self._states: dict[int, _State] = {}
        self._room = _MOST_BITS_KEPT
        self._holding: dict[Letter, int] = {}

    def can_hold(self, place: Location, atom: At) -> bool:
        """False where the predicate has no meaning."""
        return not atom.predicate or atom.predicate in self.probes.predicates[place]

    @property
    def start(self) -> _State:
        return self._state(self._matcher.start)

    def move(self, state: _State, letter: Letter) -> _State:
        matcher, automaton = self._matcher, self.probes.automaton
        if self._room < 0:
            for known in self._states.values():
                known.moves.clear()
            self._states, self._holding, self._room = {}, {}, _MOST_BITS_KEPT
        if isinstance(letter, int):
            bits = matcher.after_step(state.bits, matcher.taking(automaton.steps[letter]))
        else:
            place = automaton.locations[letter[0] or 0]
            if letter not in self._holding:
                truths = dict(zip(self.probes.predicates[place], letter[1:], strict=True))
                holding = matcher.holding(place, lambda it: not it.predicate or truths.get(it.predicate) is it.wanted)
                self._holding[letter], self._room = holding, self._room - len(matcher.atoms)
            bits = matcher.after_visit(state.bits, place, self._holding[letter])
        self._room -= _BITS_PER_MOVE
        state.moves[letter] = after = self._state(bits)
        return after

    def matched(self, state: _State) -> list[bool]:
        """For each goal, and then for `passing`, whether a run that ends in this state matches it."""
        return self._matcher.matched(state.bits)

    def _state(self, bits: int) -> _State:
        if (state := self._states.get(bits)) is None:
            state = self._states[bits] = _State(bits, bool(self.passing) and not bits >> self._start_of_passing)
            self._room -= len(self._matcher.atoms)
        return state


class Monitoring:
    """One run."""

    def __init__(self, monitors: Monitors) -> None:
        self._monitors = monitors
        self._state = monitors.start
        self._broken_by: Letter | None = None
        self.listener = Listener(probed=self._heard)

    def _heard(self, letter: Letter) -> None:
        if self._broken_by is None:
            self._state = state = self._state.moves.get(letter) or self._monitors.move(self._state, letter)
            if state.broken:
                self._broken_by = letter

    def outcome(self, trace: Trace) -> tuple[frozenset[PatternGoal], str]:
        """The goals that the run met, or else why it earns nothing. A run that the step limit cuts has no end."""
        monitors, has_ended = self._monitors, not trace.fault or trace.fault.kind != "step-limit"
        matched = monitors.matched(self._state)
        if monitors.passing and not (has_ended and matched[-1]):
            return frozenset(), self._breach(has_ended)
        met = zip(monitors.goals, matched, strict=False)
        return frozenset(goal for goal, is_met in met if is_met and (has_ended or not goal.to_the_end)), ""

    def _breach(self, has_ended: bool) -> str:
        automaton, letter = self._monitors.probes.automaton, self._broken_by
        if isinstance(letter, int):
            return f"it breaks 'passing' at {automaton.steps[letter].name}"
        if letter:
            return f"it breaks 'passing' at {automaton.locations[letter[0] or 0].name}"
        return "it ends before 'passing' is matched" if has_ended else "it never ends, so 'passing' is not matched"
