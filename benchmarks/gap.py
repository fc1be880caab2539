"""Pronouns between two names, on GAP dev with the default settings: python -m benchmarks.gap"""

import csv
from collections.abc import Iterator

from benchmarks.common import print_table
from coref_core import resolve
from harness.corpora import DATA

MASCULINE = ("he", "him", "his")


def decisions(row: dict[str, str]) -> Iterator[tuple[bool, bool]]:
    """For each name, whether it is the pronoun's by the model and by the key.

    A mention stands for a name if its head is in it.
    """
    document = resolve(row["Text"]).document
    assert document.partition
    heads = {mention.id: document.tokens[mention.head].start for mention in document.mentions}
    entities = ([heads[id] for id in entity] for entity in document.partition.entities)
    entity = next((own for own in entities if int(row["Pronoun-offset"]) in own), [])
    for side in "AB":
        start = int(row[f"{side}-offset"])
        found = any(start <= head < start + len(row[side]) for head in entity)
        yield found, row[f"{side}-coref"] == "TRUE"


def figures(decided: list[tuple[bool, bool]]) -> list[float]:
    right = sum(found and true for found, true in decided)
    found, true = map(sum, zip(*decided, strict=True))
    return [100 * right / found, 100 * right / true, 200 * right / (found + true)]


if __name__ == "__main__":
    with (DATA / "gap" / "dev.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    by_gender: dict[str, list[tuple[bool, bool]]] = {"Masculine": [], "Feminine": []}
    for row in rows:
        gender = "Masculine" if row["Pronoun"].lower() in MASCULINE else "Feminine"
        by_gender[gender] += decisions(row)
    groups = by_gender | {"All": [*by_gender["Masculine"], *by_gender["Feminine"]]}
    header = ["Pronouns", "Precision", "Recall", "F1"]
    print_table(header, ([name, *figures(decided)] for name, decided in groups.items()))
