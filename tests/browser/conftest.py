import pytest

from coref_core.workspace import Workspace
from harness.browser import FIRST_VIEW_MS, new_page, server, settle


@pytest.fixture(scope="module")
def served(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("server")
    with server(folder) as url:
        yield url, folder / "server.log"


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
