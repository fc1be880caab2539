"""Attributes, links, pieces, heads, zeros and tokens in Annotate."""

import pytest

from coref_core import read
from coref_core.workspace import Workspace
from harness.browser import FIRST_VIEW_MS, expect, free_port, new_page, server, wait_until_saved
from harness.editing import press, second_tab, token
from harness.story import story_editor

SCHEME = """
name = "House"
features = ["zeros", "discontinuous", "heads", "nonreferring"]
guidelines = "Mark <b>every</b> phrase."

[mention.status]
values = ["new", "given"]
required = true
not_first = ["given"]

[entity.identity]

[link.bridging]
labels = ["part"]

[link.split_antecedent]
"""
TEXT = (
    "{C1 Anna} kam am Mittw. Abend mit {C2 Paul} zum {C3 Haus}. {C4 Die Tür} war offen, die rote. "
    "{C5 Es} regnete. {C6 Sie} gingen hinein und lachten."
)
RECORD_TEXTS = """line => {
  const texts = [];
  new MutationObserver(() => texts.push(line.textContent)).observe(line, { childList: true });
  return texts;
}"""


def start(folder):
    editor = story_editor(folder, "manual", TEXT, "haus.sacr")
    editor.workspace.scheme.store(SCHEME)
    return editor


def described(document):
    return {document.text_of(m): dict(m.attributes) for m in document.mentions}


def links(document):
    return [
        (own.kind, own.label, *map(document.text_of, (own.source, *own.targets)))
        for own in document.links
    ]


@pytest.fixture
def house(page, served):
    url, log = served
    editor = start(log.with_name("workspace"))
    page.goto(f"{url}/Annotate?document={editor.id}")
    wait_until_saved(page)
    yield page
    editor.workspace.scheme.store('name = "plain"')


def test_each_kind_of_edit_by_keyboard_across_a_restart(browser, tmp_path):
    editor, port, page = start(tmp_path / "workspace"), free_port(), new_page(browser)
    with server(tmp_path, port=port) as url:
        page.goto(f"{url}/Annotate?document={editor.id}")
        wait_until_saved(page, FIRST_VIEW_MS)
        press(page, "c n c i Q 1 Enter")
        press(page, "b ArrowRight ArrowRight ArrowRight j ArrowRight Enter Escape")
        press(page, "ArrowRight b s 2 Escape")
        press(page, "ArrowRight ArrowRight l p ArrowLeft Enter h h")
        press(page, "p ArrowRight ArrowRight ArrowRight Shift+ArrowRight Enter")
        press(page, "ArrowRight c -")
        press(page, "ArrowRight l s g a n n a Enter g p a u l Enter Escape")
        press(page, "o ArrowRight Enter w g s i e Enter")
        expect(page.locator(".mention.selected")).to_have_text("∅")
    with server(tmp_path, port=port):
        page.reload()
        wait_until_saved(page, FIRST_VIEW_MS)
        page.get_by_role("button", name="Export").click()
        page.get_by_text("CorefUD CoNLL-U").click()
        expect(page.get_by_text("as CorefUD CoNLL-U")).to_be_visible()
        with page.expect_download() as pending:
            page.get_by_role("button", name="Download").click()
        pending.value.save_as(tmp_path / "out.conllu")
        assert "Traceback" not in (tmp_path / "server.log").read_text()
    page.context.close()
    (document,) = read(tmp_path / "out.conllu")
    assert (
        " ".join(document.words[: document.sentence_starts[1]])
        == "Anna kam am Mittw. Abend mit Paul zu m Haus ."
    )
    assert document.entities[-1] == ["Sie", "∅"]
    assert document.words[document.mentions[-1].start + 1] == "und"
    assert links(document) == [
        ("bridging", "part", "Die Tür … die rote", "Haus"),
        ("split_antecedent", "", "Sie", "Anna", "Paul"),
    ]
    assert {"status": "new", "identity": "Q1"}.items() <= described(document)["Anna"].items()
    assert described(document)["Es"]["nonreferring"] == "yes"
    assert document.words[document.mentions[3].head] == "Tür"


def test_the_same_by_mouse_with_arcs_only_for_the_selection(house):
    def mention(words):
        return house.locator(".mention", has_text=words)

    def tool(name):
        house.locator(".scheme").get_by_role("button", name=name).first.click()

    mention("Die Tür").click()
    tool("Link")
    house.get_by_role("button", name="bridging").click()
    mention("Haus").click()
    expect(house.locator(".arcs path")).to_have_count(1)
    tool("Piece")
    house.locator(".token", has_text="rote").click()
    expect(house.locator(".current")).to_contain_text("Die Tür … rote")
    mention("Paul").click()
    expect(house.locator(".arcs")).to_have_count(0)
    tool("Zero")
    token(house, 1).click()
    expect(house.locator(".mention.selected")).to_have_text("∅")
    house.get_by_role("button", name="Delete").click()
    expect(token(house, 1)).to_have_text("kam")
    mention("Haus").click()
    house.get_by_role("button", name="Remove this link").click()
    expect(house.locator(".arc")).to_have_count(0)


def test_checks_show_live_and_a_link_keeps_its_ends_apart(house):
    expect(house.locator(".faults")).to_have_text("6 faults")
    press(house, "c g")
    expect(house.locator(".scheme .warning")).to_contain_text("given")
    house.get_by_role("radio", name="still empty").click()
    expect(house.locator(".page")).to_be_focused()
    press(house, "c n s ArrowRight")
    press(house, "Escape ArrowLeft s ArrowRight s c n j")
    expect(house.locator(".mention.selected")).to_have_text("Die Tür")
    press(house, "l b ArrowLeft Enter")
    house.keyboard.type("ghaus\n")
    expect(house.locator(".refusal")).to_contain_text("A bridging link joins “Die Tür” to “Haus”")
    press(house, "Escape .")
    expect(house.locator(".guidelines")).to_have_text("Mark <b>every</b> phrase.")


def test_a_field_and_a_mode_outlast_another_tabs_change_of_tokens(house):
    other = second_tab(house)
    press(other, "c i a")
    press(house, "b ArrowLeft s 1")
    expect(token(other, 0)).to_have_text("A")
    press(other, "x Enter b")
    expect(other.locator(".value", has_text="identity")).to_have_text("identity ax")
    expect(house.locator(".value", has_text="identity")).to_have_text("identity ax")
    press(house, "ArrowRight j")
    expect(token(other, 0)).to_have_text("Anna")
    expect(other.locator(".ranged")).to_have_text("kam")
    expect(other.locator(".notice")).to_contain_text("Split the word")


def test_the_plain_scheme_adds_nothing_to_the_page(page, served):
    url, log = served
    editor = story_editor(log.with_name("workspace"))
    page.goto(f"{url}/Annotate?document={editor.id}")
    press(page, "")
    for part in (".scheme", ".faults"):
        expect(page.locator(part)).to_be_hidden()
    shown = page.locator(".counts").evaluate_handle(RECORD_TEXTS)
    press(page, "b ArrowRight j")
    page.wait_for_function("texts => texts.join().includes('Reading the changed text')", arg=shown)
    press(page, "Escape")
    expect(page.locator(".says").first).to_have_attribute("data-name", "Tom")
    assert "walked down" in Workspace(log.with_name("workspace")).document(editor.id).words
