"""Who speaks each quotation in LitBank: python -m benchmarks.speakers"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

from benchmarks.common import print_table
from coref_core import Document
from coref_core.data.document import Span
from coref_core.formats.text import document_from_text
from coref_core.language.speech.grounds import TAG
from coref_core.language.speech.utterances import QUOTATION
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.training.corpora import attributed
from coref_core.training.speakers import Attributed
from harness.corpora import DATA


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
    texts, rows = list(attributed(DATA, "dev")), []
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
