"""The page Entities."""

import csv
import io

import pytest

from coref_core.workspace import Workspace
from harness.browser import (
    FIRST_VIEW_MS,
    expect,
    free_port,
    go_back,
    new_page,
    server,
    settle,
    steady,
    upload,
    wait_until_saved,
)
from harness.editing import entities, press, put_in_background, second_tab
from harness.story import SACR, story_editor


def row_of(page, label):
    return page.locator(".cast tr", has=page.get_by_role("button", name=label, exact=True))


def download(page, label):
    with page.expect_download() as pending:
        page.get_by_role("button", name=label).click()
    return pending.value.path().read_text("utf-8-sig")


def table(page, name, *columns):
    rows = csv.DictReader(io.StringIO(download(page, f"Table of {name}")))
    return [tuple(row[column] for column in columns) for row in rows]


def split_off_the_duchess(page):
    row_of(page, "the Duchess").get_by_role("button").click()
    page.get_by_role("button", name="the Duchess 2").click()
    page.get_by_role("button", name="Split “the Duchess” off").click()
    page.get_by_role("button", name="A new entity").click()
    expect(page.locator(".notice")).to_contain_text("2 mentions followed")


@pytest.fixture
def story(page, served):
    url, log = served
    editor = story_editor(log.with_name("workspace"))
    page.goto(f"{url}/Entities?document={editor.id}")
    wait_until_saved(page)
    return page


def test_from_a_merged_character_to_a_checked_table_across_a_restart(browser, tmp_path):
    editor, port, page = story_editor(tmp_path / "workspace"), free_port(), new_page(browser)
    with server(tmp_path, port=port) as url:
        page.goto(f"{url}/Entities?document={editor.id}")
        wait_until_saved(page, FIRST_VIEW_MS)
        expect(row_of(page, "the Duchess")).to_contain_text("two names")
        split_off_the_duchess(page)
        page.get_by_role("button", name="Show what moved").click()
        expect(page.locator(".moved mark")).to_have_text(
            ["The Duchess", "She", "her", "the Duchess"]
        )

        page.get_by_role("tab", name="Quotations").click()
        page.get_by_label("Order").select_option("position")
        expect(page.locator(".quotation mark").first).to_contain_text("found a key")
        speakers = page.locator(".said > span > .chip:first-child")
        expect(speakers).to_have_text(["Tom", "Edith", "Tom", "Edith"])
        press(page, "ArrowDown ArrowDown")
        page.keyboard.press(
            page.locator(".selected .answers button", has_text="Edith").locator("kbd").inner_text()
        )
        expect(speakers).to_have_text(["Tom", "Edith", "Edith", "Tom"])
        assert table(page, "quotations", "speaker_name", "addressee_name")[2:] == [
            ("Edith", "Tom"),
            ("Tom", "Edith"),
        ]
        page.locator(".quotation .example").first.click()
    expect(page.locator(".status")).to_contain_text("No connection")
    with server(tmp_path, port=port):
        wait_until_saved(page, FIRST_VIEW_MS)
        page.get_by_role("button", name="Undo").click()
        expect(speakers).to_have_text(["Tom", "Edith", "Tom", "Edith"], timeout=FIRST_VIEW_MS)
        assert table(page, "entities", "entity_name", "mentions", "names", "quotations") == [
            ("Edith", "8", "Edith (2); Edith Marsh (1)", "2"),
            ("Tom", "6", "Tom (2)", "2"),
            ("the Duchess", "4", "the Duchess (2)", "0"),
            ("Mr. Hale", "2", "Mr. Hale (1)", "0"),
        ]
        assert "Traceback" not in (tmp_path / "server.log").read_text()
    page.context.close()


def test_a_plain_text_is_resolved_and_corrected_in_a_new_layer(page, light_model):
    page.get_by_role("link", name="Entities").click()
    expect(page.locator(".cast")).to_be_visible()
    settle(page)
    text = b"Anna Reed met Paul in Lisbon. She thanked him, and he left."
    upload(page, {"name": "meeting.txt", "mimeType": "text/plain", "buffer": text})
    expect(row_of(page, "Anna Reed")).to_contain_text("she 1")
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()
    page.get_by_role("button", name="Start correcting").click()
    wait_until_saved(page)
    row_of(page, "Paul").get_by_role("button").click()
    name = page.get_by_label("Name", exact=True)
    name.fill("Saul")
    expect(page.locator(".notice")).to_contain_text("Saul")
    name.press("Escape")
    wait_until_saved(page)
    expect(name).to_have_value("")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    name.fill("<i>Paul</i> *Kent*")
    page.get_by_role("tab", name="Cast").click()
    expect(row_of(page, "<i>Paul</i> *Kent*")).to_be_visible()
    page.get_by_label("Search the cast").fill("reed")
    expect(page.locator(".cast tbody tr")).to_have_count(1)
    page.reload()
    expect(row_of(page, "<i>Paul</i> *Kent*")).to_be_visible()
    assert download(page, "Cast file of your").splitlines() == [
        "entity,name",
        "<i>Paul</i> *Kent*,Paul",
    ]


def test_rows_are_accepted_and_moved_together_and_open_elsewhere(story):
    page = story
    row_of(page, "Tom").get_by_role("button").click()
    boxes = page.locator(".line input")
    boxes.nth(0).click()
    boxes.nth(2).click(modifiers=["Shift"])
    page.get_by_role("button", name="Accept").click()
    expect(page.locator(".line.reviewed")).to_have_count(3)
    boxes.last.click()
    page.get_by_role("button", name="Move to…").first.click()
    page.keyboard.type("hale\n")
    expect(page.locator(".line")).to_have_count(5)
    page.locator(".line").nth(1).get_by_role("button", name="Annotate").click()
    expect(page.locator(".mention.selected")).to_have_text("I")
    assert "you|Mr. Hale|He" in entities(page)
    go_back(page)
    page.locator(".line").nth(2).get_by_role("button", name="Why").click()
    expect(page.locator(".st-key-verdict")).to_contain_text("Tom")
    expect(page.locator(".mention.selected")).to_have_text("Tom")
    page.get_by_role("link", name="Entities").click()
    expect(page.locator(".line")).to_have_count(5)


def test_an_addressee_is_corrected_and_takes_the_you_along(story):
    story.get_by_role("tab", name="Quotations").click()
    story.get_by_label("Order").select_option("position")
    expect(story.locator(".quotation mark").first).to_contain_text("found a key")
    story.keyboard.press("ArrowDown")
    story.keyboard.type("thale\n")
    expect(story.locator(".selected .said .chip")).to_have_text(["the Duchess", "Mr. Hale"])
    story.get_by_role("link", name="Annotate").click()
    assert any(own.startswith("you|") and own.endswith("Mr. Hale|He") for own in entities(story))


def test_a_stale_tab_is_refused_by_name_and_catches_up(story):
    put_in_background(story)
    other = second_tab(story)
    split_off_the_duchess(other)
    story.get_by_role("button", name="It is the same").click()
    expect(story.locator(".refusal")).to_contain_text(
        "Not made: Confirm the names of “the Duchess”"
    )
    expect(story.locator(".cast tbody tr")).to_have_count(4)


def test_a_cast_file_is_one_edit_and_a_flawed_one_is_refused(story):
    def load(content):
        file = {"name": "cast.csv", "mimeType": "text/csv", "buffer": content.encode()}
        story.get_by_label("Cast file", exact=True).set_input_files(file)

    load("entity,name\nA,Tom\nB,Tom\n")
    expect(story.locator(".refusal")).to_contain_text("given to “B” here, and to “A” in line 2")
    story.get_by_role("button", name="Dismiss").click()
    load("entity,name\nHer Grace,the Duchess\nMiss Marsh,Edith\nGhost,Banquo\n")
    expect(story.locator(".notice")).to_contain_text("No mention in the text has the name “Banquo”")
    expect(story.locator(".cast .chip")).to_have_text(
        ["Miss Marsh", "Tom", "Her Grace", "Mr. Hale"]
    )
    story.get_by_role("button", name="Undo").click()
    expect(story.locator(".cast tbody tr")).to_have_count(3)


def test_the_pictures_open_their_passages_and_back_returns(story):
    story.get_by_role("tab", name="Timeline").click()
    story.locator(".timeline circle").last.click()
    expect(story.locator(".aside .example")).to_have_text(["He said nothing."])
    story.keyboard.press("ArrowUp")
    expect(story.locator(".aside h2")).to_contain_text("Tom in")
    story.locator(".timeline circle").last.click()
    expect(story.locator(".aside .example")).to_have_text(["He said nothing."])
    story.get_by_role("tab", name="Network").click()
    canvas = story.locator(".picture.network")
    expect(canvas.locator("canvas")).to_be_visible()
    middle = """({ network }) => { const [a, b] = [1, 2].map((id) => network.getPosition(id));
        return network.canvasToDOM({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }); }"""
    canvas.click(position=steady(story, lambda: canvas.evaluate(middle)))
    expect(story.locator(".aside .example").first).to_have_text("Tom met Edith on the pier.")
    assert ">Mr. Hale</text>" in download(story, "Download SVG")
    go_back(story)
    expect(story.locator(".aside .example")).to_have_text(["He said nothing."])


def test_annotate_shows_and_changes_a_speaker(story):
    story.get_by_role("link", name="Annotate").click()
    names = story.locator(".says")
    expect(names.nth(2)).to_have_attribute("data-name", "Tom")
    names.nth(2).click()
    story.keyboard.type("hale\n")
    expect(names.nth(2)).to_have_attribute("data-name", "Mr. Hale")
    assert any(own.startswith("I|") and own.endswith("Mr. Hale|He") for own in entities(story))
    story.locator(".mention", has_text="I").filter(has_not_text="d").nth(2).click()
    expect(story.locator(".speech")).to_contain_text("Said by Mr. Hale")
    story.keyboard.type("vtom\n")
    expect(story.locator(".speech")).to_contain_text("Said by Tom")


def test_moving_all_matches_in_annotate_reaches_the_far_end_of_a_long_text(page, served):
    url, log = served
    filler = "{C2 Tom} mended {C2 his} nets, and {C2 he} sang to {C2 himself} all day long.\n\n"
    scene = SACR.split("\n\n")[1]
    text = f"{SACR}\n\n{filler * 220}{scene}"
    editor = story_editor(log.with_name("workspace"), text=text, name="long.sacr")
    page.goto(f"{url}/Annotate?document={editor.id}")
    wait_until_saved(page, FIRST_VIEW_MS)
    page.keyboard.type("/the duchess")
    press(page, "Shift+Enter")
    assert "|".join(["The Duchess|She|her|the Duchess"] * 2) in entities(page)
    assert Workspace(log.with_name("workspace")).entry(editor.id).revision == 1
