"""The tab Conflicts: what is wrong with the links or, if nothing is, the closest calls."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from coref_core.data.display import colour, counted
from coref_core.explain.closest import Call, closest_calls
from coref_core.explain.sentences import capitalised
from coref_core.explain.violations import Unmet
from coref_core.rules import label_of
from coref_ui.render.nodes import Node, node
from coref_ui.render.quotes import quote, surroundings
from coref_ui.shell import inputs, markup, session
from coref_ui.views.inspect.view import RunView
from coref_ui.widgets import paging

_PAGE, _CALLS, _LONGEST_CHAIN = 12, 12, 8
_CONFLICTS, _VIOLATIONS, _MISSING, _CLOSEST = (
    "Conflicts",
    "Every violation",
    "Missing links",
    "Closest calls",
)
_REMARKS = {
    _CONFLICTS: "A conflict is one place where the links go wrong. Click it to see the repairs.",
    _VIOLATIONS: "A violation is a forbidden pair in one entity, so one wrong link can make many.",
    _MISSING: "A rule calls for these links, and the scores did not make them.",
    _CLOSEST: "The decisions that would cost least to reverse, the closest first.",
}

Item = Sequence[int] | Unmet | Call


@dataclass
class _State:
    """The list that is shown, and the rule that narrows it, or "" for all."""

    listed: str = _CONFLICTS
    rule: str = ""


def show(view: RunView) -> None:
    """A choice of the list, a filter by rule, and one page of cards."""
    state, found = session.part(_State), view.violations
    both = (*found.unmet, *view.remaining.unmet)
    unmet = list({(item.rule, item.places): item for item in both}.values())
    counts = {_CONFLICTS: len(view.conflicts), _VIOLATIONS: len(found), _MISSING: len(unmet)}
    titles = {name: f"{name} ({count:,})" for name, count in counts.items() if count}
    titles[_CLOSEST] = _CLOSEST
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = inputs.segments(
            "conflicts_listed",
            "List",
            titles,
            state.listed,
            format_func=titles.__getitem__,
            label_visibility="collapsed",
        )
        if state.listed in titles or shown != next(iter(titles)):  # Else it only stands in.
            state.listed = shown
        items, rule = _narrowed(_lists(view, shown, unmet), state)
        start = paging.first_shown("violations", (view.opened.key, shown, rule), len(items), _PAGE)
    remark = _REMARKS[shown] if len(items) else "No decision was open to the solver."
    if shown == _VIOLATIONS and len(found) > len(found.pairs):
        remark += " Only the direct and the closest are listed."
    cards = (_card(view, item) for item in items[start : start + _PAGE])
    markup.cards(
        "violations", node("p", remark, style="quiet remark"), node("div", *cards, style="grid")
    )


def _lists(view: RunView, shown: str, unmet: list[Unmet]) -> dict[str, Sequence[Item]]:
    """What is listed, by rule. All of it is under ""."""
    if shown == _CLOSEST:
        return {"": closest_calls(view.run, _CALLS)}
    if shown == _VIOLATIONS:
        by_rule = {"": view.violations.pairs} | view.violations.by_rule
        return {rule: pairs.tolist() for rule, pairs in by_rule.items()}
    lists: dict[str, list[Item]] = {"": []}
    if shown == _MISSING:
        for item in unmet:
            for rule in ("", item.rule):
                lists.setdefault(rule, []).append(item)
    else:
        for conflict in view.conflicts:
            for rule in ("", *conflict.rules):
                lists.setdefault(rule, []).append((conflict.first, conflict.second))
    return dict(lists)


def _narrowed(lists: dict[str, Sequence[Item]], state: _State) -> tuple[Sequence[Item], str]:
    """Offer a filter if there are several rules to choose from."""
    if len(lists) <= 2:
        return lists[""], ""
    titles = {rule: f"{label_of(rule)} ({len(items):,})" for rule, items in lists.items()}
    titles[""] = "All rules"
    state.rule = inputs.select(
        "violated_rule",
        "Rule",
        titles,
        state.rule,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        width=260,
    )
    return lists[state.rule], state.rule


def _card(view: RunView, item: Item) -> Node:
    places: Sequence[int]
    chain = None
    if isinstance(item, Call):
        places = item.first, item.second
        words = (view.plain_chip(part) if isinstance(part, int) else part for part in item.words)
        lines = [node("p", *words, ".")]
    elif isinstance(item, Unmet):
        places, after = item.places, view.run.after
        if item.partner is None:
            is_mended = item not in view.remaining.unmet
        else:
            is_mended = bool(after[item.mention] == after[item.partner])
        lines = [_heading([item.rule], is_mended=is_mended), node("p", item.reason)]
    else:
        places, violation = item, view.violations.explain(*item)
        lines = [
            _heading(violation.rules, is_mended=violation.repaired),
            node("p", violation.reason),
        ]
        chain = node("p", f"Joined by {counted(len(violation.path), 'link')}.", style="quiet")
        if len(violation.path) <= _LONGEST_CHAIN:
            chain = view.chain(violation.path)
    quotes = _sentences(view, places)
    return node("div", *lines, *quotes, chain, style="card violation", selects=view.ids(places))


def _heading(rules: Sequence[str], *, is_mended: bool) -> Node:
    state = node(
        "span", "mended" if is_mended else "remains", style="tag good" if is_mended else "tag bad"
    )
    return node(
        "div", node("b", capitalised(", ".join(map(label_of, rules)))), state, style="heading"
    )


def _sentences(view: RunView, places: Sequence[int]) -> list[Node]:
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
