"""The Library's scheme and its list of corpus-wide ids."""

from coref_core.schemes.catalogue import shipped_text
from coref_core.workspace import Workspace
from harness.browser import FIRST_VIEW_MS, choose, expect, new_page, settle, tick_first_row, unfold
from harness.helpers import conllu

MINE = '# Ours\nname = "![x](y)"\n[entity.etype]\nvalues = ["person"]\n[entity.identity]\n'


def test_a_lead_sets_a_scheme_and_follows_an_id_to_its_document(browser, served):
    workspace = Workspace(served[1].with_name("workspace"))
    for name, verb in (("one", "left"), ("two", "saw")):
        words = f"Ann PROPN 2 nsubj _ Entity=(e1-person); {verb} VERB 0 root; "
        words += "Oslo PROPN 2 obj _ Entity=(e2-place-Oslo)"
        text = conllu(words).replace("head-other", "identity").replace("= ud", f"= {name}")
        (layer,) = workspace.add(f"{name}.conllu", text.encode())
    page = new_page(browser)
    page.goto(f"{served[0]}/Library")
    unfold(page, "Annotation scheme")
    field, news = page.get_by_label("The scheme, as TOML"), page.locator(".st-key-scheme_news")

    def click(name):
        page.get_by_role("button", name=name).click()
        settle(page)

    click("GUM")
    expect(field).to_have_value(shipped_text("GUM"))
    click("A proposal")
    expect(field).to_contain_text('values = ["person", "place"]')
    assert workspace.scheme.text() == ""

    field.fill(flawed := MINE.replace("values", "value"))
    click("Save the scheme")
    expect(news).to_contain_text("no key entity.etype.value. Did you mean values?")
    expect(field).to_have_value(flawed)
    click("A file")
    file = {"name": "ours.toml", "mimeType": "text/plain", "buffer": MINE.encode("utf-16")}
    page.locator("[class*=st-key-scheme_file] input").set_input_files(file)
    expect(field).to_have_value(MINE)
    page.keyboard.press("Escape")
    click("Bring back my text")
    expect(field).to_have_value(flawed)

    field.fill(MINE)
    workspace.scheme.store(theirs := 'name = "theirs"')
    click("Save the scheme")
    expect(news).to_contain_text("changed elsewhere")
    expect(news.locator("pre")).to_have_text(theirs)
    assert workspace.scheme.text() == theirs
    click("Save mine in its place")
    expect(page.get_by_text("The scheme is “![x](y)”.")).to_be_visible()
    expect(page.locator(".st-key-scheme_unlisted td")).to_have_text(
        ["attribute etype", "place", "2"]
    )
    assert workspace.scheme.text() == MINE
    with page.expect_download() as download:
        click("Download the saved one")
    assert download.value.path().read_text() == MINE

    tick_first_row(page.locator(".st-key-identities"))
    choose(page, "Where it occurs", "two · imported")
    page.get_by_role("button", name="Go to it").click()
    expect(page.locator(".mention.selected")).to_contain_text("Oslo", timeout=FIRST_VIEW_MS)
    page.wait_for_url(f"**document={layer}*")
    page.context.close()
    assert "Traceback" not in served[1].read_text()
