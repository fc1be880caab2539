"""Many language models' answers, and combining our models: python -m benchmarks.answers"""

import json
import random
import time
import tracemalloc
from collections.abc import Iterator, Mapping

from benchmarks.common import MODELS, SINGLETONS, corpus, print_table
from coref_core import Document, read, resolve, score
from coref_core.agreement.combining import voted
from coref_core.data.display import nested_runs
from coref_core.evaluation.uncertainty import difference
from coref_ui.render.scores import span_of
from harness.helpers import english_samples


def batch(size: int) -> tuple[list[Document], str]:
    """Distinct keys, and a batch of answers without their names: half marked, half listed."""
    samples = [read(path)[0] for path in english_samples()]
    dice, keys, lines = random.Random(1), [], []
    for number in range(size):
        sample = samples[number % len(samples)]
        assert sample.partition
        spans = {
            m.id: (sample.tokens[m.start].start, sample.tokens[m.end - 1].end)
            for m in sample.mentions
        }
        entities = [[spans[id] for id in ids] for ids in sample.partition.entities]
        ending = " ".join(f"w{dice.randrange(10**6)}" for _ in range(5))
        text = f"{sample.text} {ending}."
        entities.append([(len(sample.text) + 1, len(text) - 1)])
        keys.append(key := Document.from_text(text, entities, id=f"text-{number}"))
        answer = (
            json.dumps(key.entities) if number % 2 else marked(key).replace(" and ", ", and ", 1)
        )
        lines.append(json.dumps({"custom_id": f"request-{number}", "output": answer}))
    return keys, "\n".join(lines)


def marked(key: Document) -> str:
    assert key.partition
    parts, entities = [], []
    for run in nested_runs(key, key.mentions, 0, len(key.tokens)):
        if isinstance(run, int):
            entities.append(key.partition.entity_of[key.mentions[run].id])
            parts.append("[")
        else:
            parts.append(f"](#cluster_{entities.pop()})" if run is None else run)
    return "".join(parts)


def growth_rows() -> Iterator[list[object]]:
    for size in (250, 1000):
        keys, answers = batch(size)
        started = time.process_time()
        conll = score(keys, answers).conll
        seconds = time.process_time() - started
        tracemalloc.start()
        score(keys, answers)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield [size, seconds, peak / 1e6, 100 * conll]


def vote_row(name: str, responses: Mapping[str, list[Document]]) -> list[object]:
    """Each model's score, the vote's, and the vote's less the best one's with its interval."""
    keys = corpus(name)
    combined = [resolve(document).document for document in voted(responses, [], [])]
    *parts, vote = (
        score(keys, response, singletons=SINGLETONS[name])
        for response in (*responses.values(), combined)
    )
    gap = difference(max(parts, key=lambda part: part.conll)._counts, vote._counts)
    figures = (100 * scores.conll for scores in (*parts, vote))
    return [name, *figures, f"{100 * gap.conll:+.1f} ({span_of(gap.interval)})"]


def vote_rows() -> Iterator[list[object]]:
    for name, model in MODELS.items():
        variants, texts = (model, f"{model}-light", f"{model}-rules"), corpus(name)
        yield vote_row(name, {v: [resolve(t, model=v).document for t in texts] for v in variants})


if __name__ == "__main__":
    print_table(["Answers", "CPU seconds", "Peak MB", "CoNLL F1"], growth_rows())
    print_table(["Dev set", "Model", "Light", "Rules", "Vote", "Vote less best"], vote_rows())
