"""Bare graphs as a `Language`: the smallest there can be, since it only reads."""

import re
from pathlib import Path

from dflearn.languages.graph.description import BareGraph
from dflearn.languages.language import Code, Language


class BareGraphs(Language):
    name = noun = "graph"

    def recognises(self, text: str, path: Path | None) -> bool:
        return bool(path and path.suffix.lower() == ".json") or bool(re.match(r'\s*\{\s*"', text))

    def read(self, text: str, path: Path | None = None) -> Code:
        return self.of(BareGraph.from_json(text), path)

    def of(self, description: BareGraph, path: Path | None = None) -> Code:
        graph = description.graph()
        return Code(self, path, graphs={graph.function: graph})
