"""Files of tests, as people and spreadsheets save them."""

import pytest

import dflearn
from dflearn.suites.reading import read_suite

PROGRAM = "void f(int n, double rate, char *word) { output(n, rate, word); }"


def outputs(path):
    program = dflearn.parse(PROGRAM)
    return [program.run(test).output for test in read_suite(path, program.subject.input_names)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", '# suite\nn=12, rate=1.5, word=Zoë\n\n// second\n<-3, 0.25, "a, b">\n'),
        ("t.csv", 'n,rate,word\n12,1.5,Zoë\n-3,0.25,"a, b"\n'),
        ("t.csv", '\ufeffMy tests,,\r\n,,\r\nWord,N,Rate\r\nZoë,12,1.5\r\n"a, b",−3,0.25\r\n,,\r\n'),
        ("t.csv", "sep=;\nid;n;rate;word;expected;Remarks\nt1;12;1,5;Zoë;x;\nt2;-3;0,25;a, b;y;ok\n"),
        ("t.txt", "n\trate\tword\n12\t1.5\tZoë\n-3\t0.25\ta, b\n"),
        ("t.csv", '12,1.5,Zoë\n-3,0.25,"""a, b"""\n'),
    ],
)
def test_the_same_suite(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert outputs(tmp_path / name) == ["12 1.5 Zoë\n", "-3 0.25 a, b\n"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n,raet,word\n1,2,a", "line 1: .*Did you mean 'rate'"),
        ("n,rate,word\n1,2,5,a", "line 2: this row has more cells"),
        ('n,rate,word\n"1,200",2,a', "line 2: the comma in 1,200"),
        ("n;rate;word\n1.000;2;a", "line 2: the point in 1.000"),
        ("", "is empty"),
    ],
)
def test_ambiguous_or_wrong(tmp_path, text, cause):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(dflearn.BadTest, match=cause):
        outputs(tmp_path / "t.csv")
