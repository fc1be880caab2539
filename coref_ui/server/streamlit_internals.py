"""Every use that the Python code makes of what Streamlit does not promise to keep.

The browser's side is in assets/streamlit/. tests/ui/server/test_streamlit_internals.py tries
each use, and pyproject.toml admits only the minor version of Streamlit with which they passed.
"""

import signal
from collections.abc import Iterable
from pathlib import Path

from streamlit import config, net_util
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

Container = DeltaGenerator
"""What `st.container` returns. Streamlit exports no public name for it."""


def run(script: Path, options: Iterable[str]) -> None:
    """Do `streamlit run` in this process. Each option is written as `server.port=8501`."""
    from streamlit.web import cli

    cli.main(["run", str(script), *(f"--{option}" for option in options)])


def is_run_by_streamlit() -> bool:
    """Whether `streamlit run` started the server, so that its options say where it listens."""
    return config._server_mode == "starlette-app"


def is_history_navigation() -> bool:
    """Whether the browser's Back or Forward button began this page run."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def forget_old_widgets(spared: int = 100) -> None:
    """Drop the options and callbacks of widgets that have left the page.

    Streamlit keeps them for as long as the session lasts. The latest are `spared`, as a click on
    one of them may still be on its way.
    """
    if (context := get_script_run_ctx()) is None:
        return
    with context.session_state._lock:
        state = context.session_state._state
        widgets = state._new_widget_state
        shown = widgets.states.keys() | state._old_state.keys()
        for id in [id for id in widgets.widget_metadata if id not in shown][:-spared]:
            del widgets.widget_metadata[id]


def limit_uploads(megabytes: int) -> None:
    """Set the largest upload, which `st.set_option` refuses to do."""
    config.set_option("server.maxUploadSize", megabytes)


def stop_address_lookups() -> None:
    """Keep Streamlit from asking outside for this machine's address to judge a foreign origin."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def forget_interrupt() -> None:
    """Let a server that is stopping for Ctrl+C end normally.

    Streamlit's Uvicorn would raise the signal again, which ends in "Aborted!" and status 1.
    """
    server = getattr(signal.getsignal(signal.SIGINT), "__self__", None)
    caught = getattr(server, "_captured_signals", [])
    caught[:] = [number for number in caught if number != signal.SIGINT]
