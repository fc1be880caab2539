import json
import re
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

from coref_core import read
from coref_ui.paths import SITE
from harness.browser import (
    choose,
    new_page,
    open_add_menu,
    server,
    settle,
    switch_rule,
    upload,
)

UMBRELLA = "Sample: Four mentions with their own scores"


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def selected(page):
    return page.locator(".mention.selected")


def partition(page):
    return page.locator(".mention").evaluate_all("spans => spans.map(span => span.dataset.number)")


def figures(page):
    return page.locator(".figures")


def in_graph(page, script, argument=None):
    return page.locator(".canvas").evaluate(
        f"(canvas, given) => {{ const root = canvas.parentNode; {script} }}", argument
    )


def click_graph(page, *ids):
    """On a node, or halfway along the edge between two."""
    expect(page.locator(".legend")).to_contain_text("forbidden")
    page.wait_for_timeout(500)
    script = """const {network} = root;
        const edge = network.body.edges[given.join(" ")];
        const point = edge ? edge.edgeType.getPoint(0.5) : network.getPosition(given[0]);
        return network.canvasToDOM(point);"""
    page.locator(".canvas").click(position=in_graph(page, script, ids))


def open_umbrella(page):
    choose(page, "Document", UMBRELLA)
    expect(selected(page)).to_have_text(["A neighbour", "him"])


def test_a_litbank_document_from_upload_to_graph(page, shared_data):
    upload(page, shared_data / "litbank/dev/2814_dubliners_brat.conll")
    expect(page.locator(".mention")).to_have_count(333)
    choose(page, "Model", "fiction")
    expect(page.locator(".news")).to_contain_text("model: general → fiction")
    expect(figures(page)).to_contain_text(re.compile(r"[1-9][\d,]* → 0 violations"))
    tab(page, "Violations")
    expect(page.locator(".violation").first).to_contain_text(
        re.compile("(direct|transitive).*Sentence")
    )

    settle(page)
    with_rule = partition(page)
    switch_rule(page, "clause")
    expect(page.locator(".news")).to_contain_text(
        re.compile(r"clause: hard → off\. \d+ mentions? moved.* Reran the solver in")
    )
    assert partition(page) != with_rule
    switch_rule(page, "clause")
    expect(page.locator(".news")).to_contain_text("clause: off → hard")
    settle(page)
    assert partition(page) == with_rule

    tab(page, "Graph")
    expect(page.locator(".legend")).to_contain_text("kept")
    node = in_graph(
        page,
        "const selected = root.network.getSelectedNodes();"
        "return root.nodes.getIds().find(id => /^\\d/.test(id) && !selected.includes(id));",
    )
    click_graph(page, node)
    expect(selected(page)).to_have_attribute("data-id", node)
    expect(page).to_have_url(re.compile(f"mention={node}$"))


@pytest.mark.parametrize(
    "path", ["", *(page.stem.partition("_")[2] for page in SITE.glob("pages/*.py"))]
)
def test_each_page_opens_as_the_first_url_of_a_fresh_server(browser, tmp_path, path, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_ENCODER", "none")
    with server(tmp_path) as url:
        page = new_page(browser)
        page.goto(f"{url}/{path}?document=umbrella&mention=10-10")
        if path in ("", "Inspect"):
            expect(selected(page)).to_have_text("his")
            expect(figures(page)).to_contain_text("1 → 0 violations")
        else:
            expected = {
                "Annotate": "Your edits to “umbrella”",
                "Entities": "Start correcting",
                "Library": "no documents yet",
                "Errors": "What each kind of error costs",
                "Agreement": "two or more annotations",
                "Learn": "Make your prediction",
            }
            expect(page.get_by_text(expected[path])).to_be_visible()
        page.context.close()


def test_the_server_listens_on_loopback_only(served):
    port = int(served[0].rpartition(":")[2])
    # Linux answers on all of 127.0.0.0/8 for a server that binds every interface.
    with pytest.raises(OSError):
        socket.create_connection(("127.0.0.2", port), timeout=2)


def test_the_selection_follows_between_text_graph_and_tables(page):
    open_umbrella(page)
    page.locator(".mention", has_text="Ned").click()
    expect(page.locator(".caption")).to_contain_text("shares its entity with 1 other")
    assert in_graph(page, "return root.network.getSelectedNodes();") == ["0-0"]
    click_graph(page, "9-9", "10-10")
    expect(selected(page)).to_have_text(["him", "his"])

    tab(page, "Weights")
    page.get_by_text("Only the selection's pairs").click()
    expect(page.locator("[role=grid] [role=row]")).to_have_count(7)
    expect(page.locator("[role=grid] tr[aria-selected=true]")).to_contain_text("3 · him4 · his")
    page.locator("[data-testid=stDataFrame]").click(position={"x": 90, "y": 50})
    expect(selected(page)).to_have_text(["Ned", "him"])

    page.get_by_role("radio", name="Heat map").click()
    page.locator(
        '.mark-rect path[aria-label*="Antecedent: 2 · A neighbour; Mention: 4 · his"]'
    ).click()
    expect(selected(page)).to_have_text(["A neighbour", "his"])


def test_why_for_a_mention_and_a_pair(page):
    open_umbrella(page)
    tab(page, "Why")
    page.locator(".mention", has_text="his").click()
    expect(page.locator(".ranking .number")).to_have_text(["0.78", "0.61", "0.35"])
    page.locator(".mention", has_text="him").click(modifiers=["Shift"])
    expect(page.locator(".st-key-why")).to_contain_text("against the rule clause")
    expect(page.locator(".st-key-what_if")).to_contain_text(
        "1 mention would move: his2. The objective loses 0.17."
    )


def test_a_pinned_run_is_compared_with_the_next(page):
    open_umbrella(page)
    tab(page, "Before/after")
    expect(page.locator(".sides.split .entity")).to_have_count(3)
    expect(page.locator(".scores tr").last).to_contain_text("After: ilp100.0")
    page.get_by_role("button", name="Pin this run").click()
    expect(page.locator(".titles")).to_contain_text("The pinned run")
    choose(page, "Solver", "closure")
    expect(page.get_by_text("Since the pin: solver: ilp → closure.")).to_be_visible()
    expect(page.locator(".sides.merged .entity")).to_have_count(3)


def test_relaxation_plays_back(page):
    open_umbrella(page)
    choose(page, "Solver", "relax")
    tab(page, "Relaxation")
    weights = page.locator(".labels .value")
    expect(weights.first).to_have_text(re.compile(r"0\.9\d\d"))
    page.get_by_label("Iteration", exact=True).fill("0")
    expect(weights).to_have_text(["0.333"] * 3 + ["0.000"])
    page.get_by_role("button", name="Play").click()
    expect(weights.first).to_have_text(re.compile(r"0\.9\d\d"))


def download(page, label):
    with page.expect_download() as pending:
        page.get_by_role("button", name=label).click()
    return Path(pending.value.path())


def begin_a_rule(page, feature):
    tab(page, "Rules")
    page.get_by_role("radio", name="Your own rules").click()
    page.get_by_role("combobox", name="A new rule looks at").fill(feature)
    page.get_by_role("option", name=re.compile(f"^{feature}:")).click()
    page.keyboard.press("Escape")


def test_a_rule_of_ones_own_and_the_downloads(page):
    open_umbrella(page)
    begin_a_rule(page, "I_INDEF_NP")
    choose(page, "Value of I_INDEF_NP", "yes")
    page.get_by_role("button", name="Add the rule").click()
    expect(
        page.get_by_text("pairs with I_INDEF_NP = yes never corefer. Here that is 2 pairs.")
    ).to_be_visible()

    page.get_by_role("button", name="Download").click()
    assert read(download(page, "The result"))[0].entities == [
        ["Ned", "him", "his"],
        ["A neighbour"],
    ]
    settings = download(page, "The settings").read_bytes()
    assert (
        json.loads(download(page, "The report").read_text())["documents"][0]["violations_before"]
        == 2
    )
    assert "apart_1_3" in download(page, "The textbook ILP").read_text()

    page.keyboard.press("Escape")
    page.get_by_role("button", name="Reset to defaults").click()
    expect(figures(page)).to_contain_text("1 → 0 violations")
    page.get_by_text("More options").click()
    settings = (
        settings.replace(b'solver = "ilp"', b'solver = "relax"')
        + b"\n[options]\nthreshold = 0.55\n"
    )
    page.locator("[class*=st-key-settings_file] input").set_input_files(
        {"name": "s.toml", "mimeType": "text/plain", "buffer": settings}
    )
    expect(page.locator(".news")).to_contain_text(
        "solver: ilp → relax; threshold: 0.5 → 0.55; your rules: none → my rule 1"
    )


def test_a_learned_rule_is_found_and_switched_off(page):
    choose(page, "Model", "general-rules")
    tab(page, "Rules")
    count = page.get_by_text(re.compile(r"\d+ of \d+ rules"))
    everything = count.inner_text()
    page.get_by_placeholder("Search").fill("J_TYPE = pronoun")
    page.keyboard.press("Enter")
    expect(count).not_to_have_text(everything)
    page.wait_for_timeout(500)
    grid = page.locator("[data-testid=stDataFrame]").first.bounding_box()
    page.mouse.click(grid["x"] + 28, grid["y"] + 70, delay=100)
    expect(page.locator(".news")).to_contain_text(
        re.compile("learned rules changed: 0 → 1.*Reran the pair scores")
    )
    page.get_by_role("button", name="Reset 1 changed").click()
    expect(page.locator(".news")).to_contain_text("learned rules changed: 1 → 0")


def test_why_and_weights_follow_a_soft_rule_of_ones_own(page):
    open_umbrella(page)
    before = partition(page)
    begin_a_rule(page, "DIST_MEN")
    choose(page, "Such pairs", "get a weight")
    for name, value in (("Value of DIST_MEN", "1"), ("Weight", "0.1")):
        settle(page)
        page.get_by_role("spinbutton", name=name).fill(value)
        page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("button", name="Add the rule").click()
    expect(page.locator(".news")).to_contain_text("my rule 1. The partition is the same.")
    assert partition(page) == before

    tab(page, "Why")
    page.locator(".mention", has_text="him").click()
    page.locator(".mention", has_text="his").click(modifiers=["Shift"])
    expect(page.locator(".st-key-why")).to_contain_text(
        "0.61 (weight +0.11). The soft rule “my rule 1” adds +0.10. That makes its score 0.71 "
        "(weight +0.21), above the threshold of 0.50, so it is a link. The solver ilp counts +0.71"
    )
    expect(page.locator(".st-key-what_if")).to_contain_text("The objective loses 0.07.")
    tab(page, "Weights")
    expect(page.locator("[role=grid] tr[aria-selected=true]")).to_contain_text(
        re.compile(r"4 · his.*0\.71.*0\.2.*0\.1.*0\.71.*cut")
    )


def test_pasted_markup_stays_text_everywhere(page):
    markup = (
        "<img src=http://127.0.0.1:9/a onerror=alert(1)> ![x](http://127.0.0.1:9/b) **bold** $x$"
    )
    open_add_menu(page)
    page.get_by_label("Or paste a text").fill(f"{markup} Mary sold her a car. She liked it.")
    page.get_by_role("button", name="Open it").click()
    expect(page.locator(".page")).to_contain_text(markup)
    words = markup.split()
    record = {
        "doc_key": markup,
        "sentences": [words],
        "mentions": [[0, 2], [3, 3], [4, 5]],
        "scores": [[0, 2, 0.9], [1, 2, 0.8]],
        "cannot_link": [[0, 1]],
    }
    upload(
        page,
        {"name": "<b>**x**.jsonl", "mimeType": "text/plain", "buffer": json.dumps(record).encode()},
    )
    expect(page.locator(".page")).to_have_text(markup)
    for name in ("Violations", "Before/after", "Why"):
        tab(page, name)
        expect(page.get_by_role("tabpanel", name=name)).to_contain_text("<img src=")
        expect(page.locator("[data-testid=stMain] :is(img, .katex, strong)")).to_have_count(0)


def test_bad_files_are_named_and_the_good_ones_kept(page):
    contents = {
        "empty.txt": b"",
        "photo.txt": b"\x89PNG\0\0\0\r",
        "open.conll": b"#begin document (x)\nx 0 0 Hi (1\n",
        "two.jsonl": b'{"doc_key": "first", "sentences": [["Go"]]}\n'
        b'{"doc_key": "second", "sentences": [["She", "left"]]}',
    }
    upload(
        page,
        [
            {"name": name, "mimeType": "text/plain", "buffer": data}
            for name, data in contents.items()
        ],
    )
    expect(page.get_by_role("alert")).to_contain_text(
        ["empty.txt: the file is empty", "binary", "line 2: unbalanced"]
    )
    expect(page.get_by_text("No mentions here")).to_be_visible()
    choose(page, "Document", "second")
    expect(page.locator(".mention")).to_have_text(["She"])
    page.reload()
    expect(page.locator(".mention")).to_have_text(["She"])


def test_long_work_shows_progress_and_can_be_stopped(page, shared_data):
    upload(page, shared_data / "books/105_persuasion.txt")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Start again")).to_be_visible()
    expect(page.locator(".page")).to_contain_text("Kellynch")


def test_an_upload_opens_although_the_user_clicks_on_meanwhile(page):
    records = [{"doc_key": f"n{n}", "sentences": [[f"Hurried{n}"]] * 3000} for n in range(60)]
    records[0]["sentences"][1:] = []
    content = "\n".join(map(json.dumps, records)).encode()
    with page.expect_response(re.compile("upload_file")):
        upload(page, {"name": "many.jsonl", "mimeType": "text/plain", "buffer": content})
    page.wait_for_timeout(100)
    tab(page, "Violations")
    expect(page.locator(".page")).to_have_text("Hurried0")
