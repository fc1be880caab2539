"""The lessons and the cast on a screen 390 pixels wide."""

import pytest
from playwright.sync_api import expect

from coref_ui.views.learn.lessons import LESSONS
from harness.browser import FIRST_VIEW_MS, new_page, settle, wait_until_saved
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


def test_the_cast_and_its_quotations_fit(phone, served):
    url, log = served
    phone.goto(f"{url}/Entities?document={story_editor(log.with_name('workspace')).id}")
    wait_until_saved(phone, FIRST_VIEW_MS)
    assert len({tab.bounding_box()["y"] for tab in phone.get_by_role("tab").all()}) == 1
    assert phone.evaluate(CUT_OFF) == []
    phone.get_by_role("tab", name="Quotations").tap()
    phone.locator(".quotation").first.wait_for()
    assert phone.evaluate(CUT_OFF) == []
