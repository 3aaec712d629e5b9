"""In random classes, each file goes to its owner or to a person to decide, and so does each score.

The files are named as Canvas's ContentZipper and Moodle's downloader name them. Some students share a name, some have
one that differs only in order or in marks, some work in groups, and some joined after the roster was saved.
"""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from random import Random

import pytest
from homework.authoring import FORMAT1

from dflearn.files import read_text
from dflearn.homework.assignment.roster import read_roster
from dflearn.homework.exports.gradebook_files import read_export
from dflearn.homework.exports.gradebook_rows import matched
from dflearn.homework.grading.submission import grade
from dflearn.homework.key import Key
from dflearn.homework.results.storage import Score
from dflearn.homework.submissions.files import Entry
from dflearn.homework.submissions.gathering import gather

KEY = Key.load(FORMAT1)
NOTEBOOK = json.dumps({"cells": [{"source": f"%%answer {item.id}"} for item in KEY.items]}).encode()
SCRIPTS = [
    ["Ann", "Anna", "Abel", "Bel", "Mary-Ann", "O'Neil", "van Dijk", "Zoë", "Zoe"],
    ["İpek", "Ipek", "Işık", "İnce"],
    ["राम", "रमा", "रीमा", "शर्मा"],
    ["สมศักดิ์", "ใจดี", "ปู", "ป่า"],
    ["李", "伟", "王"],
    ["Σοφία", "Οδυσσέας", "Иван", "مُحَمَّد", "محمد"],
]
CLASSES = 60


@dataclass(frozen=True)
class Person:
    given: str
    family: str
    login: str
    canvas: int
    sis: int
    participant: int
    is_late: bool

    @property
    def name(self):
        return f"{self.given} {self.family}"

    @property
    def email(self):
        return f"{self.login}@example.org"


def people(random):
    """Their numbers come from one small range, so one student's is often another's in another system."""
    size = random.randint(4, 12)
    numbers = zip(*(random.sample(range(100, 125), size) for _ in range(3)), strict=True)
    scripts = random.sample(SCRIPTS, 2)
    return [
        Person(*random.choices(random.choice(scripts), k=2), f"s{index}x", *each, index > 2 and random.random() < 0.3)
        for index, each in enumerate(numbers)
    ]


def canvas_file(person, random):
    group = random.choice([f"Lab_{random.randrange(100, 125)}", f"Team {person.sis}", "Lab_7_b"])
    name = re.sub(r"_(\d+)_", r"\1", group if random.random() < 0.25 else f"{person.family}, {person.given}").lower()
    name = "".join(c for c in name if c == "_" or unicodedata.category(c)[0] in "LMN")
    own = random.choice(["hw.ipynb", "hw-1.ipynb", "2024_hw.ipynb", "1_2_hw (1).ipynb"])
    return (f"{name}{random.choice(['', '_LATE'])}_{person.canvas}_{random.randrange(9000, 9999)}_{own}",)


def moodle_file(person, random):
    return moodle_parts(random.choice([person.name] * 3 + [f"Group A-{person.name}"]), person, random)


def blind_file(person, random):
    return moodle_parts("Participant", person, random)


def moodle_parts(name, person, random):
    folder = f"{name}_{person.participant}_assignsubmission_file"
    return random.choice([(folder, "hw.ipynb"), (f"{folder}_", "hw.ipynb"), (f"{folder}_hw.ipynb",)])


def own_file(person, random):
    name = random.choice([person.login, person.login.upper(), f"small-{person.login} (1)"])
    return random.choice([(f"{name}.ipynb",), (name, "hw.ipynb")])


TABLES = {
    "canvas": (
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Small (1)"],
        lambda p: [f"{p.family}, {p.given}", p.canvas, p.sis, p.login, "A", ""],
    ),
    "worksheet": (
        ["Identifier", "Full name", "Email address", "Grade"],
        lambda p: [f"Participant {p.participant}", p.name, p.email, ""],
    ),
    "moodle": (
        ["First name", "Last name", "ID number", "Email address", "Assignment: Small (Real)"],
        lambda p: [p.given, p.family, p.sis, p.email, "-"],
    ),
}


def saved(path, table, everyone):
    header, row = TABLES[table]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *map(row, everyone)])
    return path


@pytest.mark.parametrize(
    ("named", "roster", "gradebook"),
    [
        (canvas_file, "canvas", "canvas"),
        (canvas_file, None, "canvas"),
        (moodle_file, "worksheet", "worksheet"),
        (moodle_file, "moodle", "worksheet"),
        (moodle_file, "worksheet", "moodle"),
        (moodle_file, None, "worksheet"),
        (moodle_file, None, "moodle"),
        (blind_file, "worksheet", "worksheet"),
        (blind_file, None, "worksheet"),
        (own_file, "canvas", "canvas"),
        (own_file, "moodle", "moodle"),
    ],
)
def test_nothing_goes_to_someone_else(tmp_path, named, roster, gradebook):
    counts = Counter()
    for seed in range(CLASSES):
        everyone = people(random := Random(seed))
        enrolled = [person for person in everyone if roster and not person.is_late]
        students = read_roster(saved(tmp_path / "roster.csv", roster, enrolled)) if roster else []
        key = replace(KEY, students=tuple(replace(student, variant="A") for student in students))
        # Where a name is all that the roster and a file share, only the other's file can show up a namesake.
        is_needed = {p: named is moodle_file and any(o.name == p.name for o in everyone if o != p) for p in everyone}
        owners = {named(p, random): p for p in everyone if is_needed[p] or random.random() < 0.85}
        entries = [Entry(parts, lambda: io.BytesIO(NOTEBOOK)) for parts in owners]
        results = [grade(key, submission) for submission in gather(key, entries, is_archive=True)[0]]
        theirs = {r.student: {owners[entry.parts] for entry in r.submission.entries} for r in results if r.is_final}
        if roster:
            by_id = {student.id: person for student, person in zip(students, enrolled, strict=True)}
            assert theirs == {student: {by_id[student]} for student in theirs}, seed

        export = read_export(
            read_text(saved(tmp_path / "export.csv", gradebook, everyone)), "export.csv", None, ["Small"]
        )
        filled = [pair for pair in matched(list(map(Score.of, results)), export)[0] if pair[0].student in theirs]
        for score, line in filled:
            assert theirs[score.student] == {everyone[line.index - 1]}, seed
        counts.update(files=sum(not roster or not p.is_late for p in owners.values()), filled=len(filled))
    assert counts["filled"] > 0.4 * counts["files"], "Too much was left to a person."
