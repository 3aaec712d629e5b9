"""A suite as one C file: the harness, the program, and a function for each test."""

from collections.abc import Sequence
from importlib.resources import files

from dflearn import limits
from dflearn.languages.c.driver import spelling
from dflearn.languages.c.driver.as_written import AsWritten, NeedsTranslation
from dflearn.languages.c.driver.cases import Recording, case, record
from dflearn.languages.c.driver.translated import Translated
from dflearn.runtime.testcase import within_limit
from dflearn.runtime.trace import Runner


def to_c_driver(runner: Runner, tests: Sequence[str], steps: int = limits.STEPS, *, translate: bool = False) -> str:
    """C stays as it was written, unless `translate` is set or gcc would not read it as dflearn does."""
    analysis = runner.analysis
    recordings = [record(runner.executable, test, steps) for test in within_limit(tests)]
    try:
        if translate:
            raise NeedsTranslation("that was asked for")
        return _file(AsWritten(analysis), "The program, as it was written.", recordings)
    except NeedsTranslation as reason:
        translated = Translated(analysis.module, analysis.calls.entry.name)
        return _file(translated, f"The program, translated since {reason}.", recordings)


def _file(program: AsWritten | Translated, title: str, recordings: list[Recording]) -> str:
    cases = [case(number, run, program.entry, program.spelling) for number, run in enumerate(recordings, 1)]
    harness = files(__package__).joinpath("harness.c").read_text("utf-8")
    head = f"{harness}\n{spelling.comment(title)}\n\n{program.text().strip()}\n\n"
    if isinstance(program, AsWritten):
        head += f'#line {head.count(chr(10)) + 2} "driver.c"\n'
    functions, rows = "".join(definitions for definitions, _ in cases), "".join(f"    {row},\n" for _, row in cases)
    return (
        f"{head}/* The tests. A row has the test, its fault, its function, its values and their count, its stdin,\n"
        f"   and the output and result that are expected. */\n\n"
        f"{functions}const struct dflearn_test dflearn_tests[] = {{\n{rows}    {{0}},\n}};\n"
    )
