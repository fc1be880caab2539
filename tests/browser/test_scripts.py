"""The components' JavaScript, as a browser loads it from the server."""

from coref_ui.server import scripts
from harness.browser import FIRST_VIEW_MS, expect, new_page, server


def test_under_a_base_path_every_module_loads_and_sets_no_global(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "tools/coref")
    with server(tmp_path) as root:
        page, asked = new_page(browser), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{root}/tools/coref")
        page.locator(".mention.selected").first.wait_for(timeout=FIRST_VIEW_MS)
        expect(page.get_by_text("link, with its score").first).to_be_visible()
        assert all(url.startswith((f"{root}/tools/coref", "blob:", "data:")) for url in asked)

        # A page of the same origin, in which nothing of Streamlit's or ours has run.
        page.goto(f"{root}/tools/coref/_stcore/health")
        base = f"{root}/tools/coref/"
        added = page.evaluate(
            """async (modules) => {
                const before = Object.keys(window);
                for (const module of modules) await import(module);
                return Object.keys(window).filter((name) => !before.includes(name));
            }""",
            [base + scripts.address_of(name) for name in scripts.modules()],
        )
        assert set(added) <= {"regeneratorRuntime"}  # A polyfill inside vis-network.

        current = scripts.address_of("text/text.js")
        assert page.request.get(base + current).ok
        earlier = current.replace(current.split("/")[1], "0")
        for address in (earlier, scripts.address_of("text/text.css")):
            assert page.request.get(base + address).status == 404
        page.context.close()
