"""Carrying a correction to the mentions that depend on it.

A layer is seldom exactly what the solver would make of its mentions: it may come from a file,
from detected mentions or from other settings. So the layer as it stands is taken as right. Only
the *free* mentions are solved again, and all others are given to the solver as known entities.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from coref_core.data.corrections import Correction, Corrections, KnownEntity
from coref_core.data.graph import Flags, Ints, as_pairs, first_members, together
from coref_core.editing import operations
from coref_core.editing.assistant import Assistant
from coref_core.entities.corrections import corrections_of, entities_of
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.errors import CorefError
from coref_core.explain.changes import one_to_one
from coref_core.language.traits import Kind
from coref_core.layers.layer import Changes, Layer
from coref_core.pipeline.correcting import corrected
from coref_core.pipeline.prepared import Prepared
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import solve
from coref_core.rules.constraints import AppliedRule
from coref_core.support.job import Job
from coref_core.workspace.edits import Edit

SOLVED_AGAIN = "solved again"
"""The label of that edit in a layer's history."""

# An annotator is waiting. The integer programs return their best so far; relaxation must converge.
_SECONDS = {"ilp": 0.5, "ilp-all-pairs": 0.5}
_OTHERWISE_SECONDS = 3.0


def follow(layer: Layer, assistant: Assistant, position: int) -> list[str]:
    """Complete the edit that is under way near a token, and list the mentions that this moved."""
    prepared = assistant.prepared(layer, position)
    return _follow(layer, prepared, assistant.in_window(prepared.mentions))


def follow_everywhere(layer: Layer, analysed: LayerAnalysis) -> list[str]:
    """As `follow`, through the whole document. Names stay, as those are the user's to move."""
    if not (prepared := analysed.prepared):
        return []
    return _follow(layer, prepared.obeying, prepared.kinds != Kind.NAME)


def _follow(layer: Layer, prepared: Prepared, within: Flags) -> list[str]:
    """Free each new mention, what hangs on a moved one, and what a named speaker puts in doubt.

    A mention hangs on the anchor to which a rule ties it, or else on its best antecedent, within
    its entity. No anchor moves for the sake of what hangs on it, and what the edit
    itself has moved stays where it was put.
    """
    entities = entities_of(layer, prepared.mentions)
    before, created = entities.copy(), np.zeros(len(entities), dtype=bool)
    for id, entity in _former_entities(layer.changes).items():
        if (place := prepared.places.get(id)) is not None:
            before[place], created[place] = -1 - place if entity is None else entity, entity is None
    if not created.any() and _is_first_split_off(before, entities):
        return []

    corrections = corrections_of(layer, prepared)
    rules = _hard_rules(prepared, corrections)
    moved = (before != entities) & ~created
    movable = within & ~moved & _is_open(layer, prepared, corrections)
    doubted, displaced = _after_new_speakers(layer, prepared, rules, entities)
    pairs = prepared.graph.pairs
    ties = np.vstack([as_pairs(), *(rule.finding.ties for rule in rules)])
    ties = ties[together(before, ties)]
    hangs = _best_antecedents(prepared, together(before, pairs) & ~np.isin(pairs[:, 1], ties[:, 1]))
    anchors, hanging = np.vstack([pairs[hangs], ties]).T

    displaced[ties[displaced[ties[:, 0]], 1]] = True
    displaced &= movable
    free = movable & (created | doubted) & ~displaced
    waiting = movable & ~displaced
    while len(reached := hanging[(free | moved)[anchors] & (waiting & ~free)[hanging]]):
        free[reached] = True
    links = hangs & ~displaced[pairs].any(axis=1)
    if (placed_anew := created | displaced).any():
        # Cohesion would take a pass over the whole text.
        pairwise = replace(prepared, options={**prepared.options, "cohesion": 0})
        links |= pairwise.softened.positive & placed_anew[pairs].any(axis=1)
    seconds = _SECONDS.get(prepared.solver.name, _OTHERWISE_SECONDS)
    relinked = replace(prepared, fixed_links=links)
    return _settle(layer, relinked, corrections, free | displaced, placed_anew, seconds)


def _hard_rules(prepared: Prepared, corrections: Corrections) -> list[AppliedRule]:
    """The rules as they stand with the named speakers, whose own ties come first."""
    speakers = Corrections(attributions=corrections.attributions)
    rules = corrected(prepared, speakers, prepared.text.again(None)).rules
    return [rule for rule in rules if rule.is_hard]


def _after_new_speakers(
    layer: Layer, prepared: Prepared, rules: list[AppliedRule], entities: Ints
) -> tuple[Flags, Flags]:
    """The pronouns for which this edit brings another guess, and those that must now give way.

    A "you" must give way if it is in the entity that has just been named as its speaker.
    """
    doubted, displaced = np.zeros((2, len(entities)), dtype=bool)
    if not layer.roles() or (earlier := layer.before_changes()).roles() == layer.roles():
        return doubted, displaced
    earlier_rules = _hard_rules(prepared, corrections_of(earlier, prepared))
    fresh = _as_ties(_suggested(rules) - _suggested(earlier_rules))
    doubted[fresh[~together(entities, fresh), 1]] = True
    were = entities_of(earlier, prepared.mentions)
    clashing = _as_ties(_clashes(rules, entities) - _clashes(earlier_rules, were))
    if analysis := prepared.analysis:
        spoken = {p for said in analysis.utterances[1:] for p in (*said.selves, *said.hearers)}
        displaced[list(spoken.intersection(clashing.ravel().tolist()))] = True
    return doubted, displaced & (entities == were) & (prepared.kinds == Kind.PRONOUN)


def _clashes(rules: list[AppliedRule], entities: Ints) -> set[tuple[int, int]]:
    """The listed pairs that the rules forbid and the entities join."""
    forbidden = np.vstack([as_pairs(), *(rule.finding.pairs for rule in rules)])
    return set(map(tuple, forbidden[together(entities, forbidden)].tolist()))


def _as_ties(pairs: Iterable[tuple[int, int]]) -> Ints:
    return np.array(list(pairs), dtype=np.int64).reshape(-1, 2)


def _suggested(rules: list[AppliedRule]) -> set[tuple[int, int]]:
    """The ties and guesses, anchor first."""
    ties = (tuple(tie) for rule in rules for tie in rule.finding.ties.tolist())
    return {*ties, *(guess[:2] for rule in rules for guess in rule.finding.guesses)}


def solve_again(
    layer: Layer, assistant: Assistant, position: int, start: Settings, history: Iterable[Edit]
) -> list[str]:
    """Apply the corrections and the settings near a token, and list the mentions that this moved.

    The free mentions are those that the solver places differently than it would have under the
    `start` settings without corrections, and those that an earlier call has moved.
    """
    prepared = assistant.prepared(layer, position)
    corrections = corrections_of(layer, prepared)
    free = np.zeros(len(prepared.mentions), dtype=bool)
    if corrections.pairs or start != assistant.settings:
        links = replace(corrections, pairs=(), entities=(), attributions=())
        now = _solved(prepared, replace(links, pairs=corrections.pairs), _OTHERWISE_SECONDS)
        try:
            began = assistant.with_settings(start).prepared(layer, position)
            free = first_members(now) != first_members(_solved(began, links, _OTHERWISE_SECONDS))
        except CorefError:  # The model of the start is gone, so everything may differ.
            free = ~free
    places = prepared.places
    for edit in history:
        if edit.label == SOLVED_AGAIN:
            free[[places[id] for id in _former_entities(edit.changes) if id in places]] = True
    free &= assistant.in_window(prepared.mentions) & _is_open(layer, prepared, corrections)
    return _settle(layer, prepared, corrections, free, free, _OTHERWISE_SECONDS)


def _former_entities(changes: Changes) -> dict[str, int | None]:
    """For each mention that an edit touched, its entity before, or None if it is new."""
    return {id: old.entity if old else None for id, (old, _) in changes.mentions.items()}


def _is_open(layer: Layer, prepared: Prepared, corrections: Corrections) -> Flags:
    """Which of the layer's mentions the user has not placed."""
    known = {id for entity in corrections.entities for id in entity.mentions}
    ids = (mention.id for mention in prepared.mentions)
    return np.array([id in layer.mentions and id not in known for id in ids], dtype=bool)


def _best_antecedents(prepared: Prepared, among: Flags) -> Flags:
    """Flag each mention's best edge among those flagged in `among`."""
    graph, best = prepared.graph, np.full(len(prepared.mentions), len(among))
    np.minimum.at(best, graph.anaphors[among], graph.ranks[among])
    return among & (graph.ranks == best[graph.anaphors])


def _is_first_split_off(before: Ints, after: Ints) -> bool:
    """One mention that opened its entity has been made a new one. That parts it from the rest."""
    moved = np.flatnonzero(before != after)
    return (
        len(moved) == 1
        and after[moved[0]] not in before
        and before[moved[0]] not in before[: moved[0]]
    )


def _settle(
    layer: Layer,
    prepared: Prepared,
    corrections: Corrections,
    free: Flags,
    founders: Flags,
    seconds: float,
) -> list[str]:
    """Move the free mentions to where the solver puts them, and list those that moved.

    Only a group with one of the `founders` becomes a new entity. Any other without a home stays.
    """
    if not free.any():
        return []
    entities = entities_of(layer, prepared.mentions)
    held = ~free & (entities > 0)
    labels = _solved(prepared, _holding(layer, prepared, corrections, held), seconds)
    numbers = _inherited(labels, entities, held)
    for label in dict.fromkeys(labels[free & founders].tolist()):
        if label not in numbers:
            numbers[label] = operations.new_entity(layer)
    moves = {
        prepared.mentions[place].id: numbers[labels[place]]
        for place in np.flatnonzero(free).tolist()
        if numbers.get(labels[place], entities[place]) != entities[place]
    }
    operations.place_all(layer, moves)
    return list(moves)


def _solved(prepared: Prepared, corrections: Corrections, seconds: float) -> Ints:
    return solve(prepared, corrections, Job().within(seconds)).solution.labels


def _holding(
    layer: Layer, prepared: Prepared, corrections: Corrections, held: Flags
) -> Corrections:
    """The corrections, with the `held` mentions as known entities."""
    members = defaultdict(list)
    for place in np.flatnonzero(held).tolist():
        id = prepared.mentions[place].id
        members[layer.mentions[id].entity].append(id)

    def seen(id: str) -> str:
        """An end outside the window cannot move, so any held mention of its entity will do."""
        return id if id in prepared.places else members.get(layer.mentions[id].entity, [id])[0]

    pairs = (
        Correction(seen(first), seen(second), same) for first, second, same in corrections.pairs
    )
    known = tuple(KnownEntity(tuple(ids)) for ids in members.values())
    return replace(corrections, pairs=tuple(pairs), entities=known)


def _inherited(labels: Ints, entities: Ints, held: Flags) -> dict[int, int]:
    """Each group's entity: that of its held mentions, else the free one that it overlaps most."""
    numbers = dict(zip(labels[held].tolist(), entities[held].tolist(), strict=True))
    is_taken = np.isin(labels, list(numbers)) | np.isin(entities, list(numbers.values()))
    free = (entities > 0) & ~is_taken
    overlaps = Counter(zip(labels[free].tolist(), entities[free].tolist(), strict=True))
    return numbers | one_to_one(overlaps)
