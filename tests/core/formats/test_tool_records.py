"""The JSON, tables and inline text of other tools."""

import json

import pytest

from coref_core import CorefError, read
from coref_core.editing import operations
from coref_core.editing.editor import Editor
from coref_core.formats import from_bytes, limits
from coref_core.workspace import Workspace, export, readings
from harness.record_specimens import RECORD_SPECIMENS, repeated
from harness.specimens import ENTITIES


def load(content, options=None, name="file"):
    if not isinstance(content, bytes):
        content = (content if isinstance(content, str) else json.dumps(content)).encode()
    return from_bytes(content, name, options)[0]


def record(name):
    return json.loads(RECORD_SPECIMENS[name])


@pytest.mark.parametrize("name", RECORD_SPECIMENS)
def test_each_is_detected_and_read(name):
    document = load(RECORD_SPECIMENS[name])
    assert document.origin.format == name.split()[0]
    assert " ".join(document.words) == "Ann met her aunt . She left ."
    assert document.sentence_starts == (0, 5)
    assert document.entities == ([["Ann"], ["her aunt", "She"]] if name == "gap" else ENTITIES)
    assert ["--only-key-mentions" in w for w in document.warnings] == [True] * (name == "gap")


@pytest.mark.parametrize("name", RECORD_SPECIMENS)
def test_a_long_one_is_found_in_a_folder(name, tmp_path):
    ending = {"gap": "tsv", "text2text": "txt", "answer": "txt"}.get(name.split()[0], "json")
    (tmp_path / f"long.{ending}").write_bytes(repeated(name, 700))
    mentions = sum(len(document.mentions) for document in read(tmp_path))
    assert mentions == 700 * (3 if name == "gap" else 4)


@pytest.mark.parametrize("name", RECORD_SPECIMENS)
def test_tokens_are_limited(name, monkeypatch):
    monkeypatch.setattr(limits, "TOKENS", limits.TOKENS._replace(most=7))
    with pytest.raises(CorefError, match="over the limit of 7 tokens"):
        load(RECORD_SPECIMENS[name])


@pytest.mark.parametrize("name", RECORD_SPECIMENS)
def test_an_edited_one_is_exported_as_conllu_and_says_so(name, tmp_path, monkeypatch):
    workspace, warnings = Workspace(tmp_path), []
    (id,) = workspace.add("file", RECORD_SPECIMENS[name])
    id = workspace.start_layer(id, workspace.imported(id), mode="manual")
    Editor(workspace, id).edit(lambda layer: operations.create(layer, "new", (6, 7)))
    readings.CACHE.clear()
    monkeypatch.setattr("coref_core.tokenisation.tokeniser._CHUNK", None)
    ((file, data),) = export.separate_files(
        workspace, [workspace.entry(id)], None, warnings
    ).items()
    assert file.endswith(".conllu") and "as CorefUD CoNLL-U: it is only read" in warnings[0]
    assert load(data).entities[1:] == [["her aunt", "She"], ["left"]]


@pytest.mark.parametrize(
    "name",
    [
        "07-folder",
        "09d-preco.jsonl",
        "09e-rucoco.json",
        "12-allennlp.json",
        "12b-corenlp.json",
        "12c-label-studio.json",
    ],
)
def test_the_shared_dialects(name, shared_data):
    (gold,), (own,) = (read(shared_data / "dialects" / file) for file in ("gold.jsonl", name))
    assert (own.words, own.entities, own.warnings) == (gold.words, gold.entities, ())


def test_precos_paragraph_breaks_are_numbered_but_are_no_words():
    sentences = [["Ann", "left"], [" "], ["She", "ran"]]
    document = load({"sentences": sentences, "mention_clusters": [[[0, 0, 1], [2, 0, 1]]]})
    assert (document.words, document.entities) == (("Ann", "left", "She", "ran"), [["Ann", "She"]])
    with pytest.raises(CorefError, match=r"\[0, 1, 3\] in “mention_clusters” is not a span"):
        load({"sentences": sentences, "mention_clusters": [[[0, 1, 3]]]})


def test_corenlp_gives_heads():
    document = load(RECORD_SPECIMENS["corenlp"])
    assert [document.words[m.head] for m in document.mentions] == ["Ann", "aunt", "her", "She"]


def test_what_a_rucoco_entity_includes_is_a_split_antecedent():
    entities = [[[0, 2]], [[7, 9]], [[15, 19]]]
    document = load(
        {"text": "Al met Bo, and they ran.", "entities": entities, "includes": [[], [], [0, 1]]}
    )
    (link,) = document.links
    assert link.kind == "split_antecedent"
    assert list(map(document.text_of, (link.source, *link.targets))) == ["they", "Al", "Bo"]


def test_label_studio_gives_a_layer_for_each_annotator_and_model(tmp_path):
    (task,) = record("label-studio")
    results = task["annotations"][0]["result"]
    task["annotations"] += [
        {"completed_by": {"id": 2}, "result": results[:3]},
        {"completed_by": 3, "result": [], "was_cancelled": True},
    ]
    task["predictions"] = [{"model_version": "v1, small", "result": results[3:]}]
    workspace = Workspace(tmp_path)
    workspace.add("export.json", json.dumps([task]).encode())
    assert {e.name: workspace.document(e.id).entities for e in workspace.entries()} == {
        "imported": ENTITIES,
        "annotator-2": ENTITIES[:1],
        "prediction-v1-small": ENTITIES[1:],
    }


@pytest.mark.parametrize("shift", [2, 3], ids=["code points", "UTF-16"])
def test_label_studios_quotations_decide_the_field_and_the_count(shift):
    (task,) = record("label-studio")
    task["data"] = {"remark": "x" * 99, "story": "😀 " + task["data"]["text"]}
    for result in task["annotations"][0]["result"]:
        for edge in ("start", "end") if "value" in result else ():
            result["value"][edge] += shift
    assert load([task]).entities == ENTITIES
    task["data"] = {"text": "/data/upload/1/story.txt"}
    with pytest.raises(CorefError, match="no text in “data” has the span"):
        load([task])


def test_label_studios_other_relations_are_links_and_labels_may_be_entities():
    (task,) = record("label-studio")
    results = task["annotations"][0]["result"]
    results[2] |= {"labels": ["bridging"], "direction": "left"}
    document = load([task])
    (link,) = document.links
    assert (link.kind, document.text_of(link.source), len(document.entities)) == (
        "bridging",
        "Ann",
        3,
    )
    results[:] = [result for result in results if result["type"] == "labels"]
    assert "entities=labels" in load([task]).warnings[0]
    assert len(load([task], "entities=labels").entities) == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"\t18\t", b"\t17\t", "does not have “She” at character 17"),
        (b"TRUE", b"maybe", "TRUE or FALSE"),
    ],
)
def test_a_faulty_row_of_gap_is_named(old, new, message):
    with pytest.raises(CorefError, match=f"line 2: .*{message}"):
        load(RECORD_SPECIMENS["gap"].replace(old, new))


def test_a_models_faulty_tags_are_mended_with_a_warning():
    document = load("```\nAnn|[e1 met a|b ||[e3] her|e2] aunt|e4 and ran ##|[e1]\n```\n")
    assert document.words == ("Ann", "met", "a|b", "|", "her", "aunt", "and", "ran", "_")
    assert document.entities == [["Ann", "∅"], ["|"], ["her"]]
    assert "(3 cases): “e2 on her”, “e1 on Ann”, “aunt|e4”." in document.warnings[0]


def test_a_models_faulty_offsets_are_named():
    spans, quotes = [[[0, 0], [1, 1], [2, 9]]], [["Ann", "she", "it"]]
    own = {"doc_id": "a", "tokens": ["Ann", "ran", "##"], "clusters_token_offsets": spans}
    document = load([own | {"clusters_text_mentions": quotes}])
    assert (document.name, document.empty_nodes) == ("a", {2})
    assert [warning[-7:] for warning in document.warnings] == ["[2, 9].", "[1, 1]."]


def test_a_space_beside_the_bar_does_not_hide_a_tag():
    document = load("Ann |[e1] met her| [e1],[e2 aunt | e2] . She |[e2] left .")
    assert (document.entities, len(document.words)) == (ENTITIES, 8)


def test_offsets_into_a_changed_text_are_doubted():
    own = record("rucoco")
    assert "cut a word" in load(own | {"text": " " + own["text"]}).warnings[0]


def test_results_of_other_types_are_named():
    document = load(
        RECORD_SPECIMENS["label-studio"].replace(b'"type": "labels"', b'"type": "taxonomy"')
    )
    assert "taxonomy" in " ".join(document.warnings)
    assert "marks no mentions" not in " ".join(document.warnings)
