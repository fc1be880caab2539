"""The heaviest one-to-one map in a sparse table.

SciPy has this, but importing it takes longer than scoring a corpus. The tests compare the two.
"""

from collections.abc import Iterable
from heapq import heapify, heappop, heappush

Cell = tuple[int, int, float]


def heaviest_matching(cells: Iterable[Cell]) -> dict[int, int]:
    """A column for some of the rows. Rows and columns count from 0, and weights are positive.

    This is the Hungarian method: rows enter one by one, each along its cheapest augmenting path.
    Row r may also take the spare column -1 - r, which leaves it unmatched.
    """
    rows: dict[int, dict[int, float]] = {}
    for row, column, weight in cells:
        rows.setdefault(row, {-1 - row: 0.0})[column] = weight
    column_of: dict[int, int] = {}
    row_of: dict[int, int] = {}
    price: dict[int, float] = {}
    for first, weights in rows.items():
        waiting = [
            (price.get(c, 0.0) - weight, c in row_of, c, first) for c, weight in weights.items()
        ]
        heapify(waiting)
        reached: dict[int, tuple[float, int]] = {}
        while True:
            cost, _, column, row = heappop(waiting)
            if column in reached:
                continue
            reached[column] = cost, row
            if column not in row_of:
                break
            holder = row_of[column]
            base = cost + rows[holder][column] - price.get(column, 0.0)
            for other, weight in rows[holder].items():
                if other not in reached:
                    step = base + price.get(other, 0.0) - weight
                    heappush(waiting, (step, other in row_of, other, holder))
        for other, (own, _) in reached.items():
            price[other] = price.get(other, 0.0) + cost - own
        while True:
            row_of[column] = row = reached[column][1]
            column_of[row], column = column, column_of.get(row, column)
            if row == first:
                break
    return {row: column for row, column in column_of.items() if column >= 0}
