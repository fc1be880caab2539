"""Which layer stands for a document: in the Library, in exports, in Agreement and in Errors."""

import pytest

from coref_core.editing import operations
from coref_core.editing.editor import Editor
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.workspace import Workspace, team
from harness.browser import (
    choose,
    expect,
    new_page,
    open_list,
    settle,
    start_annotating,
    tick_first_row,
    wait_until_saved,
)
from harness.editing import export, press, token
from harness.helpers import marked

GOLD = marked("[Ann|a] met [Eva|b] and [she|a] waved at the old green door.", "visit")
LONG_NAME = "the second pass, after the guidelines changed in spring"


@pytest.fixture
def workspace(served):
    workspace = Workspace(served[1].with_name("workspace"))
    workspace.layers.remove_documents(entry.document for entry in workspace.entries())
    workspace.add("visit.conllu", to_bytes([GOLD], WRITABLE["conllu"])[0], layer="gold")
    return workspace


@pytest.fixture
def visit(browser, served):
    page = new_page(browser)

    def visit(path):
        page.goto(f"{served[0]}/{path}")
        return page

    yield visit
    page.context.close()
    assert "Traceback" not in served[1].read_text()


def add_layer(workspace, name, markup):
    gold = workspace.entries()[0].id
    editor = Editor(
        workspace, workspace.start_layer(gold, marked(markup), mode="manual", name=name)
    )
    editor.edit(lambda layer: operations.accept(layer, layer.order))
    return editor.id


def exported(page, label):
    data = export(page, label)
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    settle(page)
    return from_bytes(data, "x.conllu")[0].entities


def is_whole(locator):
    return locator.evaluate(
        "e => e.scrollWidth <= e.clientWidth + 1 && e.getBoundingClientRect().right <= innerWidth"
    )


def test_an_empty_layer_displaces_nothing_and_layers_are_managed_one_by_one(workspace, visit):
    gold = workspace.entries()[0].id
    page = visit(f"Annotate?document={gold}")
    start_annotating(page, "The file's entities")
    press(page, "Space Space n")
    page.get_by_role("button", name="gold").click()
    start_annotating(page, "Nothing")
    page.get_by_role("link", name="Library").click()
    assert exported(page, "Export all") == [["Ann"], ["Eva"], ["she"]]

    page.get_by_role("button", name="Export all").click()
    menu = page.get_by_test_id("stPopoverBody")
    expect(menu).to_contain_text("Layer “corrected”: 1 document, 3 mentions.")
    menu.get_by_role("button", name="gold").click()
    expect(menu).to_contain_text("Not taken, but edited later (1): “corrected” of visit.")
    settle(page)
    with page.expect_download() as download:
        menu.get_by_role("button", name="Download").click()
    assert from_bytes(download.value.path().read_bytes(), "x")[0].entities == GOLD.entities
    page.keyboard.press("Escape")

    tick_first_row(page)
    rows = [page.locator(f".st-key-layer_{entry.id}") for entry in workspace.entries()]
    expect(rows[1]).to_contain_text("“corrected” (main): finished, 3 edits")
    rows[0].get_by_role("button", name="Make main").first.click()
    expect(rows[0]).to_contain_text("(main, by your choice)")
    assert exported(page, "Export 1 chosen") == GOLD.entities
    rows[1].get_by_role("button", name="Rename").click()
    page.get_by_label("New name").fill("gold")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("has a layer “gold” already")
    settle(page)
    page.get_by_label("New name").fill(LONG_NAME)
    page.keyboard.press("Enter")
    expect(rows[1]).to_contain_text(LONG_NAME)
    settle(page)
    rows[2].get_by_role("button", name="Delete layer").click()
    page.get_by_role("button", name="Delete this layer").click()
    expect(rows[2]).to_have_count(0)
    assert [entry.name for entry in workspace.entries()] == ["gold", LONG_NAME]


def test_a_long_layer_name_is_whole_wherever_it_is_chosen(workspace, visit):
    layer = add_layer(workspace, LONG_NAME, "[Ann] met Eva and she waved at the old green door.")
    page = visit(f"Annotate?document={layer}")
    assert is_whole(page.get_by_role("button", name=LONG_NAME))
    for path, label in (("Errors", "Key (gold)"), ("Agreement", "Annotations")):
        box = visit(path).get_by_role("combobox", name=label)
        box.wait_for()
        settle(page)
        open_list(box)
        option = page.get_by_role("option", name=LONG_NAME)
        option.wait_for()
        assert all(map(is_whole, [option, *option.locator("*").all()]))
        option.click()
        page.keyboard.press("Escape")
        settle(page)
        assert is_whole(page.get_by_test_id("stSidebar").get_by_text(LONG_NAME).last)


def test_finishing_a_document_begun_from_nothing_offers_the_next(workspace, visit):
    (later,) = workspace.add("later.txt", b"Another text.")
    page = visit(f"Annotate?document={workspace.entries()[0].id}")
    start_annotating(page, "Nothing")
    token(page, 0).dblclick()
    press(page, "Space")
    expect(page.locator(".counts")).to_have_text("1 of 1 reviewed · documents finished: 0 of 2")
    press(page, "d")
    page.reload()
    expect(page.locator(".counts")).to_have_text("Finished · documents finished: 1 of 2")
    page.get_by_role("button", name="Next document").click()
    page.keyboard.press("x")
    expect(page.get_by_text("Your edits to “later”")).to_be_visible()
    page.wait_for_url(f"**document={later}*")
    assert workspace.entries()[1].mentions == 1


def test_an_adjudication_is_continued_warns_of_crossing_and_is_opened_from_errors(workspace, visit):
    one = add_layer(
        workspace, "one", "[Ann|a] met [Eva|b] and [she|a] waved [at the old] green door."
    )
    add_layer(workspace, "two", "[Ann|a] met [Eva|b] and [she|b] waved at the [old green door.]")
    team.add(workspace.folder, "one")
    with workspace.open(writes=True) as opened:
        opened.database.execute("UPDATE layers SET member = 1 WHERE id = ?", (one,))
    page = visit("Agreement")
    choose(page, "Annotations", "two")
    settle(page)
    page.get_by_role("button", name="Adjudicate").click()
    expect(page.get_by_text("Which entity is “she”?")).to_be_visible()
    expect(page.get_by_text("No connection.")).to_be_hidden()
    settle(page)
    page.locator(".choice", has_text="two").click()
    page.locator(".choice", has_text="“at the old”").click()
    crossing = page.locator(".choice", has_text="crosses “at the old”, which is accepted")
    crossing.click()
    expect(page.get_by_text("“old green door.” crosses “at the old”.")).to_be_visible()

    page.get_by_role("radio", name="Measure").click()
    page.get_by_role("button", name="Adjudicate").click()
    expect(page.get_by_role("dialog")).to_contain_text("“adjudicated”: finished, 3 edits")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator(".figures")).to_contain_text("3 decided")

    page.get_by_role("link", name="Errors").click()
    choose(page, "Response", "Layer “one”")
    choose(page, "Key (gold)", "Layer “adjudicated”")
    expect(page.locator(".news")).to_contain_text("Key: Layer “adjudicated”")
    settle(page)
    page.locator(".example").first.get_by_role("button", name="Annotate gold").click()
    wait_until_saved(page)
    expect(page.get_by_role("button", name="adjudicated", pressed=True)).to_be_visible()
    assert [entry.name for entry in workspace.entries()] == ["gold", "one", "two", "adjudicated"]
