"""One error, in words and in the text, as the key and each response have it."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from coref_core.diagnosis.case import Case
from coref_core.diagnosis.kinds import label
from coref_core.diagnosis.study import Example
from coref_core.display import PALETTE, counted, shortened
from coref_core.document import Mention, Span
from coref_ui.nodes import Node, node
from coref_ui.quotes import quote, surroundings

_QUOTED_MENTIONS = 2


def card(example: Example, responses: Mapping[str, Case], *actions: Node, remark: str = "") -> Node:
    """`responses` are this document's cases, by their labels."""
    case, (kind, numbers, anchor) = example
    involved = [*([] if anchor is None else [anchor]), *numbers[:_QUOTED_MENTIONS]]
    involved += [case.misspanned[n] for n in involved if n in case.misspanned]
    mentions = [case.mentions[number] for number in involved]
    spans = surroundings(case.key, mentions)
    at_fault = {case.mentions[n].spans for m in numbers for n in (m, case.misspanned.get(m, m))}
    sides = {"Gold": (case, dict(enumerate(case.pairing.key.entity_of)))} | {
        name: (own, own.in_response) for name, own in responses.items()
    }
    sentence = case.key._sentence_of(case.mentions[numbers[0]].start) + 1
    heading = node(
        "div",
        node("b", label(kind) + " link" * (kind in ("missed", "wrong"))),
        node("small", f"{shortened(case.key.id, 30)}, sentence {sentence}", hint=case.key.id),
        node("span", *actions, style="actions"),
        style="heading",
    )
    quotes = [
        node(
            "div",
            node("small", name),
            node("blockquote", *_side(own, entity_of, mentions, spans, at_fault)),
            style="side",
        )
        for name, (own, entity_of) in sides.items()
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
    """Marks the entities of the involved mentions, and numbers them from 1."""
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
        own = marked[place].spans
        number = numbers.get(entities[own], 0)
        style = "at-fault" * (own in at_fault)
        colour = PALETTE[number % len(PALETTE)]
        return node("mark", *words, node("sub", str(number + 1)), colour=colour, style=style)

    parts: list[Node] = []
    for place, span in enumerate(spans):
        if place:
            parts.append(" " if spans[place - 1][1] == span[0] else node("br"))
        parts += quote(case.key, span, marked, mark)
    return parts


def _in_words(example: Example) -> str:
    case, (kind, numbers, anchor) = example

    def quoted(number: int) -> str:
        return f"“{shortened(case.text(number))}”"

    focus, other = quoted(numbers[0]), "" if anchor is None else quoted(anchor)
    group = focus + f" (with {counted(len(numbers) - 1, 'more mention')})" * (len(numbers) > 1)
    sentences: dict[str, Callable[[], str]] = {
        "span": lambda: f"The response marks {other} where gold marks {focus}.",
        "conflated": lambda: f"{group} is joined to {other}. {_in_gold(example, quoted)}",
        "wrong": lambda: f"{focus} is linked to {other}. {_in_gold(example, quoted)}",
        "divided": lambda: f"{group} is parted from {other}, which gold joins it to.",
        "missed": lambda: f"{focus} is not linked to {other}, as it is in gold.",
        "extra_entity": lambda: f"Gold has no entity for {group}.",
        "missing_entity": lambda: f"The response has no entity for {group}.",
        "extra_mention": lambda: (
            f"Gold does not mark {focus}"
            + (f", which the response joins to {other}." if other else ".")
        ),
        "missing_mention": lambda: (
            f"The response does not mark {focus}"
            + (f", which gold joins to {other}." if other else ".")
        ),
    }
    return sentences[kind]()


def _in_gold(example: Example, quoted: Callable[[int], str]) -> str:
    case, focus = example.case, example.error.focus
    if focus < 0:
        return "Gold does not mark it."
    entity = case.key_entities[case.pairing.key.entity_of[focus]]
    named = next((m for m in entity if not case.is_pronoun(m)), entity[0])
    if named == focus:
        return "In gold it belongs to another entity."
    return f"In gold it is {quoted(named)}."
