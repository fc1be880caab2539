"""CoNLL F1 of the shipped models on the dev sets: python -m benchmarks.accuracy"""

from collections.abc import Iterator

from benchmarks.common import MODELS, RULE_SETS, SINGLETONS, corpus, print_table
from coref_core import resolve, score
from coref_core.evaluation.pairing import pair_corpora
from coref_core.evaluation.uncertainty import difference
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from coref_core.training.excerpts import excerpts
from coref_ui.render.scores import span_of

SOLVERS = ("ilp", "relax", "closure", "closest-first", "best-first")


def rows() -> Iterator[list[object]]:
    for name, model in MODELS.items():
        documents, cache = corpus(name), StageCache(2**31)
        for variant in (model, f"{model}-light", f"{model}-rules"):
            for mentions in ("given", "detect"):
                scores = []
                for solver in SOLVERS:
                    settings = Settings(model=variant, mentions=mentions, solver=solver)
                    found = [run_pipeline(d, settings, cache).document() for d in documents]
                    scores.append(score(documents, found, singletons=SINGLETONS[name]))
                mention_f1 = 100 * scores[0].metrics["mentions"].f1
                yield [name, variant, mentions, mention_f1, *(100 * s.conll for s in scores)]


def rule_rows() -> Iterator[list[object]]:
    for name, model in MODELS.items():
        documents, cache = corpus(name), StageCache(2**31)
        for variant in (model, f"{model}-light"):
            for mentions in ("given", "detect"):
                row: list[object] = [name, variant, mentions]
                for rules in RULE_SETS.values():
                    settings = Settings(model=variant, mentions=mentions).updated(rules=rules)
                    found = [run_pipeline(d, settings, cache).document() for d in documents]
                    row.append(100 * score(documents, found, singletons=SINGLETONS[name]).conll)
                yield row


def default_rows() -> Iterator[list[object]]:
    """The default beside both models, with detected mentions and singletons dropped."""
    for name in MODELS:
        documents, cache, row = corpus(name), StageCache(2**31), [name]
        for model in ("auto", "general", "fiction"):
            found = [run_pipeline(d, Settings(model=model), cache).document() for d in documents]
            row.append(100 * score(documents, found, singletons="drop").conll)
        yield row


def gap_rows() -> Iterator[list[object]]:
    """`ilp` less `best-first`, with a paired bootstrap interval over documents."""
    for name, model in MODELS.items():
        documents, cache = corpus(name), StageCache(2**31)
        for mentions in ("given", "detect"):
            counts = []
            for solver in ("best-first", "ilp"):
                settings = Settings(model=model, mentions=mentions, solver=solver)
                found = [run_pipeline(d, settings, cache).document() for d in documents]
                pairings = pair_corpora(documents, found, "exact", SINGLETONS[name], [])
                counts.append([pairing.counts for pairing in pairings])
            gap = difference(*counts)
            yield [name, mentions, f"{100 * gap.conll:+.2f}", span_of(gap.interval)]


def short_rows() -> Iterator[list[object]]:
    for name, model in MODELS.items():
        passages = [passage for document in corpus(name) for passage in excerpts(document)]
        found = [resolve(passage, model=model).document for passage in passages]
        yield [name, model, len(passages), 100 * score(passages, found, singletons="drop").conll]


if __name__ == "__main__":
    print_table(["Dev set", "Model", "Mentions", "Mention F1", *SOLVERS], rows())
    print_table(["Dev set", "Model", "Mentions", *RULE_SETS], rule_rows())
    print_table(["Dev set", "auto", "general", "fiction"], default_rows())
    print_table(["Dev set", "Mentions", "ilp less best-first", "95% interval"], gap_rows())
    print_table(["Dev set", "Model", "Short passages", "CoNLL F1"], short_rows())
