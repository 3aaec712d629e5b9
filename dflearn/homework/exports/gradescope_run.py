"""Runs inside Gradescope: marks the one submission, and writes results.json."""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from dflearn.errors import DflearnError
from dflearn.homework.grading.doubts import about_cells, marks_for
from dflearn.homework.grading.sheets import only_sheet
from dflearn.homework.key import Key, Student, Variant
from dflearn.homework.marking import OUTDATED, AnswerSheet, Marked, mark
from dflearn.homework.results.result import beyond_message
from dflearn.homework.submissions.files import entries
from dflearn.homework.submissions.names import Directory
from dflearn.views.words import clipped, counted, printable

Json = dict[str, Any]
_UNCHECKED = "Marks that are still to be checked by a person"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the folder that holds source, submission and results")
    parser.add_argument("--check", action="store_true", help="mark the key's own solutions instead")
    arguments = parser.parse_args()
    root, key = arguments.root, Key.load(arguments.root / "source")
    if arguments.check:
        _check(key)
        return
    settings = json.loads((root / "source" / "settings.json").read_bytes())
    content = json.dumps(results(key, root / "submission", _users(root), **settings), allow_nan=False)
    (root / "results" / "results.json").write_text(content, encoding="ascii")


def results(
    key: Key, submission: Path, users: Sequence[Json], visibility: str, release: bool, grade_outdated: bool = False
) -> Json:
    """The content of results.json. It has no empty score, so work that cannot be marked gets a zero that says so."""
    try:
        sheet = _sheet(key, submission, grade_outdated)
        variant = _variant(key, users, sheet)
    except DflearnError as error:
        return {"score": 0, "output": f"Not marked. {error}", "output_format": "text", "visibility": "visible"}
    marks = marks_for(key, variant, sheet)
    flags = list(_flags(key, variant, sheet))
    unchecked = [each.item.id for each in marks if each.needs_a_person and not each.question.by_hand]
    tests = [_receipt(key, sheet, flags, mark(variant, sheet.answers))]
    tests += [_test(each, visibility, release) for each in marks]
    if unchecked or flags:
        which = "All of them." if flags else f"Questions: {', '.join(unchecked)}."
        output = f"{which} Your score may change. If nobody checks them, tell your instructor."
        tests.append({"name": _UNCHECKED, "status": "failed", "output": output, "visibility": visibility})
    return {
        "tests": tests,
        "score": round(sum(each.points or 0 for each in marks), 2),
        "test_output_format": "text",
        "extra_data": {"variant": variant.id, "flags": flags, "to_check": unchecked},
    }


def _receipt(key: Key, sheet: AnswerSheet, flags: Sequence[str], marks: Sequence[Marked]) -> Json:
    """It is shown at once, so nothing in it depends on a score, as a doubt about an answer may."""
    problems = [*flags, *(f"{each.item.id}: {each.warning}" for each in marks if each.warning)]
    problems += [why for _, why in about_cells(key, sheet)]
    if blank := [each.item.id for each in marks if each.state == "blank"]:
        problems.append(f"Blank: {', '.join(blank)}.")
    found = f"Found {counted(sum(bool(each.answer) for each in marks), 'answer')}, of {len(marks)}."
    return {
        "name": "Your notebook",
        "status": "failed" if problems else "passed",
        "output": "\n".join([found, *problems, *sheet.notes]),
        "visibility": "visible",
    }


def _test(marked: Marked, visibility: str, release: bool) -> Json:
    """A score that the handout shows is visible at once, so its solution is never given with it."""
    item, grade = marked.item, beyond_message(marked) if marked.needs_a_person else marked.grade
    release = release and not item.show_score
    lines = [marked.question.prompt, f"Your answer: {clipped(marked.answer, 2000) or '(none)'}"]
    if grade:
        lines += [reason.text for reason in (grade if release else grade.withheld()).reasons]
    if marked.needs_a_person and not marked.question.by_hand:
        lines.append("This mark is still to be checked by a person.")
    if marked.needs_a_person:
        lines.append(marked.message)
    if release and marked.question.solution:
        lines.append(f"Solution: {marked.question.solution}")
    if marked.question.by_hand:
        score: Json = {"status": "passed" if marked.answer else "failed"}
        lines.append(f"A person marks this answer, out of {item.points:g}.")
    else:
        score = {"score": marked.points or 0.0, "max_score": item.points}
    return score | {
        "name": f"Question {item.id}",
        "output": "\n".join(filter(None, lines)),
        "visibility": "visible" if item.show_score else visibility,
    }


def _users(root: Path) -> list[Json]:
    try:
        users = json.loads((root / "submission_metadata.json").read_bytes())["users"]
        return [user for user in users if isinstance(user, dict)]
    except (OSError, ValueError, KeyError, TypeError):
        return []


def _sheet(key: Key, submission: Path, grade_outdated: bool) -> AnswerSheet:
    """Answers to other questions would get a score that looks like any other."""
    with entries(submission) as found:
        sheet = only_sheet(key, [entry for entry in found if entry.is_file])
    if not grade_outdated and any(map(key.is_outdated, key.stamps_in(sheet.stamps))):
        raise DflearnError(f"The handout is outdated. {OUTDATED} Please tell your instructor.")
    return sheet


def _variant(key: Key, users: Sequence[Json], sheet: AnswerSheet) -> Variant:
    """Who handed it in decides, not what the notebook says. A group may use any member's."""
    if len(key.variants) == 1:
        return key.first_variant
    roster = Directory[Student]()
    for student in key.students:
        roster.add(student, (student.id, *student.aliases))
    stamped = [key.variant_of(stamp) for stamp in key.stamps_in(sheet.stamps)]
    if not (theirs := [id for user in users for id in _variants_of(user, roster, stamped)]):
        who = ", ".join(printable(str(user.get("email"))) for user in users) or "Whoever handed this in"
        raise DflearnError(f"{who} is not on the roster, so there is no version to mark. Please tell your instructor.")
    return key.variants[next((id for id in stamped if id in theirs), theirs[0])]


def _variants_of(user: Json, roster: Directory[Student], stamped: Sequence[str]) -> list[str]:
    """A roster may list logins, which are the part of an address before the @.

    If it has another address for that login, or several students fit, the stamp must bear the guess out.
    """
    email = str(user.get("email") or "")
    is_listed = bool(students := roster.by_id(email))
    students = students or roster.by_id(email.partition("@")[0])
    has_another_address = not is_listed and any("@" in id for each in students for id in (each.id, *each.aliases))
    is_a_guess = has_another_address or len(students) > 1
    return sorted(student.variant for student in students if not is_a_guess or student.variant in stamped)


def _flags(key: Key, variant: Variant, sheet: AnswerSheet) -> Iterator[str]:
    for stamp in key.stamps_in(sheet.stamps):
        if (id := key.variant_of(stamp)) != variant.id:
            yield f"This notebook holds variant {clipped(id, 20)}. It is marked as yours, {variant.id}."


def _check(key: Key) -> None:
    for variant in key.variants.values():
        solutions = {id: question.solution for id, question in variant.questions.items()}
        for marked in mark(variant, solutions):
            if not marked.question.by_hand and marked.points != marked.item.points:
                raise SystemExit(f"The solution of {marked.item.id} in variant {variant.id} fails. {marked.message}")
    print(f"The autograder for {key.name} is ready.")
