"""stdio's reads for a test that gives values and no `stdin` text. Each gives None at the end of the input."""

from collections.abc import Callable

from dflearn.errors import BadTest
from dflearn.ir.types import CHAR, INT, Array, Type
from dflearn.runtime.inputs import Inputs
from dflearn.runtime.keyboard import ANY, SPACE
from dflearn.runtime.library.scanning import EOF, Conversion
from dflearn.runtime.memory import codec
from dflearn.runtime.testcase import InputValue

_TEXT = Array(CHAR, None)
_USE_STDIN = 'To give the input as it is typed, write stdin="..."'


def _take(inputs: Inputs, name: str, type: Type, typed: Callable[[InputValue], bytes]) -> InputValue | None:
    """`typed` gives the characters that a value stands for, and refuses one that the read could never get."""

    def fits(given: InputValue) -> bool:
        try:
            return inputs.keyboard.allows(typed(given))
        except BadTest:
            return False

    given = inputs.take(name, type, fits=fits)
    inputs.keyboard.ended |= given is None
    return given


def character(inputs: Inputs, name: str, function: str, after_space: bool = False) -> int | None:
    """A string gives one character at a time."""
    keyboard = inputs.keyboard

    def typed(given: InputValue) -> bytes:
        text = given.text.lstrip() if after_space and given.quoted == '"' else given.text
        if given.number is not None:
            code = int(inputs.number(given, CHAR if function == "%c" else INT, name))
            if function != "%c" and not EOF <= code <= 255:
                raise inputs.misfit(f"{function} gives 0 to 255, or {EOF} for EOF, not {code}")
            text = b"" if code == EOF and function != "%c" else bytes([code & 255])
        if after_space and text and text[0] in SPACE:
            raise inputs.misfit(f"the space before %c skips white space, so {name or 'it'} cannot get any")
        return text

    if keyboard.left:
        return keyboard.left.pop(0)
    while given := _take(inputs, name, CHAR, typed):
        if text := typed(given):
            if text[1:]:
                inputs.put_back(text)
            keyboard.press(text)
            return text[0]
        if given.number == EOF:
            keyboard.ended = True
            break
    return None


def line(inputs: Inputs, name: str) -> bytearray:
    """The text that fgets takes from. Each value is one line."""
    keyboard = inputs.keyboard

    def typed(given: InputValue) -> bytes:
        return given.text.removesuffix(b"\n") + b"\n"

    if b"\n" not in keyboard.left and (given := _take(inputs, name, _TEXT, typed)):
        keyboard.press(typed(given))
        keyboard.left += typed(given)
    return keyboard.left


def pass_over(inputs: Inputs, directive: Conversion | bytes) -> None:
    """A part of a format that assigns nothing takes no value, but only what an earlier read left."""
    keyboard = inputs.keyboard
    if isinstance(directive, bytes):
        if directive.isspace():
            keyboard.skip_space()
        elif keyboard.left:
            keyboard.typable &= keyboard.left.pop(0) == directive[0]
        else:
            keyboard.next = ANY if keyboard.allows(directive) else frozenset()
        return
    if directive.skips_space:
        keyboard.skip_space()
    if not keyboard.left:
        keyboard.next = directive.followers
    elif match := directive.pattern.match(bytes(keyboard.left), 0, directive.width or len(keyboard.left)):
        del keyboard.left[: match.end()]


def converted(inputs: Inputs, conversion: Conversion, after_space: bool) -> bytes | None:
    """The bytes that a conversion stores. `after_space` says that white space stands before it in the format."""
    keyboard, name, width = inputs.keyboard, conversion.name, conversion.width
    if conversion.letter == "c" and not conversion.is_text:
        code = character(inputs, name, "%c", after_space)
        return None if code is None else bytes([code])

    def typed(given: InputValue) -> bytes:
        if conversion.is_text:
            text = given.text[: width or None]
            if conversion.pattern.fullmatch(text) and not (after_space and text[0] in SPACE):
                return text
        elif isinstance(number := inputs.number(given, conversion.type, name), int):
            lowest, highest = conversion.bounds or (number, number)
            if lowest <= number <= highest:
                return format(number, conversion.letter if conversion.letter in "xo" else "d").encode()
        elif not width or len(given.text) <= width:
            return given.text
        shown = f" {conversion.shown}" if after_space else conversion.shown
        raise inputs.misfit(f'"{shown}" can never read {given} into {name or "its variable"}. {_USE_STDIN}')

    if conversion.skips_space:
        keyboard.skip_space()
    if keyboard.left:
        raise inputs.misfit(f"{conversion.shown} would get the characters that an earlier read left. {_USE_STDIN}")
    if (given := _take(inputs, name, _TEXT if conversion.is_text else conversion.type, typed)) is None:
        return None
    text = typed(given)
    if not conversion.is_text:
        keyboard.press(text, conversion.followers)
        return codec(conversion.type).pack(inputs.number(given, conversion.type, name))
    keyboard.press(text, ANY if len(text) == width else conversion.followers)
    keyboard.ended |= conversion.letter == "c" and len(text) < width
    return text if conversion.letter == "c" else text + b"\0"
