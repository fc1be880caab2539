from pathlib import Path

import pytest

from coref_core import read, write
from coref_core.scorers.model import load_model
from coref_ui.paths import SAMPLES


@pytest.fixture
def corpus(corefscope):
    write([read(file)[0] for file in sorted(SAMPLES.glob("*.conllu"))[:2]], "corpus.conllu")


def test_adapting_reports_before_and_after(corefscope, corpus):
    status, output, errors = corefscope("train corpus.conllu -o m.model --adapt fiction")
    assert status == 0
    assert output.count("CoNLL F1 on 1 held-back document") == 2
    assert output.count("before, with fiction") == 2
    assert "Learning to rank antecedents" in errors
    assert load_model("m.model").about["documents"] == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--adapt nobody", "no model “nobody”"),
        ("--adapt general-rules", "Only a neural model"),
        ("--adapt general --kind tree", "cannot be tree"),
        ("--dev corpus.conllu --hold-back", "not both"),
        ("--dev plain.txt", "plain has no entities"),
        ("--steps 5", "steps of --tune-encoder"),
        ("--kind forest", "no kind of model"),
    ],
)
def test_a_bad_request_leaves_the_old_model(corefscope, corpus, flags, message):
    Path("plain.txt").write_text("She left.")
    Path("m.model").write_text("old")
    status, _, errors = corefscope(f"train corpus.conllu -o m.model {flags}")
    assert (status, Path("m.model").read_text()) == (2, "old")
    assert message in errors


def test_tuning_the_encoder_writes_a_model_and_clears_its_checkpoints(corefscope, corpus):
    pytest.importorskip("torch")
    command = "train corpus.conllu -o m.model --tune-encoder --steps 2 --no-hold-back"
    status, _, errors = corefscope(command)
    assert status == 0
    assert "Tuning the encoder on the CPU, from step 1 of 2" in errors
    assert load_model("m.model").recipe.graph != load_model("multilingual").recipe.graph
    assert not Path("m.model.checkpoints").exists()
