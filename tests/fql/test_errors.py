"""A bad query gets a cause and a caret, and one that is too large a refusal."""

import re
from random import Random

import pytest
from fql.asking import CALLS, GRADE, parsed

import dflearn
from dflearn import DflearnError, limits
from dflearn.fql.query import BadQuery


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("«covr» @2", "Did you mean 'cover'?"),
        ("«EDGES»(@2)", "Expected 'cover'"),
        ("cover«»", "the query ends"),
        ("cover EDGES(@2«»", "Expected ')'"),
        ("cover «EGDES»(@2)", "Did you mean 'EDGES'?"),
        ("cover @2 «pasing» ID*", "Did you mean 'passing'?"),
        ("cover @2 «@»3", "'->'"),
        ("cover @2 «#»", "no use for '#'"),
        ("cover «!»@2", "write NOT"),
        ("cover @2 «&&» @3", "write one '&'"),
        ("cover «call»(f)", "write @CALL"),
        ("cover @LINE «2»", "goes in brackets"),
        ("cover @CALLS «in» @2", "'in' comes first"),
        ("cover «@CONDITONEDGE»", "Did you mean '@CONDITIONEDGE'?"),
        ("cover «@FUNC»", "needs an argument"),
        ("cover «@CALLS(twice)»", "Use @CALL(f)"),
        ("cover @FUNC(«twise»)", "Did you mean 'twice'?"),
        ("cover @CALL(«Twice»)", "Did you mean 'twice'?"),
        ("cover @ENTRY(«printf»)", "has no body"),
        ("cover @DEF(«ss»)", "no variable 'ss'"),
        ("cover @LABEL(«out»)", "no label 'out'"),
        ("cover @LINE(«two»)", "line number"),
        ("cover @STMTTYPE(«whilst»)", "Did you mean 'while'?"),
        ("cover UNION(@2«)»", "Expected ','"),
        ("cover PATHS(ID«)»", "PATHS(ID, 1)"),
        ("cover PATHS(ID, «0»)", "at least once"),
        ("cover EDGES(«@2 + @3»)", "'|' or UNION"),
        ("cover STATES(@2, «v» > 0)", "a predicate"),
        ("cover «@2*»", "belongs in a monitor"),
        ("cover @2 -[ID* «>» @3", "Expected ']'"),
        ("cover @2 . «^» @3", "very start"),
        ("cover @2 «$» . @3", "very end"),
        ("cover («^» @2) + @3", "outside the choice"),
        ("cover @2 passing «DEPS(@2)»", "two runs"),
        ("cover «DEPS(@2) -> DEPS(@9)»", "only one"),
        ("cover «{»v > 0 @2", "never closed"),
        ("cover {«w» > 0} @2", "'w'"),
        ("cover {«v» > 0} @CALL(twice)", "belongs to twice, but this predicate is evaluated in top"),
        ("cover {v «=» 0} @2", "'=='"),
        ("cover {«v++»} @2", "only looks at values"),
        ("cover {«twice(v)»} @2", "only looks at values"),
        ("cover {«0 < v < 9»} @2", "do not chain"),
        ("cover @2\n  -> {v >\n  «w»} @3", "'w'"),
        ("cover (@2 {v >\n  0}«»", "the query ends"),
        ("COVER(init(«main»()), FQL(COVER @2))", "start in top"),
        (f"cover @2 passing ID >= «{limits.REPETITIONS + 1}»", f"{limits.REPETITIONS}"),
    ],
)
def test_the_caret_and_the_cause(marked, cause):
    query = re.sub("[«»]", "", marked)
    with pytest.raises(BadQuery) as raised:
        parsed(CALLS).goals(query=query)
    span = raised.value.span
    assert f"{query[: span.start]}«{query[span.start : span.end]}»{query[span.end :]}" == marked
    assert cause in raised.value.cause
    *_, line, carets = str(raised.value).splitlines()
    assert span.line == query[: span.start].count("\n") + 1
    assert line[carets.index("^") :] == query[span.start :].split("\n")[0]


@pytest.mark.parametrize(
    ("predicate", "cause"),
    [
        ("where.x > 0", "'where' is a pointer, so write '->'"),
        ("elsewhere > 0", "'elsewhere' is not a variable that the program defines"),
        ("__func__[0] > 0", "'__func__' is not a variable that the program defines"),
    ],
)
def test_a_predicate_that_the_program_cannot_evaluate(predicate, cause):
    source = "extern int elsewhere;\nstruct s { int x; };\nint f(struct s *where) { return where->x; }"
    with pytest.raises(BadQuery, match=cause):
        parsed(source).goals(query=f"cover {{{predicate}}}")


def test_a_bad_predicate_is_refused_before_goals_are_made(monkeypatch):
    monkeypatch.delattr("dflearn.fql.goals.GoalMaker.goal")
    with pytest.raises(BadQuery, match="'w' is not declared"):
        parsed(GRADE).goals(query="cover ID -> ID passing {w > 0}")


def test_an_open_brace_before_many_characters():
    with pytest.raises(BadQuery, match="never closed"):
        parsed(GRADE).goals(query="cover {" + " || ".join(["a == 'x'"] * 40))
    assert len(parsed(GRADE).goals(query="cover {a == '}' || a == '{'}")) == 1


def test_a_label_that_nothing_leads_to():
    report = parsed("int f(int a) { return a; done: }").decide(query="cover @LABEL(done)")
    assert report.notes == ("@LABEL(done) selects nothing.",)


@pytest.mark.parametrize("query", ["PATHS(@2 | @3, 1)", "PATHS(@CONDITIONGRAPH, 1)"])
def test_a_path_cannot_pass_over_its_own_function(query):
    source = "int f(int n) {\nif (n > 0 && f(n - 1))\nreturn 0;\nreturn 1;\n}"
    with pytest.raises(BadQuery, match="line 2, where f calls itself"):
        parsed(source).goals(query=f"cover {query}")
    assert parsed(source).goals(query="cover PATHS(@FUNC(f), 2)")


@pytest.mark.parametrize("goal", ["@DEF(scor)", "{scor > 0} @CALL(insert)", "STATES(ID, {scor > 0})"])
def test_a_misspelt_variable(goal):
    with pytest.raises(BadQuery, match="Did you mean 'score'"):
        dflearn.example("ranking").goals(query=f"cover {goal}")


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("cover @5", "@5 selects nothing: no code that top can run starts on that line."),
        ("cover @FUNC(unused)", "@FUNC(unused) selects nothing: top never calls unused."),
        ("cover @3 & @11", "@3 & @11 selects nothing."),
        ("cover @3 & @4", "@3 & @4 selects no edge."),
        ("in @FUNC(top) cover @2", "@2 selects nothing within the filter after 'in'."),
        ("cover @2 passing NOT(@CALL(puts))*", "@CALL(puts) selects nothing: nothing that top runs calls puts."),
        ("cover DEPS(@3)", "The query has no goals."),
    ],
)
def test_a_filter_that_selects_nothing_says_so(query, note):
    report = parsed(CALLS).cover(["1 1"], query=query)
    assert report.notes == (note,)
    assert note in " ".join(repr(report).split())


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("cover @7 -[NOT(@3)]> @11", "add '*'"),
        ("cover @7 passing @7 -[NOT(@3)]> @11", "add '*'"),
        ("cover @7 passing @CALLS", "ID* . @CALLS . ID*"),
        ("cover @7 passing NOT(@3)", "(NOT(@3))*"),
    ],
)
def test_a_forgotten_star_gets_a_note(query, advice):
    (note,) = parsed(CALLS).cover([], query=query, budget=0).notes
    assert advice in note


@pytest.mark.parametrize("query", ["cover @7 -[NOT(@3)*]> @11", "cover @7 -[@8]> @1", "cover @7 passing @11 $"])
def test_a_monitor_that_may_be_meant_gets_no_note(query):
    assert parsed(CALLS).cover([], query=query, budget=0).notes == ()


def test_a_graph_with_no_program():
    with pytest.raises(DflearnError, match="graph with no program"):
        dflearn.graph({"edges": [[1, 2]]}).goals(query="cover ID")


WIDE = "int f(int a) {\nif (" + " && ".join(["(a || a)"] * 9) + ")\nreturn 1;\nreturn 0;\n}"
DIAMONDS = "int f(int a) {\n" + "if (a) a++;\n" * 30 + "}"
LONG = "int f(int a) {\n" + "a++;\n" * (limits.PATTERN_ATOMS + 1) + "}"
PAST_A_LIMIT = {
    "characters": (GRADE, "cover ID" + " " * limits.QUERY_CHARACTERS, f"{limits.QUERY_CHARACTERS:,} characters"),
    "brackets": (GRADE, "cover " + "(" * 5000 + "ID", f"limit of {limits.QUERY_NESTING}"),
    "stars": (GRADE, "cover ID passing ID" + "*" * 5000, f"limit of {limits.QUERY_NESTING}"),
    "product": (GRADE, "cover ID -> ID -> ID -> ID", "12 × 12 × 12 × 12 = 20,736 goals"),
    "huge product": (GRADE, "cover ID" + " -> ID" * 999, rf"about 10\^10\d\d goals.*{limits.QUERY_GOALS:,}"),
    "splitting": (GRADE, "cover EDGES(@2" + ", {a}" * 8 + ")", "65,536 goals"),
    "paths": (DIAMONDS, "cover PATHS(ID, 1)", "too many paths"),
    "path": (LONG, "cover PATHS(ID, 1)", f"{limits.PATTERN_ATOMS:,} edges"),
    "predicate": (GRADE, "cover {a" + " + a" * 100 + "}", f"{limits.PREDICATE_TOKENS} tokens"),
    "ways": (WIDE, "cover DEPS(ID)", f"limit of {limits.DECISION_WAYS}"),
    "monitor": (GRADE, "cover ID passing ID == 200 == 200", f"40,000 filters.*{limits.PATTERN_ATOMS:,}"),
    "all monitors": (GRADE, "cover ID -> ID -> ID -[ID == 200 == 2]> @9", f"limit is {limits.QUERY_ATOMS:,}"),
    "links": (GRADE, "cover ID passing ((@2*) == 200) == 10", f"{limits.PATTERN_LINKS:,} links"),
}


@pytest.mark.parametrize("what", PAST_A_LIMIT)
def test_limits(what):
    source, query, message = PAST_A_LIMIT[what]
    with pytest.raises(BadQuery, match=message):
        parsed(source).goals(query=query)


VALID = [
    "in @FUNC(top) cover EDGES(@CALL(twice)) -[COMPLEMENT(@EXIT(top))*]> STATES(@11, {s > 0}, {a != b})",
    'cover ^ {"a == 1"} @ENTRY(top) . "NOT(@DEF(s))* . @USE(s)" passing (ID* . @CALLS . ID*) >= 2 $',
    "cover UNION(PATHS(@CONDITIONGRAPH, 2, {1}), SETMINUS(DEPS(@CONDITIONEDGE), NODES(@2 | @3 & ID)))",
    "cover DEPS(@9) {s} -> @BASICBLOCKENTRY + COMPOSE(@DECISIONEDGE, @STMTTYPE(if)) passing {a} ID <= 30 {1} + @3",
    "COVER(init(top()), FQL(COVER EDGES(@2) {v / (v - 1) > (char)sizeof(int) || !v}));",
]
WORDS = re.compile(r"\w+|->|[<>=]=|\S")


def mutated(random):
    words, spare = WORDS.findall(random.choice(VALID)), [*WORDS.findall(" ".join(VALID)), *"'\\\n\0é²٣#?:"]
    for _ in range(random.randint(1, 2)):
        start = random.randrange(len(words))
        end = start + random.choice([0, 1, 1, 1, 2, 5])
        words[start:end] = random.choice([[], [random.choice(spare)], words[start:end] * 2, words[start:end][::-1]])
    return " ".join(words)


def test_any_text_gives_a_result_or_a_located_error():
    program, random, accepted = parsed(CALLS), Random(1), 0
    for query in [*VALID, *(mutated(random) for _ in range(1500))]:
        try:
            repr(program.cover(["1 1"], query=query, budget=0))
            accepted += 1
        except BadQuery as error:
            assert query not in VALID
            assert 0 <= error.span.start <= error.span.end <= len(query)
            assert "^" in str(error)
    assert accepted > 100
