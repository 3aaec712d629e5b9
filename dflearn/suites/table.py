"""A suite as CSV. Every table is read back and run before it is handed out."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dflearn import limits
from dflearn.errors import DflearnError
from dflearn.flow.node_ids import path_text
from dflearn.runtime.inputs import Inputs
from dflearn.runtime.machine import Machine
from dflearn.runtime.recording import NotedInputs, check_count
from dflearn.runtime.testcase import InputValue, parse_test, quoted, without_call
from dflearn.runtime.trace import Runner, Trace
from dflearn.subject import Subject
from dflearn.suites.reading import parse_sheet, separated

_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_WORD = re.compile(r"\w[\w.]*", re.ASCII)
_FORMULA = r"\s*[-+=@＝＋－＠]"
_LONGEST_CELL = 32_000
"""Spreadsheets hold no more."""

Rows = list[list[str]]


def to_csv(subject: Subject, tests: Sequence[str], steps: int = limits.STEPS) -> str:
    """A column for each input or, where that cannot say what the tests do, one `test` column."""
    check_count(tests)
    traces = [subject.runner.run(test, steps) for test in tests]
    for layout in (by_input, _by_test):
        if (rows := layout(subject, traces, steps)) is None:
            continue
        if (cause := difference(subject, Path("tests.csv"), text := joined(rows), traces, steps)) is None:
            return text
    raise DflearnError(f"These tests cannot be exported as a table that reads back. {cause}")


def joined(rows: Rows, separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def by_input(subject: Subject, traces: list[Trace], steps: int) -> Rows | None:
    """An input that needs several cells, as an array that is read twice does, has several columns."""
    runner = subject.runner
    if not isinstance(runner, Runner) or runner.executable.interface.takes_arguments:
        return None
    tests = [_cells(runner, trace.test, steps) for trace in traces]
    names = dict.fromkeys([*subject.input_names, "stdin"])
    if any(cells.keys() - names.keys() for cells in tests):
        return None
    widths = {name: max([name != "stdin", *(len(cells[name]) for cells in tests)]) for name in names}
    columns = [(name, index) for name, width in widths.items() for index in range(width)] or [("stdin", 0)]
    rows = [[cells[name][index] if index < len(cells[name]) else "" for name, index in columns] for cells in tests]
    header = [name for name, _ in columns]
    return [[*row, *expected] for row, expected in zip([header, *rows], _expected(traces), strict=True)]


def _cells(runner: Runner, test: str, steps: int) -> dict[str, list[str]]:
    """A test's values, under the name of the input that took each. Those of repeated reads form one list."""
    inputs = NotedInputs(test, runner.executable.interface)
    Machine(runner.executable, inputs, steps).run()
    cells: dict[str, list[str]] = defaultdict(list)
    for parameter, value in inputs.parameters.items():
        cells[parameter.name].append(_written(value))
    reads: dict[str, list[InputValue]] = defaultdict(list)
    for value in inputs.every_value:
        reads[value.name].append(value)
    for name, values in reads.items():
        texts = list(map(_written, values))
        is_list = len(values) > 1 and name not in inputs.taken_whole
        cells[name] += [f"[{', '.join(texts)}]"] if is_list else texts
    if inputs.stdin is not None or not cells:
        # A row with no value in it would be skipped.
        cells["stdin"].append(_written(InputValue("", inputs.stdin or b"", '"')))
    return cells


def _by_test(subject: Subject, traces: list[Trace], steps: int) -> Rows:
    return [["test"], *(row for number, trace in enumerate(traces, 1) for row in labelled(subject, trace, number))]


def labelled(subject: Subject, trace: Trace, number: int) -> Rows:
    """In a table with no inputs in its header every cell is a value, so what is expected goes in comment rows.

    The label keeps a spreadsheet from taking a test for a formula, or a path for a date.
    """
    expected = ([f"# {title}", cell] for title, cell in zip(*_expected([trace]), strict=True))
    return [[f"t{number}: {_whole_test(subject, trace.test)}".rstrip()], *expected]


def _whole_test(subject: Subject, test: str) -> str:
    if not isinstance(subject.runner, Runner):
        return path_text(subject.run(test).path)
    interface = subject.runner.executable.interface
    if not interface.takes_arguments:
        return ", ".join(map(_named, parse_test(without_call(test, interface.function))))
    inputs = Inputs(test, interface)
    values = [
        InputValue("", word, "" if _is_plain(word.decode(errors="replace")) else '"') for word in inputs.arguments
    ]
    return " ".join(map(_named, values + ([] if inputs.stdin is None else [InputValue("stdin", inputs.stdin, '"')])))


def _named(value: InputValue) -> str:
    return f"{value.name}={_written(value)}" if value.name else _written(value)


def _written(value: InputValue) -> str:
    """Text keeps its quotes, so that it cannot start a formula. Some spreadsheets would cut it at a semicolon."""
    if value.parts is not None:
        parts = ", ".join(_named(part if value.braced else replace(part, name="")) for part in value.parts)
        return f"{{{parts}}}" if value.braced else f"[{parts}]"
    if not value.quoted and _is_plain(word := value.text.decode(errors="replace")):
        return word
    if value.number is not None:
        return repr(value.number)
    return quoted(value.text, value.quoted or '"').replace(";", "\\073")


def _is_plain(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word) or _WORD.fullmatch(word))


def _expected(traces: list[Trace]) -> Rows:
    """The titles, and then a row for each run. A column that would be empty is left out."""
    columns = {
        "expected output": [trace.output.removesuffix("\n") for trace in traces],
        "expected result": ["" if trace.result is None else str(trace.result) for trace in traces],
        "expected fault": [f"{t.fault.kind} on line {t.fault.line}" if t.fault else "" for t in traces],
    }
    kept = {title: cells for title, cells in columns.items() if any(cells)}
    return [list(kept), *([as_text(cells[index]) for cells in kept.values()] for index in range(len(traces)))]


def as_text(text: str) -> str:
    """One line, with C's escapes, and with an apostrophe before whatever a spreadsheet would evaluate."""
    text = "".join(c if c.isprintable() and c != "\\" else quoted(c.encode())[1:-1] for c in text[: _LONGEST_CELL + 1])
    text = text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"
    text = re.sub(f';(?="*{_FORMULA})', r"\\073", text)
    return f"'{text}" if re.match(_FORMULA, text) and not _NUMBER.fullmatch(text) else text


def difference(subject: Subject, path: Path, text: str, traces: list[Trace], steps: int) -> str | None:
    """Why the text, in a file of that name, does not stand for these runs, if it does not."""
    try:
        tests = parse_sheet(path, text, subject.input_names).tests.values()
        again = [
            _behaviour(subject.runner.run(test, steps)) for line in tests for test in separated(line, subject.runner)
        ]
    except DflearnError as error:
        return str(error)
    return None if again == list(map(_behaviour, traces)) else "They would not run as they do now."


def _behaviour(trace: Trace) -> tuple[object, ...]:
    return trace.output, trace.errors, trace.result, trace.fault, trace.steps, trace.pairs, trace.transitions
