"""Kill the real server at 50 random moments during edits: python -m benchmarks.kills"""

import os
import random
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from coref_core.workspace import Workspace
from harness.browser import chromium, new_page, server, wait_until_saved

KILLS = 50
# Flags the current mention on and off, a key every 15 ms, until the page is closed.
_TYPE = """page => setInterval(() => page.dispatchEvent(
    new KeyboardEvent("keydown", { key: "f", bubbles: true })), 15)"""
_ACKNOWLEDGED = """page => {
    const { tab, serial, pending } = page.getRootNode().querySelector(".root").editor.link;
    return [tab, serial - pending.length, pending.length];
}"""


def main() -> None:
    moments, acknowledged, lost, damaged, mid_edit = random.Random(0), 0, 0, 0, 0
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        workspace = Workspace(folder / "workspace")
        # Not English and without the encoder, so that no model has to load fifty times.
        os.environ["COREFSCOPE_ENCODER"] = "none"
        (source,) = workspace.add(
            "a.jsonl", '{"sentences": [["Он"]], "clusters": [[[0, 0]]]}'.encode()
        )
        layer = workspace.start_layer(source, workspace.imported(source), mode="manual")
        page = new_page(browser)
        for _ in range(KILLS):
            with server(folder) as url:
                page.goto(f"{url}/Annotate?document={layer}")
                wait_until_saved(page)
                page.locator(".page").evaluate(_TYPE)
                page.wait_for_timeout(moments.uniform(200, 700))
            page.wait_for_timeout(100)
            client, seen, waiting = page.locator(".page").evaluate(_ACKNOWLEDGED)
            saved = {edit.origin for edit in workspace.edits.history(layer)}
            lost += sum(f"{client} {seq}" not in saved for seq in range(1, seen + 1))
            acknowledged, mid_edit = acknowledged + seen, mid_edit + bool(waiting)
            with closing(sqlite3.connect(workspace.folder / "workspace.sqlite")) as database:
                damaged += database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]
            context = page.context
            page.close()
            page = context.new_page()
    print(f"{KILLS} kills, {mid_edit} with edits under way. Of {acknowledged} acknowledged edits, ")
    print(f"{lost} were lost. The file was damaged {damaged} times.")
    raise SystemExit(bool(lost or damaged))


if __name__ == "__main__":
    main()
