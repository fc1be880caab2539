"""How fast Annotate and the Library answer in a real browser: python -m benchmarks.editor"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.common import print_table
from coref_core.workspace import Workspace
from harness.browser import (
    choose,
    chromium,
    new_page,
    server,
    start_annotating,
    unfold_settings,
    wait_until_saved,
)
from harness.corpora import DATA

FILES = {
    "LitBank document": (DATA / "litbank/dev/158_emma_brat.conll", "The file's mentions, resolved"),
    "Novel": (DATA / "books/105_persuasion.txt", "The model's suggestions"),
}
ROUNDS = 24

# From the key to the first frame painted after it, and to the frame that shows the saved result.
_STOPWATCH = """(status) => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    window.lap = new Promise((done) => addEventListener("keydown", async ({ timeStamp }) => {
        await painted();
        const shown = performance.now() - timeStamp;
        while (status.textContent === "Saving…") await painted();
        done([shown, performance.now() - timeStamp]);
    }, { once: true, capture: true }));
}"""
_UNTIL_TABLE = """() => {
    window.lap = new Promise((done) => addEventListener("pointerup", async ({ timeStamp }) => {
        while (!document.querySelector("[data-testid=stDataFrame] canvas")) {
            await new Promise(requestAnimationFrame);
        }
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
    }, { once: true, capture: true }));
}"""


def lap(page: Page, key: str) -> list[float]:
    page.locator(".status").evaluate(_STOPWATCH)
    page.keyboard.press(key)
    times = page.evaluate("window.lap")
    page.wait_for_timeout(200)
    return times


def editing(browser: Browser, name: str, file: Path, start: str) -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as folder, server(Path(folder), file) as url:
        page = new_page(browser)
        page.goto(f"{url}/Annotate")
        unfold_settings(page)
        choose(page, "Model", "fiction-light")
        start_annotating(page, start)
        page.wait_for_timeout(2000)
        laps: dict[str, list[list[float]]] = {
            "accept": [],
            "correct and solve again": [],
            "resize and rescore": [],
        }
        for turn in range(ROUNDS):
            laps["accept"] += [lap(page, "Space") for _ in range(3)]
            if turn % 2:
                laps["resize and rescore"].append(lap(page, "r"))
            laps["correct and solve again"].append(lap(page, "1n"[turn % 2]))
            if page.locator(".dialog").is_visible():
                page.keyboard.press("Enter")
                wait_until_saved(page)
        page.context.close()
    for action, times in laps.items():
        yield [name, action, len(times), *(int(ms) for ms in np.percentile(times, 95, axis=0))]


def library(browser: Browser) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        record = {"sentences": [["A", "word", "."]] * 100, "clusters": [[[0, 1], [3, 4]]]}
        files = (
            (f"{n}.jsonl", json.dumps(record | {"doc_key": str(n)}).encode()) for n in range(2000)
        )
        Workspace(Path(folder, "workspace")).add_all(files)
        with server(Path(folder)) as url:
            page = new_page(browser)
            page.goto(f"{url}/Annotate")

            times = []
            for _ in range(20):
                page.get_by_text("Annotate this document").wait_for()
                page.wait_for_timeout(300)
                page.evaluate(_UNTIL_TABLE)
                page.get_by_role("link", name="Library").click()
                times.append(page.evaluate("window.lap"))
                page.get_by_role("link", name="Annotate").click()
    return [len(times), int(times[0]), int(np.percentile(times, 95))]


def main() -> None:
    with chromium() as browser:
        header = ["Document", "Action", "Times", "Key to screen (ms)", "Key to saved result (ms)"]
        print_table(
            header, (row for name, case in FILES.items() for row in editing(browser, name, *case))
        )
        print_table(
            ["Openings of a Library of 2,000", "The first (ms)", "95th percentile (ms)"],
            [library(browser)],
        )


if __name__ == "__main__":
    main()
