"""Calls: of the program's functions, of the library, and of functions with no body."""

from dflearn.flow.span import Span
from dflearn.ir import library
from dflearn.ir.code import ArgumentEffect, Call, Invocation, LibraryCall
from dflearn.ir.types import (
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    VOID,
    Array,
    Number,
    Pointer,
    Signature,
    Type,
    is_character,
    is_text,
)
from dflearn.ir.values import Address, Constant, FunctionAddress, Load, Role, Value, Variable, named, root, uncast
from dflearn.languages.c import standard
from dflearn.languages.c.lowering import arithmetic
from dflearn.languages.c.lowering.context import NOTHING, Context, FunctionName
from dflearn.languages.c.parsing import syntax
from dflearn.languages.c.standard import promoted
from dflearn.source import SourceError


def call(cx: Context, node: syntax.Call, wanted: bool, receiver: str = "") -> Value:
    """`receiver` is the variable that gets the result, by whose name a test may supply it."""
    function = _function_named(cx, node.callee)
    if function and function.name not in cx.defined:
        if function.name == "input":
            return _input(cx, node)
        if function.name in library.FUNCTIONS:
            return _library_call(cx, node, function.name, wanted, receiver)
        return _bodiless(cx, node, function, wanted, receiver)
    callee, *operands = cx.values((node.callee, *node.arguments))
    if not isinstance(callee.type, Pointer) or not isinstance(signature := callee.type.target, Signature):
        raise SourceError(f"'{cx.source.excerpt(node.callee.span)}' is not a function.", node.callee.span)
    arguments = _passed(cx, node, signature, operands)
    use, definition = cx.site(node.span, cx.use_role), cx.site(node.span, Role.DEFINITION)
    return _emit(cx, Call(arguments, _result(cx, signature, wanted), node.span, callee, use, definition))


def value_for(cx: Context, node: syntax.Expression, target: syntax.Expression) -> Value:
    """The value of `node`, which is about to be assigned to `target`."""
    if isinstance(node, syntax.Call):
        return call(cx, node, wanted=True, receiver=_input_name(target))
    return cx.value(node)


def function_address(cx: Context, function: FunctionName, span: Span) -> Value:
    name = function.name
    if name in cx.defined:
        return FunctionAddress(Pointer(cx.defined[name]), name)
    _refuse_missing(name, span)
    signature = library.FUNCTIONS[name].signature if name in library.FUNCTIONS else None
    on_numbers = signature and all(isinstance(t, Number) for t in (signature.returns, *(signature.parameters or ())))
    if signature is None or not on_numbers or library.FUNCTIONS[name].reads_test:
        cause = "A pointer can only be to a function of the program, or to a library function on numbers."
        raise SourceError(cause, span)
    return FunctionAddress(Pointer(signature), name)


def _function_named(cx: Context, callee: syntax.Expression) -> FunctionName | None:
    """The function that a callee names directly. One that is not declared returns int, as in old C."""
    if not isinstance(callee, syntax.Name):
        return None
    meaning = cx.find(callee.name)
    if meaning is None:
        returns = (
            standard.NONDET_TYPES.get(callee.name.rpartition("nondet_")[2], INT) if "nondet_" in callee.name else INT
        )
        return FunctionName(callee.name, Signature(returns, None))
    return meaning if isinstance(meaning, FunctionName) else None


def _refuse_missing(name: str, span: Span) -> None:
    if name in standard.MISSING_FUNCTIONS or name.startswith("__builtin_"):
        raise SourceError(f"The library function '{name}' is not supported.", span)


def _passed(cx: Context, node: syntax.Call, signature: Signature, operands: list[Value]) -> tuple[Value, ...]:
    """The arguments, converted as their parameters ask. Those with no parameter are promoted."""
    parameters = signature.parameters or ()
    takes_more = signature.variadic or signature.parameters is None
    if len(operands) < len(parameters) or (len(operands) > len(parameters) and not takes_more):
        counts = f"takes {len(parameters)} argument(s), not {len(operands)}"
        raise SourceError(f"'{cx.source.excerpt(node.callee.span)}' {counts}.", node.span)
    extra = [DOUBLE if operand.type is FLOAT else promoted(operand.type) for operand in operands[len(parameters) :]]
    return tuple(
        cx.converted(operand, INT if type is VOID else type, argument.span)
        for operand, type, argument in zip(operands, (*parameters, *extra), node.arguments, strict=True)
    )


def _result(cx: Context, signature: Signature, wanted: bool) -> Variable | None:
    return cx.code.temporary(signature.returns) if wanted and signature.returns.size else None


def _emit(cx: Context, invocation: Invocation) -> Value:
    if isinstance(invocation, LibraryCall) and invocation.function.ends_run:
        cx.code.emit_with_exits(invocation)
    else:
        cx.code.emit(invocation)
    result = invocation.result
    return Load(result.type, named(result), None) if result else NOTHING


def _bodiless(cx: Context, node: syntax.Call, function: FunctionName, wanted: bool, receiver: str) -> Value:
    _refuse_missing(function.name, node.callee.span)
    if cx.dialect is not syntax.Dialect.C and function.name.lower() in ("read", "readln") and not wanted:
        cause = f"'{function.name}' has no body, so it would use its arguments and not define them. Write input(...)."
        raise SourceError(cause, node.callee.span)
    signature = function.signature
    if wanted and signature.returns.size and not isinstance(signature.returns, Number):
        cause = f"'{function.name}' has no body, so it can only return a number that the test supplies."
        raise SourceError(cause, node.span)
    cx.bodiless[function.name] = signature
    arguments = _passed(cx, node, signature, cx.values(node.arguments))
    result = _result(cx, signature, wanted)
    return _emit(
        cx,
        LibraryCall(arguments, result, node.span, function.name, library.BODILESS, names=(receiver,) if result else ()),
    )


def _library_call(cx: Context, node: syntax.Call, name: str, wanted: bool, receiver: str) -> Value:
    function = library.FUNCTIONS[name]
    operands = cx.values(node.arguments)
    if function.asserts and len(operands) == 1:
        operands = [arithmetic.unary("!", arithmetic.unary("!", operands[0], node.span), node.span)]
    arguments = _passed(cx, node, function.signature, operands)
    instruction = LibraryCall(arguments, _result(cx, function.signature, wanted), node.span, name, function)
    instruction.types = tuple(map(_type_as_written, operands))
    instruction.always_fails = function.asserts and _is_written_false(cx, node.arguments[0])
    fixed = len(function.signature.parameters or ())
    if function.format is not None and isinstance(format := node.arguments[function.format], syntax.String):
        instruction.format = format.value.partition(b"\0")[0]
    for index, (operand, written) in enumerate(zip(operands, node.arguments, strict=True)):
        rest = function.rest if index >= fixed else ""
        if rest == "writes" and not isinstance(operand.type, Pointer):
            raise SourceError(f"{name} needs an address here. Is a '&' missing?", written.span)
        cell = _cell_type(operand)
        printed = is_text(operand.type) or (function.format is None and isinstance(instruction.types[index], Array))
        if index in function.reads or (rest == "reads" and printed):
            instruction.uses[index] = ArgumentEffect(cx.site(syntax.without_ampersand(written).span, cx.use_role), cell)
        if index in function.writes or rest == "writes":
            single = (bool(rest) or index == function.end_pointer) and not is_character(cell)
            site = cx.site(syntax.without_ampersand(written).span, Role.DEFINITION)
            instruction.definitions[index] = ArgumentEffect(site, cell, single=single)
    if function.reads_test:
        filled = [_input_name(node.arguments[index]) for index in instruction.definitions]
        instruction.names = tuple(filled) or (receiver,)
    if function.allocates:
        is_filled = function.zeroes or function.copies is not None
        instruction.allocates = cx.site(node.span, Role.DEFINITION if is_filled else Role.NO_VALUE)
        if function.copies_text:
            instruction.element = CHAR
        elif instruction.result:
            cx.allocations[instruction.result] = instruction
    return _emit(cx, instruction)


def _is_written_false(cx: Context, node: syntax.Expression) -> bool:
    """Whether a condition is such as `0`, `false`, `!"why"` or `0 && "why"`."""
    if isinstance(node, syntax.Unary) and node.symbol == "!" and isinstance(node.operand, syntax.String):
        return True
    if isinstance(node, syntax.Binary) and node.symbol == "&&":
        return _is_written_false(cx, node.left) or _is_written_false(cx, node.right)
    meaning = cx.find(node.name) if isinstance(node, syntax.Name) else node
    return isinstance(meaning, syntax.Literal | Constant) and not meaning.value


def _input(cx: Context, node: syntax.Call) -> Value:
    """`input(x, y)` reads into one variable after the other."""
    for argument in map(syntax.without_ampersand, node.arguments):
        place = cx.assignable(argument)
        names = (_input_name(argument),)
        if isinstance(place.type, Number):
            read = LibraryCall((), cx.code.temporary(place.type), argument.span, "input", library.INPUT, names=names)
            cx.store(place, _emit(cx, read), argument.span)
            continue
        pointer = cx.read(place, argument.span)
        if not isinstance(pointer.type, Pointer) or not isinstance(cell := pointer.type.target, Number):
            raise SourceError(f"input reads numbers and arrays of them, not {place.type}.", argument.span)
        fill = LibraryCall((pointer,), None, argument.span, "input", library.INPUT, (place.type,), names=names)
        fill.definitions[0] = ArgumentEffect(cx.site(argument.span, Role.DEFINITION), cell)
        cx.code.emit(fill)
    return NOTHING


def _input_name(node: syntax.Expression) -> str:
    """What a test calls the value that is read into `node`: `A` for `A[i]`, and `x` for `s.x`."""
    if isinstance(node := syntax.without_ampersand(node), syntax.Member):
        return node.name
    return next((part.name for part in syntax.walk(node) if isinstance(part, syntax.Name)), "")


def _type_as_written(operand: Value) -> Type:
    if isinstance(operand, Address):
        return operand.place.type if isinstance(operand.place.type, Array) else operand.type
    if isinstance(operand, Load) and isinstance(operand.type, Pointer):
        variable = root(operand.place)
        return Array(operand.type.target, None) if variable and variable.is_array else operand.type
    return operand.type


def _cell_type(pointer: Value) -> Type:
    """What a pointer was to, before any cast."""
    pointer = uncast(pointer)
    return pointer.type.target if isinstance(pointer.type, Pointer) and not isinstance(pointer, Constant) else VOID
