"""A statement that faults in every run is a bug, and what lies behind it is not called infeasible."""

import json

import pytest
from click.testing import CliRunner

import dflearn
from dflearn.cli import main

TICKET = """\
int half(int n, int by) { return n / by; }
int ticket(int age, int zone) {
  int price = 10, unset, A[3] = {0}, *p = 0, *h = malloc(4); char s[3];
  if (age < 0) return half(4, 2);
  %s
  if (zone > 2)
    price = price * 2;
  return price;
}
"""
TESTS = ["age=-1, zone=0", "age=3, zone=1"]


@pytest.mark.parametrize(
    "statement",
    [
        "price = 10 - unset;",
        "price = 10 / (age - age);",
        "price = 10 / 0;",
        "price = *p;",
        "A[3] = 1;",
        "for (int i = 0; i <= 3; i++) A[i] = i;",
        "price = 2147483647; price++;",
        "*h = 1; free(h); price = *h;",
        "free(h); free(h);",
        "price = half(age, 0);",
        "assert(age < 0);",
        'strcpy(s, "too long");',
        "price = strlen(s);",
        "memset(A, 0, 16);",
        'printf("%d", 1.5);',
        'scanf("%f", &price);',
        "for (int i = 0; i < 3; ) price = 10;",
    ],
)
@pytest.mark.parametrize("criterion", ["all-uses", "all-edges", "cover EDGES(@CONDITIONEDGE)"])
def test_the_goals_behind_a_bug_are_blocked(statement, criterion):
    report = dflearn.parse(TICKET % statement, "ticket").cover(TESTS, criterion, steps=50_000)
    behind = [goal for goal in report.goals if any(span.line in (6, 7) for span in goal.spans)]
    behind = [goal for goal in behind if all(span.line != 1 for span in goal.spans)]
    assert behind and {report.status(goal) for goal in behind} == {"blocked"}
    assert not report.adequate and report.ratio < 1
    assert [bug.span.line for bug in report.bugs] == [5]
    assert "line 5" in repr(report).splitlines()[2].lower() + repr(report).splitlines()[3].lower()


@pytest.mark.parametrize("statement", ["abort();", "exit(1);", "assert(0);", 'assert(0 && "no");', 'assert(!"no");'])
def test_a_deliberate_end_is_no_bug(statement):
    report = dflearn.parse(TICKET % statement, "ticket").cover(TESTS)
    assert (report.adequate, report.blocked, report.bugs) == (True, 0, ())


def test_endless_recursion_makes_nothing_infeasible():
    report = dflearn.parse(TICKET % "price = ticket(age, zone);", "ticket").cover(TESTS, "all-edges")
    assert report.infeasible == 0 and not report.adequate


def test_a_bug_that_sampling_does_not_reach():
    statement = "if (age * 7 == 86415) { price = unset; if (zone == 1) price = 3; }"
    report = dflearn.parse(TICKET % statement, "ticket").cover([*TESTS, "age=12345, zone=0"], "all-edges")
    assert report.blocked == 3 and report.infeasible == 0
    assert report.bugs[0].test.startswith("age=12345")


def test_what_is_infeasible_whatever_the_bug_stays_infeasible():
    statement = "if (age == 7) price = unset; if (zone > 1 && zone < 1) price = 3;"
    report = dflearn.parse(TICKET % statement, "ticket").decide("all-edges")
    assert (report.blocked, report.infeasible, len(report.bugs)) == (1, 2, 1)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("price = 10 / age; if (age == 0) price = 1;", "line 5 divides by zero"),
        ("A[age] = 1; if (age > 5) price = 1;", "line 5 goes outside an array"),
        ("assert(age < 99); if (age > 99) price = 1;", "line 5 fails its assertion"),
        ("if (age) unset = 1; price = unset; if (!age) price = 1;", "line 5 reads a value that was never assigned"),
    ],
)
def test_a_fault_in_some_runs_is_named_as_the_cause(statement, cause):
    report = dflearn.parse(TICKET % statement, "ticket").decide("all-edges")
    assert not report.blocked and not report.bugs
    assert any(cause in report.verdicts[goal].reason for goal in report.with_status("infeasible"))


def test_the_headline_names_a_test_that_faults():
    report = dflearn.parse("int f(int n) {\n int x = 1;\n return x / n;\n}").cover(["n=0"])
    assert "fault on line 3" in repr(report).splitlines()[2]


def test_a_program_that_always_faults_fails_the_mark(tmp_path):
    path = tmp_path / "always.c"
    path.write_text("int main(void) {\n int key, n = 0;\n while (key != '.') { key = getchar(); n++; }\n return n;\n}")
    result = CliRunner().invoke(main, ["cover", str(path), "--fail-under", "100", "--json"])
    found = json.loads(result.stdout)
    assert (result.exit_code, found["adequate"], found["blocked"], found["bugs"][0]["line"]) == (1, False, 6, 3)
    assert all("never given a value" in goal["reason"] for goal in found["goals"])


@pytest.mark.parametrize(
    "body",
    [
        "int count = 0;\nif (n < 0) n = -n;\nreturn n / count;",
        "int a[2] = {1, 2};\nif (n < 0) return 0;\nreturn a[2];",
    ],
)
def test_a_bug_with_no_goal_behind_it_still_makes_no_suite_adequate(body, tmp_path):
    (path := tmp_path / "p.c").write_text(f"int f(int n) {{\n{body}\n}}")
    report = dflearn.load(path).cover(["n=1", "n=-1"], "all-edges")
    assert (report.ratio, report.adequate, [bug.span.line for bug in report.bugs]) == (1, False, [4])
    result = CliRunner().invoke(main, ["cover", str(path), "-t", "1", "-t", "-1", "--fail-under", "100"])
    assert result.exit_code == 1


def test_a_later_condition_that_always_faults_blocks_its_true_branch():
    source = "int f(int n) {{\nint best{};\nfor (int i = 0; i < n; i++)\nif (i > 0 && i > best) n--;\nreturn n;\n}}"
    report = dflearn.parse(source.format("")).cover(["0", "1"], "all-edges")
    assert (report.infeasible, report.adequate, [bug.span.line for bug in report.bugs]) == (0, False, [4])
    assert dflearn.parse(source.format(" = 1")).cover(["0", "1", "5"], "all-edges").adequate


def test_a_later_condition_that_faults_only_sometimes_is_no_bug():
    report = dflearn.parse("int f(int n) { if (n >= 0 && 10 / n > 2) return 1; return 0; }").cover(["0", "-1"])
    assert not report.bugs
