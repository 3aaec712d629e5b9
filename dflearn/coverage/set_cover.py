"""The fewest sets that cover everything, by branch and bound. A set is an int with a bit for each element."""

from collections.abc import Sequence

from dflearn.flow.reaching import members

_MOST_BRANCHES = 30_000


def by_gain(sets: Sequence[int]) -> list[int]:
    """The indices of all the sets, each time the one that adds most. Ties go to the earlier."""
    order, covered, left = [], 0, list(range(len(sets)))
    while left and sets[best := max(left, key=lambda index: (sets[index] & ~covered).bit_count())] & ~covered:
        order.append(best)
        left.remove(best)
        covered |= sets[best]
    return order + left


def fewest(sets: Sequence[int]) -> tuple[list[int], bool]:
    """Indices of sets with the same union as all of them, and whether it is certain that no fewer will do.

    Of two sets that would serve, the earlier is preferred.
    """
    search = _Search(sets)
    search.branch(search.elements, [])
    chosen = search.best
    for position in range(len(chosen)):
        needed = sets[chosen[position]]
        for other in chosen[:position] + chosen[position + 1 :]:
            needed &= ~sets[other]
        chosen[position] = next(index for index, found in enumerate(sets) if found & needed == needed)
    return sorted(chosen), search.branches <= _MOST_BRANCHES


class _Search:
    """An element is here the set of the sets that hold it. One that comes free with another is dropped."""

    def __init__(self, sets: Sequence[int]) -> None:
        useful: list[int] = []
        for index in sorted(range(len(sets)), key=lambda index: -sets[index].bit_count()):
            if sets[index] and not any(sets[index] & sets[other] == sets[index] for other in useful):
                useful.append(index)
        holders: dict[int, int] = {}
        for index in useful:
            for element in members(sets[index]):
                holders[element] = holders.get(element, 0) | 1 << index
        self.elements: list[int] = []
        for held in sorted(set(holders.values()), key=lambda held: (held.bit_count(), held)):
            if not any(rarer & held == rarer for rarer in self.elements):
                self.elements.append(held)
        self.best = useful
        self.branches = 0

    def branch(self, uncovered: list[int], chosen: list[int]) -> None:
        if not uncovered:
            self.best = min(self.best, chosen, key=len)
            return
        self.branches += 1
        uncovered = sorted(uncovered, key=int.bit_count)
        if len(chosen) + _apart(uncovered) >= len(self.best):
            return
        tried = 0
        for index in sorted(members(uncovered[0]), key=lambda index: -sum(held >> index & 1 for held in uncovered)):
            rest = [held & ~tried for held in uncovered if not held >> index & 1]
            if all(rest):
                self.branch(rest, [*chosen, index])
            if self.branches > _MOST_BRANCHES:
                return
            tried |= 1 << index


def _apart(elements: list[int]) -> int:
    """How many of the elements share no set, and so need one each."""
    used = count = 0
    for held in elements:
        if not held & used:
            used, count = used | held, count + 1
    return count
