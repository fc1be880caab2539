"""Driving the Inspect page."""

import re

from harness.browser import choose, click_cell, drawn_grid, expect, pick, settle

UMBRELLA = "Sample: Four mentions with their own scores"


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def headline(page):
    return page.locator(".headline")


def selected(page):
    return page.locator(".mention.selected")


def open_umbrella(page):
    choose(page, "Document", UMBRELLA)
    expect(selected(page)).to_have_text(["A neighbour", "him"])
    settle(page)


def begin_a_rule(page, feature):
    tab(page, "Rules")
    page.get_by_role("radio", name="Your own rules").click()
    box = page.get_by_role("combobox", name="A new rule looks at")
    pick(box, re.compile(f"^{feature}:"), feature)


def learned_rules(page):
    """The table of the tab Rules."""
    expect(page.get_by_text(re.compile(r"\d+ of \d+ rules"))).to_be_visible()
    return drawn_grid(page)


def switch_first_learned_rule(page):
    click_cell(learned_rules(page), 28, 70)
