"""A real server and a real browser, for the page benchmarks and the browser tests."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from playwright.sync_api import Browser, Locator, Page, WebSocket, sync_playwright
from playwright.sync_api import expect as playwright_expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

COMMAND = Path(sys.executable).with_name("corefscope")
FIRST_VIEW_MS = 120_000  # A fresh server loads its models first.
PATIENCE_MS = 60_000
playwright_expect.set_options(timeout=PATIENCE_MS)

Value = TypeVar("Value")

# The pages that have asked for a run and not yet heard of its end, and whether it has begun.
_awaited_runs: WeakKeyDictionary[Page, bool] = WeakKeyDictionary()

_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
# Leaving a select box closes its list and drops what was typed, so that it shows its choices.
_LEAVE = "box => box.blur()"
_CHOICES = """box => {
  const tags = box.closest("[data-testid=stMultiSelect]")?.querySelectorAll("[data-tag]");
  return tags ? [...tags].map((tag) => tag.ariaLabel) : [box.value];
}"""
_LISTS = "[data-testid=stSelectboxVirtualDropdown], [data-testid=stMultiSelectDropdown]"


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
    context.set_default_timeout(PATIENCE_MS)
    context.on("page", lambda page: page.on("websocket", lambda own: _watch_runs(page, own)))
    return context.new_page()


def second_window(page: Page) -> Page:
    """The same address again, with the same cookies.

    Not as a tab: Chromium draws the one behind once a second, and each click waits for some frames.
    """
    with page.context.expect_page() as opened:
        page.evaluate("() => { open('about:blank', '_blank', 'popup,noopener'); }")
    opened.value.goto(page.url)
    return opened.value


def _watch_runs(page: Page, connection: WebSocket) -> None:
    """The page itself shows a run only once the server, which may be busy, has started it."""

    def on_sent(frame: bytes) -> None:
        if BackMsg.FromString(frame).HasField("rerun_script"):
            _awaited_runs[page] = False

    def on_received(frame: bytes) -> None:
        message = ForwardMsg.FromString(frame)
        is_cut_short = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        if message.HasField("new_session") and page in _awaited_runs:
            _awaited_runs[page] = True
        elif message.HasField("script_finished") and not is_cut_short and _awaited_runs.get(page):
            del _awaited_runs[page]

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
    pick(box, option)


def pick(box: Locator, label: str | re.Pattern[str], search: str = "") -> None:
    """Ends with that option among the box's choices, and with its list closed.

    Any scrolling closes the list, and a run may replace the box, so it tries until it sees that.
    A long list draws only some options, and needs a `search`.
    """
    page, deadline = box.page, time.monotonic() + PATIENCE_MS / 1000
    option = page.get_by_role("option", name=label, exact=True)
    closed = box.and_(page.locator("[aria-expanded=false]"))
    wanted = re.compile(f"^{re.escape(label)}$") if isinstance(label, str) else label
    box.wait_for()
    settle(page)
    field = box.element_handle()
    while True:
        field.evaluate(_LEAVE)
        page.locator(_LISTS).first.wait_for(state="detached")
        if any(map(wanted.search, choices := field.evaluate(_CHOICES))):
            return
        assert time.monotonic() < deadline, f"The box has {choices}, and does not take {label}."
        open_list(box)
        field = box.element_handle()
        if search:
            box.fill(search)
        option.or_(closed).first.wait_for()
        # As a screen reader clicks: in one step, wherever the list has moved.
        option.evaluate_all("options => options[0]?.click()")


def open_list(box: Locator) -> None:
    box.hover()
    await_frames(box.page)  # The scroll event comes a frame after the scrolling.
    box.click()


def await_frames(page: Page) -> None:
    """Until the page has drawn what it knows. Unlike `evaluate`, this outlasts a reload."""
    page.wait_for_function(f"() => {_TWO_FRAMES}.then(() => true)")


def steady(page: Page, read: Callable[[], Value]) -> Value:
    """What `read` gives once that has stopped changing, as the place of something that glides."""
    values = [read()]
    while values[-3:] != [values[-1]] * 3:
        assert len(values) < 1000, f"It does not come to rest: {values[-3:]}"
        await_frames(page)
        values.append(read())
    return values[-1]


def drawn_grid(scope: Page | Locator) -> Locator:
    """The first data grid, once it takes clicks: its cells' roles come after its canvas."""
    grid = scope.locator("[data-testid=stDataFrame]").first
    grid.wait_for()
    settle(grid.page)
    grid.locator("[role=gridcell]").first.wait_for(state="attached")
    return grid


def click_cell(grid: Locator, x: int, y: int) -> None:
    """A grid learns of the pointer and of the button only as it draws."""
    grid.hover(position={"x": x, "y": y})
    for step in (grid.page.mouse.down, grid.page.mouse.up):
        await_frames(grid.page)
        step()


def tick_first_row(scope: Page | Locator) -> None:
    click_cell(drawn_grid(scope), 16, 52)


def unfold(page: Page, title: str) -> None:
    """Open the fold with that title, unless it is open."""
    heading = page.locator("summary", has_text=title)
    heading.wait_for()
    settle(page)
    if not heading.evaluate("summary => summary.parentElement.open"):
        heading.click()
        settle(page)


def unfold_settings(page: Page) -> None:
    """Open the sidebar's settings, on the pages that fold them."""
    unfold(page, "Model, solver and rules")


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


def wait_until_saved(page: Page, timeout: int = PATIENCE_MS) -> None:
    expect(page.locator(".status")).to_have_text("Saved", timeout=timeout)


def upload_corpus(page: Page, label: str, files: object) -> None:
    """With the Upload button beside the select box of that label."""
    box = page.get_by_role("combobox", name=label, exact=True)
    page.locator("[class*=st-key-with_menu_]", has=box).get_by_role("button", name="Upload").click()
    field = page.locator("[data-testid=stPopoverBody] input[type=file]")
    field.set_input_files(files)
    field.wait_for(state="detached")


def go_back(page: Page) -> None:
    """At rest, since a run that is still going may yet change the address."""
    settle(page)
    page.go_back()


def settle(page: Page) -> None:
    """Until the page run that an action started has ended, and is drawn."""
    # Streamlit asks for a run after up to 200 ms. A timer in the page cannot overtake its own.
    page.wait_for_function("() => new Promise((done) => setTimeout(done, 210, true))")
    # Bounded, since a request that went to a dying server has no answer.
    deadline = time.monotonic() + 20
    while True:
        while page in _awaited_runs and time.monotonic() < deadline:
            page.wait_for_timeout(20)
        await_frames(page)
        page.locator("[data-test-script-state=notRunning]").wait_for(timeout=FIRST_VIEW_MS)
        # Streamlit fetches the code of each kind of widget at its first use, after the run.
        page.locator("[data-testid=stSkeleton]:visible").first.wait_for(state="detached")
        if page not in _awaited_runs or time.monotonic() > deadline:
            return
