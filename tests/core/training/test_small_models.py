"""Fitting the models of speakers and entity types from files laid out as the corpora are."""

import json
from dataclasses import replace

import pytest

from coref_core import write
from coref_core.entities.types import TYPES
from coref_core.training import corpora, small_models
from harness.helpers import marked

STORY = marked(
    '[Ann|a] met [Tom|t] in [the barn|b] . " [I|a] know [you|t] , " said [Ann|a] .', "story"
)
TABLES = {
    "coref/story.txt": 'Ann met Tom in the barn .\n" I know you , " said Ann .',
    "coref/story.ann": "MENTION T1 0 0 0 0 Ann PER\nMENTION T2 0 4 0 5 the_barn FAC\n"
    "MENTION T3 1 1 1 1 I PER\nMENTION T4 1 7 1 7 Ann PER\n"
    "COREF T1 Ann-1\nCOREF T3 Ann-1\nCOREF T4 Ann-1",
    "quotations/story.ann": "QUOTE Q1 1 0 1 5\nATTRIB Q1 Ann-1",
}
NOUNS = "man town firm cup dog oak salt war hour idea"


@pytest.fixture
def data(tmp_path):
    for corpus in ("litbank", "gum"):
        (tmp_path / corpus / "train").mkdir(parents=True)
    write(STORY, tmp_path / "litbank/train/story.conllu")
    for name, text in TABLES.items():
        (path := tmp_path / "litbank-layers/train" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace(" ", "\t").replace("_", " ") if name.endswith("ann") else text)
    things = marked(" ".join(f"We saw [the {noun}] ." for noun in NOUNS.split() * 3))
    mentions = (
        replace(mention, attributes=(("etype", type),))
        for mention, type in zip(things.mentions, TYPES * 3, strict=True)
    )
    write(replace(things, mentions=tuple(mentions)), tmp_path / "gum/train/things.conllu")
    return tmp_path


def test_litbanks_tables_give_speakers_and_types(data):
    (text,) = corpora.attributed(data, "train")
    assert text.speakers == {(7, 13): "Ann-1"}
    assert text.entities.count("Ann-1") == 3
    typed = corpora.typed_entities(data, "litbank", "train")
    assert [(entity.places, entity.type) for entity in typed] == [
        ([0, 3, 5], "person"),
        ([2], "place"),
    ]


def test_each_noun_gets_the_type_that_it_had(data):
    weights = json.loads(small_models.types_file(data))
    rows = [weights[f"head {noun}"] for noun in NOUNS.split()]
    assert [TYPES[row.index(max(row))] for row in rows] == list(TYPES)
