"""A whole response examined against its key."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from coref_core.data.document import Document
from coref_core.diagnosis.case import Case
from coref_core.diagnosis.describe import Describer, genre_of
from coref_core.diagnosis.kinds import KINDS, Error, counts_after_undoing, find_errors
from coref_core.diagnosis.link_errors import DISTANCES, LINK_FACETS, MISSED, WRONG, find_links
from coref_core.evaluation import Scores, scores_from, uncertainty
from coref_core.evaluation.metrics import Counts
from coref_core.evaluation.pairing import pair_corpora
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property

FACETS = (*LINK_FACETS, "genre", "document")


class Example(NamedTuple):
    """An error, or else a link that is `missed`, `wrong`, `forbidden`, `cut` or `added`."""

    case: Case
    error: Error

    @property
    def signature(self) -> tuple[object, ...]:
        """Equal where two responses go wrong in the same way at the same mention."""
        return id(self.case.key), self.error.kind, self.case.mentions[self.error.focus].spans


def only_in(ours: Iterable[Example], theirs: Iterable[Example]) -> list[Example]:
    """The errors of `ours` that `theirs` lacks. Both must be about the same key documents."""
    signatures = {example.signature for example in theirs}
    return [example for example in ours if example.signature not in signatures]


class Cost(NamedTuple):
    """The errors of one kind, and the CoNLL F1 that undoing them would `gain`."""

    kind: str
    examples: list[Example]
    gain: float


@dataclass
class Tally:
    """How many links of one sort a side has, and those of them that failed."""

    links: int = 0
    failed: list[Example] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class CorpusErrors:
    """A response's errors over a corpus, with its scores and the cost of each kind.

    `errors` has a list for each case.
    """

    cases: list[Case]
    errors: list[list[Error]]
    scores: Scores
    costs: list[Cost]
    conll_after_all_fixes: float

    @property
    def counts(self) -> list[Counts]:
        return [case.pairing.counts for case in self.cases]

    @cached_property
    def examples(self) -> list[Example]:
        """Every error, the costliest kind first."""
        return [example for cost in self.costs for example in cost.examples]

    @cached_property
    def intervals(self) -> dict[str, uncertainty.Interval]:
        return uncertainty.intervals(self.counts)

    @cached_property
    def links(self) -> dict[str, dict[str, dict[str, Tally]]]:
        """Tallies of links by facet, value, and `missed` or `wrong`; most errors first."""
        tables: dict[str, dict[str, dict[str, Tally]]] = {facet: {} for facet in FACETS}
        for case in self.cases:
            fixed = genre_of(case.key), case.key.id
            for link in find_links(case):
                values = [*(value_of(case, link) for value_of in LINK_FACETS.values()), *fixed]
                error = Error(link.kind, (link.anaphor,), link.antecedent)
                for table, value in zip(tables.values(), values, strict=True):
                    if value is None:
                        continue
                    if value not in table:
                        table[value] = {MISSED: Tally(), WRONG: Tally()}
                    tally = table[value][link.kind]
                    tally.links += 1
                    if link.fails:
                        tally.failed.append(Example(case, error))
        return {facet: _in_order(facet, table) for facet, table in tables.items()}


def _in_order(facet: str, table: dict[str, dict[str, Tally]]) -> dict[str, dict[str, Tally]]:
    def failures(value: str) -> int:
        return -sum(len(tally.failed) for tally in table[value].values())

    order: Callable[[str], int] = DISTANCES.index if facet == "distance" else failures
    return {value: table[value] for value in sorted(table, key=order)}


def examine(
    keys: Sequence[Document],
    responses: Sequence[Document],
    describers: Sequence[Describer],
    *,
    match: str = "exact",
    singletons: str = "keep",
    job: Job | None = None,
) -> CorpusErrors:
    """Find a corpus's errors, costliest kind first. `describers` follow the key's documents."""
    job = job or Job()
    warnings: list[str] = []
    pairings = pair_corpora(keys, responses, match, singletons, warnings)
    cases = [Case(*both) for both in zip(pairings, describers, strict=True)]
    errors = []
    for done, case in enumerate(cases):
        job.checkpoint("Finding errors", done / len(cases))
        errors.append(find_errors(case))
    scores = scores_from(
        (pairing.counts for pairing in pairings), warnings, ids=(k.id for k in keys)
    )

    def conll_without(kinds: Collection[str]) -> float:
        undone = (counts_after_undoing(*both, kinds) for both in zip(cases, errors, strict=True))
        return scores_from(undone).conll

    costs = []
    for done, kind in enumerate(KINDS):
        job.checkpoint("Costing errors", done / len(KINDS))
        examples = [
            Example(case, error)
            for case, case_errors in zip(cases, errors, strict=True)
            for error in case_errors
            if error.kind == kind
        ]
        costs.append(Cost(kind, examples, conll_without([kind]) - scores.conll))
    costs.sort(key=lambda cost: (-cost.gain, -len(cost.examples)))
    return CorpusErrors(cases, errors, scores, costs, conll_without(KINDS))


class Contrast(NamedTuple):
    """The errors of one kind that only the first response makes, only the second, or both."""

    kind: str
    only_first: list[Example]
    only_second: list[Example]
    shared: list[Example]


def contrast(first: CorpusErrors, second: CorpusErrors) -> list[Contrast]:
    """Compare two systems' errors by kind. Both must be about the same key documents."""

    def parted(ours: Iterable[Example], theirs: Iterable[Example]) -> list[list[Example]]:
        signatures = {example.signature for example in theirs}
        parts: list[list[Example]] = [[], []]
        for example in ours:
            parts[example.signature in signatures].append(example)
        return parts

    others = {cost.kind: cost.examples for cost in second.costs}
    rows = []
    for kind, examples, _ in first.costs:
        only_first, shared = parted(examples, others[kind])
        rows.append(Contrast(kind, only_first, parted(others[kind], examples)[0], shared))
    return rows
