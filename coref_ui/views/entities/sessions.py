"""The layer that the page shows: one that can be edited, or one that is only read."""

import threading
from typing import Any

from coref_core.editing.editor import Done, Editor
from coref_core.editing.requests import Request
from coref_core.entities.cast import Cast
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.layers.layer import Changes, Layer
from coref_core.pipeline.settings import Settings
from coref_ui.views.entities.contents import Contents, what_followed
from coref_ui.widgets.editing.exchange import Answer, Exchange


class Editing(Exchange):
    """An exchange whose replies hold the view that the browser asks for."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._latest: tuple[object, Contents] | None = None

    def contents(self) -> Contents:
        """The contents of the layer as it stands. Only for the holder of the lock."""
        assert self.whole
        editor, analysed = self.editor, self.whole
        if self._latest is None or self._latest[0] != (editor.revision, analysed):
            analysed.update(editor.layer)
            changes = editor.history[-1].changes if editor.revision else Changes()
            contents = Contents(Cast(editor.layer, analysed), changes)
            self._latest = (editor.revision, analysed), contents
        return self._latest[1]

    def current_cast(self) -> Cast:
        """The cast, with other tabs' edits. Only for the holder of the lock."""
        self.editor.catch_up()
        self.follow_text()
        return self.contents().cast

    def _contents(self, message: dict[str, Any], since: int | None) -> dict[str, Any]:
        return self.contents().reply(message) | {"editable": True}

    def _described(self, request: Request, done: Done) -> Answer:
        where = what_followed(self.contents().cast, done.followed) if done.followed else ""
        moved = bool(done.changes.mentions)
        return super()._described(request, done) | {"where": where, "showable": moved}


class Reading:
    """A layer that cannot be edited, or a text's entities as the model finds them.

    `resolved_with` are the settings of that run.
    """

    def __init__(
        self, key: str, layer: Layer, analysed: LayerAnalysis, resolved_with: Settings | None
    ) -> None:
        self.address = {"workspace": "", "layer": key}
        self.resolved_with, self.lock = resolved_with, threading.Lock()
        self._contents = Contents(Cast(layer, analysed), Changes())

    def current_cast(self) -> Cast:
        return self._contents.cast

    def is_addressed(self, message: dict[str, Any] | None) -> bool:
        return message is not None and self.address.items() <= message.items()

    def exchange(self, message: dict[str, Any] | None) -> dict[str, Any]:
        if not message or not self.is_addressed(message):
            return self.address
        echo = {"tab": message["tab"], "attempt": message.get("attempt"), "answers": {}}
        with self.lock:
            return self.address | echo | {"base": {"revision": 0}} | self._contents.reply(message)
