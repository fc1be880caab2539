import json
import re
from pathlib import Path

import pytest

from coref_core import read
from coref_core.workspace import Workspace
from harness.browser import (
    choose,
    click_cell,
    drawn_grid,
    expect,
    go_back,
    new_page,
    open_add_menu,
    settle,
    switch_rule,
    unfold,
    unfold_options,
    upload,
    wait_until_saved,
)
from harness.editing import entities
from harness.inspecting import (
    begin_a_rule,
    headline,
    open_umbrella,
    selected,
    switch_first_learned_rule,
    tab,
)


def partition(page):
    return page.locator(".mention").evaluate_all("spans => spans.map(span => span.dataset.number)")


def news(page):
    return page.locator(".news")


def panel(page):
    return page.locator(".st-key-selection_panel")


def listed(page):
    return page.locator(".corrections")


def select_pair(page, first, second):
    for words, keys in ((first, []), (second, ["Shift"])):
        page.locator(".mention").get_by_text(words, exact=True).click(modifiers=keys)
        settle(page)


def press(page, name):
    settle(page)
    panel(page).get_by_role("button", name=name).click()


def expect_partition(page, numbers):
    """Those of the mentions in reading order, with a dot for one that is alone."""
    expect(page.locator(".mention")).to_have_count(len(numbers))
    for mention, number in zip(page.locator(".mention").all(), numbers, strict=True):
        expect(mention).to_have_attribute("data-number", number.strip("."))


@pytest.fixture(autouse=True)
def without_corrections(served):
    Workspace(served[1].with_name("workspace")).corrections.change("umbrella", lambda _: "")


def test_a_litbank_document_from_upload_to_graph(page, shared_data):
    upload(page, shared_data / "litbank/dev/2814_dubliners_brat.conll")
    expect(page.locator(".mention")).to_have_count(333)
    choose(page, "Model", "fiction-light")
    expect(news(page)).to_contain_text("→ fiction-light")
    expect(page.locator(".facts")).to_contain_text("Model fiction-light")
    expect(headline(page)).to_contain_text(re.compile(r"\d places.*The ILP mends that"))
    settle(page)
    violations = re.search(r"([\d,]+) violations", headline(page).inner_text())[1]
    page.get_by_role("button", name="Download").click()
    (report,) = json.loads(download(page, "The report").read_text())["documents"]
    assert f"{report['violations_before']:,}" == violations
    page.keyboard.press("Escape")

    onwards = page.get_by_role("button", name="Next conflict")
    onwards.press("Enter")
    expect(page.locator(".stepper")).to_contain_text("Conflict")
    settle(page)
    earlier = page.locator(".stepper").inner_text()
    page.keyboard.press("Enter")
    expect(page.locator(".stepper")).not_to_have_text(earlier, use_inner_text=True)
    expect(page.locator(".repair").first).to_contain_text("chosen")
    expect(selected(page).last).to_be_in_viewport()

    headline(page).hover()
    settle(page)
    with_rule = partition(page)
    row = page.locator("[class*=st-key-row_of_rule_]:has(.cs-count b)").first
    rule = re.search(r"row_of_rule_(\S+)", row.get_attribute("class"))[1]
    switch_rule(page, rule)
    expect(news(page)).to_contain_text(re.compile(r"hard → off\..* Reran the solver in"))
    expect(page.locator(f".st-key-row_of_rule_{rule} .cs-count")).to_have_count(0)
    settle(page)
    switch_rule(page, rule)
    expect(news(page)).to_contain_text("off → hard")
    settle(page)
    assert partition(page) == with_rule


def test_the_selection_follows_between_text_graph_and_tables(page):
    open_umbrella(page)
    page.locator(".mention", has_text="Ned").click()
    expect(page.locator('.picture [role=button][data-selects="0-0"]')).to_have_class(
        re.compile("selected")
    )
    settle(page)
    page.locator(".mention", has_text="his").click()
    settle(page)
    page.locator('.picture [role=button][data-selects="9-9 10-10"]').click()
    expect(selected(page)).to_have_text(["him", "his"])

    tab(page, "Weights")
    page.get_by_text("Only the selection's pairs").click()
    expect(page.locator("[role=grid] [role=row]")).to_have_count(7)
    expect(page.locator("[role=grid] tr[aria-selected=true]")).to_contain_text("3 · him4 · his")
    click_cell(drawn_grid(page), 90, 50)
    expect(selected(page)).to_have_text(["Ned", "him"])

    page.get_by_role("radio", name="Heat map").click()
    settle(page)
    page.locator(
        '.mark-rect path[aria-label*="Antecedent: 2 · A neighbour; Mention: 4 · his"]'
    ).click()
    expect(selected(page)).to_have_text(["A neighbour", "his"])


def test_why_for_a_mention_and_a_pair(page):
    open_umbrella(page)
    page.locator(".mention", has_text="his").click()
    expect(page.locator(".ranking .number")).to_have_text(["0.78", "0.61", "0.35"])
    press(page, "Pair it with another mention")
    expect(panel(page)).to_contain_text("Now click the other")
    settle(page)
    page.locator(".mention", has_text="him").click()
    expect(selected(page)).to_have_text(["him", "his"])
    expect(page.locator(".st-key-what_if")).to_contain_text(re.compile("his.*loses 0.17"))


def test_corrections_are_made_listed_kept_and_undone(page):
    open_umbrella(page)
    expect_partition(page, "1212")
    page.get_by_role("radio", name="Both").click()
    expect(page.locator(".mention.moved").first).to_have_attribute("data-label", "1→2")
    page.get_by_role("radio", name="After").click()
    settle(page)

    other = page.locator(".repair", has_text="Take").first
    expect(other).to_contain_text(re.compile("his.*Ned.*−0.17"))
    other.hover()
    expect_partition(page, "1.11")
    headline(page).hover()
    expect_partition(page, "1212")
    other.click()
    expect(page.locator(".repair").nth(1)).to_contain_text("chosen")
    expect(listed(page)).to_contain_text(re.compile("“his” goes to “Ned”"))
    settle(page)
    page.locator(".repair").first.click()
    expect(listed(page)).to_contain_text("None yet")
    settle(page)

    select_pair(page, "him", "his")
    page.get_by_role("slider", name="Score").fill("0.95")
    expect(news(page)).to_contain_text("score 0.95. 1 mention moved: “his” goes to “Ned”.")
    expect(page.locator(".picture")).to_contain_text("0.95")
    press(page, "Same")
    expect(listed(page).locator(".line")).to_contain_text(["", "“him” and “his” are the same"])
    select_pair(page, "A neighbour", "him")
    press(page, "Same")
    expect(news(page)).to_contain_text("That overrides the rule “Subject ≠ its object”.")
    expect_partition(page, "1111")

    select_pair(page, "A neighbour", "his")
    press(page, "Different")
    refusal = panel(page).get_by_role("alert")
    expect(refusal.locator(".line")).to_contain_text(["“him” and “his”", "“A neighbour” and “him”"])
    settle(page)
    refusal.get_by_role("button", name="Undo").last.click()
    expect(refusal).to_have_count(0)
    expect_partition(page, "1.11")

    page.reload()
    expect(listed(page).get_by_role("button", name="Undo:")).to_have_count(2)
    expect_partition(page, "1.11")
    settle(page)
    listed(page).get_by_role("button", name="Undo: “him” and “his”").click()
    expect(news(page)).to_contain_text("Undone: “him” and “his” are the same. Nothing moved.")

    settle(page)
    page.get_by_role("button", name="Continue in Annotate").click()
    wait_until_saved(page)
    assert entities(page) == ["Ned|him|his", "A neighbour"]
    go_back(page)
    expect(page).to_have_url(re.compile("/Inspect"))
    settle(page)
    page.go_forward()
    wait_until_saved(page)
    page.get_by_role("link", name="Inspect").click()
    expect(listed(page)).to_contain_text(re.compile("In this layer.*“his” are different"))


def test_a_link_is_an_exercise_for_another_browser(page, browser):
    open_umbrella(page)
    page.get_by_role("button", name="Share").click()
    page.get_by_text("As an exercise").click()
    link = page.locator("[data-testid=stPopoverBody] code")
    expect(link).to_contain_text("exercise=1")
    student = new_page(browser)
    student.goto(link.inner_text())
    expect(headline(student)).to_contain_text("Exercise")
    expect_partition(student, "1111")
    expect(student.locator(".picture")).not_to_contain_text("cut")
    press(student, "Check my answer")
    expect(panel(student).get_by_role("status")).to_contain_text("Subject ≠ its object")
    press(student, re.compile(r"Cut.*0\.78"))
    expect_partition(student, "1.11")
    student.reload()
    press(student, "Check my answer")
    expect(panel(student).get_by_role("status")).to_contain_text("0.17")
    press(student, "Undo")
    press(student, re.compile(r"Cut.*0\.61"))
    expect(student.locator(".picture")).to_contain_text("cut 0.61")
    press(student, "Check my answer")
    expect(student.locator(".outcome.good")).to_be_visible()
    student.get_by_role("button", name="Show the solution").click()
    expect(headline(student)).to_contain_text("The ILP mends that")
    student.context.close()


def test_a_pinned_run_is_compared_with_the_next(page):
    open_umbrella(page)
    tab(page, "Solvers side by side")
    expect(page.locator(".scores tr")).to_contain_text(["Solver", "ILP", "Relaxation"])
    page.get_by_role("button", name="Pin this run").click()
    expect(page.locator(".scores")).to_contain_text("The pinned run")
    choose(page, "Solver", "closure")
    expect(page.get_by_text("Since the pin: solver: ilp → closure.")).to_be_visible()
    expect(page.locator(".st-key-comparison")).to_contain_text("differ on 2 mentions")


def download(page, label):
    with page.expect_download() as pending:
        page.get_by_role("button", name=label).click()
    return Path(pending.value.path())


def test_a_rule_of_ones_own_and_the_downloads(page):
    open_umbrella(page)
    begin_a_rule(page, "I_INDEF_NP")
    choose(page, "Value of I_INDEF_NP", "yes")
    page.get_by_role("button", name="Add the rule").click()
    expect(
        page.get_by_text("pairs with I_INDEF_NP = yes never corefer. Here that is 2 pairs.")
    ).to_be_visible()
    settle(page)

    page.get_by_role("button", name="Download").click()
    assert read(download(page, "The result"))[0].entities == [
        ["Ned", "him", "his"],
        ["A neighbour"],
    ]
    settings = download(page, "The settings").read_bytes()
    assert (
        json.loads(download(page, "The report").read_text())["documents"][0]["violations_before"]
        == 2
    )
    assert "neighbour" in download(page, "The integer program").read_text()
    assert "lent Ned" in download(page, "The text, with names").read_text()

    page.keyboard.press("Escape")
    page.get_by_role("button", name="Reset to defaults").click()
    expect(headline(page)).to_contain_text("break 1 rule")
    unfold_options(page)
    unfold(page, "More options")
    settings = (
        settings.replace(b'solver = "ilp"', b'solver = "relax"')
        + b"\n[options]\nthreshold = 0.55\n"
    )
    page.locator("[class*=st-key-settings_file] input").set_input_files(
        {"name": "s.toml", "mimeType": "text/plain", "buffer": settings}
    )
    expect(news(page)).to_contain_text(
        "solver: ilp → relax; threshold: 0.5 → 0.55; your rules: none → my rule 1"
    )


def test_a_learned_rule_is_found_and_switched_off(page):
    choose(page, "Model", "general-rules")
    tab(page, "Rules")
    count = page.get_by_text(re.compile(r"\d+ of \d+ rules"))
    settle(page)
    everything = count.inner_text()
    page.get_by_placeholder("Search").fill("J_TYPE = pronoun")
    page.keyboard.press("Enter")
    expect(count).not_to_have_text(everything)
    switch_first_learned_rule(page)
    expect(news(page)).to_contain_text(
        re.compile("learned rules changed: 0 → 1.*Reran the pair scores")
    )
    page.get_by_role("button", name="Reset 1 changed").click()
    expect(news(page)).to_contain_text("learned rules changed: 1 → 0")


def test_why_and_weights_follow_a_soft_rule_of_ones_own(page):
    open_umbrella(page)
    before = partition(page)
    begin_a_rule(page, "DIST_MEN")
    choose(page, "Such pairs", "get a weight")
    for name, value in (("Value of DIST_MEN", "1"), ("Weight", "0.1")):
        settle(page)
        page.get_by_role("spinbutton", name=name).fill(value)
        page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("button", name="Add the rule").click()
    expect(news(page)).to_contain_text("my rule 1. The partition is the same.")
    settle(page)
    assert partition(page) == before

    select_pair(page, "him", "his")
    expect(page.locator(".st-key-what_if")).to_contain_text("loses 0.07")
    unfold(page, "Why the pair scores 0.71")
    expect(page.locator(".st-key-score")).to_contain_text(
        re.compile(r"0\.61.*The soft rule “my rule 1” adds \+0\.10.*0\.71")
    )
    tab(page, "Weights")
    page.get_by_text("With the solver's weights").click()
    expect(page.locator("[role=grid] tr[aria-selected=true]")).to_contain_text(
        re.compile(r"4 · his.*0\.71.*0\.2.*0\.1.*0\.71.*cut")
    )


def test_pasted_markup_stays_text_everywhere(page):
    markup = (
        "<img src=http://127.0.0.1:9/a onerror=alert(1)> ![x](http://127.0.0.1:9/b) **bold** $x$"
    )
    open_add_menu(page)
    page.get_by_label("Or paste a text").fill(f"{markup} Mary sold her a car. She liked it.")
    page.get_by_role("button", name="Open it").click()
    # A plain text's Markdown is hidden. In the tokens below, it is words like any others.
    expect(page.locator(".page")).to_contain_text(f"{markup.partition(' ![')[0]} bold $x$ Mary")
    settle(page)
    words = markup.split()
    record = {
        "doc_key": markup,
        "sentences": [words],
        "mentions": [[0, 2], [3, 3], [4, 5]],
        "scores": [[0, 2, 0.9], [1, 2, 0.8]],
        "cannot_link": [[0, 1]],
    }
    upload(
        page,
        {"name": "<b>**x**.jsonl", "mimeType": "text/plain", "buffer": json.dumps(record).encode()},
    )
    expect(page.locator(".page")).to_have_text(markup)
    for name in ("Conflicts", "Solvers side by side", "Graph"):
        tab(page, name)
        expect(page.get_by_role("tabpanel", name=name)).to_contain_text("<img src=")
        expect(page.locator("[data-testid=stMain] :is(img, .katex, strong)")).to_have_count(0)
    press(page, "Take")
    expect(listed(page)).to_contain_text("**bold**")
    expect(page.locator("[data-testid=stSidebarUserContent] :is(img, strong)")).to_have_count(0)
