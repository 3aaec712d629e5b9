"""`&&`, `||`, `!` and `?:` to branches, so that each condition has its own two edges."""

from dflearn.ir import operators
from dflearn.ir.builder import Label
from dflearn.ir.code import Assign, Branch, Decision
from dflearn.ir.types import INT, VOID
from dflearn.ir.values import Constant, Load, Value, named
from dflearn.languages.c.lowering import arithmetic
from dflearn.languages.c.lowering.context import NOTHING, Context
from dflearn.languages.c.parsing import syntax
from dflearn.source import Source


def decide(cx: Context, kind: str, whole: syntax.Expression, *ends: Label) -> None:
    """Go to the first of the two `ends` if the expression is true, and otherwise to the second."""
    decision, truth_at = Decision(kind, whole.span), dict(zip(ends, (True, False), strict=True))

    def branch(node: syntax.Expression, if_true: Label, if_false: Label) -> None:
        match node:
            case syntax.Unary(symbol="!"):
                branch(node.operand, if_false, if_true)
            case syntax.Binary(symbol="&&" | "||"):
                undecided = Label()
                branch(node.left, *((undecided, if_false) if node.symbol == "&&" else (if_true, undecided)))
                cx.code.place(undecided)
                branch(node.right, if_true, if_false)
            case syntax.Conditional():
                then, otherwise = Label(), Label()
                decide(cx, "?:", node.condition, then, otherwise)
                for label, arm in ((then, node.then), (otherwise, node.otherwise)):
                    cx.code.place(label)
                    branch(arm, if_true, if_false)
            case _:
                tested = arithmetic.condition(cx.value(node), node.span)
                settles = truth_at.get(if_true), truth_at.get(if_false)
                condition = Branch(tested, node.span, cx.source.excerpt(node.span), decision, settles)
                cx.code.emit_with_exits(condition, if_true, if_false)

    branch(whole, *ends)


def choice(cx: Context, node: syntax.Binary | syntax.Conditional) -> Value:
    """The value of `a && b`, `a || b` or `c ? a : b`."""
    if cx.folding:
        return _folded(cx, node)
    starts, ends, after = (Label(), Label()), (Label(), Label()), Label()
    if isinstance(node, syntax.Conditional):
        decide(cx, "?:", node.condition, *starts)
    else:
        decide(cx, "value", node, *starts)
    arms: list[Value] = []
    for start, end, arm in zip(starts, ends, _arms(node), strict=True):
        cx.code.place(start)
        arms.append(cx.value(arm))
        cx.code.jump(end)
    type = arithmetic.either(arms[0], arms[1], node.span)
    result = None if type is VOID else named(cx.code.temporary(type))
    for end, value in zip(ends, arms, strict=True):
        cx.code.place(end)
        if result:
            cx.code.emit(Assign(result, cx.converted(value, type, node.span), None))
        else:
            cx.hold(value)
        cx.code.jump(after)
    cx.code.place(after)
    return Load(type, result, None) if result else NOTHING


def _arms(node: syntax.Binary | syntax.Conditional) -> tuple[syntax.Expression, syntax.Expression]:
    if isinstance(node, syntax.Conditional):
        return node.then, node.otherwise
    return syntax.Literal(node.span, 1, INT), syntax.Literal(node.span, 0, INT)


def _folded(cx: Context, node: syntax.Binary | syntax.Conditional) -> Value:
    """Where code is not run, only the type matters, and the value if it is constant."""
    if isinstance(node, syntax.Conditional):
        test, then, otherwise = cx.values((node.condition, node.then, node.otherwise))
        type = arithmetic.either(then, otherwise, node.span)
        if isinstance(test, Constant) and type is not VOID:
            return arithmetic.convert(then if test.value else otherwise, type, node.span)
        return Load(type, named(cx.code.temporary(type)), None)
    left, right = cx.values((node.left, node.right))
    if isinstance(left, Constant) and bool(left.value) == (node.symbol == "||"):
        return Constant(INT, int(bool(left.value)))
    if isinstance(left, Constant) and isinstance(right, Constant):
        return Constant(INT, int(bool(right.value)))
    return Load(INT, named(cx.code.temporary(INT)), None)


def negation(source: Source, node: syntax.Expression) -> str:
    """The opposite of a condition, as a textbook would write it on the false edge."""
    text = source.excerpt(node.span)
    if isinstance(node, syntax.Binary) and node.symbol in operators.OPPOSITE:
        whole, symbol = node.span, node.symbol_span
        if whole.start < symbol.start and symbol.end < whole.end and symbol.end - symbol.start <= 2:
            before, after = whole._replace(end=symbol.start), whole._replace(start=symbol.end)
            return source.excerpt(before) + operators.OPPOSITE[node.symbol] + source.excerpt(after)
    if isinstance(node, syntax.Unary) and node.symbol == "!" and node.operand.span != node.span:
        return source.excerpt(node.operand.span)
    simple = isinstance(node, syntax.Name | syntax.Literal | syntax.Call | syntax.Index | syntax.Member)
    return f"!{text}" if simple else f"!({text})"
