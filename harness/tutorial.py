"""The steps of docs/tutorial.md in a browser, for its test and for its pictures."""

import re
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Locator, Page

from harness.browser import (
    FIRST_VIEW_MS,
    expect,
    open_add_menu,
    settle,
    switch_rule,
    wait_until_saved,
)

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"


def block(language: str) -> str:
    """The tutorial's first block of code in that language."""
    text = TUTORIAL.read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)\n```", text, re.DOTALL)[0]


def follow(page: Page, url: str, picture: Callable[[str], None] = lambda name: None) -> Path:
    """Checks what the tutorial says at each step, and gives the exported file."""
    headline, news = page.locator(".headline"), page.locator(".news")

    def mention(words: str) -> Locator:
        return page.locator(".mention").get_by_text(words, exact=True).first

    def expect_together(first: str, second: str) -> None:
        expect(mention(first)).to_have_attribute("data-number", re.compile(r"\d"))
        number = mention(first).get_attribute("data-number") or ""
        expect(mention(second)).to_have_attribute("data-number", number)

    page.goto(url)
    page.get_by_role("button", name="Got it").click(timeout=FIRST_VIEW_MS)
    settle(page)
    picture("sample")
    open_add_menu(page)
    page.get_by_role("textbox", name="Or paste a text").fill(block("text"))
    page.get_by_role("button", name="Open it").click()
    expect(page.locator(".mention").first).to_have_text("Martha")
    expect(page.locator(".mention.selected")).to_have_text(["she", "her"])
    expect(headline).to_contain_text("break 1 rule. The ILP mends that by cutting 1 link.")
    expect_together("a deckhand", "her")
    settle(page)
    picture("graph")

    page.get_by_role("radio", name="Before", exact=True).click()
    settle(page)
    expect_together("Martha", "her")
    page.get_by_role("radio", name="After", exact=True).click()
    settle(page)
    switch_rule(page, "clause")
    expect(headline).to_contain_text("break no rule")
    settle(page)
    page.get_by_role("button", name="Reset to defaults").click()
    expect(headline).to_contain_text("break 1 rule")
    settle(page)

    other = page.locator(".repair").last
    other.hover()
    expect(page.locator(".mention.moved").first).to_be_visible()
    picture("repairs")
    other.click()
    news.get_by_role("button", name="Undo").click()
    expect(news).to_contain_text("Undone")
    settle(page)

    mention("the ferry").click()
    settle(page)
    mention("the old tub").click(modifiers=["Shift"])
    expect(page.locator(".st-key-verdict")).to_contain_text(re.compile("tub.*different entities"))
    page.get_by_role("button", name="Same", exact=True).click()
    expect(news).to_contain_text("1 mention moved")
    expect_together("the ferry", "the old tub")
    picture("corrected")
    settle(page)

    page.get_by_role("button", name="Continue in Annotate").click()
    wait_until_saved(page, FIRST_VIEW_MS)
    for _ in range(page.locator(".mention.unreviewed").count()):
        page.keyboard.press("Space")
    expect(page.locator(".counts")).to_contain_text("Finished")
    wait_until_saved(page)

    page.get_by_role("button", name="Export").click()
    page.get_by_text("CorefUD").click()
    expect(page.get_by_text(re.compile("1 document as CorefUD"))).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    return download.value.path()
