"""The Violations tab."""

from dataclasses import dataclass

import streamlit as st

from coref_core.explain.sentences import capitalised
from coref_core.explain.violations import Unmet, Violation
from coref_ui.render.entity_numbers import colour
from coref_ui.render.nodes import Node, node
from coref_ui.render.quotes import quote, surroundings
from coref_ui.shell import inputs, markup, session
from coref_ui.views.inspect.view import RunView
from coref_ui.widgets import paging

_PAGE = 20


@dataclass
class _State:
    """The rule whose violations are listed, or "" for all."""

    rule: str = ""


def show(view: RunView) -> None:
    """A filter by rule, and one page of violations as cards."""
    found = view.violations
    both = (*found.unmet, *view.remaining.unmet)
    unmet = list({(item.rule, item.places): item for item in both}.values())
    if not len(found) and not unmet:
        subject, hint = f"{capitalised(view.run.scored.BEFORE)} break", "Switch on more rules"
        markup.message(
            f"{subject} none of the hard rules that are on. {hint} to provoke a conflict."
        )
        return
    counts = {name: len(pairs) for name, pairs in found.by_rule.items()}
    for item in unmet:
        counts[item.rule] = counts.get(item.rule, 0) + 1
    titles = {"": f"All rules ({len(found.pairs) + len(unmet):,})"} | {
        name: f"{name} ({count:,})" for name, count in counts.items()
    }
    left, right = st.columns([3, 2])
    state = session.part(_State)
    with left:
        rule = state.rule = inputs.select(
            "violated_rule",
            "Rule",
            titles,
            state.rule,
            format_func=titles.__getitem__,
            label_visibility="collapsed",
        )
    pairs = found.by_rule.get(rule, found.pairs[:0]) if rule else found.pairs
    unmet = [item for item in unmet if rule in ("", item.rule)]
    total = len(pairs) + len(unmet)
    with right.container(horizontal=True, vertical_alignment="center", wrap=False):
        start = paging.first_shown("violations", (view.opened.key, rule), total, _PAGE)
    cards = [_card(view, found.explain(i, j)) for i, j in pairs[start : start + _PAGE].tolist()]
    for item in unmet[max(0, start - len(pairs)) :][: _PAGE - len(cards)]:
        cards.append(_unmet_card(view, item))
    remark = "Every forbidden pair counts, so one wrong link between two large entities makes many."
    if len(found) > len(found.pairs):
        remark += f" Of {len(found):,}, the direct and the closest are listed."
    markup.cards("violations", node("p", remark, style="quiet") if total > _PAGE else None, *cards)


def _heading(*tags: str, repaired: bool) -> Node:
    state = node(
        "span", "repaired" if repaired else "remains", style="tag good" if repaired else "tag bad"
    )
    return node(
        "div",
        node("b", tags[0]),
        *(node("span", tag, style="tag") for tag in tags[1:]),
        state,
        style="heading",
    )


def _card(view: RunView, violation: Violation) -> Node:
    pair = violation.first, violation.second
    return node(
        "div",
        _heading(
            ", ".join(violation.rules),
            "direct" if violation.direct else "transitive",
            repaired=violation.repaired,
        ),
        node("p", violation.reason),
        *_sentences(view, pair),
        view.chain(violation.path),
        style="card violation",
        selects=view.ids(pair),
    )


def _unmet_card(view: RunView, unmet: Unmet) -> Node:
    if unmet.partner is None:
        heading = _heading(unmet.rule, "whole entity", repaired=unmet not in view.remaining.unmet)
    else:
        joined = view.run.after[unmet.mention] == view.run.after[unmet.partner]
        heading = _heading(unmet.rule, "broken tie", repaired=bool(joined))
    return node(
        "div",
        heading,
        node("p", unmet.reason),
        *_sentences(view, unmet.places),
        style="card violation",
        selects=view.ids(unmet.places),
    )


def _sentences(view: RunView, places: tuple[int, ...]) -> list[Node]:
    document, mentions = view.run.source, [view.run.mentions[place] for place in places]

    def mark(place: int, words: list[Node]) -> Node:
        return node("mark", *words, colour=colour(view.number_of[mentions[place].id]))

    return [
        node(
            "blockquote",
            node("small", f"Sentence {document.sentence_of(span[0]) + 1}"),
            *quote(document, span, mentions, mark),
        )
        for span in surroundings(document, mentions)
    ]
