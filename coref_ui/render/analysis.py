"""Everything that one error analysis found."""

from collections.abc import Sequence
from dataclasses import dataclass

from coref_core.data.display import counted
from coref_core.diagnosis.case import Case
from coref_core.diagnosis.study import FACETS, CorpusErrors, Example
from coref_core.diagnosis.systems import Systems
from coref_core.support.lazy import cached_property
from coref_ui.render import faults, findings, scores, systems
from coref_ui.render.nodes import Node, figure
from coref_ui.render.table import Cell, Table


@dataclass(frozen=True, eq=False)
class ErrorReport:
    """The tables and figures of one error analysis, each worked out when first read.

    `sides` names the key, the responses and the way of scoring. `notes` are caveats. `named` has
    every response under its name, where there are more than two or they have names of their own.
    """

    sides: dict[str, str]
    study: CorpusErrors
    second: CorpusErrors | None
    notes: Sequence[str]
    named: Systems | None = None

    @cached_property
    def systems(self) -> Systems:
        studies = (
            {"First": self.study, "Second": self.second} if self.second else {"System": self.study}
        )
        return self.named or Systems(studies, ["all"] * len(self.study.cases))

    @cached_property
    def kinds(self) -> Table:
        return findings.kinds(self.study)

    @cached_property
    def faults(self) -> list[Table]:
        return faults.tables(self.systems)

    @cached_property
    def links(self) -> dict[str, Table]:
        return {facet: findings.links(self.study, facet) for facet in FACETS}

    @cached_property
    def scores(self) -> list[Table]:
        divided = [systems.datasets(self.systems)] if len({*self.systems.datasets}) > 1 else []
        return [findings.corpus_scores(self.study), *divided, findings.documents(self.study)]

    @cached_property
    def comparison(self) -> list[Table]:
        if len(self.systems.studies) > 2:
            tables = systems.by_metric, systems.tests, systems.by_kind, systems.shared
            return [table(self.systems) for table in tables]
        both = self.second and (self.study, self.second)
        return [findings.contrasts(*both), findings.difference(*both)] if both else []

    @property
    def tables(self) -> list[Table]:
        return [self.kinds, *self.faults, *self.comparison, *self.scores, *self.links.values()]

    @cached_property
    def warnings(self) -> list[str]:
        names = ["Second response", *list(self.systems.studies)[2:]]
        others = zip(names, list(self.systems.studies.values())[1:], strict=False)
        return [
            *self.study.scores.warnings,
            *(
                f"{name}: {warning}"
                for name, system in others
                for warning in system.scores.warnings
            ),
            *self.notes,
        ]

    def cases_of(self, example: Example, cell: Cell) -> dict[str, Case]:
        """What each response, or each trial of the cell, makes of the example's document."""
        if cell.trials:
            return {
                label: next(case for case in trial.cases if case.key is example.case.key)
                for label, trial in cell.trials
            }
        if example.case not in self._places:
            return {"With the rule": example.case}
        (system, place), studies = self._places[example.case], self.systems.studies
        names = studies if len(studies) <= 2 else [system]
        return {name: studies[name].cases[place] for name in names}

    def system_of(self, example: Example) -> str | None:
        """The name of an example's system, or None if it comes from an experiment."""
        return self._places[example.case][0] if example.case in self._places else None

    @cached_property
    def _places(self) -> dict[Case, tuple[str, int]]:
        named = self.systems.studies.items()
        return {case: (name, at) for name, system in named for at, case in enumerate(system.cases)}

    def figures(self) -> list[Node]:
        study = self.study
        interval = scores.span_of(study.intervals.get("conll"))
        mentions = study.scores.metrics["mentions"].f1
        figures = [
            figure(
                f"{100 * study.scores.conll:.1f}",
                "CoNLL F1" + (f" ({interval})" if interval else ""),
                "The mean F1 of MUC, B-cubed and CEAF-e, with its 95% bootstrap interval.",
            ),
            figure(f"{100 * mentions:.1f}", "mention F1", "How well the spans match."),
            figure(f"{sum(map(len, study.errors)):,}", "errors"),
            figure(f"{len(study.cases):,}", "documents" if len(study.cases) > 1 else "document"),
        ]
        kinds = [fault.kind for case in study.cases for fault in case.faults]
        guessed = kinds.count("guessed")
        for count, noun, about in (
            (guessed, "guessed place", "Strings of the answer that occur more than once."),
            (len(kinds) - guessed, "fault", "Dropped, changed or added words, and broken marks."),
        ):
            if count:
                number, _, label = counted(count, noun).partition(" ")
                figures.insert(3, figure(number, label, about))
        if len(self.systems.studies) > 2:
            figures.append(figure(f"{len(self.systems.studies)}", "systems"))
        elif self.second:
            figures.insert(1, figure(f"{100 * self.second.scores.conll:.1f}", "for the second"))
        return figures
