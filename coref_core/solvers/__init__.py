"""A graph and constraints in, a partition out."""

from coref_core.solvers import baselines, ilp, relax

SOLVERS = {
    solver.name: solver
    for solver in (
        ilp.ILP,
        relax.RELAX,
        ilp.ILP_ALL_PAIRS,
        baselines.CLOSURE,
        baselines.CLOSEST_FIRST,
        baselines.BEST_FIRST,
    )
}
