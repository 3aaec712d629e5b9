"""Values stand for text that someone types. What C makes of that text is in the standard's section on fscanf."""

from itertools import islice

import pytest

import dflearn
from dflearn.coverage.verdicts import Feasible, Unknown
from dflearn.runtime.sampling import Sampler


def program(body):
    return dflearn.parse(f"int main() {{ char s[4], c; int k, n;\n{body}\n}}", level="line")


@pytest.mark.parametrize(
    ("read", "test"),
    [
        ('scanf("%s", s)', '""'),
        ('scanf("%s", s)', '"a b"'),
        ('scanf("%[a-z]", s)', "aB"),
        ('scanf(" %[^,]", s)', '" a"'),
        ('scanf(" %c", &c)', "' '"),
        ('scanf("%2d", &n)', "100"),
        ('scanf("%2d", &n)', "-10"),
        ('scanf("%2x", &n)', "256"),
    ],
)
def test_a_value_that_the_conversion_never_gives_is_refused(read, test):
    with pytest.raises(dflearn.BadTest, match=r"can never read|skips white space"):
        program(read + ";").run(test)


@pytest.mark.parametrize(
    ("body", "test", "output"),
    [
        ('scanf("%2d%2x", &k, &n); output(k, n);', "-9 255", "-9 255"),
        ('scanf(" %c", &c); output(c);', '" y"', "y"),
        ("c = getchar(); ungetc(c, stdin); c = getchar(); output(c);", 'c="ab"', "a"),
        ('while (fgets(s, 4, stdin)) printf("%s", s);', "s=abcde, s=f", "abcde\nf"),
        ('fgets(s, 4, stdin); scanf("%d", &n); output(n);', "abc 7", "7"),
        ("k = getchar(); output(feof(stdin));", "-1", "1"),
    ],
)
def test_reads_keep_the_order_of_the_text(body, test, output):
    assert program(body).run(test).output == output + "\n"


def test_a_number_is_not_made_of_a_character_that_was_put_back():
    with pytest.raises(dflearn.BadTest, match="write stdin="):
        program('ungetc(getchar(), stdin); scanf("%d", &n);').run('"42"')


@pytest.mark.parametrize(
    ("body", "test", "typable"),
    [
        ('scanf("%s%c", s, &c);', "a b", False),
        ('scanf("%s %c", s, &c);', "a b", True),
        ('scanf("%2s%c", s, &c);', "ab c", True),
        ('scanf("%s", s); getchar(); c = getchar();', "a b", True),
        ('scanf("%s,%d", s, &n);', "a 1", False),
        ('scanf("%d", &n); fgets(s, 4, stdin);', '1 "2"', False),
        ('scanf("%d", &n); fgets(s, 4, stdin);', '1 ""', True),
        ('k = getchar(); scanf("%d", &n);', "n=1", False),
        ("k = getchar(); n = getchar();", "-1 65", False),
    ],
)
def test_a_run_tells_whether_it_could_be_typed(body, test, typable):
    assert program(body).run(test).trace.typable is typable


def test_samples_can_be_typed():
    runner = program('scanf("%3s%c %3[a-z]", s, &c, s); while (getchar() != EOF); scanf("%1d", &n);').subject.runner
    traces = [runner.run(test) for test in islice(Sampler(runner, 0).tests(), 20)]
    assert len(traces) == 20 and all(trace.typable for trace in traces)


@pytest.mark.parametrize(
    ("read", "condition", "verdict"),
    [
        ("k = getchar(); n = getchar();", "k == EOF && n != EOF", Unknown),
        ('k = scanf("%d", &n);', "k == 0", Feasible),
    ],
)
def test_verdicts_follow_what_can_be_typed(read, condition, verdict):
    judge = program(f"{read} if ({condition})\nreturn 1;").subject.analyser("all-nodes").feasibility
    goal = next(goal for goal in judge.meter.goals if goal.name == "line 3")
    judge.decide([goal], budget=0.1)
    assert isinstance(judge.verdicts[goal], verdict)


@pytest.mark.parametrize("read", ['scanf("%c%d", &c, &n)', "input(k, n)"])
def test_a_precondition_holds_for_typed_text_too(read):
    positive = program(f"{read}; return n;").assuming("n > 0")
    assert positive.run('stdin="7 3"').result == 3
    with pytest.raises(dflearn.BadTest, match="precondition"):
        positive.run('stdin="7 -3"')
