"""A program that is ready to run. Each function is translated when a run first calls it."""

from dflearn.ir import code
from dflearn.ir.analysis.analyse import ModuleAnalysis
from dflearn.runtime.inputs import Interface
from dflearn.runtime.sites import Sites
from dflearn.runtime.translation.functions import Translation, Translator
from dflearn.runtime.translation.probes import Probes, ProbingTranslator


class Executable:
    """What all the runs of one program share. With `probes`, its runs report each step of their automaton."""

    def __init__(self, analysis: ModuleAnalysis, probes: Probes | None = None) -> None:
        self.analysis = analysis
        self.probes = probes
        self.interface = Interface.of(analysis)
        self.sites = Sites(analysis)
        self._translations: dict[code.Function, Translation] = {}

    def translation(self, function: code.Function) -> Translation:
        if function not in self._translations:
            sites, probes = self.sites, self.probes
            translator = ProbingTranslator(sites, function, probes) if probes else Translator(sites, function)
            self._translations[function] = translator.translate()
        return self._translations[function]
