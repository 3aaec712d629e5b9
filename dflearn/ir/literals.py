"""The bytes of a quoted string, in a program or in a test."""

import re

from dflearn.source import SourceError, Token

_ESCAPE = re.compile(rb"\\(x[0-9a-fA-F]+|[0-7]{1,3}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = dict(zip(b"abefnrtv", b"\a\b\x1b\f\n\r\t\v", strict=True))


def string(token: Token) -> bytes:
    """The bytes between the quotes, in UTF-8, with escapes resolved."""

    def resolve(match: re.Match[bytes]) -> bytes:
        escape = match[1]
        if escape[:1] == b"u" and len(escape) > 1:
            return chr(int(escape[1:], 16)).encode(errors="replace")
        if escape[0] in b"01234567" or len(escape) > 1:
            code = int(escape[1:], 16) if escape[:1] == b"x" else int(escape, 8)
            if code > 255:
                raise SourceError("An escape in this text does not fit in a char.", token.span)
            return bytes([code])
        return b"" if escape == b"\n" else bytes([_ESCAPED.get(escape[0], escape[0])])

    return _ESCAPE.sub(resolve, token.text[1:-1].encode(errors="replace"))
