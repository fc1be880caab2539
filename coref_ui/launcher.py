"""Starting the Streamlit server."""

import os
import socket
import threading
import time
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from coref_core.errors import CorefError
from coref_core.files import read_bytes
from coref_ui.paths import FIRST_DOCUMENT_VARIABLE, SITE, WORKSPACE_VARIABLE, local_workspace

_HOST = "127.0.0.1"
_PORTS = range(8501, 8601)


def launch(
    files: Sequence[Path], folder: Path | None, port: int | None, *, open_browser: bool
) -> None:
    port = _free_port(port)
    workspace = local_workspace(folder)
    folder = workspace.folder
    workspace.entries()  # A workspace that cannot be used should fail here, not in the browser.
    added = [id for file in files for id in workspace.add(file.name, read_bytes(file))]
    os.environ[WORKSPACE_VARIABLE] = str(folder)
    if added:
        os.environ[FIRST_DOCUMENT_VARIABLE] = str(added[0])
    threading.Thread(target=_announce, args=(port, folder, open_browser), daemon=True).start()

    from streamlit.web import cli

    # As flags, these outrank the user's own Streamlit settings, which may bind every interface.
    flags = {
        "server.address": _HOST,
        "server.port": port,
        "server.headless": "true",
        "browser.gatherUsageStats": "false",
        "logger.hideWelcomeMessage": "true",
    }
    cli.main(["run", str(SITE / "app.py"), *(f"--{name}={value}" for name, value in flags.items())])


def _free_port(wanted: int | None) -> int:
    for port in [wanted] if wanted else _PORTS:
        with socket.socket() as probe:
            if os.name != "nt":  # There this would allow binding a port that is in use.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((_HOST, port))
            except OSError as error:
                reason = error.strerror
            else:
                return port
    raise CorefError(f"Port {port} cannot be used ({reason}). Choose another with --port.")


def _announce(port: int, folder: Path, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((_HOST, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.1)
    url = f"http://{_HOST}:{port}"
    print(f"Corefscope is at {url}\nDocuments are kept in {folder}\nCtrl+C stops it.", flush=True)
    if open_browser:
        webbrowser.open(url)
