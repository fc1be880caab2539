"""An entity has one label, and a mention one kind, wherever they are shown."""

from dataclasses import replace

import pytest

from coref_core.diagnosis.describe import describers
from coref_core.entities.cast import Cast
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.explain.result import Result
from coref_core.language.labels import labels_of
from coref_core.language.text import Text
from coref_core.language.wording import Wordings
from coref_core.layers.layer import Layer
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from harness.helpers import marked

LABELS = {
    "[The doctor|a] came. We paid [the doctor|a]. Then [Ann Hale|a] left": "Ann Hale",
    "[Ann Hale|a] came. We paid [Ann|a], and took [Ann's|a] coat": "Ann",
    "[A woman|a] came. We paid [the doctor|a]. [The doctor|a] left": "the doctor",
    "[The doctor|a] came. We paid [the woman|a]. [She|a] left": "the doctor",
    "We met [poor Mrs. Hale|a]. [She|a] left": "Mrs. Hale",
}


def result(document):
    counts = {"violations_before": 0, "violations_after": 0, "model": ""}
    return Result(document=document, status="done", gap=None, seconds={}, warnings=(), **counts)


def cast(document):
    layer, analysed = Layer.of(document), LayerAnalysis(document, StageCache(), None)
    analysed.update(layer)
    return Cast(layer, analysed)


@pytest.mark.parametrize(("markup", "label"), LABELS.items())
def test_the_tables_the_cast_and_the_resolved_text_agree(markup, label):
    document = marked(f"{markup}, and we thanked [her|a].")
    found = result(document)
    assert found.entity_table()["entity_name"].tolist() == [label]
    assert set(found.mention_table()["entity_name"]) == {label}
    assert [profile.label for profile in cast(document).profiles.values()] == [label]
    assert found.resolved_text().endswith(f"we thanked {label}.")
    assert labels_of(document, None) == [label]


def test_a_given_name_outranks_the_text():
    document = marked("[Ann|a] lost [her|a] hat.")
    named = tuple(replace(m, attributes=(("entity_name", "Alice"),)) for m in document.mentions)
    table = result(replace(document, mentions=named)).entity_table()
    assert table["entity_name"].tolist() == ["Alice"]


@pytest.mark.parametrize(
    ("markup", "kind"),
    [
        ("We like [dogs].", "nominal"),
        ("[Dogs] bark at other dogs.", "nominal"),
        ("We met [Ann and Bob] there.", "nominal"),
        ("We asked [Mother] about it.", "nominal"),
        ("We met [the Duchess] there.", "name"),
        ("We met [their daughter Irene] there.", "name"),
        ("We went to [Harvard] University.", "name"),
        ("We left the [US] in May.", "name"),
        ("They met [us] in May.", "pronoun"),
        ("Then [I] left.", "pronoun"),
    ],
)
def test_a_mention_has_one_kind_with_a_parse_and_without(markup, kind):
    document = marked(markup)
    (mention,) = document.mentions
    for parse in (Text(document).parse, None):
        assert str(Wordings(document, parse).of(mention).kind) == kind
    for syntax in ("parser", "file"):
        (describe,), _ = describers([document], syntax, Job())
        assert describe(mention).type == kind
    assert str(cast(document).profiles[1].forms[0].kind) == kind
