"""What each column of a class list holds: by its heading, or where that is in another language, by its contents."""

import re
from collections import Counter
from collections.abc import Sequence

from dflearn.homework.key import identity
from dflearn.homework.submissions.names import squashed

IDENTIFIERS = (
    *("sisloginid", "login", "loginid", "username", "netid", "studentid", "studentnumber", "id", "userid", "sid"),
    *("email", "emailaddress", "mail", "idnumber", "sisuserid", "identifier"),
)
"""Headings, in lower case and with only their letters. The first one that every student has gives the id."""
WHOLE_NAMES = ("name", "fullname", "studentname", "student")
FIRST_NAMES, LAST_NAMES = ("firstname", "givenname"), ("lastname", "surname", "familyname")
_NAMES = {*WHOLE_NAMES, *FIRST_NAMES, *LAST_NAMES}
KNOWN = {*IDENTIFIERS, *_NAMES}

EMAIL = re.compile(r"[^\s@]+@[^\s@]+")
PARTICIPANT = re.compile(r"(\D{2,})(\d+)\D*")
"""Moodle's identifier, such as "Participant 47" or "Teilnehmer/in47"."""
_LOGIN_START = re.compile(r"[a-z_.-]*|[A-Z_.-]*")
_WORKSHEET_COLUMNS = 5


def heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", identity(cell))


def headings(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Moodle puts the participant first, then the name in one column or two, and then the email address."""
    found = list(map(heading, header))
    if not found:
        return found
    columns = [[cell for row in rows if at < len(row) and (cell := row[at].strip())] for at in range(len(found))]
    email = next((at for at, cells in enumerate(columns) if _are_addresses(cells)), None)
    if email is not None and found[email] not in KNOWN and "email" not in found:
        found[email] = "email"
    if _NAMES.intersection(found):
        return found
    could_be_a_worksheet = email is not None or len(found) >= _WORKSHEET_COLUMNS
    is_worksheet = could_be_a_worksheet and found[0] not in KNOWN - {"id"} and _are_participants(columns[0])
    if is_worksheet:
        found[0] = "identifier"
    before = range(1, 2) if is_worksheet else range(email or 0)
    names = [at for at in before if found[at] not in KNOWN and _are_names(columns[at])][:2]
    for at, name in zip(names, ["name"] if len(names) == 1 else ["firstname", "lastname"], strict=False):
        found[at] = name
    return found


def _are_addresses(cells: Sequence[str]) -> bool:
    return 2 * len(set(filter(EMAIL.fullmatch, cells))) > len(cells) == len(set(cells))


def _are_participants(cells: Sequence[str]) -> bool:
    """Whether most have the same word before their number. A login such as s12 has no such word."""
    words = Counter(found[1] for cell in cells if (found := PARTICIPANT.fullmatch(cell)))
    return any(2 * count > len(cells) and not _LOGIN_START.fullmatch(word) for word, count in words.items())


def _are_names(cells: Sequence[str]) -> bool:
    """A section, a tutor or a status is the same for many."""
    are_words = all(squashed(cell) and (len(cell) > 1 or not cell.isascii()) for cell in cells)
    return are_words and 2 * len(set(cells)) > len(cells) > 2 * sum(bool(re.search(r"\d", cell)) for cell in cells)
