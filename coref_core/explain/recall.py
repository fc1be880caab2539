"""Getting a result's run back, without every result holding on to one."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from coref_core.data.corrections import Corrections
from coref_core.data.document import Document
from coref_core.pipeline.prepared import prepare
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import solve


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that it takes to repeat a run. Unlike the run, it is small and can be pickled."""

    source: Document
    settings: Settings
    corrections: Corrections

    def run(self) -> Run:
        if run := _LATEST.get(self):
            return run
        return self.keep(solve(prepare(self.source, self.settings), self.corrections))

    def keep(self, run: Run) -> Run:
        """Hold this recipe's run, in place of any other's, for as long as the recipe lives."""
        _LATEST.clear()
        _LATEST[self] = run
        return run


# One at a time: a run holds its text's parse and encoding, which a corpus has no room for.
_LATEST: WeakKeyDictionary[Recipe, Run] = WeakKeyDictionary()
