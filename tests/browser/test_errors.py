from xml.etree import ElementTree

import pytest

from coref_core import write
from coref_ui.widgets import corpora
from harness.browser import choose, expect, settle, unfold_settings, upload_corpus, wait_until_saved
from harness.helpers import marked

KEY = (
    "[Ann|a] met [Bob|b] at <q>noon</q>. [She|a] liked [him|b]. [The doctor|b] thanked [her|a], "
    "and [he|b] left with [a dog|d]."
)
RESPONSE = KEY.replace("[The doctor|b]", "[The doctor|c]").replace("[he|b]", "[he|c]")
RESPONSE = RESPONSE.replace("[a dog|d]", "a [dog|d]")


@pytest.fixture
def errors(page, light_model):
    page.get_by_role("link", name="Errors").click()
    expect(page.locator(".example").first).to_be_visible(timeout=60_000)
    settle(page)
    return page


@pytest.fixture
def uploaded(errors, tmp_path):
    for label, name, text in (
        ("Key (gold)", "gold.conllu", KEY),
        ("Response", "out.jsonl", RESPONSE),
    ):
        write(marked(text, "visit"), tmp_path / name)
        upload_corpus(errors, label, tmp_path / name)
    expect(errors.locator(".news")).to_contain_text("Key: gold.conllu · Response: out.jsonl")
    settle(errors)
    return errors


def test_from_two_files_to_the_costliest_kind_to_the_text(uploaded):
    page, example = uploaded, uploaded.locator(".example")
    page.get_by_role("button", name="span", exact=True).click()
    expect(example).to_contain_text("marks “dog” where gold marks “a dog”")
    expect(page.locator(".findings td:first-child")).to_have_text(["divided", "span"])
    costliest = page.locator(".findings tr").nth(1)
    expect(costliest).to_contain_text("divided")
    settle(page)
    costliest.locator(".bar").click()
    expect(example).to_contain_text("“The doctor” (with 1 more mention) is parted from “Bob”")
    expect(example.locator(".side").first).to_contain_text("<q>noon</q>")
    expect(example.locator(".at-fault")).to_have_text(["The doctor1", "he1", "The doctor2", "he2"])
    example.get_by_role("button", name="Inspect").click()
    expect(page.locator(".mention.selected")).to_have_text("The doctor")

    page.get_by_role("link", name="Errors").click()
    example.get_by_role("button", name="Annotate").click()
    wait_until_saved(page)
    expect(page.locator(".mention.selected")).to_have_text("The doctor")


def test_the_report_opens_offline_and_its_bars_open_examples(uploaded, browser, tmp_path):
    with uploaded.expect_download() as download:
        uploaded.get_by_role("button", name="Report").click()
    download.value.save_as(tmp_path / "report.html")
    page = browser.new_context(offline=True).new_page()
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("link", name="divided").click()
    expect(page.locator(".example:visible")).to_contain_text("<q>noon</q>")
    page.context.close()


def test_each_press_of_svg_saves_the_chart_with_its_labels_as_text(uploaded):
    for _ in range(2):
        with uploaded.expect_download() as download:
            uploaded.get_by_role("button", name="SVG").click()
        drawing = ElementTree.parse(download.value.path()).getroot()
        assert drawing.tag == "{http://www.w3.org/2000/svg}svg"
        assert int(drawing.get("width")) > 440
        texts = list(drawing.itertext())
        assert "divided" in texts and any(text.startswith("Key: ") for text in texts)


def test_a_file_that_cannot_be_read_is_named(errors):
    upload_corpus(
        errors, "Response", {"name": "bad.jsonl", "mimeType": "text/plain", "buffer": b'{"a'}
    )
    expect(errors.get_by_role("alert")).to_contain_text("bad.jsonl")


def test_our_own_run_is_blamed_compared_and_repeated_in_inspect(errors):
    page = errors
    page.get_by_role("tab", name="Blame").click()
    page.get_by_role("button", name="pair scored wrongly").click()
    expect(page.locator(".example").first).to_contain_text("Blame: pair scored wrongly")
    for tab, button, result in (
        ("Blame", "Replace each stage", "Points gained"),
        ("Rules", "Run the corpus", "What each rule does"),
        ("Threshold", "Sweep", "F1 by threshold"),
    ):
        page.get_by_role("tab", name=tab).click()
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text(result)).to_be_visible()
    page.locator(".stVegaLiteChart .role-mark > path").first.wait_for(state="attached")
    settle(page)
    page.locator(".stVegaLiteChart").click(position={"x": 70, "y": 100})
    expect(page.get_by_text("All errors with 0.1 as the threshold.")).to_be_visible()
    expect(page.locator(".example").first).to_contain_text("At 0.1")
    page.get_by_role("button", name="Keep as second response").click()
    expect(page.locator(".figures")).to_contain_text("for the second")
    unfold_settings(page)
    choose(page, "Solver", "closure")
    expect(page.locator(".news")).to_contain_text("closure")
    page.get_by_role("tab", name="Compare").click()
    count = len(corpora.SAMPLES.documents())
    expect(page.get_by_text(f"paired permutation test over {count} documents")).to_be_visible()
    settle(page)
    words = page.locator(".example").first.locator("p").inner_text().split("”")[0].strip("“")
    page.locator(".example").first.get_by_role("button", name="Inspect").click()
    expect(page.locator(".mention.selected")).to_have_text(words)
    expect(page.locator(".facts")).to_contain_text("Solver closure")
