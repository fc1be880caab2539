from contextlib import ExitStack
from pathlib import Path

import pytest

from coref_core.workspace import Workspace
from harness.browser import FIRST_VIEW_MS, new_page, server, settle


def pytest_collection_modifyitems(items):
    """A busy machine can upset a browser, so these tests alone get a second try."""
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(autouse=True)
def closing_its_pages(browser):
    """Those of a failed test too, which would go on asking the server."""
    earlier = set(browser.contexts)
    yield
    for context in set(browser.contexts) - earlier:
        context.close()


class SharedServer:
    """One for all of a module's tests, as a start takes seconds."""

    def __init__(self, folders):
        self.folders, self.running, self.address_and_log = folders, ExitStack(), None

    def start_afresh(self):
        self.running.close()
        folder = self.folders.mktemp("server")
        self.address_and_log = self.running.enter_context(server(folder)), folder / "server.log"


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    shared = SharedServer(tmp_path_factory)
    with shared.running:
        yield shared


@pytest.fixture
def served(request, browser, shared_server):
    """The server's address and log. A second try gets a new server, with an empty workspace."""
    if not shared_server.address_and_log or request.node.execution_count > 1:
        shared_server.start_afresh()
    return shared_server.address_and_log


@pytest.fixture
def page(browser, served):
    """Inspect on its first sample, with default settings. Nothing may crash or leave the host."""
    url, log = served
    workspace = Workspace(log.with_name("workspace"))
    workspace.preferences.store("")
    for analysis in workspace.analyses.names():
        workspace.analyses.remove(analysis)
    page, faults = new_page(browser), []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.context.route(lambda address: not address.startswith(url), refuse)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.goto(url)
    page.locator(".mention.selected").first.wait_for(timeout=FIRST_VIEW_MS)
    settle(page)
    yield page
    page.context.close()
    assert faults == []
    assert "Traceback" not in log.read_text()


@pytest.fixture
def light_model(page, served):
    """For a test that needs a model's very output, as this one is not trained anew."""
    Workspace(served[1].with_name("workspace")).preferences.store('{"model": "general-light"}')
