"""Test suites as people write them: a test on each line, a set in braces, or a table as a spreadsheet saves it."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path

from dflearn.errors import BadTest, suggestion
from dflearn.files import read_text
from dflearn.lang.types import Floating, Integer, is_text
from dflearn.runtime.given import Given, parse_test, quoted, tests_on
from dflearn.runtime.inputs import Interface
from dflearn.runtime.trace import Runner
from dflearn.runtime.walks import Walker

_NOT_INPUTS = re.compile(
    r"|#|no\.?|id|name|(test|case)\W*(case|id|name|no\.?|number)?|expect.*"
    r"|(output|result|note|comment|remark)s?|description",
    re.IGNORECASE,
)
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_THOUSANDS_POINT = re.compile(r"[-+−]?[1-9]\d{0,2}\.\d{3}")
_SEPARATORS = ",;\t"


def separated(line: str, runner: Runner | Walker) -> list[str]:
    """The tests on a line. For a program with one input, `{-1, 0, 1001}` is three."""
    if len(tests := tests_on(line)) > 1 or isinstance(runner, Walker):
        return tests
    try:
        values = parse_test(tests[0])
    except BadTest:
        return tests
    interface = runner.executable.interface
    if len(values) != 1 or not _holds_tests(values[0], interface):
        return tests
    return [_as_a_test(leaf) for leaf in replace(values[0], name="").leaves]


def _holds_tests(value: Given, interface: Interface) -> bool:
    """Whether it is a list of what the program takes only one of."""
    if value.parts is None or not value.leaves or interface.optional or interface.takes_arguments:
        return False
    if interface.most_reads is None or len(interface.parameters) + interface.most_reads != 1:
        return False
    if not interface.parameters:
        return value.braced or not value.name  # `A=[3, 1]` is an array, though only one of its cells is read.
    type = interface.parameters[0].type
    return isinstance(type, Integer | Floating) or (is_text(type) and all(it.quoted == '"' for it in value.leaves))


def _as_a_test(value: Given) -> str:
    text = quoted(value.text, value.quoted) if value.quoted else value.text.decode(errors="replace")
    return f"{value.name}={text}" if value.name else text


def read_suite(path: Path, names: tuple[str, ...]) -> list[str]:
    """The tests in a file, for a program whose inputs have these names."""
    text = read_text(path).lstrip("\ufeff").rstrip("\x1a")
    if not text.strip():
        raise BadTest(f"{path.name} is empty.")
    text = re.sub(r"\A\s*sep=.\s*\n", "\n", re.sub("\r\n?", "\n", text))
    try:
        tables = {separator: _rows(text, separator) for separator in _SEPARATORS}
    except csv.Error as error:
        raise BadTest(f"{path.name} cannot be read as a table: {error}.") from None
    headers = [(*header, separator) for separator, rows in tables.items() if (header := _header(rows, names))]
    if headers:
        _, index, separator = max(headers, key=lambda header: header[0])
        return _under_header(path, tables[separator][index:], names, separator)
    if path.suffix.lower() not in (".csv", ".tsv"):
        lines = (line.strip() for line in text.split("\n"))
        return [line for line in lines if line.strip(",; \t") and not line.startswith(("#", "//"))]
    separator = next((other for other in "\t;" if all(len(cells) > 1 for _, cells in tables[other])), ",")
    return [
        ", ".join(cell if "=" in cell else _value(path, line, cell, separator, bare=True) for cell in cells if cell)
        for line, cells in tables[separator]
        if not _NOT_INPUTS.fullmatch("".join(cells)) and "".join(cells).lower() not in ("tests", "path", "paths")
    ]


def _rows(text: str, separator: str) -> list[tuple[int, list[str]]]:
    """The rows that hold something, each with its line."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith(("# ", "//"))]


def _header(rows: list[tuple[int, list[str]]], names: tuple[str, ...]) -> tuple[int, int] | None:
    """How many inputs the best of the first rows names, and that row's index. Rows before it are a title."""
    known = {name.lower() for name in (*names, "stdin")}
    counts = [sum(cell.lower() in known for cell in cells) for _, cells in rows[:20]]
    return (max(counts), counts.index(max(counts))) if any(counts) else None


def _under_header(path: Path, rows: list[tuple[int, list[str]]], names: tuple[str, ...], separator: str) -> list[str]:
    (header_line, header), *body = rows
    known = {name.lower() for name in (*names, "stdin")}
    for title in header:
        if title.lower() not in known and not _NOT_INPUTS.fullmatch(title):
            advice = suggestion(title, names) or f" The inputs are: {', '.join(names)}."
            advice += " A column whose title starts with 'expected' is ignored."
            raise BadTest(f"{path.name}, line {header_line}: the program has no input named '{title}'.{advice}")
    tests = []
    for line, cells in body:
        if any(cells[len(header) :]):
            advice = "Put quotes round a list, or round a number with a comma in it."
            raise BadTest(f"{path.name}, line {line}: this row has more cells than the header has. {advice}")
        given = [(title, cell) for title, cell in zip(header, cells, strict=False) if cell and title.lower() in known]
        if given and cells != header:
            tests.append(", ".join(f"{title}={_value(path, line, cell, separator)}" for title, cell in given))
    return tests


def _value(path: Path, line: int, cell: str, separator: str, bare: bool = False) -> str:
    """A cell as a test's value. A spreadsheet drops the quotes round text, so they are put back."""
    if _THOUSANDS.fullmatch(cell):
        raise BadTest(f"{path.name}, line {line}: the comma in {cell} may mark thousands or decimals. Leave it out.")
    if separator == ";" and _THOUSANDS_POINT.fullmatch(cell):
        advice = f"Write {cell.replace('.', '')} or {cell}0."
        raise BadTest(f"{path.name}, line {line}: the point in {cell} may mark thousands or decimals. {advice}")
    if _DECIMAL_COMMA.fullmatch(cell) and not (bare and separator == ","):
        return cell.replace(",", ".")
    is_plain = bare or cell[0] in "[{\"'“‘" or not re.search(r"[\s\[\]{}<>(),;=\"']", cell)
    return cell if is_plain else '"' + re.sub(r'(["\\])', r"\\\1", cell).replace("\n", "\\n") + '"'
