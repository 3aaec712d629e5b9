"""What was handed out stays valid until the instructor knowingly replaces it."""

import re
import shutil
from pathlib import Path
from random import Random

import pytest
from homework.authoring import EXERCISES, FORMAT1, SMALL, assign, contents, dflearn

from dflearn import parse
from dflearn.homework.key import Key, Student
from dflearn.homework.marking import mark, read_answers
from dflearn.homework.returning import enrolment

RELEASED = FORMAT1 / "dealt"
"""Version 0.1.0 wrote `out` from `hw.toml` and `class.csv`, with --variants 4."""
TEXT, ROSTER = ((RELEASED / name).read_text("utf-8") for name in ("hw.toml", "class.csv"))
CHOICE = Path(__file__).with_name("choice-with-variants.toml").read_text("utf-8")
EVERYONE = {"jdoe", "zli", "ssmith1", "ssmith2"}
MORE = '\n[[questions]]\nid = "more"\nkind = "defs"\nnode = 3\n'


class Instructor:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"

    def assign(self, *options, text=TEXT, roster=ROSTER, name="hw", status=0):
        (file := self.folder / f"{name}.toml").write_text(text, "utf-8")
        if roster:
            (self.folder / "class.csv").write_text(roster, "utf-8")
            options = ("--roster", self.folder / "class.csv", "--variants", 4, *options)
        return dflearn("assign", file, "--out", self.out, *options, status=status).output

    def variants(self):
        key = Key.load(self.out)
        return {student.id: key.variants[student.variant] for student in key.students}

    def stamps(self):
        return {name: read_answers(content).stamp for name, content in contents(self.out / "student").items()}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    (instructor := Instructor(tmp_path_factory.mktemp("first"))).assign()
    return instructor.out


@pytest.fixture
def current(first, tmp_path):
    shutil.copytree(first, tmp_path / "out")
    return Instructor(tmp_path)


@pytest.fixture(params=["released", "current"])
def course(request, first, tmp_path):
    shutil.copytree(RELEASED / "out" if request.param == "released" else first, tmp_path / "out")
    return Instructor(tmp_path)


def reordered(text):
    head, *questions = text.split("[[questions]]")
    return "[[questions]]".join([head, *(f"{each}\n" for each in reversed(questions))])


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("points = 3", "points = 30"),
        TEXT.replace("Homework 1", "Sheet 1").replace(
            'id = "q2"', 'id = "q2"\ntext = "See line 6."\nshow_score = true'
        ),
        reordered(TEXT),
        TEXT.replace("programs.courier", "programs.parcels"),
    ],
    ids=["points", "words", "order", "name"],
)
def test_an_edit_that_asks_nothing_else_keeps_every_variant(course, text):
    before = course.stamps()
    for _ in range(2):
        assert "stays valid" in course.assign(text=text)
        assert course.stamps() == before
    assert Key.load(course.out).max_score == (32 if "points = 30" in text else 5)


@pytest.mark.parametrize(
    ("roster", "folders"),
    [
        (ROSTER + ",9999,Late Comer\n", EVERYONE | {"9999"}),
        ("\n".join([ROSTER.splitlines()[0], *ROSTER.splitlines()[:0:-1]]), EVERYONE),
        (ROSTER.replace("zli,2345,Zoë 李\n", ""), EVERYONE - {"zli"}),
    ],
    ids=["no login", "order", "dropped"],
)
def test_another_roster_changes_nobody_elses_handout(course, roster, folders):
    course.assign()
    before = contents(course.out / "student")
    course.assign(roster=roster)
    after = contents(course.out / "student")
    assert {name.split("/")[0] for name in after} == folders
    assert all(after[name] == before[name] for name in after.keys() & before.keys())
    course.assign()
    assert contents(course.out / "student") == before


def test_students_are_known_by_any_of_their_ids(course):
    before = [each.edition for each in course.variants().values()]
    course.assign(roster=re.sub(r"(?m)^\w+,", "", ROSTER))
    assert {id: each.edition for id, each in course.variants().items()} == dict(
        zip(("1234", "2345", "3456", "4567"), before, strict=True)
    )


@pytest.mark.parametrize(
    ("options", "change", "cause"),
    [
        ((), {"text": TEXT.replace("cost = 9", "cost = 19")}, "Program 'courier'"),
        ((), {"text": TEXT.replace("source =", "vary = false\nsource =")}, "Program 'courier'"),
        ((), {"text": TEXT.replace("source =", 'precondition = "weight > 0"\nsource =')}, "Program 'courier'"),
        ((), {"text": TEXT.replace('kind = "dcu"', 'kind = "dpu"')}, "Question 'q1'"),
        ((), {"text": TEXT.replace('"parcels"\nnode = 3', '"cost"\nnode = 1')}, "Question 'q1'"),
        ((), {"text": TEXT + MORE}, "Question 'more' is new"),
        ((), {"text": TEXT.rpartition("[[questions]]")[0]}, "Question 'q4' is gone"),
        (("--seed", 1), {}, "--seed"),
        (("--variants", 2), {}, "--variants"),
        (("--variants", 7), {}, "--variants"),
        ((), {"roster": ""}, "no --roster"),
        ((), {"roster": "id\nann\nbob\n"}, "None of the students"),
        ((), {"roster": ROSTER.replace("ssmith1,3456", "sam,1")}, "other ids for Sam Smith"),
        ((), {"name": "renamed"}, "was called hw"),
    ],
)
def test_what_would_outdate_a_handout_stops_until_it_is_forced(course, options, change, cause):
    before = contents(course.out)
    message = course.assign(*options, **change, status=2)
    assert cause in message
    assert "--force" in message
    assert EVERYONE.intersection(re.findall(r"\w+", message))
    assert contents(course.out) == before

    assert "Now outdated" in course.assign(*options, "--force", **change)
    assert "stays valid" in course.assign(*options, **change)
    assert contents(course.out)["instructor/earlier-key-1.json"] == before["instructor/key.json"]


def test_the_seed_and_the_size_of_the_pool_are_remembered(tmp_path):
    (course := Instructor(tmp_path)).assign("--seed", 7)
    before = contents(course.out)
    dflearn("assign", tmp_path / "hw.toml", "--out", course.out, "--roster", tmp_path / "class.csv")
    assert contents(course.out) == before


def test_a_forced_question_leaves_the_rest_of_each_variant(course):
    before = course.variants()
    course.assign("--force", text=TEXT + MORE)
    for id, variant in course.variants().items():
        assert (variant.id, variant.programs) == (before[id].id, before[id].programs)
        assert variant.items[:-1] == before[id].items


def test_a_forced_comment_leaves_each_variants_edits_and_every_earlier_key(current):
    before, solution = current.variants(), (current.out / "instructor").glob("hw-*.ipynb")
    work = read_answers(next(solution).read_bytes())
    for comment in ("/* one */", "/* two */"):
        current.assign("--force", text=TEXT.replace("begin\n", f"begin {comment}\n"))
    for id, variant in current.variants().items():
        assert variant.programs["courier"].text == before[id].programs["courier"].text.replace(
            "begin", "begin /* two */"
        )
        assert variant.items == before[id].items
    assert work.stamp.edition in Key.load(current.out).replaced_editions
    earlier = Key.load(current.out / "instructor/earlier-key-1.json")
    assert sum(each.points for each in mark(earlier.variants[work.stamp.variant], work.answers)) == 5
    assert (current.out / "instructor/earlier-key-2.json").exists()


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("{")])
def test_handouts_whose_key_is_lost_are_not_replaced(course, damage):
    damage(course.out / "instructor/key.json")
    before = contents(course.out)
    assert "--force" in course.assign("--seed", 1, status=2)
    assert contents(course.out) == before
    course.assign("--seed", 1, "--force")


def test_with_no_roster(tmp_path):
    assign(tmp_path)
    assign(tmp_path, SMALL.replace('correct = "B"', 'correct = "A"').replace("HIDDEN-model", "Better"))
    questions, before = Key.load(tmp_path / "out").variants["A"].questions, contents(tmp_path / "out")
    assert (questions["pick"].solution, questions["why"].solution) == ("A", "Better")
    assert "Program 'p' would change" in assign(tmp_path, SMALL.replace("b > 10", "b > 11"), status=2).output
    (roster := tmp_path / "class.csv").write_text(ROSTER, "utf-8")
    assert "Everyone had the same" in assign(tmp_path, SMALL, "--roster", roster, "--variants", 2, status=2).output
    assert contents(tmp_path / "out") == before


def test_new_words_that_may_ask_something_else_are_named(current):
    assert "ask, in: q1." in current.assign(text=TEXT.replace("points = 3", 'text = "Follow parcels."'))


@pytest.mark.parametrize(("name", "roster"), [("kinds", "roster.csv"), ("lines", None)])
def test_every_kind_that_the_released_version_dealt_stays_valid(tmp_path, name, roster):
    folder = shutil.copytree(FORMAT1 / name, tmp_path / name)
    options = ["--roster", folder / roster] if roster else []
    assert "stays valid" in dflearn("assign", folder / f"{name}.toml", "--out", folder, *options).output


def test_a_question_with_no_program_of_its_own_may_be_moved(tmp_path):
    text = (EXERCISES / "homework3.toml").read_text("utf-8")
    head, *questions = text.split("[[questions]]")
    assign(tmp_path, text)
    moved = "[[questions]]".join([head, *questions[:3], questions[-1], *questions[3:-1]])
    assert "stays valid" in assign(tmp_path, moved).output


def test_a_typed_key_is_right_for_every_student(tmp_path):
    course = Instructor(tmp_path)
    assert "typed key of question 'out'" in course.assign(text=CHOICE)
    assert len({each.edition for each in course.variants().values()}) > 1
    for variant in course.variants().values():
        assert parse(variant.programs["courier"].text).run("45, 1").output.split() == ["25"]


def test_a_typed_key_that_leaves_little_to_vary_is_still_set(tmp_path):
    course = Instructor(tmp_path)
    assert "vary = true" in course.assign(text=SMALL)
    assert all(each.programs["p"].text in SMALL for each in course.variants().values())
    assert "stays valid" in course.assign(text=SMALL, roster=ROSTER + "late,1,Late Comer\n")


def test_programs_that_were_dealt_under_a_typed_key_stay_and_are_named(tmp_path):
    course, name = Instructor(tmp_path), "choice-with-variants"
    (course.out / "instructor").mkdir(parents=True)
    shutil.copy(RELEASED / "choice-key.json", course.out / "instructor/key.json")
    before = course.variants()
    text = CHOICE.replace('correct = "25"', 'correct = "27"')
    output = course.assign("--force", text=text, roster=ROSTER + "late,1,Late Comer\n", name=name)
    assert "Check that the typed key of question 'out'" in output
    after = course.variants()
    assert after.pop("late").programs["courier"].text in CHOICE
    assert {id: each.edition for id, each in after.items()} == {id: each.edition for id, each in before.items()}
    assert {each.questions["out"].solution for each in after.values()} == {"B"}


@pytest.mark.parametrize("seed", range(30))
def test_each_student_is_found_again_or_is_in_doubt(seed):
    random = Random(seed)
    names = [random.choice(["Sam Smith", "李明", "İpek", f"Student {number}"]) for number in range(8)]

    def roster(numbers):
        columns = random.sample("abc", random.randint(1, 3))
        unique = {name for name in names if [names[n] for n in numbers].count(name) == 1}
        labels = {n: [*(f"{column}{n}" for column in columns), *({names[n]} & unique)] for n in numbers}
        return {Student(id, names[n], "", tuple(aliases)): n for n, (id, *aliases) in labels.items()}

    earlier, now = roster(range(8)), roster(random.sample(range(8), 8))
    found = enrolment(list(earlier), list(now))
    assert all(earlier[old] == now[row] for old, row in found.matches.items())
    assert {*found.matches, *found.doubt} == set(earlier)


def exam(folder, text, *options, status=0):
    (folder / "exam.toml").write_text(text, "utf-8")
    return dflearn("exam", folder / "exam.toml", "--out", folder / "out", *options, status=status).output


def printed(folder):
    """The versions of the exam, with no points."""
    page = (folder / "out/exam.html").read_text("utf-8")
    return re.findall(r"<article>.*?</article>", re.sub(r"\d+ points?", "", page), re.DOTALL)


def test_printed_versions_stay(tmp_path):
    exam(tmp_path, TEXT, "--versions", 3)
    before = printed(tmp_path)
    exam(tmp_path, TEXT.replace("points = 3", "points = 30"))
    assert printed(tmp_path) == before
    exam(tmp_path, TEXT, "--versions", 4)
    assert printed(tmp_path)[:-1] == before

    files = contents(tmp_path / "out")
    assert "for: version D." in exam(tmp_path, TEXT, "--versions", 3, status=2)
    assert "for: version B" in exam(tmp_path, TEXT, "--seed", 1, status=2)
    assert "Question 'more' is new" in exam(tmp_path, TEXT + MORE, status=2)
    assert contents(tmp_path / "out") == files
    exam(tmp_path, TEXT + MORE, "--force")
    assert contents(tmp_path / "out")["earlier-key-1.html"] == files["key.html"]
    assert b"dflearn-versions" not in files["exam.html"]


def test_an_exam_whose_key_records_no_versions_is_not_changed(tmp_path):
    exam(tmp_path, TEXT, "--versions", 2)
    (tmp_path / "out/key.html").unlink()
    assert "exam.html" in exam(tmp_path, TEXT, "--versions", 2, "--seed", 1, status=2)


def test_the_versions_answers_differ_or_are_named(tmp_path):
    output = exam(tmp_path, CHOICE, "--versions", 3)
    key = (tmp_path / "out/key.html").read_text("utf-8")
    answers = re.findall(r'class="box answer line"><p>(.*?)</p>', key)
    assert len(answers) == 9
    for number, id in enumerate(("q1", "q2", "q4")):
        assert (len(set(answers[number::3])) < 3) == (f"Question {id}:" in output)
    assert "Question out: versions A, B and C" in output
    assert "Question out: versions A, B and C" in key


def test_a_figure_gives_away_nothing_under_another_name(tmp_path):
    source = TEXT[TEXT.index("source =") : TEXT.index("[[questions]]")]
    text = TEXT.replace("kind =", 'program = "courier"\nkind =') + f"\n[programs.copy]\n{source}"
    assign(tmp_path, text + '[[questions]]\nid = "blocks"\nkind = "blocks"\nprogram = "copy"')
    assert "<img" not in (tmp_path / "out/student/small.ipynb").read_text("utf-8")
