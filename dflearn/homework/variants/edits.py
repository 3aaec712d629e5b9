"""Small random edits of a program's text. They may change its meaning or spoil it: the caller judges the result."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random

from dflearn.flow.span import Span
from dflearn.ir.code import statements_of
from dflearn.ir.types import Floating, Integer
from dflearn.languages.c.parsing import syntax
from dflearn.languages.c.parsing.parser import parse
from dflearn.languages.graph.description import BareGraph
from dflearn.subject import Subject

Edit = dict[Span, str]
"""New text for spans that do not overlap."""

_OPPOSITES = {"<": ">=", ">=": "<", ">": "<=", "<=": ">", "==": "!=", "!=": "=="}
_NEIGHBOURS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}
_SHARE_OF_TURNS = 0.3
_READS_INPUT = re.compile(r"\b(?:input|f?scanf|getchar|\w*nondet\w*)\b")
_SEMICOLON = re.compile(r"(?<!;)[ \t]*;")
_POINTLESS = re.compile(r"(?<![\w.*])(\w+) *(?:(?:[-/%<>]|[<>=!-]=) *\1\b(?! *[-+*/\[])|= *\1 *[;\n])")


def edited(subject: Subject, random: Random) -> str:
    """The text after one edit, or as it was if no edit applies."""
    assert subject.source
    text, tree = subject.source.text, list(syntax.walk(parse(subject.source)))
    makers: list[Callable[[], Iterator[Edit]]] = [
        lambda: _swapped_branches(text, tree),
        *[lambda: _reordered(text, tree)] * 2,
        *[lambda: _other_variables(subject)] * 3,
        lambda: _other_constants(text, tree),
        lambda: _other_comparisons(text, tree),
    ]
    random.shuffle(makers)
    for make in makers:
        if edits := list(make()):
            result = _applied(text, random.choice(edits))
            if len(_POINTLESS.findall(result)) <= len(_POINTLESS.findall(text)):
                return result
    return text


def edited_graph(text: str, random: Random) -> str:
    """The JSON of a graph with no program, after one definition, use or arrowhead has moved to another node."""
    graph = BareGraph.from_json(text)
    defs, uses = ({node: list(sets.get(node, ())) for node in graph.nodes} for sets in (graph.defs, graph.node_uses))
    moves = [
        (sets, var, source, target)
        for sets in (defs, uses)
        for source in graph.nodes
        for var in sets[source]
        for target in graph.nodes
        if var not in sets[target]
    ]
    edges = {edge: graph.edge_uses.get(edge, []) for edge in graph.edges}
    ways_in = Counter(target for _, target in edges)
    turns = [
        (edge, (edge[0], target))
        for edge in edges
        for target in graph.nodes
        if ways_in[edge[1]] > 1 and target not in (edge[0], graph.entry) and (edge[0], target) not in edges
    ]
    if turns and random.random() < _SHARE_OF_TURNS:
        old, new = random.choice(turns)
        edges[new] = edges.pop(old)
    elif moves:
        sets, var, source, target = random.choice(moves)
        sets[source].remove(var)
        sets[target].append(var)
    shape = {"nodes": graph.nodes, "edges": sorted(edges), "entry": graph.entry, "exits": graph.exits}
    on_edges = {f"{source}-{target}": names for (source, target), names in edges.items() if names}
    return json.dumps(shape | {"defs": defs, "node_uses": uses, "edge_uses": on_edges})


def _applied(text: str, edit: Edit) -> str:
    for span in sorted(edit, reverse=True):
        text = text[: span.start] + edit[span] + text[span.end :]
    return text


def _at(text: str, span: Span) -> str:
    return text[span.start : span.end]


def _exchanged(text: str, first: syntax.Node, second: syntax.Node) -> Edit:
    one, other = _whole(text, first), _whole(text, second)
    return {one: _at(text, other), other: _at(text, one)}


def _whole(text: str, statement: syntax.Node) -> Span:
    """A simple statement's own span stops short of its semicolon, and a `for` loop's of its body."""
    span = statement.span.to(_whole(text, statement.body)) if isinstance(statement, syntax.Loop) else statement.span
    semicolon = _SEMICOLON.match(text, span.end)
    return span._replace(end=semicolon.end()) if semicolon else span


def _swapped_branches(text: str, tree: list[syntax.Node]) -> Iterator[Edit]:
    """Only branches of one form change places, so that no `else` finds another `if`."""
    forms = (syntax.Block, syntax.Evaluate, syntax.Return)
    for node in tree:
        if isinstance(node, syntax.If) and isinstance(node.then, forms) and isinstance(node.otherwise, type(node.then)):
            yield _exchanged(text, node.then, node.otherwise) | _negated(text, node.decision.condition)


def _negated(text: str, condition: syntax.Expression) -> Edit:
    if isinstance(condition, syntax.Binary) and _at(text, condition.symbol_span) in _OPPOSITES:
        return {condition.symbol_span: _OPPOSITES[condition.symbol]}
    written = _at(text, condition.span)
    if isinstance(condition, syntax.Unary) and written.startswith("!"):
        return {condition.span: written[1:]}
    return {condition.span: f"!{written}" if isinstance(condition, syntax.Name) else f"!({written})"}


def _reordered(text: str, tree: list[syntax.Node]) -> Iterator[Edit]:
    """Input stays where it is, so that a test's values keep their order."""

    def can_move(node: syntax.Node) -> bool:
        is_statement = isinstance(node, syntax.Evaluate | syntax.If | syntax.Loop | syntax.Switch)
        return is_statement and not _READS_INPUT.search(_at(text, _whole(text, node)))

    for block in tree:
        for first, second in pairwise(block.body if isinstance(block, syntax.Block) else ()):
            if can_move(first) and can_move(second) and first.span.end <= second.span.start:
                yield _exchanged(text, first, second)


def _other_variables(subject: Subject) -> Iterator[Edit]:
    """A loop's header is left alone, since most changes there make it endless."""
    assert subject.analysis and subject.source
    source = subject.source
    for occurrence in subject.flow.accesses:
        span, function = occurrence.span, subject.analysis.module.functions[occurrence.node.function]
        if span is None or source.excerpt(span) != occurrence.var:
            continue
        within = (each for each in statements_of(occurrence.node) if each.span.start <= span.start < each.span.end)
        statement = next(within, None)
        if statement is None or statement.kind not in ("expression", "if", "return"):
            continue
        if _READS_INPUT.search(source.excerpt(statement.span)) or re.search(r"\bfor\b", source.lines[span.line - 1]):
            continue
        variables = (
            each for each in (*function.parameters, *function.variables) if each.name in subject.flow.variables
        )
        types = {each.name: each.type for each in variables if isinstance(each.type, Integer | Floating)}
        yield from (
            {span: name} for name in types if name != occurrence.var and types[name] == types.get(occurrence.var)
        )


def _other_constants(text: str, tree: list[syntax.Node]) -> Iterator[Edit]:
    """0 and 1 are starts, steps and flags, and a subscript or an array's length is no free choice either."""
    bounds = (node for node in tree if isinstance(node, syntax.ArrayOf | syntax.Index | syntax.Case))
    left_alone = {part for node in bounds for part in syntax.walk(node)}
    for node in tree:
        is_a_number = isinstance(node, syntax.Literal) and re.fullmatch("[1-9][0-9]*", _at(text, node.span))
        if is_a_number and node not in left_alone and (value := int(_at(text, node.span))) > 1:
            step = 5 if value > 10 and value % 5 == 0 else 1
            yield from ({node.span: str(other)} for other in (value - step, value + step) if other > 1)


def _other_comparisons(text: str, tree: list[syntax.Node]) -> Iterator[Edit]:
    for decision in tree:
        for node in syntax.walk(decision) if isinstance(decision, syntax.Decision) and decision.keyword == "if" else ():
            if isinstance(node, syntax.Binary) and _at(text, node.symbol_span) in _NEIGHBOURS:
                yield {node.symbol_span: _NEIGHBOURS[node.symbol]}
                yield {node.symbol_span: _OPPOSITES[node.symbol]}
