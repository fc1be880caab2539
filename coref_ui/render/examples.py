"""One error, in words and in the text, as the key and each response have it."""

from collections.abc import Hashable, Mapping, Sequence

from coref_core.data.display import PALETTE, counted, shortened
from coref_core.data.document import Mention, Span
from coref_core.diagnosis.case import Case
from coref_core.diagnosis.kinds import KINDS, label
from coref_core.diagnosis.study import Example
from coref_core.language.labels import forms_of
from coref_ui.render.nodes import Node, node
from coref_ui.render.quotes import quote, surroundings

_QUOTED_MENTIONS = 2
_NOUNS = {"forbidden": " pair", "tied": " pair", "matched": " mention"}


def card(example: Example, responses: Mapping[str, Case], *actions: Node, remark: str = "") -> Node:
    """One error's card: what went wrong, then the passage as gold and each response mark it.

    `responses` are this document's cases, by their labels.
    """
    case, (kind, numbers, anchor) = example
    involved = [*([] if anchor is None else [anchor]), *numbers[:_QUOTED_MENTIONS]]
    involved += [case.misspanned[n] for n in involved if n in case.misspanned]
    mentions = [case.mentions[number] for number in involved]
    spans = surroundings(case.key, mentions)
    at_fault = {case.mentions[n].spans for m in numbers for n in (m, case.misspanned.get(m, m))}
    sides = {"Gold": (case, dict(enumerate(case.pairing.key.entity_of)))} | {
        name: (response, response.in_response) for name, response in responses.items()
    }
    sentence = case.key.sentence_of(case.mentions[numbers[0]].start) + 1
    heading = node(
        "div",
        node(
            "b",
            label(kind) + ("" if kind in KINDS else _NOUNS.get(kind, " link")),
        ),
        node("small", f"{shortened(case.key.id, 30)}, sentence {sentence}", hint=case.key.id),
        node("span", *actions, style="actions"),
        style="heading",
    )
    quotes = [
        node(
            "div",
            node("small", name),
            node("blockquote", *_side(view, entity_of, mentions, spans, at_fault)),
            style="side",
        )
        for name, (view, entity_of) in sides.items()
    ]
    return node(
        "div",
        heading,
        node("p", _in_words(example), " ", node("small", remark)),
        *quotes,
        style="card example",
    )


def _side(
    case: Case,
    entity_of: Mapping[int, int],
    involved: Sequence[Mention],
    spans: Sequence[Span],
    at_fault: set[tuple[Span, ...]],
) -> list[Node]:
    """The passage on one side, with the involved mentions' entities numbered from 1."""
    near = [
        (mention, entity_of[number])
        for number, mention in case.mentions.items()
        if number in entity_of and any(start <= mention.start < end for start, end in spans)
    ]
    entities = {mention.spans: entity for mention, entity in near}
    numbers: dict[Hashable, int] = {}
    for mention in involved:
        if mention.spans in entities:
            numbers.setdefault(entities[mention.spans], len(numbers))
    marked = [mention for mention, entity in near if entity in numbers]

    def mark(place: int, words: list[Node]) -> Node:
        extent = marked[place].spans
        number = numbers.get(entities[extent], 0)
        style = "at-fault" if extent in at_fault else ""
        colour = PALETTE[number % len(PALETTE)]
        return node("mark", *words, node("sub", str(number + 1)), colour=colour, style=style)

    parts: list[Node] = []
    for place, span in enumerate(spans):
        if place:
            parts.append(" " if spans[place - 1][1] == span[0] else node("br"))
        parts += quote(case.key, span, marked, mark)
    return parts


def _in_words(example: Example) -> str:
    """A sentence that says what the error is, quoting its mentions."""
    case, (kind, numbers, anchor) = example
    named = None
    if numbers[0] >= 0:
        entity = case.key_entities[case.pairing.key.entity_of[numbers[0]]]
        forms = forms_of({str(number): case.describe(number).wording for number in entity})
        named = int(forms[0].ids[0])

    def quoted(number: int) -> str:
        words = case.text(number)
        if len(words) > 44:
            words = f"{words[:22]}…{words[-20:]}"
        if number == numbers[0] or case.text(number) != case.text(numbers[0]):
            return f"“{words}”"
        return f"“{words}” in sentence {case.key.sentence_of(case.mentions[number].start) + 1}"

    focus, other = quoted(numbers[0]), "" if anchor is None else quoted(anchor)
    group = focus + (
        f" (with {counted(len(numbers) - 1, 'more mention')})" if len(numbers) > 1 else ""
    )
    if named is None:
        in_gold = "Gold does not mark it."
    elif anchor is not None and anchor in entity:
        in_gold = "Gold joins them."
    elif named == numbers[0]:
        in_gold = "Gold keeps them apart."
    else:
        in_gold = f"In gold it goes with {quoted(named)}."
    return {
        "span": f"The system marks {other} where gold marks {focus}.",
        "conflated": f"{group} is joined to {other}. {in_gold}",
        "wrong": f"{focus} is linked to {other}. {in_gold}",
        "divided": f"{group} is parted from {other}. {in_gold}",
        "missed": f"{focus} is not linked to {other}. {in_gold}",
        "extra_entity": f"Gold has no entity for {group}.",
        "missing_entity": f"The system has no entity for {group}.",
        "extra_mention": f"Gold does not mark {focus}"
        + (f", which the system joins to {other}." if other else "."),
        "missing_mention": f"The system does not mark {focus}"
        + (f", which gold joins to {other}." if other else "."),
        "found": f"Gold links {focus} to {other}, and the system joins it to that entity too.",
        "right": f"The system links {focus} to {other}, and gold joins it to that entity too.",
        "matched": f"Both sides mark {focus}.",
        "forbidden": f"The rule keeps {focus} from {other}. {in_gold}",
        "tied": f"The rule ties {focus} to {other}. {in_gold}",
        "cut": f"With the rule, {focus} is cut from {other}. {in_gold}",
        "added": f"With the rule, {focus} is joined to {other}. {in_gold}",
    }[kind]
