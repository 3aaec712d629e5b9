"""Goals that take two evaluations of a decision, as those of MC/DC do. Different tests may make the two."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import combinations, islice, product
from math import prod

from dflearn.coverage.goals import Goal, PairedGoal
from dflearn.coverage.verdicts import Blocked, Feasible, Infeasible, Unknown, Verdict

Options = list[frozenset[Goal]]
"""The halves that each option of one goal still needs."""
_MOST_CHOICES = 16
_MOST_TRIES = 3_000


def singles(goals: Iterable[Goal]) -> tuple[Goal, ...]:
    """The goals, with each paired one replaced by its halves. One run can meet any of these."""
    found = (half for goal in goals for half in (goal.halves if isinstance(goal, PairedGoal) else (goal,)))
    return tuple(dict.fromkeys(found))


def completed(goals: Iterable[Goal], met: Collection[Goal]) -> frozenset[Goal]:
    """Those of the goals that are met, or whose two halves are."""
    return frozenset(goal for goal in goals if goal in met or shown_by(goal, met.__contains__))


def shown_by(goal: Goal, is_met: Callable[[Goal], bool]) -> tuple[Goal, Goal] | None:
    options = goal.options if isinstance(goal, PairedGoal) else ()
    return next(((first, second) for first, second in options if is_met(first) and is_met(second)), None)


def verdict_from_halves(goal: PairedGoal, verdict_of: Callable[[Goal], Verdict]) -> Verdict:
    if shown := shown_by(goal, lambda half: isinstance(verdict_of(half), Feasible)):
        first, second = (verdict.test for half in shown if isinstance(verdict := verdict_of(half), Feasible))
        return Feasible(first, None if second == first else second)
    obstacles: dict[Goal, Infeasible] = {}
    blocked: list[Blocked] = []
    for option in goal.options:
        ruled_out = {half: verdict for half in option if isinstance(verdict := verdict_of(half), Infeasible)}
        if not ruled_out:
            if not (behind := [verdict for half in option if isinstance(verdict := verdict_of(half), Blocked)]):
                return Unknown()
            blocked += behind
        elif obstacles.keys().isdisjoint(ruled_out):
            obstacles |= islice(ruled_out.items(), 1)
    if blocked:
        return blocked[0]
    if not obstacles:
        return Infeasible("No two evaluations differ in this condition and the outcome, and in no other.", goal.spans)
    (half, verdict), *others = obstacles.items()
    more = f" (or one of {len(others)} more that are infeasible too)" if others else ""
    return Infeasible(f"Showing it needs the evaluation {half.name}{more}. {verdict.reason}", verdict.spans)


def by_gain(runs: Sequence[frozenset[Goal]], goals: Collection[Goal]) -> list[int]:
    """The indices of the runs, each time the one that completes most goals, or else the first of the best two."""
    bits = {goal: 1 << index for index, goal in enumerate(singles(goals))}
    first = {sum(bits.get(goal, 0) for goal in met): index for index, met in reversed(list(enumerate(runs)))}
    options = (goal.options if isinstance(goal, PairedGoal) else ((goal, goal),) for goal in goals)
    unmet = [[bits[one] | bits[other] for one, other in found] for found in options]
    order: list[int] = []
    distinct, have = sorted(first, key=first.__getitem__), 0

    def gain(added: int) -> int:
        return sum(any(need & (have | added) == need for need in needs) for needs in unmet)

    while distinct:
        if not gain(best := max(distinct, key=gain)):
            tried = islice(combinations(distinct, 2), _MOST_TRIES)
            best, partner = max(tried, key=lambda two: gain(two[0] | two[1]), default=(0, 0))
            if not gain(best | partner):
                break
        order.append(first[best])
        distinct.remove(best)
        have |= best
        unmet = [needs for needs in unmet if not any(need & have == need for need in needs)]
    return order + sorted(set(range(len(runs))).difference(order))


def choices(
    goals: Sequence[Goal], available: Collection[Goal], have: Collection[Goal] = ()
) -> tuple[list[list[Goal]], bool]:
    """Ways to say which of the `available` singles to meet, so as to meet all the goals that they allow.

    What one `have`s already is left out. Those with fewest come first. Also gives whether there are no other ways.
    """
    plain = [goal for goal in goals if not isinstance(goal, PairedGoal) and goal in available and goal not in have]
    needs: list[Options] = [
        [frozenset(half for half in option if half not in have) for option in goal.options]
        for goal in goals
        if isinstance(goal, PairedGoal)
    ]
    needs = [[need for need in options if all(half in available for half in need)] for options in needs]
    groups = [_covers(group) for group in _related([options for options in needs if options])]
    order = {half: index for index, half in enumerate(singles(goals))}
    combined = islice(product(*(covers for covers, _ in groups)), _MOST_CHOICES)
    found = [list(dict.fromkeys([*plain, *sorted(frozenset().union(*it), key=order.__getitem__)])) for it in combined]
    return found, all(is_whole for _, is_whole in groups) and prod(len(it) for it, _ in groups) <= _MOST_CHOICES


def _related(needs: list[Options]) -> Iterator[list[Options]]:
    """The conditions of a decision are neighbours, and share halves only with each other."""
    group: list[Options] = []
    halves: set[Goal] = set()
    for options in needs:
        own = frozenset().union(*options)
        if group and halves.isdisjoint(own):
            yield group
            group = []
        group.append(options)
        halves |= own
    yield from [group] if group else []


def _covers(group: list[Options]) -> tuple[Options, bool]:
    """The least sets of halves that hold an option of each goal, smallest first, and whether the search ended."""
    found: dict[frozenset[Goal], None] = {}
    pending: list[frozenset[Goal]] = [frozenset()]
    for _ in range(_MOST_TRIES):
        if not pending:
            break
        chosen = pending.pop()
        if unmet := next((options for options in group if not any(need <= chosen for need in options)), None):
            pending += sorted((chosen | need for need in unmet), key=len)[:_MOST_TRIES][::-1]
        else:
            found[chosen] = None
    smallest = sorted(found, key=len)[: 10 * _MOST_CHOICES]
    least = [it for it in smallest if not any(other < it for other in smallest)]
    return least, not pending and len(smallest) == len(found)
