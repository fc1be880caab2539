"""What users stored with a release must open in every later one. Never regenerate these files."""

import json
import shutil
from pathlib import Path

import pytest

from coref_core import read, resolve
from coref_core.editing.editor import Editor
from coref_core.pipeline.settings import Settings
from coref_core.workspace import Workspace
from harness.helpers import marked, run

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "version-1"
VERSION_2 = VERSION_1.with_name("version-2")


def test_a_workspace(tmp_path):
    shutil.copy(VERSION_1 / "workspace.sqlite", tmp_path)
    workspace = Workspace(tmp_path)
    entries = workspace.entries()
    assert [
        (e.document_name, e.name, e.mode, len(workspace.document(e.id).tokens)) for e in entries
    ] == [
        ("umbrella", "imported", "manual", 13),
        ("umbrella", "corrected", "assisted", 13),
        ("note", "imported", "manual", 6),
    ]
    editor = Editor(workspace, entries[1].id)
    assert workspace.document(editor.id).entities == [["Ned", "him", "his"], ["A neighbour"]]
    assert editor.layer.mentions["10-10"][2:5] == (True, True, "whose?")
    assert editor.layer.entities[1][:2] == ("Ned", "person")
    assert editor.layer.corrections == {("0-0", "10-10"): True, ("10-10", "6-7"): False}
    editor.redo()
    assert "6-7" not in editor.layer.mentions
    while editor.undoable:
        editor.undo()
    assert workspace.document(editor.id).entities == workspace.document(entries[0].id).entities


def test_a_settings_file():
    settings = Settings.read(VERSION_1 / "settings.toml")
    assert (settings.model, settings.mentions, settings.solver) == (
        "fiction-rules",
        "given",
        "relax",
    )
    assert (
        dict(settings.rules).items()
        >= {"clause": "soft", "gender": "off", "animacy": "hard"}.items()
    )
    assert dict(settings.options) == {"reorder": True, "start": "informed", "threshold": 0.4}
    assert [(rule.text, rule.weight) for rule in settings.custom_rules] == [
        ("DIST > 3 and J_TYPE = pronoun", None)
    ]
    assert settings.learned_weights == (("J_TYPE = name and ALIAS = yes", 0.0),)


@pytest.mark.parametrize("kind", ["boosted", "relaxcor", "tree"])
def test_a_model_gives_the_scores_that_it_gave(kind):
    expected = json.loads((VERSION_1 / "scores.json").read_text())
    done = run(marked(expected["text"]), model=str(VERSION_1 / f"{kind}.model"))
    assert [done.text(place) for place in range(done.graph.size)] == expected["mentions"]
    assert done.graph.scores.tolist() == pytest.approx(expected[kind], abs=1e-6)


def test_a_model_reads_an_office_as_it_did():
    text = (
        "Director of Research Helen Okafor opened the lab. "
        "She thanked the Minister of Health Tom Hale, and he smiled."
    )
    pairs = resolve(text, model=str(VERSION_1 / "boosted.model"), rules="none").pair_table()
    scores = pairs.set_index(["antecedent_text", "anaphor_text"]).score
    assert len(scores) == 10
    assert scores["Director of Research Helen Okafor", "he"] == pytest.approx(0.819508, abs=1e-6)


# The encoder's 8-bit arithmetic differs a little between processors.
@pytest.mark.parametrize(("kind", "tolerance"), [("encoder", 0.05), ("own-syntax", 1e-4)])
def test_a_neural_model_gives_the_scores_that_it_gave(kind, tolerance):
    expected = json.loads((VERSION_2 / "scores.json").read_text())
    german = read(VERSION_2 / "german.conllu")[0]
    document = marked(expected["text"]) if kind == "encoder" else german
    done = run(document, model=str(VERSION_2 / f"{kind}.model"))
    assert [done.text(place) for place in range(done.graph.size)] == expected[kind]["mentions"]
    assert done.graph.scores.tolist() == pytest.approx(expected[kind]["scores"], abs=tolerance)
