"""The hidden versions of a `faults` question: reading the instructor's, choosing mutants, and finding their tests."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from random import Random

from dflearn.coverage.set_cover import fewest
from dflearn.errors import DflearnError
from dflearn.source import Source
from dflearn.topics.mutation.behaviour import Expected, Original
from dflearn.topics.mutation.killing import kill
from dflearn.topics.mutation.mutants import Mutant
from dflearn.views.words import clipped

_EDIT = re.compile(r"\s*(?:line\s*)?([0-9]{1,6})\s*:(.*)", re.IGNORECASE)
_TRIED_FOR_EACH = 12


@dataclass(frozen=True)
class Version:
    """`exposers` is a set of the tests that were tried: bit i stands for test i."""

    text: str
    exposers: int


def edited(source: Source, edit: str) -> str:
    """The program with one line replaced, as `7: if (a > 0)` says."""
    if not (found := _EDIT.fullmatch(edit.rstrip())):
        raise DflearnError("Write a line's number, a colon and its new text on one line, as in '7: if (a > 0)'.")
    lines = list(source.lines)
    if not 1 <= (number := int(found[1])) <= len(lines):
        raise DflearnError(f"The program has no line {number}.")
    old = lines[number - 1]
    lines[number - 1] = old[: len(old) - len(old.lstrip())] + found[2].strip()
    return "\n".join(lines) + "\n"


def changes(source: Source, text: str) -> Iterator[tuple[range, str]]:
    """Each stretch of the program's lines that a version changes, with what happens to it. Spacing is no change."""
    old, new = (
        [(n, " ".join(line.split())) for n, line in enumerate(lines, 1) if line.strip()]
        for lines in (source.lines, text.split("\n"))
    )
    matcher = SequenceMatcher(None, [line for _, line in old], [line for _, line in new], autojunk=False)
    for how, start, end, new_start, new_end in matcher.get_opcodes():
        was, now = (
            clipped(" ".join(line for _, line in part), 200) for part in (old[start:end], new[new_start:new_end])
        )
        if how == "insert":
            yield range(0), f"'{now}' is added {f'after line {old[start - 1][0]}' if start else 'at the top'}"
        elif how != "equal":
            lines = range(old[start][0], old[end - 1][0] + 1)
            place = f"line {lines[0]}" if len(lines) == 1 else f"lines {lines[0]}–{lines[-1]}"
            yield lines, f"on {place}, '{was}' " + (f"becomes '{now}'" if now.strip(";") else "is left out")


def written(original: Original, text: str, runs: Sequence[Expected]) -> Version:
    """A version that the instructor wrote, once it is known that some test exposes it."""
    version = original.version(text)
    if not original.takes_the_same_inputs(version):
        raise DflearnError("It must take the same inputs as the program.")
    if not (exposers := sum(1 << index for index, run in enumerate(runs) if original.exposes(run, version))):
        raise DflearnError(
            f"None of {len(runs):,} tests exposes it, so it may be equivalent to the program."
            " If you know a test that does, list it in tests."
        )
    return Version(text, exposers)


def chosen(
    original: Original,
    mutants: Sequence[Mutant],
    runs: Sequence[Expected],
    count: int,
    random: Random,
    beside: Sequence[Version],
    most: int,
) -> list[Version]:
    """Up to `count` mutants that `most` tests can expose, with those `beside` them, and with no fault of the program's.

    Those that fewer tests expose come first, and those on a line of their own. No two have the same tests.
    """
    clean = sum(1 << index for index, run in enumerate(runs) if not run.behaviour.fault)
    sample = random.sample(list(mutants), min(len(mutants), _TRIED_FOR_EACH * count))
    rows = kill(original, sample, runs, matrix=True)
    found = [(row.mutant, Version(row.mutant.text, row.killers & clean)) for row in rows if row.killers & clean]
    found.sort(key=lambda each: each[1].exposers.bit_count() * 4 // (clean.bit_count() + 1))
    taken: dict[Mutant, Version] = {}
    for may_share_a_line in (False, True):
        for mutant, version in found:
            others = [*beside, *taken.values()]
            is_new = all(version.exposers != other.exposers for other in others)
            is_apart = may_share_a_line or all(mutant.line != other.line for other in taken)
            if len(taken) < count and is_new and is_apart and len(exposing([*others, version], len(runs))) <= most:
                taken[mutant] = version
    return [taken[mutant] for mutant in sorted(taken, key=lambda mutant: mutant.id)]


def exposing(versions: Sequence[Version], tests: int) -> list[int]:
    """The indices of the fewest tests that expose all the versions."""
    exposed = [sum((each.exposers >> test & 1) << n for n, each in enumerate(versions)) for test in range(tests)]
    return fewest(exposed)[0]
