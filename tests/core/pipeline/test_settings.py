from dataclasses import replace
from pathlib import Path

import pytest

from coref_core import CorefError, resolve
from coref_core.pipeline.settings import Settings
from coref_core.rules import RULES
from coref_core.rules.custom import CustomRule
from harness.helpers import STORY

FIRST_RULES = (
    *("clause", "noun-phrase", "gender", "number", "person", "animacy", "reflexive-bound"),
    *("demonstrative-anaphoric", "needs-anchor", "max-descriptions", "bridging"),
)


def active(rules):
    return {name: mode for name, mode in Settings().updated(rules=rules).rules if mode != "off"}


def test_a_list_of_rules_replaces_the_default_unless_it_names_it():
    assert active("none") == {}
    assert active("gender, clause=soft") == {"clause": "soft", "gender": "hard"}
    assert active("default,number=off,animacy") == dict.fromkeys(
        ["clause", "noun-phrase", "gender", "person", "names", "speakers", "animacy"], "hard"
    )


def test_the_user_outranks_the_model_and_the_model_the_declaration():
    values = (
        Settings().updated(options={"threshold": "0.7"}).values({"threshold": 0.3, "pruning": 4})
    )
    assert (values["threshold"], values["pruning"], values["iterations"]) == (0.7, 4, 2000)


def test_settings_survive_their_file(tmp_path):
    rule = CustomRule.from_data(
        {"name": 'a "b"', "when": ["GENDER != no", "DIST > 2"], "weight": "never"}
    )
    settings = Settings().updated(
        model="fiction",
        mentions="given",
        solver="relax",
        rules="clause=soft",
        options={"reorder": True, "seed": 3},
    )
    settings = replace(settings, custom_rules=(rule,), learned_weights=(("DIST > 1", 0.0),))
    (path := tmp_path / "settings.toml").write_text(settings.as_toml())
    assert Settings.read(path) == settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("solver = 'magic'", "no solver 'magic'. Choose from ilp"),
        ("colour = 1", "no setting 'colour'"),
        ("version = 3", "newer"),
        ("other_rules = 'on'", "no value of other_rules 'on'"),
        ("options = 3", "options cannot be 3"),
        ("[options]\nthreshold = 2", "threshold must be a number from 0 to 1"),
        ("[options]\nthreshold = nan", "threshold must be"),
        ("[options]\npruning = 1.5", "whole number"),
        ("[rules]\nclause = 'firm'", "no mode 'firm'"),
        ("solver = ", "line 1|end of document"),
        ("[[custom_rules]]\nname='x'\nweight=1\nwhen=['__import__(\"os\")']", "is not a condition"),
        (
            "[[custom_rules]]\nname='x'\nweight=1\nwhen=['GENDER = maybe']",
            "one of no, unknown, yes",
        ),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, message):
    (path := tmp_path / "bad.toml").write_text(text)
    with pytest.raises(CorefError, match=f"bad.toml: .*({message})"):
        Settings.read(path)


def version_1(rules, solver="ilp"):
    """A file as the earlier releases saved it, with `rules` on and the first ones listed."""
    lines = (
        f'{name} = "{mode}"' for name, mode in (dict.fromkeys(FIRST_RULES, "off") | rules).items()
    )
    return f'version = 1\nmodel = "general"\nsolver = "{solver}"\n[rules]\n' + "\n".join(lines)


def read(text, strict=True):
    return Settings.from_bytes(text.encode(), "file", strict=strict)


@pytest.fixture
def future_rule(monkeypatch):
    def register():
        monkeypatch.setitem(RULES._declarations, "new", replace(RULES["gender"], name="new"))

    return register


@pytest.mark.parametrize("strict", [True, False], ids=["file", "stored"])
@pytest.mark.parametrize(
    "rules", [{}, {"gender": "soft"}, {"clause": "hard", "names": "hard", "speakers": "soft"}]
)
def test_a_saved_file_runs_only_the_rules_that_it_ran(future_rule, rules, strict):
    saved_today = Settings().updated(rules="none").updated(rules=rules).as_toml()
    future_rule()
    for text in (version_1(rules), saved_today):
        assert dict(read(text, strict).active_rules) == rules


def test_a_saved_file_keeps_the_start_that_relaxation_had():
    later = version_1({"names": "off", "speakers": "off"}, "relax")
    starts = [read(text).values({})["start"] for text in (version_1({}, "relax"), later)]
    assert starts == ["informed", "anchored"]


def test_a_layer_of_the_first_releases_began_under_their_rules():
    began = read('model = "fiction"', strict=False)
    assert (began.model, dict(began.active_rules)) == (
        "fiction",
        dict.fromkeys(FIRST_RULES[:5], "hard"),
    )


@pytest.mark.parametrize("version", ["", "version = 1", "version = 2"])
def test_a_partial_file_leaves_the_other_rules_at_their_defaults(version):
    settings = read(f'{version}\n[rules]\ngender = "off"')
    assert settings == Settings().updated(rules="default,gender=off")


@pytest.mark.parametrize("model", ["general-rules", "general-light"])
def test_a_weight_for_a_rule_that_the_model_lacks_is_refused_unless_it_was_stored(tmp_path, model):
    text = f'version = 1\nmodel = "{model}"\n[learned_weights]\n"DIST > 99" = 0'
    (path := tmp_path / "settings.toml").write_text(text)
    with pytest.raises(CorefError, match="no learned rule “DIST > 99”"):
        resolve(STORY, config=path)
    assert read(text, strict=False).learned_weights == ()


def test_the_manuals_examples_run(tmp_path):
    root = Path(__file__).parents[3]
    example = (root / "docs/command-line.md").read_text().split("```toml\n")[1].split("```")[0]
    (path := tmp_path / "settings.toml").write_text(example)
    assert not resolve(STORY, config=path).warnings
    (warning,) = resolve(STORY, config=root / "tests/fixtures/version-1/settings.toml").warnings
    assert "no learned rule “J_TYPE = name and ALIAS = yes”" in warning
