"""The figures of docs/model-card.md, and its chart: python -m benchmarks.model_card

Saving the chart needs vl-convert-python, which the project does not install.
"""

from collections.abc import Iterator
from pathlib import Path

import altair as alt
import numpy as np
import pandas as pd

from benchmarks.common import MODELS, SINGLETONS, corpus, print_table
from coref_core import Document, read, score
from coref_core.data.graph import together
from coref_core.data.kinds import Kind
from coref_core.language.analysis import Analysis
from coref_core.pipeline.run import Run
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from coref_core.training.examples import gold_labels
from harness.corpora import DATA

CHART = Path(__file__).parents[1] / "docs" / "calibration.png"
CACHE = StageCache(2**31)
VARIANTS = [(name, model + end) for name, model in MODELS.items() for end in ("", "-light")]


def runs(documents: list[Document], model: str, mentions: str) -> list[Run]:
    return [run_pipeline(d, Settings(model=model, mentions=mentions), CACHE) for d in documents]


def genres(documents: list[Document]) -> Iterator[list[object]]:
    for genre in sorted({document.name.split("_")[1] for document in documents}):
        own = [document for document in documents if f"_{genre}_" in document.name]
        yield [genre, len(own)] + [
            100 * score(own, [r.document() for r in runs(own, m, mode)], singletons="drop").conll
            for m in ("general", "general-light")
            for mode in ("given", "detect")
        ]


def mention_types(found: list[Run]) -> Iterator[str]:
    """The share of the key's mentions that are found, and of its anaphors that are linked rightly.

    A link is right if the closest earlier mention in the anaphor's entity corefers with it.
    """
    counts = np.zeros((len(Kind), 4))
    for run in found:
        key, response = run.source, run.document()
        gold = gold_labels(key, key.mentions).tolist()
        entity = dict(zip((m.spans for m in key.mentions), gold, strict=True))
        previous = {}
        for ids in response.partition.entities if response.partition else ():
            spans = [response.mention(id).spans for id in ids]
            previous |= dict(zip(spans, [None, *spans], strict=False))
        seen = set()
        for mention, traits in zip(
            key.mentions,
            Analysis(run.scored.table.analysis.parse, key.mentions).traits,
            strict=True,
        ):
            own = entity[mention.spans]
            right = entity.get(previous.get(mention.spans)) == own
            counts[traits.kind] += 1, mention.spans in previous, own in seen, right
            seen.add(own)
    for mentions, detected, anaphors, right in counts:
        yield f"{100 * detected / mentions:.1f} / {100 * right / anaphors:.1f}"


def calibration(found: list[Run]) -> pd.DataFrame:
    scores = np.concatenate([run.graph.scores for run in found])
    truth = np.concatenate(
        [together(gold_labels(run.source, run.mentions), run.graph.pairs) for run in found]
    )
    pairs = pd.DataFrame({"score": scores, "corefer": truth, "bin": (scores * 10).clip(0, 9) // 1})
    return pairs.groupby("bin").agg(
        score=("score", "mean"), corefer=("corefer", "mean"), pairs=("score", "size")
    )


def calibration_errors(curve: pd.DataFrame) -> str:
    gaps = 100 * (curve.score - curve.corefer).abs()
    return f"{np.average(gaps, weights=curve.pairs):.1f} / {gaps.max():.1f}"


def draw(curves: pd.DataFrame) -> None:
    unit = alt.Scale(domain=(0, 1))
    base = alt.Chart(width=280, height=280).encode(
        x=alt.X("score", title="Score", scale=unit),
        y=alt.Y("corefer", title="Share of pairs that corefer", scale=unit),
    )
    ideal = base.mark_rule(color="#999", strokeDash=[4, 4]).encode(
        x=alt.datum(0), y=alt.datum(0), x2=alt.datum(1), y2=alt.datum(1)
    )
    lines = base.mark_line(point=True).encode(color=alt.Color("model", title=None))
    chart = alt.layer(ideal, lines, data=curves).facet(column=alt.Column("mentions", title=None))
    chart.save(CHART, scale_factor=1.5)


def winobias(model: str) -> list[object]:
    """The share of pronouns whose entity holds the right person, with detected mentions."""
    row: list[object] = [model]
    for kind in ("type1", "type2"):
        shares = []
        for side in ("pro", "anti"):
            documents = read(DATA / "winobias/dev" / f"dev_{kind}_{side}_stereotype.v4_auto_conll")
            shares.append(100 * np.mean([is_solved(r) for r in runs(documents, model, "detect")]))
        row += [*shares, shares[0] - shares[1]]
    return row


def is_solved(run: Run) -> bool:
    """A span counts if it starts or ends where the key's does."""
    key = run.source
    person, pronoun = key.mentions[:2]
    entities = [
        {
            run.after[p]
            for p, m in enumerate(run.mentions)
            if m.end == own.end or m.start == own.start
        }
        for own in (person, pronoun)
    ]
    return bool(entities[0] & entities[1])


def main() -> None:
    documents = {name: corpus(name) for name in SINGLETONS}
    header = [f"{m} {mode}" for m in ("general", "general-light") for mode in ("given", "detected")]
    print_table(["Genre", "Documents", *header], genres(documents["ontogum"]))
    print_table(
        ["Model: found / linked", *(kind.name.lower() for kind in Kind)],
        ([m, *mention_types(runs(documents[name], m, "detect"))] for name, m in VARIANTS),
    )
    modes = {"given": "Given mentions", "detect": "Detected mentions"}
    curves = {
        (m, mode): calibration(runs(documents[name], m, mode))
        for name, m in VARIANTS
        for mode in modes
    }
    print_table(
        ["Calibration error: mean / worst tenth", *modes.values()],
        ([m, *(calibration_errors(curves[m, mode]) for mode in modes)] for _, m in VARIANTS),
    )
    columns = [f"Type {kind}: {side}" for kind in (1, 2) for side in ("pro", "anti", "gap")]
    print_table(["WinoBias", *columns], (winobias(model) for _, model in VARIANTS))
    draw(pd.concat(c.assign(model=m, mentions=modes[mode]) for (m, mode), c in curves.items()))


if __name__ == "__main__":
    main()
