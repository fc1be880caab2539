"""What we use of Streamlit beyond its public API. Run these before admitting a new version."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
import streamlit as st
from streamlit import config, net_util
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.testing.v1 import AppTest
from streamlit.web.server import server_util

from coref_ui.paths import ASSETS, SITE
from coref_ui.server import streamlit_internals
from harness.browser import COMMAND, free_port

STARTS = {
    "launcher": [COMMAND, "--port"],
    "streamlit run": [
        *(COMMAND.with_name("streamlit"), "run", SITE / "app.py"),
        *("--server.headless=false", "--server.port"),
    ],
}
BROWSER = f"#!{sys.executable}\nimport sys\nprint('OPENED', sys.argv[1], flush=True)\n"


@contextmanager
def started(command, folder, **variables):
    """The process, its log, and the address that it gave to a stand-in for the browser."""
    browser, log = folder / "browser", folder / "log"
    browser.write_text(BROWSER)
    browser.chmod(0o755)
    variables |= {"BROWSER": str(browser), "COREFSCOPE_WORKSPACE": str(folder / "workspace")}
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, str(free_port())], env=os.environ | variables, stdout=output, stderr=output
        )
    try:
        for _ in range(1200):
            if "OPENED" in log.read_text() or process.poll() is not None:
                break
            time.sleep(0.1)
        opened = re.search(r"OPENED (\S+)", log.read_text())
        assert opened, log.read_text()
        yield process, log, opened[1]
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize("base", ["", "tools/coref"])
@pytest.mark.parametrize("start", STARTS)
def test_the_address_that_is_opened_answers_and_ctrl_c_ends_quietly(tmp_path, start, base):
    variables = {"STREAMLIT_SERVER_BASE_URL_PATH": base}
    with started(STARTS[start], tmp_path, **variables) as (process, log, url):
        assert url.endswith(base)
        with build_opener(ProxyHandler({})).open(url, timeout=120) as page:
            assert b"Streamlit" in page.read()
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0
    said = log.read_text()
    assert said.count("OPENED") == 1
    assert "Aborted" not in said and "Traceback" not in said
    assert start != "launcher" or f"Corefscope is at {url}\n" in said


def test_no_server_is_run_by_streamlit_in_a_plain_process():
    assert not streamlit_internals.is_run_by_streamlit()


def test_a_page_run_knows_whether_back_began_it():
    def page():
        import streamlit as st

        from coref_ui.server.streamlit_internals import is_history_navigation

        st.text(str(is_history_navigation()))

    # tests/browser/test_session.py presses Back itself.
    assert AppTest.from_function(page, default_timeout=120).run().text[0].value == "False"
    assert "is_history_navigation" in ClientState.DESCRIPTOR.fields_by_name


def test_widgets_that_left_the_page_are_let_go_and_the_others_still_work():
    def page():
        import gc
        import weakref

        import streamlit as st

        from coref_ui.server.streamlit_internals import forget_old_widgets

        def changed():
            pass

        forget_old_widgets(spared=2)
        st.button("Count", on_click=st.session_state.setdefault("clicks", []).append, args=[1])
        made = st.session_state.setdefault("callbacks", [])
        made.append(weakref.ref(changed))
        st.selectbox("Document", ["a", "b"], on_change=changed, key=f"document_{len(made)}")
        gc.collect()
        st.text(f"{len(st.session_state.clicks)} {sum(own() is not None for own in made)}")

    app = AppTest.from_function(page, default_timeout=120).run()
    for _ in range(10):
        app.button[0].click().run()
    clicks, held = map(int, app.text[0].value.split())
    assert clicks == 10
    assert held <= 4


def test_the_limit_on_uploads_is_the_one_that_streamlit_reads():
    before = st.get_option("server.maxUploadSize")
    try:
        streamlit_internals.limit_uploads(megabytes=3)
        assert st.get_option("server.maxUploadSize") == 3
    finally:
        config.set_option("server.maxUploadSize", before)


def test_a_foreign_origin_is_judged_without_a_lookup(monkeypatch):
    asked = []
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda name=name: asked.append(name))
    assert not server_util.is_url_from_allowed_origins("http://other.test")
    assert asked

    asked.clear()
    streamlit_internals.stop_address_lookups()
    assert not server_util.is_url_from_allowed_origins("http://other.test")
    assert not asked


def test_streamlits_page_has_every_name_that_our_styles_and_scripts_look_for():
    ours = "".join(file.read_text("utf-8") for file in (ASSETS / "streamlit").iterdir())
    names = set(re.findall(r"\bst[A-Z]\w+|\bdata-(?!testid)[a-z-]+|st-key-", ours))
    scripts = Path(st.__file__).parent.glob("static/static/js/*.js")
    theirs = "".join(file.read_text("utf-8") for file in scripts)
    assert len(names) > 20
    assert sorted(name for name in names if name not in theirs) == []


def test_nothing_else_reaches_into_streamlit():
    inside = re.compile(r"from streamlit\b|import streamlit\.|\bst\._|data-test")
    files = [SITE / "app.py", *SITE.glob("pages/*.py")]
    files += [file for file in ASSETS.parent.rglob("*") if file.suffix in (".py", ".js", ".css")]
    # These are public: `streamlit.typing` names the types of what the public functions return.
    public = re.compile(r"from streamlit\.(typing|errors) import")
    reaching = {
        file.name
        for file in files
        if file.parent != ASSETS / "streamlit"
        and inside.search(public.sub("", file.read_text("utf-8")))
    }
    assert reaching == {"streamlit_internals.py"}
