"""Plug-ins and a ranker's scores in the app."""

import json

from coref_core.workspace import Workspace
from harness.browser import FIRST_VIEW_MS, choose, expect, new_page, server, settle, unfold
from harness.plugins import ROOMS, write_examples

SCORER = """
from itertools import pairwise
from coref_core import plugins

plugins.scorer("chain")(lambda document: [(a, b, 0.9) for a, b in pairwise(document.mentions)])
"""


def test_plugins_are_in_the_app_and_their_settings_outlast_them(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_ENCODER", "none")
    write_examples(tmp_path)
    (tmp_path / "chain.py").write_text(SCORER)
    ranked = ROOMS | {"scores": [[0, 1, 2.5], [0, 2, 1], [1, 2, 6]], "score_kind": "ranking"}
    (tmp_path / "rooms.jsonl").write_text(json.dumps(ranked))
    flags = [f"--plugin={name}.py" for name in ("numbers_differ", "easy_first", "chain")]

    def opened(url):
        page = new_page(browser)
        page.goto(url)
        page.locator(".mention.selected").first.wait_for(timeout=FIRST_VIEW_MS)
        settle(page)
        return page

    with server(tmp_path, "rooms.jsonl", *flags) as url:
        page = opened(url)
        expect(page.locator(".st-key-row_of_rule_numbers-differ")).to_be_visible()
        page.get_by_role("tab", name="Conflicts").click()
        expect(page.get_by_text("have different numbers").first).to_be_visible()
        unfold(page, "Why the pair scores")
        expect(page.get_by_text("The file rates the pair +2.50")).to_be_visible()
        page.locator(".mention", has_text="It").first.click()
        expect(page.locator("table.ranking")).to_contain_text("1.00")
        page.get_by_role("tab", name="Weights").click()
        page.get_by_text("With the solver's weights").click()
        expect(page.get_by_text("A weight is the ranker's logit")).to_be_visible()
        choose(page, "Solver", "easy-first")
        settle(page)
        choose(page, "Start from", "Detected mentions")
        settle(page)
        choose(page, "Model", "chain")
        expect(page.get_by_text("model: auto → chain")).to_be_visible()
        page.context.close()
    with server(tmp_path, "rooms.jsonl") as url:
        page = opened(url)
        expect(page.get_by_text("not used: the solver easy-first, the model chain")).to_be_visible()
        page.context.close()
    kept = json.loads(Workspace(tmp_path / "workspace").preferences.text())
    assert (kept["solver"], kept["model"]) == ("easy-first", "chain")
    assert "Traceback" not in (tmp_path / "server.log").read_text()
