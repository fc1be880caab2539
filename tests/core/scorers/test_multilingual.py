import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from coref_core import CorefError, Document, resolve
from coref_core.editing.assistant import why_unread
from coref_core.language.encoder.loading import load_encoder
from coref_core.language.encoder.pieces import MOST_PIECES, windows_of
from coref_core.language.text import Text
from coref_core.pipeline.prepared import prepare
from coref_core.pipeline.settings import Settings
from coref_core.scorers.model import load_model, to_bytes
from coref_core.scorers.multilingual import classifier, detector
from coref_core.support.job import Job
from harness.helpers import STORY

pytestmark = pytest.mark.slow

TEXTS = {
    "fr": "Claire a retrouvé Julien devant la gare. Elle était en retard, mais il a souri.",
    "de": "Am Abend traf Klara den alten Förster. Sie grüßte freundlich, und er nickte nur.",
    "nl": "Op de markt kwam Saskia haar oude leraar tegen. Zij zwaaide, en hij lachte terug.",
    "no": "I går møtte Ingrid en gammel fisker på brygga. Hun hilste pent, og han nikket.",
}
PAIRS = {
    "fr": [("Claire", "Elle"), ("Julien", "il")],
    "de": [("Klara", "Sie"), ("den alten Förster", "er")],
    "nl": [("Saskia", "Zij"), ("haar oude leraar", "hij")],
    "no": [("Ingrid", "Hun"), ("en gammel fisker", "han")],
}
POLISH = "Anna spotkała Piotra na dworcu i zapytała go o drogę. My też tam byliśmy."


def entity_with(result, phrase):
    return next(entity for entity in result.entities if phrase in entity)


@pytest.mark.parametrize("code", TEXTS)
def test_it_is_the_default_and_needs_no_parser(code, no_parser):
    result = resolve(TEXTS[code])
    assert (result.model, result.warnings) == ("multilingual", ())
    (she, her), (he, him) = PAIRS[code]
    assert her in entity_with(result, she)
    assert any(he in mention for mention in entity_with(result, him))
    assert him not in entity_with(result, she)


def test_a_doubtful_cut_of_a_phrase_yields_to_a_likelier_one():
    parse = Text(Document.from_text("Elle tient une boutique près de la gare.")).plain_parse
    whole, short, inner = (2, 8), (2, 4), (6, 8)

    def chosen(of_short):
        found = detector._chosen(parse, {whole: 0.95, short: of_short, inner: 0.4})
        return [mention.spans[0] for mention in found.mentions]

    assert chosen(0.6) == [whole, inner]
    assert chosen(0.9) == [whole, short, inner]


def test_an_unknown_language_is_said_to_be_untested():
    result = resolve(POLISH)
    assert "untested: the text is Polish" in result.warnings[0]
    assert not any("i" in entity for entity in result.entities)


@pytest.mark.parametrize("name", ["general", "fiction-light", "general-rules"])
def test_it_takes_the_place_of_a_shipped_english_model(name):
    result = resolve(TEXTS["de"], model=name)
    assert result.entities == resolve(TEXTS["de"]).entities
    (warning,) = result.warnings
    assert f"the text is German, and {name} knows only English" in warning


def test_a_users_english_model_refuses_another_language(tmp_path):
    (path := tmp_path / "mine.model").write_bytes(to_bytes(load_model("general-light")))
    with pytest.raises(CorefError, match="the text is French, and this model knows only English"):
        resolve(TEXTS["fr"], model=path)
    assert "knows only English" in why_unread(Document.from_text(TEXTS["fr"]), str(path))


@pytest.mark.parametrize("variable", ["COREFSCOPE_ENCODER", "COREFSCOPE_MULTILINGUAL_ENCODER"])
def test_without_its_encoder_no_english_model_steps_in(variable, monkeypatch):
    monkeypatch.setenv(variable, "none")
    with pytest.raises(CorefError, match=f"the text is Dutch.*{variable} switches the encoder off"):
        resolve(TEXTS["nl"])
    assert variable in why_unread(Document.from_text(TEXTS["nl"]), "auto")


def test_a_text_over_the_encoders_limit_is_refused():
    with pytest.raises(CorefError, match="over 5 tokens"):
        resolve(TEXTS["fr"], options={"encoder_limit": 5})


def test_resolving_never_needs_torch():
    program = (
        "import sys; sys.modules['torch'] = None; import coref_core; "
        f"print(coref_core.resolve({TEXTS['fr']!r}).model)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stdout.strip() == b"multilingual"


def test_the_terms_behind_a_score_give_that_score():
    scored = prepare(Document.from_text(TEXTS["fr"] + " " + TEXTS["fr"]), Settings()).scored
    assert len(scored.graph.pairs) > 20
    for (i, j), score in zip(scored.graph.pairs[::5], scored.graph.scores[::5], strict=True):
        total = sum(term.amount for term in scored.explain(i, j).evidence)
        assert 1 / (1 + np.exp(-total)) == pytest.approx(score, abs=1e-4)


def test_the_size_of_a_batch_changes_nothing(monkeypatch):
    document = Document.from_text(" ".join([TEXTS["de"]] * 6))
    whole = prepare(document, Settings()).scored
    monkeypatch.setattr(detector, "_TOKENS_AT_ONCE", 7)
    monkeypatch.setattr(classifier, "_ANAPHORS_AT_ONCE", 4)
    batched = prepare(document, Settings()).scored
    assert batched.mentions == whole.mentions
    assert batched.graph.pairs.tolist() == whole.graph.pairs.tolist()
    assert batched.graph.scores == pytest.approx(whole.graph.scores, abs=1e-4)


class TestPieces:
    def windows(self, text):
        tokenizer = load_encoder(Job(), load_model("multilingual").recipe).tokenizer
        document = Document.from_text(text)
        return document, windows_of(document, tokenizer), tokenizer

    def test_words_are_read_as_in_running_text_however_the_file_spaces_them(self):
        _, (window,), tokenizer = self.windows("Où est l’homme , dit-il ?")
        running = tokenizer.encode("Où est l'homme, dit-il?", add_special_tokens=False)
        assert window.ids[1:-1].tolist() == list(running.ids)

    @pytest.mark.parametrize(
        "text", [TEXTS["de"] * 80, "und dann " * 700, "<s> \u0007 " + "x" * 900]
    )
    def test_every_token_is_in_one_window_that_fits(self, text):
        document, windows, _ = self.windows(text)
        assert [at for w in windows for at in w.tokens] == list(range(len(document.tokens)))
        for window in windows:
            assert len(window.ids) <= MOST_PIECES + 2
            assert window.ids[1:-1].min() > 2
            assert (window.firsts <= window.lasts).all()
            assert window.lasts[-1] < len(window.ids) - 1


class TestItsFile:
    def changed(self, tmp_path, change):
        old = zipfile.ZipFile(io.BytesIO(to_bytes(load_model("multilingual"))))
        header = json.loads(old.read("model.json"))
        change(header)
        with zipfile.ZipFile(path := tmp_path / "changed.model", "w") as new:
            for name in old.namelist():
                new.writestr(name, json.dumps(header) if name == "model.json" else old.read(name))
        return path

    def test_a_copy_scores_alike(self, tmp_path):
        path = self.changed(tmp_path, lambda header: None)
        assert path.stat().st_size < 20_000_000
        story = replace(STORY, partition=None)
        copy, shipped = (resolve(story, model=m).pair_table() for m in (path, "multilingual"))
        assert len(copy) and copy.equals(shipped)

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            (lambda header: header.update(encoder="xlm-next"), "needs a newer Corefscope"),
            (lambda header: header["conventions"].pop(""), "damaged"),
            (lambda header: header["conventions"]["fr"].update(corpora=[1]), "damaged"),
            (lambda header: header["conventions"]["fr"].update(threshold=0), "damaged"),
        ],
    )
    def test_a_damaged_one_is_refused(self, tmp_path, change, message):
        with pytest.raises(CorefError, match=message):
            load_model(str(self.changed(tmp_path, change)))
