"""Why the selected mention or pair ended as it did: the verdict first, and the reasons folded."""

from collections.abc import Callable, Sequence

import streamlit as st

from coref_core.data.display import counted, signed
from coref_core.data.graph import as_pairs
from coref_core.errors import CorefError
from coref_core.explain import program, why
from coref_core.explain.sentences import Sentence, capitalised
from coref_core.explain.violations import Violation
from coref_core.explain.weights import STATES
from coref_core.explain.what_if import describe_outcome, what_if
from coref_core.scorers.neural.second_pass import FROM_FIRST_PASS
from coref_core.scorers.protocol import Evidence
from coref_core.scorers.votes import ballot
from coref_ui.render.nodes import Node, node
from coref_ui.shell import jobs, markup
from coref_ui.views.inspect import program_panel
from coref_ui.views.inspect.view import RunView

_ANTECEDENTS, _TERMS = 8, 6
_WHAT_IF_AT_ONCE = 1000  # Mentions. In a longer document, solving again waits for a click.
_FIRST_READING = (
    "The model reads twice. First it asks how well the two fit, where 0 is as good as having no "
    "antecedent. Each line speaks for the pair or against it."
)
_SECOND_READING = "Then it looks at the entities so far; “that entity” is the earlier mention's."
_UNITS = {
    "log-odds": "These lines add up to the score in log-odds, where 0 is a score of 0.50.",
    "weight": "Each learned rule that fits the pair adds its weight.",
}


def verdict(view: RunView, places: Sequence[int]) -> None:
    """A sentence or two on one mention or a pair."""
    if len(places) == 1:
        said = why.placement(view.run, places[0])[:1]
    elif violation := view.violation(places):
        said = [_with_chips(view, violation), [_origin(view, violation)]]
    else:
        said = view.explanation(*places).outcome[: _sentences_in_verdict(view, places)]
    votes = ballot(view.run.source, *view.ids(places)) if len(places) == 2 else ""
    markup.cards(
        "verdict", view.prose(said), node("p", node("b", "Votes. "), votes) if votes else None
    )


def _sentences_in_verdict(view: RunView, places: Sequence[int]) -> int:
    """That of a pair which is together names the cause itself."""
    return 1 if view.explanation(*places).together else 2


def _with_chips(view: RunView, violation: Violation) -> Sentence:
    """The reason, in which the two mentions replace their quoted words."""
    said: Sentence = []
    rest = violation.reason
    ends = sorted(violation[:2], key=lambda place: rest.find(view.run.quoted(place)))
    for place in ends:
        before, quoted, after = rest.partition(view.run.quoted(place))
        if quoted:
            said, rest = [*said, before, place], after
    return [*said, rest]


def _origin(view: RunView, violation: Violation) -> str:
    if not violation.direct:
        said = f"A chain of {counted(len(violation.path), 'link')} had joined them."
    else:
        said = f"{capitalised(view.run.scored.BEFORE)} had joined them."
    return said if violation.repaired else f"{said} The solver leaves them so."


def details(view: RunView, places: Sequence[int]) -> None:
    """A mention's candidates. For a pair, the what-if and then the folds."""
    if len(places) == 1:
        _candidates(view, places[0])
        return
    run, (first, second) = view.run, places
    violation, at = view.violation(places), view.conflict_at(places)
    if not violation:
        _what_if(view, first, second)
    explanation = view.explanation(first, second)
    rest = explanation.outcome[0 if violation else _sentences_in_verdict(view, places) :]
    path = violation.path if violation else explanation.path
    if rest or len(path) > 1:
        chain = view.chain(path) if len(path) > 1 else None
        _fold(
            "outcome",
            f"Why they are {'together' if explanation.together else 'apart'}",
            lambda: markup.cards("why", view.prose(rest), chain),
        )
    _fold("score", _score_title(view, first, second), lambda: _score(view, explanation))
    if (violation or at is not None) and not program.obstacle(run):
        pair = places if violation or at is None else view.conflicts[at][:2]
        title = "This conflict as an integer program"
        _fold("program", title, lambda: program_panel.show(view, *pair))


def _fold(name: str, title: str, draw: Callable[[], None]) -> None:
    """What is folded is not worked out."""
    fold = st.expander(title, key=f"fold_{name}", on_change="rerun", type="compact")
    if fold.open:
        with fold:
            draw()


def _candidates(view: RunView, place: int) -> None:
    """A mention's candidate antecedents, best first."""
    ranked = why.antecedents(view.run, place)
    rows = [
        node(
            "tr",
            node("td", view.plain_chip(candidate.place)),
            node("td", node("small", view.context(candidate.place))),
            node("td", f"{candidate.score:.2f}", style="number"),
            node("td", candidate.state, hint=STATES),
            selects=view.ids((candidate.place, place)),
        )
        for candidate in ranked[:_ANTECEDENTS]
    ]
    opening = "No earlier mention was scored against it."
    if ranked:
        best = f"best {len(rows)} of its {len(ranked):,}" if len(ranked) > len(rows) else ""
        opening = f"{'The ' + best if best else 'Its'} candidates. Click one to ask about the pair."
    markup.cards(
        "antecedents",
        view.prose(why.placement(view.run, place)[1:]),
        _remark(opening),
        node("table", *rows, style="ranking"),
    )


def _what_if(view: RunView, first: int, second: int) -> None:
    """What forcing the opposite would do."""
    made = view.corrections.on(view.ids((first, second)))
    if made and made.corrections.pairs:  # The opposite would only contradict it.
        return
    run = view.run
    joined = bool(run.after[first] != run.after[second])
    title = f"What if they were forced {'together' if joined else 'apart'}?"
    if run.graph.size > _WHAT_IF_AT_ONCE and not st.toggle(title, key=f"what_if_{first}_{second}"):
        return
    try:
        outcome = jobs.result_of(
            "what_if",
            (run, first, second),
            lambda job: what_if(run, first, second, joined=joined, job=job),
            retry=False,
        )
        answer = view.prose(describe_outcome(run, outcome, joined=joined))
    except CorefError as error:
        answer = node("p", str(error), style="quiet")
    markup.cards("what_if", answer)


def _score_title(view: RunView, first: int, second: int) -> str:
    edge = view.run.graph.find(as_pairs([first, second]))[0]
    if edge < 0:
        return "Why the pair has no score"
    return f"Why the pair scores {view.run.graph.scores[edge]:.2f}"


def _score(view: RunView, explanation: why.Explanation) -> None:
    """The way from the score to the solver, and the terms behind the score."""
    parts, terms = [view.prose(explanation.score)], explanation.evidence
    if explanation.first_pass:
        parts += [_remark(_FIRST_READING), _evidence(explanation.first_pass, "a fit")]
        carried = sum(term.amount for term in terms if term.name in FROM_FIRST_PASS)
        terms = [term for term in terms if term.name not in FROM_FIRST_PASS]
        terms.append(Evidence("", "the first reading, of this pair and its rivals", carried))
    if explanation.unit:
        said = _UNITS.get(explanation.unit, "")
        parts.append(_remark(f"{_SECOND_READING} {said}" if explanation.first_pass else said))
        parts.append(_evidence(terms, explanation.unit))
    markup.cards("score", *parts)


def _remark(text: str) -> Node:
    return node("p", text, style="quiet remark")


def _evidence(terms: list[Evidence], unit: str) -> Node:
    """The largest terms behind a score, as a table with bars."""
    if not terms:
        return node("p", "No rule fires on it.")
    ordered = sorted(terms, key=lambda term: -abs(term.amount))
    shown, rest = ordered[:_TERMS], ordered[_TERMS:]
    if rest:
        shown.append(Evidence("", f"{len(rest)} smaller terms", sum(term.amount for term in rest)))
    reach = max(abs(term.amount) for term in shown) or 1

    def row(term: Evidence) -> Node:
        words: list[Node] = [term.detail]
        if unit == "weight" and term.name:
            words = [node("code", term.name), node("small", term.detail)]
        style = "bar" if term.amount > 0 else "bar against"
        return node(
            "tr",
            node("td", *words, hint=term.name),
            node("td", node("span", style=style, share=abs(term.amount) / reach), style="meter"),
            node("td", f"{term.amount:+.2f}", style="number"),
        )

    total = node("th", signed(sum(term.amount for term in terms)), style="number")
    footer = node("tr", node("th", f"Sum, as {unit}"), node("td"), total)
    return node("table", *map(row, shown), footer, style="ranking")
