"""What the app remembers: through a reload, a restart, another tab, another page and Back."""

import re

import pytest

from coref_core.workspace import Workspace
from coref_ui.samples import samples
from harness.browser import (
    FIRST_VIEW_MS,
    choose,
    expect,
    free_port,
    go_back,
    new_page,
    second_window,
    server,
    settle,
    start_annotating,
    switch_rule,
    unfold_options,
    unfold_settings,
)
from harness.inspecting import begin_a_rule, open_umbrella, selected, switch_first_learned_rule, tab


def visit(page, name):
    page.get_by_role("link", name=name).click()
    expect(page).to_have_title(re.compile(name))
    settle(page)


def figures(page):
    return page.locator(".figures, .facts")


def box(page, label):
    return page.get_by_role("combobox", name=label, exact=True)


def changed(page):
    return page.locator(".st-key-changed_settings")


def open_tab(page):
    return page.get_by_role("tab", selected=True)


def test_settings_outlast_a_reload_and_a_restart_until_they_are_reset(browser, tmp_path):
    page = new_page(browser)

    def expect_the_changes():
        expect(figures(page)).to_have_text(with_changes, timeout=FIRST_VIEW_MS)
        unfold_options(page)
        expect(box(page, "Model")).to_have_value("general-rules")
        expect(box(page, "Solver")).to_have_value("relax")
        expect(page.get_by_role("checkbox", name="Subject ≠ its object")).not_to_be_checked()
        tab(page, "Rules")
        page.get_by_role("radio", name="Learned rules").click()
        expect(page.get_by_role("button", name="Reset 1 changed")).to_be_visible()
        page.get_by_role("radio", name="Your own rules").click()
        expect(page.get_by_text("pairs with I_INDEF_NP = yes never corefer")).to_be_visible()

    with server(tmp_path) as url:
        page.goto(url)
        expect(changed(page)).to_have_text("Default settings", timeout=FIRST_VIEW_MS)
        expect(figures(page)).to_contain_text("CoNLL", timeout=FIRST_VIEW_MS)
        settle(page)
        by_default = figures(page).text_content()
        for label, option in (("Model", "general-rules"), ("Solver", "relax")):
            choose(page, label, option)
            expect(page.locator(".news")).to_contain_text(f"→ {option}")
        settle(page)
        switch_rule(page, "clause")
        tab(page, "Rules")
        switch_first_learned_rule(page)
        expect(page.locator(".news")).to_contain_text("learned rules changed: 0 → 1")
        begin_a_rule(page, "I_INDEF_NP")
        choose(page, "Value of I_INDEF_NP", "yes")
        page.get_by_role("button", name="Add the rule").click()
        expect(page.locator(".news")).to_contain_text("none → my rule 1")
        expect(changed(page)).to_contain_text("5 changes")
        settle(page)
        with_changes = figures(page).text_content()
        assert with_changes != by_default
        page.reload()
        expect_the_changes()
        page.goto("about:blank")

    with server(tmp_path) as url:
        page.goto(url)
        expect_the_changes()
        page.get_by_role("button", name="Reset to defaults").click()
        expect(figures(page)).to_have_text(by_default)
        page.get_by_role("button", name="Undo the reset").click()
        expect_the_changes()
        page.get_by_role("button", name="Reset to defaults").click()
        expect(changed(page)).to_contain_text("Default settings")
        page.reload()
        expect(figures(page)).to_have_text(by_default)
        page.context.close()


def test_two_tabs_share_their_settings_and_neither_undoes_the_others_change(page):
    open_umbrella(page)
    other = second_window(page)
    expect(selected(other)).to_have_count(2)
    settle(other)
    choose(page, "Solver", "relax")
    expect(changed(page)).to_contain_text("1 change")
    switch_rule(other, "clause")
    expect(changed(other)).to_contain_text("2 changes")
    expect(other.get_by_role("radio", name="Relaxation")).to_be_checked()
    tab(page, "Weights")
    expect(page.get_by_role("checkbox", name="Subject ≠ its object")).not_to_be_checked()
    expect(changed(page)).to_contain_text("2 changes")


@pytest.mark.parametrize("name", ["Inspect", "Annotate"])
def test_the_controls_stay_in_place_when_the_reset_button_comes(page, name):
    visit(page, name)
    if name == "Annotate":
        unfold_settings(page)
    rules = page.locator(".st-key-row_of_rule_gender")
    place = rules.bounding_box()
    for rule, count in (("clause", "1 change"), ("noun-phrase", "2 changes")):
        switch_rule(page, rule)
        expect(changed(page)).to_contain_text(count)
        settle(page)
        assert rules.bounding_box() == place


def test_a_fold_has_its_whole_height_while_streamlit_slides_it_open(page):
    """Otherwise it scrolls inside, and that closes the list of a select box in it."""
    unfold_options(page)
    hidden = page.locator(".st-key-model_and_options details").first.evaluate(
        """fold => { fold.animate({ height: ["40px", "41px"] }, 60000);
        return fold.scrollHeight - fold.clientHeight; }"""
    )
    assert hidden == 0


def test_a_mistyped_path_of_a_model_stops_no_other_page(page):
    choose(page, "Model", "a model file")
    path = page.get_by_role("textbox", name="Path of a file")
    path.fill("missing.model")
    path.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("There is no model")
    visit(page, "Annotate")
    expect(page.get_by_text("Annotate this document")).to_be_visible()
    unfold_settings(page)
    expect(box(page, "Model")).to_have_value("auto")


def test_a_rule_that_is_added_in_one_tab_keeps_what_the_other_has_changed(page):
    other = second_window(page)
    for each in (page, other):
        begin_a_rule(each, "I_INDEF_NP")
        expect(each.get_by_role("button", name="Add the rule")).to_be_enabled()
        settle(each)
    page.get_by_role("button", name="Add the rule").click()
    expect(changed(page)).to_contain_text("1 change")
    settle(page)
    switch_rule(page, "clause")
    expect(changed(page)).to_contain_text("2 changes")
    other.get_by_role("button", name="Add the rule").click()
    expect(other.get_by_role("button", name="Delete")).to_have_count(2)
    expect(other.get_by_role("checkbox", name="Subject ≠ its object")).not_to_be_checked()


def test_a_tab_that_outlives_a_restart_catches_up_and_loses_no_click(browser, tmp_path):
    page, port = new_page(browser), free_port()
    with server(tmp_path, port=port) as url:
        page.goto(f"{url}/Inspect?document=umbrella")
        expect(selected(page)).to_have_count(2, timeout=FIRST_VIEW_MS)
        settle(page)
        switch_rule(page, "clause")
        expect(changed(page)).to_contain_text("1 change")
        tab(page, "Conflicts")
        expect(open_tab(page)).to_have_text("Conflicts")
        settle(page)
    Workspace(tmp_path / "workspace").preferences.store('{"solver": "closure"}')
    with server(tmp_path, port=port):
        expect(figures(page)).to_contain_text("Solver closure", timeout=FIRST_VIEW_MS)
        expect(page.get_by_role("checkbox", name="Subject ≠ its object")).to_be_checked()
        settle(page)
        page.get_by_role("button", name="Reset to defaults").click()
        expect(figures(page)).to_contain_text("Solver ilp")
        expect(open_tab(page)).to_have_text("Conflicts")
        page.context.close()


RECORD_SELECTIONS = """() => {
  const add = DOMTokenList.prototype.add;
  window.everSelected = new Set();
  DOMTokenList.prototype.add = function (...names) {
    if (names.includes("selected") && this.contains("mention")) everSelected.add(this);
    add.apply(this, names);
  };
}"""


def test_inspect_never_shows_the_selection_of_an_earlier_visit(page):
    visit(page, "Errors")
    example = page.locator(".example").first
    example.get_by_role("button", name="Inspect").click(timeout=FIRST_VIEW_MS)
    expect(selected(page)).to_have_count(1)
    settle(page)
    page.locator(".mention:not(.selected, :has(.mention))").last.click(modifiers=["Shift"])
    expect(selected(page)).to_have_count(2)
    settle(page)
    visit(page, "Errors")
    page.evaluate(RECORD_SELECTIONS)
    example.get_by_role("button", name="Inspect").click()
    expect(selected(page)).to_have_count(1)
    assert page.evaluate("everSelected.size") == 1


def test_the_chosen_model_stays_through_other_pages_and_samples(page):
    choose(page, "Model", "general-light")
    expect(page.locator(".news")).to_contain_text("auto → general-light")
    visit(page, "Errors")
    expect(page.locator(".news")).to_contain_text("(general-light,", timeout=60_000)
    settle(page)
    scores = figures(page).text_content()
    visit(page, "Annotate")
    start_annotating(page, "The model's suggestions")
    visit(page, "Errors")
    expect(page.locator(".news")).to_contain_text("(general-light,")
    visit(page, "Inspect")
    choose(page, "Document", f"Sample: {samples()['lighthouse'].title}")
    expect(figures(page)).to_contain_text("Model general-light")
    visit(page, "Errors")
    unfold_settings(page)
    expect(box(page, "Model")).to_have_value("general-light")
    expect(figures(page)).to_have_text(scores)
    choose(page, "Model", "auto")
    expect(changed(page)).to_have_text("Default settings")


def test_the_view_outlasts_another_solver_another_page_and_a_reload(page):
    open_umbrella(page)
    tab(page, "Weights")
    page.get_by_role("radio", name="Before").click()
    page.get_by_role("radio", name="Relaxation").click()
    expect(figures(page)).to_contain_text("Solver relax")
    visit(page, "Library")
    visit(page, "Inspect")
    expect(page).to_have_url(re.compile("tab=Weights"))
    page.reload()
    expect(open_tab(page)).to_have_text("Weights")
    expect(page.get_by_role("radio", name="Before")).to_be_checked()


def test_back_and_forward_retrace_selections_and_documents_in_inspect(page):
    first = selected(page).all_text_contents()
    open_umbrella(page)
    page.locator(".mention", has_text="Ned").click()
    expect(page).to_have_url(re.compile("mention=0-0$"))
    go_back(page)
    expect(selected(page)).to_have_text(["A neighbour", "him"])
    go_back(page)
    expect(selected(page)).to_have_text(first)
    settle(page)
    page.go_forward()
    expect(selected(page)).to_have_text(["A neighbour", "him"])
    settle(page)
    page.go_forward()
    expect(selected(page)).to_have_text(["Ned"])


def test_back_and_forward_retrace_the_lessons(page):
    def expect_lesson(title):
        expect(page.get_by_role("heading", name=title)).to_be_visible()
        settle(page)

    titles = ["Pairs and entities", "Who cannot corefer", "Transitivity"]
    visit(page, "Learn")
    for title in titles[1:]:
        page.get_by_role("button", name="Next").click()
        expect_lesson(title)
    for title in titles[1::-1]:
        go_back(page)
        expect_lesson(title)
    page.go_forward()
    expect_lesson(titles[1])
    go_back(page)
    expect_lesson(titles[0])
    go_back(page)
    expect(selected(page).first).to_be_visible()


@pytest.mark.parametrize("target", ["Inspect", "Annotate"])
def test_one_press_of_back_returns_to_the_same_page_of_examples(page, light_model, target):
    visit(page, "Errors")
    example, number = page.locator(".example").first, page.get_by_role("spinbutton", name="Page")
    expect(example).to_be_visible(timeout=60_000)
    tab(page, "Blame")
    page.get_by_role("button", name="pair scored wrongly").click()
    expect(example).to_contain_text("Blame: pair scored wrongly")
    settle(page)
    on_first_page = example.text_content()
    number.fill("2")
    number.press("Enter")
    expect(example).not_to_have_text(on_first_page)
    settle(page)
    on_second_page = example.text_content()
    for _ in range(2):
        example.get_by_role("button", name=target).click()
        expect(selected(page)).to_have_count(1)
        expect(page).to_have_url(re.compile(f"{target}.*mention="))
        go_back(page)
        expect(example).to_have_text(on_second_page)
        expect(number).to_have_value("2")
        expect(open_tab(page)).to_have_text("Blame")
        settle(page)


def test_keeping_a_second_response_keeps_the_finished_experiments(page, light_model):
    visit(page, "Errors")
    tab(page, "Blame")
    start, result = (page.get_by_text(text) for text in ("Replace each stage", "Points gained"))
    start.click()
    settle(page)
    expect(result).to_be_visible()
    page.get_by_role("button", name="Keep as second response").click()
    expect(figures(page)).to_contain_text("for the second")
    settle(page)
    expect(result).to_be_visible()
    unfold_settings(page)
    choose(page, "Solver", "closure")
    expect(result).to_be_hidden()
    choose(page, "Solver", "ilp")
    expect(result).to_be_visible()
