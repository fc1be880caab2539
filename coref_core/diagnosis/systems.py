"""Any number of responses to one key: how they differ, and which errors they share."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from coref_core.diagnosis.datasets import macro_average
from coref_core.diagnosis.kinds import KINDS
from coref_core.diagnosis.study import CorpusErrors, Example
from coref_core.evaluation import uncertainty
from coref_core.support.lazy import cached_property


class Test(NamedTuple):
    """A system against the first. `corrected` is its p after Holm's correction for all of them."""

    difference: uncertainty.Difference
    corrected: float | None


class FaultRow(NamedTuple):
    """A fault in a system's answer. `sentence` counts from 1, and is the nearest in the key."""

    system: str
    document: str
    sentence: int
    kind: str
    words: str


@dataclass(frozen=True, eq=False)
class Systems:
    """Responses by name, all examined against the very same key documents.

    `datasets` has each document's. `blamed` has the stage of each error whose pipeline is known.
    """

    studies: Mapping[str, CorpusErrors]
    datasets: list[str]
    blamed: Mapping[Example, str] = field(default_factory=dict)

    @cached_property
    def tests(self) -> dict[str, Test]:
        (_, first), *others = self.studies.items()
        found = {name: uncertainty.difference(first.counts, other.counts) for name, other in others}
        tested = {
            name: difference.p for name, difference in found.items() if difference.p is not None
        }
        corrected = dict(zip(tested, uncertainty.holm(list(tested.values())), strict=True))
        return {name: Test(difference, corrected.get(name)) for name, difference in found.items()}

    @cached_property
    def makers(self) -> Counter[tuple[object, ...]]:
        """How many systems make each error, by its signature."""
        signatures = ({e.signature for e in study.examples} for study in self.studies.values())
        return Counter(signature for system in signatures for signature in system)

    @cached_property
    def faults(self) -> list[FaultRow]:
        return [
            FaultRow(name, case.key.id, case.key.sentence_of(span[0]) + 1, kind, words)
            for name, study in self.studies.items()
            for case in study.cases
            for kind, words, span in case.faults
        ]

    def made_by(self, name: str, count: int) -> list[Example]:
        """A system's errors that so many systems make, itself included."""
        return [e for e in self.studies[name].examples if self.makers[e.signature] == count]

    def summaries(self) -> list[dict[str, object]]:
        """For each system: its scores, its errors, and its test against the first."""
        rows = []
        for name, study in self.studies.items():
            low, high = study.intervals.get("conll", (None, None))
            test, counts = self.tests.get(name), Counter(e.error.kind for e in study.examples)
            rows.append(
                {"system": name, "conll": study.scores.conll, "conll_low": low, "conll_high": high}
                | {"macro_average": macro_average(study, self.datasets)}
                | {f"{metric}_f1": result.f1 for metric, result in study.scores.metrics.items()}
                | {"difference": test.difference.conll if test else None}
                | {
                    "p": test.difference.p if test else None,
                    "p_holm": test.corrected if test else None,
                }
                | {kind: counts[kind] for kind in KINDS}
                | {"errors_of_all": len(self.made_by(name, len(self.studies)))}
                | {"errors_of_its_own": len(self.made_by(name, 1))}
            )
        return rows
