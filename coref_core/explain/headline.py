"""What happened in a run, in a sentence or two."""

from collections.abc import Sequence

import numpy as np

from coref_core.data.display import counted
from coref_core.data.graph import together
from coref_core.explain.conflicts import Conflict
from coref_core.explain.sentences import capitalised
from coref_core.explain.violations import Violations
from coref_core.pipeline.correcting import CORRECTION
from coref_core.pipeline.run import Run

_SOLVERS = {"ilp": "the ILP", "relax": "relaxation", "ilp-all-pairs": "the ILP over all pairs"}


class Stressed(str):
    """Words that a page prints in bold."""


def solver_title(name: str) -> str:
    """What a sentence calls a solver."""
    return _SOLVERS.get(name, f"the solver {name}")


def headline(run: Run, conflicts: Sequence[Conflict]) -> list[str]:
    """What was wrong with the links, and what the solver did, as pieces of text to be joined."""
    if not run.mentions:
        return ["No mention was found, so there is nothing to link."]
    subject, found = capitalised(run.scored.BEFORE), Violations(run, run.before)
    if not conflicts:
        return [f"{subject} ", *_without_conflict(run, found)]
    rules = found.by_rule.keys() - {CORRECTION}
    said = [f"{subject} break "]
    if rules:
        said.append(Stressed(counted(len(rules), "rule")))
    if CORRECTION in found.by_rule:
        said.append(" and your corrections" if rules else "your corrections")
    if len(conflicts) > 1:
        said += [" in ", Stressed(counted(len(conflicts), "place"))]
    if len(found) > len(conflicts):
        said.append(f" ({counted(len(found), 'violation')})")
    return [*said, ". ", *_mending(run)]


def _without_conflict(run: Run, found: Violations) -> list[str]:
    solver = capitalised(solver_title(run.solver.name))
    cuts, joins = _cuts(run), _joins(run)
    if found.unmet:
        demands = Stressed(counted(len(found.unmet), "link"))
        said = ["join nothing that is forbidden, but lack ", demands, " that the rules call for."]
    elif any(rule.is_hard for rule in run.rules):
        said = ["break ", Stressed("no rule"), "."]
    else:
        said = ["are checked by ", Stressed("no rule"), "."]
    if not cuts and not joins:
        return [*said, f" {solver} changes nothing."]
    deeds = [["cuts ", Stressed(counted(cuts, "link"))]] if cuts else []
    if joins:
        deeds.append([" and adds " if cuts else "adds ", Stressed(counted(joins, "link"))])
    return [*said, f" {solver} ", *(part for deed in deeds for part in deed), "."]


def _mending(run: Run) -> list[str]:
    solver = capitalised(solver_title(run.solver.name))
    left, cuts = len(Violations(run, run.after)), Stressed(counted(_cuts(run), "link"))
    if not left:
        return [f"{solver} mends that by cutting ", cuts, "."]
    remaining = Stressed(counted(left, "violation"))
    if not _cuts(run):
        return [f"{solver} cuts no link, and leaves ", remaining, "."]
    return [f"{solver} cuts ", cuts, ", but leaves ", remaining, "."]


def _cuts(run: Run) -> int:
    return int((run.problem.positive & ~together(run.after, run.graph.pairs)).sum())


def _joins(run: Run) -> int:
    """The fewest links that it takes to join the pieces of which the entities are made."""
    pieces = np.unique(np.column_stack([run.before, run.after]), axis=0)
    return len(pieces) - len(np.unique(run.after))
