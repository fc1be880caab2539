"""The part of the mention graph that is in focus, as a pyvis network."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from pyvis.network import Network

from coref_core.data.display import shortened
from coref_core.explain.decision import forbidding
from coref_core.explain.weights import edge_states
from coref_core.language.labels import label_of
from coref_core.language.wording import Wordings
from coref_ui.render.entity_numbers import colour
from coref_ui.views.inspect import graph_layout
from coref_ui.views.inspect.view import RunView

FOCUSES = ("Selection", "Passage", "Entity", "All")
LADDER_NODES = 16
MOST_NODES = 1000
_NEIGHBOURHOOD, _MOST_EDGES, _FORBIDDEN_EDGES, _TIED_NEIGHBOURS = 10, 4000, 3, 3

# Each state has its own dashes as well as its own colour.
EDGE_STYLES: dict[str, dict[str, Any]] = {
    "kept": {"color": "#2f83bd", "dashes": False},
    "cut": {"color": "#d98a00", "dashes": [9, 7]},
    "forbidden": {"color": "#d6334c", "dashes": [1, 6]},
    "tied": {"color": "#1f9d6b", "dashes": [16, 3]},
    "spare": {"color": "#8fb4cf", "dashes": [12, 4, 2, 4]},
    "rejected": {"color": "#9aa3ad", "dashes": [3, 4]},
}


class _Edge(NamedTuple):
    """A pair as it is drawn. A forbidden pair may have no score."""

    state: str
    score: float | None
    weight: float


def in_focus(view: RunView, focus: str, anchor: Sequence[int]) -> list[int]:
    run, size = view.run, view.run.graph.size
    anchor = anchor or [0]
    if focus == "Passage":
        start = max(0, min(anchor[-1] - LADDER_NODES // 2, size - LADDER_NODES))
        return list(range(start, min(size, start + LADDER_NODES)))
    if focus == "Selection":
        return _neighbourhood(view, anchor)
    related = np.isin(run.before, run.before[anchor]) | np.isin(run.after, run.after[anchor])
    places = np.flatnonzero(related) if focus == "Entity" else np.arange(size)
    return sorted(
        places[np.argsort(np.abs(places - anchor[-1]), kind="stable")[:MOST_NODES]].tolist()
    )


def _neighbourhood(view: RunView, anchor: Sequence[int]) -> list[int]:
    graph = view.run.graph
    chosen = dict.fromkeys([*anchor, *(step.end for step in view.path(anchor))])
    edges = np.concatenate([graph.edges_at(place) for place in chosen])
    for place in anchor:
        ties = view.run.ties.pairs[view.run.ties.edges_at(place)]
        partners = sorted((ties.sum(axis=1) - place).tolist(), key=lambda own: abs(own - place))
        chosen.update(dict.fromkeys(partners[:_TIED_NEIGHBOURS]))
    # Links first, then the rivals that came closest.
    for edge in edges[np.lexsort((-graph.strengths[edges], ~view.run.problem.positive[edges]))]:
        if len(chosen) >= _NEIGHBOURHOOD or graph.scores[edge] < 0.05:
            break
        chosen.update(dict.fromkeys(graph.pairs[edge].tolist()))
    return sorted(chosen)


def network(
    view: RunView, places: Sequence[int], least_score: float, anchor: Sequence[int]
) -> dict[str, Any]:
    """Nodes and edges as vis-network takes them."""
    run, detailed = view.run, len(places) <= LADDER_NODES
    net = Network(directed=True)  # Undirected edges are added in quadratic time.
    if detailed:
        positions = graph_layout.ladder(places, run.after)
        gutter = max(x for x, _ in positions.values()) + graph_layout.GUTTER
        captions = [(view.context(place), gutter, positions[place][1]) for place in places]
    else:
        positions, rings = graph_layout.rings(places, run.after)
        captions = [(_name(view, ring), x, y) for ring, x, y in rings if len(ring) >= 12]
    for number, (text, x, y) in enumerate(captions):
        net.add_node(f"caption{number}", text, shape="text", x=x, y=y, caption=True)
    for place in places:
        _add_mention(net, view, place, positions[place], detailed)

    # A ranker's weights are logits, which reach much further than probabilities.
    scale = 1 / max(1.0, run.problem.weights.max(initial=0))
    row = {place: row for row, place in enumerate(places)}
    for (i, j), edge in _edges(view, places, least_score, anchor).items():
        first, second = view.ids((i, j))
        sign = {"forbidden": "✕", "tied": "="}.get(edge.state)
        net.add_edge(
            first,
            second,
            id=f"{first} {second}",
            state=edge.state,
            width=2.5
            if sign
            else 0.8 + (6 if edge.weight > 0 else 3) * min(scale * abs(edge.weight), 0.6),
            weightLabel=sign or f"{edge.weight:+.2f}".replace("-", "−"),
            title=_tooltip(view, i, j, edge),
            arrows="",
            bend=_bend(row[j] - row[i], positions[i][0] == positions[j][0]) if detailed else 0,
            **EDGE_STYLES[edge.state],
        )
    return {"nodes": net.nodes, "edges": net.edges, "detailed": detailed, "styles": EDGE_STYLES}


def _add_mention(
    net: Network, view: RunView, place: int, position: tuple[float, float], detailed: bool
) -> None:
    mention, text = view.run.mentions[place], view.run.text(place)
    number = view.number_of[mention.id]
    sentence = view.run.source.sentence_of(mention.start) + 1
    entity = f"entity {number}" if number else "alone"
    net.add_node(
        mention.id,
        f"{shortened(text, 16)}{_subscript(number)}" if detailed else " ",
        shape="box" if detailed else "dot",
        color=colour(number) or "#9aa3ad",
        title=f"{shortened(text, 80)}\nsentence {sentence}, {entity}",
        x=position[0],
        y=position[1],
    )


def _tooltip(view: RunView, i: int, j: int, edge: _Edge) -> str:
    run, state = view.run, edge.state
    if state == "forbidden":
        state += " by " + ", ".join(rule.name for rule in forbidding(run, i, j))
    elif state == "tied" and (rule := run.tying(i, j)):
        state += f" by {rule.name}"
    score = (
        "no score" if edge.score is None else f"score {edge.score:.2f}, weight {edge.weight:+.2f}"
    )
    return f"{run.quoted(i)} and {run.quoted(j)}\n{score}\n{state}"


def _edges(
    view: RunView, places: Sequence[int], least_score: float, anchor: Sequence[int]
) -> dict[tuple[int, int], _Edge]:
    """The pairs to draw among `places`, the earlier mention first."""
    run, graph = view.run, view.run.graph
    shown = np.zeros(graph.size, dtype=bool)
    shown[list(places)] = True
    near = np.concatenate([graph.edges_at(place) for place in places])
    near = np.unique(
        near[shown[graph.pairs[near]].all(axis=1) & (graph.scores[near] >= least_score)]
    )
    # Spare pairs, which pass the threshold without being links, would bury the rest.
    spare = (run.problem.weights[near] > 0) & ~run.problem.positive[near]
    spare &= ~np.isin(near, run.solution.second_choices)
    near = near[~spare | np.isin(graph.anaphors[near], anchor)]
    near = near[np.argsort(-graph.scores[near], kind="stable")[:_MOST_EDGES]]

    violated = view.violations.pairs[shown[view.violations.pairs].all(axis=1)]
    listed = run.problem.cannot_link[shown[run.problem.cannot_link].all(axis=1)]
    detailed = len(places) <= LADDER_NODES
    extra = [
        violated[: _FORBIDDEN_EDGES if detailed else 12],
        listed[: _FORBIDDEN_EDGES * detailed],
    ]
    if len(anchor) == 2 and shown[anchor].all():
        extra.append(np.array([anchor]))
    pairs = np.vstack(extra)
    found = graph.find(pairs)
    unscored = pairs[(found < 0) & run.problem.forbids(pairs)]
    edges = dict.fromkeys(map(tuple, unscored.tolist()), _Edge("forbidden", None, 0.0))
    ties = run.ties.pairs[shown[run.ties.pairs].all(axis=1)]
    edges |= dict.fromkeys(map(tuple, ties.tolist()), _Edge("tied", None, 0.0))
    found = np.append(found, graph.find(ties))
    near = np.union1d(near, found[found >= 0])
    for edge, state in zip(near.tolist(), edge_states(run, near), strict=True):
        i, j = graph.pairs[edge].tolist()
        edges[i, j] = _Edge(state, float(graph.scores[edge]), float(run.problem.weights[edge]))
    return edges


def _bend(rows_apart: int, same_lane: bool) -> float:
    """Within a lane an edge must arch past the mentions between its ends."""
    if not same_lane:
        return 0.08
    return 0 if rows_apart == 1 else min(1.0, 0.3 + 1.4 / rows_apart)


def _subscript(number: int) -> str:
    return f" {number}".translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")) if number else ""


def _name(view: RunView, ring: Sequence[int]) -> str:
    run = view.run
    parse = None if run.scored.table is None else run.scored.table.analysis.parse
    label = label_of([run.mentions[place] for place in sorted(ring)], Wordings(run.source, parse))
    return shortened(label, len(ring) // 3 + 5)
