"""What the static baseline knows at one point of a function, by access paths."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dflearn.ir.values import Variable
from dflearn.topics.objects.ways import Way

Path = tuple[Variable | str, ...]
"""A variable, and then members and "*". It is empty if it is not one cell."""
LONGEST_PATH = 9


class Location(NamedTuple):
    """Some memory, by the ways that lead to it. It `is_local` if it is gone when the function returns."""

    ways: frozenset[Way] = frozenset()
    path: Path = ()
    is_local: bool = False

    def further(self, step: str) -> Path:
        return (*self.path, step) if 0 < len(self.path) < LONGEST_PATH else ()


class Access(NamedTuple):
    site: int
    ways: frozenset[Way]
    path: Path


@dataclass(frozen=True)
class Facts:
    """`written` are the paths that every way here has defined. `pointers` has the ways to what each local points to."""

    definitions: frozenset[Access] = frozenset()
    uses: frozenset[Access] = frozenset()
    written: frozenset[Path] = frozenset()
    pointers: Mapping[Variable, frozenset[Way]] = field(default_factory=dict)
    returned: frozenset[Way] = frozenset()

    def join(self, other: "Facts") -> "Facts":
        both = {it: ways | other.pointers.get(it, frozenset()) for it, ways in self.pointers.items()}
        return Facts(
            self.definitions | other.definitions,
            self.uses | other.uses,
            self.written & other.written,
            {**other.pointers, **both},
            self.returned | other.returned,
        )

    def using(self, accesses: Iterator[Access]) -> "Facts":
        exposed = [it for it in accesses if it.ways and it.path not in self.written]
        if not exposed:
            return self
        return replace(self, uses=self.uses | blurred(exposed, {it.path for it in self.definitions}))

    def defining(self, accesses: list[Access], surely: frozenset[Path]) -> "Facts":
        moved = self.moving({access.path for access in accesses})
        kept = (it for it in moved.definitions if it.path not in surely)
        return replace(moved, definitions=frozenset([*kept, *accesses]), written=moved.written | surely)

    def moving(self, pointers: set[Path]) -> "Facts":
        """A path through a pointer that may have changed no longer names the same cell."""
        written = frozenset(path for path in self.written if not _goes_through(path, pointers))
        return replace(self, definitions=blurred(self.definitions, pointers), written=written)


def merged(accesses: Iterable[Access]) -> frozenset[Access]:
    ways: dict[tuple[int, Path], frozenset[Way]] = {}
    for it in accesses:
        ways[it.site, it.path] = ways.get((it.site, it.path), it.ways) | it.ways
    return frozenset(Access(site, all, path) for (site, path), all in ways.items())


def _goes_through(path: Path, pointers: set[Path]) -> bool:
    return any(path[:length] in pointers for length in range(1, len(path)))


def blurred(accesses: Iterable[Access], pointers: set[Path]) -> frozenset[Access]:
    return frozenset(it._replace(path=()) if _goes_through(it.path, pointers) else it for it in accesses)
