"""`corefscope check --scheme`"""

import json
from pathlib import Path

import pytest

from harness.helpers import conllu

OURS = '[entity.etype]\nvalues = ["person"]\n'


@pytest.fixture
def check(corefscope):
    words = "Ann PROPN 2 nsubj _ Entity=(e1-person-1); saw VERB 0 root; "
    Path("a.conllu").write_text(conllu(words + "Oslo PROPN 2 obj _ Entity=(e2-place-1)"))
    Path("ours.toml").write_text(OURS)
    return lambda flags: corefscope(f"check a.conllu --rules none {flags}")


def test_faults_are_listed_and_set_the_exit_status(check):
    status, out, _ = check("--scheme ours.toml")
    assert status == 1
    assert "ud, sentence 1, unlisted: “Oslo”. “place” is not among" in out
    assert "1 fault under the scheme" in out
    status, out, _ = check("--scheme ours.toml --json")
    (fault,) = json.loads(out)["documents"][0]["faults"]
    assert (status, fault["kind"], fault["attribute"]) == (1, "unlisted", "etype")
    assert fault["mention"] == {"text": "Oslo", "span": [2, 2], "sentence": 1}
    assert [check(f"--scheme {name}")[0] for name in ("corefud", "GUM")] == [0, 1]
    assert "faults" not in check("--json")[1]


def test_a_scheme_that_is_unknown_flawed_or_the_output_is_refused(check):
    Path("bad.toml").write_text("\nname = ours")
    for flags, cause in (
        ("--scheme gumm", "Give plain, LitBank, GUM, CorefUD or a TOML file"),
        ("--scheme none.toml", "none.toml"),
        ("--scheme bad.toml", "line 2"),
        ("--scheme ours.toml --repair -o ours.toml --to conllu", "the scheme"),
    ):
        status, out, error = check(flags)
        assert (status, out) == (2, "")
        assert cause in error
    assert Path("ours.toml").read_text() == OURS
