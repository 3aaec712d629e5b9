"""Questions that the instructor writes: multiple choice, and free text for a person to mark."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase
from typing import Self

from dflearn.errors import DflearnError
from dflearn.flow.pairs import Pair, rows
from dflearn.questions.explanations import why_no_pair
from dflearn.questions.fields import BadField
from dflearn.questions.grades import Grade, Marks, Reason, UnreadableAnswer
from dflearn.questions.question import Key, Question, shuffled
from dflearn.questions.scanning import scan, tidied, unreadable, within_limit
from dflearn.questions.sets import set_score
from dflearn.subject import Subject
from dflearn.views.words import joined

_DISTRACTORS = 3
_BRACKETED = re.compile(r"\([A-Z]\)(?:[ ,;]*\([A-Z]\))*")


@dataclass(frozen=True, eq=False)
class Choice(Question):
    """Multiple choice. `correct` is an option's text or letter, or for `several` answers a list of those.

    Where the texts are themselves letters, a letter in brackets, as in `(B)`, is never taken for a text.
    """

    options: Sequence[str]
    correct: str | Sequence[str] = ""
    several: bool = False
    ask: str = ""
    explanation: str = ""

    kind = "choice"
    shows_program, on_request = False, True
    secret_fields = ("correct", "explanation")

    def __post_init__(self) -> None:
        if isinstance(self.correct, list | tuple):
            object.__setattr__(self, "several", True)
        super().__post_init__()

    @classmethod
    def candidates(cls, subject: Subject, tests: Sequence[str], random: Random) -> Iterator[Self]:
        pairs = [str(pair) for pair in subject.flow.pairs if not pair.shadowed]
        for miss in _near_misses(subject, random) if len(pairs) >= _DISTRACTORS else ():
            options = shuffled({str(miss): None} | dict.fromkeys(random.sample(pairs, _DISTRACTORS)), random)
            why = why_no_pair(subject.flow, *miss.key[:4])[0]
            yield cls(subject, options, str(miss), ask="Which of these is not a def-use pair?", explanation=why)

    def compute_key(self) -> Key:
        if not 2 <= len(set(self.options)) == len(self.options) <= len(ascii_uppercase):
            raise BadField("options", f"must be a list of 2 to {len(ascii_uppercase)} different texts.")
        named = [self.correct] if isinstance(self.correct, str) else self.correct
        if not named:
            raise self._bad_correct()
        return {"members": sorted(set(map(self._meant_by, named))), "explanation": self.explanation}

    def _meant_by(self, correct: str) -> str:
        """The letter of the option that the instructor names."""
        by_text = {option: letter for letter, option in self.lettered.items()}
        if correct in self.lettered and by_text.get(correct, correct) != correct:
            other = by_text[correct]
            raise BadField(
                "correct",
                f'= "{correct}" could be option {correct}, or option {other}, which has that text.'
                f' Write "({correct})" or "({other})".',
            )
        if (letter := by_text.get(correct) or correct.strip("()").upper()) not in self.lettered:
            raise self._bad_correct()
        return letter

    def _bad_correct(self) -> DflearnError:
        return BadField("correct", f"must be an option's text or its letter, {self._range}, or a list of those.")

    @property
    def lettered(self) -> dict[str, str]:
        return dict(zip(ascii_uppercase, self.options, strict=False))

    @property
    def stem(self) -> str:
        """The prompt without the options."""
        return f"{self.ask} {'Choose all that apply.' if self.several else 'Choose one.'}".strip()

    @property
    def prompt(self) -> str:
        return "\n".join([self.stem, *(f"{letter}. {option}" for letter, option in self.lettered.items())])

    @property
    def hint(self) -> str:
        form = " in brackets" if self._has_letters_as_texts else ""
        if self.several:
            return f"Write their letters{form}, with commas between."
        return f"Write its letter{form}, {self._range}."

    @property
    def solution(self) -> str:
        return self._written(self.key["members"])

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(self.lettered)

    def picking(self, answer: str, pick: str) -> str:
        return self._written(self._read(answer) ^ {pick} if self.several else {pick})

    def picked(self, answer: str) -> tuple[Marks, tuple[str, ...]]:
        return Marks(), tuple(sorted(self._read(answer)))

    def tidied(self, answer: str) -> str:
        return within_limit(answer).strip()

    def assess(self, answer: str) -> Grade:
        given, right, options = self._read(answer), set(self.key["members"]), self.lettered
        reasons = [Reason("wrong", f"Not right: {options[each]}", item=each) for each in sorted(given - right)]
        reasons += [Reason("missing", f"Right: {options[each]}", item=each) for each in sorted(right - given)]
        if reasons and self.key["explanation"]:
            reasons.append(Reason("note", self.key["explanation"]))
        return Grade(float(set_score(given, right, options.keys())), tuple(reasons))

    @property
    def _range(self) -> str:
        return f"A to {list(self.lettered)[-1]}"

    @property
    def _has_letters_as_texts(self) -> bool:
        """Whether some option's text could pass for the letters of others."""
        texts = {letter: tidied(option, keep_label=True) for letter, option in self.lettered.items()}
        return any(self._letters_in(text) not in (set(), {letter}) for letter, text in texts.items())

    def _written(self, letters: Iterable[str]) -> str:
        return ", ".join(f"({letter})" if self._has_letters_as_texts else letter for letter in sorted(letters))

    def _read(self, answer: str) -> set[str]:
        """The options that an answer names by letter or by text. It is unreadable if those readings differ."""
        if not (text := tidied(answer)):
            return set()
        labelled = tidied(answer, keep_label=True)
        letters = set() if labelled != text and labelled in self.options else self._letters_in(text)
        readings = [letters]
        if not _BRACKETED.fullmatch(text):
            readings += [{letter} for letter in self._quoted(answer, is_letters=bool(letters))]
            readings += [self._texts_in(text)] if letters and self.several else []
        if not (distinct := {frozenset(reading) for reading in readings if reading}):
            raise unreadable(text, self.hint)
        if len(distinct) > 1:
            choices = joined(sorted("+".join(sorted(reading)) for reading in distinct), "or")
            raise UnreadableAnswer(f"That could be option {choices}. {self.hint}")
        return set(distinct.pop())

    def _letters_in(self, text: str) -> set[str]:
        """The letters that the text is a list of, if it is one, and if so many may be chosen."""
        letters = "".join(self.lettered)
        pattern = rf"\b(?:[{letters}]+|[{letters.lower()}])\b"
        try:
            given = {letter for found in scan(text, pattern, "{}()[].", hint="") for letter in found[0].upper()}
        except UnreadableAnswer:
            return set()
        return given if self.several or len(given) == 1 else set()

    def _texts_in(self, text: str) -> set[str]:
        """For a list of letters, the options that it names if those that can be texts are."""
        words = [word for word in re.findall(r"\w+", text) if self._letters_in(word)]
        return {it for word in words for it in self._quoted(word, is_letters=True) or self._letters_in(word)}

    def _quoted(self, answer: str, is_letters: bool) -> list[str]:
        """The options whose text the answer is, as closely as any. `x = 1` and `y = 1` differ only in their labels.

        What `is_letters` is never part of an option, and in capitals is never a text in small letters.
        """
        for mine, its in ((True, True), (False, True), *([] if is_letters else [(True, False)])):
            text = tidied(answer, keep_label=mine)
            patterns = {
                letter: rf"(?i:\(?{letter}[.)] ?)?{re.escape(tidied(option, keep_label=its))}"
                for letter, option in self.lettered.items()
            }
            for flags in (re.NOFLAG,) if is_letters and text.isupper() else (re.NOFLAG, re.IGNORECASE):
                if found := [letter for letter, pattern in patterns.items() if re.fullmatch(pattern, text, flags)]:
                    return found
        return []


@dataclass(frozen=True, eq=False)
class FreeText(Question):
    """A question that a person marks. `model` is the instructor's answer, for the marker and for practice."""

    model: str = ""
    ask: str = ""

    kind = "text"
    shows_program, on_request = False, True
    multiline, by_hand = True, True
    secret_fields = ("model",)
    hint = "Write a few sentences."

    @classmethod
    def candidates(cls, subject: Subject, tests: Sequence[str], random: Random) -> Iterator[Self]:
        for miss in _near_misses(subject, random):
            why = why_no_pair(subject.flow, *miss.key[:4])[0]
            yield cls(subject, why, f"Explain why {miss} is not a def-use pair.")

    def compute_key(self) -> Key:
        return {"model": self.model}

    @property
    def prompt(self) -> str:
        return self.ask or "Answer in your own words."

    @property
    def solution(self) -> str:
        return str(self.key["model"])

    def tidied(self, answer: str) -> str:
        return within_limit(answer).strip()

    def check(self, answer: str) -> Marks:
        within_limit(answer)
        return Marks()

    def assess(self, answer: str) -> Grade:
        return Grade(0.0, (Reason.safe("note", "A person marks this answer."),))


def _near_misses(subject: Subject, random: Random) -> Iterator[Pair]:
    """For each definition, a use of its variable that it does not reach, if there is one."""
    pairs = subject.flow.pairs
    for row in shuffled(rows(pairs), random):
        reached = {(pair.use, pair.to) for pair in row.pairs}
        alike = (pair for pair in pairs if (pair.var, pair.use_function) == (row.var, row.function))
        if missed := sorted({(pair.use, pair.to) for pair in alike} - reached, key=str):
            yield Pair(row.var, row.node, *random.choice(missed))
