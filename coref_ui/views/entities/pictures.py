"""The timeline and the network, each with the passages of what was picked in it."""

from typing import Any

import networkx as nx
from pyvis.network import Network

from coref_core.data.display import colour, counted, shortened
from coref_core.entities.cast import Cast
from coref_core.entities.network import APPEARS, SPEAKS, network_of, passages
from coref_ui.render import cast_pictures
from coref_ui.views.entities import lines
from coref_ui.views.entities.place import View

Data = dict[str, Any]

_SHOWN = 20


def _shown(cast: Cast, view: View) -> tuple[list[int], str]:
    kind = view.get("among", cast.leading_type)
    return cast.leading(min(view.get("count", _SHOWN), 100), kind), kind


def timeline(cast: Cast, view: View) -> Data:
    entities, kind = _shown(cast, view)
    data = {
        "svg": cast_pictures.timeline(cast, entities) if entities else None,
        "among": kind,
        "hasChapters": bool(cast.analysed.chapters),
    }
    entity, part = view.get("picked") or (None, 0)
    if entity not in entities or part >= len(cast.analysed.parts):
        return data
    start, end = list(cast.part_spans())[part]
    starts = cast.starts_of(entity)
    sentences = sorted(
        set(map(cast.source.sentence_of, starts[(start <= starts) & (starts < end)]))
    )
    spans = [cast.source.sentences[at] for at in lines.page_of(sentences, view)]
    return data | {
        "heading": f"{cast.profiles[entity].label} in {cast.analysed.parts[part].title}",
        "rows": [lines.passage(cast, span, [entity]) for span in spans],
        "total": len(sentences),
    }


def network(cast: Cast, view: View) -> Data:
    entities, kind = _shown(cast, view)
    link = SPEAKS if view.get("link") == SPEAKS else APPEARS
    graph = network_of(cast, entities, link)
    drawn = graph if view.get("edges") == "all" else cast_pictures.strongest(graph)
    places = cast_pictures.layout(cast_pictures.strongest(graph))
    data = {
        "svg": cast_pictures.network(drawn, places, cast.source.id) if entities else None,
        "among": kind,
        **_for_vis(drawn, places),
    }
    pair = tuple(view.get("picked") or ())
    if len(pair) != 2 or not graph.has_edge(*pair):
        return data
    spans = passages(cast, pair, link)[pair if link == SPEAKS else (min(pair), max(pair))]
    first, second = (cast.profiles[entity].label for entity in pair)
    return data | {
        "heading": f"{first} {'to' if link == SPEAKS else 'with'} {second}",
        "rows": [lines.passage(cast, span, pair) for span in lines.page_of(spans, view)],
        "total": len(spans),
    }


def _for_vis(graph: nx.Graph, places: cast_pictures.Places) -> Data:
    net = Network(directed=True)  # Undirected edges are added in quadratic time.
    for node, size in cast_pictures.radii(graph).items():
        (x, y), label = places[node], shortened(graph.nodes[node]["label"], 24)
        net.add_node(node, label, shape="dot", color=colour(node), size=size, x=x, y=y)
    for (a, b), width in cast_pictures.widths(graph).items():
        title, arrows = (
            counted(graph[a][b]["weight"], "passage"),
            "to" if graph.is_directed() else "",
        )
        net.add_edge(a, b, id=f"{a} {b}", width=width, title=title, arrows=arrows)
    return {"nodes": net.nodes, "edges": net.edges}
