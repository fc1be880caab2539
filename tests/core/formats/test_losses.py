"""Whatever a format cannot hold is listed."""

from dataclasses import replace

import pytest

from coref_core.editing import operations
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.text import document_from_text
from harness.specimens import SPECIMENS, reread
from harness.writing import edit


def test_an_xmi_file_that_loses_its_last_chain_says_what_remains():
    (document,) = from_bytes(SPECIMENS["xmi"], "file")
    emptied = edit(document, (operations.delete, [mention.id for mention in document.mentions]))
    assert "another layer" in to_bytes([emptied], WRITABLE["xmi"])[1][0]


def test_a_json_layer_that_is_left_out_is_named():
    (document,) = from_bytes(SPECIMENS["jsonl e2e"], "file")
    assert b"predicted_clusters" in to_bytes([document], WRITABLE["jsonl"])[0]
    again, warnings = reread(edit(document, (operations.resize, "2-2", 7, 8)), WRITABLE["jsonl"])
    assert again.entities == [["Ann", "."], ["her aunt", "She"]]
    assert "predicted_clusters" in warnings[0]


@pytest.mark.parametrize(
    ("name", "format", "lost"),
    [
        (
            "conllu rich",
            "conll",
            ["syntax", "multiword", "bridging", "split", "heads", "entity types"],
        ),
        ("conll", "xmi", ["columns (5)", "comments", "speakers"]),
        ("jsonl e2e", "conllu", ["predicted_clusters", "pair scores"]),
        ("jsonl wl-coref", "jsonl", ["word_clusters"]),
        ("brat links", "webanno", ["Gender", "MentionRelation"]),
        ("brat links", "conll", ["links (bridging)", "notes", "Gender"]),
        ("webanno chains", "sacr", ["Lemma", "token and sentence boundaries"]),
        ("xmi", "csv", ["Mood", "sure"]),
        ("sacr", "jsonl", ["metadata", "entity names", "role"]),
    ],
)
def test_what_a_format_cannot_hold_is_listed(name, format, lost):
    warnings = " ".join(to_bytes(from_bytes(SPECIMENS[name], "file")[:1], WRITABLE[format])[1])
    assert [what for what in lost if what not in warnings] == []


def test_a_corpus_lists_a_common_loss_once():
    documents = [replace(from_bytes(SPECIMENS["conll"], "f")[0], name=name) for name in "abc"]
    (warning,) = to_bytes(documents, WRITABLE["jsonl"])[1]
    assert warning.startswith("a_1 and 2 others: left out")


@pytest.mark.parametrize(
    ("format", "text", "said"), [("sacr", "#a {b}", "reserves"), ("xmi", "a\x0cb", "control")]
)
def test_characters_that_a_format_cannot_hold_are_listed(format, text, said):
    document = with_marks(document_from_text(text, "doc"), [Mark("1", ((1, 2),))])
    again, warnings = reread(document, WRITABLE[format])
    assert (again.entities, len(again.text)) == (document.entities, len(text))
    assert said in warnings[0]
