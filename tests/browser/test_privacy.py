"""Nothing leaves the machine, and nothing but our own files is left on it."""

import http.client
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import pytest

from coref_core.language.spacy_model import cache_folder
from coref_ui.paths import SITE
from harness.browser import COMMAND, FIRST_VIEW_MS, expect, free_port, new_page

# Runs a command with a stand-in for the network: each use of it is logged and refused.
WATCHED = """
import runpy, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        host = arguments[1][0] if event == "socket.connect" else arguments[0]
        if host not in ("127.0.0.1", "localhost"):
            print("NETWORK", host, flush=True)
            raise OSError("no network")

sys.addaudithook(watch)
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""
# Streamlit is told of every address, as on a hosting service, but is given only loopback.
HOSTED = f"""
from streamlit.web.server.starlette import starlette_server as server
server._get_server_address = lambda: "127.0.0.1"
{WATCHED}"""
STREAMLIT = [COMMAND.with_name("streamlit"), "run", SITE / "app.py", "--server.headless=true"]
STARTS = {
    "launcher": [WATCHED, COMMAND, "--no-browser", "--port"],
    "streamlit run": [WATCHED, *STREAMLIT, "--server.port"],
}


@pytest.fixture
def environment(browser, tmp_path):
    """With a fresh home. ONNX Runtime is silent anyway where it finds variables such as CI."""
    for name in ("home", "tmp"):
        (tmp_path / name).mkdir()
    ours = {name: value for name, value in os.environ.items() if name.startswith("COREFSCOPE_")}
    ours.pop("COREFSCOPE_WORKSPACE", None)
    folders = {"HOME": tmp_path / "home", "TMPDIR": tmp_path / "tmp"}
    return ours | folders | {"PATH": os.environ["PATH"], "COREFSCOPE_CACHE": cache_folder()}


def files_in(folder):
    return [str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()]


def handshake(port, origin):
    headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Origin": origin}
    headers |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status


@contextmanager
def serving(start, environment, folder):
    """Its first request comes from another site's page, which Streamlit has to judge."""
    port = free_port()
    with (folder / "log").open("w") as log:
        command = [sys.executable, "-c", *start, str(port)]
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        status = None
        while not status and process.poll() is None:
            with suppress(ConnectionRefusedError):
                time.sleep(0.1)
                status = handshake(port, "http://other.test")
        assert status == 403
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()
    assert "NETWORK" not in (folder / "log").read_text()


def test_resolving_leaves_nothing_in_a_fresh_home(environment, tmp_path):
    (tmp_path / "a.txt").write_text("Ann came. She left.")
    command = [sys.executable, "-c", WATCHED, COMMAND, "resolve", "a.txt", "-o", "a.conllu"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
    # No warning, so the encoder was used.
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert files_in(tmp_path / "home") == []


@pytest.mark.parametrize("start", STARTS)
def test_the_app_asks_nobody_and_leaves_only_its_workspace(browser, environment, tmp_path, start):
    with serving(STARTS[start], environment, tmp_path) as (url, process):
        page, requested = new_page(browser), []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(url)
        expect(page.locator(".facts")).to_contain_text("Solver ilp", timeout=FIRST_VIEW_MS)
        page.get_by_role("link", name="Entities").click()
        page.get_by_role("tab", name="Network").click()
        expect(page.locator(".network canvas")).to_be_visible()
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0 or start != "launcher"
        page.context.close()
    assert [address for address in requested if url not in address] == []
    assert [name for name in files_in(tmp_path / "home") if "corefscope" not in name] == []


def test_a_hosted_demo_asks_nobody_and_keeps_nothing(browser, environment, tmp_path):
    start = [HOSTED, *STREAMLIT, "--server.address=0.0.0.0", "--server.port"]
    with serving(start, environment | {"COREFSCOPE_DEMO": "1"}, tmp_path) as (url, process):
        page = new_page(browser)
        page.goto(f"{url}/Library")
        expect(page.get_by_text("your work is not kept")).to_be_visible(timeout=FIRST_VIEW_MS)
        assert list((tmp_path / "tmp").glob("corefscope-demo-*"))
        process.terminate()
        process.wait(120)
        page.context.close()
    assert list((tmp_path / "tmp").glob("corefscope-demo-*")) == []
    assert files_in(tmp_path / "home") == []
