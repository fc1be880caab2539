"""Mentions and quotations in their context, as rows of a list."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from coref_core.data.display import shortened
from coref_core.data.document import Span
from coref_core.data.mention_rows import times_of
from coref_core.data.prose import plain_gap
from coref_core.entities.cast import Cast, Profile
from coref_core.entities.holds import holds_of
from coref_core.entities.quotations import Quotation, Voice
from coref_core.entities.suggestions import Advice
from coref_core.layers.layer import Changes
from coref_ui.views.entities.place import View

Data = dict[str, Any]
Item = TypeVar("Item")

PAGE = 50
_AROUND, _LONGEST_PASSAGE = 14, 160  # Tokens.


def page_of(items: Sequence[Item], view: View) -> Sequence[Item]:
    """The first pages, as many as the user has asked for."""
    return items[: PAGE * view.get("pages", 1)]


def _between(cast: Cast, start: int, end: int) -> str:
    """The text from one character to another, on one line, with the spaces at its ends."""
    text, tokens, pieces = cast.source.text, cast.source.tokens, []
    first, last = (bisect_left(tokens, at, key=lambda token: token.start) for at in (start, end))
    for word_start, word_end in [*((t.start, t.end) for t in tokens[first:last]), (end, end)]:
        if plain_gap(text[start:word_start]):
            # A new paragraph is often all that shows a change of speaker.
            pieces.append(" ¶ " if word_start in cast.analysed.paragraph_offsets else " ")
        pieces.append(" ".join(text[word_start:word_end].split()))
        start = word_end
    return "".join(pieces)


def _in_context(cast: Cast, span: Span, around: int) -> Data:
    tokens, chapters = cast.source.tokens, cast.analysed.chapters
    start, end = tokens[span[0]].start, tokens[span[1] - 1].end
    outer = (
        tokens[max(0, span[0] - around)].start,
        tokens[min(len(tokens), span[1] + around) - 1].end,
    )
    chapter = bisect_right(chapters, span[0], key=lambda quotation: quotation.start)
    place = f"Sentence {cast.source.sentence_of(span[0]) + 1:,}"
    if cast.source.cues:
        place = times_of(cast.source, start, end)[0].partition(".")[0]
    return {
        "before": _between(cast, outer[0], start),
        "words": _between(cast, start, end) or "∅",
        "after": _between(cast, end, outer[1]),
        "where": shortened(chapters[chapter - 1].title, 14) if chapter else place,
    }


def line(cast: Cast, id: str) -> Data:
    state = cast.layer.mentions[id]
    found = _in_context(cast, (state.spans[0][0], state.spans[-1][1]), _AROUND)
    data = {"id": id, "entity": state.entity, "reviewed": state.reviewed}
    return found | data | {"words": shortened(found["words"], 60)}


def concordance(cast: Cast, entity: Profile, view: View) -> Data:
    """A page of an entity's mentions. `ids` are all that match, so that all can be selected."""
    forms = [form for form in entity.forms if view.get("form") in (None, form.key)] or entity.forms
    ids, holds = [id for form in forms for id in form.ids], holds_of(cast, entity.number)
    if view.get("order") != "form":
        ids = cast.layer.in_order(ids)
    if view.get("order") == "doubt" and holds:
        ids.sort(key=lambda id: -holds[id].doubt if id in holds else 0)
    rows = [
        line(cast, id) | (holds[id]._asdict() if id in holds else {}) for id in page_of(ids, view)
    ]
    return {"rows": rows, "total": len(ids), "ids": ids}


def moved(cast: Cast, changes: Changes, view: View) -> Data:
    """The mentions that an edit moved or made, each with the entity that it was in."""
    former = {
        id: old and old.entity
        for id, (old, new) in changes.mentions.items()
        if new and not (old and old.entity == new.entity)
    }
    ids = cast.layer.in_order(former)
    rows = [line(cast, id) | {"former": former[id]} for id in page_of(ids, view)]
    return {"rows": rows, "total": len(ids), "ids": ids}


def passage(cast: Cast, span: Span, entities: Collection[int]) -> Data:
    """A passage's text in pieces. One that mentions one of the entities has its number."""
    tokens, end = cast.source.tokens, min(span[1], span[0] + _LONGEST_PASSAGE)
    pieces: list[Data] = []
    at = tokens[span[0]].start
    for id in cast.layer.within(span[0], end):
        state = cast.layer.mentions[id]
        first, last = tokens[state.spans[0][0]].start, tokens[state.spans[0][1] - 1].end
        if state.entity in entities and first >= at:
            pieces.append({"text": _between(cast, at, first)})
            pieces.append({"text": _between(cast, first, last), "entity": state.entity, "id": id})
            at = last
    pieces.append(
        {"text": _between(cast, at, tokens[end - 1].end) + (" …" if end < span[1] else "")}
    )
    return {"pieces": pieces, "where": _in_context(cast, span, 0)["where"]}


def quotations(cast: Cast, advice: Advice, view: View) -> Data:
    """The most doubtful first. Those that the user has in view keep their places as they change."""
    listed, speaker = cast.quotations, view.get("speaker")
    found = [
        at
        for at, quotation in enumerate(listed)
        if speaker not in cast.profiles
        or (quotation.speaker and quotation.speaker.entity == speaker)
    ]
    if view.get("order") != "position":
        found.sort(key=lambda at: _turn_in_queue(listed[at]))
    places = {quotation.start: at for at, quotation in enumerate(listed)}
    kept = [places[start] for start in view.get("kept", ()) if start in places]
    found = list(dict.fromkeys(kept + found))
    rows = [quotation(cast, advice, at) for at in page_of(found, view)]
    speakers = [entity for entity, _ in cast.spoken.most_common() if entity]
    return {"rows": rows, "total": len(found), "speakers": speakers}


def _turn_in_queue(quotation: Quotation) -> tuple[float, int]:
    """Words within a quotation, or without any speaker, are mostly cited and not spoken."""
    is_cited = quotation.speaker is None and (
        quotation.is_nested or not (quotation.selves or quotation.hearers)
    )
    return 0.95 if is_cited else round(quotation.certainty, 2), -len(quotation.selves)


def quotation(cast: Cast, advice: Advice, at: int) -> Data:
    quotation = cast.quotations[at]
    found = _in_context(cast, (quotation.start, quotation.end), 3 * _AROUND)
    near = quotation.selves or cast.layer.within(quotation.start, quotation.end + _LONGEST_PASSAGE)
    return found | {
        "start": quotation.start,
        "words": shortened(found["words"], 600),
        "speaker": _voice(quotation.speaker),
        "addressee": _voice(quotation.addressee),
        "selves": _astray(cast, quotation.selves, quotation.speaker),
        "hearers": _astray(cast, quotation.hearers, quotation.addressee),
        "candidates": advice.likely_speakers(at),
        "id": near[0] if near else None,
    }


def _astray(cast: Cast, pronouns: Sequence[str], voice: Voice | None) -> list[int]:
    """The entities, other than the voice's, that hold these pronouns."""
    homes = {cast.layer.mentions[id].entity for id in pronouns}
    return sorted(entity for entity in homes if not voice or entity != voice.entity)


def _voice(voice: Voice | None) -> Data | None:
    return voice._asdict() if voice else None
