"""An open layer: every edit is saved before it counts, and can be undone."""

from collections.abc import Callable
from typing import NamedTuple

from coref_core.data.document import Document
from coref_core.data.segmentation import Revisions, revised
from coref_core.editing.contradictions import ContradictionError, against_links, broken, chain_of
from coref_core.editing.operations import RefusedError
from coref_core.layers.layer import Changes, Layer
from coref_core.workspace import Entry, Workspace
from coref_core.workspace.edits import Edit, new_origin

Follower = Callable[[Layer], list[str]]


class Done(NamedTuple):
    """An edit that was saved.

    `followed` are the mentions that the solver moved afterwards.
    """

    label: str
    changes: Changes
    followed: list[str]


class Editor:
    """A layer that is open for editing, with its history.

    Undo and redo are edits too, so the history only grows and the stacks follow from it.
    """

    def __init__(self, workspace: Workspace, id: int) -> None:
        self.workspace, self.id = workspace, id
        self.imported = workspace.imported(id)
        self.layer = Layer()
        self._revised: tuple[Revisions, Document] = {}, self.imported
        self.history: list[Edit] = []
        self.undoable: list[Edit] = []
        self.redoable: list[Edit] = []
        self.catch_up()

    @property
    def source(self) -> Document:
        """The text with the layer's own tokens. It is the same object while those stay the same."""
        if self._revised[0] != (revisions := self.layer.revisions):
            self._revised = dict(revisions), revised(self.imported, revisions)
        return self._revised[1]

    def is_open_on(self, entry: Entry) -> bool:
        """Whether this is that layer, in the language that its document now has."""
        return (self.id, self.imported.language) == (entry.id, entry.language)

    def catch_up(self) -> None:
        """Take in the edits that have been saved elsewhere."""
        for edit in self.workspace.edits.history(self.id, len(self.history)):
            self.layer.apply(edit.changes)
            self._note(edit)
        self.layer.take_changes()

    @property
    def revision(self) -> int:
        return len(self.history) - 1

    def edit(
        self,
        operation: Callable[[Layer], str],
        *,
        follower: Follower | None = None,
        overrule: bool = True,
        origin: str = "",
    ) -> Done:
        """Apply an operation, and let `follower` solve again as part of the same edit.

        Earlier corrections that it breaks are dropped if `overrule`; else the edit is refused.
        One that goes against a link is always refused.
        """
        layer, earlier = self.layer, dict(self.layer.corrections)
        flawed = against_links(layer, self.source)
        try:
            label = operation(layer)
            for fault, reason in against_links(layer, self.source).items():
                if fault not in flawed:
                    raise RefusedError(reason)
            if (against := broken(layer, earlier)) and not overrule:
                chain = [link for item in against for link in chain_of(layer, earlier, item)]
                raise ContradictionError(label, list(dict.fromkeys(chain)))
            for first, second, _ in broken(layer, layer.corrections):
                layer.put_correction(first, second, None)
            followed = follower(layer) if follower else []
        except BaseException:
            layer.revert(layer.take_changes())
            raise
        return Done(label, self._save("edit", label, origin), followed)

    def undo(self, origin: str = "", *, step: str = "") -> Done:
        """Take back the last edit. With a `step` of typing, do so only if it belongs to that."""
        if step and not (self.undoable and _step_of(self.undoable[-1]) == step):
            return Done("left it as it was", Changes(), [])
        if not self.undoable:
            raise RefusedError("There is nothing to undo.")
        last = self.undoable[-1]
        self.layer.apply(last.changes.inverse())
        return Done(f"undone: {last.label}", self._save("undo", last.label, origin), [])

    def redo(self, origin: str = "") -> Done:
        if not self.redoable:
            raise RefusedError("There is nothing to redo.")
        last = self.redoable[-1]
        self.layer.apply(last.changes)
        return Done(f"redone: {last.label}", self._save("redo", last.label, origin), [])

    def _save(self, kind: str, label: str, origin: str) -> Changes:
        edit = Edit(kind, label, self.layer.take_changes(), origin or new_origin())
        if edit.changes:
            dropped, added = self._effect_on_undoable(edit)
            standing = len(self.undoable) - dropped + len(added)
            try:
                self.workspace.edits.append(self.id, self.revision, edit, self.layer, standing)
            except BaseException:
                self.layer.revert(edit.changes)
                raise
            self._note(edit)
        return edit.changes

    def _effect_on_undoable(self, edit: Edit) -> tuple[int, list[Edit]]:
        """How many edits leave the end of that stack, and which come onto it."""
        if edit.kind != "edit":
            return int(edit.kind == "undo"), self.redoable[-1:] if edit.kind == "redo" else []
        last = self.undoable[-1] if self.undoable else None
        if not (last and _step_of(edit) and _step_of(edit) == _step_of(last)):
            return 0, [edit]
        changes = last.changes.then(edit.changes)
        return 1, [edit._replace(changes=changes)] if changes else []

    def _note(self, edit: Edit) -> None:
        dropped, added = self._effect_on_undoable(edit)
        if edit.kind == "edit":
            self.redoable.clear()
        elif edit.kind == "undo":
            self.redoable.append(self.undoable[-1])
        elif edit.kind == "redo":
            self.redoable.pop()
        self.undoable[len(self.undoable) - dropped :] = added
        self.history.append(edit)


def _step_of(edit: Edit) -> str:
    """Text is saved as it is typed. Edits whose origins agree after a slash are undone as one."""
    return edit.origin.partition("/")[2]
