"""Driving the Annotate page."""

from harness.browser import (
    expect,
    open_add_menu,
    second_window,
    settle,
    start_annotating,
    wait_until_saved,
)


def paste(page, text, start):
    open_add_menu(page)
    page.get_by_label("Or paste a text").fill(text)
    page.get_by_role("button", name="Open it").click()
    expect(page.get_by_text(f"Your edits to “{text[:8]}")).to_be_visible()
    start_annotating(page, start)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
    wait_until_saved(page)


def entities(page):
    wait_until_saved(page)
    return page.locator(".page").evaluate(
        """page => { const {store} = page.getRootNode().querySelector(".root").editor;
        return [...Map.groupBy(store.order, id => store.mentions.get(id).entity).values()]
            .map(ids => ids.map(id => store.wordsOf(id)).join("|")); }"""
    )


def token(page, at):
    return page.locator(f'.token[data-at="{at}"]')


def drag(page, source, target, *, saves=True):
    source.hover()
    page.mouse.down()
    target.hover()
    page.mouse.up()
    if saves:
        wait_until_saved(page)


def export(page, label="Export"):
    page.get_by_role("button", name=label).click()
    settle(page)
    with page.expect_download() as pending:
        page.get_by_test_id("stPopoverBody").get_by_role("button", name="Download").click()
    return pending.value.path().read_bytes()


def put_in_background(page, hidden=True):
    """A hidden tab does not ask for other tabs' edits, so it grows stale."""
    page.evaluate(
        "value => Object.defineProperty(document, 'hidden', { value, configurable: true })", hidden
    )
    settle(page)  # It may have asked just now.


def second_tab(page):
    other = second_window(page)
    wait_until_saved(other)
    return other
