"""The phrases by which an entity can be called where the text has a pronoun."""

from collections.abc import Sequence
from typing import NamedTuple

from coref_core.data.document import Span
from coref_core.lang.grammar import Number, word_set
from coref_core.language.analysis import Analysis
from coref_core.language.labels import forms_of
from coref_core.language.parse import Parse
from coref_core.language.wording import Wordings

_LONGEST = 8  # Tokens. A longer description loses what follows its head.
_NO_REFERENT = word_set(
    "no every each any none nobody nothing everybody everyone everything anybody anyone anything "
    "whoever whatever what which who one either neither"
)
_ASIDES = word_set(", ; : ( [ - -- – — who whom whose which that where when")


class Substitute(NamedTuple):
    """A name or description, as tokens. `owner` is the form that can take a possessive ending.

    It `needs_article` if it introduced its entity, as "a bakery" does, and "the" goes before it.
    """

    span: Span
    owner: Span
    is_name: bool
    plural: bool
    needs_article: bool = False


def substitutes_of(analysis: Analysis, places: Sequence[int]) -> list[Substitute]:
    """What can stand for the entity with these mentions, its label first."""
    wordings = Wordings(analysis.parse.document, analysis.parse)
    by_id = {analysis.mentions[place].id: place for place in places}
    forms = forms_of(
        {id: wordings.of(analysis.mentions[at], analysis.traits[at]) for id, at in by_id.items()}
    )
    found: list[Substitute] = []
    text_of = analysis.parse.document.span_text
    for form in forms:
        usable = filter(None, (_substitute(analysis, by_id[id]) for id in form.ids))
        # Those with the commonest spelling come first.
        found += sorted(usable, key=lambda substitute: text_of(substitute.span) != form.text)
    return found


def _substitute(analysis: Analysis, place: int) -> Substitute | None:
    parse, mention, traits = analysis.parse, analysis.mentions[place], analysis.traits[place]
    start, end, head = mention.start, mention.end, traits.head
    if traits.pronoun or len(mention.spans) > 1 or head in parse.document.empty_nodes:
        return None
    plural = traits.number == Number.PLURAL
    if (name := traits.name_span) and name[0] <= head + 1:
        first, last = name
        first -= first > 0 and parse.lower[first - 1] == "the" and first - 1 <= start <= first
        return Substitute((first, last), (first, last), True, plural)

    # A clause, a quantified phrase or a word like "here" cannot stand where a pronoun does.
    if parse.pos[head] not in ("NOUN", "PROPN") or parse.lower[start] in _NO_REFERENT:
        return None
    while start < head and parse.pos[start] == "PUNCT":
        start += 1
    indefinite = parse.lower[start] in ("a", "an", "some", "another")
    indefinite &= parse.lower[start + 1 : start + 2] != ["of"]
    bare = plural and not traits.coordinated and parse.pos[start] == "NUM"
    start += indefinite and start < head
    if not traits.coordinated:
        end = _without_asides(parse, start, head, end)
    while end - 1 > head and (parse.tag[end - 1] == "POS" or parse.pos[end - 1] == "PUNCT"):
        end -= 1
    if end - start > 2 * _LONGEST:
        return None
    keeps_tail = traits.coordinated or parse.lower[head + 1 : head + 2] == ["of"]
    owner = start, end if keeps_tail else head + 1
    return Substitute((start, end), owner, False, plural, indefinite or bare)


def _without_asides(parse: Parse, start: int, head: int, end: int) -> int:
    """Where a description ends without its clauses and appositions."""
    if head + 1 < end and parse.pos[head + 1] not in ("ADP", "NUM", "NOUN", "PROPN"):
        return head + 1
    for at in range(head + 1, end):
        is_hyphen = parse.word[at] == "-"
        if (parse.lower[at] in _ASIDES and not is_hyphen) or parse.dep[at] in ("relcl", "acl"):
            end = at if parse.lower[at] in _ASIDES else max(head + 1, parse.subtree[at][0])
            break
    while end - 1 > head and parse.pos[end - 1] in ("ADP", "DET", "CCONJ"):
        end -= 1
    return end if end - start <= _LONGEST else head + 1
