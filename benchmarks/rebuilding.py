"""Whole annotations, made again from bare text with the editor: python -m benchmarks.rebuilding"""

import logging
import tempfile
from pathlib import Path

from benchmarks.common import print_table
from coref_core import Document, read
from coref_core.data.document import APPOSITION, COPULA, Link, span_id
from coref_core.formats.base import Mark, with_marks
from harness.corpora import DATA
from harness.rebuilding import KINDS, differences, rebuilt

GUM = ("GUM_news_iodine", "GUM_bio_byron", "GUM_interview_gaming")
LITBANK = "158_emma_brat"


def litbank(name: str, data: Path = DATA) -> Document:
    """With the types, copulas and appositions of LitBank's own table."""
    (document,) = read(data / f"litbank/dev/{name}.conll")
    table = (data / f"litbank-layers/dev/coref/{name}.ann").read_text(encoding="utf-8")
    rows = [line.split("\t") for line in table.splitlines()]
    entities = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    starts, marks = document.sentence_starts, {}
    for _, id, *edges, _, etype, form in (row for row in rows if row[0] == "MENTION"):
        first, start, last, end = map(int, edges)
        span = starts[first] + start, starts[last] + end + 1
        marks[id] = Mark(entities.get(id, id), (span,), None, (("etype", etype), ("form", form)))
    kinds = {"COP": COPULA, "APPOS": APPOSITION}
    links = tuple(
        Link(kinds[row[0]], span_id(marks[row[1]].spans), (span_id(marks[row[2]].spans),))
        for row in rows
        if row[0] in kinds
    )
    document = with_marks(document.with_mentions((), None), marks.values())
    return document.with_mentions(document.mentions, document.partition, links=links)


def main() -> None:
    logging.disable(logging.WARNING)  # udapi warns of each word without a parent.
    rows = []
    originals = [read(DATA / f"gum/dev/{name}.conllu")[0] for name in GUM] + [litbank(LITBANK)]
    for original in originals:
        with tempfile.TemporaryDirectory() as folder:
            data, actions = rebuilt(original, Path(folder))
        mentions = len(original.mentions)
        rows.append(
            [
                *(original.id, mentions, *(actions[kind] for kind in KINDS)),
                actions.total() / mentions,
                ", ".join(differences(original, data)) or "None",
            ]
        )
    print_table(["Document", "Mentions", *KINDS, "Actions a mention", "Differences"], rows)


if __name__ == "__main__":
    main()
