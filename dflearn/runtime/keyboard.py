"""A test's values leave out what separates them. This follows whether some typed text would give the same reads."""

from dataclasses import dataclass, field

Characters = frozenset[int]

ANY: Characters = frozenset(range(256))
SPACE: Characters = frozenset(b" \t\n\v\f\r")


def after_space(possible: Characters) -> Characters:
    """What can come next once white space has been skipped."""
    return ANY - SPACE if possible & SPACE else possible


@dataclass
class Keyboard:
    """What is known, between two reads, about the text that would have to be typed.

    `left` is what fgets had no room for, or ungetc put back. `next` has the characters that can come after it:
    after `%s`, say, only white space. Nothing can once a read has met the end.
    """

    left: bytearray = field(default_factory=bytearray)
    next: Characters = ANY
    ended: bool = False
    typable: bool = True

    def allows(self, text: bytes) -> bool:
        return not text or (not self.ended and text[0] in self.next)

    def press(self, text: bytes, then: Characters = ANY) -> None:
        self.typable &= self.allows(text)
        self.next = then

    def skip_space(self) -> None:
        self.left = self.left.lstrip()
        if not self.left:
            self.next = after_space(self.next)
