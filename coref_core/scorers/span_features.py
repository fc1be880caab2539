"""Features of the spans that might be mentions."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coref_core.data.graph import Floats, Ints
from coref_core.lang.en import ENGLISH, words
from coref_core.language.parse import Parse
from coref_core.language.phrases import candidate_spans, generous_spans, head_of, is_coordinated
from coref_core.language.traits import noun_classes
from coref_core.scorers.trees import Matrix

# A model file holds weights for exactly these columns: changing them needs a new format version.
HASH_BUCKETS = 2**19
CONTEXT_FEATURES = 35

LONG_TEXT = 300


@dataclass(frozen=True, eq=False)
class Candidates:
    """The spans that might be mentions, as arrays of shape (spans,).

    `slot` is equal for rival cuts of one phrase, of which at most one is a mention.
    """

    parse: Parse
    start: Ints
    end: Ints
    head: Ints
    slot: Ints


def find_candidates(parse: Parse, *, generous: bool = False) -> Candidates:
    spans = generous_spans(parse) if generous else candidate_spans(parse)
    heads = [head_of(parse, range(*span)) for span in spans]
    slots = [
        2 * h + is_coordinated(parse, h, end) for h, (_, end) in zip(heads, spans, strict=True)
    ]
    start, end = np.array(spans, dtype=np.int64).reshape(-1, 2).T
    return Candidates(parse, start, end, *(np.array(a, dtype=np.int64) for a in (heads, slots)))


def hashed(values: Iterable[str]) -> Ints:
    """With one more entry, which offsets -1 and len(parse) both reach."""
    return np.array([zlib.crc32(value.encode()) for value in (*values, "")], dtype=np.int64)


def _shape(word: str) -> str:
    return "X" if word.isupper() else "Xx" if word[:1].isupper() else "x" if word.isalpha() else "."


def _counts(flags: Iterable[bool], candidates: Candidates) -> Ints:
    running = np.cumsum([0, *flags])
    return running[candidates.end] - running[candidates.start]


def word_features(candidates: Candidates) -> csr_array:
    """Indicators of words and labels, hashed into HASH_BUCKETS columns."""
    parse, first, head = candidates.parse, candidates.start, candidates.head
    last, before, after = candidates.end - 1, first - 1, candidates.end
    word, lemma, tag, dep = map(hashed, (parse.lower, parse.lemma, parse.tag, parse.dep))
    name, shape = hashed(parse.name_type), hashed(map(_shape, parse.word))
    suffix = hashed(lemma[-3:] for lemma in parse.lemma)
    short_suffix = hashed(lemma[-2:] for lemma in parse.lemma)
    listed = hashed(str(int(noun_classes(ENGLISH).get(lemma, 0))) for lemma in parse.lemma)
    title = hashed(str(word.rstrip(".") in words.TITLES) for word in parse.lower)
    child_deps = hashed(" ".join(sorted({parse.dep[c] for c in cs})) for cs in parse.children)
    relative = hashed(_relative_word(parse, token) for token in range(len(parse)))
    parents = np.array([*parse.parent, -1])
    parent, subtree = parents[head], np.array(parse.subtree).reshape(-1, 2)[head]
    whole_left, whole_right = subtree[:, 0] >= first, subtree[:, 1] <= after
    next_child = _next_child(candidates)
    is_name = hashed(
        parse.names.get(span, "") for span in zip(first.tolist(), after.tolist(), strict=True)
    )[:-1]
    length = np.minimum(np.log2(after - first).astype(np.int64), 5)
    last_child = _last_child(candidates)

    templates = (
        *((column[head],) for column in (word, lemma, tag, dep, name, suffix, short_suffix)),
        (listed[head], tag[head]),
        (listed[head], word[first]),
        (listed[head], dep[head]),
        (word[head], dep[head]),
        (word[head], word[first]),
        (word[head], word[before]),
        (word[head], word[head + 1]),
        (word[head], lemma[parent]),
        (word[head], child_deps[parent]),
        (tag[head], dep[head]),
        (tag[head], shape[head], name[head], tag[before]),
        (tag[head], child_deps[head]),
        (suffix[head], tag[head], shape[head]),
        (relative[head],),
        (dep[head], lemma[parent]),
        (dep[head], lemma[parent], lemma[parents[parent]]),
        (dep[head], dep[parent], listed[parent]),
        (word[head - 1], head > first),
        (title[first], tag[head]),
        (title[before], tag[first]),
        *((column[place],) for column in (word, tag) for place in (first, last, before, after)),
        (tag[before], tag[first]),
        (tag[last], tag[after]),
        (shape[before], shape[first], dep[before]),
        (shape[last], shape[after], dep[after]),
        (word[after], tag[np.minimum(after + 1, len(parse))]),
        (tag[first], tag[head], tag[last]),
        (whole_left, whole_right, tag[head]),
        (whole_left, dep[before], dep[head]),
        (dep[next_child], tag[head]),
        (dep[next_child], word[next_child], word[after]),
        (dep[last_child], word[after]),
        (dep[last_child], tag[head], whole_right),
        (is_name, dep[head], whole_left),
        (length, tag[head]),
        (candidates.slot % 2, whole_right),
        (_counts((word == "," for word in parse.word), candidates).clip(0, 3), dep[last_child]),
    )
    columns = np.empty((len(head), len(templates)), dtype=np.int32)
    for number, parts in enumerate(templates):
        mixed = np.full(len(head), number + 1, dtype=np.int64)
        for part in parts:
            mixed = (mixed * 1_000_003 + part) % 2_147_483_647
        columns[:, number] = mixed * 48_271 % 2_147_483_647 % HASH_BUCKETS
    offsets = np.arange(len(head) + 1, dtype=np.int32) * len(templates)
    return csr_array((np.ones(columns.size), columns.ravel(), offsets), (len(head), HASH_BUCKETS))


def _relative_word(parse: Parse, token: int) -> str:
    clause = parse.child(token, "relcl")
    return "" if clause is None else parse.lower[parse.subtree[clause][0]]


def _dependents(candidates: Candidates) -> Iterable[tuple[list[int], int]]:
    parse = candidates.parse
    for head, end in zip(candidates.head.tolist(), candidates.end.tolist(), strict=True):
        yield [c for c in parse.children[head] if c > head and parse.pos[c] != "PUNCT"], end


def _next_child(candidates: Candidates) -> Ints:
    """The head's first dependent after the span, or -1."""
    found = [
        next((c for c in children if c >= end), -1) for children, end in _dependents(candidates)
    ]
    return np.array(found, dtype=np.int64)


def _last_child(candidates: Candidates) -> Ints:
    found = [
        max((c for c in children if c < end), default=-1)
        for children, end in _dependents(candidates)
    ]
    return np.array(found, dtype=np.int64)


def _groups(keys: Iterable[object]) -> Ints:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)


def _greatest(groups: Ints, values: Floats) -> Floats:
    best = np.full(groups.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, groups, values)
    return best[groups]


def context_features(candidates: Candidates, log_odds: Floats) -> Matrix:
    """The word model's verdict, set against rival cuts and the same noun elsewhere."""
    parse, start, end, head = candidates.parse, candidates.start, candidates.end, candidates.head
    spans = list(zip(start.tolist(), end.tolist(), strict=True))
    heads = head.tolist()
    best = _greatest(candidates.slot, log_odds)
    leads = log_odds == best

    def elsewhere(groups: Ints, counted: Floats) -> tuple[Floats, Floats]:
        others = np.bincount(groups, counted)[groups] - counted
        total = np.bincount(groups, counted * best)[groups] - counted * best
        return others, np.where(others > 0, total / np.maximum(others, 1), -20)

    def is_(flags: Iterable[bool]) -> Floats:
        return np.array([*flags, False], dtype=float)

    strings = _groups(re.sub(r"^the |^an? | 's$", "", " ".join(parse.lower[a:b])) for a, b in spans)
    same_noun, noun_verdict = elsewhere(_groups(parse.lemma[h] for h in heads), leads * 1.0)
    same_text, text_verdict = elsewhere(strings, np.ones(len(head)))
    by_token = np.full(len(parse), -20.0)
    np.maximum.at(by_token, head, log_odds)
    parent = np.array(parse.parent, dtype=np.int64)[head]
    subtree = np.array(parse.subtree).reshape(-1, 2)[head]
    pronoun = np.array([_family(word) for word in parse.lower])
    columns = (
        log_odds,
        log_odds - best,
        log_odds - _greatest(start, log_odds),
        log_odds - _greatest(end, log_odds),
        np.bincount(candidates.slot)[candidates.slot],
        candidates.slot % 2,
        same_noun,
        noun_verdict,
        same_text,
        text_verdict,
        by_token[parent],
        end - start,
        end - head,
        subtree[:, 1] - end,
        start - subtree[:, 0],
        pronoun[head],
        [noun_classes(ENGLISH).get(parse.lemma[h], 0) for h in heads],
        [span in parse.names for span in spans],
        *(is_(pos == wanted for pos in parse.pos)[head] for wanted in ("NOUN", "PROPN", "PRON")),
        *(
            is_(dep == wanted for dep in parse.dep)[head]
            for wanted in ("nsubj", "poss", "compound", "attr", "appos")
        ),
        is_(word[:1].isupper() for word in parse.word)[head],
        is_(tag in ("NNS", "NNPS") for tag in parse.tag)[head],
        is_(word == "the" or word in words.DEMONSTRATIVES for word in parse.lower)[start],
        is_(word in words.INDEFINITES for word in parse.lower)[start],
        is_(pos == "PUNCT" for pos in parse.pos)[end],
        is_(kind == "PERSON" for kind in parse.name_type)[head],
        _counts((pos == "VERB" for pos in parse.pos), candidates),
        np.full(len(head), min(len(parse), LONG_TEXT)),
        is_(word in words.MASCULINE_NAMES or word in words.FEMININE_NAMES for word in parse.lower)[
            start
        ],
    )
    return np.column_stack(columns).astype(np.float32)


def _family(word: str) -> int:
    pronoun = words.PRONOUNS.get(word)
    return words.PRONOUN_FAMILIES.index(pronoun.family) if pronoun else -1
