"""Formats, scripts and hostile text, as a user meets them."""

import csv
import io
import json

from coref_core import read
from coref_core.formats import WRITABLE
from harness.browser import expect, settle, start_annotating, unfold, upload, wait_until_saved
from harness.specimens import BRAT, ENTITIES, SPECIMENS, TEXT

LIVE = "[data-testid=stMain], [data-testid=stPopoverBody], [role=listbox]"


def as_uploads(files):
    return [{"name": n, "mimeType": "text/plain", "buffer": data} for n, data in files.items()]


def import_in_library(page, files):
    page.locator("[class*=st-key-files_] input").set_input_files(as_uploads(files))


def download(page, label, folder):
    menu = page.get_by_test_id("stPopoverBody")
    menu.get_by_text(label, exact=True).click()
    expect(menu.locator(".cs-quiet").first).to_contain_text(f"as {label}")
    settle(page)
    with page.expect_download() as pending:
        menu.get_by_role("button", name="Download").click()
    pending.value.save_as(path := folder / pending.value.suggested_filename)
    return path


def test_an_ambiguous_brat_pair_is_settled_and_exported_in_every_format(page, tmp_path):
    files = {"visit.ann": BRAT.replace("Coref", "Link").encode(), "visit.txt": TEXT.encode()}
    page.get_by_role("link", name="Library").click()
    unfold(page, "Import options")
    page.get_by_role("textbox", name="Links").fill("Link")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Imports use 1 option.")).to_be_visible()
    import_in_library(page, files)
    expect(page.get_by_text("Imported 1 document.")).to_be_visible()
    page.get_by_role("button", name="Export all 1").click()
    for format in WRITABLE.values():
        assert (
            read(download(page, format.label, tmp_path), format="links=Link+Coreference")[
                0
            ].entities
            == ENTITIES
        )

    page.keyboard.press("Escape")
    others = ("webanno spans", "xmi", "sacr", "csv", "jsonl word pieces")
    import_in_library(page, {name: SPECIMENS[name] for name in others})
    expect(page.get_by_text("Imported 5 documents.")).to_be_visible()


def test_names_and_words_stay_text_in_warnings_labels_and_spreadsheets(page, tmp_path):
    markup = "<img src=x onerror=alert(1)> ![a](x.png) **b** $x$"
    record = {
        "doc_key": f"={markup}",
        "sentences": [["=1+1", *markup.split()]],
        "clusters": [[[0, 0], [1, 4]], [[1, 4], [5, 6]]],
    }

    def stays_text():
        expect(page.locator(LIVE).locator(":is(img, .katex, strong)")).to_have_count(0)

    page.get_by_role("link", name="Library").click()
    files = {"![a](x.png) $x$.jsonl": json.dumps(record).encode(), "<b>**$x$**.sacr": b"{M1 "}
    import_in_library(page, files)
    expect(page.locator(".cs-warning")).to_contain_text(f"={markup}: “<img src=x")
    expect(page.locator(".cs-error")).to_contain_text("<b>**$x$**.sacr, line 1")
    stays_text()

    page.get_by_role("link", name="Annotate").click()
    expect(page.get_by_text("Annotate this document")).to_be_visible()
    settle(page)
    upload(page, as_uploads(files)[:1])
    expect(page.get_by_text(f"Your edits to “={markup[:8]}")).to_be_visible()
    start_annotating(page, "The file's entities")
    for field, text in ((0, f"={markup}"), (2, f"@{markup}")):
        page.locator(".fields input").nth(field).fill(text)
        page.keyboard.press("Enter")
        wait_until_saved(page)
    expect(page.locator(".list")).to_contain_text(f"={markup}")
    page.get_by_role("button", name="Export").click()
    table = download(page, "CSV of mentions", tmp_path).read_text("utf-8-sig")
    stays_text()
    row = next(csv.DictReader(io.StringIO(table)))
    assert [row[column] for column in ("document", "entity_name", "note", "text")] == [
        *(f"'={markup}", f"'={markup}", f"'@{markup}", "'=1+1")
    ]


def test_a_right_to_left_text_reads_from_the_right_on_both_pages(page):
    text = "{M1 BBC} אמרה כי {M2 דנה} ראתה את {M3 אחיה}. {M2 היא} חייכה אליו."

    def lefts():
        expect(page.locator(".page")).to_contain_text("חייכה")
        expect(page.locator(".page .mention").first).to_be_visible()
        settle(page)
        boxes = (mention.bounding_box() for mention in page.locator(".page .mention").all())
        return [box["x"] for box in boxes]

    page.get_by_role("link", name="Annotate").click()
    expect(page.get_by_text("Annotate this document")).to_be_visible()
    settle(page)
    upload(page, as_uploads({"hebrew.sacr": text.encode()}))
    expect(page.get_by_text("Your edits to “hebrew")).to_be_visible()
    start_annotating(page, "The file's entities")
    assert (found := lefts()) == sorted(found, reverse=True)
    page.get_by_role("link", name="Inspect").click()
    expect(page.locator(".status")).to_have_count(0)
    assert (found := lefts()) == sorted(found, reverse=True)


def test_a_selection_from_one_space_to_another_snaps_to_tokens(page):
    page.get_by_role("link", name="Annotate").click()
    expect(page.get_by_text("Annotate this document")).to_be_visible()
    settle(page)
    upload(page, as_uploads({"spaces.txt": b"Then the dog barked."}))
    expect(page.get_by_text("Your edits to “spaces")).to_be_visible()
    start_annotating(page, "Nothing")
    first, last = (page.locator(f'.token[data-at="{at}"]').bounding_box() for at in (1, 2))
    middle = first["y"] + first["height"] / 2
    page.mouse.move(first["x"] - 2, middle)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] + 2, middle, steps=8)
    page.mouse.up()
    expect(page.locator(".page .mention")).to_have_text("the dog")
