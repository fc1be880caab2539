"""The ways in which a caller can point at a mention."""

import re
from collections.abc import Sequence
from numbers import Integral

from coref_core.data.display import counted, shortened
from coref_core.data.document import Document, Mention, Span
from coref_core.errors import CorefError

Reference = Mention | str | tuple[str, int] | tuple[int, int]
"""A mention, its id, its words, its words and which occurrence, or its character offsets."""

_LISTED = 6


def characters_of(document: Document, mention: Mention) -> Span:
    """Offsets into the text, end excluded."""
    return document.tokens[mention.start].start, document.tokens[mention.end - 1].end


class MentionFinder:
    """Finds the place among `mentions` that a reference points at, or says why there is none."""

    def __init__(self, document: Document, mentions: Sequence[Mention]) -> None:
        self._document, self.mentions = document, mentions
        self._offsets = [characters_of(document, mention) for mention in mentions]

    def pair(self, references: object) -> tuple[int, int]:
        """The places of two different mentions."""
        if not isinstance(references, tuple | list) or len(references) != 2:
            raise CorefError(f"A pair is two mentions, as in ('Ann', 'she'), not {references!r}.")
        first, second = map(self.place, references)
        if first == second:
            raise CorefError(f"A pair is two mentions, but both are {self._listed([first])}.")
        return first, second

    def place(self, reference: object) -> int:
        mentions = self.mentions
        match reference:
            case Mention(spans=spans):
                found = [place for place, mention in enumerate(mentions) if mention.spans == spans]
                return self._only(found, f"on the tokens {spans}", [])
            case str(words):
                found = [place for place, mention in enumerate(mentions) if mention.id == words]
                return found[0] if found else self._at(self._occurrences(words), f"“{words}”")
            case (str(words), Integral() as number):
                occurrences = self._occurrences(words)
                if not 1 <= int(number) <= len(occurrences):
                    raise CorefError(
                        f"The text has “{words}” {counted(len(occurrences), 'time')}, so there is "
                        f"no occurrence {number}. They count from 1."
                    )
                return self._at([occurrences[int(number) - 1]], f"“{words}” number {number}")
            case (Integral() as start, Integral() as end):
                return self._at([(int(start), int(end))], f"at the characters {start} to {end}")
        raise CorefError(
            f"{reference!r} names no mention. Give a Mention, its id, its words, "
            "(words, occurrence) or its character offsets (start, end)."
        )

    def _occurrences(self, words: str) -> list[Span]:
        """Where the text has these words, as whole tokens and whatever the space between them."""
        tokens = self._document.tokens
        starts, ends = {token.start for token in tokens}, {token.end for token in tokens}
        pattern = r"\s+".join(map(re.escape, words.split()))
        spans = (found.span() for found in re.finditer(pattern, self._document.text))
        whole = [(a, b) for a, b in spans if a in starts and b in ends and a < b]
        if not whole:
            raise CorefError(f"The text does not have the words “{words}”. Capitals count.")
        return whole

    def _at(self, spans: Sequence[Span], described: str) -> int:
        wanted = set(spans)
        found = [place for place, span in enumerate(self._offsets) if span in wanted]
        return self._only(found, described, spans[:_LISTED])

    def _only(self, found: list[int], described: str, near: Sequence[Span]) -> int:
        if len(found) == 1:
            return found[0]
        if found:
            raise CorefError(
                f"{len(found)} mentions are {described}: {self._listed(found)}. "
                "Give (words, occurrence), character offsets or an id."
            )
        overlapping = [
            place
            for place, (start, end) in enumerate(self._offsets)
            if any(start < b and a < end for a, b in near)
        ]
        hint = f" These overlap it: {self._listed(overlapping)}." if overlapping else ""
        raise CorefError(f"No mention is {described}.{hint}")

    def _listed(self, places: list[int]) -> str:
        named = [
            f"“{shortened(self._document.text_of(self.mentions[p]))}” at {self._offsets[p]}"
            for p in places[:_LISTED]
        ]
        return ", ".join(named) + (" and more" if places[_LISTED:] else "")
