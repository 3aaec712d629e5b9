"""A new test in the explorer, beside one layout of its graph. Run as `python benchmarks/explorer.py`."""

import json

from measuring import seconds, table

import dflearn
from dflearn.views.figure import Figure
from dflearn.views.widgets.explorer import Explorer

TESTS = 5


def row(name: str, scope: str = "function") -> str:
    """Each try adds a test that the explorer has not seen, and encodes the parts that would go to the browser."""
    subject = dflearn.example(name, scope=scope).subject
    first, *others = subject.sample_tests(TESTS + 1)
    explorer = Explorer(subject, [first])
    explorer.wait()
    explorer.observe(lambda change: json.dumps(change.new))
    tests = iter(others)
    adding = seconds(lambda: explorer.add_test(next(tests)), len(others))
    layout = seconds(lambda: Figure(subject, subject.entry, compact=True).svg)
    return (
        f"{name}, {scope} scope | {explorer.coverage.total} | {adding * 1000:.1f} ms | {layout * 1000:.1f} ms "
        f"| {adding / layout:.2f}×"
    )


if __name__ == "__main__":
    table(
        "Example | Goals | A new test | One layout | Against the layout",
        [row("savings"), row("list"), row("controller", "program")],
    )
