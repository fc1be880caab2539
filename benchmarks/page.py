"""How fast Inspect answers in a real browser: python -m benchmarks.page

Each time runs from the user's action to the new result being in the page. `--short` leaves out the
novel. It ends with an error if a correction in 2,000 tokens takes over 0.3 s at the median.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.common import print_table, timed
from harness.browser import (
    FIRST_VIEW_MS,
    chromium,
    file_input,
    new_page,
    open_add_menu,
    server,
    settle,
    switch_rule,
)
from harness.corpora import DATA

NOVEL = DATA / "books" / "105_persuasion.txt"
MOST_SECONDS = 0.3
_CORRECTIONS = "Same, Different or Take, to the new text and graph"

# Times in the browser itself, from the next click until the frame after all these have new data.
_STOPWATCH = """(keys) => {
    const state = (key) => {
        const hosts = [...document.querySelectorAll(`.st-key-${key} *`)];
        const root = hosts.find((host) => host.shadowRoot)?.shadowRoot.querySelector(".root");
        return root && (root.component.data.svg ?? JSON.stringify(root.component.data));
    };
    const before = keys.map(state);
    window.lap = new Promise((done, fail) => {
        setTimeout(() => fail(new Error("The page did not change.")), 120000);
        addEventListener("pointerup", () => {
            const started = performance.now();
            const check = () => requestAnimationFrame(
                keys.every((key, at) => (state(key) ?? before[at]) !== before[at])
                    ? () => done(performance.now() - started) : check);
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


def first_view(page: Page, file: Path) -> tuple[float, float]:
    """From the upload until its text can be read, and until its result is drawn."""
    open_add_menu(page)
    chooser, size = file_input(page), page.locator(".facts span").nth(2).inner_text()
    chooser.wait_for(state="attached")

    result = page.locator(".facts").filter(has_not_text=size)

    def upload() -> None:
        chooser.set_input_files(file)
        page.locator(".st-key-waiting_text .page").or_(result).first.wait_for(timeout=900_000)

    def await_result() -> None:
        result.wait_for(timeout=900_000)
        page.locator(".picture").wait_for(timeout=300_000)

    to_text = timed(upload)[0]
    return to_text, to_text + timed(await_result)[0]


def lap(page: Page, action: Callable[[], None], *keys: str) -> float:
    """From the action's click until the components with these keys have been redrawn."""
    settle(page)
    page.evaluate(_STOPWATCH, list(keys))
    action()
    return page.evaluate("window.lap") / 1000


def corrections(page: Page) -> list[float]:
    """Takes another repair, overrides a rule, and parts two mentions of the largest entity."""
    times = []

    def correct(button: str) -> None:
        control = page.locator(".st-key-selection_panel button", has_text=button).first
        times.append(lap(page, control.click, "news", "graph"))
        settle(page)
        page.locator(".news").get_by_role("button", name="Undo").click()
        page.locator(".news", has_text="Undone").wait_for()

    settle(page)
    if page.locator(".repair", has_text="Take").count():
        correct("Take")
        correct("Same")
    largest = page.locator('.mention[data-number="1"]:not(:has(.mention))')
    for place, keys in ((4, []), (5, ["Shift"])):
        settle(page)
        largest.nth(place).click(modifiers=keys)
    correct("Different")
    return times


def click(page: Page, place: int) -> float:
    """Until the server's graph for the mention has arrived, not just the highlight."""
    find = "(page, n) => page.querySelectorAll('.mention:not(:has(.mention))')[n].dataset.id"
    mention = page.locator(f'.mention[data-id="{page.locator(".page").evaluate(find, place)}"]')
    mention.first.scroll_into_view_if_needed()
    return lap(page, mention.first.click, "graph")


def measure(page: Page, *, with_novel: bool) -> dict[str, list[float]]:
    times = defaultdict(list)
    for file in sorted((DATA / "litbank" / "dev").iterdir()):
        to_text, to_result = first_view(page, file)
        times["LitBank: upload to its text"].append(to_text)
        times["LitBank: upload to first view"].append(to_result)
        times[f"LitBank: {_CORRECTIONS}"] += corrections(page)
        for rule in ("gender", "gender"):
            seconds = lap(page, lambda rule=rule: switch_rule(page, rule), "news")
            times["LitBank: rule switch to the new result"].append(seconds)
    if with_novel:
        times["Novel: upload to first view"].append(first_view(page, NOVEL)[1])
        frames = page.locator(".page").evaluate(_SCROLL)
        times["Novel: one frame while scrolling"] = [ms / 1000 for ms in frames]
        times[f"Novel: {_CORRECTIONS}"] = corrections(page)
        onwards = page.get_by_role("button", name="Next conflict")
        times["Novel: next conflict"] = [lap(page, onwards.click, "graph") for _ in range(10)]
        times["Novel: click on a mention"] = [click(page, p) for p in range(100, 10_000, 1000)]
    return times


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        server(Path(folder)) as url,
        chromium() as browser,
    ):
        page = new_page(browser)
        page.goto(f"{url}/Inspect?document=lighthouse")
        page.locator(".picture").wait_for(timeout=FIRST_VIEW_MS)
        times = measure(page, with_novel="--short" not in sys.argv)
    rows = ([name, len(t), f"{median(t):.3f}", f"{max(t):.3f}"] for name, t in times.items())
    print_table(["Action", "Times", "Median (s)", "Slowest (s)"], rows)
    if median(times[f"LitBank: {_CORRECTIONS}"]) > MOST_SECONDS:
        sys.exit(f"A correction takes more than {MOST_SECONDS} s.")


if __name__ == "__main__":
    main()
