"""The real TestCov runs the suites that we write."""

import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

import dflearn

PROGRAMS = Path(__file__).parent / "competition"
DECISIONS = "cover EDGES(@DECISIONEDGE)"

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["testcov", "gcc", "lcov", "clang-tidy"])),
    reason="These tests need testcov, gcc, lcov and clang-tidy on the PATH.",
)


def judged(report, program: Path, folder: Path) -> tuple[int, list[int], int]:
    """TestCov's number of goals, how many each test covers, and how many they cover together."""
    report.save(folder / "suite.zip")
    report.save(folder / "goal.prp")
    options = ["--no-isolation", "--no-plots", "--no-stop-on-success", "-64", "--goal", "goal.prp"]
    command = ["testcov", *options, "--test-suite", "suite.zip", shutil.copy(program, folder / "under_test.c")]
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    total = int(re.search(r"Number of goals: (\d+)", printed)[1])
    rows = json.loads((folder / "output" / "results.json").read_text())
    each = [round(row["Coverage (individual)"] * total / 100) for row in rows]
    return total, each, round(float(re.search(r"Coverage: ([\d.]+)%", printed)[1]) * total / 100)


def copy_for_testcov(report, folder: Path) -> Path:
    report.save(folder / "suite.zip")
    with zipfile.ZipFile(folder / "suite.zip") as archive:
        return Path(archive.extract("testcov.c", folder))


def ours(report) -> tuple[int, list[int], int]:
    return report.total, [len(run.met) for run in report.runs], report.covered


@pytest.mark.parametrize("name", ["plain.c", "types.c", "endings.c"])
def test_a_generated_suite_covers_as_many_decisions_test_by_test(name, tmp_path):
    report = dflearn.load(PROGRAMS / name).generate(DECISIONS)
    assert report.adequate
    assert judged(report, PROGRAMS / name, tmp_path) == ours(report)


@pytest.mark.parametrize(
    ("name", "tests"),
    [
        ("plain.c", ["v=[3, 15], 2", "-1, 99", "3, 1"]),
        ("types.c", ["t=true, d=-1e-300, f=0.1, w=0, l=0, u=0xffffffff, s=-32768, b=1, c='<'"]),
    ],
)
def test_so_does_a_partial_suite_as_a_person_writes_it(name, tests, tmp_path):
    report = dflearn.load(PROGRAMS / name).cover(tests, DECISIONS, budget=0)
    assert 0 < report.covered < report.total
    assert judged(report, PROGRAMS / name, tmp_path) == ours(report)


@pytest.mark.parametrize("name", ["branches.c", "loops.c", "choices.c", "jumps.c"])
def test_where_the_goals_would_differ_they_agree_on_the_copy(name, tmp_path):
    report = dflearn.load(PROGRAMS / name).generate(DECISIONS)
    assert judged(report, copy_for_testcov(report, tmp_path), tmp_path) == ours(report)


def test_conditions_are_counted_alike_too(tmp_path):
    report = dflearn.load(PROGRAMS / "branches.c").cover(["11 7", "4 -1"], "cover @CONDITIONEDGE", budget=0)
    assert judged(report, PROGRAMS / "branches.c", tmp_path) == ours(report)


@pytest.mark.parametrize(("test", "reached"), [("3", 1), ("2", 0)])
def test_both_agree_on_whether_the_error_is_reached(test, reached, tmp_path):
    report = dflearn.load(PROGRAMS / "endings.c").cover([test], "cover EDGES(@CALL(reach_error))", budget=0)
    assert judged(report, PROGRAMS / "endings.c", tmp_path)[2] == report.covered == reached


@pytest.mark.parametrize(
    ("before", "body", "we_say", "testcov_says"),
    [
        ("", "if (x < 0) x++;\nelse if (x > 0) x--;", (2, 4), (1, 3)),
        ("", "do x++;\nwhile (x < 3);", (2, 2), (1, 1)),
        ("", "while (x < 5)\nif (x == 1) break;", (2, 4), (3, 4)),
        ("", "for (;;)\nif (x == 1) break;", (1, 2), (3, 4)),
        ("", "switch (x) {\ncase 1: x++;\ncase 2: x++; break;\ndefault: x--;\n}", (1, 3), (2, 3)),
        ("", "switch (x) {\ncase 2: x++;\n}", (1, 2), (0, 1)),
        ("", "switch (x) {\ncase 2:\ncase 1: x++; break;\ndefault: x--;\n}", (1, 3), (1, 3)),
        ("", "if (0) x++;", (1, 2), (1, 1)),
        ("int unused(int y) {\nreturn y ? 1 : 2;\n}", "if (x) x++;", (1, 2), (1, 4)),
    ],
)
def test_the_differences_are_those_that_the_manual_lists(before, body, we_say, testcov_says, tmp_path):
    program = tmp_path / "program.c"
    head = "extern int __VERIFIER_nondet_int(void);"
    program.write_text(
        f"{head}\n{before}\nint main(void) {{\nint x = __VERIFIER_nondet_int();\n{body}\nreturn 0;\n}}\n"
    )
    report = dflearn.load(program).cover(["x=1"], DECISIONS, budget=0)
    total, _, covered = judged(report, program, tmp_path)
    assert ((report.covered, report.total), (covered, total)) == (we_say, testcov_says)
