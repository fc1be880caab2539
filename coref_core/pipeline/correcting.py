"""Corrections turned into what the solver takes: constraints on places, and new scores."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coref_core.data.corrections import Corrections
from coref_core.data.display import shortened
from coref_core.data.document import ADDRESSEE, SPEAKER
from coref_core.data.graph import Floats, Ints, as_pairs, components, together
from coref_core.errors import CorefError
from coref_core.language.analysis import Analysis
from coref_core.language.text import Text
from coref_core.pipeline.findings import analysis_of, applied, kept_apart
from coref_core.pipeline.prepared import Prepared
from coref_core.rules import links, speakers
from coref_core.rules.base import Finding
from coref_core.rules.constraints import AppliedCorrection, AppliedRule
from coref_core.solvers.problem import Exclusion

CANNOT_LINK, CORRECTION = "cannot-link", "correction"
"""The names under which the document's own constraints, and the user's, stand among the rules."""


class NewScores(NamedTuple):
    """`scores` (n,) for distinct `pairs` (n, 2). `sources` names who gave each pair its score."""

    pairs: Ints
    scores: Floats
    sources: dict[tuple[int, int], str]


@dataclass(frozen=True, eq=False)
class Corrected:
    """The rules with the corrections before them, and the new scores."""

    rules: tuple[AppliedRule, ...]
    new_scores: NewScores

    @property
    def soft_rules(self) -> list[AppliedRule]:
        return [rule for rule in self.rules if not rule.is_hard]


def corrected(prepared: Prepared, corrections: Corrections, text: Text) -> Corrected:
    """Apply corrections to a prepared document. Its warnings go to `text`."""
    places = _Places(prepared)
    stated = [*_stated_pairs(places, corrections), *_known_entities(places, corrections)]
    _refuse_contradictions(places, [rule.finding for rule in stated])
    rules: list[AppliedRule] = [*stated, *prepared.rules]
    if knowing := _knowing_speakers(places, corrections, text):
        rules = [
            applied(speakers.RULE, rule.weight, text, knowing, prepared.options)
            if rule.name == speakers.RULE.name
            else rule
            for rule in rules
        ]
        rules.insert(len(stated), _attributed(knowing))
    new_scores = _new_scores(places, corrections, rules)
    rules += _links(places, corrections, [new_scores.pairs, *(r.finding.ties for r in rules)])
    if places.are_missing:
        text.warnings.append("constraints on mentions that were not detected are left out.")
    return Corrected(tuple(rules), new_scores)


class _Places:
    """The vertices of the mentions that corrections name. It notes whether any had none."""

    def __init__(self, prepared: Prepared) -> None:
        self.prepared, self.are_missing = prepared, False
        self.by_id = prepared.places
        if prepared.source.mentions not in ((), prepared.mentions):
            # A resized mention keeps its id, which a detected one with other words may have.
            by_spans = {mention.spans: place for place, mention in enumerate(prepared.mentions)}
            given = {
                mention.id: by_spans.get(mention.spans) for mention in prepared.source.mentions
            }
            self.by_id = {id: at for id, at in (self.by_id | given).items() if at is not None}

    def of(self, *ids: str) -> list[int]:
        """The places of those that have one."""
        found = [self.by_id[id] for id in ids if id in self.by_id]
        self.are_missing |= len(found) < len(ids)
        return found

    def pairs(self, ids: Iterable[tuple[str, str]]) -> Ints:
        return as_pairs([pair for ends in ids if len(pair := self.of(*ends)) == 2])

    def quoted(self, place: int) -> str:
        return f"“{shortened(self.prepared.source.text_of(self.prepared.mentions[place]))}”"


def _refuse_contradictions(places: _Places, findings: list[Finding]) -> None:
    must_link = np.vstack([as_pairs(), *(finding.ties for finding in findings)])
    groups = components(len(places.prepared.mentions), must_link)
    for finding in findings:
        parted = finding.pairs[together(groups, finding.pairs)].tolist()
        for exclusion in finding.exclusions:
            for group in exclusion.broken_in(groups):
                inside = groups[exclusion.members] == group
                _, firsts = np.unique(exclusion.classes[inside], return_index=True)
                parted.append(exclusion.members[inside][firsts[:2]].tolist())
        for first, second in parted:
            raise CorefError(
                f"{places.prepared.source.id}: the constraints contradict each other. One parts "
                f"{places.quoted(first)} and {places.quoted(second)}, which others join."
            )


def _certain(ties: Ints) -> Floats:
    return np.ones(len(ties))


def _stated_pairs(places: _Places, corrections: Corrections) -> Iterator[AppliedCorrection]:
    """The must-links and cannot-links: the document's own, and then the user's."""
    prepared = places.prepared
    in_file = set(Corrections.of(prepared.source).pairs)
    for is_in_file, name, title, parts, joins in (
        (True, CANNOT_LINK, "a constraint in the file", "A cannot-link in the file", ""),
        (
            False,
            CORRECTION,
            "your correction",
            "Your correction",
            "You have said that they are one.",
        ),
    ):
        pairs = [pair for pair in corrections.pairs if (pair in in_file) == is_in_file]
        if pairs:
            must = places.pairs(pair[:2] for pair in pairs if pair.together)
            cannot = places.pairs(pair[:2] for pair in pairs if not pair.together)
            yield AppliedCorrection(
                name,
                Finding(cannot, ties=must, certainties=_certain(must)),
                partial(kept_apart, prepared.text, prepared.scored, parts),
                tie_reason=partial(_always, joins),
                called=title,
            )


def _always(sentence: str, i: int, j: int) -> str:
    return sentence


def _known_entities(places: _Places, corrections: Corrections) -> Iterator[AppliedCorrection]:
    """Each known entity is a chain of must-links, and a class in one exclusion."""
    groups = [sorted(places.of(*entity.mentions)) for entity in corrections.entities]
    if not any(groups):
        return
    members = sorted((place, number) for number, group in enumerate(groups) for place in group)
    ties = as_pairs([pair for group in groups for pair in pairwise(group)])

    def tie_reason(i: int, j: int) -> str:
        name = corrections.entities[dict(members)[i]].name
        home = f"“{shortened(name)}”" if name else "one entity"
        return f"You have placed both {places.quoted(i)} and {places.quoted(j)} in {home}."

    def reason(i: int, j: int) -> str:
        return f"You have placed {places.quoted(i)} and {places.quoted(j)} in different entities."

    exclusion = Exclusion(*np.array(members, dtype=np.int64).T)
    finding = Finding(exclusions=(exclusion,), ties=ties, certainties=_certain(ties))
    yield AppliedCorrection(CORRECTION, finding, reason, tie_reason=tie_reason)


def _knowing_speakers(places: _Places, corrections: Corrections, text: Text) -> Analysis | None:
    """The analysis with the speakers and addressees that the user has named, if there are any."""
    if not corrections.attributions:
        return None
    prepared = places.prepared
    analysis = prepared.analysis or analysis_of(text, prepared.scored, prepared.options)
    if analysis is None or speakers.RULE.obstacle(analysis.parse):
        return None
    told = {
        role: {
            named.start: place
            for named in corrections.attributions
            if named.role == role
            for place in places.of(named.mention)
        }
        for role in (SPEAKER, ADDRESSEE)
    }
    return analysis.knowing(told[SPEAKER], told[ADDRESSEE])


def _attributed(knowing: Analysis) -> AppliedCorrection:
    """The pronouns of the quotations whose speakers or addressees the user has named."""
    ties = speakers.told_ties(knowing)
    finding = Finding(ties=ties, certainties=_certain(ties) / 2)  # A reviewed mention outranks it.
    reason = partial(speakers.told_reason, knowing)
    return AppliedCorrection(CORRECTION, finding, reason, tie_reason=reason)


def _new_scores(places: _Places, corrections: Corrections, rules: list[AppliedRule]) -> NewScores:
    """The rules' guesses where they are surer than the scorer, and the user's own scores."""
    graph, found = places.prepared.graph, dict[tuple[int, int], tuple[float, str]]()
    for rule in (rule for rule in rules if rule.finding.guesses):
        source = f"Guessing from your corrections, the rule {rule.name}"
        for guess in rule.finding.guesses:
            i, j = sorted(guess[:2])
            edge = graph.find(as_pairs([i, j]))[0]
            if edge < 0 or guess.probability > graph.scores[edge]:
                found[i, j] = guess.probability, source
            # The scorer knew only the earlier guess, so its own links would always win.
            edges = graph.edges_at(guess.other)
            is_rival = (graph.anaphors[edges] == guess.other) & (edges != edge)
            for rival in edges[is_rival & (graph.scores[edges] > guess.probability)]:
                lowered = graph.scores[rival] * (1 - guess.probability)
                found[tuple(graph.pairs[rival].tolist())] = lowered, source
    for first, second, score in corrections.scores:
        if not 0 <= score <= 1 or first == second:
            raise CorefError("A new score is for two mentions, and lies between 0 and 1.")
        for i, j in places.pairs([(first, second)]).tolist():
            found[i, j] = score, "Your correction"
    return NewScores(
        as_pairs(list(found)),
        np.array([score for score, _ in found.values()], dtype=float),
        {pair: source for pair, (_, source) in found.items()},
    )


def _links(places: _Places, corrections: Corrections, edges: list[Ints]) -> Iterator[AppliedRule]:
    """What links and non-referring mentions forbid. `edges` are those beside the scorer's."""
    prepared = places.prepared
    parted = {frozenset(apart[:2]): apart for apart in links.parted_by(corrections.links)}
    alone = set(corrections.nonreferring)
    if not (parted or alone):
        return

    def reason(i: int, j: int) -> str:
        ids = [id for id, place in places.by_id.items() if place in (i, j)]
        for ends, apart in parted.items():
            if ends.issubset(ids):
                return apart.reason(prepared.source.text_of)
        return links.nonreferring_reason(prepared.source.text_of(min(alone.intersection(ids))))

    every_edge = np.vstack([prepared.graph.pairs, *edges])
    pairs = links.forbidden(parted.values(), alone, places.by_id, every_edge)
    yield AppliedRule(links.NAME, Finding(pairs), reason)
