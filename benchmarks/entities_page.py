"""The page Entities on a novel, in a browser: python -m benchmarks.entities_page

With --pictures, it makes the pictures of docs/entities.md instead.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Locator, Page, expect

from benchmarks.common import print_table
from harness.browser import (
    choose,
    chromium,
    new_page,
    server,
    settle,
    unfold_settings,
    upload,
    wait_until_saved,
)
from harness.corpora import DATA

GUIDE = Path(__file__).parents[1] / "docs" / "entities"
_TIMES = 20
_NEWEST = "(root) => Math.max(...root.editor.store.entities.keys())"


def begin(page: Page, url: str, text: Path) -> None:
    page.goto(f"{url}/Entities")
    page.locator(".cast").wait_for(timeout=120_000)
    unfold_settings(page)
    choose(page, "Model", "fiction")
    settle(page)
    upload(page, text)
    page.get_by_text("that the model found").wait_for(timeout=900_000)
    page.get_by_role("button", name="Start correcting").click()
    wait_until_saved(page, 120_000)


def seconds(page: Page, button: Locator, is_drawn: Callable[[], object]) -> float:
    button.wait_for()
    settle(page)
    started = time.perf_counter()
    button.click()
    is_drawn()
    return time.perf_counter() - started


def shown(page: Page, selector: str, text: str = "") -> None:
    """Polls at each frame, where Playwright's own waits back off to half a second."""
    page.wait_for_function(
        """([selector, text]) => [...document.querySelectorAll(".st-key-entities *")]
        .some((host) => host.shadowRoot?.querySelector(selector)?.textContent.includes(text))""",
        arg=[selector, text],
    )


def measure(page: Page) -> None:
    times: dict[str, list[float]] = {
        "Open the page": [],
        "Split a name off": [],
        "Merge it back": [],
    }
    for _ in range(_TIMES):
        page.get_by_role("link", name="Library").click()
        link = page.get_by_role("link", name="Entities")
        times["Open the page"].append(seconds(page, link, partial(shown, page, ".cast")))
    rows = page.locator(".cast tbody tr")
    expect(rows).to_have_count(50)
    several = [at for at in range(50) if rows.nth(at).locator(".name bdi").count() > 1][:10]
    for at in several * (_TIMES // len(several)):
        label = rows.nth(at).locator(".chip").inner_text()
        rows.nth(at).locator(".chip").click()
        form = page.locator(".form-lists div").first.get_by_role("button").nth(1)
        form.click()
        page.locator(".picked button").click()
        new = page.get_by_role("button", name="A new entity")
        times["Split a name off"].append(
            seconds(page, new, partial(shown, page, ".notice", "Split"))
        )
        page.get_by_role("button", name="Merge into…").click()
        page.keyboard.type(str(page.locator(".root:has(.main)").evaluate(_NEWEST)))
        page.keyboard.press("Enter")
        last = page.get_by_role("button", name="Keep the new one")
        times["Merge it back"].append(
            seconds(page, last, partial(shown, page, ".notice", "Merged"))
        )
        print(f"{label}: {page.locator('.notice').inner_text()}", file=sys.stderr)
        for _ in range(2):
            page.get_by_role("button", name="Undo").click()
            wait_until_saved(page)
        page.get_by_role("tab", name="Cast").click()
        settle(page)
    print_table(
        ["Action", "Median (s)", "95% (s)"],
        (
            [name, *(f"{s:.2f}" for s in np.percentile(own, [50, 95]))]
            for name, own in times.items()
        ),
    )


def pictures(page: Page) -> None:
    def save(name: str, height: int) -> None:
        page.mouse.move(0, 0)
        page.wait_for_timeout(800)
        area = {"x": 310, "y": 0, "width": 1050, "height": height}
        page.screenshot(path=GUIDE / f"{name}.png", clip=area)

    save("cast", 480)
    page.locator(".cast .chip", has_text="Captain Orde").click()
    page.locator(".line").first.wait_for()
    save("entity", 440)
    page.get_by_role("tab", name="Quotations").click()
    page.locator(".quotation").first.wait_for()
    save("quotations", 400)


if __name__ == "__main__":
    draws = "--pictures" in sys.argv
    with (
        tempfile.TemporaryDirectory() as folder,
        server(Path(folder)) as url,
        chromium() as browser,
    ):
        tab = new_page(browser)
        begin(tab, url, GUIDE / "ferry.txt" if draws else DATA / "books" / "105_persuasion.txt")
        pictures(tab) if draws else measure(tab)
