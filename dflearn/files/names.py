"""What the name of a file that dflearn writes or replaces must be like."""

import re
from pathlib import Path

RESERVED_BY_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
FORBIDDEN_CHARACTER = re.compile(r'[\x00-\x1f/\\:*?"<>|]')


def is_inside(name: object) -> bool:
    """Whether a path from a record of written files stays in its folder."""
    return isinstance(name, str) and not Path(name).anchor and ".." not in Path(name).parts


def storable(text: str) -> str:
    """Replaces NUL and half of a surrogate pair, which JSON and file names can hold and a text file cannot."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")
