"""Libraries as students write them. No sequence may blame them for a fault that they do not have."""

import re

import pytest

import dflearn

COUNTER = """\
typedef struct { int n; } counter;
void init(counter *c) { c->n = 0; }
void add(counter *c) { c->n++; }
int size(counter *c) { return c->n; }
"""


def generated(more):
    return dflearn.parse(COUNTER + more).generate_sequences("random", budget=120)


@pytest.mark.parametrize(
    "body",
    [
        "counter c, *other; init(&c);",
        'counter c; int k; scanf("%d", &k); init(&c);',
        'counter c; int k; init(&c); for (int i = 0; i < 2; i++) { scanf("%d", &k); add(&c); }',
        "counter c[2]; for (int i = 0; i < 2; i++) { init(&c[i]); }",
        "counter c; init(&c); exit(0);",
        'counter c; init(&c);\n#if 1\nint k; scanf("%d", &k);\n#endif\n',
        "int size = 2; counter c; init(&c);",
        "counter counter; init(&counter);",
    ],
)
def test_only_a_sound_start_of_main_is_reused(body):
    found = generated(f"int main(void) {{ {body} }}")
    assert found.tests
    assert found.faults == ()
    assert dflearn.parse(found.to_c()).run("").fault is None


@pytest.mark.parametrize("name", ["initial", "getInitialSize", "is_initialized"])
def test_a_getter_is_no_constructor(name):
    assert generated(f"int {name}(counter *c) {{ return c->n; }}").faults == ()


def test_a_function_that_never_returns_a_value_is_called_for_its_effect():
    found = generated("int twice(counter *c) { c->n += 2; }")
    assert found.faults == ()
    assert re.search(r"^ +twice\(&counter\d\);$", found.to_c(), re.MULTILINE)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("int f(counter *c) { if (c->n < 0) return 1; }", "f ends without returning a value"),
        ("int *f(counter *c) { int n = c->n; return &n; }", "f returns a pointer to a local"),
    ],
)
def test_a_bad_result_is_a_fault_that_names_the_function(function, message):
    found = generated(function)
    (fault,) = found.faults
    assert message in fault.message
    assert not any("f(" in test.code for test in found.tests)


def test_a_table_is_passed_as_an_array():
    found = generated("void load(counter *c, int table[][2]) { c->n = table[1][1]; }")
    assert found.faults == ()
    assert "int values1[16][2] = {" in found.to_c()
