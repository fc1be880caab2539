"""Pronouns between two names, on GAP dev with the default settings: python -m benchmarks.gap"""

from collections.abc import Iterator

from benchmarks.common import print_table
from coref_core import resolve
from coref_core.training.english.corpora import Puzzle, read_gap
from harness.corpora import DATA


def decisions(puzzle: Puzzle, model: str) -> Iterator[tuple[bool, bool]]:
    """For each name, whether it is the pronoun's by the model and by the key.

    A mention stands for a name if its head is in it.
    """
    document = resolve(puzzle.document, model=model).document
    assert document.partition
    heads = {mention.id: document.tokens[mention.head].start for mention in document.mentions}
    entities = ([heads[id] for id in entity] for entity in document.partition.entities)
    entity = next((own for own in entities if puzzle.pronoun in own), [])
    for characters, is_meant in puzzle.names:
        yield any(head in characters for head in entity), is_meant


def figures(decided: list[tuple[bool, bool]]) -> list[float]:
    right = sum(found and true for found, true in decided)
    found, true = map(sum, zip(*decided, strict=True))
    return [100 * right / found, 100 * right / true, 200 * right / (found + true)]


def main(model: str = "auto") -> None:
    by_gender: dict[str, list[tuple[bool, bool]]] = {"Masculine": [], "Feminine": []}
    for puzzle in read_gap(DATA / "gap" / "dev.tsv"):
        is_feminine = puzzle.document.text[puzzle.pronoun :].lower().startswith(("she", "her"))
        by_gender["Feminine" if is_feminine else "Masculine"] += decisions(puzzle, model)
    groups = by_gender | {"All": [*by_gender["Masculine"], *by_gender["Feminine"]]}
    header = ["Pronouns", "Precision", "Recall", "F1"]
    print_table(header, ([name, *figures(decided)] for name, decided in groups.items()))


if __name__ == "__main__":
    main()
