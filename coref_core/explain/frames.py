"""A result's mentions, entities and pairs as DataFrames."""

from collections.abc import Sequence

import numpy as np
from pandas import DataFrame

from coref_core.data.document import Document, Mention
from coref_core.data.graph import together
from coref_core.data.mention_rows import TIME_COLUMNS, MentionRow, mention_row, times_of
from coref_core.explain.weights import edge_states
from coref_core.language.labels import labels_of
from coref_core.language.text import Text
from coref_core.pipeline.run import Run


def mention_table(document: Document) -> DataFrame:
    names = labels_of(document, Text(document).parse_at_hand)
    rows = []
    for mention in document.mentions:
        entity = document.entity_of[mention.id]
        rows.append(
            (document.id, mention.id, entity + 1, names[entity], *mention_row(document, mention))
        )
    columns = "document", "mention", "entity", "entity_name", *MentionRow._fields
    numbers = "entity", "start", "end", "token_start", "token_end", "sentence"
    table = DataFrame(rows, columns=columns).astype(dict.fromkeys(numbers, "int64"))
    if document.cues:
        times = [times_of(document, *span) for span in zip(table.start, table.end, strict=True)]
        table = table.join(DataFrame(times, columns=TIME_COLUMNS))
    return table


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
    rows = [(mention.id, *mention_row(document, mention)[:3]) for mention in mentions]
    table = DataFrame(rows, columns=("id", "text", "start", "end"))
    return table.astype({"start": "int64", "end": "int64"})
