"""What users stored with a release must open in every later one. Never regenerate these files."""

import json
import shutil
from pathlib import Path

import pytest

from coref_core.settings import Settings
from coref_core.workspace import Workspace
from tests.helpers import marked, run

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1"


def test_a_workspace(tmp_path):
    shutil.copy(VERSION_1 / "workspace.sqlite", tmp_path)
    workspace = Workspace(tmp_path)
    documents = [workspace.document(entry.id) for entry in workspace.entries()]
    assert [(d.name, len(d.tokens), len(d.mentions)) for d in documents] == [
        ("note", 6, 0),
        ("umbrella", 13, 4),
    ]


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
    assert dict(settings.options) == {"reorder": True, "threshold": 0.4}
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
