"""The server's side of Annotate's editor: its cursor, and the advice around it."""

from dataclasses import asdict
from typing import Any

from coref_core.editing import review
from coref_core.editing.editor import Editor
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.schemes.checks import Fault, faults
from coref_ui.server.cache import CACHE
from coref_ui.views.annotate import replies
from coref_ui.widgets.editing.exchange import Exchange


class EditorSession(Exchange):
    """An exchange whose replies hold the layer's changes, its speakers and the model's advice."""

    def __init__(self, editor: Editor, cursor: str | None = None) -> None:
        super().__init__(editor)
        self.cursor, self.doubtful_first, self._position = cursor, False, 0
        self.empty_first = False
        self._faults: tuple[object, list[Fault]] = None, []
        self._advice: tuple[object, dict[str, Any]] = None, {}
        self._speech: tuple[object, list[dict[str, Any]], str] = None, [], ""

    def _contents(self, message: dict[str, Any], since: int | None) -> dict[str, Any]:
        if message["cursor"] in self.editor.layer.mentions:
            self.cursor = message["cursor"]
        self._position = (
            self.start_of(self.cursor) if message["position"] is None else message["position"]
        )
        return {
            "declaredFinished": self.entry.declared_finished,
            "cursor": self.cursor,
            **replies.state_since(self.editor, since),
            **self._current_advice(),
            **self._quotations(message.get("speech")),
            **self._labels(message.get("isParsed"), since),
            **self._by_the_scheme(message),
        }

    def _labels(self, was_parsed: bool | None, since: int | None) -> dict[str, Any]:
        """The labels that have changed. All may, when a parse comes or goes."""
        source = self.editor.source
        analysed = self.whole or LayerAnalysis(source, CACHE, None)
        is_parsed = analysed.analysis is not None
        revision = since if was_parsed == is_parsed else None
        labels = replies.labels_since(self.editor, analysed, revision)
        return {"labels": labels, "isParsed": is_parsed}

    def _by_the_scheme(self, message: dict[str, Any]) -> dict[str, Any]:
        """The scheme unless the browser has it, the faults near the cursor, and ids on request."""
        editor, scheme = self.editor, self.editor.workspace.scheme.read()
        if self._faults[0] != (editor.revision, scheme):
            self._faults = (editor.revision, scheme), faults(editor.layer, editor.imported, scheme)
        stamp, found = str(hash(scheme)), self._faults[1]
        reply = {"schemeStamp": stamp, **replies.faults(editor.layer, found, self._position)}
        if message.get("schemeStamp") != stamp:
            reply["scheme"] = asdict(scheme)
        if message.get("wantsIdentities"):
            reply["identities"] = editor.workspace.identities.in_use()
        return reply

    def start_of(self, id: str | None) -> int:
        """Of a mention, else of the cursor, else where the user last was."""
        layer = self.editor.layer
        known = [near for near in (id, self.cursor) if near is not None and near in layer.mentions]
        return layer.position(known[0])[0] if known else self._position

    def candidates(self, id: str) -> list[review.Candidate]:
        layer = self.editor.layer
        run = self.assistant.look(layer, self.start_of(id)) if self.assistant else None
        return review.candidates(layer, self.editor.source, run, id)

    def _current_advice(self) -> dict[str, Any]:
        """Kept while nothing changes, as an idle tab keeps asking for other tabs' edits."""
        asked = self.assistant, self.cursor, self._position, self.doubtful_first
        if self._advice[0] != (self.editor.revision, asked):
            self._advice = (self.editor.revision, asked), replies.advice(self.editor, *asked)
        return self._advice[1]

    def _quotations(self, known: str | None) -> dict[str, Any]:
        """A book's are many, so they are sent only if they differ from those that are `known`."""
        if self.whole and self._speech[0] != (asked := (self.editor.revision, self.whole)):
            listed = replies.quotations(self.editor.layer, self.whole)
            self._speech = asked, listed, str(hash(repr(listed)))
        _, listed, stamp = self._speech
        return {"speech": stamp} | ({} if known == stamp else {"quotations": listed})
