"""The solvers against their baselines, in one run: python -m benchmarks.solvers"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np
import pulp

from benchmarks.common import MODELS, SINGLETONS, corpus, print_table, timed
from coref_core import Document, score
from coref_core.data.graph import together
from coref_core.explain.changes import changes
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.solvers import SOLVERS, relax, textbook
from coref_core.solvers.problem import PRONOUN
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from harness.plain_relaxation import plain_relaxation


def opening(document: Document, mentions: int) -> Run:
    cut = replace(document, mentions=document.mentions[:mentions], partition=None)
    return run_pipeline(cut, Settings(model="fiction-light", mentions="given"))


def ilp_against_textbook(documents: list[Document]) -> Iterator[list[object]]:
    """The textbook's time is that of HiGHS alone, without PuLP writing the model out."""
    for run in (opening(document, 100) for document in documents):
        if not len(run.problem.broken_in(run.before)):
            continue
        pairs, gains = run.objective.pairs, run.objective.gains
        solve = partial(SOLVERS["ilp"].solve, run.problem, run.options, Job())
        ours = median(timed(solve)[0] for _ in range(3))
        model, _ = textbook.build(run.problem, pairs, gains)
        model.solve(pulp.HiGHS(msg=False, gapRel=0))
        theirs = model.solverModel.getRunTime()
        same = np.isclose(pulp.value(model.objective), gains[together(run.after, pairs)].sum())
        yield [
            run.source.id[:24],
            f"{ours:.4f}",
            theirs,
            round(theirs / ours),
            "yes" if same else "NO",
        ]


def relax_against_loops(documents: list[Document]) -> Iterator[list[object]]:
    for run in [opening(d, 300) for d in documents if len(d.mentions) >= 300][:4]:
        problem, options = run.problem, {**run.options, "form": "exact", "start": "informed"}
        trials = [timed(partial(relax.relax, problem, options, Job())) for _ in range(3)]
        ours, solution = median(seconds for seconds, _ in trials), trials[0][1]
        edges, pronouns = (
            relax.directed_edges(problem, options),
            (problem.kinds == PRONOUN).tolist(),
        )
        theirs, (labels, steps) = timed(
            partial(plain_relaxation, edges, pronouns, options["tolerance"], options["iterations"])
        )
        same = labels == solution.labels.tolist()
        yield [
            run.source.id[:24],
            steps,
            f"{ours:.3f}",
            theirs,
            round(theirs / ours),
            "yes" if same else "NO",
        ]


def on_dev(name: str, cache: StageCache, **choices: object) -> list[Run]:
    settings = Settings(model=f"{MODELS[name]}-light").updated(**choices)
    return [run_pipeline(document, settings, cache) for document in corpus(name)]


def main() -> None:
    cache = StageCache(2**31)
    rows = []
    for solver in ("ilp", "ilp-all-pairs"):
        for name in MODELS:
            runs = on_dev(name, cache, solver=solver)
            seconds = [run.seconds["solve"] for run in runs]
            proved = sum(r.solution.status == "optimal" and r.seconds["solve"] <= 2 for r in runs)
            gap = max(run.solution.gap for run in runs)
            rows.append(
                [
                    solver,
                    name,
                    f"{median(seconds):.3f}",
                    f"{max(seconds):.2f}",
                    f"{proved} of {len(runs)}",
                    f"{gap:.2%}",
                ]
            )
    print_table(
        ["Solver", "Dev set", "Median (s)", "Slowest (s)", "Proved within 2 s", "Largest gap"], rows
    )

    rows = []
    for name in MODELS:
        forms = [
            on_dev(name, cache, solver="relax", options={"form": f}) for f in ("exact", "sparse")
        ]
        moved = sum(
            len(c.moved)
            for a, b in zip(*forms, strict=True)
            for c in changes(a.partition(a.after), b.partition(b.after))
        )
        alike = 1 - moved / sum(run.graph.size for run in forms[0])
        f1 = [
            100
            * score(corpus(name), [r.document() for r in runs], singletons=SINGLETONS[name]).conll
            for runs in forms
        ]
        rows.append([name, f"{alike:.1%}", *f1])
    print_table(["Dev set", "Mentions placed alike", "CoNLL F1, exact", "CoNLL F1, sparse"], rows)

    litbank = corpus("litbank")
    print_table(
        [
            "First 300 mentions of",
            "Iterations",
            "relax (s)",
            "Plain loops (s)",
            "Ratio",
            "Same labels",
        ],
        relax_against_loops(litbank),
    )
    print_table(
        ["First 100 mentions of", "ilp (s)", "Textbook (s)", "Ratio", "Same optimum"],
        ilp_against_textbook(litbank),
    )


if __name__ == "__main__":
    main()
