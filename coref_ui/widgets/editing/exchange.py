"""The exchange of requests and answers with a page that edits a layer.

Streamlit loses and repeats fast input. So the browser names each request and sends all that are
not yet answered; each is carried out once, in order, and answered only when it is saved.

A request's `id` is its tab's name and a number, and becomes the origin of its edit. Its `base` is
the state that the user was looking at: a `revision`, and the `origin` of that revision's edit.
"""

from collections.abc import Iterable
from typing import Any

from coref_core.editing.contradictions import ContradictionError
from coref_core.editing.editor import Done, Editor
from coref_core.editing.operations import RefusedError
from coref_core.editing.requests import Redo, Request, SolveAgain, Undo, request_from
from coref_core.editing.session import Session
from coref_core.errors import CorefError
from coref_core.workspace.entries import MissingLayerError
from coref_core.workspace.handle import ConflictError
from coref_ui.server.cache import CACHE

Sent = dict[str, Any]
"""A request as the browser sends it: the fields of a `Request`, its `op`, `id` and `base`."""
Answer = dict[str, Any]

_STALE = "The layer had been changed in another tab."


class Exchange(Session):
    """A layer's session, with the answers that the browser has yet to receive.

    It carries out any page's requests, for a tab takes those that are unanswered along to the
    next page. A page adds what it shows in `_contents`.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, CACHE)
        self.address = {"workspace": editor.workspace.identity(), "layer": editor.id}
        self._answers: dict[str, Answer] = {}

    def is_addressed(self, message: dict[str, Any] | None) -> bool:
        return message is not None and self.address.items() <= message.items()

    def exchange(self, message: dict[str, Any] | None) -> dict[str, Any]:
        """Carry out a message's requests, and reply with their answers and the page's contents."""
        if not message or not self.is_addressed(message):
            return self.address
        with self.lock:
            requests, editor = message["requests"], self.editor
            tabs = {message["tab"], *(_tab_of(request["id"]) for request in requests)}
            failure = self._answer(requests, tabs)
            self.follow_text()
            since = message["base"]["revision"] if self._knows(message["base"]) else None
            return {
                **self.address,
                "tab": message["tab"],
                "attempt": message.get("attempt"),
                "answers": self._answers,
                "failure": failure,
                "elsewhere": 0 if since is None else self._made_elsewhere(since, tabs),
                "assisted": self.assisted,
                "rereading": self.is_rereading,
                "problem": self.problem,
                "base": {"revision": editor.revision, "origin": editor.history[-1].origin},
                "undo": len(editor.undoable),
                "redo": len(editor.redoable),
                **self._contents(message, since),
            }

    def _contents(self, message: dict[str, Any], since: int | None) -> dict[str, Any]:
        """`since` is the revision that the browser has, if it has one of this history."""
        return {}

    def _answer(self, requests: list[Sent], tabs: set[str]) -> str | None:
        """Gives the reason if the workspace failed. The browser then tries the rest again."""
        ids = [request["id"] for request in requests]
        self._answers = {id: self._answers[id] for id in ids if id in self._answers}
        try:
            self.editor.catch_up()
            self._recall(requests)
            for request in requests:
                if request["id"] not in self._answers:
                    self._answers[request["id"]] = self._carry_out(request, tabs)
            self.entry = self.editor.workspace.entry(self.editor.id)
        except MissingLayerError:
            gone = "This layer has been deleted."
            self._answers = dict.fromkeys(ids, _refusal(gone)) | self._answers
            return gone
        except CorefError as error:
            return str(error)
        return None

    def _recall(self, requests: list[Sent]) -> None:
        """After a restart, the history says which requests were saved.

        One that came before a saved one has had its turn, and must not run out of order.
        """
        oldest = min(
            (request["base"]["revision"] for request in requests), default=self.editor.revision
        )
        saved = {edit.origin: edit.label for edit in self.editor.history[oldest + 1 :]}
        overtaken = False
        for request in reversed(requests):
            if overtaken and request["id"] not in saved and request["op"] != "finish":
                reason = "It was refused or changed nothing, just before the connection broke."
                self._answers.setdefault(request["id"], _refusal(reason))
            elif request["id"] in saved:
                overtaken = True
                self._answers.setdefault(request["id"], {"kind": "done", "text": "saved"})

    def _carry_out(self, sent: Sent, tabs: set[str]) -> Answer:
        if sent["op"] == "finish":
            self.editor.workspace.layers.declare_finished(self.editor.id, bool(sent["on"]))
            return {"kind": "done", "text": "marked as finished" if sent["on"] else "reopened"}
        if not self._knows(sent["base"]):
            return _refusal("The workspace has been put back to an earlier state.")
        if self._made_elsewhere(sent["base"]["revision"], tabs):
            return _refusal(_STALE)
        since = self.editor.history[sent["base"]["revision"] + 1 :]
        try:
            request = request_from(sent)
            if request.counts_tokens and any(edit.changes.shifts_tokens for edit in since):
                return _refusal("The tokens had just been changed.")
            done, remarks = self.perform(request, sent["id"])
            return self._described(request, done) | {"remarks": remarks}
        except RefusedError as error:
            # With nothing to undo, nothing of the user's is lost.
            is_idle = sent["op"] in ("undo", "redo")
            return {"kind": "idle", "text": str(error)} if is_idle else _refusal(str(error))
        except ContradictionError as error:
            chain = [pair._asdict() | {"words": self._words(pair[:2])} for pair in error.chain]
            return {"kind": "question", "text": error.label, "chain": chain}
        except ConflictError:
            self.editor.catch_up()
            return _refusal(_STALE)

    def _knows(self, base: dict[str, Any] | None) -> bool:
        """Whether a state of the browser's is in this history, as after a restore it may not be."""
        if base is None or base["revision"] >= len(self.editor.history):
            return False
        return bool(self.editor.history[base["revision"]].origin == base["origin"])

    def _made_elsewhere(self, since: int, tabs: set[str]) -> int:
        return sum(_tab_of(edit.origin) not in tabs for edit in self.editor.history[since + 1 :])

    def _words(self, ids: Iterable[str]) -> list[str]:
        layer = self.editor.layer
        return [self.editor.source.text_of(layer.mention(id)) for id in ids if id in layer.mentions]

    def _described(self, request: Request, done: Done) -> Answer:
        answer = {"kind": "done", "text": done.label, "followed": done.followed}
        if isinstance(request, SolveAgain) and not done.followed:
            return answer | {"text": "nothing moved: your corrections and settings already hold"}
        if isinstance(request, Undo | Redo):
            present = [id for id in done.changes.mentions if id in self.editor.layer.mentions]
            return {**answer, "show": present[0] if present else None}
        return answer


def _tab_of(origin: str) -> str:
    return origin.partition(" ")[0]


def _refusal(reason: str) -> Answer:
    return {"kind": "refused", "text": reason}
