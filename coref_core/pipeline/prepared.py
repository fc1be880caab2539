"""The slow half of the pipeline: a document's mentions, pair scores and the rules' findings."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from coref_core.data.document import Document, Mention
from coref_core.data.graph import Flags, Graph, Ints
from coref_core.language.analysis import Analysis
from coref_core.language.text import Text
from coref_core.pipeline.choice import scorer_for
from coref_core.pipeline.findings import analysis_for_rules, applied_rules, kinds_of
from coref_core.pipeline.settings import Settings
from coref_core.rules.constraints import AppliedRule, constrain
from coref_core.rules.soft import soft_weights_of, soften
from coref_core.scorers.protocol import Scored, Scorer
from coref_core.solvers import SOLVERS
from coref_core.solvers.problem import Problem, Solver
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Prepared:
    """All that the solver needs of a document, before any correction.

    `analysis` is the syntax that the built-in rules read, if any applies. `kinds` says for each
    mention whether it is a pronoun, a name or a nominal. `fixed_links` flags the edges that are
    links, where a caller has chosen them in place of the scores.
    """

    text: Text
    scored: Scored
    settings: Settings
    options: Mapping[str, Any]
    analysis: Analysis | None
    rules: tuple[AppliedRule, ...]
    kinds: Ints
    fixed_links: Flags | None = None

    @property
    def source(self) -> Document:
        return self.text.document

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return self.scored.mentions

    @property
    def places(self) -> dict[str, int]:
        return self.scored.places

    @property
    def graph(self) -> Graph:
        return self.scored.graph

    @property
    def solver(self) -> Solver:
        return SOLVERS[self.settings.solver]

    @cached_property
    def key(self) -> Hashable:
        """The cache's key, equal wherever the same text gives the solver the same problem."""
        links = None if self.fixed_links is None else np.packbits(self.fixed_links).tobytes()
        return self.scored.key, self.settings, self.source.id, self.source.links, links

    @cached_property
    def plain(self) -> Problem:
        """The problem before any rule or correction."""
        return self.problem_of(self.graph)

    @cached_property
    def softened(self) -> Problem:
        """The problem with the weights of the soft rules."""
        return self.with_soft_rules(self.plain, self.rules)

    @cached_property
    def ties(self) -> Graph:
        """The rules' ties that bind while there is no correction."""
        ties = constrain(self.softened, self.rules, self.options["tie_certainty"]).ties
        return Graph.of_certain(self.graph.size, ties)

    def problem_of(self, graph: Graph) -> Problem:
        """The unconstrained problem of a graph that starts with this one's edges."""
        weights = self.scored.weighing.weights_of(graph, self.options["threshold"])
        return self._linked(Problem(graph=graph, weights=weights, kinds=self.kinds))

    def with_soft_rules(self, problem: Problem, rules: Iterable[AppliedRule]) -> Problem:
        pairs, weights = soft_weights_of(rules, problem.graph)
        if not len(pairs):
            return problem
        return self._linked(soften(problem, pairs, weights, self.scored.weighing))

    def _linked(self, problem: Problem) -> Problem:
        if self.fixed_links is None:
            links = self.scored.links(problem.graph, problem.weights, self.options)
        else:
            links = np.pad(self.fixed_links, (0, len(problem.weights) - len(self.fixed_links)))
        return replace(problem, positive=links)

    def with_solver(self, name: str, **options: object) -> Self:
        """The same scores and findings for another solver, or other options of the solver's."""
        settings = self.settings.updated(solver=name, options=options)
        return replace(self, settings=settings, options={**self.options, **options})

    @cached_property
    def obeying(self) -> Self:
        """A copy whose solver obeys corrections: the chosen one if it can, else `ilp`."""
        name = self.settings.solver if self.solver.obeys_rules else "ilp"
        return self.with_solver(name, transitivity=True, textbook=False)


def prepare(
    document: Document,
    settings: Settings,
    cache: StageCache | None = None,
    job: Job | None = None,
    *,
    scorer: Scorer | None = None,
) -> Prepared:
    """Find a document's mentions, score their pairs and apply the rules.

    The `scorer` is by default the one that the settings call for. Each stage is kept in `cache`.
    """
    text = Text(document, cache, job)
    if document.candidates and not settings.mentions:
        # They differ from the document's mentions, so later steps would take them for detected.
        settings = replace(settings, mentions="given")
    scored = (scorer or scorer_for(text, settings)).score(text)
    options = settings.values(scored.defaults)
    analysis = analysis_for_rules(text, scored, settings, options)
    rules = applied_rules(text, scored, analysis, settings, options)
    return Prepared(text, scored, settings, options, analysis, rules, kinds_of(scored, analysis))
