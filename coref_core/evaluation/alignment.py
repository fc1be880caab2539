"""Pairing the documents and tokens of a key with those of a response."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from coref_core.data.answers import LINES, LISTS, AnswerSource, Fault, faults_of, is_answer
from coref_core.data.document import Document, Mention, Partition, Token, span_id
from coref_core.errors import CorefError
from coref_core.evaluation.answers import on_key_text
from coref_core.evaluation.word_alignment import align_words, spelling

_LEAST_SHARED_TEXT = 0.8
_NOTHING = Document(name="", text="", tokens=(), sentence_starts=())
_COMMON = 50  # Documents. Two words that more of them have in a row do not tell which is meant.


def pair_documents(
    key: Sequence[Document], response: Sequence[Document], warnings: list[str]
) -> list[tuple[Document, Document]]:
    """A document without a partner meets an empty one."""
    response = with_lines_joined(key, response)
    partners = partners_of(key, response)
    if key and response and not partners:
        raise CorefError("No document of the response has the name or the text of one in the key.")
    pairs, are_answers = [], bool(response) and all(map(is_answer, response))
    for place, document in enumerate(key):
        if place in partners:
            partner = response[partners[place]]
            if is_answer(partner):
                partner = _laid(document, partner, warnings, is_alone=len(response) == 1)
            pairs.append((document, partner))
        else:
            warnings.append(f"{document.id}: missing from the response, and scored as empty.")
            empty = on_key_text(document, _NOTHING) if are_answers else None
            pairs.append((document, empty or document.with_mentions((), None)))
    for place in sorted(set(range(len(response))) - set(partners.values())):
        warnings.append(f"{response[place].id}: in the response but not in the key, so not scored.")
    return pairs


def _laid(key: Document, answer: Document, warnings: list[str], *, is_alone: bool) -> Document:
    """Among several answers, one that is about something else counts as empty."""
    try:
        laid = on_key_text(key, answer)
    except CorefError as error:
        if is_alone:
            raise
        warnings.append(f"{error} Scored as empty.")
        laid = on_key_text(key, _NOTHING)
    warnings += laid.warnings
    return laid


def partners_of(key: Sequence[Document], response: Sequence[Document]) -> dict[int, int]:
    """Map each key document's place to its response's: by name and part, else by text."""
    if len(key) == len(response) == 1:
        return {0: 0}
    partners: dict[int, int] = {}
    free = dict(enumerate(response))
    names_repeat = any(len(set(map(_name, side))) < len(side) for side in (key, response))
    by_name_and_text = [lambda d: (_name(d), letters_of(d))] if names_repeat else []
    # Lines of text are named by their number, which a dropped line would shift.
    is_unnamed = any(d.source and d.source.format == LINES for d in response)
    for identity in (letters_of,) if is_unnamed else (*by_name_and_text, _name, letters_of):
        waiting: dict[object, list[int]] = {}
        for place, document in free.items():
            waiting.setdefault(identity(document), []).append(place)
        for place, document in enumerate(key):
            if place not in partners and (found := waiting.get(identity(document))):
                partners[place] = found.pop(0)
                del free[partners[place]]
    _pair_similar(key, partners, {at: d for at, d in free.items() if not is_answer(d)})
    if answers := {at: document for at, document in free.items() if is_answer(document)}:
        find = _text_finder(key)
        for at, answer in answers.items():
            if (found_place := find(answer, partners)) is not None:
                partners[found_place] = at
    return partners


def bigrams(document: Document) -> set[tuple[str, str]]:
    return set(pairwise(map(spelling, document.words)))


def _text_finder(key: Sequence[Document]) -> Callable[[Document, Container[int]], int | None]:
    """A function from an answer to the place of its text, unless that is among the taken."""
    places: dict[tuple[str, str], list[int]] = {}
    for place, document in enumerate(key):
        for bigram in bigrams(document):
            places.setdefault(bigram, []).append(place)

    def find(answer: Document, taken: Container[int]) -> int | None:
        known = [places[bigram] for bigram in bigrams(answer) if bigram in places]
        is_lists = answer.source is not None and answer.source.format == LISTS
        rarest = min(map(len, known), default=0)
        votes = Counter(p for found in known if len(found) <= max(_COMMON, rarest) for p in found)
        most = max(votes.values(), default=0)
        best = next((p for p in sorted(votes) if votes[p] == most and p not in taken), None)
        if best is None or is_lists:
            return best
        ours, theirs = bigrams(key[best]), bigrams(answer)
        return best if 2 * len(ours & theirs) >= min(len(ours), len(theirs)) else None

    return find


def with_lines_joined(key: Sequence[Document], response: Sequence[Document]) -> Sequence[Document]:
    """The shared task has a document a line, but a model may break one into several."""
    if len(response) <= len(key) or not all(
        d.source and d.source.format == LINES for d in response
    ):
        return response
    find, texts = _text_finder(key), list[int | None]()
    for line in response:
        found = find(line, ())
        # A marked line of no known text is another document, and an unmarked one is a remark.
        is_remark = found is None and not line.mentions and texts
        texts.append(texts[-1] if is_remark else found)
    runs = groupby(zip(texts, response, strict=True), key=lambda entry: entry[0])
    return [_joined([line for _, line in run]) for _, run in runs]


def _joined(lines: list[Document]) -> Document:
    tokens, starts, length = list[Token](), list[int](), 0
    mentions, names, faults = list[Mention](), list[str](), list[Fault]()
    for line in lines:
        shift, partition = len(tokens), line.partition or Partition(())
        tokens += (replace(t, start=t.start + length, end=t.end + length) for t in line.tokens)
        starts += (start + shift for start in line.sentence_starts)
        length += len(line.text) + 1
        for mention in line.mentions:
            spans = ((mention.start + shift, mention.end + shift),)
            mentions.append(Mention(span_id(spans), spans))
            names.append(partition.names[partition.entity_of[mention.id]])
        faults += (f._replace(span=(f.span[0] + shift, f.span[1] + shift)) for f in faults_of(line))
    return Document(
        name=lines[0].name,
        text="\n".join(line.text for line in lines),
        tokens=tuple(tokens),
        sentence_starts=tuple(starts),
        mentions=tuple(mentions),
        partition=Partition.from_labels(mentions, names),
        source=AnswerSource(LINES, faults=tuple(faults)),
    )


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
