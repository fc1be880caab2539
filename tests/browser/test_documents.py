"""People's own files in the Library: a folder in, one job for all, and the resolved text out."""

import zipfile

from coref_core.workspace import Workspace
from harness.browser import FIRST_VIEW_MS, expect, new_page, server, settle
from harness.saved_files import INTERVIEWS, docx, pdf, word_paragraphs

NOTES = 12


def test_a_folder_is_resolved_in_one_job_that_stops_and_goes_on(browser, tmp_path):
    note = "Maria runs bakery number {}. She loves it.".format
    files = {f"note{n:02}.docx": docx(word_paragraphs(*[note(n)] * 8)) for n in range(NOTES)}
    files |= {"talk.vtt": INTERVIEWS["teams.vtt"], "scan.pdf": pdf([[]]), "photo.jpg": b"x"}
    (folder := tmp_path / "study").mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    with server(tmp_path) as url:
        page = new_page(browser)
        page.goto(f"{url}/Library")
        page.locator("[class*=st-key-folder_] input[type=file]").set_input_files(folder)
        imported = page.locator(".st-key-imported")
        expect(imported).to_contain_text("Imported 13 documents", timeout=FIRST_VIEW_MS)
        expect(imported).to_contain_text("may be a scan")
        expect(imported).to_contain_text("study/photo.jpg")

        job = page.locator(".st-key-resolving")
        page.get_by_role("button", name="Resolve all 13").click()
        expect(job).to_contain_text("of 13", timeout=FIRST_VIEW_MS)
        job.get_by_role("button", name="Stop").click()
        expect(job).to_contain_text("to go", timeout=FIRST_VIEW_MS)
        settle(page)
        page.get_by_role("button", name="Resolve all 13").click()
        expect(job).not_to_contain_text("to go", timeout=FIRST_VIEW_MS)
        expect(job).to_contain_text("Resolved ", timeout=FIRST_VIEW_MS)
        settle(page)
        page.get_by_role("button", name="Resolve all 13").click()
        expect(job).to_contain_text("already: 13", timeout=FIRST_VIEW_MS)
        entries = Workspace(tmp_path / "workspace").entries()
        assert [entry.name for entry in entries] == ["imported", "resolved"] * 13

        page.get_by_role("button", name="Export all 13").click()
        page.get_by_text("resolved text", exact=True).click()
        expect(page.get_by_text("13 documents as resolved text")).to_be_visible(timeout=60_000)
        with page.expect_download() as download:
            page.locator(".st-key-download_export button").click()
        with zipfile.ZipFile(download.value.path()) as archive:
            assert "number 3. Maria loves" in archive.read("note03.resolved.txt").decode()

        talk = next(e for e in entries if (e.document_name, e.name) == ("talk", "resolved"))
        page.goto(f"{url}/Entities?document={talk.id}")
        with page.expect_download() as download:
            page.get_by_role("button", name="Table of mentions").click()
        assert "00:00:02.000,00:00:02.900" in download.value.path().read_text("utf-8-sig")
        with page.expect_download() as download:
            page.get_by_role("button", name="Resolved text").click()
        assert "aunt kept bees" in download.value.path().read_text("utf-8")
        page.context.close()
