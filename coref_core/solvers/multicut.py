"""The best consistent partition of a whole problem, one conflicted region at a time."""

from dataclasses import replace

import numpy as np

from coref_core.data.graph import Floats, Ints, components
from coref_core.solvers.cutting_planes import BoundedPartition, solve_exactly
from coref_core.solvers.instance import Instance
from coref_core.solvers.merging import meet_needs, safe_merges
from coref_core.solvers.problem import Exclusion, Need, Problem, Solution
from coref_core.support.job import Job


def solve(problem: Problem, pairs: Ints, gains: Floats, job: Job, *, window: int = 0) -> Solution:
    """The consistent partition with the greatest sum of `gains` inside entities.

    `pairs` has shape (n, 2), and `gains` has shape (n,).
    """
    whole = Instance.of(problem, pairs, gains)
    names = components(problem.size, problem.must_link)
    instance = whole.mapped(names)
    # A need enters the model only once a solution has failed it.
    active: list[Need] = []
    waiting = list(problem.needs)
    while True:
        outcome = _windows(instance, window, job) if window else _regions(instance, job)
        labels = outcome.labels[names]
        met = [need.is_met(labels) for need in waiting]
        if all(met):
            break
        active += [need for need, is_met in zip(waiting, met, strict=True) if not is_met]
        waiting = [need for need, is_met in zip(waiting, met, strict=True) if is_met]
        instance = instance.with_needs(problem, active, names)
        if window or job.seconds_left == 0:
            labels = meet_needs(instance, outcome.labels)[names]
            status = "done" if window and not outcome.late else "time_limit"
            return Solution(labels, status, failure=outcome.failure)
    status = "time_limit" if outcome.late else "done"
    if window:
        return Solution(labels, status, failure=outcome.failure)
    if not outcome.shortfall:
        return Solution(labels, "optimal", 0.0)
    best_possible = max(whole.value(labels), 0) + outcome.shortfall
    return Solution(labels, status, outcome.shortfall / best_possible, failure=outcome.failure)


def _combined(labels: Ints, parts: list[BoundedPartition]) -> BoundedPartition:
    return BoundedPartition(
        labels,
        sum(part.shortfall for part in parts),
        any(part.late for part in parts),
        next((part.failure for part in parts if part.failure), None),
    )


def _regions(instance: Instance, job: Job) -> BoundedPartition:
    labels, conflicted = instance.regions()
    sizes = np.bincount(labels)[conflicted]
    result, outcomes, done = labels.copy(), [], 0
    for region in conflicted[np.argsort(sizes, kind="stable")]:
        vertices = np.flatnonzero(labels == region)
        job.report("Solving", done / sizes.sum())
        # One hard region must leave time for the larger ones after it.
        share = min(1.0, 3 * len(vertices) / (sizes.sum() - done))
        part = instance.restricted(vertices)
        merged = safe_merges(part)
        outcome = solve_exactly(part.mapped(merged), job.within(share * job.seconds_left))
        result[vertices] = result.max() + 1 + outcome.labels[merged]
        outcomes.append(outcome)
        done += len(vertices)
    return _combined(np.unique(result, return_inverse=True)[1], outcomes)


def _windows(instance: Instance, window: int, job: Job) -> BoundedPartition:
    """Solve in a sliding window of vertices, keeping the first half of each window's decisions."""
    labels = np.zeros(0, dtype=np.int64)
    outcomes, step = [], max(1, window // 2)
    while (start := len(labels)) < instance.size:
        job.report("Solving", start / instance.size)
        # Each window costs a pass over every edge, so a late one takes all that is left.
        late = job.seconds_left == 0
        end = instance.size if late else min(start + window, instance.size)
        entities = int(labels.max(initial=-1)) + 1
        to = np.concatenate(
            [labels, entities + np.arange(end - start), np.full(instance.size - end, -1)]
        )
        part = instance.mapped(to)
        decided = Exclusion(np.arange(entities), np.arange(entities))
        outcome = _regions(
            replace(part, exclusions=(*part.exclusions, decided)), replace(job, on_progress=None)
        )
        kept = end if end == instance.size else start + step
        labels = np.unique(outcome.labels[to[:kept]], return_inverse=True)[1]
        outcomes.append(outcome)
    return _combined(labels, outcomes)
