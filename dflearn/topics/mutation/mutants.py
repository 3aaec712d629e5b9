"""A program's mutants: each is its text with one small change on one line."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product

from dflearn import limits
from dflearn.errors import DflearnError, suggestion
from dflearn.flow.span import Span
from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.ir.code import Statement
from dflearn.languages.c.lowering.module import lower
from dflearn.languages.c.parsing import syntax
from dflearn.languages.c.parsing.parser import parse
from dflearn.runtime.inputs import Interface
from dflearn.source import Source
from dflearn.topics.mutation.edits import OPERATORS, Edit, Editor, operators_named
from dflearn.topics.mutation.inputs import retyped, same_inputs
from dflearn.topics.mutation.read_only import declared_const
from dflearn.topics.mutation.scope import Scope, Variables

Progress = Callable[[int, int], object]
"""Hears how many are done, and of how many."""

_STATEMENTS = (syntax.Evaluate, syntax.Decision, syntax.Return, syntax.Jump)
_ONE_TOKEN = re.compile(r"([-+&|])\1|/\*|\w\w")
"""Two characters that would run together, as in `a--1`, `a/*p` and `returnx`."""
_FEWER = "Choose fewer operators or functions."


@dataclass(frozen=True)
class Mutant:
    """`new` stands in place of `span` of the `source`.

    A run reaches the change when it starts a statement at one of `places`. With none, every run does.
    """

    id: int
    operator: str
    span: Span
    new: str
    source: Source = field(repr=False)
    places: frozenset[Span] = field(default=frozenset(), repr=False)

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def parts(self) -> tuple[str, str, str, str]:
        """The line with no indentation: what precedes the change, the old text, the new text, and what follows."""
        line, start = self.source.lines[self.line - 1], self.span.column - 1
        end = start + self.span.end - self.span.start
        return line[:start].lstrip(), line[start:end], self.new, line[end:].rstrip()

    @property
    def before(self) -> str:
        head, old, _, tail = self.parts
        return head + old + tail

    @property
    def after(self) -> str:
        head, _, new, tail = self.parts
        return head + new + tail

    @property
    def text(self) -> str:
        return self.source.text[: self.span.start] + self.new + self.source.text[self.span.end :]

    def __str__(self) -> str:
        return f"line {self.line}: {self.before}  →  {self.after}"


def mutants(
    analysis: ModuleAnalysis,
    operators: str | Iterable[str] | None = None,
    functions: str | Iterable[str] | None = None,
    progress: Progress | None = None,
) -> tuple[Mutant, ...]:
    """In source order and numbered from 1. `functions` default to all that the entry can call."""
    source, wanted = analysis.module.source, operators_named(operators)
    unit, interface = parse(source), Interface.of(analysis)
    proposed: dict[tuple[Span, str], tuple[Edit, set[Span]]] = {}
    for edit, statements in _edits(analysis, unit, interface, _chosen(analysis, functions), wanted):
        if edit.operator in wanted and _is_on_one_line(source, edit.span):
            proposed.setdefault((edit.span, edit.new), (edit, set()))[1].update(each.span for each in statements)
        if len(proposed) > limits.MUTANTS:
            raise DflearnError(f"The program has more than the limit of {limits.MUTANTS:,} mutants. {_FEWER}")
    shape = _shape(unit)
    if len(proposed) * len(shape) > limits.MUTATED_NODES:
        most = limits.MUTATED_NODES // len(shape)
        raise DflearnError(f"A program this long may have {most:,} mutants, and it has {len(proposed):,}. {_FEWER}")
    found: dict[tuple[int, str], Mutant] = {}
    ordered = sorted(proposed.values(), key=lambda each: (each[0].span.start, list(OPERATORS).index(each[0].operator)))
    for done, (edit, places) in enumerate(ordered, 1):
        for span, new in _spellings(source, edit):
            mutant = Mutant(len(found) + 1, edit.operator, span, new, source, frozenset(places))
            changed = Source(mutant.text, source.path)
            try:
                tree = parse(changed)
                if edit.within and _shape(tree) != shape:
                    continue
                module = lower(changed, tree)
            except DflearnError:
                break
            if same_inputs(analysis.module, module, interface):
                shows_anywhere = retyped(analysis.module, module)
                key = mutant.line, "".join(mutant.after.split())
                found.setdefault(key, replace(mutant, places=frozenset()) if shows_anywhere else mutant)
            break
        if progress:
            progress(done, len(ordered))
    return tuple(found.values())


def _chosen(analysis: ModuleAnalysis, functions: str | Iterable[str] | None) -> list[str]:
    callable_ = [function.name for function in analysis.calls.functions]
    names = callable_ if functions is None else [functions] if isinstance(functions, str) else list(functions)
    for name in names:
        if name not in callable_:
            entry = analysis.calls.entry.name
            raise DflearnError(f"A test of {entry} calls no function '{name}'.{suggestion(name, callable_)}")
    return names


def _edits(
    analysis: ModuleAnalysis, unit: syntax.Unit, interface: Interface, chosen: list[str], wanted: tuple[str, ...]
) -> Iterator[tuple[Edit, tuple[Statement, ...]]]:
    """The changes of the chosen functions, and of the starting values of the globals that they mention."""
    source, mentioned = analysis.module.source, set()
    const = declared_const(source, unit)
    definitions = (item for item in unit.items if isinstance(item, syntax.FunctionDefinition))
    for definition, function in zip(definitions, analysis.module.functions.values(), strict=True):
        if function.name not in chosen:
            continue
        inputs = {p for p in function.parameters if not p.is_undeclared} | {*interface.parameters, *interface.optional}
        variables = Variables(function, definition.body, inputs, const)
        mentioned.update(variables.mentioned)
        nodes = list(syntax.walk(definition.body))
        steps = {node.step for node in nodes if isinstance(node, syntax.Loop)}
        idle = {_last(node.body) for node in nodes if isinstance(node, syntax.Switch)}
        on_line: dict[int, list[Statement]] = defaultdict(list)
        for statement in function.statements:
            for line in _lines(source, statement.span):
                on_line[line].append(statement)
        for node, is_static in _pieces(nodes):
            if isinstance(node, syntax.Jump) and node.keyword == "break" and node in idle:
                continue
            near = dict.fromkeys(each for line in _lines(source, node.span) for each in on_line[line])
            statements = () if is_static else tuple(each for each in near if _overlap(each.span, node.span))
            edits = Editor(source, Scope(variables if "wrong-variable" in wanted else None, statements)).of_statement(
                node, node in steps
            )
            yield from ((edit, statements) for edit in edits)
    for node, _ in _pieces(item for item in unit.items if isinstance(item, syntax.Declaration)):
        if isinstance(node, syntax.Declarator) and node.name and node.name.name in mentioned:
            yield from ((edit, ()) for edit in Editor(source, Scope()).of_statement(node, False))


def _pieces(nodes: Iterable[syntax.Node]) -> Iterator[tuple[syntax.Node, bool]]:
    """The syntax that becomes statements, and whether it is a static variable's instead."""
    for node in nodes:
        if isinstance(node, _STATEMENTS):
            yield node, False
        elif isinstance(node, syntax.Declaration):
            yield from ((each, node.storage == "static") for each in node.declarators if each.value)


def _last(node: syntax.Node) -> syntax.Node:
    return _last(node.body[-1]) if isinstance(node, syntax.Block | syntax.Sequence) and node.body else node


def _lines(source: Source, span: Span) -> range:
    return range(span.line, source.last_line(span) + 1)


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _is_on_one_line(source: Source, span: Span) -> bool:
    """All that an included file holds is placed on its #include line."""
    line = source.lines[span.line - 1]
    return span.column - 1 + span.end - span.start <= len(line) and not line.lstrip().startswith("#")


def _spellings(source: Source, edit: Edit) -> Iterator[tuple[Span, str]]:
    """The edit as it is, then with more and more parentheses. A space keeps it apart from its neighbours."""
    text, span = source.text, edit.span
    head, tail = text[span.start - 1 : span.start], text[span.end : span.end + 1]
    joined = [bool(_ONE_TOKEN.match(pair)) for pair in (head + (edit.new or tail)[:1], edit.new[-1:] + tail)]
    new = " " * joined[0] + edit.new + " " * joined[1]
    yield span, new
    if not (node := edit.within):
        return
    for whole, left, right in sorted(product((False, True), repeat=3), key=sum)[1:]:
        start, end = node.span.start if whole or left else span.start, node.span.end if whole or right else span.end
        before, after = text[start : span.start], text[span.end : end]
        before = f"({before.rstrip()}){before[len(before.rstrip()) :]}" if left else before
        after = f"{after[: len(after) - len(after.lstrip())]}({after.lstrip()})" if right else after
        if "\n" not in text[start:end]:
            wider = Span(start, end, span.line, span.column - (span.start - start))
            yield wider, "(" * whole + before + new + after + ")" * whole


def _shape(unit: syntax.Unit) -> list[type]:
    return [type(node) for node in syntax.walk(unit)]
