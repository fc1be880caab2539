"""The verdict on a student's answer. It gives no solution away."""

from coref_core.data.graph import Ints
from coref_core.explain.exercise import judge
from coref_core.rules import label_of
from coref_ui.render.nodes import Node, node
from coref_ui.shell import jobs, markup
from coref_ui.views.inspect.view import RunView

_FAULTS = 4


def verdict(view: RunView, labels: Ints) -> None:
    """Which constraints `labels` (mentions,) break, and how far they are from the optimum."""
    run = view.run
    judged = jobs.result_of("judge", (run, labels.tobytes()), lambda job: judge(run, labels, job))
    faults = []
    for first, second in judged.broken.pairs[:_FAULTS].tolist():
        violation = judged.broken.explain(first, second)
        faults.append(_fault(view, violation.rules[0], violation.reason, (first, second)))
    for unmet in judged.missing[: _FAULTS - len(faults)]:
        faults.append(_fault(view, unmet.rule, unmet.reason, unmet.places))
    rest = len(judged.broken) + len(judged.missing) - len(faults)
    markup.cards(
        "judgement",
        node(
            "div",
            node("p", node("b", judged.verdict()), " ", judged.distance()),
            *faults,
            node("p", f"And {rest:,} more.", style="quiet") if rest else None,
            style="outcome good" if judged.is_optimal else "outcome bad",
            attributes={"role": "status"},
        ),
    )


def _fault(view: RunView, rule: str, reason: str, places: tuple[int, ...]) -> Node:
    tag = node("span", label_of(rule), style="tag")
    return node("p", tag, " ", reason, style="remark", selects=view.ids(places))
