"""The upgrade to version 4, on rows as older releases wrote them."""

import hashlib
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from coref_core import CorefError
from coref_core.agreement.adjudication import Adjudication
from coref_core.editing.editor import Editor
from coref_core.formats import FORMATS, WRITABLE, from_bytes, limits, to_bytes
from coref_core.workspace import Workspace, export, version_4
from coref_core.workspace.schema import MIGRATIONS
from harness.specimens import CONLL, CONLLU, ENTITIES, LINKED, SPECIMENS

BRIDGED = CONLLU.replace("Entity=(e2-person-1)", "Bridge=e1<e2:kin|Entity=(e2-person-1)").encode()
ANN, AUNT, HER, SHE = "0-0", "2-3", "2-2", "5-5"


def mention(id, entity, attributes=()):
    first, last = map(int, id.split("-"))
    return [[[first, last + 1]], entity, False, False, "", None, attributes]


START = {
    "entity 1": [None, ["", "person", "e1"]],
    "entity 2": [None, ["", "person", "e2"]],
    **{f"mention {id}": [None, mention(id, 1)] for id in (ANN, HER)},
    **{f"mention {id}": [None, mention(id, 2)] for id in (AUNT, SHE)},
}


def old_workspace(folder, format, content, *history, tokens=8, record=None, member=None):
    """A workspace of version 2 with one file, and a layer with this history if there is one."""
    with closing(sqlite3.connect(folder / "workspace.sqlite")) as database, database:
        database.executescript("".join(MIGRATIONS[:2]))
        database.executescript("PRAGMA application_id = 0x43524653; PRAGMA user_version = 2")
        digest = hashlib.sha256(content).hexdigest()
        database.execute("INSERT INTO files VALUES (1, 'old', ?, ?, ?)", (format, digest, content))
        database.execute("INSERT INTO documents VALUES (1, 'local', 'old', '', ?, '')", (tokens,))
        database.execute("INSERT INTO members VALUES (1, 'ann', 0, NULL)")
        database.execute(
            "INSERT INTO layers (document, name, file, position, segmentation, mentions) "
            "VALUES (1, 'imported', 1, 0, ?, 4)",
            (record and json.dumps(record),),
        )
        if history:
            database.execute(
                "INSERT INTO layers (document, name, source, revision, mentions, member) "
                "VALUES (1, 'edited', 1, ?, 4, ?)",
                (len(history) - 1, member),
            )
        for revision, changes in enumerate(history):
            database.execute(
                "INSERT INTO edits VALUES (2, ?, ?, '', ?, '', '')",
                (revision, "edit" if revision else "start", json.dumps(changes)),
            )
    return Workspace(folder)


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return [*database.iterdump(), *database.execute("PRAGMA user_version")]


def links(document):
    return [(link.source, *link.targets, link.label) for link in document.links]


def test_an_old_file_keeps_the_encoding_that_it_was_given_and_meets_no_limit(tmp_path, monkeypatch):
    for name in ("FILE_BYTES", "TOKENS", "NESTING"):
        monkeypatch.setattr(limits, name, limits.Limit(1, name))
    word = "Она улыбнулась ему".replace(" ", "_").encode("cp1251")
    document = old_workspace(tmp_path, "conll", CONLL.encode().replace(b"left", word)).imported(1)
    assert document.words[6] == word.decode("cp1252")
    assert [mention.id for mention in document.mentions] == [ANN, AUNT, HER, SHE]


@pytest.mark.parametrize(
    "content", [b"A: x\nB: y\n", b"entity,start,end\n1,0,3", "小明看见了他的姐姐。".encode("gbk")]
)
def test_an_old_text_stays_a_text_with_its_tokens(tmp_path, content):
    record = {"tokens": [[0, 3], [3, 9]], "sentences": [0]}
    document = old_workspace(tmp_path, "text", content, tokens=2, record=record).imported(1)
    text = content.decode("cp1252", "replace")
    assert [(t.text, t.speaker) for t in document.tokens] == [(text[:3], None), (text[3:9], None)]


@pytest.mark.parametrize(
    "more",
    [
        {"text": "Other words", "tokens": ["x"]},
        {"top_spans": "none", "top_antecedents": 1, "top_antecedent_scores": 2},
        {"speakers": [["\ud800"] * 5, ["Cy"] * 3]},
    ],
)
def test_an_old_record_opens_whatever_other_keys_it_has(tmp_path, more):
    content = json.dumps(json.loads(SPECIMENS["jsonl e2e"]) | more).encode()
    assert old_workspace(tmp_path, "jsonl", content).imported(1).entities == ENTITIES


def test_an_option_that_meant_nothing_is_passed_over(tmp_path):
    workspace = old_workspace(tmp_path, "conll", CONLL.encode(), record={"options": "layer=5"})
    assert to_bytes([workspace.document(1)], WRITABLE["conll"]) == (CONLL.encode(), [])


def test_a_link_that_a_layer_only_showed_follows_its_entities_through_the_history(tmp_path):
    deleted = [{f"mention {id}": [mention(id, 1), None]} for id in (HER, ANN)]
    editor = Editor(old_workspace(tmp_path, "conllu", BRIDGED, START, *deleted), 2)
    found = [links(editor.workspace.document(2))]
    while editor.undoable:
        editor.undo()
        found.append(links(editor.workspace.document(2)))
    assert found == [[], [(SHE, ANN, "kin")], [(SHE, HER, "kin")]]


def test_an_old_assignment_does_not_get_the_files_links(tmp_path):
    assert old_workspace(tmp_path, "conllu", BRIDGED, START, member=1).document(2).links == ()


def test_an_old_layer_keeps_the_links_that_its_release_never_read(tmp_path):
    (read,) = from_bytes(LINKED["xmi spans"], "file")
    workspace = old_workspace(tmp_path, "xmi", LINKED["xmi spans"], START)
    assert workspace.document(2).links == read.links != ()


def test_a_type_that_an_old_release_left_on_a_mention_is_not_exported(tmp_path):
    person = [["etype", "person"]]
    start = {
        "entity 1": [None, ["", "person", "e1"]],
        "entity 2": [None, ["", "", "e2"]],  # Its type was cleared.
        "entity 3": [None, ["", "", ""]],  # It was split off.
        **{
            f"mention {id}": [None, mention(id, n, person)]
            for n, id in enumerate((ANN, AUNT, HER), 1)
        },
    }
    document = old_workspace(tmp_path, "conllu", CONLLU.encode(), start).document(2)
    assert [dict(m.attributes).get("etype") for m in document.mentions] == ["person", None, None]


def test_an_old_layer_that_kept_the_field_other_whole_gives_the_file_back(tmp_path):
    content = CONLLU.replace("gender:f", "z:1%2C2,gender:f").encode()
    start = START | {f"mention {AUNT}": [None, mention(AUNT, 2, [["other", "z:1,2,gender:f"]])]}
    for id, head in (ANN, 0), (AUNT, 3), (HER, 2), (SHE, 5):
        *before, _, attributes = start[f"mention {id}"][1]
        start[f"mention {id}"] = [None, [*before, head, attributes]]
    document = old_workspace(tmp_path, "conllu", content, start).document(2)
    assert dict(document.mention(AUNT).attributes) == {"etype": "person", "z": "1,2", "gender": "f"}
    assert to_bytes([document], WRITABLE["conllu"]) == (content, [])


def test_the_corpus_wide_ids_of_old_layers_are_indexed(tmp_path):
    content = CONLLU.replace("head-other", "head-identity").replace("gender:f", "Oslo").encode()
    renamed = {f"mention {ANN}": [mention(ANN, 1), mention(ANN, 1, [["identity", "Bergen"]])]}
    workspace = old_workspace(tmp_path, "conllu", content, START, renamed)
    assert workspace.identities.layers() == {"Oslo": [1], "Bergen": [2]}


def test_the_files_link_does_not_block_a_decision_in_an_old_adjudication(tmp_path):
    def votes(id, *entities):
        return [[mention(id, 0)[0], entity, None, []] for entity in entities]

    stored = {"annotators": ["a", "b"], "items": [votes(HER, 0, 0), votes(SHE, 1, 0)]}
    start = {
        key: START[key] for key in ("entity 1", "entity 2", f"mention {HER}", f"mention {SHE}")
    }
    workspace = old_workspace(
        tmp_path, "conllu", BRIDGED, start | {"adjudication votes": [None, stored]}
    )
    work = Adjudication(workspace, 2)
    assert workspace.document(2).links
    work.decide(next(o for o in work.questions[0].options if o.decision.together))
    assert workspace.document(2).entities == [["her", "She"]]


@pytest.mark.parametrize(("first", "main"), [(START, "edited"), ({}, "imported")])
def test_old_work_displaces_the_import_only_if_it_began_from_it(tmp_path, first, main):
    added = {"entity 3": [None, ["", "", ""]], "mention 1-1": [None, mention("1-1", 3)]}
    workspace = old_workspace(tmp_path, "conllu", CONLLU.encode(), first, added)
    assert [entry.name for entry in export.chosen_layers(workspace.entries())] == [main]


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), sqlite3.OperationalError("disk is full")])
def test_an_upgrade_that_fails_changes_nothing_and_can_be_repeated(tmp_path, monkeypatch, fault):
    workspace = old_workspace(tmp_path, "conllu", BRIDGED, START)
    before, convert = dump(tmp_path / "workspace.sqlite"), version_4.convert

    def failing(database):
        convert(database)
        raise fault

    with monkeypatch.context() as patch:
        patch.setattr(version_4, "convert", failing)
        with pytest.raises((KeyboardInterrupt, CorefError)):
            workspace.entries()
    assert dump(tmp_path / "workspace.sqlite") == before
    assert workspace.document(2).entities == ENTITIES
    assert dump(tmp_path / "workspace.version-2.sqlite") == before


def test_tabs_that_open_an_old_workspace_at_once_all_get_it(tmp_path):
    workspace = old_workspace(tmp_path, "conllu", BRIDGED, START)
    with ThreadPoolExecutor(4) as tabs:
        assert [d.entities for d in tabs.map(workspace.document, [2] * 4)] == [ENTITIES] * 4


def test_a_file_whose_plug_in_is_absent_waits_for_it(tmp_path, monkeypatch):
    workspace = old_workspace(tmp_path, "theirs", CONLLU.encode(), START)
    assert len(workspace.entries()) == 2
    with pytest.raises(CorefError, match="“theirs” is not among the formats"):
        workspace.document(2)
    monkeypatch.setitem(FORMATS._declarations, "theirs", replace(FORMATS["conllu"], name="theirs"))
    assert workspace.document(2).entities == ENTITIES


def test_a_file_that_gives_other_tokens_is_not_put_under_its_layers(tmp_path):
    workspace = old_workspace(tmp_path, "conllu", CONLLU.encode(), START, tokens=9)
    with pytest.raises(CorefError, match="no longer gives the tokens"):
        workspace.document(2)
