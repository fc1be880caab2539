"""Long work in a thread, with a progress bar and a stop button on the page."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from coref_core.support.job import Job, StoppedError
from coref_ui.server import demo
from coref_ui.server.modes import is_demo
from coref_ui.shell import session
from coref_ui.shell.progress import Progress

Result = TypeVar("Result")

_SECONDS_BEFORE_PROGRESS, _SECONDS_BEFORE_A_PREVIEW, _SECONDS_TO_REDRAW = 0.6, 0.2, 0.5


class _Reports:
    """What a job last reported.

    It is apart from the task so that the two form no cycle, which would keep a dropped result in
    memory until the next full collection.
    """

    def __init__(self) -> None:
        self.latest = Progress("Loading the models", time.monotonic())
        self._throttle = demo.throttle() if is_demo() else None

    def record(self, step: str, share: float) -> None:
        self.latest = self.latest.at(step, share, time.monotonic())
        if self._throttle:
            self._throttle()


class _Task:
    """One piece of work in its thread, with its latest progress."""

    def __init__(self, key: Hashable, work: Callable[[Job], Any]) -> None:
        self.key, self.reports = key, _Reports()
        self.job = Job(self.reports.record)
        self.future: Future[Any] = Future()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Job], Any]) -> None:
        try:
            self.future.set_result(work(self.job))
        except Exception as error:  # Raised again in the page's thread.
            self.future.set_exception(error)


@dataclass
class _State:
    """The latest task in each slot."""

    tasks: dict[str, _Task] = field(default_factory=dict)


def _forget(slot: str) -> None:
    session.part(_State).tasks.pop(slot, None)


def is_done(slot: str, key: Hashable) -> bool:
    """Whether `result_of` has the result at hand."""
    task = session.part(_State).tasks.get(slot)
    if task is None or task.key != key:
        return False
    return task.future.done() and not task.future.exception()


def result_of(
    slot: str,
    key: Hashable,
    work: Callable[[Job], Result],
    *,
    retry: bool = True,
    meanwhile: Callable[[], None] | None = None,
) -> Result:
    """Run `work` once for each `key`. A new key stops the slot's earlier work.

    After a failure a button offers to `retry`, unless the page has one of its own. `meanwhile`
    draws something under the progress bar, which then shows sooner.
    """
    tasks = session.part(_State).tasks
    task = tasks.get(slot)
    if task is None or task.key != key:
        if task and not task.future.done():  # A result may still use its job for lazy work.
            task.job.stop.set()
        task = tasks[slot] = _Task(key, work)

    place = st.empty()
    patience = _SECONDS_BEFORE_A_PREVIEW if meanwhile else _SECONDS_BEFORE_PROGRESS
    if not wait([task.future], patience).done:
        shown = task.reports.latest
        with place.container():
            with st.container(horizontal=True, vertical_alignment="center", key=f"progress_{slot}"):
                bar = st.progress(shown.share, shown.caption)
                st.button("Stop", key=f"stop_{slot}", on_click=task.job.stop.set)
            if meanwhile:
                meanwhile()
        drawn_at = time.monotonic()
        while not wait([task.future], 0.1).done:
            session.current()  # At a look at the session, a click can end this page run.
            # Redrawn at every turn, the bar keeps a fresh tab from ever finishing its widgets.
            if task.reports.latest != shown and time.monotonic() > drawn_at + _SECONDS_TO_REDRAW:
                shown, drawn_at = task.reports.latest, time.monotonic()
                bar.progress(shown.share, shown.caption)
        place.empty()
    if task.future.exception() and not retry:
        _forget(slot)
    elif error := task.future.exception():
        label = "Start again" if isinstance(error, StoppedError) else "Try again"
        place.button(label, key=f"again_{slot}", on_click=_forget, args=(slot,))
    result: Result = task.future.result()
    return result
