"""Noun phrases in a parse: their heads, and the spans that might be mentions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile

from coref_core.data.document import Span
from coref_core.lang.en.words import PERSON_NOUNS, PLACE_NOUNS, PRONOUNS
from coref_core.language.offices import cuts_an_office, offices
from coref_core.language.parse import Parse
from coref_core.language.shallow import head_by_word_order

NOMINAL = ("NOUN", "PROPN", "PRON")
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "pobj", "dative", "attr", "appos", "poss")
_ATTACHED = ("prep", "relcl", "acl", "appos")
_LONGEST_MENTION = 60
_LONGEST_ASIDE = 20


def head_of(parse: Parse, positions: Sequence[int]) -> int:
    """The head of the phrase with these tokens: the highest, or after a misparse the likeliest
    noun.
    """
    if len(positions) == 1:
        return positions[0]
    if not parse.has_trees:
        return head_by_word_order(parse, positions)
    inside = set(positions)
    # The name may have its "'s" after it.
    end = positions[-1] + (parse.tag[positions[-1]] != "POS")
    if (office := offices(parse).get(end)) and _is_of_office(parse, positions[0], office.noun):
        return end - 1
    # A head comes before any preposition, relative clause or comma of its phrase.
    base = []
    for token in positions:
        if parse.pos[token] in NOMINAL or parse.pos[token] == "NUM":
            base.append(token)
        elif base and (parse.tag[token] in ("IN", "WDT", "WP") or parse.word[token] == ","):
            break
    tops = [t for t in positions if parse.parent[t] == t or parse.parent[t] not in inside]
    if parse.features is not None:
        return min(tops or positions, key=lambda t: (parse.pos[t] == "PUNCT", parse.depth[t]))
    if base == [positions[0]] and parse.tag[base[0]] == "PRP$":  # "my dear"
        return next((t for t in reversed(positions) if parse.pos[t] != "PUNCT"), base[0])
    if len(tops) == 1 and (tops[0] in base or not base or parse.pos[tops[0]] in ("ADJ", "DET")):
        return tops[0]
    free = [t for t in base if parse.parent[t] == t or parse.parent[t] not in base]
    unowned = [t for t in free if parse.dep[t] != "poss"]
    return (unowned or free or tops or positions)[-1]


def _is_of_office(parse: Parse, start: int, noun: int) -> bool:
    """Whether a phrase opens with an office's noun, or with words that only modify it."""
    modifiers = parse.pos[start:noun]
    return start <= noun and all(pos in ("ADJ", "PROPN", "NOUN") for pos in modifiers)


def is_coordinated(parse: Parse, head: int, end: int) -> bool:
    conjunct = parse.child(head, "conj")
    if conjunct is None or conjunct >= end or parse.pos[conjunct] not in NOMINAL:
        return False
    return "and" in parse.lower[head:end] or not parse.language.has_parser


def candidate_spans(parse: Parse) -> list[Span]:
    """Every way to cut a phrase around a possible head, and every name."""
    spans = {
        span for head in range(len(parse)) if _may_head(parse, head) for span in _cuts(parse, head)
    }
    spans.update(parse.names)
    spans.update(_capitalised_runs(parse))
    spans.update(_with_offices(parse))
    for start, end in list(spans):
        if end < len(parse) and parse.tag[end] == "POS":
            spans.add((start, end + 1))
    return _in_order(parse, spans)


def _in_order(parse: Parse, spans: Iterable[Span]) -> list[Span]:
    """Those that could be a mention, in reading order."""
    possible = (
        (start, end)
        for start, end in spans
        if 0 < end - start <= _LONGEST_MENTION and not cuts_an_office(parse, start, end)
    )
    return sorted(possible, key=lambda span: (span[0], -span[1]))


def generous_spans(parse: Parse) -> list[Span]:
    """The candidates, and the spans that a misparse or another convention would make of them."""
    spans = set(candidate_spans(parse))
    size, word = len(parse), parse.word
    spans.update((t, t + 1) for t in range(size) if _may_head(parse, t) or parse.pos[t] == "VERB")
    spans.update((t, t + 2) for t in range(size - 1) if parse.tag[t] == "PRP$")
    starts, ends = {start for start, _ in spans}, {end for _, end in spans}
    attached: dict[int, int] = {}
    for token, (start, end) in enumerate(parse.subtree):
        if parse.dep[token] in _ATTACHED and start > 0:
            attached[start] = _trim(parse, start, end, token)
    for start, end in list(spans):
        if parse.pos[start] == "VERB":
            continue
        after_comma = end + (word[end : end + 1] == [","])
        if after_comma in attached:
            spans.add((start, attached[after_comma]))
        opened = word[end : end + 1] == ["("] or word[start:end].count("(") > word[start:end].count(
            ")"
        )
        if opened and ")" in word[end : end + _LONGEST_ASIDE]:
            spans.add((start, word.index(")", end) + 1))
        if word[end : end + 1] == ['"'] and word[start:end].count('"') % 2:
            spans.add((start, end + 1))
    for start in starts:
        if parse.pos[start] in ("DET", "ADJ", "PROPN", "NUM") or parse.tag[start] == "PRP$":
            spans.update(
                (start, end)
                for end in range(start + 2, start + 6)
                if end in ends and parse.pos[end - 1] in ("NOUN", "PROPN", "ADJ", "NUM")
            )
    sentence = parse.sentence
    return _in_order(parse, (span for span in spans if sentence[span[0]] == sentence[span[1] - 1]))


def _may_head(parse: Parse, token: int) -> bool:
    pos, word = parse.pos[token], parse.lower[token]
    if pos in NOMINAL:
        return parse.tag[token] not in ("WDT", "WP", "WP$", "EX")
    return (
        (word in PRONOUNS and word not in ("'s", "that", "this", "these", "those"))
        or word in ("here", "there", "home")
        or word in PERSON_NOUNS
        or word in PLACE_NOUNS
        or (pos != "PUNCT" and parse.dep[token] in _ARGUMENTS)
        or (pos != "PUNCT" and parse.child(token, "det", "poss") is not None)
    )


def _cuts(parse: Parse, head: int) -> Iterator[Span]:
    children = [child for child in parse.children[head] if parse.pos[child] != "PUNCT"]
    left = [child for child in children if child < head]
    starts = {parse.subtree[child][0] for child in left[:3]}
    if not left or parse.pos[head] != "NOUN" or parse.child(head, "det", "poss") is None:
        starts.add(head)
    ends = {head + 1}
    for child in children:
        if child > head and parse.dep[child] != "cc":
            ends.add(parse.subtree[child][1])
            # The parser often hangs too much on a modifier's own noun.
            inner = parse.child(child, "pobj") if parse.dep[child] == "prep" else child
            if inner is not None and parse.pos[inner] in NOMINAL:
                ends.add(inner + 1)
    if parse.lower[head + 1 : head + 2] == ["of"]:
        ends.add(max(head + 1, parse.subtree[head + 1][1]))
    for start in starts:
        while start < head and parse.pos[start] == "PUNCT":
            start += 1
        for end in ends:
            yield start, _trim(parse, start, end, head)


def _trim(parse: Parse, start: int, end: int, head: int) -> int:
    """Drop final punctuation, unless it closes something that the span opened."""
    while end - 1 > head and parse.pos[end - 1] in ("PUNCT", "CCONJ"):
        opener = {")": "(", "]": "[", '"': '"'}.get(parse.word[end - 1])
        if opener and parse.word[start : end - 1].count(opener) % 2:
            break
        end -= 1
    return end


def _with_offices(parse: Parse) -> Iterator[Span]:
    """Each name that follows an office: alone, and from each word that may open the office."""
    for noun, name, end in offices(parse).values():
        yield name, end
        starts = takewhile(partial(_is_of_office, parse, noun=noun), range(noun, -1, -1))
        yield from ((at, end) for at in starts if parse.sentence[at] == parse.sentence[noun])


def _capitalised_runs(parse: Parse) -> Iterator[Span]:
    start = None
    for token in range(len(parse) + 1):
        capital = (
            token < len(parse) and parse.word[token][:1].isupper() and parse.word[token] != "I"
        )
        opens = capital and parse.opens_sentence(token)
        if start is not None and (not capital or opens):
            yield start, token
            if start and parse.lower[start - 1] == "the":
                yield start - 1, token
            start = None
        if start is None and capital and parse.pos[token] in ("PROPN", "NOUN", "ADJ", "X", "INTJ"):
            start = token
