import multiprocessing
import os
import random
import signal
import sqlite3
import time
from contextlib import closing
from functools import partial
from itertools import count

import pytest

from coref_core import CorefError
from coref_core.editing import assistant as assistant_module
from coref_core.editing import descriptions, operations, review
from coref_core.editing.assistant import Assistant
from coref_core.editing.contradictions import ContradictionError
from coref_core.editing.editor import Editor
from coref_core.editing.following import follow, solve_again
from coref_core.editing.operations import RefusedError
from coref_core.explain.decision import why_apart
from coref_core.formats import WRITABLE, to_bytes
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_core.workspace import Workspace, database
from coref_core.workspace.handle import ConflictError
from harness.editors import (
    ANN,
    BEA,
    HER,
    LAST,
    SHE,
    SOLVERS,
    assistant_for,
    entities,
    move,
    open_editor,
    state,
)
from harness.helpers import conllu, marked


def test_a_manual_edit_changes_only_what_was_touched(tmp_path):
    editor = open_editor(tmp_path)
    assert move(editor, SHE, BEA).followed == []
    assert entities(editor) == [["Ann", "her", "she"], ["Bea", "she"]]


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_rest_follow_a_correction_and_one_undo_takes_it_all_back(tmp_path, solver):
    editor = open_editor(tmp_path)
    before = state(editor.layer)
    assert move(editor, SHE, BEA, assistant_for(editor, solver)).followed == [HER, LAST]
    assert entities(editor) == [["Ann"], ["Bea", "she", "her", "she"]]
    editor.undo()
    assert state(editor.layer) == before


@pytest.mark.parametrize("solver", [*SOLVERS, "closure"])
def test_a_reviewed_mention_never_moves(tmp_path, solver):
    editor = open_editor(tmp_path)
    editor.edit(partial(operations.accept, ids=[ANN, LAST]))
    assert LAST not in move(editor, SHE, BEA, assistant_for(editor, solver)).followed
    assert editor.layer.mentions[LAST].entity == editor.layer.mentions[ANN].entity


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("model", ["general", "fiction-rules"])
def test_a_correction_outranks_every_model_solver_and_rule(tmp_path, solver, model):
    editor = open_editor(tmp_path, marked("[Mary|m] met [John|j]. [She|m] thanked [him|j]."))
    mary, john, she, _ = editor.layer.order
    move(editor, she, john)
    helper = Assistant(editor.source, Settings(model=model, solver=solver), StageCache())
    again = partial(solve_again, assistant=helper, position=0, start=Settings(), history=[])
    editor.edit(lambda layer: "solved", follower=again)
    own = {id: mention.entity for id, mention in editor.layer.mentions.items()}
    assert own[she] == own[john] != own[mary]


def test_a_contradiction_shows_the_chain_and_changes_nothing_until_overruled(tmp_path):
    editor = open_editor(tmp_path)
    move(editor, SHE, None)
    move(editor, BEA, ANN)
    before = state(editor.layer)
    with pytest.raises(ContradictionError) as raised:
        move(editor, SHE, BEA, overrule=False)
    assert raised.value.chain == [(ANN, SHE, False), (ANN, BEA, True)]
    assert state(editor.layer) == before
    move(editor, SHE, BEA, overrule=True)
    assert (len(entities(editor)), editor.layer.corrections.get((ANN, SHE))) == (1, None)


def test_a_long_document_is_solved_only_near_the_correction(tmp_path, monkeypatch):
    monkeypatch.setattr(assistant_module, "WHOLE_UP_TO", 2)
    monkeypatch.setattr(assistant_module, "_BLOCK_TOKENS", 1)
    editor = open_editor(tmp_path)
    done = move(editor, SHE, BEA, assistant_for(editor))
    assert set(done.followed) <= {HER}
    assert editor.layer.mentions[LAST].entity == editor.layer.mentions[ANN].entity


def test_candidates_go_by_score_or_without_one_by_wording_and_nearness(tmp_path):
    editor = open_editor(tmp_path)
    for id in (HER, LAST):
        move(editor, id, None)
    layer, run = editor.layer, assistant_for(editor).look(editor.layer, 0)

    def ranked(run, id):
        return [
            (min(layer.members[c.entity]), c.score)
            for c in review.candidates(layer, editor.source, run, id)
        ]

    assert ranked(run, SHE) == [(HER, 0.9), (BEA, 0.4), (LAST, None)]
    assert ranked(None, LAST) == [(ANN, None), (HER, None), (BEA, None)]


def test_a_violation_warns_of_the_odd_one_out_and_heads_the_queue(tmp_path):
    editor = open_editor(
        tmp_path, marked("[Mrs. Lee|a] came. [She|a] sat. [He|a] left. [She|a] read.")
    )
    run, he = assistant_for(editor, rules="default").look(editor.layer, 0), editor.layer.order[2]
    warned = review.warnings(editor.layer, run)
    assert list(warned) == [he]
    assert warned[he].startswith("gender: ")
    doubts = review.doubts(editor.layer, run, warned)
    assert max(doubts, key=doubts.get) == he


def test_a_second_tab_cannot_overwrite_the_first(tmp_path):
    first = open_editor(tmp_path)
    second = Editor(first.workspace, first.id)
    move(first, SHE, BEA)
    before = state(second.layer)
    with pytest.raises(ConflictError):
        move(second, SHE, None)
    assert state(second.layer) == before
    assert state(Editor(first.workspace, first.id).layer) == state(first.layer)


def test_a_full_disk_is_reported_and_the_edit_does_not_count(tmp_path, monkeypatch):
    editor, prepare = open_editor(tmp_path), database._prepare

    def without_room(connection, path):
        prepare(connection, path)
        connection.execute("PRAGMA max_page_count = 1")

    monkeypatch.setattr(database, "_prepare", without_room)
    with pytest.raises(CorefError, match="disk is full"):
        editor.edit(partial(operations.describe, id=ANN, note="long " * 9000))
    assert (editor.layer.mentions[ANN].note, editor.revision) == ("", 0)


def test_an_export_differs_from_the_import_only_by_the_edit(tmp_path):
    text = conllu(
        "house NOUN 0 root _ Entity=(e1-place-1);"
        "door NOUN 1 conj _ Bridge=e1<e2|Entity=(e2-object-1);"
        "it PRON 1 conj _ Entity=(e1-place-1)|Gloss=it;"
        "key NOUN 1 conj _ Bridge=e2<e3|Entity=(e3-object-1)"
    )
    workspace = Workspace(tmp_path)
    (source,) = workspace.add("x.conllu", text.encode())
    editor = Editor(
        workspace, workspace.start_layer(source, workspace.imported(source), mode="manual")
    )

    def exported(layer):
        return to_bytes([workspace.document(layer)], WRITABLE["conllu"])

    move(editor, "2-2", "1-1")
    expected = text.replace("(e1-place-1)|Gloss", "(e2-object-1)|Gloss")
    # The key's link would otherwise come back on "it", which is now the door's last mention.
    expected = expected.replace("(e3-object-1)", "(e3-object-1)|MentionLink=bridging:e2[-1]<e3")
    assert exported(editor.id) == (expected.encode(), [])
    editor.edit(partial(operations.delete, ids=["0-0"]))
    data, warnings = exported(editor.id)
    assert data.decode() == expected.replace("Entity=(e1-place-1)", "_").replace(
        "Bridge=e1<e2|", ""
    )
    assert "“e1<e2”" in warnings[0]
    assert exported(source)[0] == text.encode()


def edit_until_killed(folder, id, pipe):
    editor = Editor(Workspace(folder), id)
    for number in count(editor.revision + 1):
        editor.edit(partial(operations.describe, id=ANN, note=str(number)))
        os.write(pipe, b"%d\n" % number)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.slow
def test_fifty_kills_lose_no_acknowledged_edit(tmp_path):
    editor, moments = open_editor(tmp_path), random.Random(0)
    for _ in range(50):
        reading, writing = os.pipe()
        process = multiprocessing.get_context("fork").Process(
            target=edit_until_killed, args=(tmp_path, editor.id, writing)
        )
        process.start()
        os.close(writing)
        with os.fdopen(reading, "rb") as pipe:
            first = pipe.readline()
            time.sleep(moments.uniform(0, 0.02))
            os.kill(process.pid, signal.SIGKILL)
            process.join()
            acknowledged = int((first + pipe.read()).split()[-1])
        editor.catch_up()
        assert int(editor.layer.mentions[ANN].note) == editor.revision >= acknowledged
        with closing(sqlite3.connect(tmp_path / "workspace.sqlite")) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_links_and_nonreferring_mentions_bind_the_solver_and_why_says_so(tmp_path):
    editor = open_editor(tmp_path)
    editor.edit(partial(descriptions.link, kind="bridging", id=HER, targets=[BEA]))
    editor.edit(partial(descriptions.set_nonreferring, ids=[LAST], is_nonreferring=True))
    assistant = Assistant(
        editor.source, Settings().updated(mentions="given", rules="none"), StageCache()
    )
    follower = partial(follow, assistant=assistant, position=0)
    bea = editor.layer.mentions[BEA].entity
    editor.edit(partial(operations.move, ids=[SHE], entity=bea), follower=follower)
    assert editor.layer.members[bea] == {BEA, SHE}
    with pytest.raises(RefusedError, match="non-referring"):
        editor.edit(partial(operations.move, ids=[SHE], entity=editor.layer.mentions[LAST].entity))

    run = run_pipeline(editor.workspace.document(editor.id), assistant.settings)
    assert run.after.tolist().count(run.after[4]) == 1
    said = " ".join(str(part) for sentence in why_apart(run, 3, 4) for part in sentence)
    assert "“she” is marked as non-referring" in said


def test_the_assistant_prepares_a_file_that_has_links(tmp_path):
    editor = open_editor(tmp_path)
    editor.edit(partial(descriptions.link, kind="bridging", id=HER, targets=[BEA]))
    source = editor.workspace.document(editor.id)
    assistant = Assistant(source, Settings(), StageCache())
    assistant.prepare(Job())
    assert assistant.look(Layer.of(source), 0).source.links == source.links
