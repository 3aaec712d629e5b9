"""Short ways to run a program and to write down what is expected of it."""

from textwrap import dedent

import dflearn

_HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>"
_SHIFT = 3


def parsed(source, **options):
    """`source` starts with a line break, and the line after that counts as line 1."""
    return dflearn.parse(_HEADERS + dedent(source), **options)


def observed(source, *tests, **options):
    report = parsed(source, **options).objects(list(tests) or [""])
    assert [run.fault for run in report.runs] == [None] * len(report.runs)
    return report


def defs(report, method, side="dynamic"):
    """Such as "Box.size:3 Box.top:4", in the report's order."""
    return _listed(report.defs_at_exit, method, side)


def uses(report, method, side="dynamic"):
    return _listed(report.uses_at_entry, method, side)


def targets(report):
    """Whether each is covered, by a name such as "Box.size put>get"."""
    return {f"{it.state} {it.def_method}>{it.use_method}": it.covered for it in report.targets}


def covered(report):
    return {name for name, is_covered in targets(report).items() if is_covered}


def active(definitions):
    return " ".join(f"{it.instance}/{it.state}:{it.line - _SHIFT}" for it in definitions)


def _listed(elements, method, side):
    return " ".join(f"{it.state}:{it.line - _SHIFT}" for it in elements if it.method == method and getattr(it, side))
