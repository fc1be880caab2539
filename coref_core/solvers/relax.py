"""Relaxation labelling, after Sapena, Padró and Turmo 2010."""

from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from coref_core.data.graph import Floats, Ints, adjacency, components, rank_within, together
from coref_core.errors import CorefError
from coref_core.solvers.instance import Instance, summed
from coref_core.solvers.label_weights import Exact, LabelWeights, Sparse
from coref_core.solvers.merging import greedy, meet_needs
from coref_core.solvers.problem import (
    NAME,
    NOMINAL,
    PRONOUN,
    TRANSITIVITY,
    Objective,
    Problem,
    Solution,
    Solver,
    Trace,
)
from coref_core.support.job import Job
from coref_core.support.options import Option, Values

EXACT_UP_TO = 800
_EXACT_AT_MOST = 4000
_FORBIDDEN, _REQUIRED = -1.0, 10.0
_EVERY = range(2**31)

OPTIONS = (
    TRANSITIVITY,
    Option(
        name="pruning",
        label="Edges kept",
        help="Each mention keeps this many edges, half its most positive and half its most "
        "negative. 0 keeps all.",
        default=6,
        minimum=0,
        maximum=100,
        step=2,
    ),
    Option(
        name="reorder",
        label="Reorder",
        help="Take names first, then other nouns, then pronouns, instead of reading order.",
        default=False,
    ),
    Option(
        name="start",
        label="Start",
        help="An informed start, as published, favours a new entity for every mention but a "
        "pronoun. An anchored one also makes that certain where no earlier mention attracts it.",
        default="anchored",
        choices=("anchored", "informed", "random"),
    ),
    Option(
        name="seed",
        label="Seed",
        help="Seeds the random start.",
        default=0,
        minimum=0,
        maximum=2**31,
    ),
    Option(
        name="tolerance",
        label="Tolerance",
        help="Stop when no label weight changes by more than this.",
        default=0.001,
        minimum=0,
        maximum=0.1,
        step=0.0001,
    ),
    Option(
        name="iterations",
        label="Iteration limit",
        help="Stop after this many iterations in any case.",
        default=2000,
        minimum=1,
        maximum=20000,
    ),
    Option(
        name="form",
        label="Form",
        help="The exact form weighs every label for every mention; the sparse form only the "
        f"strongest few. Auto is exact up to {EXACT_UP_TO} mentions.",
        default="auto",
        choices=("auto", "exact", "sparse"),
    ),
)


def solving_order(problem: Problem, options: Values) -> Ints:
    """The vertices in the order in which relaxation numbers them."""
    if not options["reorder"]:
        return np.arange(problem.size)
    return np.concatenate([np.flatnonzero(problem.kinds == k) for k in (NAME, NOMINAL, PRONOUN)])


def _pruned(problem: Problem, options: Values) -> tuple[Ints, Floats]:
    """The edges that are left after pruning."""
    unscored, soft_weights = problem.unscored()
    pairs, weights = summed(
        problem.size,
        np.vstack([problem.graph.pairs, unscored]),
        np.concatenate([problem.weights, soft_weights]),
    )
    if options["pruning"]:
        earlier, later = np.sort(np.argsort(solving_order(problem, options))[pairs]).T
        # A forbidden pair must not use up a place among the positive edges.
        allowed = np.where(problem.forbids(pairs), np.minimum(weights, 0), weights)
        half = max(1, options["pruning"] // 2)
        kept = (rank_within(later, allowed, earlier) < half) & (allowed > 0)
        kept |= (rank_within(later, -weights, earlier) < half) & (weights < 0)
        pairs, weights = pairs[kept], weights[kept]
    return pairs, weights


def directed_edges(problem: Problem, options: Values) -> csr_array:
    """The weight of each earlier vertex on each later one, in solving order.

    Constraints enter as heavy weights.
    """
    return _directed(problem, options, *_pruned(problem, options))


def _directed(problem: Problem, options: Values, pairs: Ints, weights: Floats) -> csr_array:
    wished = np.vstack([problem.graph.pairs[problem.positive], problem.cannot_link])
    forbidden = np.unique(wished[problem.forbids(wished)], axis=0)
    allowed = ~problem.forbids(pairs)
    ends = np.vstack([pairs[allowed], forbidden, problem.must_link])
    values = np.concatenate(
        [
            weights[allowed],
            np.full(len(forbidden), _FORBIDDEN),
            np.full(len(problem.must_link), _REQUIRED),
        ]
    )
    places = np.argsort(solving_order(problem, options))
    return adjacency(problem.size, np.sort(places[ends])[:, ::-1], values)


def relax(
    problem: Problem,
    options: Values,
    job: Job,
    watch: Sequence[int] = (),
    at: Container[int] = _EVERY,
) -> Solution:
    """The published algorithm, in which constraints are only weights.

    The trace has the weights of the vertices in `watch`: `at` those iterations, and at the end.
    """
    return _relax(problem, directed_edges(problem, options), options, job, watch, at)


def _relax(
    problem: Problem,
    edges: csr_array,
    options: Values,
    job: Job,
    watch: Sequence[int] = (),
    at: Container[int] = (),
) -> Solution:
    """Bring the label weights to rest, stretch by stretch. `edges` is (vertices, vertices)."""
    if problem.size == 0:
        return Solution(np.zeros(0, dtype=np.int64), "converged")
    exact = options["form"] == "exact" or (
        options["form"] == "auto" and problem.size <= EXACT_UP_TO
    )
    if exact and problem.size > _EXACT_AT_MOST:
        raise CorefError(
            f"The exact form takes at most {_EXACT_AT_MOST:,} mentions, and there are "
            f"{problem.size:,}. Set the option form to sparse."
        )
    order = solving_order(problem, options)
    places = np.argsort(order)
    random = np.random.default_rng(options["seed"]) if options["start"] == "random" else None
    pronouns = problem.kinds[order] == PRONOUN
    state: LabelWeights = (
        Exact(edges, pronouns, random, options["start"] == "anchored")
        if exact
        else Sparse(edges, pronouns, random)
    )

    endings, changes, weights = set(), np.zeros(0), dict[int, Floats]()
    for stretch in state.stretches:
        watched = {vertex: places[vertex] for vertex in watch if places[vertex] in stretch}
        # A slow stretch must leave time for those after it.
        share = min(1.0, 3 * len(stretch) / (problem.size - stretch.start))
        ending, course = _settle(
            state, stretch, watched, at, options, job.within(share * job.seconds_left), problem.size
        )
        endings.add(ending)
        if (watched or not watch) and len(course.changes) > len(changes):
            changes = course.changes
        weights |= {vertex: rows[:, places] for vertex, rows in course.weights.items()}
    status = next(s for s in ("time_limit", "iteration_limit", "converged") if s in endings)
    return Solution(order[state.labels()][places], status, trace=Trace(changes, weights))


def _settle(
    state: LabelWeights,
    stretch: range,
    watched: dict[int, int],
    at: Container[int],
    options: Values,
    job: Job,
    size: int,
) -> tuple[str, Trace]:
    """Iterate on one stretch until it converges or a limit is reached, and say which."""
    history: dict[int, list[Floats]] = {vertex: [] for vertex in watched}
    changes, ending = [], "iteration_limit"
    for iteration in range(options["iterations"]):
        if iteration in at:
            for vertex, place in watched.items():
                history[vertex].append(state.row(place))
        changes.append(state.step(stretch))
        if changes[-1] <= options["tolerance"]:
            ending = "converged"
            break
        if job.seconds_left == 0:
            ending = "time_limit"
            break
        job.report(
            "Relaxing", (stretch.start + len(stretch) * iteration / options["iterations"]) / size
        )
    weights = {v: np.array([*history[v], state.row(place)]) for v, place in watched.items()}
    return ending, Trace(np.array(changes), weights)


def _solve(problem: Problem, options: Values, job: Job) -> Solution:
    pruned = _pruned(problem, options)
    solution = _relax(problem, _directed(problem, options, *pruned), options, job)
    same_label = np.column_stack([np.arange(problem.size), solution.labels + problem.size])
    labels = components(2 * problem.size, np.vstack([same_label, problem.must_link]))[
        : problem.size
    ]
    if options["transitivity"]:
        labels = _repair(problem, *pruned, labels)
    return replace(solution, labels=labels, relaxed=solution.labels)


def _repair(problem: Problem, pairs: Ints, weights: Floats, labels: Ints) -> Ints:
    """Rebuild each entity that still breaks a constraint from its own edges, strongest first."""
    inside = together(labels, pairs) & (weights > 0)
    instance = Instance.of(problem, pairs[inside], weights[inside])
    broken = np.isin(labels, problem.broken_in(labels))
    pieces = np.where(broken, problem.size + components(problem.size, problem.must_link), labels)
    _, pieces = np.unique(pieces, return_inverse=True)
    labels = greedy(instance.mapped(pieces))[0][pieces]
    unmet = [need for need in problem.needs if not need.is_met(labels)]
    return (
        meet_needs(instance.with_needs(problem, unmet, np.arange(problem.size)), labels)
        if unmet
        else labels
    )


RELAX = Solver(
    name="relax",
    help="Lets each mention drift to the entity that its neighbours support "
    "(Sapena, Padró and Turmo 2010), then repairs any violation that is left.",
    solve=_solve,
    objective=lambda problem, options: Objective(*_pruned(problem, options)),
    options=OPTIONS,
)
