"""Finds the expressions whose meaning depends on the order of evaluation, which C leaves to the compiler."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

from dflearn.flow.span import Span
from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.ir.analysis.effects import WRITES
from dflearn.ir.code import Call, Instruction, Invocation, LibraryCall
from dflearn.languages.c.parsing import syntax

_WORLD = "input, output and the end of the run"


class _Effect(NamedTuple):
    span: Span
    memory: Hashable
    writes: bool
    is_in_a_call: bool


def order_dependent(analysis: ModuleAnalysis, nodes: Iterable[syntax.Node]) -> Span | None:
    """The first of the expressions in which one operand writes what another reads or writes, if there is one."""
    effects = sorted(_effects(analysis), key=lambda effect: effect.span.start)
    starts = [effect.span.start for effect in effects]

    def within(span: Span) -> list[_Effect]:
        found = effects[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
        return [effect for effect in found if effect.span.end <= span.end]

    for node in nodes:
        operands = [found for operand in unordered_operands(node) if (found := within(operand.span))]
        if isinstance(node, syntax.Assignment) and len(operands) == 2:
            # The store itself comes after both sides have their values, and so after every call in them.
            store = [effect for effect in operands[0] if effect.writes and effect.span == node.target.span]
            operands[0] = [effect for effect in operands[0] if effect not in store]
            if _clash([effect for effect in operands[1] if not effect.is_in_a_call], store):
                return node.span
        writes = any(effect.writes for found in operands for effect in found)
        if writes and any(_clash(*two) for two in permutations(operands, 2)):
            return node.span
    return None


def _clash(first: list[_Effect], second: list[_Effect]) -> bool:
    written = {effect.memory for effect in first if effect.writes}
    return any(effect.memory in written for effect in second)


def unordered_operands(node: syntax.Node) -> tuple[syntax.Node, ...]:
    match node:
        case syntax.Binary() if node.symbol not in ("&&", "||", ","):
            return node.left, node.right
        case syntax.Call():
            return node.callee, *node.arguments
        case syntax.Index():
            return node.base, node.index
        case syntax.Braces():
            return tuple(item.value for item in node.items)
        case syntax.Assignment():
            return node.target, node.value
    return ()


def _effects(analysis: ModuleAnalysis) -> Iterator[_Effect]:
    effects, noticeable = analysis.effects, analysis.calls.leading_to(_has_outside_effect)
    for step in analysis.calls.instructions():
        is_call = isinstance(step, Invocation)
        for effect in effects.of(step):
            for target in analysis.points_to.origins(effect.targets):
                yield _Effect(effect.site.span, target.region, effect.site.role in WRITES, is_call)
        called = analysis.points_to.called(step) if isinstance(step, Call) else []
        if isinstance(step, Invocation) and (_has_outside_effect(step) or noticeable.intersection(called)):
            yield _Effect(step.span, _WORLD, True, True)


def _has_outside_effect(step: Instruction) -> bool:
    if not isinstance(step, LibraryCall):
        return False
    it = step.function
    return any((step.names, it.shares_stdin, it.prints, it.remembers, it.frees, it.ends_run))
