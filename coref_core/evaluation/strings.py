"""Finding where in a text the mentions are that an answer lists only as strings.

An entity's strings are taken to be in reading order, each as early as it can be. That is a shortest
path through their occurrences. Entities that want the same words are routed again, at a price.
"""

import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from coref_core.data.answers import Fault
from coref_core.data.document import Document, Mention, Span
from coref_core.data.graph import Floats, Ints
from coref_core.errors import CorefError
from coref_core.evaluation.word_alignment import spelling, spellings

# What a choice costs. All of an entity's distances from the start together cost less than 1.
_OTHER_CAPITALS, _NESTED, _TAKEN, _OUT_OF_ORDER = 1.5, 2.0, 3.0, 10.0
_TOO_EARLY = 1.2  # Before the entity listed last, where they are listed in order of first mention.
_LEAST_ORDER = 0.9
_ROUNDS = 4
_LEAST_LIKENESS = 0.66


class _Choices(NamedTuple):
    """Where a string may be: its spans (n, 2) in reading order, and what each costs (n,)."""

    spans: Ints
    costs: Floats
    is_reworded: bool = False


class _Text:
    """A text's letters run together, so that a string is found however its words are divided."""

    def __init__(self, key: Document, words: dict[int, str]) -> None:
        self.key, self.words, self.letters = key, words, "".join(words.values())
        edges = [0, *accumulate(map(len, words.values()))]
        self.starts = dict(zip(edges, words, strict=False))
        self.ends = {edge: at + 1 for edge, at in zip(edges[1:], words, strict=True)}

    def occurrences(self, letters: str) -> list[Span]:
        found = re.finditer(f"(?={re.escape(letters)})", self.letters) if letters else ()
        edges = ((match.start(), match.start() + len(letters)) for match in found)
        return [
            (self.starts[a], self.ends[b]) for a, b in edges if a in self.starts and b in self.ends
        ]

    def similar(self, words: list[str]) -> list[Span]:
        """The likest phrases that end in the same word and differ in one of three words at most."""
        likeness = {}
        for _, end in self.occurrences(words[-1]) if len(words) > 1 else ():
            for start in range(max(0, end - len(words) - 1), end - len(words) + 2):
                phrase = [self.words.get(at, "") for at in range(start, end)]
                is_parallel = len(phrase) == len(words)
                ratio = SequenceMatcher(None, phrase, words).ratio()
                if ratio >= _LEAST_LIKENESS:
                    likeness[start, end] = ratio + (0.15 if is_parallel else 0)
        best = max(likeness.values(), default=0)
        return sorted(span for span in likeness if likeness[span] == best)

    def choices(self, string: str, words: list[str], hints: dict[str, str]) -> _Choices:
        # A model may explain a string, as in "she (Ann)", or put punctuation around it.
        bare = words[: words.index("(")] if "(" in words[1:] else words
        bare = [word for word in bare if any(map(str.isalnum, word))]
        exact = self.occurrences("".join(words)) or self.occurrences("".join(bare))
        spans = self._hinted(exact or self.similar(bare), hints)
        costs = [self.key.words[start][0] != string[0] for start, _ in spans]
        array = np.array(spans, dtype=np.int64).reshape(-1, 2)
        return _Choices(array, _OTHER_CAPITALS * np.array(costs, dtype=float), not exact)

    def _hinted(self, spans: list[Span], hints: dict[str, str]) -> list[Span]:
        """The spans that fit what the answer says of the place. A hint that none fits is wrong."""
        for name, hint in hints.items():
            if name == "start":
                fitting = [s for s in spans if str(self.key.tokens[s[0]].start) == hint]
            elif name == "occurrence":
                fitting = [span for number, span in enumerate(spans, 1) if str(number) == hint]
            else:
                around = self.occurrences(spelling("".join(hint.split())))
                fitting = [s for s in spans if any(a <= s[0] and s[1] <= b for a, b in around)]
            spans = fitting or spans
        return spans


def place_strings(key: Document, answer: Document) -> tuple[dict[str, Span], list[Fault]]:
    """A span of the key for each of the answer's mentions that can have one, and the faults."""
    ours, theirs = spellings(key, answer)
    text, known = _Text(key, ours), dict[object, _Choices]()

    def choices_of(mention: Mention) -> _Choices:
        string = answer.text_of(mention)
        if (string, mention.attributes) not in known:
            words = [theirs[at] for at in mention.positions if at in theirs]
            known[string, mention.attributes] = text.choices(
                string, words, dict(mention.attributes)
            )
        return known[string, mention.attributes]

    choices = {m.id: found for m in answer.mentions if len((found := choices_of(m)).spans)}
    if 3 * len(choices) < len(answer.mentions) or not choices:
        raise CorefError(
            f"{key.id}: the text has only {len(choices)} of the answer's {len(answer.mentions)} "
            "strings. They must annotate the same text."
        )
    listed = answer.partition.entities if answer.partition else ()
    entities = [ids for entity in listed if (ids := [id for id in entity if id in choices])]
    placed = _one_each(_negotiated(entities, choices, len(key.tokens)), choices)
    faults = []
    for id, span in placed.items():
        if choices[id].is_reworded:
            faults.append(Fault("reworded", f"{key.span_text(span)} → {answer.text_of(id)}", span))
        if len(choices[id].spans) > 1:
            faults.append(Fault("guessed", answer.text_of(id), span))
    return placed, faults


def _negotiated(
    entities: list[list[str]], choices: dict[str, _Choices], size: int
) -> dict[str, Span]:
    """The span that each string wants, after a few rounds of giving way to other entities."""
    wanted: dict[str, Span] = {}
    users: Counter[Span] = Counter()
    sure = [s[0, 0] for ids in entities if len(s := choices[ids[0]].spans) == 1]
    is_ordered = len(sure) > 2 and np.mean(np.diff(sure) >= 0) >= _LEAST_ORDER
    for _ in range(_ROUNDS):
        opening = 0
        for ids in entities:
            users.subtract(wanted[id] for id in ids if id in wanted)
            steps = [choices[id] for id in ids]
            prices = {
                id(step): _TAKEN * np.array([users[a, b] for a, b in step.spans.tolist()])
                for step in {id(step): step for step in steps}.values()
            }
            costs = [s.costs + prices[id(s)] + s.spans[:, 0] / (size * len(ids)) for s in steps]
            if is_ordered:
                costs[0] += _TOO_EARLY * (steps[0].spans[:, 0] < opening)
            path = _cheapest_path([step.spans for step in steps], costs)
            wanted.update(zip(ids, path, strict=True))
            users.update(path)
            opening = path[0][0]
        if max(users.values()) == 1:
            break
    return wanted


def _cheapest_path(spans: list[Ints], costs: list[Floats]) -> list[Span]:
    """One of the spans of each step. It costs more to start inside the last one, or before it."""
    totals = [costs[0]]
    for earlier, later, cost in zip(spans, spans[1:], costs[1:], strict=False):
        best = np.append(np.inf, np.minimum.accumulate(totals[-1]))
        after = best[np.searchsorted(earlier[:, 1], later[:, 0], "right")]
        inside = best[np.searchsorted(earlier[:, 0], later[:, 0])] + _NESTED
        totals.append(cost + np.minimum(np.minimum(after, inside), best[-1] + _OUT_OF_ORDER))
    path: list[Span] = []
    for earlier, total in zip(reversed(spans), reversed(totals), strict=True):
        following = path[-1][0] if path else np.inf
        overlap = np.where(earlier[:, 0] < following, _NESTED, _OUT_OF_ORDER)
        start, end = earlier[np.argmin(total + overlap * (earlier[:, 1] > following))].tolist()
        path.append((start, end))
    return path[::-1]


def _one_each(wanted: dict[str, Span], choices: dict[str, _Choices]) -> dict[str, Span]:
    """Of two strings that want one span, the second takes the nearest free one, if there is any."""
    owners: dict[Span, str] = {}
    losers = [id for id, span in wanted.items() if owners.setdefault(span, id) != id]
    for id in losers:
        free = [(a, b) for a, b in choices[id].spans.tolist() if (a, b) not in owners]
        if free:
            owners[min(free, key=lambda span: abs(span[0] - wanted[id][0]))] = id
    return {id: span for span, id in owners.items()}
