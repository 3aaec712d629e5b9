"""C as a `Language`. The parser tells C from the lecture's style and from fragments by their tokens."""

from collections.abc import Sequence
from pathlib import Path

from dflearn.ir.code import Module
from dflearn.ir.predicates import PredicateReader
from dflearn.languages.c.lowering.module import lower
from dflearn.languages.c.parsing.parser import parse
from dflearn.languages.language import Code, Language
from dflearn.runtime.trace import Runner
from dflearn.source import Source


class C(Language):
    name = "c"

    def recognises(self, text: str, path: Path | None) -> bool:
        return True

    def read(self, text: str, path: Path | None = None) -> Code:
        source = Source.pasted(text, path)
        return Code(self, path, source, lower(source, parse(source)))

    def predicates(self, module: Module, text: Source) -> PredicateReader:
        from dflearn.languages.c.predicates import CPredicates

        return CPredicates(module, text)

    def native_tests(self, runner: Runner, tests: Sequence[str], translate: bool = False) -> str:
        from dflearn.languages.c.driver.program import to_c_driver

        return to_c_driver(runner, tests, translate=translate)
