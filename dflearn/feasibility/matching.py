"""The condition under which a run in a formula matches a pattern: the pattern's matcher, run over terms.

A formula shows only some rounds of a loop. A match goes once through each atom outside repetitions, so if there are
enough sample rounds, those atoms can all be required to match in them. What is left for the unseen rounds is
found by following the automaton's paths.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from dflearn.coverage.goals import PatternGoal
from dflearn.coverage.matcher import Matcher, Wanted
from dflearn.coverage.monitors import Monitors
from dflearn.coverage.patterns import At, Chain, Pattern, Repeat, Take, length
from dflearn.feasibility.symbolic.formula import Formula, Moment, Unseen, Visit
from dflearn.feasibility.terms import Term
from dflearn.flow.reaching import members
from dflearn.ir.analysis.steps import Step

State = dict[int, Term]
"""For each atom, the condition under which it can match next."""
_MOST_ROUNDS = 3


def rounds_needed(goals: Sequence[PatternGoal]) -> int:
    """How many sample rounds of a loop each goal gets. If the end of the run matters, one is for that."""
    needs = (length(goal.pattern) + (goal.to_the_end or goal.passing is not None) for goal in goals)
    return max(2, min(max(needs, default=0), _MOST_ROUNDS))


class Matching:
    def __init__(self, formula: Formula, monitors: Monitors, rounds: int) -> None:
        self._formula = formula
        self._monitors = monitors
        self._rounds = rounds
        self._passes: list[Term] | None = None
        self._known: dict[tuple[PatternGoal, bool], Term] = {}
        self.work = 0

    def meets(self, goal: PatternGoal, mind_faults: bool) -> Term:
        ends_matter = goal.to_the_end or goal.passing is not None
        key = goal, mind_faults or ends_matter
        if key not in self._known:
            self._known[key] = self._at_an_end(goal) if ends_matter else self._on_the_way(goal, mind_faults)
        return self._known[key]

    def _on_the_way(self, goal: PatternGoal, mind_faults: bool) -> Term:
        formula, terms = self._formula, self._formula.terms
        shown = length(goal.pattern) if length(goal.pattern) <= self._rounds else self._rounds - 1
        is_local = _is_local(goal.pattern, self._monitors.probes.automaton.all_steps)
        run = _Run(formula, self._monitors, Wanted(goal.pattern, True), shown, is_local)
        found = [run.matched]
        for moment in chain(formula.history, formula.aside if is_local else ()):
            if moment.event and (now := run.advance(moment)) is not terms.false:
                found.append(terms.and_(moment.guard, now, moment.alive if mind_faults else terms.true))
        self.work += run.work
        return terms.or_(*found)

    def _at_an_end(self, goal: PatternGoal) -> Term:
        terms = self._formula.terms
        ways = [[terms.and_(it.guard, it.alive) for it in self._formula.history if _may_end(it)]]
        ways.append(self._at_each_end(Wanted(goal.pattern, goal.to_the_end), self._rounds - 1))
        if goal.passing:
            self._passes = self._passes or self._at_each_end(Wanted(goal.passing, True), 0)
            ways.append(self._passes)
        return terms.or_(*(terms.and_(*together) for together in zip(*ways, strict=True)))

    def _at_each_end(self, wanted: Wanted, shown: int) -> list[Term]:
        run = _Run(self._formula, self._monitors, wanted, shown, is_local=False)
        found = []
        for moment in self._formula.history:
            matched = run.advance(moment) if moment.event else run.matched
            found += [matched] if _may_end(moment) else []
        self.work += run.work
        return found


def _may_end(moment: Moment) -> bool:
    return moment.event is None or (isinstance(moment.event, Unseen) and moment.event.is_call)


def _is_local(pattern: Pattern, all_steps: frozenset[Step]) -> bool:
    """Whether all that it asks for happens at one moment of one call, so that any activation can show it.

    The activations that are set aside come after the whole history, so nothing before that moment may matter.
    """
    if not isinstance(pattern, Chain) or pattern.parts[:1] != (Repeat(Take(all_steps)),):
        return False
    parts = pattern.parts[1:]
    conditions = [part for part in parts if isinstance(part, At)]
    taken = [index for index, part in enumerate(parts) if isinstance(part, Take)]
    if len(conditions) + min(len(taken), 1) < len(parts):
        return False
    if not taken:
        return len({condition.places for condition in conditions}) == 1 and len(conditions[0].places) == 1
    step, before, after = parts[taken[0]], conditions[: taken[0]], conditions[taken[0] :]
    calls = isinstance(step, Take) and any(it.kind == "call" for it in step.steps)
    stays = not (after and calls) and all(condition.follows_a_step for condition in after)
    return stays and not any(place.is_exit for condition in before for place in condition.places)


class _Run:
    """The last `shown` atoms outside repetitions never match in unseen rounds. Nor in calls, if it `is_local`."""

    def __init__(self, formula: Formula, monitors: Monitors, wanted: Wanted, shown: int, is_local: bool) -> None:
        self._terms = formula.terms
        self._monitors = monitors
        self._matcher = matcher = Matcher([wanted])
        once = sorted(matcher.once, key=lambda position: isinstance(matcher.atoms[position], Take))
        chosen = once if shown >= length(wanted.pattern) else once[len(once) - shown :]
        self._shown = sum(1 << position for position in chosen)
        self._is_local = is_local
        self._end = matcher.ends[0]
        self._state: State = dict.fromkeys(members(matcher.start), self._terms.true)
        self._idle: set[Step] = set()
        """The steps that are known to leave the state as it is."""
        self._explored: dict[tuple[Unseen, int], tuple[int, int]] = {}
        self.work = 0

    @property
    def matched(self) -> Term:
        return self._state.get(self._end, self._terms.false)

    def advance(self, moment: Moment) -> Term:
        """Gives the condition under which the pattern is matched at, or within, this moment."""
        terms, event, within = self._terms, moment.event, self._terms.false
        if isinstance(event, Step):
            if event in self._idle:
                return self.matched
            taking, matcher = self._matcher.taking(event), self._matcher
            after = self._spread((matcher.after_step(1 << n, taking), when) for n, when in self._state.items())
        elif isinstance(event, Visit):
            after = self._visited(event)
        else:
            assert event
            reach = [(*self._through(event, position), when) for position, when in self._state.items()]
            after = self._spread((arriving, when) for arriving, _, when in reach)
            within = terms.or_(*(when for _, seen, when in reach if seen >> self._end & 1 and event.is_call))
        before, self.work = self._state, self.work + len(after) + 1
        if after != before:
            both = ((n, after.get(n, terms.false), before.get(n, terms.false)) for n in before | after)
            merged = ((n, terms.ite(moment.guard, new, old)) for n, new, old in both)
            self._state, self._idle = {n: when for n, when in merged if when is not terms.false}, set()
        elif isinstance(event, Step):
            self._idle.add(event)
        return within if isinstance(event, Unseen) else after.get(self._end, terms.false)

    def _spread(self, found: Iterator[tuple[int, Term]]) -> State:
        ways: dict[int, list[Term]] = defaultdict(list)
        for positions, when in found:
            for position in members(positions) if when is not self._terms.false else ():
                ways[position].append(when)
        return {position: self._terms.or_(*whens) for position, whens in ways.items()}

    def _visited(self, visit: Visit) -> State:
        terms, matcher, state = self._terms, self._matcher, dict(self._state)
        holds: State = {}
        for position in members(matcher.holding(visit.place, lambda atom: True)):
            atom = matcher.atoms[position]
            assert isinstance(atom, At)
            holds[position] = visit.truths.get(
                (atom.predicate, atom.wanted), terms.false if atom.predicate else terms.true
            )
        newest = self._state
        for _ in holds:
            passed = ((matcher.follow(1 << n), terms.and_(when, holds[n])) for n, when in newest.items() if n in holds)
            newest = self._spread(passed)
            state |= {n: terms.or_(state.get(n, terms.false), when) for n, when in newest.items()}
        return {n: when for n, when in state.items() if matcher.leaving(1 << n, visit.place)}

    def _through(self, unseen: Unseen, position: int) -> tuple[int, int]:
        """The atoms that can be next after the unseen steps, and at any time during them."""
        if (unseen, position) not in self._explored:
            matcher, can_hold = self._matcher, self._monitors.can_hold
            never = self._shown if self._is_local or not unseen.is_call else 0
            arriving, seen = matcher.explore(unseen.start, 1 << position, unseen.steps, can_hold, never)
            after = arriving[unseen.end]
            if unseen.is_call:
                holding = matcher.holding(unseen.end, lambda atom: can_hold(unseen.end, atom))
                after = matcher.after_visit(after, unseen.end, holding & ~never)
            self._explored[unseen, position] = after, seen
            self.work += len(unseen.steps)
        return self._explored[unseen, position]
