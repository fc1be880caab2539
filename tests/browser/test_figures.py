"""The arc diagram and the network in a real browser."""

import json
from itertools import islice
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image

from coref_core import read
from harness.browser import expect, new_page, settle, steady, upload
from harness.figures import figures_of
from harness.geometry import FAULTS, faults_of
from harness.helpers import from_json, run

# Ids are token ranges: Tom is 0-0, Karl 2-2, he 4-4 and his 7-7.
VAN = {
    "doc_key": "van",
    "sentences": [["Tom", "met", "Karl", "while", "he", "was", "parking", "his", "<b>van", "."]],
    "mentions": [[0, 0], [2, 2], [4, 4], [7, 7]],
    "scores": [[0, 2, 0.85], [1, 2, 0.6], [1, 3, 0.55], [2, 3, 0.95]],
    "cannot_link": [[0, 1]],
}
AWKWARD = [
    "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
    "東京都の古い図書館の司書たち",
    "Щедрый Шумов",
    "الأميرة الصغيرة",
    "👩‍🔬🙂🙂🙂",
    "ΨΩΦ Œuvre",
    "l",
    "राजकुमारी",
]


def part(page, ids):
    return page.locator(f".picture [role=button][data-selects='{ids}']")


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()
    settle(page)


def downloaded(page, kind):
    with page.expect_download() as download:
        page.get_by_role("button", name=kind, exact=True).click()
    assert download.value.suggested_filename == f"van.graph.{kind.lower()}"
    return Path(download.value.path())


@pytest.fixture
def van(page):
    buffer = json.dumps(VAN).encode()
    upload(page, {"name": "van.jsonl", "mimeType": "application/json", "buffer": buffer})
    expect(part(page, "0-0 4-4")).to_contain_text("cut 0.85")
    settle(page)
    return page


def test_the_diagram_follows_the_stage_a_preview_clicks_and_keys(van):
    page, selected = van, van.locator(".mention.selected")
    assert page.locator(".picture").evaluate(FAULTS) == []
    # A new document's figure may be drawn twice, so the dot is taken once the page is at rest.
    press(page, "Both", "radio")
    press(page, "After", "radio")
    expect(page.get_by_role("button", name="Take").first).to_be_visible()
    toms_dot = page.locator(".picture circle").first.element_handle()
    height = toms_dot.get_attribute("cy")
    press(page, "Before", "radio")
    expect(part(page, "0-0 4-4")).not_to_contain_text("cut")
    assert toms_dot.evaluate("dot => dot.isConnected") and toms_dot.get_attribute("cy") != height
    press(page, "After", "radio")

    page.get_by_role("button", name="Take").first.hover()
    expect(part(page, "0-0 4-4")).not_to_contain_text("cut")
    page.mouse.move(0, 0)
    expect(part(page, "0-0 4-4")).to_contain_text("cut 0.85")

    assert "cuts the link between “Tom” and “he”" in downloaded(page, "SVG").read_text()
    png = Image.open(downloaded(page, "PNG")).convert("RGB")
    assert png.width > 2000 and png.getpixel((2, 2)) == (255, 255, 255)
    assert (29, 39, 51) in {colour for _, colour in png.getcolors(2**24)}

    part(page, "4-4 7-7").click()
    expect(selected).to_have_text(["he", "his"])
    settle(page)
    part(page, "0-0").press("ArrowRight")
    page.keyboard.press("Enter")
    expect(selected).to_have_text(["Karl"])
    settle(page)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Shift+Enter")
    expect(selected).to_have_text(["Karl", "he"])
    expect(part(page, "2-2 4-4")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".picture [tabindex='0']")).to_have_count(1)


def test_the_network_opens_what_is_clicked_and_relaxation_plays(van):
    page, selected = van, van.locator(".mention.selected")

    def spot(node):
        """Where the node comes to rest."""
        script = "({network}, id) => network.canvasToDOM(network.getPosition(id))"
        return steady(page, lambda: page.locator(".canvas").evaluate(script, node))

    press(page, "Whole text")
    stand_ins = page.locator(".network button")
    expect(stand_ins).to_have_count(4)
    assert ">Karl</text>" in downloaded(page, "SVG").read_text()
    apart = spot("dot 0-0")
    press(page, "Before", "radio")
    expect(stand_ins).to_have_count(1)
    assert abs(spot("dot 0-0")["x"] - apart["x"]) > 100
    page.evaluate(Axe().axe_script)
    found = page.locator(".network").evaluate("e => axe.run(e).then(found => found.violations)")
    assert found == []
    press(page, "After", "radio")
    expect(stand_ins).to_have_count(4)
    page.locator(".canvas").click(position=spot("entity 1"))
    expect(selected).to_have_text(["he"])
    expect(part(page, "4-4")).to_be_visible()
    settle(page)
    press(page, "Whole text")
    page.get_by_role("button", name="A cut link").press("Enter")
    expect(selected).to_have_text(["Tom", "he"])
    settle(page)

    press(page, "Relaxation", "radio")
    press(page, "Iterations")
    expect(page.locator(".player output")).to_contain_text("Iteration 0 of")
    assert page.locator(".picture").evaluate(FAULTS) == []
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".player output")).to_have_text("The result")
    expect(part(page, "2-2 4-4")).to_contain_text("cut 0.60")


def test_no_label_overlaps_or_is_cut_off(browser, shared_data):
    size = len(AWKWARD)
    awkward = from_json(
        {"sentences": [AWKWARD], "mentions": [[n, n] for n in range(size)]},
        scores=[[i, j, 0.99 - 0.05 * (j - i)] for j in range(size) for i in range(j)],
        cannot_link=[[0, 7], [1, 2], [2, 5], [3, 4], [5, 6]],
    )
    (story,) = read(shared_data / "litbank/dev/2814_dubliners_brat.conll")
    runs = run(awkward, rules="none"), run(story, model="fiction-light")
    svgs = [svg for done in runs for stages in islice(figures_of(done), 12) for svg in stages]
    page = new_page(browser)
    assert len(svgs) > 30 and not any(faults_of(page, svgs))
    too_large = svgs[-1].replace('font-size="13"', 'font-size="60"')
    kinds = {fault.split(":")[0] for fault in faults_of(page, [too_large])[0]}
    assert kinds == {"overlap", "cut off"}
    page.context.close()
