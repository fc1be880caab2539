import ast
import json
from dataclasses import replace

import pytest

from coref_core import CorefError
from coref_core.pipeline.settings import Settings
from coref_core.rules.custom import CustomRule
from coref_core.workspace import Workspace, team
from coref_core.workspace.settings import StoredPreferences
from coref_ui.paths import SITE
from coref_ui.samples import samples
from coref_ui.shell.preferences import Preferences, PreferenceStore
from coref_ui.widgets.run_settings import Subject, adopting, settings_of

RULE = CustomRule.from_data({"name": "mine", "when": ["I_INDEF_NP = yes"], "weight": -0.5})
CHANGED = Preferences(
    model="general-rules",
    solver="relax",
    starts={"hearing": "detect"},
    rules={"clause": "soft"},
    options={("threshold", 0.5): 0.6},
    custom_rules=(RULE,),
    learned_weights={"general-rules": {"J_TYPE = pronoun": 0.0}},
)


def subject(model="general-light"):
    return Subject(samples()["hearing"].document, "given", model)


@pytest.mark.parametrize(
    ("word", "owners"),
    [
        ("session_state", {"session.py", "streamlit_internals.py"}),
        ("persist_state", set()),
        ("query_params", {"address.py"}),
    ],
)
def test_only_the_session_and_the_address_use_streamlits_string_keys(word, owners):
    def uses(node):
        return word in (
            isinstance(node, ast.Attribute) and node.attr,
            isinstance(node, ast.alias) and node.name,
            isinstance(node, ast.keyword) and word == "persist_state" and node.arg,
        )

    files = [SITE / "app.py", *SITE.glob("pages/*.py"), *SITE.glob("coref_ui/**/*.py")]
    assert len(files) > 50
    assert owners == {
        file.name for file in files if any(map(uses, ast.walk(ast.parse(file.read_bytes()))))
    }


def test_only_differences_are_stored_and_all_come_back(tmp_path):
    workspace = Workspace(tmp_path)
    store = PreferenceStore().follow(workspace)
    store.change(solver="relax")
    assert json.loads(workspace.preferences.text()) == {"solver": "relax"}
    store.put(CHANGED)
    assert PreferenceStore().follow(workspace).current == CHANGED
    store.reset()
    assert (workspace.preferences.text(), store.before_reset) == ("{}", CHANGED)


def test_each_member_has_settings_of_their_own(tmp_path):
    owner = Workspace(tmp_path)
    ann, bob = (
        replace(owner, session=team.sign_in(tmp_path, team.add(tmp_path, name)))
        for name in ("Ann", "Bob")
    )
    PreferenceStore().follow(ann).change(solver="relax")
    PreferenceStore().follow(owner).change(solver="closure")
    solvers = [PreferenceStore().follow(handle).current.solver for handle in (ann, bob, owner)]
    assert solvers == ["relax", None, "closure"]


def test_a_change_that_cannot_be_stored_holds_for_the_session(tmp_path, monkeypatch):
    def full(*_):
        raise CorefError("The disk is full.")

    monkeypatch.setattr(StoredPreferences, "store", full)
    store = PreferenceStore().follow(Workspace(tmp_path))
    store.change(solver="relax")
    assert store.follow(Workspace(tmp_path)).current.solver == "relax"
    assert store.problem == "These settings last only until a reload. The disk is full."


def test_what_this_version_does_not_know_gives_way_to_the_defaults():
    stored = {
        "colour": "red",
        "solver": "of a removed plug-in",
        "rules": {"of a removed plug-in": "hard"},
        "options": [{"name": "unknown", "default": 1, "value": 2}],
        "custom_rules": [{"name": "later", "when": ["NEW_FEATURE = yes"], "weight": 1}],
    }
    preferences = Preferences.from_json(json.dumps(stored))
    assert settings_of(preferences, subject()) == settings_of(Preferences(), subject())


def test_a_threshold_that_was_set_for_one_model_leaves_anothers_alone():
    wanted = Settings().updated(model="general-light", options={"threshold": 0.77})
    preferences = adopting(Preferences(), wanted, subject())
    assert dict(settings_of(preferences, subject()).options) == {"threshold": 0.77}
    assert settings_of(preferences, subject("general-rules")).options == ()
