import io
import zipfile

import pytest

from coref_core.workspace import Workspace
from coref_ui.paths import SAMPLES
from harness.browser import (
    expect,
    settle,
    start_annotating,
    tick_first_row,
    upload,
    wait_until_saved,
)
from harness.editing import drag, entities, export, paste, press, token

pytestmark = pytest.mark.usefixtures("light_model")


@pytest.fixture
def page(page):
    page.get_by_role("link", name="Annotate").click()
    expect(page.get_by_text("Annotate this document")).to_be_visible()
    settle(page)
    return page


def test_a_real_document_is_corrected_by_keyboard_alone(page, shared_data):
    file = shared_data / "litbank/dev/158_emma_brat.conll"
    upload(page, file)
    expect(page.get_by_text("Your edits to “158_emma")).to_be_visible()
    page.get_by_role("button", name="Start annotating").press("Enter")
    wait_until_saved(page)
    expect(page.locator(".current")).to_contain_text("Emma Woodhouse")
    # Grow the first mention, make its pronoun a new entity, and delete the one after it.
    press(page, "r Space Space Space n x")
    page.reload()
    wait_until_saved(page)
    expect(page.locator(".counts")).to_contain_text("4 of 318 reviewed")
    press(page, "z")
    expect(page.locator(".notice")).to_contain_text("Undone: deleted")

    old, new = file.read_text().split("\n"), export(page).decode().split("\n")
    changed = [
        (a.split("\t")[3], a.split("\t")[-1], b.split("\t")[-1])
        for a, b in zip(old, new, strict=True)
        if a != b
    ]
    assert changed == [("disposition", "1)", ""), (",", "", "1)"), ("her", "(1)", "(61)")]


def test_twenty_fast_keys_all_land_in_order(page, served):
    paste(page, "Fast: " + "Ann saw Bob. She thanked him. " * 6, "The model's suggestions")
    keys = "f Space f n x " * 4
    page.keyboard.type(keys.replace(" ", "").replace("Space", " "), delay=30)
    wait_until_saved(page)
    workspace = Workspace(served[1].with_name("workspace"))
    history = workspace.edits.history(max(entry.id for entry in workspace.entries()))
    done = [edit.label.split()[0] for edit in history[1:]]
    assert [edit.origin.split()[1] for edit in history[1:]] == [str(n) for n in range(1, 21)]
    assert done == ["flagged", "accepted", "flagged", "moved", "deleted"] * 4


def test_the_keys_go_on_working_after_a_click_on_a_candidate(page):
    paste(page, "Mouse: Ann saw Bob. She thanked him. He left.", "The model's suggestions")
    page.locator(".mention", has_text="She").click()
    page.locator(".candidates [data-rank]", has_text="Bob").click()
    wait_until_saved(page)
    press(page, "z")
    expect(page.locator(".notice")).to_contain_text("Undone")


def test_from_nothing_by_mouse_in_a_script_without_spaces(page):
    paste(page, "小明看见了小红。他对她笑。小明走了。", "Nothing")
    drag(page, token(page, 0), token(page, 1))
    drag(page, token(page, 6), token(page, 5))
    for at in (8, 10):
        token(page, at).dblclick()
    assert entities(page) == ["小明", "小红", "他", "她"]
    drag(page, token(page, 8), token(page, 0))
    token(page, 10).click()
    row = page.locator(".list .row", has_text="小红")
    row.hover()
    row.get_by_role("button", name="move").click()
    assert entities(page) == ["小明|他", "小红|她"]

    token(page, 0).click()
    page.keyboard.type("/小明")
    expect(page.locator(".token.matched")).to_have_count(4)
    press(page, "Enter")
    assert entities(page) == ["小明|他|小明", "小红|她"]
    drag(page, row, page.locator(".list .row", has_text="小明"))
    assert entities(page) == ["小明|小红|他|她|小明"]
    token(page, 5).click()
    token(page, 10).click(modifiers=["Shift"])
    press(page, "n")
    assert entities(page) == ["小明|他|小明", "小红|她"]


def test_nested_mentions_names_and_notes_by_keyboard(page):
    paste(page, "her old aunt waved", "Nothing")
    press(page, "m Enter m ArrowLeft Shift+ArrowRight Shift+ArrowRight Enter")
    assert entities(page) == ["her old aunt", "her"]
    for expected in ("0-0", "0-2"):
        token(page, 0).click()
        expect(page.locator(".mention.selected")).to_have_attribute("data-id", expected)
    markup = "<img src=http://127.0.0.1:9/x> **b**"
    page.keyboard.type(f"i{markup}\tperson\ntcheck\nf?")
    expect(page.locator(".dialog")).to_contain_text("Accept, and go to the next")
    wait_until_saved(page)
    page.reload()
    expect(page.locator(".list .row", has_text=markup)).to_contain_text("person")
    expect(page.locator(".mention.selected")).to_have_attribute("data-number", "?*")
    press(page, "ArrowRight g i m g Enter")
    assert entities(page) == ["her old aunt|her"]
    expect(page.locator(".warning")).to_contain_text("noun-phrase")


def test_assisted_mode_follows_asks_and_hands_over_to_inspect(page):
    paste(page, "Anna called Beth. Then she left. She took her coat.", "The model's suggestions")
    start = entities(page)
    token(page, 5).click()
    press(page, "n")
    expect(page.locator(".notice")).to_contain_text("The solver then moved 2: She her")
    assert "she|She|her" in entities(page)
    drag(page, token(page, 5), token(page, 0 if start[0].startswith("Anna|") else 2), saves=False)
    expect(page.locator(".dialog")).to_contain_text("You parted")
    press(page, "Escape z")
    assert entities(page) == start
    token(page, 8).click()
    expect(page.locator(".candidates")).to_be_attached()
    page.wait_for_url("**mention=8-8")
    page.get_by_role("link", name="Inspect").click()
    expect(page.locator(".headline")).to_be_visible()
    expect(page.locator(".mention.selected")).to_have_text("She")


def test_words_and_mentions_inside_mentions_by_mouse(page):
    paste(page, "Then her dear old aunt saw Ann", "Nothing")
    drag(page, token(page, 1), token(page, 4))
    for at in (1, 6):
        token(page, at).dblclick()
    assert entities(page) == ["her dear old aunt", "her", "Ann"]
    drag(page, token(page, 1), token(page, 3))
    assert entities(page) == ["her dear old aunt|her", "Ann"]
    press(page, "z")
    token(page, 3).click()
    drag(page, token(page, 1), token(page, 6))
    assert entities(page) == ["her dear old aunt|Ann", "her"]
    drag(page, token(page, 3), token(page, 4))
    assert entities(page) == ["her dear old aunt|Ann", "her", "old aunt"]


@pytest.mark.parametrize("by_mouse", [False, True])
def test_a_name_typed_after_adding_all_matches_is_the_new_entitys(page, by_mouse):
    paste(page, f"{by_mouse}: Mia met him and thanked him", "Nothing")
    token(page, 2).dblclick()
    page.keyboard.type("iMia Lee\n/him")
    if by_mouse:
        page.get_by_role("button", name="Add all as a new entity").click()
    else:
        page.keyboard.press("Shift+Enter")
    page.keyboard.type("iPaul\n")
    assert entities(page) == ["Mia", "him|him"]
    expect(page.locator(".list .row .label")).to_have_text(["Paul2", "Mia Lee1"])


def test_an_entity_is_found_by_any_of_its_mentions(page):
    paste(page, "Holmes detective he", "Nothing")
    for at in range(3):
        token(page, at).dblclick()
    drag(page, token(page, 1), token(page, 0))
    token(page, 2).click()
    page.keyboard.type("gWatson")
    expect(page.locator(".list")).to_have_text("No entity matches “Watson”.")
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text("No entity matches “Watson”. Nothing was")
    page.keyboard.type("gdetect\n")
    assert entities(page) == ["Holmes|detective|he"]


def test_solving_again_without_a_correction_moves_nothing(page, served, shared_data):
    Workspace(served[1].with_name("workspace")).preferences.store("")  # The default model.
    upload(page, next(shared_data.glob("gum/*/GUM_bio_byron.conllu")))
    expect(page.get_by_text("Your edits to “GUM_bio_byron")).to_be_visible()
    start_annotating(page, "The model's suggestions")
    start = entities(page)
    press(page, "Space Space a")
    expect(page.locator(".notice")).to_contain_text("Nothing moved")
    assert entities(page) == start


def test_the_library_imports_finds_exports_and_deletes(page):
    names = ["hearing.conllu", "island.conllu"]
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in names:
            archive.write(SAMPLES / name, f"corpus/{name}")
    page.get_by_role("link", name="Library").click()
    page.locator("[class*=st-key-files_] input").set_input_files(
        {"name": "c.zip", "mimeType": "application/zip", "buffer": buffer.getvalue()}
    )
    expect(page.get_by_text("Imported 2 documents.")).to_be_visible()
    settle(page)
    page.get_by_placeholder("Search by").fill(".conllu a")
    page.keyboard.press("Enter")
    settle(page)
    exported = zipfile.ZipFile(io.BytesIO(export(page, "Export all 2")))
    assert [exported.read(name) for name in names] == [(SAMPLES / n).read_bytes() for n in names]

    page.keyboard.press("Escape")
    tick_first_row(page)
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("“hearing”")
    page.get_by_role("button", name="Delete 1 document").click()
    expect(page.get_by_role("button", name="Export all 1")).to_be_visible()
