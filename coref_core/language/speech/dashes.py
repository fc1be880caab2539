"""Speech that no mark closes: after a dash, and around a tag that stands within the marks."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from coref_core.data.document import Span
from coref_core.language.parse import Parse

DASHES = frozenset(("—", "–", "―", "--", "-"))
_BEFORE_A_TAG = DASHES | frozenset((",", "!", "?", "…", "..."))
_AFTER_A_TAG = frozenset((",", ";", ":", ".", "!", "?", "…", "...", "—", "–", '"'))
_BEFORE_A_SUBJECT = (["-"], ["-t-"])
_MOST_SENTENCES, _LONGEST_TAG = 4, 30


def dashed_speech(parse: Parse) -> list[Span]:
    """The stretches that a dash opens, tags included. A list has dashes too, but no tags."""
    if not parse.language.dashes_open_speech or not len(parse):
        return []
    has_lines = "\n" in parse.document.text and not any(t.speaker for t in parse.document.tokens)
    found = list(_paragraphs(parse) if has_lines else _sentences(parse))
    is_dialogue = any(next(inner_tags(parse, span), None) for span in found)
    return [(start, end) for start, end in found if is_dialogue or parse.word[start] != "-"]


def unmarked_speech(parse: Parse) -> list[Span]:
    """The sentences that only a tag shows to be speech, as in "Jeg kommer, sier hun"."""
    if not parse.language.dashes_open_speech:
        return []
    return [
        (start, end)
        for start, end in _stretches(parse.sentence)
        if '"' not in parse.word[start:end] and next(inner_tags(parse, (start, end)), None)
    ]


def replies_in(parse: Parse, span: Span) -> list[Span]:
    """A stretch of speech, cut where a dash gives the word to another, as it does in French."""
    start, end = span
    cuts = [
        at
        for at in range(start + 2, end - 1)
        if parse.word[at] in DASHES and parse.word[at - 1][-1:] in ".!?…"
        if parse.word[at + 1][:1].isupper()
    ]
    return list(pairwise([start, *cuts, end])) if parse.language.tags_inside_marks else [span]


def _stretches(numbers: list[int]) -> list[Span]:
    runs = (list(run) for _, run in groupby(range(len(numbers)), numbers.__getitem__))
    return [(run[0], run[-1] + 1) for run in runs]


def _paragraphs(parse: Parse) -> Iterator[Span]:
    return (span for span in _stretches(parse.paragraph) if parse.word[span[0]] in DASHES)


def _sentences(parse: Parse) -> Iterator[Span]:
    """Without paragraphs, such speech is known only by the tag that soon ends it."""
    sentences = _stretches(parse.sentence)
    for number, (start, _) in enumerate(sentences):
        if parse.word[start] not in DASHES:
            continue
        for first, end in sentences[number : number + _MOST_SENTENCES]:
            if first > start and parse.word[first] in DASHES:
                break
            if next(inner_tags(parse, (first, end)), None):
                yield start, end
                break


def inner_tags(parse: Parse, span: Span) -> Iterator[Span]:
    """The tags within a stretch of speech, as "dit-il" is in « Viens, dit-il, vite. »

    Each has the punctuation that ends it.
    """
    at, limit = span[0] + 2, span[1]
    while at < limit:
        verb = tag_verb(parse, at) if parse.word[at - 1] in _BEFORE_A_TAG else None
        if verb is not None and verb < limit and _has_a_subject(parse, verb):
            reach = min(limit, verb + _LONGEST_TAG)
            ends = (t + 1 for t in range(verb, reach) if parse.word[t] in _AFTER_A_TAG)
            yield at, (at := next(ends, reach))
        at += 1


def tag_verb(parse: Parse, start: int) -> int | None:
    """The verb of speech with which a tag opens, after words such as "lui" or "s'".

    In "a-t-il dit" it is the auxiliary, which the subject follows.
    """
    language = parse.language
    for at in range(start, min(start + 3, len(parse))):
        word = parse.word[at]
        is_inverted = parse.word[at + 1 : at + 2] in _BEFORE_A_SUBJECT and word.islower()
        participle = "".join(parse.word[at + 3 : at + 4]) if is_inverted else ""
        if word in language.verbs_of_tags or participle in language.verbs_of_tags:
            return at
        is_an_auxiliary = at == start and len(word) <= 3 and parse.pos[at] in ("X", "AUX")
        if not (word in language.object_pronouns or (is_an_auxiliary and word.islower())):
            break
    return None


def _has_a_subject(parse: Parse, verb: int) -> bool:
    """Whether what follows a verb may be its subject, unlike in "…, dit qu'il viendra"."""
    at = verb + 1 + (parse.word[verb + 1 : verb + 2] in _BEFORE_A_SUBJECT)
    if at >= len(parse) or parse.pos[at] in ("PUNCT", "CCONJ"):
        return False
    word, language = parse.lower[at], parse.language
    return (
        word not in language.object_pronouns or word in language.determiners | language.possessives
    )


def without_tags(parse: Parse, span: Span) -> Iterator[Span]:
    """The pieces of speech in a stretch. After a tag's stop, narration may go on in its place."""
    start, end = span
    tags = list(inner_tags(parse, span))
    if tags and not parse.language.tags_inside_marks:  # Then marks open another speech.
        marks = (at for at in range(tags[0][1], end) if parse.word[at] == '"')
        end = next(filter(parse.opens_sentence, marks), end)
        tags = [tag for tag in tags if tag[0] < end]
    for tag_start, tag_end in tags:
        yield start, tag_start
        start = tag_end
    rest = parse.lower[start:end]
    pronouns = (parse.language.pronouns[word] for word in rest if word in parse.language.pronouns)
    is_spoken = (
        not tags
        or parse.language.tags_inside_marks
        or parse.word[start - 1] != "."
        or not {"?", "!", *DASHES - {"-"}}.isdisjoint(rest)
        or any(pronoun.person < 3 for pronoun in pronouns)
    )
    if is_spoken and any(map(str.isalnum, "".join(rest))):
        yield start, end
