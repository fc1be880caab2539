import numpy as np
import pytest

from coref_core import CorefError, resolve
from coref_core.formats.text import document_from_text
from coref_core.language import spacy_model
from coref_core.language.encoder import encoding, loading
from coref_core.language.encoder.pretrained import Pretrained
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.scorers.model import load_model
from coref_core.scorers.trained import ModelScorer
from coref_core.support.job import Job
from harness.helpers import STORY, run


def encoded(text):
    return encoding.encode(loading.UNTUNED, document_from_text(text, "text"), Job())


def test_a_word_is_read_in_its_context():
    texts = ("The bank lent money.", "The bank raised rates.", "The bank sloped into the river.")
    lends, raises, slopes = (encoded(text).states[1].astype(float) for text in texts)
    assert np.linalg.norm(lends - raises) < np.linalg.norm(lends - slopes)


def test_a_pronoun_attends_to_its_antecedent():
    attention = encoded("The queen saw the carpenters and she thanked them.").attention
    head = loading.HEADS.index((5, 6))
    queen, carpenters, she, them = 1, 4, 6, 8
    assert attention[she, she - queen, head] > attention[she, she - carpenters, head]
    assert attention[them, them - carpenters, head] > attention[them, them - queen, head]


@pytest.mark.parametrize("pieces", [1, 2, 8])
@pytest.mark.parametrize("tokens", [0, 1, 50, 400, 401, 705, 3000])
def test_windows_keep_every_token_once_and_fit_the_encoder(tokens, pieces):
    bounds = np.arange(tokens + 1) * pieces
    windows = list(encoding._ranges(bounds))
    assert [token for _, kept in windows for token in kept] == list(range(tokens))
    for read, kept in windows:
        assert read.start <= kept.start < kept.stop <= read.stop
        assert bounds[read.stop] - bounds[read.start] <= 510


def test_odd_tokens_are_encoded():
    states = encoded(f"<s> </s> <mask> {'x' * 5000} 🙂 \x00 he").states
    assert np.isfinite(states).all()
    assert np.abs(states).sum(axis=1).min() > 0


def test_a_long_text_gets_the_light_model_and_is_told():
    short = run(STORY, options={"encoder_limit": len(STORY.tokens)})
    long = run(STORY, options={"encoder_limit": len(STORY.tokens) - 1})
    assert ("encode" in short.seconds, short.warnings) == (True, ())
    assert "encode" not in long.seconds
    assert "general-light is used, because the text has over" in long.warnings[0]
    assert (long.graph.scores == run(STORY, model="general-light").graph.scores).all()


class TestWithoutTheEncoder:
    @pytest.fixture(autouse=True)
    def fetched(self, monkeypatch, tmp_path):
        """The names of the files that were asked of the hub, which is out of reach."""
        names = []

        def offline(self, name, anew=False):
            names.append(name)
            raise OSError("no route")

        monkeypatch.setattr(loading, "cache_folder", lambda: tmp_path / "cache")
        monkeypatch.setattr(Pretrained, "_fetch", offline)
        monkeypatch.delenv(loading.ENCODER_VARIABLE, raising=False)
        spacy_model.load_parser(Job())
        return names

    def test_the_light_model_steps_in_and_the_hub_is_asked_once(self, fetched):
        for _ in range(2):
            result = resolve(STORY, model="fiction")
            assert result.entities == resolve(STORY, model="fiction-light").entities
            (warning,) = result.warnings
            assert all(s in warning for s in ("fiction-light", "no route", "COREFSCOPE_ENCODER"))
        assert len(fetched) == 1

    def test_it_can_be_switched_off(self, monkeypatch, fetched):
        monkeypatch.setenv(loading.ENCODER_VARIABLE, "none")
        assert "switches the encoder off" in resolve(STORY).warnings[0]
        assert not fetched

    def test_a_model_without_a_light_version_says_what_it_needs(self):
        with pytest.raises(CorefError, match=r"needs the encoder.*no route"):
            run_pipeline(STORY, Settings(), scorer=ModelScorer(load_model("general"), True))

    def test_a_folder_with_other_files_is_refused(self, monkeypatch, tmp_path, fetched):
        (tmp_path / "tokenizer.json").write_text("{}")
        monkeypatch.setenv(loading.ENCODER_VARIABLE, str(tmp_path))
        assert "the checksum of tokenizer.json is wrong" in resolve(STORY).warnings[0]
        assert not fetched
        assert not (tmp_path / "cache").exists()

    def test_a_damaged_cache_is_to_be_downloaded_again(self, tmp_path, fetched):
        (folder := tmp_path / "cache" / loading.NAME).mkdir(parents=True)
        (folder / "encoder.onnx").write_text("rubbish")
        assert "could not be downloaded" in resolve(STORY).warnings[0]
        assert fetched == ["tokenizer.json"]
