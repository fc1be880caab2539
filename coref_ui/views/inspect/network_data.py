"""The network of a whole text, built with pyvis."""

from typing import Any

import pyvis.network

from coref_core.data.display import colour
from coref_core.drawing.network import CAPTION_SIZE, NAME_SIZE, Bond, Disc, Network
from coref_core.drawing.svg import LINES, PILL_SIZE, RULED, THEMED


def network_data(network: Network) -> dict[str, Any]:
    """Nodes and edges as vis-network takes them, with neutral colours named for the theme."""
    net = pyvis.network.Network(directed=True)
    for disc in network.discs:
        _add_disc(net, disc, network)
    for bond in network.bonds:
        _add_bond(net, bond)
    return {
        "nodes": net.nodes,
        "edges": net.edges,
        "width": network.width,
        "height": network.height,
    }


def _add_disc(net: pyvis.network.Network, disc: Disc, network: Network) -> None:
    """The disc, its dots, and its name and caption, which are nodes of their own."""
    id, (x, y), shade = f"entity {disc.key}", disc.centre, colour(disc.number) or RULED
    rim = {"rim": "red", "borderWidth": 3} if disc.is_violated else {"rim": shade}
    net.add_node(
        id, x=x, y=y, size=disc.radius, colour=shade, selects=disc.selects, hint=disc.hint, **rim
    )
    dot = {"size": network.dot_radius, "borderWidth": 0, "disc": id, "isDot": True}
    for mention, number, (dot_x, dot_y) in network.dots(disc):
        net.add_node(f"dot {mention}", x=dot_x, y=dot_y, colour=colour(number) or RULED, **dot)
    text = {"shape": "text", "x": x, "disc": id}
    for row, line in enumerate(disc.name):
        net.add_node(
            f"name {row} of {id}", line or " ", y=disc.line_y(row), textSize=NAME_SIZE, **text
        )
    text |= {"y": disc.line_y(len(disc.name)), "ink": "red" if disc.is_violated else "quiet"}
    net.add_node(f"caption of {id}", disc.caption, textSize=CAPTION_SIZE, **text)


def _add_bond(net: pyvis.network.Network, bond: Bond) -> None:
    line = LINES[bond.kind]
    # It ends short of the names, on points of its own.
    ends = {
        f"{side} {bond.first} {bond.second}": point
        for side, point in (("start", bond.start), ("end", bond.end))
    }
    for id, (x, y) in ends.items():
        net.add_node(
            id, x=x, y=y, size=0.1, borderWidth=0, colour=RULED, disc=f"entity {bond.first}"
        )
    net.add_edge(
        *ends,
        colour=_themed(bond.kind),
        width=line.width,
        dashes=line.dashes != "none" and list(map(int, line.dashes.split())),
        arrows="to" if bond.kind == "moved" else "",
        selects=bond.tags[0].selects,
        hint=" ".join(tag.hint for tag in bond.tags),
    )
    for tag in bond.tags:
        if tag.centre:
            net.add_node(
                f"{tag.kind} {bond.first} {bond.second}",
                tag.label,
                shape="box",
                x=tag.centre[0],
                y=tag.centre[1],
                colour=_themed(tag.kind),
                ink="red" if tag.kind == "forbidden" else "ink",
                textSize=PILL_SIZE,
                selects=tag.selects,
                hint=tag.hint,
            )


def _themed(kind: str) -> str:
    shade = LINES[kind].colour or RULED
    return THEMED.get(shade, shade)
