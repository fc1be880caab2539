"""The speed of `score` and `errors`, as whole commands, and of scorch on the same files.

scorch is installed from PyPI into a temporary environment, as it pins old libraries.
"""

import compileall
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import print_table
from coref_core import Document, Partition, read, write
from coref_core.formats import from_bytes
from harness.browser import COMMAND
from harness.corpora import DATA

REPEATS, TURNS = 3, 9


def with_errors(key: Document, chance: random.Random) -> Document:
    """Drops a tenth of the mentions, widens a twentieth, and moves or parts a fifth."""
    taken = {mention.spans for mention in key.mentions}
    mentions, labels, entities = [], [], len(key.partition.entities)
    for mention in key.mentions:
        wider = ((mention.start - 1, mention.end),)
        if chance.random() < 0.1:
            continue
        if (
            chance.random() < 0.05
            and mention.start not in key.sentence_starts
            and wider not in taken
        ):
            taken.add(wider)
            mention = replace(mention, spans=wider)
        moved = chance.random() < 0.2
        mentions.append(mention)
        labels.append(
            chance.randrange(2 * entities) if moved else key.partition.entity_of[mention.id]
        )
    return key.with_mentions(mentions, Partition.from_labels(mentions, labels))


def joined(documents: list[Document]) -> Document:
    sentences, clusters, offset = [], [], 0
    for document in documents:
        sentences += [document.words[start:end] for start, end in document.sentences]
        for entity in document.partition.entities:
            mentions = map(document.mention, entity)
            clusters.append([[offset + m.start, offset + m.end - 1] for m in mentions])
        offset += len(document.words)
    record = {"doc_key": "long", "sentences": sentences, "clusters": clusters}
    return from_bytes(json.dumps(record).encode(), "long.jsonl")[0]


def pair_of_files(folder: Path, name: str, keys: list[Document]) -> list[Path]:
    chance, paths = random.Random(0), [folder / f"{name}.{side}.conll" for side in ("key", "out")]
    write(keys, paths[0])
    write([with_errors(key, chance) for key in keys], paths[1])
    for path in paths:
        numbered = (f"#begin document ({number}_" for number in count())
        text = re.sub(r"#begin document \(", lambda _, own=numbered: next(own), path.read_text())
        path.write_text(text)
    return paths


class Seconds(NamedTuple):
    """How long commands took. On shared cores, only the processor's time can be repeated."""

    cpu: float
    clock: float


def median(times: Iterable[Seconds]) -> Seconds:
    return Seconds(*map(statistics.median, zip(*times, strict=True)))


def seconds(*commands: list[object], repeats: int = REPEATS) -> Seconds:
    def once() -> Seconds:
        before = os.times()
        for command in commands:
            subprocess.run(list(map(str, command)), check=True, capture_output=True)
        after = os.times()
        cpu = after.children_user + after.children_system
        cpu -= before.children_user + before.children_system
        return Seconds(cpu, after.elapsed - before.elapsed)

    return median(once() for _ in range(repeats))


def scorch_seconds(folder: Path, files: list[Path]) -> list[Seconds]:
    """For converting both files to its JSON, for scoring that, and for our command.

    They run in turns, so that a busy spell slows all alike.
    """
    uv, python = Path(sys.executable).with_name("uv"), folder / "scorch/bin/python"
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, folder / "scorch"], check=True)
    subprocess.run([uv, "pip", "install", "-q", "--compile", "-p", python, "scorch"], check=True)
    targets = [folder / "scorch-key", folder / "scorch-out"]
    for target in targets:
        target.mkdir()
    steps = (
        [[python, "-m", "scorch.conll", *both] for both in zip(files, targets, strict=True)],
        [[python.with_name("scorch"), *targets]],
        [[COMMAND, "score", *files]],
    )
    rounds = [[seconds(*step, repeats=1) for step in steps] for _ in range(TURNS)]
    return list(map(median, zip(*rounds, strict=True)))


def main() -> None:
    corpus = read(DATA / "litbank")
    many = [corpus[n % len(corpus)] for n in range(1000)]
    # As after an installation, whatever PYTHONDONTWRITEBYTECODE says.
    for package in ("coref_core", "coref_ui"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sets = {
            "100 documents": many[:100],
            "1,000 documents": many,
            "One of 20,000 tokens": [joined(corpus[:10])],
            "One of 200,000 tokens": [joined(many[:100])],
        }
        files = {name: pair_of_files(folder, str(n), sets[name]) for n, name in enumerate(sets)}
        times = {
            name: [
                seconds([COMMAND, "score", *pair], repeats=repeats),
                # So that no size is parsed and the others are not.
                seconds([COMMAND, "errors", *pair, "--syntax", "file"], repeats=repeats),
            ]
            for name, pair in files.items()
            for repeats in [1 if len(sets[name]) > 100 else REPEATS]
        }
        print_table(
            ["Input", "score (CPU s)", "errors (CPU s)"],
            [[name, *(f"{value.cpu:.2f}" for value in values)] for name, values in times.items()],
        )
        hundred = files["100 documents"]
        report = seconds([COMMAND, "errors", *hundred, "--html", folder / "report.html"], repeats=1)
        print(f"\nerrors --html on 100 documents: {report.cpu:.1f} CPU s")
        converting, scoring, ours = scorch_seconds(folder, hundred)
        rows = [
            [kind, *(f"{value:.2f}" for value in (convert, score, own, (convert + score) / own))]
            for kind, convert, score, own in zip(
                Seconds._fields, converting, scoring, ours, strict=True
            )
        ]
        print_table(["Seconds", "scorch converts", "scorch scores", "score", "Ratio"], rows)


if __name__ == "__main__":
    main()
