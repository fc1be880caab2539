"""A layer that is being edited: when an edit is asked about, and how the solver follows it."""

import threading
from functools import partial

from coref_core.data.document import Document
from coref_core.editing.assistant import Assistant, start_settings
from coref_core.editing.editor import Done, Editor
from coref_core.editing.following import follow, follow_everywhere, solve_again
from coref_core.editing.requests import (
    AddMatches,
    Context,
    OnMentions,
    Reach,
    Redo,
    Request,
    SolveAgain,
    Undo,
)
from coref_core.editing.rereading import Analyse, Helpers, Rereading
from coref_core.editing.review import Candidate
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.layers.layer import Layer
from coref_core.support.cache import StageCache


class Session:
    """An editor, with what the model makes of its text.

    In `assisted` mode the solver follows a correction: nearby with the `assistant`, and through the
    document with `whole`. After a change of tokens both are made anew in the background, and
    `problem` says why if that fails. Threads that share a session hold its `lock`.
    """

    def __init__(self, editor: Editor, cache: StageCache) -> None:
        self.editor, self._cache = editor, cache
        self.entry = editor.workspace.entry(editor.id)
        self.assisted = False
        self.assistant: Assistant | None = None
        self.whole: LayerAnalysis | None = None
        self.problem = ""
        self.lock = threading.Lock()
        self._analyse: Analyse | None = None
        self._rereading: Rereading | None = None
        self._analysed_text = editor.source

    def snapshot(self) -> Layer:
        """A copy of the layer, for work in another thread."""
        with self.lock:
            return self.editor.layer.before_changes()

    def take(self, source: Document, helpers: Helpers, analyse: Analyse) -> None:
        """Use the `helpers` that were made for `source`, and `analyse` for any other tokens."""
        with self.lock:
            self._stop_rereading()
            (self.assistant, self.whole), self._analyse = helpers, analyse
            self._analysed_text = source
            self.follow_text()

    @property
    def is_rereading(self) -> bool:
        return self._rereading is not None

    def follow_text(self) -> None:
        """Drop an analysis of tokens that have changed, or take the new one if it is ready."""
        source = self.editor.source
        if source is not self._analysed_text:
            self._stop_rereading()
            self.assistant, self._analysed_text = None, source
            self.whole = LayerAnalysis(source, self._cache, None, parses=False)
            if self._analyse:
                layer = self.editor.layer.before_changes()
                self._rereading = Rereading(self._analyse, source, layer)
        elif self._rereading and not self._rereading.thread.is_alive():
            self.assistant, self.whole = self._rereading.found or (None, self.whole)
            self.problem, self._rereading = self._rereading.problem, None

    def _stop_rereading(self) -> None:
        if self._rereading:
            self._rereading.job.stop.set()
        self.problem, self._rereading = "", None

    def perform(self, request: Request, origin: str = "") -> tuple[Done, list[str]]:
        """Carry out a request and save it. Gives what was done, and any remarks for the user.

        Raises `RefusedError`, or `ContradictionError` if the user must first be asked: in assisted
        mode about any earlier correction that it breaks, and in manual mode only if it merges.
        """
        editor = self.editor
        self.follow_text()
        context = Context(editor, self.whole, self.candidates, remarks=[])
        if isinstance(request, Undo):
            done = editor.undo(origin, step=request.step)
        elif isinstance(request, Redo):
            done = editor.redo(origin)
        else:
            request.check(context)
            asks = self.assisted or request.merges(editor.layer)
            done = editor.edit(
                lambda _: request.apply(context),
                follower=partial(self._follow, request) if self.assisted else None,
                overrule=request.overrule or not asks,
                origin=origin,
            )
        self.follow_text()
        return done, context.remarks

    def candidates(self, id: str) -> list[Candidate]:
        """A mention's likely entities, on a page that numbers them."""
        return []

    def start_of(self, id: str | None) -> int:
        """The token around which to look for a mention."""
        layer = self.editor.layer
        return layer.position(id)[0] if id is not None and id in layer.mentions else 0

    def _follow(self, request: Request, layer: Layer) -> list[str]:
        """Let the solver complete a request, and list the mentions that it moved."""
        assistant, whole = self.assistant, self.whole
        ids = request.ids if isinstance(request, OnMentions) else ()
        position = self.start_of(next(iter(ids), None))
        if isinstance(request, SolveAgain) and assistant:
            stored = self.editor.workspace.layers.start_settings(self.editor.id)
            start = start_settings(stored, self.entry.model)
            return solve_again(layer, assistant, position, start, self.editor.undoable)
        if request.reach == Reach.NOWHERE:
            return []
        if assistant and (request.reach == Reach.NEARBY or not whole):
            return follow(layer, assistant, position)
        if not whole:
            return []
        nearby = []
        if isinstance(request, AddMatches) and assistant:
            # In a long text the whole document's scores lack the newest mentions.
            whole.update(layer)
            if not layer.mentions.keys() <= whole.places.keys():
                nearby = follow(layer, assistant, position)
        return list(dict.fromkeys([*nearby, *follow_everywhere(layer, whole)]))
