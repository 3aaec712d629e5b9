"""A suite as a Test-Comp zip, and what it was made to cover as a Test-Comp property."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import pairwise
from xml.sax.saxutils import escape

from dflearn import limits
from dflearn.errors import DflearnError
from dflearn.files.archives import zipped
from dflearn.fql.parser import is_query
from dflearn.fql.tokens import tokens_of
from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.languages.c.driver.evaluation_order import unordered_operands
from dflearn.languages.c.parsing import syntax
from dflearn.languages.c.parsing.parser import parse
from dflearn.runtime.trace import Trace
from dflearn.subject import Subject
from dflearn.topics.test_comp.nondet import NONDET, competing, inputs_of
from dflearn.topics.test_comp.reading import file_of
from dflearn.topics.test_comp.testcov import for_testcov

_COUNTERPARTS = {"all-nodes": "@BASICBLOCKENTRY", "all-edges": "@DECISIONEDGE", "condition": "@CONDITIONEDGE"}
_ONE_FILTER = re.compile(r"cover(edges\()?(?P<name>@[a-z]+)(?P<argument>\(\w+\))?(?(1)\))", re.IGNORECASE)


def to_property(subject: Subject, criterion: str) -> str:
    """The text of a .prp file."""
    if (text := _property(subject, criterion)) is None:
        advice = "Use a query, or all-nodes, all-edges or condition."
        raise DflearnError(f"Test-Comp has no coverage property for {criterion}. {advice}")
    return text + "\n"


def _property(subject: Subject, criterion: str) -> str | None:
    """None for a built-in criterion that Test-Comp has no counterpart of."""
    if not (is_query(criterion) or criterion in _COUNTERPARTS):
        return None
    query = _bare(criterion) if is_query(criterion) else f"COVER EDGES({_COUNTERPARTS[criterion]})"
    return f"COVER( init({subject.entry}()), FQL({query}) )"


def _bare(query: str) -> str:
    """The query with no comments or property around it, and in TestCov's only spelling if TestCov knows it."""
    tokens = tokens_of(query)[:-1]
    tokens = tokens[:-1] if tokens[-1].text == ";" else tokens
    if [token.text.upper() for token in tokens[:3]] == ["COVER", "(", "INIT"]:
        tokens = tokens[[token.text for token in tokens].index(",") + 3 : -2]
    if match := _ONE_FILTER.fullmatch("".join(token.text for token in tokens)):
        return f"COVER EDGES({match['name'].upper()}{match['argument'] or ''})"
    return tokens[0].text + "".join(f" {b.text}" if a.span.end < b.span.start else b.text for a, b in pairwise(tokens))


def to_test_comp(subject: Subject, traces: Sequence[Trace], criterion: str) -> bytes:
    """The suite's zip. A program that is in no file goes into the zip, so that the hash is that of a file."""
    executable = competing(subject.runner)
    _check_order(executable.analysis)
    source = executable.analysis.module.source
    stored, now = file_of(source), datetime.now(UTC)
    name = source.path.name if source.path and stored else "program.c"
    program = stored or source.text.encode(errors="replace")
    metadata = {
        "sourcecodelang": "C",
        "producer": f"dflearn {version('dflearn')}",
        "specification": _property(subject, criterion) or f"{criterion} ({subject.conventions})",
        "programfile": name,
        "programhash": hashlib.sha256(program).hexdigest(),
        "entryfunction": subject.entry,
        "architecture": "64bit",
        "creationtime": f"{now:%Y-%m-%dT%H:%M:%SZ}",
    }
    files = {"metadata.xml": _document("test-metadata", metadata.items())} | ({} if stored else {name: program})
    if (copy := for_testcov(source)) != source.text:
        files["testcov.c"] = copy.encode(errors="replace")
    for number, trace in enumerate(traces, 1):
        inputs = inputs_of(executable, trace.test, max(trace.steps, limits.STEPS))
        files[f"testcase-{number}.xml"] = _document("testcase", (("input", value) for value in inputs))
    return zipped(files, time=now.astimezone().timetuple()[:6])


def _document(root: str, children: Iterable[tuple[str, str]]) -> bytes:
    """TestCov skips a test whose first two lines are laid out otherwise."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8" standalone="no"?>',
        f'<!DOCTYPE {root} PUBLIC "+//IDN sosy-lab.org//DTD test-format {root} 1.1//EN" '
        f'"https://sosy-lab.org/test-format/{root}-1.1.dtd">',
        f"<{root}>",
        *(f"  <{tag}>{escape(text)}</{tag}>" for tag, text in children),
        f"</{root}>\n",
    ]
    return re.sub("[\0-\b\v-\x1f\ufffe\uffff]", " ", "\n".join(lines)).encode(errors="replace")


def _check_order(analysis: ModuleAnalysis) -> None:
    """gcc goes from right to left in `f(a(), b())` and `-a() + b()`, so it would give the inputs to other calls."""
    readers = analysis.calls.leading_to(lambda call: call.name.startswith(NONDET)) & {*analysis.calls.top_down}

    def reads(operand: syntax.Node) -> bool:
        callees = (node.callee for node in syntax.walk(operand) if isinstance(node, syntax.Call))
        return any(isinstance(f, syntax.Name) and (f.name in readers or f.name.startswith(NONDET)) for f in callees)

    for node in syntax.walk(parse(analysis.module.source)):
        if sum(map(reads, unordered_operands(node))) > 1:
            raise DflearnError(
                f"Line {node.span.line} reads several inputs in an order that C leaves open. "
                "For a Test-Comp suite, first read each into a variable."
            )
