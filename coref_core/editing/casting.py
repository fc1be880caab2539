"""A cast file as corrections for the solver."""

from coref_core.data.corrections import Corrections
from coref_core.editing.cast_operations import CastOperations
from coref_core.entities.cast_file import Names
from coref_core.entities.corrections import corrections_of
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.layers.layer import Layer
from coref_core.pipeline.run import Run
from coref_core.pipeline.stages import solve
from coref_core.support.job import Job


def solved_with_cast(run: Run, names: Names, job: Job) -> tuple[Run, set[str]]:
    """The run again with each list of names as a known entity, and the names that no mention has.

    The names are placed as on the page, in a layer of the run's own entities.
    """
    layer = Layer.of(run.source.with_mentions(run.mentions, run.partition(run.after)))
    edits = CastOperations(layer, LayerAnalysis.of(run.prepared))
    missing = set(edits.missing(names))
    if missing.issuperset(name for listed in names.values() for name in listed):
        return run, missing
    edits.load(names, [])
    cast = Corrections(entities=corrections_of(layer, run.prepared).entities)
    return solve(run.prepared.obeying, run.corrections + cast, job), missing
