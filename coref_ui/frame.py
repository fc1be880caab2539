"""What every page does first."""

import streamlit as st

from coref_core.stages import StageCache
from coref_core.workspace import Workspace
from coref_ui.paths import ASSETS, SITE, local_workspace

_SHARED_CONTROLS = (
    "document",
    "mode",
    "solver",
    "rule_",
    "soft_",
    "option_",
    "errors_",
    "start_corpus",
)


def start(title: str) -> Workspace:
    """Set the page up, and give the handle through which it reaches data."""
    st.set_page_config(
        f"{title} · Corefscope", ASSETS / "icon.svg", layout="wide", initial_sidebar_state=300
    )
    st.html(ASSETS / "page.css")
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
    with st.sidebar.container(horizontal=True, gap=None, key="pages"):
        for page in sorted(SITE.glob("pages/*.py")):
            st.page_link(f"pages/{page.name}", label=page.stem.partition("_")[2])
    state = st.session_state
    state.last_page, state.page = state.get("page"), title
    if state.last_page != title:
        # Streamlit keeps a value that the user chose across pages, but not one that code has set.
        state.update({key: state[key] for key in state if str(key).startswith(_SHARED_CONTROLS)})
    return local_workspace()


def stage_cache() -> StageCache:
    """The session's, so that a document is parsed once for all pages."""
    cache: StageCache = st.session_state.setdefault("stage_cache", StageCache())
    return cache
