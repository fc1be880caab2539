"""A document's language: told from its text, overridden in the sidebar, and kept on every page."""

from coref_core.workspace import Workspace
from harness.browser import FIRST_VIEW_MS, expect, new_page, pick, server, settle

# It brings its scores, so that no model has to load.
TEXT = """{"doc_key": "conte", "mentions": [[0, 0], [6, 6]], "scores": [[0, 1, 0.9]],
"sentences": [["Il", "ouvre", "la", "porte", "et", "puis", "elle", "entre", "."]]}"""


def test_a_given_language_changes_the_rules_and_is_kept(browser, tmp_path):
    (layer,) = Workspace(tmp_path / "workspace").add("conte.json", TEXT.encode())
    with server(tmp_path) as url:
        page = new_page(browser)
        page.goto(f"{url}/Inspect?document={layer}")
        sidebar = page.get_by_test_id("stSidebar")
        gender = sidebar.locator(".st-key-row_of_rule_gender")
        expect(gender.locator(".cs-count")).to_have_text("1", timeout=FIRST_VIEW_MS)
        expect(sidebar).to_contain_text("no parser for French")
        expect(sidebar.locator(".st-key-row_of_rule_clause input")).to_be_disabled()

        box = page.get_by_role("combobox", name="Language")
        pick(box, "Polish", "Polish")
        expect(sidebar).to_contain_text("no words are declared for Polish")
        expect(gender.locator(".cs-count")).to_have_count(0)

        page.goto(f"{url}/Entities?document={layer}")
        settle(page)
        expect(box).to_have_value("Polish")
        page.context.close()
