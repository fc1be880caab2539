"""Measuring and adjudicating attributes and links."""

from coref_core import write
from coref_core.formats import from_bytes
from coref_core.workspace import Workspace
from harness.browser import FIRST_VIEW_MS, choose, expect, new_page, server, settle
from harness.editing import export
from harness.helpers import marked
from harness.teams import Annotator, described

TEXT = "[Ann|a] and [Eva|e] saw [a house|h]. [It|h] was old. [They] liked [the door]. [She|a] left."
HOSTILE = "![x](y) <b>new</b>"


def test_attributes_and_links_are_measured_and_settled_by_keyboard(browser, served):
    workspace = Workspace(served[1].with_name("workspace"))
    ann, ben = (Annotator.start(workspace, name, TEXT) for name in ("ann", "ben"))
    for own, kind, state in (ann, "place", "new"), (ben, "object", HOSTILE):
        own.says_of_entity("Ann", "etype", "person").says_of_entity("It", "etype", kind)
        own.says("They", "state", state).says("the door", "state", state)
    ann.links("bridging", "the door", "Eva")
    ben.links("bridging", "the door", "It", label="part")
    page = new_page(browser)
    page.goto(f"{served[0]}/Agreement")
    for name in ("ann", "ben"):
        choose(page, "Annotations", name)
    expect(page.locator(".findings", has_text="Kappa")).to_contain_text("etype")
    expect(page.locator(".findings", has_text="Precision")).to_contain_text("bridging")
    choose(page, "Confusion table", "state: ann and ben")
    expect(page.get_by_role("columnheader", name=HOSTILE)).to_be_visible()

    settle(page)
    page.get_by_role("button", name="Adjudicate").click()
    for question, key in (
        ("Which type has the entity “a house”?", "2"),
        ("Which state has “They”?", "a"),
        ("Which bridging link has “the door”?", "2"),
    ):
        expect(page.get_by_text(question)).to_be_visible()
        page.keyboard.press(key)
    expect(page.get_by_text("Every disagreement is settled")).to_be_visible()
    attributes, _ = described(from_bytes(export(page), "visit.conllu")[0])
    assert (attributes["She"]["etype"], attributes["It"]["etype"]) == ("person", "object")
    attributes, links = described(workspace.document(workspace.entries()[-1].id))
    assert attributes["the door"] == {"state": "new"}
    assert links == {("bridging", "the door", "It", "part")}
    page.context.close()
    assert "Traceback" not in served[1].read_text()


def test_uploads_outlive_the_server_until_they_are_removed(browser, tmp_path):
    files = []
    for name, markup in ("ann", TEXT), ("ben", TEXT.replace("[She|a]", "[She|e]")):
        files.append(tmp_path / f"{name}.conllu")
        write(marked(markup, "visit"), files[-1])
    page = new_page(browser)
    with server(tmp_path) as url:
        page.goto(f"{url}/Agreement")
        page.locator("input[type=file]").set_input_files(files, timeout=FIRST_VIEW_MS)
        expect(page.get_by_text("of 7 mentions differ")).to_be_visible()
    with server(tmp_path) as url:
        page.goto(f"{url}/Agreement")
        expect(page.get_by_text("of 7 mentions differ")).to_be_visible(timeout=FIRST_VIEW_MS)
        settle(page)
        page.get_by_role("combobox", name="Annotations").press("Backspace")
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Remove 1 upload not in use").click()
        expect(page.get_by_text("not in use")).to_have_count(0)
    analyses = Workspace(tmp_path / "workspace").analyses
    assert (list(analyses.corpora(analyses.of_agreement())), analyses.names()) == (
        ["ann.conllu"],
        {},
    )
    page.context.close()
