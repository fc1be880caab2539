"""Opening the app, and opening texts in it."""

import json
import re
import socket

import pytest

from coref_ui.paths import SITE
from harness.browser import (
    choose,
    expect,
    new_page,
    server,
    upload,
)
from harness.inspecting import (
    headline,
    selected,
    tab,
)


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
            expect(headline(page)).to_contain_text("break 1 rule")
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


def test_the_last_documents_counts_and_corrections_go_while_a_new_one_is_resolved(
    page, shared_data
):
    counts, corrections = page.locator(".cs-count:visible"), page.get_by_text("Your corrections")
    expect(counts).not_to_have_count(0)
    upload(page, shared_data / "books/105_persuasion.txt")
    expect(page.locator(".st-key-waiting_text .page")).to_contain_text("Kellynch")
    assert not counts.count()
    assert not corrections.is_visible()
    page.get_by_role("button", name="Stop").click()
    expect(corrections).to_be_visible()


def test_an_upload_opens_although_the_user_clicks_on_meanwhile(page):
    records = [{"doc_key": f"n{n}", "sentences": [[f"Hurried{n}"]] * 3000} for n in range(60)]
    records[0]["sentences"][1:] = []
    content = "\n".join(map(json.dumps, records)).encode()
    with page.expect_response(re.compile("upload_file")):
        upload(page, {"name": "many.jsonl", "mimeType": "text/plain", "buffer": content})
    page.wait_for_timeout(100)
    tab(page, "Conflicts")
    expect(page.locator(".page")).to_have_text("Hurried0")
