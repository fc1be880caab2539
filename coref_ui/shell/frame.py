"""What surrounds every page."""

from collections.abc import Callable

import streamlit as st

from coref_core.errors import CorefError
from coref_core.workspace import Workspace
from coref_ui.paths import ASSETS, SITE
from coref_ui.server import streamlit_internals
from coref_ui.server.modes import is_demo
from coref_ui.shell import (
    address,
    admission,
    components,
    cookies,
    demo_visit,
    inputs,
    markup,
    session,
    sign_in,
)

_PAGES = ("Inspect", "Annotate", "Entities", "Errors", "Learn", "Library")
_FOR_LEADS = ("Errors", "Agreement")


def run(title: str, page: Callable[[Workspace], None]) -> None:
    """Set a page up and show it, with the handle through which it reaches data.

    A page ends by returning. After `st.stop` Streamlit keeps the last run's fragments, and a late
    message to one is answered into a layout that is gone, which blanks the page.
    """
    st.set_page_config(
        f"{title} · Corefscope",
        ASSETS / "images/icon.svg",
        layout="wide",
        initial_sidebar_state=300,
    )
    st.html(ASSETS / "streamlit/page.css")
    st.logo(
        str(ASSETS / "images/logo.svg"), icon_image=str(ASSETS / "images/icon.svg"), size="large"
    )
    streamlit_internals.forget_old_widgets()
    workspace = admission.admit()
    if workspace is None:
        return
    try:
        annotates_only = workspace.session is not None and not workspace.leads()
        closed = _FOR_LEADS if annotates_only else ()
        if session.current().page != title:
            inputs.forget()
        address.arrive_at(title)
        _show_surroundings(workspace, [name for name in _PAGES if name not in closed])
        if title in closed:
            markup.message(
                "This page is for the lead. Your documents are in Annotate and the Library."
            )
            return
        page(workspace)
    except CorefError as error:
        report(workspace, error)


def _show_surroundings(workspace: Workspace, pages: list[str]) -> None:
    files = {file.stem.partition("_")[2]: file.name for file in SITE.glob("pages/*.py")}
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="pages"):
        for page in pages:
            st.page_link(f"pages/{files[page]}", label=page)
    if workspace.session:
        with st.sidebar:
            sign_in.show_member(workspace)
    # Always there, so that what follows keeps its place, and with it its state in the browser.
    with st.container(key="unseen_cookies"):
        address.keep_history_short()
        cookies.send()
        components.mount("unsaved", "unsaved", None)
        components.mount("wake", "wake", None)
        components.mount("downloads", "held_downloads", None)
    if is_demo():
        demo_visit.show_notice()


def report(workspace: Workspace, error: CorefError) -> None:
    """A member who was signed out while the page ran gets the sign-in form instead."""
    if not admission.is_still_admitted(workspace):
        st.rerun()
    markup.message(str(error), "error")
