"""The steps of docs/tutorial.md in a browser, for its test and for its pictures."""

import re
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, expect

from harness.browser import (
    FIRST_VIEW_MS,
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
    figures = page.locator(".figures")
    page.goto(url)
    page.get_by_role("button", name="Got it").click(timeout=FIRST_VIEW_MS)
    settle(page)
    open_add_menu(page)
    page.get_by_role("textbox", name="Or paste a text").fill(block("text"))
    picture("paste")
    page.get_by_role("button", name="Open it").click()
    expect(page.locator(".mention").first).to_have_text("Martha")
    expect(page.locator(".mention.selected")).to_have_text(["She", "her"])
    expect(figures).to_contain_text("1 → 0 violations")
    picture("graph")

    page.get_by_role("tab", name="Violations").click()
    page.get_by_role("radio", name="Before", exact=True).click()
    expect(page.locator(".violation")).to_contain_text("clause")
    picture("violation")
    page.get_by_role("radio", name="After the solver").click()
    settle(page)
    switch_rule(page, "clause")
    expect(figures).to_contain_text("0 → 0 violations")
    page.get_by_role("button", name="Reset to defaults").click()
    expect(figures).to_contain_text("1 → 0 violations")

    page.get_by_role("tab", name="Why").click()
    expect(page.get_by_role("heading", name="Why apart")).to_be_visible()
    settle(page)
    page.locator(".mention", has_text="a deckhand").click()
    settle(page)
    page.locator(".mention", has_text=re.compile("^her$")).click(modifiers=["Shift"])
    expect(page.locator(".st-key-what_if")).to_contain_text("forced together")
    expect(page.locator(".st-key-why")).to_contain_text(re.compile("a deckhand.*it is no link"))
    picture("why")

    page.get_by_role("link", name="Annotate").click()
    page.get_by_role("button", name="Start annotating").click()
    wait_until_saved(page, FIRST_VIEW_MS)
    page.locator(".mention", has_text=re.compile("^her$")).click()
    expect(page.locator(".candidates [data-rank]").first).to_contain_text("a deckhand")
    picture("candidates")
    page.keyboard.press("1")
    expect(page.locator(".notice")).to_contain_text("The solver then moved 1: she")
    wait_until_saved(page)
    picture("corrected")
    for _ in range(page.locator(".mention.unreviewed").count()):
        page.keyboard.press("Space")
    expect(page.locator(".counts")).to_contain_text("Finished")
    wait_until_saved(page)

    page.get_by_role("button", name="Export").click()
    page.get_by_text("CorefUD").click()
    expect(page.get_by_text(re.compile("1 document as CorefUD"))).to_be_visible()
    picture("export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    return download.value.path()
