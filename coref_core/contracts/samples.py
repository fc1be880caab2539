"""The documents that the contracts are tried on."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from coref_core.data.document import BRIDGING, Document, Link, Spans
from coref_core.formats import from_bytes
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.text import document_from_text

# In SACR's notation. It gives each built-in rule something to find.
_STORY = """\
{ann Mrs. Ann Hale} runs {shop a café}. {ann She} painted {door the door} {ann herself}.
{tom Mr. Tom Reed} helps {ann her}, and {tom he} likes {men {ann her} brothers}.

"{tom I} saw {ann you} in {room Room 4}," said {tom Mr. Reed}. {room It} was empty.

"{ann I} was in {other Room 5}," said {ann Mrs. Hale}. {shop This place} has two.
"""
_ZERO = """\
# global.Entity = eid-etype-head-other
1\tLlegó\t_\t_\t_\t_\t_\t_\t_\t_
1.1\t_\t_\t_\t_\t_\t_\t_\t1:nsubj\tEntity=(e1)
2\tella\t_\t_\t_\t_\t_\t_\t_\tEntity=(e1)
"""


def story() -> Document:
    (document,) = from_bytes(_STORY.encode(), "story.sacr", "sacr")
    cafe, door = document.mentions[1], document.mentions[3]
    return replace(document, links=(Link(BRIDGING, door.id, (cafe.id,)),))


def awkward() -> Iterator[Document]:
    """Documents that code tends to forget, each named for what is odd about it."""
    yield _one_entity("no mention", "It rains.")
    yield _one_entity("one mention", "Ann", ((0, 1),))
    yield _one_entity("nested", "the man himself left", ((0, 3),), ((0, 2),), ((2, 3),))
    yield _one_entity("crossing", "one two three four", ((0, 3),), ((1, 4),))
    yield _one_entity("discontinuous", "a man came in tears he", ((0, 2), (3, 5)), ((5, 6),))
    yield _one_entity("other scripts", "她 😀 אב", ((0, 1),), ((1, 2),), ((2, 3),))
    yield replace(from_bytes(_ZERO.encode(), "zero.conllu")[0], name="zero")


def unlinked(size: int) -> Document:
    """A document of `size` mentions, each a word, with a table of scores that is empty."""
    document = _one_entity("words", "it " * (size + 1), *(((i, i + 1),) for i in range(size)))
    return replace(document, partition=None, scores=())


def chained(document: Document, score: float = 0.9) -> Document:
    """With a score for each mention and the one before it, and without its entities."""
    scores = tuple((a.id, b.id, score) for a, b in pairwise(document.mentions))
    return replace(document, partition=None, scores=scores, score_kind="probability")


def constrained(seed: int) -> Document:
    """Random scores on most pairs, with must-links and cannot-links that can all be met."""
    dice, document = random.Random(seed), unlinked(3 + seed % 7)
    entity = {mention.id: dice.randrange(3) for mention in document.mentions}
    pairs = list(combinations(entity, 2))
    return replace(
        document,
        name=f"random problem {seed}",
        scores=tuple((a, b, dice.uniform(0.2, 1)) for a, b in pairs if dice.random() < 0.8),
        must_link=tuple((a, b) for a, b in pairs if entity[a] == entity[b] and dice.random() < 0.3),
        cannot_link=tuple(
            (a, b) for a, b in pairs if entity[a] != entity[b] and dice.random() < 0.3
        ),
    )


def _one_entity(name: str, text: str, *mentions: Spans) -> Document:
    return with_marks(document_from_text(text, name), [Mark("1", spans) for spans in mentions])
