"""The workspace's scheme, and its index of corpus-wide ids."""

from functools import partial

import pytest

from coref_core import CorefError
from coref_core.editing import descriptions, operations
from coref_core.editing.editor import Editor
from coref_core.schemes.scheme import Scheme
from coref_core.workspace import Workspace, identities, team
from coref_core.workspace.handle import ConflictError
from coref_core.workspace.readings import bare
from coref_core.workspace.team import AccessError
from harness.helpers import conllu

TEXT = '# Ours\nname = "ours"\n[entity.etype]\nvalues = ["animal"]\n'
GOLD = (
    conllu(
        "Ann PROPN 2 nsubj _ Entity=(e1-person-ann); saw VERB 0 root; "
        "Oslo PROPN 2 obj _ Entity=(e2-place-Oslo); it PRON 2 obl _ Entity=(e3-place)"
    )
    .replace("head-other", "identity")
    .encode()
)
ANN, OSLO, IT = "0-0", "2-2", "3-3"


def identify(editor, id, value):
    editor.edit(lambda layer: descriptions.set_entity_attribute(layer, [id], "identity", value))


@pytest.fixture
def workspace(tmp_path):
    """Layer 1 is imported, and 2 is a copy to edit."""
    workspace = Workspace(tmp_path)
    (gold,) = workspace.add("gold.conllu", GOLD)
    workspace.start_layer(gold, workspace.imported(gold), mode="manual")
    return workspace


def test_a_scheme_is_kept_as_typed_and_changes_no_layer(workspace):
    before = workspace.document(2)
    assert workspace.scheme.read() == Scheme()
    workspace.scheme.store(TEXT, replacing="")
    with pytest.raises(CorefError, match="not TOML"):
        workspace.scheme.store("[")
    with pytest.raises(ConflictError):
        workspace.scheme.store('name = "late"', replacing="")
    assert Workspace(workspace.folder).scheme.text() == TEXT
    assert workspace.document(2) == before
    stranger = Workspace(workspace.folder, "stranger")
    assert (stranger.scheme.read(), stranger.identities.in_use()) == (Scheme(), [])


def test_an_annotator_reads_the_scheme_and_sees_only_their_own_ids(workspace):
    secret = team.add(workspace.folder, "eva")
    eva = Workspace(workspace.folder, session=team.sign_in(workspace.folder, secret))
    workspace.scheme.store(TEXT)
    assert eva.scheme.read().name == "ours"
    with pytest.raises(AccessError):
        eva.scheme.store("")
    start = bare(workspace.imported(1), mentions=True)
    own = workspace.start_layer(1, start, mode="manual", member=1)
    identify(Editor(eva, own), IT, "Bergen")
    assert (eva.identities.in_use(), eva.identities.layers()) == (["Bergen"], {"Bergen": [own]})
    assert workspace.identities.in_use() == ["ann", "Bergen", "Oslo"]


def test_the_index_follows_edits_undo_and_deletion(workspace):
    editor, both = Editor(workspace, 2), {"ann": [1, 2], "Oslo": [1, 2]}
    assert workspace.identities.layers() == both
    identify(editor, OSLO, "Bergen")
    editor.edit(partial(operations.delete, ids=[ANN]))
    assert workspace.identities.layers() == {"ann": [1], "Oslo": [1], "Bergen": [2]}
    editor.undo()
    editor.undo()
    assert workspace.identities.layers() == both
    editor.edit(partial(operations.move, ids=[OSLO], entity=editor.layer.mentions[ANN].entity))
    assert workspace.identities.layers() == {"ann": [1, 2], "Oslo": [1]}
    workspace.layers.remove_documents([workspace.entry(1).document])
    assert workspace.identities.in_use() == []


def test_other_edits_take_no_pass_over_the_layer(workspace, monkeypatch):
    editor = Editor(workspace, 2)
    monkeypatch.delattr(identities, "in_layer")
    editor.edit(partial(operations.accept, ids=[ANN, OSLO]))
    editor.edit(partial(operations.delete, ids=[IT]))
    assert editor.revision == 2
