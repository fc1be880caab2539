"""A table as markup, with bars. Whatever has examples is a button."""

import zlib

from coref_ui.render.nodes import Node, node
from coref_ui.render.table import Cell, Table, shown


def picks_of(table: Table, most_rows: int | None = None) -> dict[str, Cell]:
    """What the table's buttons open."""
    return {_pick(cell): cell for row in table.cells[:most_rows] for cell in row if cell.examples}


def _pick(cell: Cell) -> str:
    return f"x{zlib.crc32(cell.about.encode(errors='replace')):08x}{len(cell.examples)}"


def as_nodes(table: Table, picked: Cell | None = None, most_rows: int | None = None) -> list[Node]:
    """The table as markup, in which the `picked` cell stands out."""
    cells = table.cells
    longest = max((abs(float(row[at].value)) for row in cells for at in table.bars), default=0)
    styles = ["number" if table.is_numeric(at) else "" for at in range(len(table.header))]
    for at in table.bars:
        styles[at] = "barred"

    def content(cell: Cell, column: int) -> Node:
        text = shown(cell.value)
        parts = [node("span", text, hint=text if len(text) > 14 else "")]
        if column in table.bars:
            against = float(cell.value) < 0 or column != table.bars[0]
            share = abs(float(cell.value)) / (longest or 1)
            bar = node("span", style="bar" + (" against" if against else ""), share=round(share, 3))
            parts.append(node("span", bar, style="track"))
        if not cell.examples:
            return node("span", *parts, style="cell")
        style = "cell" + (" picked" if picked and picked.about == cell.about else "")
        return node("button", *parts, style=style, picks=_pick(cell))

    head = node("tr", *(node("th", t, style=s) for t, s in zip(table.header, styles, strict=True)))
    body = [
        node("tr", *(node("td", content(c, at), style=styles[at]) for at, c in enumerate(line)))
        for line in cells[:most_rows]
    ]
    remark = table.remark
    if len(body) < len(cells):
        remark += f" These are the first {len(body)} of {len(cells):,} rows; the CSV has all."
    return [
        node("h4", table.title),
        *([node("p", table.lead, style="outcome")] if table.lead else []),
        node("table", head if body else None, *body, style="findings"),
        node("p", remark, style="quiet remark"),
    ]
