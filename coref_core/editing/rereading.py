"""Analysing a text again in the background, after its tokens or sentences have been changed."""

import logging
import threading
from collections.abc import Callable
from typing import NamedTuple

from coref_core.data.document import Document
from coref_core.editing.assistant import Assistant
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.errors import CorefError
from coref_core.layers.layer import Layer
from coref_core.support.job import Job

_PAUSE_SECONDS = 1.0  # Such changes come in runs.
_FAILED = "The changed text could not be analysed, so there are no suggestions."


class Helpers(NamedTuple):
    """What the model makes of a text, nearby and as a whole."""

    assistant: Assistant | None
    whole: LayerAnalysis | None


Analyse = Callable[[Document, Layer, Job], Helpers]


class Rereading:
    """One such analysis in its thread. If it fails, `found` stays None and `problem` says why."""

    def __init__(self, analyse: Analyse, source: Document, layer: Layer) -> None:
        self.job = Job()
        self.found: Helpers | None = None
        self.problem = ""
        self.thread = threading.Thread(target=self._run, args=(analyse, source, layer), daemon=True)
        self.thread.start()

    def _run(self, analyse: Analyse, source: Document, layer: Layer) -> None:
        if self.job.stop.wait(_PAUSE_SECONDS):
            return
        try:
            self.found = analyse(source, layer, self.job)
        except CorefError as error:
            self.problem = f"{_FAILED} {error}"
        except Exception as error:  # Nobody waits for this thread, so nobody else would see it.
            logging.getLogger(__name__).exception(_FAILED)
            self.problem = f"{_FAILED} Corefscope itself failed, with {error!r}."
