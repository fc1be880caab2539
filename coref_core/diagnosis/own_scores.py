"""A response that brings its pair scores, seen as a run, so that its errors can be blamed."""

from dataclasses import replace

import numpy as np

from coref_core.diagnosis.blame import blame
from coref_core.diagnosis.case import Case
from coref_core.diagnosis.study import CorpusErrors, Example
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.solvers.problem import Solution


def has_scores(case: Case) -> bool:
    """Whether the response has pair scores on the key's own tokens."""
    return case.pairing.response.document.scores is not None and case.pairing.covers is None


def blame_by_own_scores(study: CorpusErrors) -> dict[Example, str]:
    """What is put down to the solver here is the system's own way of decoding its scores."""
    return {
        Example(case, error): stage
        for case, errors in zip(study.cases, study.errors, strict=True)
        if has_scores(case)
        for error, stage in zip(errors, blame(_as_run(case), case, errors), strict=True)
    }


def _as_run(case: Case) -> Run:
    """The response as a run with no rules, whose solution is its own entities."""
    response = case.pairing.response.document
    settings = Settings().updated(mentions="given", rules="none", solver="closure")
    run = run_pipeline(response, settings)
    entity_of = response.entity_of
    loose = len(entity_of)
    labels = [
        entity_of.get(mention.id, loose + place) for place, mention in enumerate(run.mentions)
    ]
    run = run.with_singletons(kept=len(entity_of) >= len(run.mentions))
    return replace(run, solution=Solution(np.array(labels, dtype=np.int64)))
