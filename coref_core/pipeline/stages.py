"""The pipeline: mentions and pair scores, then rules, then corrections, then a solver.

    prepared = prepare(document, settings)    # slow, and cached
    run = solve(prepared, corrections)        # fast, and changes nothing that it is given

Every page, command and function of the API solves through `solve`.
"""

import time
from dataclasses import replace

from coref_core.data.corrections import Corrections
from coref_core.data.document import Document
from coref_core.language.text import Text
from coref_core.pipeline.correcting import Corrected, corrected
from coref_core.pipeline.prepared import Prepared, prepare
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.rules.constraints import constrain
from coref_core.scorers.protocol import Scorer
from coref_core.solvers.ilp import chooses_antecedents
from coref_core.solvers.problem import Problem, Solution
from coref_core.support.cache import StageCache
from coref_core.support.job import Job

_BYTES_A_MENTION = 100  # Its label, and its share of the corrections in the cache's key.


def run_pipeline(
    document: Document,
    settings: Settings,
    cache: StageCache | None = None,
    job: Job | None = None,
    *,
    scorer: Scorer | None = None,
) -> Run:
    """Prepare a document, and solve it under its own constraints."""
    prepared = prepare(document, settings, cache, job, scorer=scorer)
    return solve(prepared, Corrections.of(document), job)


def solve(prepared: Prepared, corrections: Corrections, job: Job | None = None) -> Run:
    """Partition a prepared document's mentions, obeying the corrections before the rules.

    Raises `CorefError` if the corrections contradict each other.
    """
    text = prepared.text.again(job)
    applied = corrected(prepared, corrections, text)
    plain, softened = _weighed(prepared, applied)
    constrained = constrain(softened, applied.rules, prepared.options["tie_certainty"])
    problem = prepared.scored.restricted(constrained.problem, constrained.required)

    text.warnings += [f"the rule {name} gave way to a must-link." for name in constrained.gave_way]
    if (corrections.pairs or corrections.entities) and prepared.solver.follows:
        name = prepared.solver.name
        text.warnings.append(f"the solver {name} ignores must-links and cannot-links.")

    solution = _solution(prepared, corrections, problem, text)
    return Run(prepared, corrections, applied, plain, constrained, problem, solution, text)


def _weighed(prepared: Prepared, applied: Corrected) -> tuple[Problem, Problem]:
    """The problem with the new scores, before and after the soft rules."""
    new = applied.new_scores
    if not len(new.pairs) and applied.soft_rules == [r for r in prepared.rules if not r.is_hard]:
        return prepared.plain, prepared.softened
    plain = prepared.problem_of(prepared.graph.rescored(new.pairs, new.scores))
    softened = prepared.with_soft_rules(plain, applied.rules)
    if prepared.fixed_links is None and chooses_antecedents(plain.graph, prepared.options):
        return plain, softened
    edges = plain.graph.find(new.pairs)

    def with_new_links(problem: Problem) -> Problem:
        """A new score makes a link even if the mention has others."""
        positive = problem.positive.copy()
        positive[edges] = problem.weights[edges] > 0
        return replace(problem, positive=positive)

    return with_new_links(plain), with_new_links(softened)


def _solution(
    prepared: Prepared, corrections: Corrections, problem: Problem, text: Text
) -> Solution:
    options = prepared.options

    def run_solver() -> Solution:
        started = time.perf_counter()
        solution = prepared.solver.solve(problem, options, text.job.within(options["time_limit"]))
        labels = prepared.scored.settled(problem, solution.labels)
        return replace(solution, labels=labels, seconds=time.perf_counter() - started)

    size = _BYTES_A_MENTION * problem.size
    solution = text.stage("solve", (prepared.key, corrections), run_solver, lambda _: size)
    text.warnings += solution.warnings
    if solution.failure:
        text.warnings.append(
            f"HiGHS failed ({solution.failure}), so the partition is "
            + ("the working solver's." if solution.gap == 0 else "consistent but not proved.")
        )
    return solution
