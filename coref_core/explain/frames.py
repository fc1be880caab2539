"""A result's mentions, entities and pairs as DataFrames."""

from collections.abc import Sequence

import numpy as np
from pandas import DataFrame

from coref_core.data.document import Document, Mention
from coref_core.data.graph import together
from coref_core.explain.references import characters_of
from coref_core.explain.weights import edge_states
from coref_core.language.labels import labels_of
from coref_core.language.text import Text
from coref_core.pipeline.run import Run


def mention_table(document: Document) -> DataFrame:
    entity_of = document.partition.entity_of if document.partition else {}
    names = labels_of(document, Text(document).parse_at_hand)
    rows = [
        (
            *(document.id, own.id, entity_of[own.id] + 1, names[entity_of[own.id]]),
            *(document.text_of(own), *characters_of(document, own)),
            *(own.start, own.end, document.sentence_of(own.start) + 1),
        )
        for own in document.mentions
    ]
    places = "start", "end", "token_start", "token_end", "sentence"
    columns = "document", "mention", "entity", "entity_name", "text", *places
    return DataFrame(rows, columns=columns).astype(dict.fromkeys(("entity", *places), "int64"))


def entity_table(document: Document) -> DataFrame:
    labels = labels_of(document, Text(document).parse_at_hand)
    rows = [
        (document.id, number, labels[number - 1], len(texts), texts)
        for number, texts in enumerate(document.entities, 1)
    ]
    table = DataFrame(rows, columns=("document", "entity", "entity_name", "mentions", "texts"))
    return table.astype({"entity": "int64", "mentions": "int64"})


def pair_table(run: Run) -> DataFrame:
    graph = run.graph
    edges = np.lexsort((graph.pairs[:, 0], graph.pairs[:, 1]))
    pairs, described = graph.pairs[edges], _described(run.source, run.mentions)
    columns = {
        f"{role}_{name}".removesuffix("_id"): values.to_numpy()[pairs[:, side]]
        for side, role in enumerate(("antecedent", "anaphor"))
        for name, values in described.items()
    }
    return DataFrame(
        {
            "document": run.source.id,
            **columns,
            "score": graph.scores[edges],
            "weight": run.problem.weights[edges],
            "state": edge_states(run, edges),
            "same_entity": together(run.after, pairs),
        }
    )


def _described(document: Document, mentions: Sequence[Mention]) -> DataFrame:
    rows = [(own.id, document.text_of(own), *characters_of(document, own)) for own in mentions]
    table = DataFrame(rows, columns=("id", "text", "start", "end"))
    return table.astype({"start": "int64", "end": "int64"})
