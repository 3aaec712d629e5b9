"""Writing and reading Test-Comp suites and properties."""

import hashlib
import shutil
import zipfile
from datetime import datetime
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import dflearn
from dflearn import limits
from dflearn.cli import main
from dflearn.errors import DflearnError

PROGRAMS = Path(__file__).parent / "competition"
PROPERTY = "COVER( init(main()), FQL(COVER EDGES(@DECISIONEDGE)) )"
HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE testcase PUBLIC "x" "testcase-1.0.dtd">\n'
SOURCE = "int main() {\n  int x = __VERIFIER_nondet_int();\n  if (x > 0) return 1;\n  return 0;\n}\n"


def case(*inputs: str) -> str:
    tags = "".join(f'<input variable="v" type="int">{text}</input>\n' for text in inputs)
    return f'{HEAD}<testcase coversError="true"><!-- found -->{tags}</testcase>'


def metadata(**fields: str) -> str:
    return "<test-metadata>" + "".join(f"<{tag}>{text}</{tag}>" for tag, text in fields.items()) + "</test-metadata>"


@pytest.fixture
def zipped(tmp_path):
    def made(files: dict[str, str | bytes], method: int = zipfile.ZIP_DEFLATED) -> Path:
        with zipfile.ZipFile(tmp_path / "suite.zip", "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return tmp_path / "suite.zip"

    return made


def saved(report, folder: Path) -> tuple[dict[str, str], list[list[str]], zipfile.Path]:
    report.save(folder / "out.zip")
    root = zipfile.Path(folder / "out.zip")
    cases = [ElementTree.fromstring(file.read_bytes()) for file in root.iterdir() if file.name.startswith("testcase")]
    fields = {field.tag: field.text for field in ElementTree.fromstring((root / "metadata.xml").read_bytes())}
    return fields, [[value.text for value in test] for test in cases], root


def read(source: str, path: Path) -> list[str]:
    return dflearn.parse(source).cover(path, budget=0).tests


# Writing


def test_the_metadata_describes_the_bytes_of_the_file(tmp_path):
    data = b"\xef\xbb\xbf" + SOURCE.replace("\n", "\r\n").encode()
    (tmp_path / "a&b.c").write_bytes(data)
    fields, _, root = saved(dflearn.load(tmp_path / "a&b.c").cover(["1"], "branch", budget=0), tmp_path)
    assert datetime.fromisoformat(fields.pop("creationtime")).tzinfo
    assert fields.pop("producer").startswith("dflearn ")
    assert list(fields.items()) == [
        ("sourcecodelang", "C"),
        ("specification", PROPERTY),
        ("programfile", "a&b.c"),
        ("programhash", hashlib.sha256(data).hexdigest()),
        ("entryfunction", "main"),
        ("architecture", "64bit"),
    ]
    assert [file.name for file in root.iterdir()] == ["metadata.xml", "testcase-1.xml"]


def test_a_program_that_is_in_no_file_goes_into_the_zip(tmp_path):
    (tmp_path / "edited.c").write_text(SOURCE)
    edited = dflearn.load(tmp_path / "edited.c")
    (tmp_path / "edited.c").write_text("int main() {}")
    for program in (dflearn.parse(SOURCE), edited):
        fields, _, root = saved(program.cover(["1"], budget=0), tmp_path)
        assert (root / fields["programfile"]).read_text() == SOURCE
        assert fields["programhash"] == hashlib.sha256(SOURCE.encode()).hexdigest()
        assert fields["specification"].startswith("all-uses (")


def test_the_copy_for_testcov_does_the_same_on_the_same_lines(tmp_path):
    program = dflearn.load(PROGRAMS / "jumps.c")
    copy = (saved(program.cover(["1"], budget=0), tmp_path)[2] / "testcov.c").read_text()
    lines = [[n for n, line in enumerate(text.splitlines()) if "r +=" in line] for text in (copy, program.source)]
    assert lines[0] == lines[1]
    programs = dflearn.parse(copy), program
    assert all(len({it.run(f"x={x}").result for it in programs}) == 1 for x in range(8))


def test_a_function_whose_statements_come_from_a_macro_is_not_rewritten(tmp_path):
    source = "#define TWICE(s) s s\n" + SOURCE.replace("return 0;", "TWICE(do x++; while (x < 0);) return x;")
    assert not (saved(dflearn.parse(source).cover(["1"], budget=0), tmp_path)[2] / "testcov.c").exists()


def test_inputs_are_written_in_the_order_of_the_calls(tmp_path):
    test = "t=true, d=-1e-300, f=0.1, w=0x10, l=-7, u=4, s=-3, b=255, c='<'"
    _, cases, _ = saved(dflearn.load(PROGRAMS / "types.c").cover([test], budget=0), tmp_path)
    assert cases == [["60", "255", "-3", "0", "4", "-7", "16", "0.1", "-1e-300", "1"]]


def test_only_what_a_run_reads_is_written(tmp_path):
    _, cases, _ = saved(dflearn.load(PROGRAMS / "loops.c").cover(["v=[1, 9, 4], n=3", "2 1", ""], budget=0), tmp_path)
    assert cases == [["3", "1", "9"], ["2", "1"], []]


@pytest.mark.parametrize(
    ("source", "test", "message"),
    [
        ("begin input(x); output(x); end", "1", "needs a C program"),
        ("int f(int x) { return x; }", "1", "Add a main that calls f"),
        ("int main(int x) { return x; }", "1", "parameters of main"),
        ('int main() { int x;\nscanf("%d", &x); return x; }', "1", "Line 2 reads with scanf"),
        ("int main() { return nondet_int(); }", "1", "reads with nondet_int"),
        ("int main(int argc, char **argv) { return argc; }", "1", "no arguments"),
        ("int main() { return -N() + N(); }", "1 2", "order that C leaves open"),
        ("int g() { return N(); } int f(int a, int b) { return a; } int main() { f(g(), N()); }", "1 2", "order"),
    ],
)
def test_what_the_format_cannot_say_is_refused(source, test, message, tmp_path):
    report = dflearn.parse(source.replace("N()", "__VERIFIER_nondet_int()")).cover([test], budget=0)
    with pytest.raises(DflearnError, match=message):
        report.save(tmp_path / "out.zip")
    assert not (tmp_path / "out.zip").exists()


def test_a_function_with_no_body_earns_a_warning(tmp_path, caplog):
    saved(dflearn.parse(SOURCE.replace("if", "__VERIFIER_assume(x); if")).cover(["0"], budget=0), tmp_path)
    assert "__VERIFIER_assume has no effect" in caplog.text


# Reading


@pytest.mark.parametrize("name", sorted(path.name for path in PROGRAMS.iterdir()))
def test_a_suite_reads_back_as_the_same_runs(name, tmp_path, caplog):
    program = dflearn.load(PROGRAMS / name)
    before = program.cover(program.subject.sample_tests(8), budget=0)
    before.save(tmp_path / "suite.zip")
    after = program.cover(tmp_path / "suite.zip", budget=0)
    assert [(run.met, run.trace.result) for run in after.runs] == [(run.met, run.trace.result) for run in before.runs]
    assert before.covered
    assert not caplog.text


@pytest.mark.parametrize(
    ("type", "text", "value"),
    [
        ("int", " -5\n", "-5"),
        ("int", "+5", "5"),
        ("int", "0x1F", "31"),
        ("int", "0xffffffff", "-1"),
        ("int", "010", "8"),
        ("int", "-2147483648", "-2147483648"),
        ("int", "5.0", "5"),
        ("unsigned", "-1", "4294967295"),
        ("unsigned long", "18446744073709551615ULL", "18446744073709551615"),
        ("long", "-9223372036854775808L", "-9223372036854775808"),
        ("char", "200", "-56"),
        ("char", "'&lt;'", "60"),
        ("char", "' '", "32"),
        ("char", r"'\n'", "10"),
        ("unsigned char", r"'\xff'", "255"),
        ("_Bool", "256", "1"),
        ("_Bool", "false", "0"),
        ("float", "1.5f", "1.5"),
        ("float", "2F", "2.0"),
        ("double", "-0.0", "-0.0"),
        ("double", "1.25E+2L", "125.0"),
        ("double", "0x1.8p1", "3.0"),
        ("double", "1" + "0" * 30, "1e+30"),
    ],
)
def test_a_literal_is_converted_as_c_would(type, text, value, zipped):
    source = f"{type} __VERIFIER_nondet_t(); int main() {{ {type} x = __VERIFIER_nondet_t(); }}"
    assert read(source, zipped({"t.xml": case(text)})) == [f"x={value}"]


@pytest.mark.parametrize(
    ("type", "text"),
    [("int", "1.5"), ("int", ""), ("int", "1,000"), ("int", "'ab'"), ("double", "nan"), ("float", "1e99")],
)
def test_a_value_that_does_not_fit_is_refused_with_its_place(type, text, zipped):
    source = f"{type} __VERIFIER_nondet_t();\nint main() {{ {type} x = __VERIFIER_nondet_t(); }}"
    with pytest.raises(DflearnError, match=r"t\.xml.*input 1 is .* line 2 needs"):
        read(source, zipped({"t.xml": case(text)}))


def test_a_zip_a_folder_and_a_file_as_tools_write_them(zipped, tmp_path):
    files = {
        "test-suite/test10.xml": case("10", "99", "surplus"),
        "test-suite/test2.XML": case("2").replace("\n", "\r\n").encode("utf-16"),
        "test-suite/test3.xml": "<testcase/>",
        "test-suite/metadata.xml": metadata(programhash="null", entryfunction="main", architecture="32bit"),
        "test-suite/witness.xml": "<graphml/>",
        "test-suite/log.txt": "done",
        "__MACOSX/test-suite/._test10.xml": b"\0\5\26\7",
    }
    shutil.unpack_archive(zipped(files), tmp_path / "unpacked")
    for place in ("suite.zip", "unpacked", "unpacked/test-suite"):
        assert read(SOURCE, tmp_path / place) == ["x=2", "", "x=10"]
    assert read(SOURCE, tmp_path / "unpacked/test-suite/test10.xml") == ["x=10"]


def test_a_main_with_arguments_gets_its_inputs_too(zipped, tmp_path):
    program = dflearn.parse(SOURCE.replace("main()", "main(int argc, char **argv)"))
    report = program.cover(zipped({"1.xml": case("7"), "2.xml": case("-7")}), budget=0)
    assert [run.trace.result for run in report.runs] == [1, 0]
    assert saved(report, tmp_path)[1] == [["7"], ["-7"]]


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
@pytest.mark.parametrize(
    ("made_for", "warns"),
    [(SOURCE, False), (SOURCE.replace("\n", "\r\n"), False), (SOURCE.strip(), False), (SOURCE + "int y;", True)],
)
def test_another_programs_hash_earns_a_warning(algorithm, made_for, warns, zipped, caplog):
    fields = metadata(programfile="../old.c", programhash=hashlib.new(algorithm, made_for.encode()).hexdigest().upper())
    assert read(SOURCE, zipped({"metadata.xml": fields, "t.xml": case("1")})) == ["x=1"]
    assert ("'old.c'" in caplog.text) == warns


def test_32_bits_earn_a_warning_only_where_they_may_matter(zipped, caplog):
    suite = zipped({"metadata.xml": metadata(architecture="32bit"), "t.xml": case("1")})
    read(SOURCE, suite)
    assert not caplog.text
    read(SOURCE.replace("int x", "long x"), suite)
    assert "32 bits" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": "5"}, "not a Test-Comp suite"),
        ({"t.xml": case("1")[:-3]}, r"t\.xml', line 4: this is not XML"),
        ({"t.xml": ""}, "not XML"),
        ({"t.xml": "<testcase><value>1</value></testcase>"}, "not <value>"),
        ({"t.xml": '<!DOCTYPE testcase [<!ENTITY a "1">]><testcase><input>&a;</input></testcase>'}, "entities"),
        ({"t.xml": case("1&a;2")}, "entities"),
        ({"metadata.xml": metadata(entryfunction="f"), "t.xml": case("1")}, "start at 'f'"),
        ({"a/metadata.xml": metadata(), "b/metadata.xml": metadata()}, "2 suites"),
        ({"t.xml": " " * (limits.FILE_BYTES + 1)}, f"limit of {limits.FILE_BYTES:,} bytes"),
        ({f"{n}.xml": " " * limits.FILE_BYTES for n in range(11)}, f"limit of {limits.SUITE_BYTES:,} bytes"),
        ({f"{n}.xml": "<testcase/>" for n in range(limits.TESTS + 2)}, "more tests than the limit"),
    ],
)
def test_a_bad_suite_is_refused(files, message, zipped):
    with pytest.raises(DflearnError, match=message):
        read(SOURCE, zipped(files))


def test_a_zip_that_cannot_be_unpacked_is_refused(zipped, tmp_path):
    with pytest.raises(DflearnError, match="other than deflate"):
        read(SOURCE, suite := zipped({"t.xml": case("1")}, zipfile.ZIP_BZIP2))
    suite.write_bytes(suite.read_bytes()[:40])
    with pytest.raises(DflearnError, match="damaged"):
        read(SOURCE, suite)
    with pytest.raises(DflearnError, match="No such file"):
        read(SOURCE, tmp_path / "absent.zip")


# Properties


@pytest.mark.parametrize("query", ["branch", "cover edges( @decisionedge )", "cover @DECISIONEDGE", PROPERTY])
def test_a_standard_property_is_spelt_as_testcov_needs_it(query, tmp_path):
    dflearn.parse(SOURCE).cover([], query, budget=0).save(tmp_path / "goal.prp")
    assert (tmp_path / "goal.prp").read_text() == PROPERTY + "\n"


def test_any_query_comes_back_from_a_property_and_from_a_suite(tmp_path):
    program = dflearn.parse(SOURCE)
    report = program.cover(["1"], "cover EDGES(@3) {x < 5 && x > -5} // small ones", budget=0)
    for name in ("goal.prp", "suite.zip"):
        report.save(tmp_path / name)
        assert [goal.name for goal in program.goals(tmp_path / name)] == [goal.name for goal in report.goals]


def test_a_specification_that_starts_with_check_is_a_property_too(zipped):
    suite = zipped({"metadata.xml": metadata(specification="CHECK( init(main()), FQL(cover EDGES(@DECISIONEDGE)) )")})
    assert len(dflearn.parse(SOURCE).goals(query=suite)) == 2


def test_a_data_flow_criterion_has_no_property(tmp_path):
    report = dflearn.parse(SOURCE).cover(["1"], budget=0)
    with pytest.raises(DflearnError, match="no coverage property for all-uses"):
        report.save(tmp_path / "goal.prp")
    report.save(tmp_path / "suite.zip")
    with pytest.raises(DflearnError, match="holds no coverage property"):
        dflearn.parse(SOURCE).goals(tmp_path / "suite.zip")


def test_the_command_line_writes_and_reads_both(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.c").write_text(SOURCE)
    Path("goal.prp").write_text(PROPERTY + "\n\n", encoding="utf-16")
    for command in (
        "generate p.c --query goal.prp -o suite.zip",
        "cover p.c --query goal.prp --tests suite.zip",
        "minimise p.c --query suite.zip --tests suite.zip",
    ):
        result = CliRunner().invoke(main, command.split())
        assert result.exit_code == 0, result.output
        assert "@DECISIONEDGE" in result.output
        assert "2/2 = 100%" in result.output
