from dataclasses import replace

import pytest

from coref_core import CorefError
from coref_core.pipeline.settings import Settings
from coref_core.rules.custom import CustomRule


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
        ("version = 2", "newer"),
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
