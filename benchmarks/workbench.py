"""Ten systems against one, and filters on a large table: python -m benchmarks.workbench"""

import random
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.common import print_table, timed
from benchmarks.scoring import with_errors
from coref_core import Document, read, write
from coref_core.diagnosis.describe import describers
from coref_core.diagnosis.query import TAGS, Explorer, Query
from coref_core.diagnosis.rows import RowMaker
from coref_core.diagnosis.study import examine
from coref_core.diagnosis.systems import Systems
from coref_core.diagnosis.tables import table_of
from coref_core.support.job import Job
from coref_core.workspace.analyses import Tagging
from harness.browser import COMMAND
from harness.corpora import DATA

_QUERIES = {
    "Three columns": Query({"kind": ["wrong"], "head": ["it"]}, {"distance": (3, None)}),
    "A search": Query(search="the house"),
    "A tag, and a sample": Query({TAGS: ["odd"]}, sample=50),
}


def commands(keys: list[Document], responses: list[list[Document]]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        key, *paths = (Path(folder, f"{number}.conll") for number in range(len(responses) + 1))
        for path, documents in zip((key, *paths), (keys, *responses), strict=True):
            write(documents, path)

        def seconds(count: int) -> float:
            others = [word for path in paths[1:count] for word in ("--against", path)]
            line = [COMMAND, "errors", key, paths[0], *others, "--table", Path(folder, "rows.csv")]
            return timed(lambda: subprocess.run(line, check=True, capture_output=True))[0]

        one, ten = seconds(1), seconds(10)
    print_table(
        ["`errors --table`", "Seconds", "× one"],
        [["One system", one, 1.0], ["Ten", ten, ten / one]],
    )


def filters(keys: list[Document], responses: list[list[Document]]) -> None:
    described = describers(keys, "file", Job())[0]
    studies = {str(n): examine(keys, own, described) for n, own in enumerate(responses)}
    maker = RowMaker(Systems(studies, ["all"] * len(keys)))
    built, explorer = timed(lambda: Explorer(table_of(maker, "links")))
    taggings = dict.fromkeys(explorer.frame["id"][::200], Tagging(("odd",)))

    def answer(query: Query) -> None:
        explorer.groups(explorer.rows(query, taggings), "head", taggings)

    print(f"\n{len(explorer.frame):,} rows of links, made in {built:.1f} s")
    print_table(
        ["Filter, then group by head", "First time (s)", "Again (s)"],
        (
            [name, *(f"{timed(lambda own=own: answer(own))[0]:.3f}" for _ in range(2))]
            for name, own in _QUERIES.items()
        ),
    )


def main() -> None:
    pool = read(DATA / "litbank" / "train")
    keys = [replace(pool[n % len(pool)], name=f"d{n}", source=None) for n in range(100)]
    chance = random.Random(0)
    responses = [[with_errors(key, chance) for key in keys] for _ in range(10)]
    commands(keys, responses)
    filters(keys, responses[:3])


if __name__ == "__main__":
    main()
