"""How fast Inspect answers in a real browser: python -m benchmarks.page

Each time runs from the user's action to the new result being in the page.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.common import print_table, timed
from harness.browser import chromium, file_input, new_page, open_add_menu, server, switch_rule
from harness.corpora import DATA

NOVEL = DATA / "books" / "105_persuasion.txt"

# Times in the browser itself, from the next click until an element's text contains `wanted`.
_STOPWATCH = """(element, wanted) => {
    const root = element.getRootNode();
    window.lap = new Promise((done, fail) => {
        setTimeout(() => fail(new Error(`No ${wanted} in: ${element.textContent}`)), 10000);
        addEventListener("pointerup", () => {
            const started = performance.now();
            const check = () => root.textContent.includes(wanted)
                ? requestAnimationFrame(() => done(performance.now() - started))
                : requestAnimationFrame(check);
            check();
        }, { once: true, capture: true });
    });
}"""
_SCROLL = """async (page) => {
    const frames = [];
    for (let step = 0, last = performance.now(); step < 200; step++) {
        page.scrollTop += 400;
        await new Promise(requestAnimationFrame);
        frames.push(performance.now() - last);
        last = performance.now();
    }
    return frames;
}"""


def first_view(page: Page, file: Path) -> float:
    open_add_menu(page)
    chooser, size = file_input(page), page.locator(".news").inner_text()
    chooser.wait_for(state="attached")

    def upload() -> None:
        chooser.set_input_files(file)
        page.locator(".news").filter(has_not_text=size).wait_for(timeout=300_000)
        page.locator(".canvas canvas").wait_for(timeout=300_000)

    return timed(upload)[0]


def rule_switch(page: Page, rule: str, to: str) -> float:
    page.locator(".news").evaluate(
        _STOPWATCH, f"{rule}: {'hard → off' if to == 'off' else 'off → hard'}"
    )
    switch_rule(page, rule)
    return page.evaluate("window.lap") / 1000


def click(page: Page, place: int) -> float:
    """Until the server's caption for the mention has arrived, not just the highlight."""
    find = "(page, n) => page.querySelectorAll('.mention:not(:has(.mention))')[n].dataset.id"
    id = page.locator(".page").evaluate(find, place)
    mention = page.locator(f'.mention[data-id="{id}"]').first
    mention.scroll_into_view_if_needed()
    page.wait_for_timeout(400)
    page.locator(".caption").evaluate(
        _STOPWATCH.replace("textContent.includes", "querySelector"),
        f'[data-selects="{id}"]:first-child',
    )
    mention.click()
    return page.evaluate("window.lap") / 1000


def measure(page: Page) -> Iterator[tuple[str, list[float]]]:
    views, switches = [], []
    for file in sorted((DATA / "litbank" / "dev").iterdir()):
        views.append(first_view(page, file))
        # Each switch leads to settings that have not been solved yet.
        for rule, to in (("gender", "off"), ("clause", "off"), ("gender", "on")):
            page.wait_for_timeout(300)
            switches.append(rule_switch(page, rule, to))
        rule_switch(page, "clause", "on")
    yield "LitBank document, upload to first view", views
    yield "LitBank document, rule switch to redrawn page", switches
    yield "Novel, upload to first view", [first_view(page, NOVEL)]
    yield (
        "Novel, one frame while scrolling",
        [ms / 1000 for ms in page.locator(".page").evaluate(_SCROLL)],
    )
    yield "Novel, click to the server's answer", [click(page, p) for p in range(100, 10_000, 1000)]


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        server(Path(folder)) as url,
        chromium() as browser,
    ):
        page = new_page(browser)
        page.goto(f"{url}/Inspect?document=lighthouse")
        page.locator(".canvas canvas").wait_for()
        rows = (
            [name, len(times), f"{median(times):.3f}", f"{max(times):.3f}"]
            for name, times in measure(page)
        )
        print_table(["Action", "Times", "Median (s)", "Slowest (s)"], rows)


if __name__ == "__main__":
    main()
