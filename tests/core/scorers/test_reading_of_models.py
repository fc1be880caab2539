"""New models read names and quotations as the rules do. Older ones read them as they always did."""

from dataclasses import replace

import pytest

from coref_core.language.text import Text
from coref_core.scorers.model import FORMAT_VERSION, load_model, to_bytes
from coref_core.scorers.trained import ModelScorer
from harness.helpers import marked


def table(markup, version):
    model = replace(load_model("general-light"), version=version)
    return ModelScorer(model, detects=False).table(Text(marked(markup)))


@pytest.mark.parametrize(("version", "quoted"), [(FORMAT_VERSION, False), (2, True)])
def test_an_unclosed_quotation_ends_with_its_paragraph(version, quoted):
    found = table("“[I] will go home now.\n[He] went home.", version)
    assert found.quoted.tolist() == [True, quoted]


@pytest.mark.parametrize(("version", "has_title"), [(FORMAT_VERSION, True), (2, False)])
def test_a_name_is_split_as_the_rule_splits_it(version, has_title):
    found = table("Then [Inspector Brown] came in.", version)
    assert (found.title[0] >= 0) == has_title
    assert (found.first_name[0] < 0) == has_title


def test_a_new_model_takes_speakers_and_turns_from_the_conversation():
    markup = '"[I] won," said [Ann].\n\n"[You] said \'[I] lost,\' just now," said [Tom].'
    found = table(markup, FORMAT_VERSION)
    assert found.turn.tolist() == [0, -1, 1, 1, -1]
    assert found.speaker[[0, 2]].tolist() == [1, 4]
    assert found.addressee[2] == 1


@pytest.mark.parametrize("version", [2, FORMAT_VERSION])
def test_a_saved_model_keeps_its_version(version, tmp_path):
    path = tmp_path / "copy.model"
    path.write_bytes(to_bytes(replace(load_model("general-rules"), version=version)))
    assert load_model(str(path)).version == version
