"""Making mutants and running tests on them. Run as `python benchmarks/mutating.py`."""

from functools import partial

from measuring import seconds, table

import dflearn
from dflearn.topics.mutation.behaviour import Original
from dflearn.topics.mutation.killing import KillRow, kill
from dflearn.topics.mutation.mutants import mutants

TESTS = 20


def row(name: str) -> str:
    subject = dflearn.example(name).subject
    assert subject.source
    tests, made = subject.sample_tests(TESTS), mutants(subject)

    def killed() -> list[KillRow]:
        original = Original(subject)
        return kill(original, made, [original.expected(test) for test in tests])

    fates = killed()
    reaching = sum(fate.reached.bit_count() for fate in fates) / (len(made) * len(tests))
    endless = sum(fate.difference.kind == "endless" for fate in fates if fate.difference)
    making = seconds(partial(mutants, subject), 2)
    running = seconds(killed, 2)
    return (
        f"{name} | {len(subject.source.lines)} | {len(made)} | {endless} | {len(tests)} | {reaching:.0%} "
        f"| {making:.2f} s | {running:.2f} s | {(making + running) / len(made) * 1000:.0f} ms"
    )


if __name__ == "__main__":
    table(
        "Example | Lines | Mutants | Endless | Tests | Tests that reach a mutant | Making | Running | For each mutant",
        [row(name) for name in ("gcd", "sort", "triangle", "ranking", "controller")],
    )
