"""The Why tab: a mention's antecedents, or the story of a pair."""

import streamlit as st

from coref_core.errors import CorefError
from coref_core.explain import why
from coref_core.explain.decision import why_tied
from coref_core.explain.weights import STATES
from coref_core.explain.what_if import describe_outcome, what_if
from coref_core.scorers.classic import Evidence
from coref_ui.render.nodes import Node, node
from coref_ui.shell import jobs, markup, selection, session
from coref_ui.views.inspect.view import RunView

_ANTECEDENTS, _TERMS = 12, 7
_WHAT_IF_AT_ONCE = 1000  # Mentions. In a longer document, solving again waits for a click.


def show(view: RunView) -> None:
    selected = selection.places(view.run.places)
    if len(selected) == 2:
        _pair(view, *selected)
    elif selected:
        _mention(view, selected[0])
    else:
        markup.message(
            "Click a mention for its antecedents. Shift-click a second to ask about the pair."
        )


def _mention(view: RunView, place: int) -> None:
    """A mention's antecedents, best first, and the way to pair it with another."""
    ranked = why.antecedents(view.run, place)
    rows = [
        node(
            "tr",
            node("td", view.chip(candidate.place)),
            node("td", node("small", view.context(candidate.place))),
            node("td", node("span", style="bar", share=candidate.score), style="meter"),
            node("td", view.run.scored.weighing.shown(candidate.strength), style="number"),
            node("td", candidate.state),
            selects=view.ids((candidate.place, place)),
        )
        for candidate in ranked[:_ANTECEDENTS]
    ]
    opening = (
        f" has {len(ranked)} scored antecedent{'s' * (len(ranked) > 1)}, best first. "
        "Click a row to ask about that pair."
        if ranked
        else " has no scored antecedent."
    )
    markup.cards(
        "antecedents",
        view.prose([*why_tied(view.run, place), [place, opening]]),
        node("table", *rows, style="ranking"),
        node("p", STATES, style="quiet") if rows else None,
    )
    if session.current().selection.pairing:
        markup.message("Now click the other mention, in the text.")
    else:
        st.button(
            "Pair it with the next mention I click",
            on_click=selection.await_second,
            help="The same as shift-clicking.",
        )


def _pair(view: RunView, first: int, second: int) -> None:
    """Why a pair is together or apart, and what forcing the opposite would do."""
    explanation = view.explanation(first, second)
    markup.cards(
        "why",
        node("h4", "Why together" if explanation.together else "Why apart"),
        view.prose(explanation.outcome),
        view.chain(explanation.path) if explanation.path else None,
        node("h4", "Their score"),
        view.prose(explanation.score),
        _evidence(explanation.evidence, explanation.unit) if explanation.unit else None,
        *_first_pass(explanation.first_pass),
    )
    joined = not explanation.together
    title = f"What if they were forced {'together' if joined else 'apart'}?"
    if view.run.graph.size > _WHAT_IF_AT_ONCE and not st.toggle(
        title, key=f"what_if_{first}_{second}"
    ):
        return
    run = view.run
    try:
        outcome = jobs.result_of(
            "what_if",
            (run, first, second),
            lambda job: what_if(run, first, second, joined=joined, job=job),
        )
        answer = view.prose(describe_outcome(run, outcome, joined=joined))
    except CorefError as error:
        answer = node("p", str(error))
    markup.cards("what_if", node("h4", title), answer)


def _first_pass(terms: list[Evidence]) -> list[Node]:
    if not terms:
        return []
    return [
        node("h4", "The first pass's rating"),
        node(
            "p",
            "A network first rates each candidate; having no antecedent rates 0. A second one "
            "turns those ratings into the score above. Each term is what an input adds, "
            "compared with its average in training.",
            style="quiet",
        ),
        _evidence(terms, "a rating"),
    ]


def _evidence(terms: list[Evidence], unit: str) -> Node:
    """The largest terms behind a score, as a table with bars."""
    if not terms:
        return node("p", "No rule fires on it.")
    ordered = sorted(terms, key=lambda term: -abs(term.amount))
    shown, rest = ordered[:_TERMS], ordered[_TERMS:]
    if rest:
        shown.append(Evidence("", f"{len(rest)} smaller terms", sum(term.amount for term in rest)))
    reach = max(abs(term.amount) for term in shown) or 1
    rows = [
        node(
            "tr",
            node(
                "td",
                *(
                    (term.detail,)
                    if unit != "weight" or not term.name
                    else (node("code", term.name), node("small", term.detail))
                ),
                hint=term.name,
            ),
            node(
                "td",
                node(
                    "span",
                    style="bar" if term.amount > 0 else "bar against",
                    share=abs(term.amount) / reach,
                ),
                style="meter",
            ),
            node("td", f"{term.amount:+.2f}", style="number"),
        )
        for term in shown
    ]
    total = node(
        "tr",
        node("th", f"Sum, as {unit}"),
        node("td"),
        node("th", f"{sum(t.amount for t in terms):+.2f}", style="number"),
    )
    return node("table", *rows, total, style="ranking")
