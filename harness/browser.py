"""A real server and a real browser, for the page benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakSet

from playwright.sync_api import Browser, Locator, Page, WebSocket, sync_playwright
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect as playwright_expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

COMMAND = Path(sys.executable).with_name("corefscope")
FIRST_VIEW_MS = 120_000  # A fresh server loads its models first.
playwright_expect.set_options(timeout=40_000)

# The pages that have asked for a run and not yet heard of its end.
_awaiting_a_run: WeakSet[Page] = WeakSet()


class Expectations:
    """Playwright's assertions, each tried again at rest if its locator found two elements.

    While a run moves an element, Streamlit shows it twice, and Playwright then fails at once.
    """

    def __init__(self, subject: Page | Locator) -> None:
        self._subject = subject

    def __getattr__(self, name: str) -> Callable[..., None]:
        assertion = getattr(playwright_expect(self._subject), name)

        def check(*arguments: object, **options: object) -> None:
            try:
                assertion(*arguments, **options)
            except AssertionError as error:
                if "strict mode violation" not in str(error):
                    raise
                settle(self._subject.page)
                assertion(*arguments, **options)

        return check


expect = Expectations


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def server(
    folder: Path, *more: Path | str, command: Path = COMMAND, port: int = 0
) -> Iterator[str]:
    """Runs in `folder`, with its workspace, log and pid there, until it is killed at the end."""
    port = port or free_port()
    arguments = [
        command,
        "app",
        *more,
        "--port",
        str(port),
        "--no-browser",
        *(() if "--demo" in more else ("--workspace", "workspace")),
    ]
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            arguments,
            cwd=folder,
            stdout=output,
            stderr=output,
            env=os.environ | {"TMPDIR": str(folder)},
        )
    (folder / "server.pid").write_text(str(process.pid))
    try:
        deadline = time.monotonic() + 120
        while "Corefscope is at" not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def new_page(browser: Browser, **options: object) -> Page:
    context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
    context.set_default_timeout(40_000)
    context.on("page", lambda page: page.on("websocket", lambda own: _watch_runs(page, own)))
    return context.new_page()


def _watch_runs(page: Page, connection: WebSocket) -> None:
    """The page itself shows a run only once the server, which may be busy, has started it."""

    def on_sent(frame: bytes) -> None:
        if BackMsg.FromString(frame).HasField("rerun_script"):
            _awaiting_a_run.add(page)

    def on_received(frame: bytes) -> None:
        message = ForwardMsg.FromString(frame)
        is_cut_short = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        if message.HasField("script_finished") and not is_cut_short:
            _awaiting_a_run.discard(page)

    connection.on("framesent", on_sent)
    connection.on("framereceived", on_received)


def open_add_menu(page: Page) -> None:
    page.get_by_role("button", name="Add text or files").click()


def file_input(page: Page) -> Locator:
    return page.locator("[class*=st-key-upload_] input[type=file]")


def upload(page: Page, files: object) -> None:
    open_add_menu(page)
    file_input(page).set_input_files(files)


def choose(page: Page, label: str, option: str) -> None:
    box = page.get_by_role("combobox", name=label, exact=True)
    if label in ("Model", "Solver", "Start from"):
        box.or_(page.locator(".st-key-model_and_options")).first.wait_for()
        unfold_options(page)
    pick(box, page.get_by_role("option", name=option, exact=True))


def pick(box: Locator, option: Locator, search: str = "") -> None:
    """Clicks an option of a select box. Any scrolling closes the list, so it is opened again."""
    box.wait_for()
    settle(box.page)
    for tries_left in reversed(range(8)):
        open_list(box)
        if search:
            box.fill(search)
        try:
            option.click(timeout=5000)
            return
        except PlaywrightTimeout:
            if not tries_left:
                raise


def open_list(box: Locator) -> None:
    if box.get_attribute("aria-expanded") == "true":
        return
    # The scroll event comes a frame after the scrolling.
    box.hover()
    box.evaluate("() => new Promise(f => requestAnimationFrame(() => requestAnimationFrame(f)))")
    box.click()


def drawn_grid(scope: Page | Locator) -> Locator:
    """The first data grid, once it takes clicks: its cells' roles come after its canvas."""
    grid = scope.locator("[data-testid=stDataFrame]").first
    grid.wait_for()
    settle(grid.page)
    grid.locator("[role=gridcell]").first.wait_for(state="attached")
    return grid


def tick_first_row(scope: Page | Locator) -> None:
    drawn_grid(scope).click(position={"x": 16, "y": 52}, delay=100)


def unfold_settings(page: Page) -> None:
    """Open the sidebar's settings, on the pages that fold them."""
    page.get_by_text("Model, solver and rules", exact=True).click()
    settle(page)


def unfold_options(page: Page) -> None:
    """Open "Model and options", if the page has that fold and it is closed."""
    closed = page.locator(".st-key-model_and_options details:not([open]) > summary")
    settle(page)
    if closed.get_by_text("Model and options").count():
        closed.get_by_text("Model and options").click()
        page.get_by_text("More options").wait_for()
        settle(page)


def switch_rule(page: Page, name: str) -> None:
    page.locator(f".st-key-row_of_rule_{name} label").first.click(position={"x": 8, "y": 10})


def start_annotating(page: Page, start: str) -> None:
    page.get_by_text("Start from something else").click()
    page.locator(".st-key-other_starts").get_by_text(start, exact=True).click()
    page.locator(".st-key-start_annotating button").click()
    wait_until_saved(page, timeout=300_000)


def wait_until_saved(page: Page, timeout: int = 40_000) -> None:
    expect(page.locator(".status")).to_have_text("Saved", timeout=timeout)


def upload_corpus(page: Page, label: str, files: object) -> None:
    """With the Upload button beside the select box of that label."""
    box = page.get_by_role("combobox", name=label, exact=True)
    page.locator("[class*=st-key-with_menu_]", has=box).get_by_role("button", name="Upload").click()
    field = page.locator("[data-testid=stPopoverBody] input[type=file]")
    field.set_input_files(files)
    field.wait_for(state="detached")


def settle(page: Page) -> None:
    """Until the page run that an action started has ended."""
    page.wait_for_timeout(250)
    # Bounded, since a request that went to a dying server has no answer.
    deadline = time.monotonic() + 20
    while page in _awaiting_a_run and time.monotonic() < deadline:
        page.wait_for_timeout(20)
    page.locator("[data-test-script-state=notRunning]").wait_for(timeout=90_000)
