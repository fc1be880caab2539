"""A run's result under the constraints of a cast file."""

from dataclasses import replace

import numpy as np

from coref_core.editing.cast_operations import CastOperations
from coref_core.editing.whole_document import WholeDocument
from coref_core.entities.cast_file import Names
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.explain.result import Result, result_of
from coref_core.explain.violations import Violations
from coref_core.layers.layer import Layer
from coref_core.pipeline.run import Run
from coref_core.support.cache import StageCache


def with_cast(run: Run, names: Names, cache: StageCache) -> tuple[Result, set[str]]:
    """Also gives the names that no mention has. `cache` is the one that the run was made with."""
    layer = Layer.of(run.source.with_mentions(run.mentions, run.partition(run.after)))
    for pairs, is_together in ((run.source.must_link, True), (run.source.cannot_link, False)):
        for pair in (pair for pair in pairs if {*pair} <= layer.mentions.keys()):
            layer.put_correction(*pair, is_together)
    layer.take_changes()

    detected = run.settings.mentions != "given" and run.mentions != run.source.mentions
    settings = replace(run.settings, mentions="detect" if detected else "given")
    analysed = LayerAnalysis(run.source, cache, settings, parses=bool(settings.active_rules))
    analysed.update(layer)
    edits = CastOperations(layer, analysed)
    missing = set(edits.missing(names))
    if missing.issuperset(name for own in names.values() for name in own):
        return result_of(run), missing
    edits.load(names, [])
    WholeDocument(analysed).follow(layer)

    labels = np.array([layer.mentions[mention.id].entity for mention in run.mentions])
    for number, ids in list(layer.members.items()):
        if run.scored.drops_singletons and len(ids) == 1 and not layer.entities[number].name:
            layer.put_mention(next(iter(ids)), None)
    document, violations = layer.document(run.source), len(Violations(run, labels))
    return replace(result_of(run), document=document, violations_after=violations), missing
