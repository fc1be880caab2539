"""Each page and tab, at two sizes and in both themes."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from coref_core.formats import WRITABLE, to_bytes
from coref_ui.views.learn.lessons import LESSONS
from harness.browser import expect, settle, start_annotating, wait_until_saved
from harness.helpers import marked

LAYOUT = Path(__file__).with_name("layout.js").read_text()
KEYBOARD = Path(__file__).with_name("keyboard.js").read_text()
OURS = "[data-testid^=stBidiComponent], .cs-message"
AXE = "ours => axe.run(ours, {resultTypes: ['violations']}).then(found => found.violations)"


def inspect(page):
    yield "Inspect"
    for tab in page.get_by_role("tab").all()[1:]:
        tab.click()
        yield tab.inner_text()
    page.goto(f"{page.url}&exercise=1")
    page.get_by_role("button", name="Check my answer").click()
    page.evaluate(Axe().axe_script)
    yield "the exercise"


def annotate(page):
    yield "the choice of a start"
    start_annotating(page, "The file's entities")
    yield "the editor"


def entities(page):
    page.get_by_role("button", name=re.compile("Start (correcting|a new layer)")).click()
    wait_until_saved(page)
    yield "Cast"
    page.locator(".cast .chip").first.click()
    page.locator(".line").first.wait_for()
    yield "one entity"
    for name, shown in (("Quotations", ".list"), ("Timeline", "circle"), ("Network", "canvas")):
        page.get_by_role("tab", name=name).click()
        page.locator(f".main {shown}").first.wait_for()
        yield name


def errors(page):
    page.locator(".example").first.wait_for(timeout=90_000)
    yield "Errors"
    for name in ("Links", "Scores", "Blame"):
        page.get_by_role("tab", name=name).click()
        yield name


def agreement(page):
    files = [
        {"name": f"{name}.conllu", "mimeType": "text/plain", "buffer": data}
        for name in "ab"
        for text in [f"[Ann|a] met [Eva|b]. [She|{name}] smiled."]
        for data, _ in [to_bytes([marked(text)], WRITABLE["conllu"])]
    ]
    page.locator("input[type=file]").set_input_files(files)
    page.locator(".findings").first.wait_for()
    yield "Measure"
    page.get_by_role("button", name="Adjudicate").click()
    page.locator(".choice").first.wait_for()
    yield "Adjudicate"


def learn(page):
    for lesson in LESSONS:
        expect(page.get_by_role("heading", name=lesson.title)).to_be_visible()
        settle(page)
        page.get_by_role("main").get_by_role("radio").first.press("Space")
        page.locator(".st-key-answer").wait_for()
        yield lesson.title
        page.get_by_role("button", name="Next").press("Enter")
    yield "Sandbox"


def library(page):
    yield "Library"


def lasting(find_faults, page):
    """Faults that are still there when the page has had time to follow a new size or theme."""
    for _ in range(10):
        if not find_faults(page):
            return []
        settle(page)
    return find_faults(page)


def layout_faults(page):
    return page.evaluate(LAYOUT)


def serious_findings(page):
    found = page.evaluate(AXE, OURS) if page.locator(OURS).count() else []
    return [
        f"{own['id']}: {own['nodes'][0]['html'][:120]} {own['nodes'][0]['failureSummary'][:200]}"
        for own in found
        if own["impact"] in ("serious", "critical")
    ]


def keyboard_faults(page):
    tour = page.evaluate_handle(KEYBOARD)
    page.keyboard.press("Tab")
    while tour.evaluate("tour => tour.note()"):
        page.keyboard.press("Tab")
    return tour.evaluate("tour => tour.faults()")


@pytest.mark.parametrize("views", [inspect, annotate, entities, errors, agreement, learn, library])
def test_all_is_legible_and_in_reach_of_the_keyboard_and_axe_finds_nothing_serious(page, views):
    if views is agreement:
        page.get_by_role("link", name="Library").press("Enter")
    page.get_by_role("link", name=views.__name__.capitalize()).press("Enter")
    expect(page).to_have_title(f"{views.__name__.capitalize()} · Corefscope")
    page.evaluate(Axe().axe_script)
    faults = []
    for view in views(page):
        settle(page)
        for theme, ink in (("dark", "rgb(228, 232, 238)"), ("light", "rgb(29, 39, 51)")):
            page.emulate_media(color_scheme=theme)
            expect(page.locator(".stApp")).to_have_css("color", ink)
            for width, height in ((1920, 1080), (1280, 720)):
                page.set_viewport_size({"width": width, "height": height})
                page.wait_for_timeout(120)
                faults += [(view, width, fault) for fault in lasting(layout_faults, page)]
            faults += [(view, theme, fault) for fault in lasting(serious_findings, page)]
        faults += [(view, fault) for fault in keyboard_faults(page)]
    assert "\n".join(map(str, dict.fromkeys(faults))) == ""


def test_those_checks_can_fail(page):
    page.evaluate(Axe().axe_script)
    page.locator(".headline").evaluate("e => e.style.cssText = 'color: #eee'")
    page.locator("[class*=st-key-main_solver_]").evaluate("e => e.style.translate = '-50% 100%'")
    page.locator(".st-key-first_run .explained").evaluate(
        "e => e.style.cssText = 'width: 3rem; overflow: hidden'"
    )
    assert {fault.split(":")[0] for fault in layout_faults(page)} == {"clipped", "overlap"}
    assert serious_findings(page)
    page.get_by_role("button", name="Got it").evaluate("e => e.tabIndex = -1")
    page.locator(".page").evaluate("e => e.style.outline = 'none'")
    assert {f.split(":")[0] for f in keyboard_faults(page)} == {"out of reach", "focus unseen"}
