"""An editor over a tiny scored document, without a browser."""

from functools import partial

from coref_core.editing import operations
from coref_core.editing.assistant import Assistant
from coref_core.editing.editor import Editor
from coref_core.editing.following import follow
from coref_core.formats import WRITABLE, to_bytes
from coref_core.pipeline.settings import Settings
from coref_core.support.cache import StageCache
from coref_core.workspace import Workspace
from harness.helpers import from_json

SOLVERS = ["ilp", "ilp-all-pairs", "relax"]
# Ann, Bea, she, her, she: the three pronouns hang together, and lean to Ann.
SCORED = from_json(
    {
        "sentences": [["Ann", "Bea", "she", "her", "she", "x", "y"]],
        "mentions": [[n, n] for n in range(5)],
        "clusters": [[[0, 0], [2, 2], [3, 3], [4, 4]], [[1, 1]]],
        "scores": [[0, 2, 0.7], [1, 2, 0.4], [2, 3, 0.9], [3, 4, 0.9]],
    }
)
ANN, BEA, SHE, HER, LAST = (mention.id for mention in SCORED.mentions)


def open_editor(folder, document=SCORED, format="jsonl"):
    workspace = Workspace(folder)
    (source,) = workspace.add("test", to_bytes([document], WRITABLE[format])[0])
    return Editor(
        workspace, workspace.start_layer(source, workspace.imported(source), mode="manual")
    )


def assistant_for(editor, solver="ilp", rules="none"):
    return Assistant(editor.source, Settings().updated(solver=solver, rules=rules), StageCache())


def move(editor, id, partner, assistant=None, **more):
    entity = partner and editor.layer.mentions[partner].entity
    follower = assistant and partial(
        follow, assistant=assistant, position=editor.layer.position(id)[0]
    )
    return editor.edit(
        partial(operations.move, ids=[id], entity=entity, partner=partner),
        follower=follower,
        **more,
    )


def entities(editor):
    return editor.layer.document(editor.source).entities


def state(layer):
    return (
        dict(layer.mentions),
        dict(layer.entities),
        dict(layer.corrections),
        dict(layer.arcs),
        dict(layer.revisions),
        sorted(layer.roles()),
    )
