"""The Library's section for the annotation scheme, which a lead edits and annotators read."""

import hashlib
import re
from dataclasses import dataclass

import streamlit as st

from coref_core.data.display import counted, shortened
from coref_core.errors import CorefError
from coref_core.formats.io.decoding import decode
from coref_core.schemes.catalogue import SHIPPED, shipped_text
from coref_core.schemes.file import LONGEST, from_toml, to_toml
from coref_core.schemes.scheme import Scheme
from coref_core.workspace import Workspace
from coref_ui.render.nodes import node
from coref_ui.shell import inputs, markup, session
from coref_ui.views.library import scheme_usage
from coref_ui.widgets import uploads

_UPLOAD = "scheme_file"
_AS_TYPED = "white-space: pre-wrap; overflow-wrap: anywhere; font-size: 0.85rem; margin: 0"


@dataclass
class _State:
    """The text in the field, and the stored text from which it set out.

    `given` is what the page last put into the field, and `displaced` the typing that this replaced.
    `message` comes with its kind.
    """

    draft: str = ""
    base: str = ""
    given: str = ""
    displaced: str = ""
    message: tuple[str, str] | None = None

    def fill(self, text: str, message: tuple[str, str] | None) -> None:
        if self.draft not in (self.given, self.base, text):
            self.displaced = self.draft
        self.draft, self.given, self.message = text, text, message


def show(workspace: Workspace) -> None:
    stored = workspace.scheme.text()
    if not (stored or workspace.leads()):
        return
    with st.expander("Annotation scheme"):
        markup.message(_summary(from_toml(stored)), "quiet")
        if workspace.leads():
            _editor(workspace, stored)
        else:
            _as_typed(stored)
            _download(stored)


def _summary(scheme: Scheme) -> str:
    lists = {
        "Attributes": [attribute.name for attribute in scheme.attributes],
        "Links": [kind.name for kind in scheme.links],
        "Also": scheme.features,
    }
    parts = [f"{title}: {', '.join(names)}." for title, names in lists.items() if names]
    parts = parts or ["It asks only for mentions and entities."]
    if not scheme.singletons:
        parts.append("Singletons do not count.")
    return f"The scheme is “{shortened(scheme.name, 60)}”. {' '.join(parts)}"


def _as_typed(text: str) -> None:
    markup.cards("stored_scheme", node("pre", text, attributes={"style": _AS_TYPED}))


def _download(text: str) -> None:
    st.download_button("Download the saved one", text, "scheme.toml", on_click="ignore")


def _editor(workspace: Workspace, stored: str) -> None:
    state, field = session.part(_State), inputs.stored("scheme_text")
    current = stored or shipped_text("plain")
    state.draft = inputs.entered(field, state.draft)
    if state.draft in (state.base, current):
        state.draft = state.base = current
    _sources(workspace, state)
    with st.container(key="scheme_field"):
        state.draft = inputs.text_area(field, "The scheme, as TOML", state.draft, height=380)
    is_overtaken = state.base != current
    with st.container(key="scheme_news"):
        if state.message:
            markup.message(*state.message)
        if is_overtaken:
            markup.message(
                "The scheme has been changed elsewhere since you began, and yours is not saved. "
                "This is the one in force:",
                "warning",
            )
            _as_typed(current)
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Save mine in its place" if is_overtaken else "Save the scheme"
        # A click counts only against the stored text that the page showed with the button.
        seen = hashlib.sha256(current.encode()).hexdigest()[:12]
        if st.button(label, key=f"save_scheme_{seen}", type="primary"):
            _save(workspace, state, stored)
            st.rerun()
        if st.button("Discard changes"):
            state.fill(current, None)
            st.rerun()
        if state.displaced and st.button("Bring back my text"):
            state.draft, state.displaced, state.message = state.displaced, "", None
            st.rerun()
        _download(current)
        if st.button("Compare with the documents", help="Lists the values that it leaves out."):
            state.message = None
            scheme_usage.ask_for_unlisted()
        if state.draft != current:
            st.caption("Not saved yet", width="content")
    scheme_usage.show_unlisted(workspace)


def _sources(workspace: Workspace, state: _State) -> None:
    """The ways to fill the field. None of them saves."""
    for name, content in uploads.waiting(_UPLOAD):
        _take_file(state, name, content)
        uploads.empty(_UPLOAD)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Fill the field with", width="content")
        for name in SHIPPED:
            if st.button(name, key=f"shipped_scheme_{name}"):
                state.fill(shipped_text(name), None)
        if st.button("A proposal", help="From what the imported files hold."):
            scheme_usage.ask_for_proposal()
        with st.popover("A file"):
            st.file_uploader("A scheme's file", "toml", key=uploads.key(_UPLOAD))
    with st.container(key="scheme_proposal"):
        usage = scheme_usage.for_proposal(workspace)
    if usage and usage.mentions:
        heading = f"# Proposed from {counted(usage.mentions, 'imported mention')}.\n"
        state.fill(heading + to_toml(usage.proposal()), None)
    elif usage:
        state.message = "No imported file has mentions, so there is nothing to go by.", "warning"


def _take_file(state: _State, name: str, content: bytes) -> None:
    """Put an uploaded scheme into the field, even a flawed one, which can be mended there."""
    try:
        text, warnings = decode(content, name)
        text = re.sub("\r\n?", "\n", text)  # As the field would give it back.
        if len(text) <= LONGEST:
            state.fill(text, (warnings[0], "warning") if warnings else None)
        from_toml(text, name)
    except CorefError as error:
        state.message = str(error), "error"


def _save(workspace: Workspace, state: _State, stored: str) -> None:
    try:
        workspace.scheme.store(state.draft, replacing=stored)
    except CorefError as error:
        state.message = f"Not saved. {error}", "error"
    else:
        state.base, state.message = state.draft, None
        scheme_usage.ask_for_unlisted()
