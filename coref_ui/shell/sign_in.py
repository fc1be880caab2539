"""Signing in to a team's server."""

from dataclasses import dataclass, replace

import streamlit as st

from coref_core.errors import CorefError
from coref_core.workspace import Workspace, team
from coref_core.workspace.team import AccessError
from coref_ui.paths import local_workspace
from coref_ui.shell import cookies, markup, session

_COOKIE = "session"


@dataclass
class _State:
    """Whether the session holds a member's work."""

    signed_in: bool = False


def workspace() -> Workspace | None:
    """The member's handle. Anyone else gets the form."""
    handle = replace(local_workspace(), session=cookies.get(_COOKIE))
    try:
        handle.member()
    except AccessError:
        # Nothing that the last member had open may stay for the next.
        if session.part(_State).signed_in:
            session.clear()
        _form(handle)
        return None
    session.part(_State).signed_in = True
    return handle


def _form(handle: Workspace) -> None:
    if not any(member.active for member in team.members(handle.folder)):
        raise CorefError(
            "Nobody can sign in to this server yet. Whoever runs it adds members with "
            "“corefscope team add NAME”."
        )
    with st.container(horizontal_alignment="center", key="sign_in"), st.form("form", width=420):
        st.subheader("Sign in to Corefscope", anchor=False)
        secret = st.text_input(
            "Your secret",
            type="password",
            autocomplete="current-password",
            placeholder="From the lead of your team",
        )
        if st.form_submit_button("Sign in", type="primary"):
            try:
                cookies.put(_COOKIE, team.sign_in(handle.folder, secret), team.SESSION_SECONDS)
            except AccessError as error:
                markup.message(str(error), "error")
            else:
                st.rerun()


def show_member(handle: Workspace) -> None:
    if (member := handle.member()) and handle.session:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="member"):
            markup.message(member.name + (" (lead)" if member.lead else ""), "quiet")
            st.button(
                "Sign out",
                type="tertiary",
                on_click=team.sign_out,
                args=(handle.folder, handle.session),
            )
