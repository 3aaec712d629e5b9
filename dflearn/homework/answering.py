"""The `%%answer` cell magic, and the call in a handout's setup cell that tells it the questions.

Every `import dflearn` loads this, so it imports the questions and the widgets only when a cell needs them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dflearn.errors import DflearnError, check_format, suggestion
from dflearn.homework.answers import FORMAT, after_magic, answer_cell, answers_in

if TYPE_CHECKING:
    from dflearn.questions import Question


@dataclass
class Posed:
    """A question as a handout holds it, with no key. `answer` is that of the last cell that ran and was not blank."""

    program: Mapping[str, Any]
    figure: str
    points: float
    show_score: bool
    hint: str
    asked: Mapping[str, Any]
    told: Mapping[str, Any] = field(default_factory=dict)
    answer: str = field(default="", init=False)

    @cached_property
    def question(self) -> "Question":
        """The question itself. Its key is computed here only if it is to be scored."""
        from dflearn.homework.key import ProgramText
        from dflearn.questions import thaw
        from dflearn.questions.question import HIDDEN

        hidden = {} if self.show_score else {"key": {**HIDDEN, **self.told}}
        return thaw(ProgramText(**self.program).subject, {**self.asked, **hidden})


_posed: dict[str, Posed] = {}


def handout(format: int, programs: Mapping[str, Any], questions: Mapping[str, Any], **_later: object) -> None:
    """Called by the setup cell of a notebook that `dflearn assign` wrote."""
    check_format("This handout", format, FORMAT)
    _posed.clear()
    for id, item in questions.items():
        program = dict(programs[item["program"]])
        _posed[id.lower()] = Posed(**{**item, "figure": program.pop("figure"), "program": program})
    print("Ready. Answer each question in its %%answer cell.")


def last_answer(id: str) -> str:
    return posed.answer if (posed := _posed.get(id.lower())) else ""


def register(shell: Any) -> None:
    from IPython.core.magic import no_var_expand

    shell.register_magic_function(no_var_expand(answer), "cell")
    if _as_a_call not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.insert(0, _as_a_call)


def answer(line: str, cell: str) -> object:
    """%%answer ID

    The rest of the cell is your answer to question ID of a handout. Running it shows how the answer is read.
    """
    answers = answers_in(answer_cell(line, cell))
    id, text = answers[0] if answers else ("", "")
    if not _posed:
        raise DflearnError("Run the setup cell at the top of the notebook first, and then this cell again.")
    for name, written in answers:
        if written and name.lower() in _posed:
            _posed[name.lower()].answer = written
    if (posed := _posed.get(id.lower())) is None:
        lack = f"There is no question '{id}'.{suggestion(id, _posed)}" if id else "Name the question after %%answer."
        raise DflearnError(f"{lack} The questions are: {', '.join(_posed)}.")
    if len(answers) > 1:
        raise DflearnError("This cell holds several answers. Split it before each %%answer to see how they are read.")

    from dflearn.questions.widgets.answer import Answer

    return Answer(posed.question, text, posed.hint, posed.figure, posed.points if posed.show_score else None)


def _as_a_call(lines: list[str]) -> list[str]:
    """Left to itself, IPython would strip what looks like a prompt, and refuse some cells that the grader reads."""
    if (text := after_magic("".join(lines))) is None:
        return lines
    line, _, cell = text.partition("\n")
    arguments = ("answer", line, cell or "\n")
    return [f"get_ipython().run_cell_magic{arguments!r}\n"]
