"""Who speaks each quotation in LitBank: python -m benchmarks.speakers [--fit]

`--fit` first fits the shipped weights anew, on the train set.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from benchmarks.common import corpus, print_table
from coref_core import Document
from coref_core.data.document import Span
from coref_core.formats.text import document_from_text
from coref_core.language.speech import weights
from coref_core.language.speech.grounds import TAG
from coref_core.language.speech.utterances import QUOTATION
from coref_core.language.text import Text
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.training.speakers import Attributed, fit_speakers
from harness.corpora import DATA


def _rows(path: Path, kind: str) -> list[list[str]]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [row[1:] for row in rows if row[0] == kind]


def attributed(split: str) -> Iterator[Attributed]:
    """LitBank's documents with the speakers from its own tables."""
    folder = DATA / "litbank-layers" / split
    for document in corpus("litbank", split):
        coref, quotations = (
            folder / own / f"{document.name}.ann" for own in ("coref", "quotations")
        )
        lines = coref.with_suffix(".txt").read_text(encoding="utf-8").splitlines()
        starts = [0, *accumulate(len(line.split(" ")) for line in lines)]

        def spans(path: Path, kind: str, starts: list[int] = starts) -> dict[str, Span]:
            rows = ((name, *map(int, rest[:4])) for name, *rest in _rows(path, kind))
            return {name: (starts[a] + i, starts[b] + j + 1) for name, a, i, b, j in rows}

        mentions, quoted = spans(coref, "MENTION"), spans(quotations, "QUOTE")
        entities = {mentions[name]: entity for name, entity in _rows(coref, "COREF")}
        text = Text(document)
        yield Attributed(
            text.analysis(text.parse, document.mentions),
            [entities.get(mention.spans[0], mention.id) for mention in document.mentions],
            {quoted[name]: entity for name, entity in _rows(quotations, "ATTRIB")},
        )


def _characters(document: Document, span: Span) -> Span:
    return document.tokens[span[0]].start, document.tokens[span[1] - 1].end


def judge(gold: Attributed, run: Run) -> Iterator[tuple[str, bool, bool]]:
    """For each gold quotation: how its speaker was found, and two verdicts.

    The first is whether the mention that stands for the speaker is of the right person. The second
    is whether most mentions of the entity that it ends in are, as "said he" leaves that open.
    """
    key, analysis = gold.analysis.parse.document, run.scored.table and run.scored.table.analysis
    assert analysis
    document = analysis.parse.document
    by_head = {
        key.tokens[traits.head].start: entity
        for traits, entity in zip(gold.analysis.traits, gold.entities, strict=True)
    }
    people = [by_head.get(document.tokens[traits.head].start) for traits in analysis.traits]
    members: dict[int, Counter[Hashable]] = defaultdict(Counter)
    for label, person in zip(run.after.tolist(), people, strict=True):
        members[label][person] += 1
    found = [
        (_characters(document, span), own.speaker)
        for own in analysis.utterances
        for span in own.spans
        if own.kind == QUOTATION
    ]
    for span, person in gold.speakers.items():
        start, end = _characters(key, span)
        overlap, speaker = max(
            ((min(end, b) - max(start, a), speaker) for (a, b), speaker in found),
            key=lambda own: own[0],
            default=(0, None),
        )
        if 2 * overlap < end - start or speaker is None:
            yield "No speaker", False, False
            continue
        ((commonest, _),) = members[run.after[speaker.place]].most_common(1)
        how = "A tag such as “said Ann”" if speaker.grounds == TAG else "The conversation"
        yield how, people[speaker.place] == person, commonest == person


def main() -> None:
    if "--fit" in sys.argv:
        speakers, addressees = fit_speakers(list(attributed("train")))
        fitted = json.dumps({"speakers": speakers, "addressees": addressees}, indent=1)
        weights.PATH.write_text(fitted + "\n", encoding="utf-8")
    texts, rows = list(attributed("dev")), []
    for mentions in ("given", "detect"):
        verdicts: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
        for gold in texts:
            document = gold.analysis.parse.document
            if mentions == "detect":
                document = document_from_text(document.text, document.name)
            run = run_pipeline(document, replace(Settings(model="fiction"), mentions=mentions))
            for how, *verdict in judge(gold, run):
                for row in (how, "All"):
                    verdicts[row].append((verdict[0], verdict[1]))
        source = "Gold mentions" if mentions == "given" else "Plain text"
        for how, own in sorted(verdicts.items(), key=lambda item: -len(item[1])):
            shares = (100 * sum(column) / len(own) for column in zip(*own, strict=True))
            rows.append([source, how, len(own), *shares])
    print_table(["From", "Found by", "Quotations", "% right mention", "% right entity"], rows)


if __name__ == "__main__":
    main()
