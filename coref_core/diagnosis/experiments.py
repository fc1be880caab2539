"""Our own pipeline on a corpus with gold entities: as it is, with a perfect stage, or changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from coref_core.data.document import Document, Mention, Partition
from coref_core.data.graph import Graph, Ints, as_pairs, components, together
from coref_core.diagnosis import blame
from coref_core.diagnosis.case import Case
from coref_core.diagnosis.describe import Describer
from coref_core.diagnosis.kinds import Error, find_errors
from coref_core.diagnosis.study import Example
from coref_core.diagnosis.trial import Trial
from coref_core.evaluation import Scores, scores_from
from coref_core.evaluation.metrics import Counts
from coref_core.evaluation.pairing import Pairing, pair
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.rules import RULES
from coref_core.rules.base import HARD, OFF
from coref_core.rules.constraints import AppliedRule, constrain
from coref_core.rules.soft import soft_weights_of, soften
from coref_core.scorers.protocol import Weighing
from coref_core.solvers import SOLVERS
from coref_core.solvers.positive_edges import choose_positive
from coref_core.solvers.problem import Problem, unlike
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_core.support.lazy import cached_property

_SURE = 0.99


@dataclass
class RuleAccount:
    """One rule's entry in the ledger: what it forbids or ties, and what switching it on changes.

    `forbidden` are the pairs that the rule lists or that were scored; `true` those that corefer.
    Of the pairs that it has `tied`, the `false` ones do not. A link that the rule cuts or adds is
    `repaired` if gold agrees, and else `broken`.
    """

    name: str
    mode: str
    on: Trial
    off: Trial
    forbidden: list[Example] = field(default_factory=list)
    true: list[Example] = field(default_factory=list)
    tied: list[Example] = field(default_factory=list)
    false: list[Example] = field(default_factory=list)
    repaired: list[Example] = field(default_factory=list)
    broken: list[Example] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Experiment:
    """A corpus with gold entities, and the settings whose variations are tried on it.

    Its cache keeps every document's parse and scores, so each variation only solves again.
    `inputs` has, by the key's place, a response whose own mentions and scores are to be solved.
    """

    keys: Sequence[Document]
    settings: Settings
    match: str = "exact"
    singletons: str = "keep"
    cache: StageCache = field(default_factory=StageCache)
    inputs: Sequence[Document] = ()

    def runs(self, job: Job, settings: Settings | None = None) -> list[Run]:
        return [
            self._run(key, settings or self.settings, job) for key in self._each(job, "Resolving")
        ]

    def with_gold_stages(self, job: Job) -> dict[str, Scores]:
        """For each stage, the scores if it alone made no mistake."""
        counts: dict[str, list[Counts]] = defaultdict(list)
        given = self.settings.updated(mentions="given")
        for key in self._each(job, "Replacing each stage by gold"):
            run = self._run(key, self.settings, job)
            gold = self._gold_labels(run)
            if not self.inputs:  # A file has no scores for the mentions that it lacks.
                counts[blame.MENTIONS].append(self._counts(self._run(key, given, job)))
            for stage, mend in _MENDED.items():
                solver = SOLVERS[self.settings.solver]
                limited = Job(stop=job.stop).within(run.options["time_limit"])
                labels = solver.solve(mend(run, gold), run.options, limited).labels
                counts[stage].append(self._counts(run, labels))
            pairs = run.graph.pairs[run.problem.positive]
            kept = pairs[together(gold, pairs) & ~run.problem.forbids(pairs)]
            counts[blame.SOLVER].append(self._counts(run, components(len(gold), kept)))
        return {stage: scores_from(tally) for stage, tally in counts.items()}

    def ledger(
        self, describers: Sequence[Describer], job: Job, *, all_rules: bool = False
    ) -> list[RuleAccount]:
        """Each rule that is on, against the same settings without it. The others are tried hard."""
        accounts = [
            RuleAccount(name, mode, Trial(on), Trial(off))
            for name, mode, on, off in self._rule_variants(all_rules)
        ]
        for key, describer in zip(self._each(job, "Switching each rule"), describers, strict=True):
            gold = self._gold_labels(self._run(key, self.settings, job))
            attempt = self._attempts(key, describer, job)
            for account in accounts:
                on, off = attempt(account.on), attempt(account.off)
                _enter(account, on, off, gold, Case(self._whole(on, on.after), describer))
        return accounts

    def sweep(
        self, thresholds: Iterable[float], describers: Sequence[Describer], job: Job
    ) -> dict[float, Trial]:
        trials = {t: Trial(self.settings.updated(options={"threshold": t})) for t in thresholds}
        documents = self._each(job, "Trying each threshold")
        for key, describer in zip(documents, describers, strict=True):
            attempt = self._attempts(key, describer, job)
            for trial in trials.values():
                attempt(trial)
        return trials

    def _attempts(self, key: Document, describer: Describer, job: Job) -> Callable[[Trial], Run]:
        """Adds the document to a trial. Most trials agree on it, and then share one case."""
        seen: dict[tuple[tuple[Mention, ...], Partition | None], tuple[Case, list[Example]]] = {}

        def attempt(trial: Trial) -> Run:
            run = self._run(key, trial.settings, job)
            response = self._response(run, run.after)
            if (outcome := (response.mentions, response.partition)) not in seen:
                pairing = pair(key, response, self.match, self.singletons == "drop", [])
                case = Case(pairing, describer)
                seen[outcome] = case, [Example(case, error) for error in find_errors(case)]
            case, examples = seen[outcome]
            trial.cases.append(case)
            trial.examples.extend(examples)
            return run

        return attempt

    def _rule_variants(self, all_rules: bool) -> Iterator[tuple[str, str, Settings, Settings]]:
        settings, modes = self.settings, dict(self.settings.rules)
        for name in RULES:
            if modes[name] != OFF:
                yield name, modes[name], settings, settings.updated(rules={name: OFF})
            elif all_rules:
                yield name, OFF, settings.updated(rules={name: HARD}), settings
        for rule in settings.custom_rules:
            others = tuple(other for other in settings.custom_rules if other is not rule)
            mode = HARD if rule.weight is None else "soft"
            yield rule.name, mode, settings, replace(settings, custom_rules=others)

    def _each(self, job: Job, step: str) -> Iterator[Document]:
        for done, key in enumerate(self.keys):
            job.checkpoint(
                f"{step}: document {done + 1} of {len(self.keys)}", done / len(self.keys)
            )
            yield key
        job.checkpoint(step, 1)  # A stopped solver returns early, and that must not count.

    def _run(self, key: Document, settings: Settings, job: Job) -> Run:
        source = self._inputs[id(key)]
        return run_pipeline(source, settings, self.cache, replace(job, on_progress=None))

    @cached_property
    def _inputs(self) -> dict[int, Document]:
        """The documents to resolve, without the key's links, which must not help the resolver."""
        inputs = self.inputs or [
            replace(k, is_edited=False) if k.is_edited else k for k in self.keys
        ]
        return dict(zip(map(id, self.keys), inputs, strict=True))

    @cached_property
    def _keys(self) -> dict[int, Document]:
        return {id(self._inputs[id(key)]): key for key in self.keys}

    def _key_of(self, run: Run) -> Document:
        return self._keys.get(id(run.source), run.source)

    def _response(self, run: Run, labels: Ints) -> Document:
        """A file whose entities leave out some of its mentions marks no singletons."""
        given = run.source.partition
        if self.inputs and given and len(given.entity_of) < len(run.mentions):
            run = run.with_singletons(kept=False)
        return run.document(labels)

    def _counts(self, run: Run, labels: Ints | None = None) -> Counts:
        response = self._response(run, run.after if labels is None else labels)
        return pair(self._key_of(run), response, self.match, self.singletons == "drop", []).counts

    def _whole(self, run: Run, labels: Ints) -> Pairing:
        """The pairing of a partition, including singletons that the response would drop."""
        response = run.source.with_mentions(run.mentions, run.partition(labels))
        return pair(self._key_of(run), response, self.match, False, [])

    def _gold_labels(self, run: Run) -> Ints:
        """The key's entity for each vertex. One that the key lacks gets a label of its own."""
        pairing = self._whole(run, np.arange(len(run.mentions)))
        return np.array(
            [number if number < 0 else pairing.key.entity_of[number] for number in pairing.numbers],
            dtype=np.int64,
        )


def _enter(account: RuleAccount, on: Run, off: Run, gold: Ints, case: Case) -> None:
    """Add one document's runs with and without a rule to that rule's account."""
    ids = (mention.id for mention in case.pairing.response.mentions)
    number = {on.places[id]: number for id, number in zip(ids, case.pairing.numbers, strict=True)}

    def examples(kind: str, pairs: Ints) -> list[Example]:
        return [Example(case, Error(kind, (number[j],), number[i])) for i, j in pairs.tolist()]

    rules = [rule for rule in on.rules if rule.name == account.name]
    forbidden = _forbidden(rules, on.graph)
    account.forbidden += examples("forbidden", forbidden)
    account.true += examples("forbidden", forbidden[together(gold, forbidden)])
    ties = np.vstack([as_pairs(), *(rule.finding.ties for rule in rules)])
    account.tied += examples("tied", ties)
    account.false += examples("tied", ties[~together(gold, ties)])
    pairs = np.vstack([on.graph.pairs, np.sort(ties)])
    scores = np.append(on.graph.scores, np.ones(len(ties)))
    links = np.append(on.problem.positive | off.problem.positive, np.zeros(len(ties), dtype=bool))
    now, before = together(on.after, pairs), together(off.after, pairs)
    # Of the many pairs that one new link joins, the likeliest stands for it.
    joined = np.flatnonzero(now & ~before)
    joined = joined[np.argsort(-scores[joined], kind="stable")]
    firsts = np.unique(np.sort(off.after[pairs[joined]]), axis=0, return_index=True)[1]
    for kind, changed in (
        ("cut", pairs[links & before & ~now]),
        ("added", pairs[joined[firsts]]),
    ):
        right = together(gold, changed) == (kind == "added")
        account.repaired += examples(kind, changed[right])
        account.broken += examples(kind, changed[~right])


def _forbidden(rules: Iterable[AppliedRule], graph: Graph) -> Ints:
    found = [as_pairs()]
    for rule in rules:
        by_class = unlike(rule.finding.exclusions, graph.pairs, graph.size)
        found += rule.finding.pairs, graph.pairs[by_class]
    return np.unique(np.vstack(found), axis=0)


def _chains(gold: Ints) -> Ints:
    """The pairs that join each vertex to the one before it in its gold entity."""
    order = np.argsort(gold, kind="stable")
    pairs = np.column_stack([order[:-1], order[1:]])
    return pairs[together(gold, pairs)]


def _constrained(run: Run, problem: Problem) -> Problem:
    return constrain(problem, run.rules, run.options["tie_certainty"]).problem


def _with_gold_scores(run: Run, gold: Ints) -> Problem:
    true = together(gold, run.graph.pairs)
    graph = Graph(run.graph.size, run.graph.pairs, np.where(true, _SURE, 1 - _SURE))
    positive = true & (graph.ranks < (run.options["antecedents"] or graph.size))
    mended = replace(run.plain, graph=graph, weights=graph.scores - 0.5, positive=positive)
    softened = soften(mended, *soft_weights_of(run.rules, graph), Weighing())
    if softened is not mended:
        links = choose_positive(
            softened.graph, softened.weights > 0, {**run.options, "cohesion": 0}
        )
        softened = replace(softened, positive=links)
    return _constrained(run, softened)


def _without_pruning(run: Run, gold: Ints) -> Problem:
    """The problem as it would be if pruning made no mistake.

    No true link is dropped, and an entity that no scored pairs hold together gets its edges.
    """
    plain, graph = run.plain, run.plain.graph
    true, chains = together(gold, graph.pairs), _chains(gold)
    added = chains[~together(components(graph.size, graph.pairs[true]), chains)]
    sure = np.full(len(added), _SURE)
    graph = Graph(graph.size, np.vstack([graph.pairs, added]), np.append(graph.scores, sure))
    mended = replace(plain, graph=graph, weights=np.append(plain.weights, sure - 0.5))
    mended = soften(mended, run.problem.soft_pairs, run.problem.soft_weights, run.scored.weighing)
    positive = np.append(run.problem.positive | true, sure > 0) & (mended.weights > 0)
    return _constrained(run, replace(mended, positive=positive))


def _with_faultless_rules(run: Run, gold: Ints) -> Problem:
    soft_pairs, soft_weights = run.problem.soft_pairs, run.problem.soft_weights
    right = together(gold, soft_pairs) == (soft_weights > 0)
    softened = soften(run.plain, soft_pairs[right], soft_weights[right], run.scored.weighing)
    links = run.scored.links(softened.graph, softened.weights, run.options)
    softened = replace(softened, positive=links)
    # Rules give way to must-links, which are then taken out again.
    problem = _constrained(run, replace(softened, must_link=_chains(gold)))
    true_ties = run.ties.pairs[together(gold, run.ties.pairs)]
    return replace(problem, must_link=np.vstack([run.constrained.required, true_ties]))


_MENDED: dict[str, Callable[[Run, Ints], Problem]] = {
    blame.SCORES: _with_gold_scores,
    blame.PRUNING: _without_pruning,
    blame.RULES: _with_faultless_rules,
}
