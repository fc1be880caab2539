"""Whatever happens around the editor, an edit is either saved or shown as not made."""

import re

import pytest

from coref_core.workspace import Workspace
from harness.browser import expect, free_port, new_page, server, wait_until_saved
from harness.editing import entities, export, press, put_in_background, second_tab, token

# Not English, so that no parser has to load.
TEXT = '{"doc_key": "d", "sentences": [["Он", "её", "ему"]], "clusters": [[[0, 0]], [[1, 1]]]}'


@pytest.fixture(autouse=True)
def no_encoder(monkeypatch):
    monkeypatch.setenv("COREFSCOPE_ENCODER", "none")


def new_layer(folder):
    workspace = Workspace(folder / "workspace")
    (source,) = workspace.add("d.jsonl", TEXT.encode())
    return workspace, workspace.start_layer(source, workspace.imported(source), mode="manual")


def notes(workspace, layer):
    return [dict(m.attributes).get("note") for m in workspace.document(layer).mentions]


@pytest.fixture
def opened(browser, served):
    url, log = served
    workspace, layer = new_layer(log.parent)
    page, faults = new_page(browser), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{url}/Annotate?document={layer}")
    wait_until_saved(page)
    yield page, workspace, layer
    page.context.close()
    assert faults == []
    assert "Traceback" not in log.read_text()


def test_a_stale_tab_catches_up_by_itself(opened):
    page, *_ = opened
    other = second_tab(page)
    token(page, 2).dblclick()
    expect(other.locator(".notice")).to_have_text("Caught up with 1 edit from another tab.")
    assert entities(other) == ["Он", "её", "ему"]


def test_a_refused_note_is_named_and_kept_until_it_is_dealt_with(opened):
    page, workspace, layer = opened
    other = second_tab(page)
    put_in_background(other)
    page.keyboard.type("ttheirs\n")
    wait_until_saved(page)
    other.keyboard.type("t")
    other.keyboard.insert_text("<b>mine</b>")
    other.keyboard.press("Enter")
    refusal = other.locator(".refusal")
    expect(refusal).to_contain_text("Not made: Set the note of “Он” to “<b>mine</b>”")
    expect(refusal).to_contain_text("It now reads “theirs”")
    other.keyboard.press("f")
    expect(other.locator(".notice")).to_have_text("Flagged a mention.")
    other.keyboard.press("Escape")
    other.get_by_role("link", name="Library").click()
    expect(other.locator(".cs-unsaved")).to_contain_text("<b>mine</b>")
    other.get_by_role("link", name="Open the layer").click()
    expect(other.locator(".status")).to_have_text("1 edit not made")
    assert notes(workspace, layer) == ["theirs", None]
    refusal.get_by_role("button", name="Make it now").click()
    wait_until_saved(other)
    assert notes(workspace, layer) == ["<b>mine</b>", None]


@pytest.mark.parametrize("field", ["Note (T)", "Entity name (I)", "Type"])
def test_text_without_enter_outlasts_a_reload(opened, field):
    page, workspace, layer = opened
    page.get_by_label(field, exact=True).press_sequentially("kept")
    assert page.locator(".status").inner_text() != "Saved" or workspace.entry(layer).edits
    page.reload()
    wait_until_saved(page)
    expect(page.get_by_label(field, exact=True)).to_have_value("kept")
    assert "kept" in dict(workspace.document(layer).mentions[0].attributes).values()


def test_text_is_saved_after_a_pause_and_taken_back_in_one_step(opened):
    page, workspace, layer = opened
    page.keyboard.type("tdraft")
    wait_until_saved(page)
    assert notes(workspace, layer) == ["draft", None]
    press(page, "Escape")
    assert (notes(workspace, layer), workspace.entry(layer).edits) == ([None, None], 0)
    for keys in ("tone", " two"):
        page.keyboard.type(keys)
        wait_until_saved(page)
    page.reload()
    wait_until_saved(page)
    assert notes(workspace, layer) == ["one two", None]
    press(page, "z")
    assert notes(workspace, layer) == [None, None]


def test_a_quick_click_elsewhere_waits_for_the_edit(opened):
    page, workspace, layer = opened
    for turn in range(3):
        page.keyboard.type(f"tfor the export {turn}")
        page.get_by_role("button", name="Export").click(delay=0)
        expect(page.get_by_test_id("stPopoverBody")).to_contain_text("Layer “corrected")
        page.keyboard.press("Escape")
        token(page, 0).click()
        page.keyboard.type(f"tfor the Library {turn}")
        page.get_by_role("link", name="Library").click()
        expect(page.get_by_role("heading", name="Library")).to_be_visible()
        assert notes(workspace, layer)[0] == f"for the Library {turn}"
        page.get_by_role("link", name="Annotate").click()
        wait_until_saved(page)
    token(page, 2).dblclick()
    assert b"[2, 2]" in export(page)


def test_a_deleted_layer_says_so_and_keeps_the_text(opened):
    page, workspace, layer = opened
    put_in_background(page)
    workspace.layers.remove(layer)
    page.keyboard.type("tlate\n")
    expect(page.locator(".refusal")).to_contain_text("“late”. This layer has been deleted.")
    page.reload()
    expect(page.locator(".cs-unsaved")).to_contain_text("“late”")
    page.get_by_role("button", name="Discard").click()
    expect(page.locator(".cs-unsaved")).to_be_hidden()


def test_a_stale_tabs_waiting_edits_overwrite_nothing_after_a_restart(browser, tmp_path):
    (workspace, layer), port, stale = new_layer(tmp_path), free_port(), new_page(browser)
    with server(tmp_path, port=port) as url:
        stale.goto(f"{url}/Annotate?document={layer}")
        wait_until_saved(stale)
        put_in_background(stale)
        other = second_tab(stale)
        other.keyboard.type("ttheirs\n")
        token(other, 2).dblclick()
        wait_until_saved(other)
    expect(stale.locator(".status")).to_contain_text("No connection")
    stale.keyboard.type("ztmine\n")
    expect(stale.locator(".status")).to_contain_text("2 edits not saved")
    with server(tmp_path, port=port):
        expect(stale.locator(".status")).to_have_text("2 edits not made", timeout=90_000)
        expect(stale.locator(".refusal")).to_have_text([re.compile("Undo"), re.compile("“mine”")])
        expect(stale.get_by_role("button", name="Make it now")).to_have_count(1)
    assert notes(workspace, layer) == ["theirs", None, None]
    stale.context.close()


def test_waiting_edits_stay_out_of_another_workspace_at_the_same_address(browser, tmp_path):
    folders, port, page = [tmp_path / name for name in "ab"], free_port(), new_page(browser)
    (ours, layer), (theirs, _) = map(new_layer, folders)
    with server(folders[0], port=port) as url:
        page.goto(f"{url}/Annotate?document={layer}")
        wait_until_saved(page)
    expect(page.locator(".status")).to_contain_text("No connection")
    page.keyboard.type("tmine\n")
    with server(folders[1], port=port):
        expect(page.locator(".cs-unsaved")).to_contain_text("“mine”", timeout=90_000)
        wait_until_saved(page)
    with server(folders[0], port=port):
        expect(page.locator(".mention.selected")).to_have_attribute("data-number", "*")
        wait_until_saved(page)
    assert (notes(ours, layer), notes(theirs, layer)) == (["mine", None], [None, None])
    page.context.close()


def test_a_lost_connection_is_said_and_edits_and_focus_come_back(browser, tmp_path):
    (workspace, layer), port, page = new_layer(tmp_path), free_port(), new_page(browser)
    with server(tmp_path, port=port) as url:
        page.goto(f"{url}/Annotate?document={layer}")
        wait_until_saved(page)
    expect(page.locator(".status")).to_contain_text("No connection")
    page.keyboard.press("Space")
    expect(page.locator(".status")).to_contain_text("1 edit not saved")
    expect(page.get_by_role("dialog")).to_contain_text("Connection error", timeout=90_000)
    with server(tmp_path, port=port):
        wait_until_saved(page, timeout=90_000)
        expect(page.get_by_role("application")).to_be_focused()
        press(page, "Space")
    assert workspace.entry(layer).reviewed == 2
    page.context.close()
