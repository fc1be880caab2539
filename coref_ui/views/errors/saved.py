"""The open analysis: choosing, naming and deleting it, and keeping its choices in the workspace."""

import copy
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from coref_core.data.display import counted
from coref_core.errors import CorefError
from coref_core.workspace import Workspace
from coref_core.workspace.analyses import UNTITLED, Files, Tagging
from coref_ui.shell import address, inputs, markup, session
from coref_ui.widgets import corpora
from coref_ui.widgets.corpora import Corpus


@dataclass
class Saved:
    """An analysis, each change of which is stored at once. It has no `id` until the first.

    `settings_seen` is `_changes_outside()` as it was when the sidebar last took up the settings.
    """

    workspace: Workspace
    id: int | None
    choices: dict[str, Any] = field(default_factory=dict)
    settings_seen: tuple[int, int] | None = None
    _corpora: dict[Corpus, Corpus] = field(default_factory=dict)

    def stored_id(self) -> int:
        if self.id is None:
            self.id = self.workspace.analyses.create()
            self.workspace.analyses.choose(self.id, self.choices)
        return self.id

    @property
    def is_fresh(self) -> bool:
        """Whether the settings may have been changed by anything but this analysis's sidebar."""
        return self.settings_seen != _changes_outside()

    def note_settings_seen(self) -> None:
        self.settings_seen = _changes_outside()

    def get(self, name: str, default: Any) -> Any:
        return copy.deepcopy(self.choices.get(name, default))

    def keep(self, name: str, value: Any, default: Any) -> Any:
        """Store a choice as JSON, if it has changed. Gives it back."""
        if value != self.choices.get(name, default):
            self.workspace.analyses.choose(self.stored_id(), {name: value})
            self.choices[name] = copy.deepcopy(value)
        return value

    def latest(self, name: str, default: Any) -> Any:
        """A choice as it is stored now. A collection is changed from this, not from `get`."""
        stored = self.workspace.analyses.choices(self.id) if self.id else {}
        if name in stored:
            self.choices[name] = stored[name]
        return self.get(name, default)

    def corpora(self) -> dict[str, Corpus]:
        """Its uploads. Each is the same object as before, with its documents read."""
        found = corpora.uploaded(self.workspace, self.id)
        self._corpora = {corpus: self._corpora.get(corpus, corpus) for corpus in found}
        return {corpus.name: corpus for corpus in self._corpora.values()}

    def upload(self, files: Files, role: str) -> str:
        """Gives its name. One that another upload has already is told apart by its `role`."""
        name = corpora.name_for(files)
        read = corpora.read_upload(self.workspace, files, predicted=role != "key")
        name = self.workspace.analyses.upload(self.stored_id(), [name, f"{name} ({role})"], files)
        self.corpora()[name].take(read, predicted=role != "key")
        return name

    def taggings(self) -> dict[str, Tagging]:
        return self.workspace.analyses.taggings(self.id) if self.id else {}


@dataclass
class _State:
    """The analysis that is open, and what went wrong in the menu."""

    saved: Saved | None = None
    problem: str = ""


def query_choice(table: str) -> str:
    """The name of the choice that holds a table's filters, grouping and sample."""
    return f"query of {table}"


def _changes_outside() -> tuple[int, int]:
    """Counts that grow when the user has been on another page, or another tab changed a setting."""
    state = session.current()
    return state.arrivals, state.preferences.changes_elsewhere


def reporting(action: Callable[..., object]) -> Callable[..., None]:
    """A callback whose failure is shown in the sidebar. It runs before the page can catch that."""

    def callback(*arguments: object) -> None:
        try:
            action(*arguments)
        except CorefError as error:
            session.part(_State).problem = str(error)

    return callback


def _open(workspace: Workspace, id: int | None) -> Saved:
    saved = Saved(workspace, id, workspace.analyses.choices(id) if id else {})
    session.part(_State).saved = saved
    inputs.forget()
    return saved


def choose(workspace: Workspace) -> tuple[Saved, AbstractContextManager[object]]:
    """The open analysis, at first the one that was changed last, and the place for `manage`."""
    names, state, link = workspace.analyses.names(), session.part(_State), address.take_link()
    saved, linked = state.saved, address.last(link or {}, "analysis")
    wanted = next((id for id in names if str(id) == linked), None)
    if linked and wanted is None:
        state.problem = "The link names an analysis that is not in this workspace."
    elif saved and saved.id not in (None, *names):
        state.problem = "The analysis that was open here has been deleted."
    if saved is None or wanted not in (None, saved.id) or saved.id not in (None, *names):
        saved = _open(workspace, wanted or next(iter(names), None))
    saved.workspace = workspace
    titles = {
        str(id): name for id, name in sorted(names.items(), key=lambda item: item[1].casefold())
    }
    if not saved.id:
        titles["None"] = f"{UNTITLED} (new)" if names else UNTITLED
    with st.container(key="with_menu_analysis"):
        picked = inputs.select(
            inputs.stored("analysis"),
            "Analysis",
            titles,
            str(saved.id),
            format_func=titles.__getitem__,
        )
        if picked != str(saved.id):
            saved = _open(workspace, int(picked))
        menu = st.popover("Manage", type="tertiary", key="manage_analysis")
    with st.container():
        if state.problem:
            markup.message(state.problem, "error")
    state.problem = ""
    return saved, menu


def show_in_address(saved: Saved) -> None:
    address.show(analysis=str(saved.id or ""))


def manage(saved: Saved) -> None:
    """The menu that renames, starts and deletes analyses, and removes uploads."""
    analyses, state = saved.workspace.analyses, session.part(_State)
    name = analyses.names().get(saved.id or 0, UNTITLED)

    @reporting
    def rename() -> None:
        analyses.rename(saved.stored_id(), session.widget_value(key))

    @reporting
    def start_anew() -> None:
        _open(saved.workspace, analyses.create())

    @reporting
    def remove() -> None:
        if saved.id in analyses.names():
            analyses.remove(saved.id)
        state.saved = None

    st.caption("Uploads, settings, filters and tags are saved as you go, and are in the backup.")
    key = inputs.stored(f"analysis_name_{saved.id}_{hash(name)}")
    st.text_input("Name of this analysis", name, key=key, on_change=rename)
    st.button("Start a new analysis", on_click=start_anew)
    if unused := _unused(saved):
        label = f"Remove {counted(len(unused), 'upload')} not in use"
        st.button(label, on_click=_remove_uploads, args=(saved, unused))
    if saved.id:
        is_sure = st.checkbox(
            "I want to delete it, with its uploads and tags", key=inputs.stored(f"sure_{saved.id}")
        )
        st.button("Delete this analysis", on_click=remove, disabled=not is_sure)


def _in_use(choices: Mapping[str, Any]) -> list[str | None]:
    return [*map(choices.get, ("key", "response", "second")), *choices.get("more", [])]


def _unused(saved: Saved) -> list[str]:
    """The uploads that neither this tab nor another has chosen."""
    stored = saved.workspace.analyses.choices(saved.id) if saved.id else {}
    in_use = _in_use(saved.choices) + _in_use(stored)
    return [name for name in saved.corpora() if name not in in_use]


@reporting
def _remove_uploads(saved: Saved, names: Iterable[str]) -> None:
    for name in set(names) & set(_unused(saved)):
        saved.workspace.analyses.remove_corpus(saved.stored_id(), name)
