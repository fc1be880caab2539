"""Quotations grouped into turns: all that one speaker says before another does."""

from dataclasses import dataclass, field

from coref_core.data.document import Span
from coref_core.language.speech import tags
from coref_core.language.speech.dashes import DASHES
from coref_core.language.speech.layout import Layout
from coref_core.language.speech.quotations import Quotation
from coref_core.language.speech.tags import Tag
from coref_core.language.speech.vocatives import is_vocative

# Tokens of narration that may interrupt a turn, within a paragraph or else within a sentence.
_LONGEST_IN_A_PARAGRAPH, _LONGEST_IN_A_SENTENCE = 120, 60


@dataclass(eq=False)
class Turn:
    """One speaker's words, from the first mark to the last. Narration may interrupt its `spans`.

    `depth` counts the quotations around it. `places` are its mentions, less those that it quotes.
    """

    spans: list[Span]
    depth: int
    tag: Tag | None = None
    places: list[int] = field(default_factory=list)
    vocatives: list[int] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


def find_turns(layout: Layout) -> list[Turn]:
    """All turns, nested ones too, in the order of their starts."""
    found: list[Turn] = []
    latest: dict[int, tuple[Turn, Quotation]] = {}
    for quotation in layout.quotations:
        depth = layout.depths[quotation.start] - 1
        latest = {level: entry for level, entry in latest.items() if level <= depth}
        after, before = tags.tag_after(layout, quotation), tags.tag_before(layout, quotation)
        turn, previous = latest.get(depth, (None, None))
        if turn and previous and _goes_on(layout, turn, previous, quotation, after or before):
            turn.spans.append(quotation[:2])
            turn.tag = tags.better(turn.tag, after or before)
        else:
            if turn and turn.tag and before and before.verb == turn.tag.verb:
                before = None
            tag = tags.tag_of(layout, quotation, after, before)
            found.append(turn := Turn([quotation[:2]], depth, tag))
        latest[depth] = turn, quotation
    for turn in found:
        turn.places = [p for span in turn.spans for p in layout.places_in(span, turn.depth + 1)]
        turn.vocatives = [place for place in turn.places if is_vocative(layout, place)]
    return found


def is_to_self(layout: Layout, turn: Turn) -> bool:
    """Whether its tag says that it is thought, or said to oneself."""
    if turn.tag is None:
        return False
    to = turn.tag.addressee
    is_thought = layout.parse.listed[turn.tag.verb] in layout.parse.language.thought_verbs
    return is_thought or (to is not None and layout.traits[to].reflexive)


def _goes_on(
    layout: Layout, turn: Turn, previous: Quotation, quotation: Quotation, tag: Tag | None
) -> bool:
    """Whether a quotation with this tag belongs to the turn that ended with `previous`."""
    if quotation.resumes:
        return True
    if layout.parse.word[quotation.start] in DASHES:
        return False
    between = quotation.start - previous.end
    if not between:
        return not previous.closed
    has_own_tag = turn.tag and tag and tag.verb != turn.tag.verb
    if turn.tag and tag and has_own_tag and not tags.may_be_one_speaker(layout, turn.tag, tag):
        return False
    if layout.paragraphs[previous.end - 1] != layout.paragraphs[quotation.start]:
        return False
    if layout.has_paragraphs:
        return between < _LONGEST_IN_A_PARAGRAPH
    sentence = layout.parse.sentence
    return sentence[previous.end] == sentence[quotation.start] and between < _LONGEST_IN_A_SENTENCE
