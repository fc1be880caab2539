import random
import sys

import numpy as np
import pytest
from safetensors import safe_open

from coref_core import CorefError, resolve, training
from coref_core.language.encoder.loading import load_encoder
from coref_core.language.encoder.multilingual import states_of
from coref_core.language.encoder.pieces import windows_of
from coref_core.language.encoder.pretrained import WEIGHTS, XLM_ROBERTA
from coref_core.scorers.model import load_model, to_bytes
from coref_core.support.job import Job, StoppedError
from coref_core.training import learning
from coref_core.training.multilingual import fitting, shipped
from coref_core.training.multilingual.checkpoints import remove_checkpoints
from coref_core.training.multilingual.fitting import Tuning
from harness.helpers import STORY, marked

pytestmark = pytest.mark.slow

PEOPLE = ("Anna", "Marta", "Ewa", "Zofia", "Kasia", "Basia")
THINGS = ("książkę", "gazetę", "torbę", "lampę", "mapę", "kawę")


def polish(seed):
    """Under a convention of its own: only a thing's noun is marked, and no person."""
    dice = random.Random(seed)
    scenes = (
        f"{dice.choice(PEOPLE)} kupiła wczoraj nową [{thing}|t{n}] i położyła [ją|t{n}] na stole."
        for n, thing in enumerate(dice.sample(THINGS, 3))
    )
    return marked(" ".join(scenes), f"pl{seed}")


def test_corrections_alone_teach_a_new_language_without_torch(monkeypatch, no_parser, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    outcome = learning.learn([polish(n) for n in range(10)], [polish(20), polish(21)], Job())
    assert outcome.compared_with == "multilingual"
    assert outcome.before["detected"] < 0.6 < 0.9 < outcome.after["detected"]

    (path := tmp_path / "polish.model").write_bytes(to_bytes(outcome.model))
    result = resolve(polish(22).text, model=path, rules="none")
    assert (result.entities, result.warnings) == (polish(22).entities, ())
    assert "untested" in resolve("Il pleut depuis ce matin sur la ville.", model=path).warnings[0]


def test_an_english_model_leaves_other_languages_out(monkeypatch):
    monkeypatch.setenv("COREFSCOPE_ENCODER", "none")
    outcome = learning.learn([STORY, STORY, polish(0)], [STORY, polish(1)], Job())
    assert outcome.model.about["documents"] == 2
    assert "not English: 1 document, such as pl0" in outcome.notes[0]


def test_tuning_without_torch_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(fitting.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(CorefError, match=r'pip install "corefscope\[train\]"'):
        fitting.require_torch()


def test_an_english_encoder_is_not_tuned(tmp_path):
    with pytest.raises(CorefError, match="Only the encoder of the model multilingual"):
        training.adapt(load_model("general"), [STORY], Job(), Tuning(tmp_path))


class TestWithTorch:
    @pytest.fixture(autouse=True)
    def torch(self):
        pytest.importorskip("torch")

    def test_the_8_bit_graph_reads_as_the_encoder_that_was_tuned(self, tmp_path):
        from coref_core.training.torch_encoder import TorchReader

        network = load_model("multilingual").network
        encoder = load_encoder(Job(), network.recipe)
        (window,) = windows_of(polish(0), encoder.tokenizer)

        def distance(adapters):
            with safe_open(XLM_ROBERTA.files()[WEIGHTS], "np") as weights:
                tuned = TorchReader(weights.get_tensor, encoder.vocabulary, adapters, tmp_path)
            gaps = (tuned.read(window) - states_of(encoder, window)) / network.scale.spread
            return np.sqrt(np.mean(gaps**2))

        assert 3 * distance(network.adapters) < distance(shipped.untrained().adapters)

    def test_a_stopped_course_resumes(self, monkeypatch, tmp_path):
        monkeypatch.setattr(fitting, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
        base, documents = load_model("multilingual"), [polish(n) for n in range(4)]
        tuning, reports = Tuning(folder := tmp_path / "kept", steps=12), []

        def report(step, share):
            if step.startswith("Tuning"):
                reports.append((step, share))
            if share == 5 / 12:
                job.stop.set()

        job = Job(report)
        with pytest.raises(StoppedError):
            training.adapt(base, documents, job, tuning)
        reports.clear()
        model = training.adapt(base, documents, Job(report), tuning)
        assert reports[0] == ("Tuning the encoder on the CPU, from step 6 of 12", 7 / 12)
        assert model.network.recipe.graph != base.network.recipe.graph

        reports.clear()
        training.adapt(base, documents[:3], Job(report), tuning._replace(steps=1))
        assert reports == [("Tuning the encoder on the CPU, from step 0 of 1", 1)]
        (folder / "notes.txt").write_text("mine")
        remove_checkpoints(folder)
        assert [path.name for path in folder.iterdir()] == ["notes.txt"]


def test_the_shipped_model_has_the_conventions_and_defaults_of_its_recipe():
    model = load_model("multilingual")
    assert model.network.conventions == shipped.conventions(len(shipped.PLANS) - 1)
    assert model.defaults.items() > shipped.DEFAULTS.items()
