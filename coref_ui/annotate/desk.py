"""The server's side of the editor.

Streamlit loses and repeats fast input. So the browser numbers its requests and sends all that are
not yet acknowledged; each is carried out once, in order, and acknowledged only when it is saved.
"""

import threading
from functools import partial
from typing import Any

from coref_core.display import PALETTE, counted
from coref_core.editing import review
from coref_core.editing.assistant import Assistant
from coref_core.editing.contradictions import ContradictionError
from coref_core.editing.editor import Done, Editor
from coref_core.editing.following import follow
from coref_core.editing.operations import RefusedError
from coref_core.errors import CorefError
from coref_core.language.words import PRONOUNS
from coref_core.run import Run
from coref_core.workspace import ConflictError
from coref_ui.annotate.requests import SOLVES_AGAIN, Request, operation_for
from coref_ui.paragraphs import paragraph_starts, speaker_heading

_QUEUE_AHEAD, _CANDIDATES_AHEAD = 40, 4


class Desk:
    def __init__(self, editor: Editor, cursor: str | None = None) -> None:
        self.editor, self.cursor = editor, cursor
        self.assistant: Assistant | None = None
        self.assisted = self.doubtful_first = False
        self._lock = threading.Lock()  # A new page run may start before the last has ended.
        self._client, self._acknowledged, self._position = "", 0, 0
        self._notices: list[dict[str, Any]] = []

    def exchange(self, message: dict[str, Any] | None) -> dict[str, Any]:
        with self._lock:
            if not message or message["layer"] != self.editor.id:
                return {"layer": self.editor.id}
            if message["client"] != self._client:
                self._meet(message["client"])
            failure = self._carry_out(message["requests"])
            self._notices = [n for n in self._notices if n["seq"] > message["seen"]]
            if message["cursor"] in self.editor.layer.mentions:
                self.cursor = message["cursor"]
            self._position = (
                self._start_of(self.cursor) if message["position"] is None else message["position"]
            )
            return {
                "layer": self.editor.id,
                "client": self._client,
                "acknowledged": self._acknowledged,
                "failure": failure,
                "notices": self._notices,
                "assisted": self.assisted,
                **self._state_since(message["revision"]),
                **self._advice(),
            }

    def _meet(self, client: str) -> None:
        """After a restart, the history says which of a browser's requests were saved."""
        origins = (edit.origin.partition(" ") for edit in self.editor.history)
        self._client, self._notices = client, []
        self._acknowledged = max(
            (int(seq) for name, _, seq in origins if name == client), default=0
        )

    def _carry_out(self, requests: list[Request]) -> str | None:
        """Gives the reason if a request could not be saved. The browser then tries it again."""
        waiting = [request for request in requests if request["seq"] > self._acknowledged]
        for request in waiting:
            try:
                notice = self._describe(request, self._perform(request))
            except RefusedError as error:
                notice = {"kind": "refused", "text": str(error)}
            except ContradictionError as error:
                notice = {
                    "kind": "question",
                    "text": error.label,
                    "chain": error.chain,
                    "request": request,
                }
            except ConflictError as error:
                self.editor.reload()
                lost = counted(len(waiting) - waiting.index(request), "edit")
                text = f"{error} Its state is now shown. Not made here: {lost}."
                self._acknowledged = waiting[-1]["seq"]
                self._notices.append({"kind": "conflict", "text": text, "seq": self._acknowledged})
                break
            except CorefError as error:
                return str(error)
            self._acknowledged = request["seq"]
            self._notices.append(notice | {"seq": request["seq"]})
        return None

    def _perform(self, request: Request) -> Done:
        editor, origin = self.editor, f"{self._client} {request['seq']}"
        if request["op"] in ("undo", "redo"):
            return editor.undo(origin) if request["op"] == "undo" else editor.redo(origin)
        operation = operation_for(request, editor.layer, editor.source, self._candidates)
        follower = None
        if self.assisted and self.assistant and request["op"] in SOLVES_AGAIN:
            position = request.get(
                "span", [self._start_of([*request.get("ids", ()), self.cursor][0])]
            )[0]
            follower = partial(follow, assistant=self.assistant, position=position)
        overrule = not self.assisted or request.get("overrule", False)
        return editor.edit(operation, follower=follower, overrule=overrule, origin=origin)

    def _describe(self, request: Request, done: Done) -> dict[str, Any]:
        notice = {"kind": "done", "text": done.label, "followed": done.followed}
        if request["op"] in ("undo", "redo"):
            touched = [key.partition(" ")[2] for key in done.changes if key.startswith("mention ")]
            present = [id for id in touched if id in self.editor.layer.mentions]
            return {**notice, "show": present[0] if present else None}
        return notice

    def _start_of(self, id: str | None) -> int:
        layer = self.editor.layer
        return layer.position(id)[0] if id is not None and id in layer.mentions else self._position

    def _run_at(self, position: int) -> Run | None:
        return self.assistant.look(self.editor.layer, position) if self.assistant else None

    def _candidates(self, id: str) -> list[review.Candidate]:
        return review.candidates(
            self.editor.layer, self.editor.source, self._run_at(self._start_of(id)), id
        )

    def _state_since(self, revision: int | None) -> dict[str, Any]:
        """The text goes once; after that, only what has changed."""
        editor, layer = self.editor, self.editor.layer
        state: dict[str, Any] = {
            "revision": editor.revision,
            "undo": len(editor.undoable),
            "redo": len(editor.redoable),
        }
        if revision is None or revision > editor.revision:
            state |= {"text": self._text(), "cursor": self.cursor}
            ids, numbers = list(layer.mentions), list(layer.entities)
        else:
            keys = {key for edit in editor.history[revision + 1 :] for key in edit.changes}
            ids = [key.removeprefix("mention ") for key in keys if key.startswith("mention ")]
            numbers = [
                int(key.removeprefix("entity ")) for key in keys if key.startswith("entity ")
            ]
        return state | {
            "mentions": {
                id: layer.mentions[id][:5] if id in layer.mentions else None for id in ids
            },
            "entities": {
                n: layer.entities[n][:2] if n in layer.entities else None for n in numbers
            },
        }

    def _text(self) -> dict[str, Any]:
        source = self.editor.source
        text, tokens, starts = source.text, source.tokens, paragraph_starts(source)
        ends = [0, *(token.end for token in tokens)]
        return {
            "words": [text[token.start : token.end] or "∅" for token in tokens],
            "spaced": "".join(
                "01"[end < t.start or t.empty] for end, t in zip(ends, tokens, strict=False)
            ),
            "paragraphs": starts,
            "speakers": [speaker_heading(source, start) for start in starts],
            "pronouns": list(PRONOUNS),
            "palette": PALETTE,
        }

    def _advice(self) -> dict[str, Any]:
        layer, run = self.editor.layer, self._run_at(self._position)
        warned = review.warnings(layer, run) if run else {}
        queue = None
        if self.doubtful_first and run and self.assistant:
            doubts = review.doubts(layer, run, warned)
            near = (m.id for m in run.mentions if m.id in doubts and self.assistant.is_in_window(m))
            queue = sorted(near, key=doubts.__getitem__, reverse=True)[:_QUEUE_AHEAD]
        upcoming = queue or [
            id
            for id in layer.order
            if layer.position(id)[0] >= self._position and not layer.mentions[id].reviewed
        ]
        # Those that come next are sent along, so that they show the moment the cursor arrives.
        wanted = [
            id
            for id in (self.cursor, *upcoming[:_CANDIDATES_AHEAD])
            if id and id in layer.mentions and (run is None or id in run.places)
        ]
        return {
            "warnings": warned,
            "queue": queue,
            "candidates": {
                id: review.candidates(layer, self.editor.source, run, id) for id in wanted
            },
        }
