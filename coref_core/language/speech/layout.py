"""Where a text's mentions lie: in which paragraph, and inside how many spoken quotations."""

from bisect import bisect_left
from collections.abc import Sequence

from coref_core.data.document import Mention, Span
from coref_core.language.parse import Parse
from coref_core.language.speech.quotations import spoken_quotations
from coref_core.language.traits import Traits


class Layout:
    """The mentions of one parse among its `quotations`. `depths` counts those over each token.

    A text `has_paragraphs` if a good share of its quotations open one. A file of tokens has none.
    """

    def __init__(self, parse: Parse, mentions: Sequence[Mention], traits: Sequence[Traits]) -> None:
        self.parse, self.mentions, self.traits = parse, mentions, traits
        self.by_head = {mention.head: place for place, mention in enumerate(traits)}
        self.paragraphs = parse.paragraph
        self.quotations = spoken_quotations(parse)
        self.depths = [0] * len(parse)
        for start, end, *_ in self.quotations:
            self.depths[start:end] = [depth + 1 for depth in self.depths[start:end]]
        openers = sum(self.opens_paragraph(quotation.start) for quotation in self.quotations)
        self.has_paragraphs = 10 * openers > len(self.quotations)
        self._starts = [mention.start for mention in mentions]

    def places_in(self, span: Span, depth: int) -> list[int]:
        """The mentions in a stretch that lie inside that many quotations."""
        places = range(*(bisect_left(self._starts, edge) for edge in span))
        return [place for place in places if self.depths[self.traits[place].head] == depth]

    def opens_paragraph(self, token: int) -> bool:
        """Whether a paragraph other than the first starts here."""
        return token > 0 and self.paragraphs[token] != self.paragraphs[token - 1]

    def is_after_a_dash(self, place: int) -> bool:
        """Whether a dash opens its paragraph or sentence, which marks speech in some books."""
        numbers = self.paragraphs if self.paragraphs[-1] else self.parse.sentence
        first = bisect_left(numbers, numbers[self.traits[place].head])
        return self.parse.word[first][:1] in ("—", "–", "-")
