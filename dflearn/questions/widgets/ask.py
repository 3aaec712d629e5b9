"""The practice widget with one given question, for a prediction in a lesson or a poll in class."""

from dflearn.questions import Question
from dflearn.questions.widgets.practice import Practice
from dflearn.questions.written import Choice
from dflearn.views import html
from dflearn.views.document import Document, Part, Sentence
from dflearn.views.figure import Figure


class Ask(Practice):
    """Where practice deals new questions, this offers the same one again."""

    single = True

    def __init__(self, question: Question) -> None:
        self._asked = question
        super().__init__(question.subject)

    def still(self) -> str:
        question = self._asked
        parts: list[Part] = [Sentence(line) for line in question.prompt.splitlines()]
        has_figure = self.picture["svg"]
        if self.listing and not has_figure:
            parts.append(self._still_source(self.view["numbered"]))
        asked = html.printed(Document("Question", tuple(parts), "" if isinstance(question, Choice) else question.hint))
        return asked + (Figure(self._subject, question.function)._repr_html_() if has_figure else "")

    def _dealt(self, seed: int) -> list[Question]:
        return [self._asked]
