"""A cast's timeline and network, as SVG."""

import math
from collections.abc import Sequence

import networkx as nx
import numpy as np
from lxml import etree

from coref_core.data.display import colour, counted, shortened
from coref_core.drawing.svg import Element, add, picture
from coref_core.entities.cast import Cast

_LABELS, _HEADINGS, _ROW, _WIDTH, _HEIGHT = 170, 110, 24, 760, 560
_EDGES_OF_A_NODE = 3

Places = dict[int, tuple[float, float]]


def _picture(width: float, height: float, title: str) -> Element:
    """Its text takes the colour of the page that it is on, and is black in a file."""
    root = picture(width, height, title)
    root.attrib.update({"font-size": "13", "fill": "currentColor"})
    return root


def timeline(cast: Cast, entities: Sequence[int]) -> str:
    """A row for each entity and a column for each part. A dot's area is its share of mentions."""
    parts, counts = cast.analysed.parts, {number: cast.timeline(number) for number in entities}
    step = min(60.0, max(16.0, 0.6 * _WIDTH / max(len(parts), 1)))
    root = _picture(
        _LABELS + step * len(parts) + 90,
        _HEADINGS + _ROW * len(entities) + 10,
        f"Mentions of each entity in each part of {cast.source.id}",
    )
    for column, part in enumerate(parts):
        place = f"translate({_LABELS + step * (column + 0.5):.1f} {_HEADINGS - 6}) rotate(-45)"
        add(root, "text", shortened(part.title, 22), transform=place, font_size=11)
    most = max((stretches.max() for stretches in counts.values()), default=1)
    for row, (number, stretches) in enumerate(counts.items()):
        y, label = _HEADINGS + _ROW * (row + 0.5), cast.profiles[number].label
        end = _LABELS + step * len(parts)
        add(root, "text", shortened(label, 24), x=_LABELS - 8, y=y + 4, text_anchor="end")
        add(root, "line", x1=_LABELS, x2=end, y1=y, y2=y, stroke="#8b949e", stroke_opacity=0.3)
        add(root, "text", f"{stretches.sum():,}", x=end + 8, y=y + 4, font_size=11)
        for column in np.flatnonzero(stretches).tolist():
            radius = max(2.0, _ROW * 0.55 * math.sqrt(stretches[column] / most))
            x = _LABELS + step * (column + 0.5)
            dot = add(root, "circle", cx=x, cy=y, r=radius, fill=colour(number))
            dot.attrib.update({"data-entity": str(number), "data-part": str(column)})
            count = counted(int(stretches[column]), "mention")
            add(dot, "title", f"{label}, {parts[column].title}: {count}")
    return str(etree.tostring(root, encoding="unicode"))


def strongest(graph: nx.Graph) -> nx.Graph:
    """The graph with only each node's heaviest edges, as in a book nearly all people meet."""
    kept = graph.__class__()
    kept.add_nodes_from(graph.nodes(data=True))
    for node in graph:
        edges = [edge for edge in graph.edges(data=True) if node in edge[:2]]
        kept.add_edges_from(sorted(edges, key=lambda e: -e[2]["weight"])[:_EDGES_OF_A_NODE])
    return kept


def layout(graph: nx.Graph) -> Places:
    """Place the nodes by distances along the edges. Those without one stand in a row below."""
    linked = nx.Graph(graph.edges)
    # Parts that no edge joins would be put far apart, and squeeze each other to a point.
    firsts = [min(part) for part in nx.connected_components(linked)]
    nx.add_path(linked, firsts)
    found = nx.kamada_kawai_layout(linked) if linked else {}
    places = {n: (float(x) * _WIDTH / 2, float(y) * _HEIGHT / 2) for n, (x, y) in found.items()}
    for at, node in enumerate(node for node in graph if node not in places):
        row, column = divmod(at, 6)
        places[node] = (column - 2.5) * _WIDTH / 5, (_HEIGHT / 2 if found else 0) + 70 * (row + 1)
    return places


def radii(graph: nx.Graph) -> dict[int, float]:
    counts = dict(graph.nodes(data="mentions"))
    return {
        node: 6 + 20 * math.sqrt(count / max(counts.values())) for node, count in counts.items()
    }


def widths(graph: nx.Graph) -> dict[tuple[int, int], float]:
    weights = {(a, b): weight for a, b, weight in graph.edges(data="weight")}
    return {pair: 1 + 7 * weight / max(weights.values()) for pair, weight in weights.items()}


def network(graph: nx.Graph, places: Places, title: str) -> str:
    corners = np.array([*places.values()] or [(0.0, 0.0)])
    origin, size = corners.min(axis=0) - (90, 40), np.ptp(corners, axis=0) + np.array([180, 100])
    root, sizes = _picture(size[0], size[1], title), radii(graph)
    at = {node: np.array(place) - origin for node, place in places.items()}
    box = {"viewBox": "0 0 10 10", "markerWidth": 12, "markerHeight": 12, "refX": 8, "refY": 5}
    arrow = add(root, "marker", "", id="arrow", orient="auto", markerUnits="userSpaceOnUse", **box)
    add(arrow, "path", d="M0 0L10 5L0 10z", fill="#8b949e")
    for (a, b), width in widths(graph).items():
        along = (at[b] - at[a]) / (np.linalg.norm(at[b] - at[a]) or 1)
        aside = 5 * graph.is_directed() * np.array([-along[1], along[0]])
        (x1, y1), (x2, y2) = at[a] + aside, at[b] + aside - along * (sizes[b] + 3)
        line = add(root, "line", x1=x1, y1=y1, x2=x2, y2=y2, stroke_width=width)
        line.attrib.update({"stroke": "#8b949e", "stroke-opacity": "0.6"})
        if graph.is_directed():
            line.set("marker-end", "url(#arrow)")
        add(line, "title", counted(graph[a][b]["weight"], "passage"))
    for node, (x, y) in at.items():
        add(root, "circle", cx=x, cy=y, r=sizes[node], fill=colour(node))
        label = shortened(graph.nodes[node]["label"], 24)
        add(root, "text", label, x=x, y=y + sizes[node] + 15, text_anchor="middle")
    return str(etree.tostring(root, encoding="unicode"))
