"""Short passages of annotated documents.

People paste a few sentences, where a name that occurs once is often an antecedent. In a whole
document it seldom is, so a model that saw only documents would leave such pronouns unlinked.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from coref_core.data.document import Document, Syntax
from coref_core.formats.base import Mark, marks_of, with_marks
from coref_core.lang.en.words import PRONOUNS

_SENTENCES = (2, 4, 1, 3, 7)
_MOST_TOKENS = 160


def excerpts(document: Document) -> Iterator[Document]:
    """Passages of a few sentences in which a noun introduces each third-person pronoun."""
    sentences, marks = document.sentences, sorted(marks_of(document), key=lambda mark: mark.spans)
    for first, (start, _) in enumerate(sentences):
        end = sentences[min(first + _SENTENCES[first % len(_SENTENCES)], len(sentences)) - 1][1]
        inside = [mark for mark in marks if start <= mark.spans[0][0] and mark.spans[-1][1] <= end]
        if end - start <= _MOST_TOKENS and _stands_alone(document, inside):
            yield passage(document, start, end, inside)


def _stands_alone(document: Document, marks: list[Mark]) -> bool:
    introduced = set()
    for entity, ((start, end), *_), _, _ in marks:
        pronoun = PRONOUNS.get(document.tokens[start].text.lower()) if end - start == 1 else None
        if pronoun and pronoun.person == 3 and entity not in introduced:
            return False
        introduced.add(entity)
    return len(introduced) < len(marks)


def parts(document: Document, count: int) -> list[Document]:
    """Up to `count` stretches of whole sentences, of about equal length."""
    starts, size = document.sentence_starts, len(document.tokens)
    cuts = {min(starts, key=lambda start: abs(start - size * n / count)) for n in range(count)}
    marks = list(marks_of(document))
    return [
        passage(document, a, b, [m for m in marks if a <= m.spans[0][0] and m.spans[-1][1] <= b])
        for a, b in pairwise([*sorted(cuts), size])
    ]


def passage(document: Document, start: int, end: int, marks: list[Mark]) -> Document:
    def shifted(syntax: Syntax | None) -> Syntax | None:
        if syntax is None or syntax.parent is None:
            return syntax
        return replace(
            syntax, parent=syntax.parent - start if start <= syntax.parent < end else None
        )

    tokens = document.tokens[start:end]
    offset = tokens[0].start
    plain = Document(
        name=f"{document.id} from token {start}",
        text=document.text[offset : tokens[-1].end],
        tokens=tuple(
            replace(t, start=t.start - offset, end=t.end - offset, syntax=shifted(t.syntax))
            for t in tokens
        ),
        sentence_starts=tuple(s - start for s in document.sentence_starts if start <= s < end),
        language=document.language,
    )
    return with_marks(
        plain, (Mark(m.entity, tuple((a - start, b - start) for a, b in m.spans)) for m in marks)
    )
