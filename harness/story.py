"""A short story whose file has merged two characters, for the tests of the cast."""

from coref_core.editing.assistant import ASSISTED
from coref_core.editing.editor import Editor
from coref_core.layers.layer import Layer
from coref_core.workspace import Workspace

SACR = """{C1 Edith Marsh} walked down to the harbour. {C1 She} had lost {C1 her} key.

{C1 The Duchess} arrived by carriage an hour later. {C1 She} wore {C1 her} diamonds, and \
{C1 the Duchess} never took them off.

{C2 Tom} met {C1 Edith} on the pier.

"{C2 I} have found a key," said {C2 Tom}.

"Then {C1 I} must thank {C2 you}," said {C1 Edith}.

"{C2 I} want nothing from {C1 you}."

"{C1 I} shall pay {C2 you} all the same."

{C3 Mr. Hale} watched from the inn. {C3 He} said nothing."""


def story_editor(folder, mode=ASSISTED, text=SACR, name="story.sacr", model="fiction-light"):
    workspace = Workspace(folder)
    (source,) = workspace.add(name, text.encode())
    layer = Layer.of(workspace.imported(source))
    return Editor(workspace, workspace.start_layer(source, layer, mode=mode, model=model))
