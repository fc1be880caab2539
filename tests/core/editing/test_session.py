"""When a request is asked about, and what opens after the tokens have changed."""

import pytest

from coref_core.editing.assistant import MANUAL, Assistant
from coref_core.editing.contradictions import ContradictionError
from coref_core.editing.editor import Editor
from coref_core.editing.operations import RefusedError
from coref_core.editing.requests import InsertZero, Part, SplitToken, ToggleBreak, request_from
from coref_core.editing.rereading import Helpers
from coref_core.editing.session import Session
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.pipeline.settings import Settings
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from harness.revising import TREEBANK
from harness.story import story_editor

CACHE = StageCache()
TOM, HALE = 2, 3


@pytest.fixture
def parted(tmp_path):
    """In manual mode, with Tom and Mr. Hale marked as different."""
    session = Session(story_editor(tmp_path, MANUAL), CACHE)
    source = session.editor.source
    session.take(source, Helpers(None, LayerAnalysis(source, CACHE, None)), None)
    session.perform(Part(entity=TOM, other=HALE))
    return session


@pytest.mark.parametrize("op", ["join", "merge", "move", "split"])
def test_entities_marked_different_merge_only_after_the_question(parted, op):
    layer = parted.editor.layer
    ids = layer.in_order(layer.members[HALE])
    target = {"entity": HALE, "other": TOM} if op in ("join", "split") else {"entity": TOM}
    sent = {"op": op, "ids": ids, "forms": ["mr hale"], **target}
    with pytest.raises(ContradictionError):
        parted.perform(request_from(sent))
    assert layer.members[HALE] == set(ids)
    parted.perform(request_from(sent | {"overrule": True}))
    assert ids[0] in layer.members[TOM]


def test_in_manual_mode_one_mention_moves_back_unasked(parted):
    layer = parted.editor.layer
    he = layer.in_order(layer.members[HALE])[-1]
    for entity in (None, HALE):
        parted.perform(request_from({"op": "move", "ids": [he], "entity": entity}))
    assert he in layer.members[HALE]


def test_an_unknown_request_is_refused():
    with pytest.raises(RefusedError, match="no edit 'fly'"):
        request_from({"op": "fly"})


@pytest.mark.parametrize(
    "edit", [ToggleBreak(at=3), SplitToken(at=0, letters=1), InsertZero(ids=["zero"], at=1)]
)
def test_a_layer_with_links_opens_again_after_a_change_of_tokens(tmp_path, edit):
    first_document = TREEBANK[: TREEBANK.index("# newdoc id = next")]
    editor = story_editor(tmp_path, text=first_document, name="trip.conllu")
    links = editor.layer.links()
    Session(editor, CACHE).perform(edit)
    again = Editor(editor.workspace, editor.id)
    Assistant(again.source, Settings(model="general-light"), CACHE).prepare(Job())
    assert again.layer.links() == links != ()
