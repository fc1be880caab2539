"""Errors as data, several systems, and analyses that are kept."""

import csv
import io
import json
import re

from coref_core import write
from coref_core.workspace import Workspace
from harness.browser import (
    FIRST_VIEW_MS,
    choose,
    expect,
    free_port,
    go_back,
    new_page,
    pick,
    server,
    settle,
    switch_rule,
    unfold,
    upload_corpus,
)
from harness.dumps import DUMP
from harness.helpers import marked

KEY = "[Ann|a] bought [a lamp|l]. [Bob|b] came. [He|b] sat down. [She|a] lit [it|l] for [him|b]."
RESPONSES = (
    KEY.replace("[it|l]", "[it|a]").replace("[He|b]", "[He|c]"),
    KEY.replace("[it|l]", "[it|a]"),
    KEY,
)


def files(folder):
    """A key and three responses, of which the first has the key's file name."""
    paths = [folder / name for name in ("key/lamp.jsonl", "out/lamp.jsonl", "b.jsonl", "c.jsonl")]
    for path, text in zip(paths, (KEY, *RESPONSES), strict=True):
        path.parent.mkdir(exist_ok=True)
        write([marked(text, f"GUM_{genre}_lamp") for genre in ("news", "bio")], path)
    return paths


def search_and_pick(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    pick(box, re.compile(f"^{option}"), option)
    settle(page)


def add_tag(page, tag, place=0):
    page.get_by_role("textbox", name="Add a tag").nth(place).fill(tag)
    page.keyboard.press("Enter")
    settle(page)


def test_filters_and_tags_are_found_again_after_a_restart(browser, tmp_path):
    (key, response, *_), port, page = files(tmp_path), free_port(), new_page(browser)
    with server(tmp_path, port=port) as url:
        page.goto(f"{url}/Errors")
        page.locator(".example").first.wait_for(timeout=FIRST_VIEW_MS)
        upload_corpus(page, "Key (gold)", key)
        upload_corpus(page, "Response", response)
        expect(page.locator(".news")).to_contain_text(
            "lamp.jsonl · Response: lamp.jsonl (response)"
        )
        page.reload()
        page.get_by_role("tab", name="Data").click()
        page.get_by_role("radio", name="links").click()
        settle(page)
        for column, value in (("kind", "wrong"), ("head", "it"), ("genre", "news")):
            search_and_pick(page, "Filter by", column)
            search_and_pick(page, f"{column} is", value)
        expect(page.locator(".example")).to_have_count(1)
        add_tag(page, "*world* knowledge")
        page.get_by_role("textbox", name="Note", exact=True).fill("=lamps are lit")
        choose(page, "Group by", "kind")
        search_and_pick(page, "Group by", "tags")
        expect(page.locator(".findings")).to_contain_text("*world* knowledge")
        page.get_by_role("button", name="Manage").click()
        page.get_by_label("Name of this analysis").fill("Lamps")
        page.keyboard.press("Enter")
        settle(page)
        page.keyboard.press("Escape")
    analyses = Workspace(tmp_path / "workspace").analyses
    analyses.choose(next(iter(analyses.names())), {"singletons": "drop"})
    with server(tmp_path, port=port) as url:
        # The tab that has outlived the server catches up, and a fresh one finds the same.
        expect(page.locator(".news")).to_contain_text("Singletons: drop", timeout=FIRST_VIEW_MS)
        settle(page)
        expect(page.locator(".example")).to_have_count(1)
        page.goto(f"{url}/Errors")
        page.get_by_role("tab", name="Data").click(timeout=FIRST_VIEW_MS)
        expect(page.get_by_role("combobox", name="Analysis")).to_have_value("Lamps")
        expect(page.locator(".findings")).to_contain_text("*world* knowledge")
        with page.expect_download() as pending:
            page.get_by_role("button", name="Download the 1 row").click()
        (row,) = csv.DictReader(io.StringIO(pending.value.path().read_text("utf-8-sig")))
        assert [row[name] for name in ("text", "other_text", "tags", "note")] == [
            *("it", "She", "*world* knowledge", "'=lamps are lit")
        ]
        page.get_by_role("button", name="Manage").click()
        page.get_by_role("button", name="Start a new analysis").click()
        expect(page.locator(".news")).to_contain_text("Key: Samples")
        go_back(page)
        expect(page.locator(".news")).to_contain_text("Key: lamp.jsonl")
        assert "Traceback" not in (tmp_path / "server.log").read_text()
    page.context.close()


def test_three_systems_are_named_and_compared(page, tmp_path):
    key, *responses = files(tmp_path)
    page.get_by_role("link", name="Errors").click()
    upload_corpus(page, "Key (gold)", key)
    expect(page.get_by_text("Add a response to score")).to_be_visible()
    unfold(page, "More systems, and names")
    page.locator("[class*=st-key-more_files] input").set_input_files(responses)
    page.get_by_label("Name of response 3").wait_for()
    settle(page)
    page.get_by_label("Name of response 1").fill("Base")
    page.keyboard.press("Enter")
    choose(page, "Data sets", "genre")
    page.get_by_role("tab", name="Compare").click()
    expect(page.get_by_text("CoNLL F1 against Base")).to_be_visible()
    shared = page.locator(".findings").last
    expect(shared.locator("tr")).to_have_text(
        [r"SystemOnly this oneAll makeOf", "Base206", "b.jsonl004", "c.jsonl000"]
    )
    shared.get_by_role("button", name="2", exact=True).click()
    expect(page.locator(".example").first).to_contain_text("“He” is parted from “Bob”")
    page.reload()
    page.get_by_role("tab", name="Scores").click()
    expect(page.locator(".findings").nth(1)).to_contain_text("Macro-average")


def test_a_response_with_scores_has_blame_and_a_ledger(page):
    record = {"doc_key": "d", "sentences": [["Mr.", "Ray", "left", "."], ["She", "stayed", "."]]}
    mentions = [[0, 1], [4, 4]]
    sides = {
        "Key (gold)": {"clusters": [[own] for own in mentions]},
        "Response": {"clusters": [mentions], "mentions": mentions, "scores": [[0, 1, 0.9]]},
    }
    page.get_by_role("link", name="Errors").click()
    for label, more in sides.items():
        content = json.dumps(record | more).encode()
        upload_corpus(page, label, {"name": "d.jsonl", "mimeType": "text/plain", "buffer": content})
    expect(page.locator(".example")).to_contain_text(["Blame: pair scored wrongly"])
    page.get_by_role("tab", name="Rules").click()
    page.get_by_role("button", name="Run the corpus").click()
    page.locator(".findings tr", has_text="gender").get_by_role("button").first.click()
    expect(page.locator(".example")).to_contain_text(["The rule keeps “She” from “Mr. Ray”"])
    page.get_by_role("button", name="Inspect").click()
    expect(page.locator(".mention.selected")).to_have_text("She")


def test_a_file_of_scores_alone_is_decoded_and_why_shows_its_scores(page):
    record = {"doc_key": "d", "sentences": [["Ann", "met", "Ray", "."], ["She", "paid", "him"]]}
    spans = ann, ray, she, him = [[0, 0], [2, 2], [4, 4], [6, 6]]
    sides = {
        "Key (gold)": {"clusters": [[ann, she], [ray, him]]},
        "Response": {
            "candidate_mentions": spans,
            "scores": [[0, 2, 3.0], [1, 3, -0.9]],
            "score_kind": "ranking",
        },
    }
    page.get_by_role("link", name="Errors").click()
    for label, more in sides.items():
        content = json.dumps(record | more).encode()
        upload_corpus(page, label, {"name": "d.jsonl", "mimeType": "text/plain", "buffer": content})
    expect(page.locator(".figures")).to_contain_text("66.7")
    expect(page.locator(".example")).to_contain_text(["Blame: pair scored wrongly"])
    page.get_by_role("button", name="Inspect", exact=True).click()
    page.locator(".mention.selected").wait_for()
    settle(page)
    page.locator(".mention", has_text="Ray").click()
    expect(page.locator(".mention.selected")).to_have_text("Ray")
    settle(page)
    page.locator(".mention", has_text="him").click(modifiers=["Shift"])
    settle(page)
    unfold(page, "Why the pair scores 0.29")
    expect(page.locator(".st-key-score")).to_contain_text(re.compile("[-−]0.90"))
    go_back(page)
    settle(page)
    page.goto(page.url.rpartition("/")[0] + "/Errors")
    page.get_by_role("button", name="Annotate").click()
    expect(page.locator(".mention").first).to_be_visible()


def test_a_tag_is_stored_as_typed_and_a_filter_outlasts_a_new_name(page, served):
    analyses = Workspace(served[1].with_name("workspace")).analyses
    page.get_by_role("link", name="Errors").click()
    page.get_by_role("tab", name="Data").click(timeout=FIRST_VIEW_MS)
    settle(page)
    add_tag(page, "world knowledge")
    add_tag(page, "word", 1)
    page.get_by_role("textbox", name="Add a tag").nth(2).fill("world")
    page.locator(".st-key-tagging_2").get_by_role("button", name="word", exact=True).click()
    expect(page.locator(".st-key-tagging_2 [aria-pressed=true]")).to_have_text(["word", "world"])
    settle(page)
    page.locator(".st-key-tagging_2").get_by_role("button", name="word", exact=True).click()
    expect(page.locator(".st-key-tagging_2 [aria-pressed=true]")).to_have_text(["world"])
    (id,) = analyses.names()
    stored = sorted(tagging.tags for tagging in analyses.taggings(id).values())
    assert stored == [("word",), ("world",), ("world knowledge",)]

    search_and_pick(page, "Filter by", "system")
    search_and_pick(page, "system is", "Our resolver")
    rows = page.get_by_role("button", name="Download the").inner_text()
    unfold(page, "More systems, and names")
    page.get_by_label("Name of response 1").fill("Base")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-about")).to_contain_text("system is Base")
    expect(page.locator(".st-key-panel [data-tag]").last).to_have_text("Base")
    expect(page.get_by_role("button", name="Download the")).to_have_text(rows, use_inner_text=True)

    # Tags protect the analysis's settings, and the filter follows the response that keeps them.
    page.get_by_role("link", name="Inspect").click()
    page.locator(".mention.selected").first.wait_for()
    settle(page)
    switch_rule(page, "speakers")
    expect(page.locator(".news")).to_contain_text("the speaker”: hard → off")
    page.get_by_role("link", name="Errors").click()
    expect(page.get_by_role("combobox", name="Response", exact=True)).to_have_value(
        "Kept settings 1"
    )
    expect(page.locator(".st-key-about")).to_contain_text("system is Base")
    expect(page.get_by_role("button", name="Download the")).to_have_text(rows, use_inner_text=True)


def test_a_tab_spares_what_another_has_stored(page, served):
    """One dump is the key and the response. The workspace's handle stands for the other tab."""
    analyses = Workspace(served[1].with_name("workspace")).analyses
    id = analyses.create()
    for name in ("dump", "spare", "other"):
        analyses.upload(id, [name], [(f"{name}.jsonl", json.dumps(DUMP).encode())])
    analyses.choose(id, {"key": "dump", "response": "spare", "name of key dump": "Gold"})
    query = {"search": "", "group": "kind", "sample": 0, "seed": 1}
    analyses.choose(id, {"query of errors": query | {"conditions": {"distance": ["9", "x"]}}})
    page.get_by_role("link", name="Errors").click()
    page.get_by_role("tab", name="Data").click(timeout=FIRST_VIEW_MS)
    expect(page.get_by_text("“x” is not a number")).to_be_visible()
    expect(page.get_by_text("no examples for these rows")).to_be_visible()
    page.get_by_label("distance: at least").fill("")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("textbox", name="Note", exact=True).first.fill("odd")
    page.keyboard.press("Enter")
    settle(page)
    (row,) = analyses.taggings(id)
    analyses.tag(id, row, ["theirs"])
    add_tag(page, "ours")
    expect(page.locator(".st-key-tagging_0")).to_contain_text("theirs")
    assert analyses.taggings(id)[row] == (("theirs", "ours"), "odd")

    choose(page, "Response", "dump")
    expect(page.locator(".news")).to_contain_text("Key: Gold · Response: dump")
    page.get_by_role("button", name="Manage").click()
    page.get_by_role("button", name="Remove 2 uploads").wait_for()
    settle(page)
    analyses.choose(id, {"second": "other"})
    page.get_by_role("button", name="Remove 2 uploads").click()
    expect(page.get_by_role("button", name="Remove 2 uploads")).to_have_count(0)
    assert list(analyses.corpora(id)) == ["dump", "other"]

    page.keyboard.press("Escape")
    settle(page)
    analyses.remove(id)
    page.get_by_role("textbox", name="Note", exact=True).first.fill("late")
    page.keyboard.press("Enter")
    expect(page.get_by_text("was open here has been deleted")).to_be_visible()


def test_a_named_analysis_opens_with_the_settings_that_it_had(page):
    page.get_by_role("link", name="Errors").click()
    page.locator(".example").first.wait_for(timeout=FIRST_VIEW_MS)
    settle(page)
    figures = page.locator(".figures").inner_text()
    page.get_by_role("button", name="Manage").click()
    page.get_by_label("Name of this analysis").fill("Defaults")
    page.keyboard.press("Enter")
    settle(page)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Inspect").click()
    page.locator(".mention.selected").first.wait_for()
    settle(page)
    switch_rule(page, "speakers")
    expect(page.locator(".news")).to_contain_text("the speaker”: hard → off")
    page.goto(page.url.partition("/Inspect")[0] + "/Errors")
    expect(page.get_by_role("combobox", name="Response", exact=True)).to_have_value(
        "Kept settings 1"
    )
    expect(page.locator(".figures")).to_have_text(figures, use_inner_text=True)
