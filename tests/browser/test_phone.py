"""The navigation, Inspect, the editor, the lessons and the cast on a screen 390 pixels wide."""

from itertools import pairwise

import numpy as np
import pytest

from coref_core.workspace import Workspace
from coref_ui.views.learn.lessons import LESSONS
from harness.browser import (
    FIRST_VIEW_MS,
    expect,
    new_page,
    settle,
    start_annotating,
    wait_until_saved,
)
from harness.editing import entities, token
from harness.story import story_editor

CUT_OFF = """() => {
  const all = (root) => [...root.querySelectorAll("*")].flatMap(
    (e) => [e, ...(e.shadowRoot ? all(e.shadowRoot) : [])]);
  const shown = all(document.querySelector(".stMain"))
    .filter((e) => e.clientWidth > 20 && !e.closest("input[type=range], .katex-mathml"));
  const clips = (e) => getComputedStyle(e).overflowX !== "visible";
  return shown
    .filter((e) => e.getBoundingClientRect().right > innerWidth + 1
      || (clips(e) && e.scrollWidth > e.clientWidth + 2))
    .map((e) => `${e.tagName}.${e.className}: ${e.textContent.slice(0, 40)}`);
}"""


@pytest.fixture(scope="module")
def phone(browser):
    page = new_page(browser, viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True)
    yield page
    page.context.close()


def test_every_lesson_fits_and_shows_its_picture_before_its_question(phone, served):
    phone.goto(f"{served[0]}/Learn")
    main = phone.get_by_role("main")
    for number in range(1, len(LESSONS) + 1):
        title = main.get_by_role("heading", name=f"{number}.")
        title.wait_for(timeout=FIRST_VIEW_MS)
        settle(phone)
        assert title.bounding_box()["height"] < 50
        question = main.get_by_role("radiogroup")
        assert main.locator(".picture").bounding_box()["y"] < question.bounding_box()["y"]
        assert phone.evaluate(CUT_OFF) == []
        question.locator("label").first.tap()
        expect(phone.locator(".st-key-answer .outcome")).to_be_visible()
        settle(phone)
        assert phone.evaluate(CUT_OFF) == []
        for slider in main.get_by_test_id("stSlider").all():
            assert slider.bounding_box()["width"] > 220
        main.get_by_role("button", name="Next").tap()
    expect(main.locator(".answers")).to_be_visible()
    settle(phone)
    assert phone.evaluate(CUT_OFF) == []


def test_inspect_fits_and_a_finger_corrects_a_pair(phone, served):
    phone.goto(f"{served[0]}/Inspect?document=umbrella&mention=0-0")
    phone.get_by_role("button", name="Pair it with another").tap(timeout=FIRST_VIEW_MS)
    expect(phone.get_by_text("Now click the other")).to_be_visible()
    settle(phone)
    phone.locator(".mention", has_text="his").tap()
    settle(phone)
    phone.get_by_role("button", name="Same", exact=True).tap()
    expect(phone.locator(".news")).to_contain_text("“his” goes to “Ned”")
    settle(phone)
    assert phone.locator(".page").bounding_box()["width"] > 350
    # The figure and the row of tabs scroll sideways, and nothing else may.
    phone.add_style_tag(content=".st-key-inspect_tabs { display: none }")
    assert phone.evaluate(CUT_OFF) == []


def test_the_cast_and_its_quotations_fit(phone, served):
    url, log = served
    phone.goto(f"{url}/Entities?document={story_editor(log.with_name('workspace')).id}")
    wait_until_saved(phone, FIRST_VIEW_MS)
    settle(phone)
    assert len({tab.bounding_box()["y"] for tab in phone.get_by_role("tab").all()}) == 1
    assert phone.evaluate(CUT_OFF) == []
    phone.get_by_role("tab", name="Quotations").tap()
    phone.locator(".quotation").first.wait_for()
    assert phone.evaluate(CUT_OFF) == []


def test_the_pages_are_on_one_line_between_streamlits_buttons(phone, served):
    phone.goto(f"{served[0]}/Library")
    expect(phone.locator(".st-key-pages a")).to_have_count(6, timeout=FIRST_VIEW_MS)
    settle(phone)
    links = [link.bounding_box() for link in phone.locator(".st-key-pages a").all()]
    assert len({box["y"] for box in links}) == 1
    gaps = [b["x"] - a["x"] - a["width"] for a, b in pairwise(links)]
    assert min(gaps) >= 0 and max(gaps) - min(gaps) < 1
    sidebar, menu = (
        phone.get_by_test_id(id).bounding_box() for id in ("stExpandSidebarButton", "stMainMenu")
    )
    assert sidebar["x"] + sidebar["width"] <= links[0]["x"]
    assert links[-1]["x"] + links[-1]["width"] <= menu["x"]


def test_a_finger_marks_and_links_mentions(phone, served):
    def swipe(first, last):
        touch = phone.context.new_cdp_session(phone)
        start, end = (token(phone, at).bounding_box() for at in (first, last))
        xs = np.linspace(start["x"] + 4, end["x"] + end["width"] / 2, 8).tolist()
        for kind, x in zip(["touchStart", *["touchMove"] * 7], xs, strict=True):
            points = [{"x": x, "y": start["y"] + 8}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        wait_until_saved(phone)

    url, log = served
    added, _ = Workspace(log.with_name("workspace")).add_all([("t.txt", b"My aunt hid her key.")])
    phone.goto(f"{url}/Annotate?document={added[0]}")
    start_annotating(phone, "Nothing")
    assert phone.locator(".page").bounding_box()["width"] > 350
    swipe(0, 1)
    swipe(3, 4)
    assert entities(phone) == ["My aunt", "her key"]
    phone.locator(".list .row", has_text="My aunt").get_by_role("button", name="move").tap()
    assert entities(phone) == ["My aunt|her key"]
    assert phone.evaluate(CUT_OFF) == []
