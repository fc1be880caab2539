"""Pairing the documents and tokens of a key with those of a response."""

from collections.abc import Sequence
from itertools import pairwise

from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.evaluation.generated import LEAST_SHARED, is_generated, on_key_text
from coref_core.evaluation.word_alignment import align_words

_LEAST_SHARED_TEXT = 0.8


def pair_documents(
    key: Sequence[Document], response: Sequence[Document], warnings: list[str]
) -> list[tuple[Document, Document]]:
    """A document without a partner meets an empty one."""
    partners = partners_of(key, response)
    if key and response and not partners:
        raise CorefError("No document of the response has the name or the text of one in the key.")
    pairs = []
    for place, document in enumerate(key):
        if place in partners:
            partner = response[partners[place]]
            if is_generated(partner):
                partner = on_key_text(document, partner, warnings)
            pairs.append((document, partner))
        else:
            warnings.append(f"{document.id}: missing from the response, and scored as empty.")
            pairs.append((document, document.with_mentions((), None)))
    for place in sorted(set(range(len(response))) - set(partners.values())):
        warnings.append(f"{response[place].id}: in the response but not in the key, so not scored.")
    return pairs


def partners_of(key: Sequence[Document], response: Sequence[Document]) -> dict[int, int]:
    """Map each key document's place to its response's: by name and part, else by text."""
    if len(key) == len(response) == 1:
        return {0: 0}
    partners: dict[int, int] = {}
    free = dict(enumerate(response))
    names_repeat = any(len(set(map(_name, side))) < len(side) for side in (key, response))
    by_name_and_text = [lambda d: (_name(d), letters_of(d))] if names_repeat else []
    # Lines of text are named by their number, which a dropped line would shift.
    is_unnamed = any(d.source and d.source.format == "text2text" for d in response)
    for identity in (letters_of,) if is_unnamed else (*by_name_and_text, _name, letters_of):
        waiting: dict[object, list[int]] = {}
        for place, document in free.items():
            waiting.setdefault(identity(document), []).append(place)
        for place, document in enumerate(key):
            if place not in partners and (found := waiting.get(identity(document))):
                partners[place] = found.pop(0)
                del free[partners[place]]
    _pair_similar(key, partners, free)
    _pair_generated(key, partners, response)
    return partners


def _pair_generated(
    key: Sequence[Document], partners: dict[int, int], response: Sequence[Document]
) -> None:
    """Pair a language model's answers with the key, though they may stop early or run on."""
    taken = set(partners.values())
    free = (
        at for at, document in enumerate(response) if at not in taken and is_generated(document)
    )
    theirs = {at: set(pairwise(response[at].words)) for at in free}
    for place, document in enumerate(key):
        if place not in partners and theirs:
            ours = set(pairwise(document.words))
            shared = {at: len(ours & bigrams) for at, bigrams in theirs.items()}
            enough = (
                at
                for at, bigrams in theirs.items()
                if shared[at] >= max(1, LEAST_SHARED * min(len(ours), len(bigrams)))
            )
            if (best := max(enough, key=shared.__getitem__, default=None)) is not None:
                partners[place] = best
                del theirs[best]


def _pair_similar(
    key: Sequence[Document], partners: dict[int, int], free: dict[int, Document]
) -> None:
    """Pair texts that were renamed and whose tokens differ a little."""
    if len(partners) == len(key):
        return
    theirs = {place: set(pairwise(document.words)) for place, document in free.items()}
    for place, document in enumerate(key):
        if place not in partners and theirs:
            ours = set(pairwise(document.words))
            shares = {at: len(ours & t) / max(1, len(ours), len(t)) for at, t in theirs.items()}
            if shares[best := max(shares, key=shares.__getitem__)] >= _LEAST_SHARED_TEXT:
                partners[place] = best
                del theirs[best]


def _name(document: Document) -> str:
    return f"{document.name}_0" if document.part == 0 else document.id


def letters_of(document: Document) -> str:
    """Its words run together, which is the same however they are divided."""
    words = document.words
    if empty := document.empty_nodes:
        words = tuple(word for position, word in enumerate(words) if position not in empty)
    return "".join("".join(words).split())


def align_tokens(key: Document, response: Document, warnings: list[str]) -> list[list[int]]:
    """For each response token, the key tokens that it covers."""
    key_words, key_empty = _separate(key)
    response_words, response_empty = _separate(response)
    ours = [key.words[position] for position in key_words]
    theirs = [response.words[position] for position in response_words]
    covers = _covers(ours, theirs, key.id, warnings)

    aligned: list[list[int]] = [[] for _ in response.words]
    for position, covered in zip(response_words, covers, strict=True):
        aligned[position] = [key_words[word] for word in covered]
    for (word, number), position in response_empty.items():
        anchor = covers[word][-1] if word >= 0 and covers[word] else -1
        # An empty node that the key lacks gets an offset that no key token has.
        aligned[position] = [key_empty.get((anchor, number), -1 - position)]
    return aligned


def _separate(document: Document) -> tuple[list[int], dict[tuple[int, int], int]]:
    """The offsets of words, and of empty nodes by the word they follow and their number."""
    words: list[int] = []
    empty = {}
    for position in range(len(document.words)):
        if position in document.empty_nodes:
            empty[len(words) - 1, position - (words[-1] if words else -1)] = position
        else:
            words.append(position)
    return words, empty


def _covers(key: list[str], response: list[str], name: str, warnings: list[str]) -> list[range]:
    """For each word of the response, the places of the key's words that it covers."""
    key, response = (["".join(word.split()) for word in side] for side in (key, response))
    # One word split and two others joined leave the count as it was, and shift all between.
    is_redivided = key != response and "".join(key) == "".join(response)
    if len(key) == len(response) and not is_redivided:
        differing = sum(a != b for a, b in zip(key, response, strict=True))
        if differing <= (1 - _LEAST_SHARED_TEXT) * len(key) or differing == 1:
            if differing:
                warnings.append(f"{name}: {differing} words differ. Compared by position.")
            return [range(word, word + 1) for word in range(len(key))]

    alignment = align_words(key, response)
    share = alignment.shared_letters / max(1, sum(map(len, key)), sum(map(len, response)))
    if share < _LEAST_SHARED_TEXT:
        raise CorefError(
            f"{name}: the key and the response share only {share:.0%} of their text. "
            "They must annotate the same text."
        )
    warnings.append(
        f"{name}: the key has {len(key)} tokens and the response {len(response)}. Aligned by text."
    )
    return alignment.covers
