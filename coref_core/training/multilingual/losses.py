"""One window of an annotated text as a lesson: the gradients of the heads' losses."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from coref_core.data.document import Document
from coref_core.data.graph import Flags, Ints
from coref_core.language.encoder.adapters import WIDTH
from coref_core.language.encoder.pieces import Window
from coref_core.scorers.multilingual import antecedents, spans
from coref_core.scorers.multilingual.antecedents import Ends, Reach
from coref_core.scorers.multilingual.surface import Surface, clue_matrix
from coref_core.scorers.multilingual.words import Words
from coref_core.scorers.neural.second_pass import shares
from coref_core.scorers.neural.tape import Array, Tape, Value, Weights

_STATES_DROPPED = 0.15
_GLANCE_WEIGHT = 0.3
# A little of this loss makes a rating the log-odds of its own pair, and not just a rank.
_PAIR_WEIGHT = 0.04
_LEAST_RIVAL, _RIVALS_A_MENTION = -3.0, 0.3


class AnnotatedText:
    """A document to learn from. `spans` (mentions, 2) are distinct, and have `entities`.

    `corpora` weighs the corpora whose conventions it follows.
    """

    def __init__(self, document: Document, windows: list[Window], corpora: Sequence[float]) -> None:
        assert document.partition
        self.document, self.windows, self.corpora = document, windows, corpora
        self.words = Words(document)
        entity_of = document.partition.entity_of
        found = {(m.start, m.end): entity_of[m.id] for m in document.mentions if m.id in entity_of}
        self.spans = np.array(list(found), dtype=np.int64).reshape(-1, 2)
        self.entities = np.array(list(found.values()), dtype=np.int64)


@dataclass(eq=False)
class Stretch:
    """Consecutive windows of a text, which are learned in order.

    It remembers the mentions so far, as later windows' antecedents. No gradient reaches the encoder
    through those. If it `is_given`, it has only the text's own mentions, and no likely other spans.
    """

    text: AnnotatedText
    is_given: bool
    spans: Ints = field(default_factory=lambda: np.zeros((0, 2), dtype=np.int64))
    entities: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    ends: Array = field(default_factory=lambda: np.zeros((0, 2, WIDTH), dtype=np.float32))


class Lesson(NamedTuple):
    """The gradients for the heads and for the window's `states`."""

    heads: dict[str, Array]
    states: Array


def lesson(
    heads: Weights, stretch: Stretch, tokens: range, states: Array, random: np.random.Generator
) -> Lesson:
    """Learn from the next window of a stretch. `states` are the encoder's, standardised."""
    text, tape = stretch.text, Tape(heads, random)
    kept = tape.dropout(np.ones_like(states), _STATES_DROPPED)
    seen = Value(states * kept)
    candidates = spans.spans_in(text.document, tokens)
    outputs = spans.outputs(tape, seen, candidates - tokens.start, text.corpora)
    mixing = spans.mixing(text.corpora)
    log_odds = outputs.data @ mixing
    inside = (text.spans[:, 0] >= tokens.start) & (text.spans[:, 1] <= tokens.stop)
    code = np.array([tokens.stop + 1, 1])
    is_mention = np.isin(candidates @ code, text.spans[inside] @ code)
    gradients = tape.gradients(outputs, np.outer(expit(log_odds) - is_mention, mixing))

    rivals = np.flatnonzero(~is_mention & (log_odds > _LEAST_RIVAL))
    most = 0 if stretch.is_given else 2 + round(_RIVALS_A_MENTION * inside.sum())
    rivals = rivals[np.argsort(-log_odds[rivals])[:most]]
    new = np.vstack([text.spans[inside], candidates[rivals]])
    entities = np.concatenate([text.entities[inside], np.full(len(rivals), -1)])
    order = np.lexsort((-new[:, 1], new[:, 0]))
    edges = new[order] - [tokens.start, tokens.start + 1]
    stretch.spans = np.vstack([stretch.spans, new[order]])
    stretch.entities = np.concatenate([stretch.entities, entities[order]])
    stretch.ends = np.concatenate([stretch.ends, seen.data[edges]])

    if len(new) and len(stretch.spans) > 1:
        linking, at_ends = _links(Tape(heads, random), stretch, len(new))
        gradients |= linking
        np.add.at(seen.gradient, edges, at_ends)
    return Lesson(gradients, seen.gradient * kept)


def _links(tape: Tape, stretch: Stretch, count: int) -> tuple[dict[str, Array], Array]:
    """For the last `count` mentions: the gradients for the heads, and for their ends."""
    surface, size = Surface(stretch.text.words, stretch.spans), len(stretch.spans)
    reach = Reach.of(surface, range(size - count, size))
    anaphors, used = reach.anaphors, reach.used
    ends = Ends(Value(stretch.ends[used, 0]), Value(stretch.ends[used, 1]))
    is_given = np.full(len(used), stretch.is_given)
    vectors = antecedents.mention_vectors(
        tape, ends, stretch.spans[used], is_given, stretch.text.corpora
    )

    def corefer(i: Ints, j: Ints) -> Flags:
        return (stretch.entities[i] == stretch.entities[j]) & (stretch.entities[j] >= 0)

    glance = antecedents.glance(tape, vectors, reach)
    glanced = glance.data + reach.nearness
    right = corefer(reach.earlier, anaphors[:, None]) & np.isfinite(glanced)
    glance.receive(_GLANCE_WEIGHT * _glance_gradient(glanced, right))

    pairs = antecedents.shortlist(reach, glanced)
    output = antecedents.ratings(tape, vectors, reach.rows(pairs), clue_matrix(surface, pairs))
    ratings, right, j = output.data[:, 0].astype(float), corefer(*pairs.T), pairs[:, 1]
    # The loss is minus the log of the share of all right answers: any antecedent, or else none.
    share, _ = shares(j, ratings, size)
    found = np.bincount(j, share * right, size)
    gradient = share - share * right / (found[j] + 1e-300) + _PAIR_WEIGHT * (expit(ratings) - right)
    gradients = tape.gradients(output, gradient)
    return gradients, np.stack([end.gradient[-count:] for end in ends], axis=1)


def _glance_gradient(glanced: Array, right: Flags) -> Array:
    """Of the same loss, for the anaphors that have an antecedent within reach."""
    gradient, rows = np.zeros_like(glanced), right.any(axis=1)
    gradient[rows] = softmax(glanced[rows], axis=1) - softmax(
        np.where(right, glanced, -np.inf)[rows], axis=1
    )
    return gradient
