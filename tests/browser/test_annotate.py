import io
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.browser import (
    free_port,
    new_page,
    open_add_menu,
    server,
    start_annotating,
    upload,
    wait_until_saved,
)
from coref_core.workspace import Workspace
from coref_ui.paths import SAMPLES


@pytest.fixture
def page(page):
    page.get_by_role("link", name="Annotate").click()
    expect(page.get_by_text("What do you want to start from?")).to_be_visible()
    return page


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


def drag(page, source, target):
    source.hover()
    page.mouse.down()
    target.hover()
    page.mouse.up()
    wait_until_saved(page)


def export(page, label="Export"):
    page.get_by_role("button", name=label).click()
    with page.expect_download() as pending:
        page.get_by_test_id("stPopoverBody").get_by_role("button", name="Download").click()
    return pending.value.path().read_bytes()


@pytest.mark.slow
def test_a_real_document_is_corrected_by_keyboard_alone(page, shared_data):
    file = shared_data / "litbank/dev/158_emma_brat.conll"
    upload(page, file)
    expect(page.get_by_text("Your edits to “158_emma")).to_be_visible()
    page.get_by_role("button", name="The file's entities").press("Enter")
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
    history = workspace.history(max(entry.id for entry in workspace.entries()))
    done = [edit.label.split()[0] for edit in history[1:]]
    assert [edit.origin.split()[1] for edit in history[1:]] == [str(n) for n in range(1, 21)]
    assert done == ["flagged", "accepted", "flagged", "moved", "deleted"] * 4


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
    drag(page, token(page, 5), token(page, 0 if start[0].startswith("Anna|") else 2))
    expect(page.locator(".dialog")).to_contain_text("You parted")
    press(page, "Escape z")
    assert entities(page) == start
    token(page, 8).click()
    expect(page.locator(".candidates")).to_be_attached()
    page.wait_for_url("**mention=8-8")
    page.get_by_role("link", name="Inspect").click()
    expect(page.locator(".figures")).to_be_visible()
    expect(page.locator(".mention.selected")).to_have_text("She")


def test_a_second_tab_is_told_and_overwrites_nothing(page):
    paste(page, "one two three", "Nothing")
    other = page.context.new_page()
    other.goto(page.url)
    wait_until_saved(other)
    token(page, 0).dblclick()
    wait_until_saved(page)
    token(other, 2).dblclick()
    expect(other.locator(".notice")).to_contain_text("edited in another tab")
    assert entities(other) == entities(page) == ["one"]


def test_a_lost_connection_is_said_and_its_edits_are_saved_later(browser, tmp_path):
    port, page = free_port(), new_page(browser)
    with server(tmp_path, port=port) as url:
        page.goto(f"{url}/Annotate?document=umbrella")
        start_annotating(page, "The file's entities")
        press(page, "Space")
    expect(page.locator(".status")).to_contain_text("No connection")
    page.keyboard.press("Space")
    expect(page.locator(".status")).to_contain_text("1 edit not saved")
    with server(tmp_path, port=port):
        wait_until_saved(page, timeout=90_000)
    assert Workspace(tmp_path / "workspace").entries()[-1].reviewed == 2
    page.context.close()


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
    page.get_by_placeholder("Search by").fill(".conllu")
    page.keyboard.press("Enter")
    exported = zipfile.ZipFile(io.BytesIO(export(page, "Export all 2")))
    assert [exported.read(name) for name in names] == [(SAMPLES / n).read_bytes() for n in names]

    page.keyboard.press("Escape")
    grid = page.locator("[data-testid=stDataFrame]").first.bounding_box()
    page.mouse.click(grid["x"] + 16, grid["y"] + 52, delay=100)
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text("“hearing”")
    page.get_by_role("button", name="Delete 1 document").click()
    expect(page.get_by_role("button", name="Export all 1")).to_be_visible()
