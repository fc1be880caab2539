"""The exchange of requests and answers with a page that edits a layer.

Streamlit loses and repeats fast input. So the browser names each request and sends all that are
not yet answered; each is carried out once, in order, and answered only when it is saved.

A request's `id` is its tab's name and a number, and becomes the origin of its edit. Its `base` is
the state that the user was looking at: a `revision`, and the `origin` of that revision's edit.
"""

import threading
from collections.abc import Iterable
from functools import partial
from typing import Any

from coref_core.data.document import Document
from coref_core.editing import review
from coref_core.editing.assistant import Assistant, start_settings
from coref_core.editing.contradictions import ContradictionError
from coref_core.editing.editor import Done, Editor, Follower
from coref_core.editing.following import follow, follow_everywhere, solve_again
from coref_core.editing.operations import RefusedError
from coref_core.editing.rereading import Analyse, Helpers, Rereading
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.errors import CorefError
from coref_core.layers.layer import Layer
from coref_core.workspace.entries import MissingLayerError
from coref_core.workspace.handle import ConflictError
from coref_ui.server.cache import CACHE
from coref_ui.widgets.editing import cast_requests, scheme_requests
from coref_ui.widgets.editing.requests import FOLLOWED, Request, operation_for

Answer = dict[str, Any]

_STALE = "The layer had been changed in another tab."
_OFFSETS = {"span", "spans", "at", "start"}


class Exchange:
    """One layer's editor, with the answers that the browser has yet to receive.

    It carries out any page's requests, for a tab takes those that are unanswered along to the
    next page. A page adds what it shows in `_contents`. The `assistant` follows a correction
    nearby, and `whole` through the whole document. `analyse` makes both anew for other tokens.
    """

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.assistant: Assistant | None = None
        self.whole: LayerAnalysis | None = None
        self.analyse: Analyse | None = None
        self._rereading: Rereading | None = None
        self._analysed_text = editor.source
        self.assisted = False
        self.address = {"workspace": editor.workspace.identity(), "layer": editor.id}
        self.entry = editor.workspace.entry(editor.id)
        self.lock = threading.Lock()  # A new page run may start before the last has ended.
        self._answers: dict[str, Answer] = {}

    def snapshot(self) -> Layer:
        """A copy of the layer, for work in another thread."""
        with self.lock:
            return self.editor.layer.before_changes()

    def take(self, source: Document, helpers: Helpers, analyse: Analyse) -> None:
        """What a page run has made of the text as it was then."""
        with self.lock:
            self._stop_rereading()
            (self.assistant, self.whole), self.analyse = helpers, analyse
            self._analysed_text = source
            self.follow_text()

    def follow_text(self) -> None:
        """No analysis outlasts the tokens that it counts. Only for the holder of the lock."""
        source = self.editor.source
        if source is not self._analysed_text:
            self._stop_rereading()
            bare = LayerAnalysis(source, CACHE, None, parses=False)
            self.assistant, self.whole, self._analysed_text = None, bare, source
            if self.analyse:
                self._rereading = Rereading(
                    self.analyse, source, self.editor.layer.before_changes()
                )
        elif self._rereading and not self._rereading.thread.is_alive():
            self.assistant, self.whole = self._rereading.found or (None, self.whole)
            self._rereading = None

    def _stop_rereading(self) -> None:
        if self._rereading:
            self._rereading.job.stop.set()
        self._rereading = None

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
                "rereading": self._rereading is not None,
                "base": {"revision": editor.revision, "origin": editor.history[-1].origin},
                "undo": len(editor.undoable),
                "redo": len(editor.redoable),
                **self._contents(message, since),
            }

    def _contents(self, message: dict[str, Any], since: int | None) -> dict[str, Any]:
        """`since` is the revision that the browser has, if it has one of this history."""
        return {}

    def _candidates(self, id: str) -> list[review.Candidate]:
        return []

    def _start_of(self, id: str | None) -> int:
        layer = self.editor.layer
        return layer.position(id)[0] if id is not None and id in layer.mentions else 0

    def _answer(self, requests: list[Request], tabs: set[str]) -> str | None:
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

    def _recall(self, requests: list[Request]) -> None:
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

    def _carry_out(self, request: Request, tabs: set[str]) -> Answer:
        if request["op"] == "finish":
            self.editor.workspace.layers.declare_finished(self.editor.id, bool(request["on"]))
            return {"kind": "done", "text": "marked as finished" if request["on"] else "reopened"}
        if not self._knows(request["base"]):
            return _refusal("The workspace has been put back to an earlier state.")
        if self._made_elsewhere(request["base"]["revision"], tabs):
            return _refusal(_STALE)
        since = self.editor.history[request["base"]["revision"] + 1 :]
        if request.keys() & _OFFSETS and any(edit.changes.shifts_tokens for edit in since):
            return _refusal("The tokens had just been changed.")
        try:
            self.follow_text()
            done = self._perform(request, remarks := list[str]())
            self.follow_text()
            return self._described(request, done) | {"remarks": remarks}
        except RefusedError as error:
            # With nothing to undo, nothing of the user's is lost.
            is_idle = request["op"] in ("undo", "redo")
            return {"kind": "idle", "text": str(error)} if is_idle else _refusal(str(error))
        except ContradictionError as error:
            chain = [own._asdict() | {"words": self._words(own[:2])} for own in error.chain]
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

    def _perform(self, request: Request, remarks: list[str]) -> Done:
        editor, origin, kind = self.editor, request["id"], request["op"]
        if kind in ("undo", "redo"):
            return editor.undo(origin) if kind == "undo" else editor.redo(origin)
        if kind in cast_requests.KINDS:
            operation = cast_requests.operation_for(request, editor.layer, self.whole, remarks)
        elif kind in scheme_requests.KINDS:
            operation = scheme_requests.operation_for(request, editor, self._candidates)
        else:
            operation = operation_for(request, editor.layer, editor.source, self._candidates)
        overrule = not self.assisted or request.get("overrule", False)
        follower = self._follower(request) if self.assisted else None
        return editor.edit(operation, follower=follower, overrule=overrule, origin=origin)

    def _follower(self, request: Request) -> Follower | None:
        editor, kind, whole = self.editor, request["op"], self.whole
        if kind in cast_requests.FOLLOWED or (kind in FOLLOWED and not self.assistant):
            return partial(follow_everywhere, analysed=whole) if whole else None
        if not self.assistant:
            return None
        at = request.get("span", [self._start_of([*request.get("ids", ()), None][0])])
        nearby = partial(follow, assistant=self.assistant, position=at[0])
        if kind == "solve":
            start = start_settings(
                editor.workspace.layers.start_settings(editor.id), self.entry.model
            )
            return partial(solve_again, **nearby.keywords, start=start, history=editor.undoable)
        if kind == "add_matches" and whole:
            return partial(_follow_matches, whole, nearby)
        return nearby if kind in FOLLOWED else None

    def _described(self, request: Request, done: Done) -> Answer:
        answer = {"kind": "done", "text": done.label, "followed": done.followed}
        if request["op"] == "solve" and not done.followed:
            return answer | {"text": "nothing moved: your corrections and settings already hold"}
        if request["op"] in ("undo", "redo"):
            present = [id for id in done.changes.mentions if id in self.editor.layer.mentions]
            return {**answer, "show": present[0] if present else None}
        return answer


def _follow_matches(whole: LayerAnalysis, nearby: Follower, layer: Layer) -> list[str]:
    """In a long text the whole document's scores lack the newest mentions. Those nearby do not."""
    whole.update(layer)
    is_behind = not layer.mentions.keys() <= whole.places.keys()
    return list(
        dict.fromkeys([*(nearby(layer) if is_behind else ()), *follow_everywhere(layer, whole)])
    )


def _tab_of(origin: str) -> str:
    return origin.partition(" ")[0]


def _refusal(reason: str) -> Answer:
    return {"kind": "refused", "text": reason}
