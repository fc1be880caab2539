"""What every page does first."""

import os
from pathlib import Path

import streamlit as st

from coref_core.workspace import Workspace, default_folder
from coref_ui.paths import ASSETS, WORKSPACE_VARIABLE


def start(title: str) -> Workspace:
    """Set the page up, and give the handle through which it reaches data."""
    st.set_page_config(
        f"{title} · Corefscope", ASSETS / "icon.svg", layout="wide", initial_sidebar_state=300
    )
    st.html(ASSETS / "page.css")
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
    return Workspace(Path(os.environ.get(WORKSPACE_VARIABLE) or default_folder()))
