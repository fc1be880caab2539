"""How fast Inspect answers in a real browser: python -m benchmarks.page

Each time runs from the user's action to the new result being in the page.
"""

import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.browser import (
    choose,
    chromium,
    file_input,
    new_page,
    open_add_menu,
    server,
    switch_rule,
)
from benchmarks.common import DATA, print_table, timed

NOVEL = DATA / "books" / "105_persuasion.txt"

# Times in the browser itself, from the next click until an element's text contains `wanted`.
_STOPWATCH = """(element, wanted) => {
    window.lap = new Promise((done) => addEventListener("pointerup", () => {
        const started = performance.now();
        const check = () => element.getRootNode().textContent.includes(wanted)
            ? requestAnimationFrame(() => done(performance.now() - started))
            : requestAnimationFrame(check);
        check();
    }, { once: true, capture: true }));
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
    mention = page.locator(".mention:not(:has(.mention))").nth(place)
    mention.scroll_into_view_if_needed()
    page.wait_for_timeout(400)
    page.locator(".caption").evaluate(
        _STOPWATCH.replace("textContent.includes", "querySelector"),
        f'[data-selects="{mention.get_attribute("data-id")}"]:first-child',
    )
    mention.click()
    return page.evaluate("window.lap") / 1000


def main() -> None:
    files = sorted((DATA / "litbank" / "dev").iterdir())
    with (
        tempfile.TemporaryDirectory() as folder,
        server(Path(folder)) as url,
        chromium() as browser,
    ):
        page = new_page(browser)
        page.goto(f"{url}/Inspect?document=lighthouse")
        page.locator(".canvas canvas").wait_for()
        views, switches = [], []
        for file in files:
            views.append(first_view(page, file))
            # Each switch leads to settings that have not been solved yet.
            for rule, to in (("gender", "off"), ("clause", "off"), ("gender", "on")):
                page.wait_for_timeout(300)
                switches.append(rule_switch(page, rule, to))
            rule_switch(page, "clause", "on")
        detected = []
        for file in files[:5]:
            choose(page, "Document", file.stem)
            page.wait_for_timeout(1500)
            page.get_by_role("combobox", name="Start from").click()
            page.locator(".news").evaluate(_STOPWATCH, "detected mentions")
            page.get_by_role("option", name="Detected mentions").click()
            detected.append(page.evaluate("window.lap") / 1000)
        novel = first_view(page, NOVEL)
        frames = [ms / 1000 for ms in page.locator(".page").evaluate(_SCROLL)]
        clicks = [click(page, place) for place in range(100, 10_000, 500)]
    rows = {
        "LitBank document, upload to first view": views,
        "LitBank document, switch to detected mentions": detected,
        "LitBank document, rule switch to redrawn page": switches,
        "Novel, upload to first view": [novel],
        "Novel, one frame while scrolling": frames,
        "Novel, click to the server's answer": clicks,
    }
    print_table(
        ["Action", "Times", "Median (s)", "Slowest (s)"],
        (
            [name, len(times), f"{median(times):.3f}", f"{max(times):.3f}"]
            for name, times in rows.items()
        ),
    )


if __name__ == "__main__":
    main()
