"""Solvers, which turn scored pairs and constraints into a partition of the mentions.

Start at `problem.py`: every solver takes a `Problem` and returns a `Solution`. They see only
arrays, in which a mention is a vertex and a scored pair is an edge. A partition is an array of
`labels`, with one label for each entity. `ilp.py`, `relax.py` and `baselines.py` declare the
solvers; the other modules are their parts.
"""

from coref_core.solvers import baselines, ilp, relax
from coref_core.solvers.problem import Solver
from coref_core.support.registry import Registry

SOLVERS = Registry[Solver](
    "solver",
    (
        ilp.ILP,
        relax.RELAX,
        ilp.ILP_ALL_PAIRS,
        baselines.CLOSURE,
        baselines.CLOSEST_FIRST,
        baselines.BEST_FIRST,
    ),
)
