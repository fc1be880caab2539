"""A toy document's integer program, written out and built on demand."""

from itertools import combinations
from math import comb
from typing import NamedTuple

from coref_core.data.graph import Ints
from coref_core.explain import inequalities
from coref_core.explain.inequalities import Row
from coref_core.solvers.instance import Instance
from coref_ui.views.learn.toy_document import Pair, ToyDocument

_STRUT = r"\rule[-0.62em]{0pt}{1.72em}"  # Keeps rows level, whether they are boxed or not.


class Round(NamedTuple):
    """The best solution under the rows so far, and the rows that it breaks."""

    cut: list[Pair]
    labels: Ints
    added: list[Row[Pair]]


def latex(row: Row[Pair]) -> str:
    left = "+".join(map(variable, row.plus)) + "".join(f"-{variable(p)}" for p in row.minus)
    return rf"{left}\le {row.bound}"


def variable(pair: Pair) -> str:
    return f"x_{{{pair[0] + 1}{pair[1] + 1}}}"


def joined_in(labels: Ints) -> set[Pair]:
    return {(i, j) for i, j in combinations(range(len(labels)), 2) if labels[i] == labels[j]}


def triangle(i: int, j: int, k: int) -> list[Row[Pair]]:
    ij, jk, ik = (i, j), (j, k), (i, k)
    return [Row((ij, jk), (ik,), 1), Row((ik, jk), (ij,), 1), Row((ij, ik), (jk,), 1)]


def textbook_rows(mentions: int) -> int:
    return 3 * comb(mentions, 3)


def objective(toy: ToyDocument) -> str:
    terms = "+".join(rf"{toy.scores[pair]:.2f}\,{variable(pair)}" for pair in toy.links)
    return rf"\max\;{terms or 0}"


def typeset(toy: ToyDocument, labels: Ints) -> str:
    """The textbook model in LaTeX. A box marks each constraint that is tight at `labels`."""
    joined = joined_in(labels)
    fixed = [rf"\boxed{{{variable(pair)}=0}}" for pair in sorted(toy.forbidden)]
    triangles = [
        [rf"\boxed{{{latex(row)}}}" if row.binds(joined) else latex(row) for row in rows]
        for rows in (triangle(*triple) for triple in combinations(range(toy.size), 3))
    ]
    head = rf"{objective(toy)}\quad\allowbreak\text{{with}}\quad " + r",\;".join(fixed)
    # An array for each column, so that a narrow screen can put one below the others.
    columns = (
        r"\begin{array}{c}" + r"\\".join(row + _STRUT for row in column) + r"\end{array}"
        for column in zip(*triangles, strict=True)
    )
    return rf"{head}\\[4pt]" + r"\allowbreak".join(columns)


def on_demand(toy: ToyDocument) -> list[Round]:
    """With the working solver's search for broken inequalities. The last round adds none."""
    problem = toy.problem
    instance = Instance.of(
        problem, problem.graph.pairs[problem.positive], problem.graph.scores[problem.positive]
    )
    pairs = [(i, j) for i, j in instance.pairs.tolist()]
    return [
        Round(
            [pair for pair, stays in zip(pairs, taken, strict=True) if not stays],
            labels,
            [Row(tuple(pairs[link] for link in row.plus), (), row.bound) for row in added],
        )
        for taken, labels, added in inequalities.on_demand(instance, instance.pairs, instance.gains)
    ]
