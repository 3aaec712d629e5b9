"""Reads Test-Comp's files: a coverage property, and a suite of a metadata.xml and an XML file for each test."""

import hashlib
import logging
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from dflearn import limits
from dflearn.errors import BadTest, DflearnError
from dflearn.files import archives, decode, read_bytes, read_text, within_limit
from dflearn.source import Source
from dflearn.topics.test_comp.nondet import as_test, competing

_HASHES = {40: "sha1", 64: "sha256"}
_log = logging.getLogger("dflearn")


def is_competition_suite(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".xml") or path.is_dir()


def read_property(path: Path) -> str:
    """The query in a file, or the one that a suite was made for. Some tools write CHECK for a property's COVER."""
    if not is_competition_suite(path):
        text = read_text(path)
    else:
        text = CompetitionSuite.read(path).metadata.get("specification", "")
        text = text if re.search(r"\bcover\b", text, re.IGNORECASE) else ""
    if not text.strip():
        raise DflearnError(f"{path} holds no coverage property.")
    return re.sub(r"\A(\s*)CHECK(?=.*\bFQL\b)", r"\1COVER", text)


@dataclass(frozen=True)
class CompetitionSuite:
    """`metadata` has the text of each field, and `cases` the inputs of each test under the name of its file."""

    name: str
    metadata: dict[str, str]
    cases: tuple[tuple[str, tuple[str, ...]], ...]

    @classmethod
    def read(cls, path: Path) -> "CompetitionSuite":
        try:
            files = _from_zip(path) if path.suffix.lower() == ".zip" and not path.is_dir() else _from_disk(path)
            kept = _within_limits(path, files)
        except OSError as error:
            raise DflearnError(f"Cannot read {path}: {error.strerror or error}.") from None
        except archives.DAMAGE:
            raise DflearnError(f"{path} is not a zip file, or it is damaged or encrypted.") from None
        described, cases = [], []
        for name, data in sorted(kept, key=lambda file: re.sub(r"\d+", lambda run: run[0].zfill(20), file[0])):
            root = _parsed(data, name)
            if root.tag == "test-metadata":
                described.append({field.tag: _text(field) for field in root})
            elif root.tag == "testcase":
                if strange := [child.tag for child in root if child.tag != "input"]:
                    raise BadTest(f"{name}: a testcase holds only <input>, not <{strange[0][:40]}>.")
                cases.append((name, tuple(map(_text, root))))
        if len(described) > 1:
            raise BadTest(f"{path} holds {len(described)} suites. Give one at a time.")
        if not cases and not (described and (path.is_dir() or path.suffix.lower() == ".zip")):
            raise BadTest(f"{path} is not a Test-Comp suite: it has no XML file with a <testcase>.")
        return cls(str(path), described[0] if described else {}, tuple(cases))

    def tests(self, runner: object, steps: int = limits.STEPS) -> list[str]:
        """A suite is often run on a program that has changed since, so that earns only a warning."""
        executable = competing(runner)
        source = executable.analysis.module.source
        if (entry := self.metadata.get("entryfunction", "").removesuffix("()")) not in ("", "main"):
            raise BadTest(f"The tests in {self.name} start at {entry[:40]!r}, but they can start only at main.")
        if not _may_be_hash_of(self.metadata.get("programhash", "").lower(), source):
            made_for = re.split(r"[/\\]", self.metadata.get("programfile", ""))[-1][:80]
            _log.warning("%s was made for another program or version: its hash of %r differs.", self.name, made_for)
        if "32" in self.metadata.get("architecture", "") and re.search(r"\b(long|size_t|sizeof)\b", source.text):
            _log.warning("%s was made for 32 bits, but in dflearn a long and a pointer have 64.", self.name)
        tests = []
        for name, inputs in self.cases:
            try:
                tests.append(as_test(executable, inputs, steps))
            except BadTest as error:
                raise BadTest(f"{name}: {error}") from None
        return tests


def _is_xml(name: str) -> bool:
    """macOS adds a ._ file beside each file that it packs."""
    return name.lower().endswith(".xml") and not re.search(r"(^|[/\\])\._", name)


def _from_zip(path: Path) -> Iterator[tuple[str, bytes]]:
    with archives.open_zip(path, limits.SUITE_BYTES) as archive:
        for member in archive.infolist():
            if _is_xml(member.filename):
                name = f"{path}, {member.filename[-200:]!r}"
                if refusal := archives.refusal(member):
                    raise DflearnError(f"{name}: {refusal}")
                with archive.open(member) as file:
                    yield name, file.read(limits.FILE_BYTES + 1)


def _from_disk(path: Path) -> Iterator[tuple[str, bytes]]:
    """One file, or those of a folder and of the folders just inside it."""
    for found in (*path.glob("*"), *path.glob("*/*")) if path.is_dir() else [path]:
        if found == path or (_is_xml(found.name) and found.is_file()):
            with found.open("rb") as file:
                yield str(found), file.read(limits.FILE_BYTES + 1)


def _within_limits(path: Path, files: Iterable[tuple[str, bytes]]) -> list[tuple[str, bytes]]:
    kept, size = [], 0
    for name, data in files:
        kept.append((name, data))
        if (size := size + len(data)) > limits.SUITE_BYTES:
            raise DflearnError(f"{path} holds more than the limit of {limits.SUITE_BYTES:,} bytes.")
        if len(kept) > limits.TESTS + 1:
            raise DflearnError(f"{path} has more tests than the limit of {limits.TESTS:,}.")
    return kept


def _parsed(data: bytes, name: str) -> Element:
    """The DTD is never fetched, and a file may define nothing, so no file grows as it is read."""

    def refuse(*_: object) -> NoReturn:
        raise BadTest(f"{name}, line {parser.CurrentLineNumber}: entities and a DTD of its own are not supported.")

    text = decode(within_limit(data, name), name)
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler = lambda tag, _: builder.start(tag.lower(), {})
    parser.EndElementHandler = lambda tag: builder.end(tag.lower())
    parser.CharacterDataHandler = builder.data
    parser.StartDoctypeDeclHandler = lambda _name, _system, _public, defines: refuse() if defines else None
    parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        line = error.lineno + text.removesuffix(text.lstrip()).count("\n")
        raise BadTest(f"{name}, line {line}: this is not XML: {expat.ErrorString(error.code)}.") from None
    return builder.close()


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _may_be_hash_of(digest: str, source: Source) -> bool:
    """Line ends and a byte-order mark make no other program. Some tools write "null" in place of a hash."""
    if len(digest) not in _HASHES or not re.fullmatch("[0-9a-f]+", digest):
        return True
    text = source.text.encode(errors="replace")
    stored = file_of(source) or text
    bodies = {re.sub(b"\r\n?", b"\n", data) for data in (stored, text, BOM_UTF8 + text)}
    bodies |= {body.rstrip(b"\n") + last for body in bodies for last in (b"", b"\n")}
    forms = {stored, *bodies, *(body.replace(b"\n", b"\r\n") for body in bodies)}
    return any(hashlib.new(_HASHES[len(digest)], form).hexdigest() == digest for form in forms)


def file_of(source: Source) -> bytes | None:
    """The bytes of the program's file, if it has one that still holds this text."""
    if source.path is None or not source.path.is_file():
        return None
    try:
        data = read_bytes(source.path, limits.FILE_BYTES)
        return data if Source.pasted(decode(data, source.path.name)).text == source.text else None
    except DflearnError:
        return None
