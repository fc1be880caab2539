"""A run's integer program as a file in the LP format, which general solvers read."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from coref_core.data.display import shortened
from coref_core.errors import CorefError
from coref_core.explain import program
from coref_core.explain.inequalities import Row
from coref_core.explain.program import Program
from coref_core.pipeline.run import Run
from coref_core.support.job import Job

MOST_MENTIONS = 1000
_SECONDS = 10
_PREFACE = """\
A variable is 1 if two mentions are linked. Its name has the words and the number of each.
Entities are the groups that the links of positive gain and the ties join.
A row one_antecedent lets a mention take one link. A row apart lists a path between two mentions
that must differ, and a row joined makes a pair with a negative gain count if a path joins it.
Of the paths, only those are listed that it takes to reach the optimum.
The variable tied counts what the ties settle. Demands on whole entities are left out."""


def obstacle(run: Run) -> str | None:
    """Why the run's program cannot be written, if it cannot."""
    if not 2 <= run.graph.size <= MOST_MENTIONS:
        return f"The program is written for 2 to {MOST_MENTIONS:,} mentions."
    if run.solution.relaxed is not None:
        return "Relaxation solves no integer program. Choose ilp."
    return program.obstacle(run)


def as_lp(run: Run) -> bytes:
    """The whole text's program. It says so if there was no time to find all its inequalities."""
    if reason := obstacle(run):
        raise CorefError(reason)
    groups = run.problem.required()
    names = np.unique(groups, return_index=True)[1].tolist()
    found = program.program_of(run, groups, names, Job().within(_SECONDS))
    return "".join(f"{line}\n" for line in _lines(found)).encode()


def _lines(found: Program) -> Iterator[str]:
    run = found.run
    names = [f"{_name(run, v.first)}__{_name(run, v.second)}" for v in found.variables]

    def written(name: str, row: Row[int]) -> str:
        terms = [*(f"+ {names[n]}" for n in row.plus), *(f"- {names[n]}" for n in row.minus)]
        lines = (" ".join(terms[start : start + 3]) for start in range(0, len(terms), 3))
        return f" {name}: " + "\n  ".join(lines) + f" <= {row.bound}"

    yield from (f"\\ {line}" for line in _PREFACE.splitlines())
    if found.optimum is None:
        yield "\\ Incomplete: time ran out, so paths are missing and the optimum may be too high."
    for i, j in run.problem.must_link.tolist():
        yield f"\\ Tied: {_name(run, i)} and {_name(run, j)}"
    yield from ("Maximize", " links:", f"  {run.objective.value(found.groups):+.9g} tied")
    yield from (f"  {v.gain:+.9g} {name}" for v, name in zip(found.variables, names, strict=True))
    yield from ("Subject To", " ties: tied = 1")
    for number, row in enumerate(found.choices, 1):
        yield written(f"one_antecedent_{number}", row)
    for number, row in enumerate(found.paths, 1):
        pair = found.violation_of(row)
        ends = "".join(f"__{_name(run, place)}" for place in pair or ())
        yield written(f"{'apart' if pair else 'joined'}_{number}{ends}", row)
    yield from ("Binaries", " tied", *(f" {name}" for name in names), "End")


def _name(run: Run, place: int) -> str:
    """Solvers take only ASCII names, and read one that starts with a digit or an e as a number."""
    folded = unicodedata.normalize("NFKD", shortened(run.text(place), 24)).encode("ascii", "ignore")
    return "_".join([f"m{place + 1}", *re.findall(r"[A-Za-z0-9]+", folded.decode())])
