"""Tuning the English encoder through a model's fixed networks."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from coref_core import training
from coref_core.language.encoder.encoding import encode
from coref_core.language.text import Text
from coref_core.scorers.model import load_model, to_bytes
from coref_core.scorers.neural.spans import candidates_of
from coref_core.scorers.pairs import Pairs
from coref_core.scorers.trained import ModelScorer
from coref_core.support.job import Job
from coref_core.training.english.corpora import read_gap, read_short_texts

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
PASSAGE = 'Ada Quill met Bea Stone at the "Swan", and she ordered tea.'


def puzzle_about(name, folder):
    names = [
        f"{n}\t{PASSAGE.index(n)}\t{str(n == name).upper()}" for n in ("Ada Quill", "Bea Stone")
    ]
    row = "\t".join(["one", PASSAGE, "she", str(PASSAGE.index("she")), *names])
    (path := folder / "gap.tsv").write_text(f"{HEADER}{row}\n")
    return read_gap(path)[0]


def saved(model, path):
    path.write_bytes(to_bytes(model))
    return str(path)


def test_no_text_of_the_benchmark_is_trained_on():
    def texts(folder):
        return {d.text for path in (ROOT / folder).glob("*.txt") for d in read_short_texts(path)}

    trained, held_out = texts("training_texts"), texts("benchmarks/pronoun_texts")
    assert (len(trained) > 1000, len(held_out), trained & held_out) == (True, 120, set())


def test_both_shipped_models_share_one_tuned_encoder():
    general, fiction = load_model("general"), load_model("fiction")
    assert (
        general.recipe.graph == fiction.recipe.graph != replace(general, adapters={}).recipe.graph
    )


def test_a_tuned_model_names_an_encoder_that_earlier_releases_refuse():
    def encoder(model):
        return json.loads(zipfile.ZipFile(io.BytesIO(to_bytes(model))).read("model.json"))[
            "encoder"
        ]

    general = load_model("general")
    assert encoder(replace(general, adapters={})) == "roberta-base-8"
    assert encoder(general) == "roberta-base-8-tuned"


def test_an_adapted_model_keeps_the_encoder_of_its_base(tmp_path):
    base, documents = load_model("general"), read_short_texts(ROOT / "training_texts/news.txt")[:4]
    adapted = load_model(saved(training.adapt(base, documents, Job()), tmp_path / "adapted.model"))
    assert adapted.recipe.graph == base.recipe.graph


class TestWithTorch:
    @pytest.fixture
    def shipped(self):
        pytest.importorskip("torch")
        from coref_core.training.english import shipped

        return shipped

    def test_the_networks_answer_in_torch_as_they_do_in_use(self, shipped, tmp_path):
        from coref_core.training.english.reading import TunedWindow

        model = load_model("general")
        document = read_short_texts(ROOT / "training_texts/news.txt")[0]
        detector, classifier = model.detector, model.classifier
        table = ModelScorer(model, detects=True).table(Text(document))
        pairs = Pairs(table, classifier.featurizer.candidates(table))
        candidates = candidates_of(table.analysis.parse)[1]
        (window,) = shipped.exercise(model, document).windows

        def errors(adapters):
            encoder = shipped.torch_encoder(adapters, tmp_path)
            read = TunedWindow(
                encoder, window, encode(model.recipe, document, Job()), detector.scale, 0
            )
            ratings = sum(read.ratings(r, classifier.featurizer, pairs) for r in classifier.rankers)
            rows = np.arange(len(candidates.edges))
            found = sum(read.log_odds(network, candidates, rows) for network in detector.networks)
            return np.array(
                [
                    np.abs(ratings.detach().numpy() / 4 - classifier.ratings(pairs)).mean(),
                    np.abs(
                        (found / 4).sigmoid().detach().numpy()
                        - detector.probabilities(candidates, table.encoding)
                    ).mean(),
                ]
            )

        assert (2 * errors(model.adapters) < errors(shipped.idle_adapters(shipped.ADAPTERS))).all()

    @pytest.mark.parametrize("name", ["Ada Quill", "Bea Stone"])
    def test_the_encoder_learns_the_answer_that_it_is_given(self, shipped, name, tmp_path):
        model, puzzle = replace(load_model("general"), adapters={}), puzzle_about(name, tmp_path)
        exercise = replace(shipped.exercise(model, puzzle.document), puzzle=puzzle, fold=0)
        encoder = shipped.torch_encoder(shipped.idle_adapters(shipped.ADAPTERS), tmp_path)
        losses = []
        for _ in range(8):
            ((_, loss),) = exercise.lessons(encoder, np.random.default_rng(0))
            loss.backward()
            encoder.step(1e-3)
            losses.append(loss.item())
        assert losses[-1] < losses[0] / 5
