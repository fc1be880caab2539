"""Typing and tapping at once, and labels that change under a choice."""

import json
import re

import pandas as pd
import pytest

from coref_core.formats import WRITABLE, to_bytes
from coref_core.pipeline.settings import all_options
from coref_core.workspace import Workspace
from harness.browser import (
    FIRST_VIEW_MS,
    choose,
    click_cell,
    expect,
    new_page,
    settle,
    switch_rule,
    unfold,
    unfold_options,
    unfold_settings,
    upload,
)
from harness.helpers import marked
from harness.inspecting import (
    begin_a_rule,
    learned_rules,
    open_umbrella,
    switch_first_learned_rule,
    tab,
)

LIMIT = all_options()["time_limit"].label


@pytest.fixture
def touch(page, browser):
    """Inspect on a touch screen, where leaving a field and pressing a button are one moment."""
    touch = new_page(browser, has_touch=True)
    touch.goto(page.url)
    touch.locator(".mention.selected").first.wait_for(timeout=FIRST_VIEW_MS)
    settle(touch)
    yield touch
    touch.context.close()


@pytest.fixture
def workspace(served):
    return Workspace(served[1].with_name("workspace"))


def type_and_tap(page, field, typed, button):
    settle(page)
    page.get_by_role("spinbutton", name=field, exact=True).fill(str(typed))
    page.get_by_role("button", name=button).tap()


def test_a_new_rule_has_the_value_that_was_typed_last(touch, workspace):
    open_umbrella(touch)
    for value in range(1, 7):
        begin_a_rule(touch, "DIST")
        choose(touch, "Test of DIST", ">")
        type_and_tap(touch, "Value of DIST", value, "Add the rule")
        expect(touch.get_by_role("button", name="Delete")).to_have_count(value)
    rules = json.loads(workspace.preferences.text())["custom_rules"]
    assert [rule["when"] for rule in rules] == [[f"DIST > {value}"] for value in range(1, 7)]


def test_a_reset_takes_back_what_was_typed_last(touch, workspace):
    unfold_options(touch)
    unfold(touch, "More options")
    for _ in range(3):
        settle(touch)
        switch_rule(touch, "clause")
        expect(touch.locator(".st-key-changed_settings")).to_contain_text("1 change")
        type_and_tap(touch, LIMIT, 7, "Reset to defaults")
        expect(touch.get_by_role("button", name="Undo the reset")).to_be_visible()
        assert workspace.preferences.text() == "{}"


def test_kept_settings_have_the_value_that_was_typed_last(touch, workspace):
    touch.get_by_role("link", name="Errors").click()
    touch.locator(".example").first.wait_for(timeout=FIRST_VIEW_MS)
    unfold_settings(touch)
    unfold(touch, "More options")
    for number in (1, 2, 3):
        type_and_tap(touch, LIMIT, 10 + number, "Keep as second response")
        second = touch.get_by_role("combobox", name="Second response")
        expect(second).to_have_value(f"Kept settings {number}")
    (analysis,) = workspace.analyses.names()
    kept = workspace.analyses.choices(analysis)["kept"].values()
    assert [re.search(r"time_limit = (\d+)", text)[1] for text in kept] == ["11", "12", "13"]


def test_a_download_has_the_filter_that_was_typed_last(touch, workspace):
    words, id = ("lamp", "kite"), workspace.analyses.create()
    for side, entity in (("key", "a"), ("response", "b")):
        texts = [marked(f"[Ann|a] said [she|{entity}] had a {word}.", word) for word in words]
        file = f"{side}.jsonl", to_bytes(texts, WRITABLE["jsonl"])[0]
        workspace.analyses.upload(id, [side], [file])
        workspace.analyses.choose(id, {side: side})
    touch.get_by_role("link", name="Errors").click()
    touch.get_by_role("tab", name="Data").click(timeout=FIRST_VIEW_MS)
    for word in words:
        settle(touch)
        touch.get_by_label("Words in context or note").fill(word)
        with touch.expect_download() as download:
            touch.get_by_role("button", name="Download the").tap()
        assert set(pd.read_csv(download.value.path())["document"]) == {word}


def test_a_select_box_shows_its_choices_present_label(page):
    open_umbrella(page)
    tab(page, "Conflicts")
    page.get_by_text("Every violation (1)").click()
    expect(page.get_by_text("A violation is a forbidden pair")).to_be_visible()
    settle(page)
    record = {
        "sentences": [["She", "left", ".", "He", "left", ".", "He", "ran", "."]],
        "mentions": [[0, 0], [3, 3], [6, 6]],
        "scores": [[0, 1, 0.9], [1, 2, 0.9]],
    }
    upload(
        page, {"name": "d.jsonl", "mimeType": "text/plain", "buffer": json.dumps(record).encode()}
    )
    expect(page.locator(".violation")).to_have_count(2)
    expect(page.get_by_text("Every violation (2)")).to_be_visible()

    page.goto(page.url.partition("/Inspect")[0] + "/Learn?lesson=sandbox")
    settle(page)
    page.get_by_role("textbox").fill("[Ida] said that [she] was late.")
    page.get_by_role("button", name="Score it").click()
    expect(page.get_by_role("combobox", name="Pair")).to_have_value("Ida – she")
    settle(page)
    page.get_by_role("textbox").fill("[Bo] said that [he] was late.")
    page.get_by_role("button", name="Score it").click()
    expect(page.get_by_role("combobox", name="Pair")).to_have_value("Bo – he")


def test_a_learned_rule_keeps_its_edited_weight_while_it_is_off(page, workspace):
    def weights():
        settle(page)
        return list(
            json.loads(workspace.preferences.text())["learned_weights"]["general-rules"].values()
        )

    choose(page, "Model", "general-rules")
    tab(page, "Rules")
    click_cell(learned_rules(page), 90, 70)
    expect(page.locator("[role=gridcell][aria-selected=true]")).to_be_attached()
    page.locator("[data-testid=data-grid-canvas]").press("Enter")
    page.locator("#portal input").fill("2.5")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Reset 1 changed")).to_be_visible()
    assert weights() == [2.5]
    switch_first_learned_rule(page)
    expect(page.locator(".news")).to_contain_text("+2.5 → +0")
    page.reload()
    tab(page, "Rules")
    switch_first_learned_rule(page)
    expect(page.locator(".news")).to_contain_text("weight of a learned rule: +0 →")
    assert weights() == [2.5]
