import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import Error as PlaywrightError

from coref_core import read
from coref_core.formats import WRITABLE, to_bytes
from coref_core.workspace import Workspace, team
from coref_ui.paths import SITE
from harness.browser import (
    COMMAND,
    choose,
    expect,
    file_input,
    free_port,
    new_page,
    open_add_menu,
    pick,
    server,
    settle,
    upload,
    wait_until_saved,
)
from harness.helpers import marked

PAGES = [page.stem.partition("_")[2] for page in SITE.glob("pages/*.py")]
GOLD = marked("[Quilla|a] met [Zora|b]. [She|a] waved, and [she|a] left.", "visit")


def visit(browser, url):
    page = new_page(browser)
    page.goto(url)
    return page


def sign_in(browser, url, secret):
    page = visit(browser, url)
    settle(page)
    page.get_by_role("textbox", name="Your secret").fill(secret)
    page.get_by_role("button", name="Sign in").click()
    return page


def choose_all(page, label, *options):
    for option in options:
        pick(page.get_by_role("combobox", name=label), re.compile(option))


def move(page, mention, entity):
    page.locator(".mention", has_text=mention).first.click()
    expect(page.locator(".candidates [data-rank]").first).to_be_visible()
    page.locator(".candidates [data-rank]", has_text=entity).click()
    wait_until_saved(page)


def received(page, address, shown):
    """Everything that the server sends for a page."""
    frames = []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda data: frames.append(data))
    )
    page.goto(address)
    expect(page.get_by_text(shown).first).to_be_visible()
    settle(page)
    assert frames
    return b"".join(frames)


@pytest.fixture
def shared(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_ENCODER", "none")
    folder = tmp_path / "workspace"
    secrets = {name: team.add(folder, name, lead=name == "lead") for name in ("ann", "ben", "lead")}
    Workspace(folder).add("visit.conllu", to_bytes([GOLD], WRITABLE["conllu"])[0], layer="gold")
    with server(tmp_path, "--allow-host", "team.test") as url:
        yield url, secrets, folder
    assert "Traceback" not in (tmp_path / "server.log").read_text()


def test_two_annotators_and_a_lead_make_one_file(browser, shared, tmp_path):
    url, secrets, folder = shared
    lead = sign_in(browser, f"{url}/Agreement", secrets["lead"])
    lead.get_by_role("radio", name="Team").click()
    choose_all(lead, "Documents", "visit")
    choose_all(lead, "Annotators", "ann", "ben")
    lead.get_by_text("The file's mentions").click()
    settle(lead)
    lead.get_by_role("button", name="Assign").click()
    expect(lead.get_by_text("Made 2 assignments")).to_be_visible()

    for name, antecedent in (("ann", "Quilla"), ("ben", "Zora")):
        page = sign_in(browser, f"{url}/Annotate", secrets[name])
        wait_until_saved(page, timeout=90_000)
        move(page, "She", antecedent)
        page.keyboard.press("Escape")
        page.locator(".mention").last.click()
        page.locator(".candidates [data-rank]", has_text=antecedent).click()
        wait_until_saved(page)
        page.context.close()
    before = [Workspace(folder).edits.history(id) for id in (2, 3)]

    lead.reload()
    lead.get_by_role("radio", name="Measure").click()
    expect(lead.locator(".figures")).to_contain_text("1 of 4 mentions differ")
    lead.get_by_role("button", name="Adjudicate").click()
    expect(lead.get_by_text("Which entity is “She”?")).to_be_visible()
    key = lead.locator(".choice", has_text="ben").locator("kbd").inner_text()
    settle(lead)
    lead.keyboard.type(f"{key}zy")
    expect(lead.locator(".news")).to_contain_text("Redone: settled the entity of “She”")
    expect(lead.locator(".figures")).to_contain_text("0 open")
    lead.get_by_role("button", name="Export").click()
    settle(lead)
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Download").click()
    expected = marked("[Quilla|a] met [Zora|b]. [She|b] waved, and [she|b] left.")
    assert read(download.value.path())[0].entities == expected.entities
    assert [Workspace(folder).edits.history(id) for id in (2, 3)] == before
    lead.context.close()


def test_no_page_shows_data_to_the_wrong_person(browser, shared):
    url, secrets, folder = shared
    Workspace(folder).start_layer(1, GOLD, mode="manual", name="ann", member=1)
    ann, ben = (sign_in(browser, f"{url}/Annotate", secrets[name]) for name in ("ann", "ben"))
    expect(ben.get_by_text("No document has been assigned")).to_be_visible()
    wait_until_saved(ann, timeout=90_000)
    assert b"Quilla" in received(ann, f"{url}/Inspect?document=2", "Quilla")
    ann.get_by_role("link", name="Annotate").click()
    wait_until_saved(ann)

    settle(ann)
    accept = ann.get_by_role("button", name="Accept").element_handle()
    team.revoke(folder, "ann")
    accept.evaluate("button => button.click()")
    expect(ann.get_by_text("Sign in to Corefscope")).to_be_visible()
    assert Workspace(folder).entry(2).revision == 0
    stranger = sign_in(browser, url, secrets["ann"])
    expect(stranger.get_by_role("alert")).to_contain_text("revoked")
    for name in PAGES:
        for page, shown in ((stranger, "Sign in to"), (ann, "Sign in to"), (ben, "Sign out")):
            sent = received(page, f"{url}/{name}?document=2&adjudication=2", shown)
            assert b"Quilla" not in sent
            assert b"visit \xc2\xb7" not in sent
    ben.get_by_role("button", name="Sign out").click()
    expect(ben.get_by_text("Sign in to Corefscope")).to_be_visible()
    for page in (ann, ben, stranger):
        page.context.close()


def test_settings_belong_to_the_member_not_to_the_browser(browser, shared):
    url, secrets, _ = shared
    page = sign_in(browser, f"{url}/Inspect?document=umbrella", secrets["ann"])
    choose(page, "Solver", "closure")
    expect(page.locator(".facts")).to_contain_text("closure")
    for name, own in (("ben", "ilp"), ("ann", "closure")):
        page.get_by_role("button", name="Sign out").click()
        settle(page)
        page.get_by_role("textbox", name="Your secret").fill(secrets[name])
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator(".facts")).to_contain_text(own)
        expect(page.get_by_role("radio", name=re.compile(own, re.I))).to_be_checked()
        settle(page)
    page.reload()
    expect(page.get_by_role("radio", name="closure")).to_be_checked()
    page.context.close()


RECORD_SOCKET = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  const copy = message.slice();
  window.lastMessage = { answers: 0, repeat: () => send.call(this, copy) };
  this.addEventListener("message", () => lastMessage.answers++);
  send.call(this, message);
};"""


def test_a_late_message_from_the_editor_leaves_the_next_page_alone(browser, shared):
    """An answer would be drawn into a layout that is gone, and that blanks the page."""
    url, secrets, folder = shared
    Workspace(folder).start_layer(1, GOLD, mode="manual", name="ann", member=1)
    ann = sign_in(browser, f"{url}/Annotate", secrets["ann"])
    wait_until_saved(ann, timeout=90_000)
    ann.evaluate(f"() => {{ {RECORD_SOCKET} }}")
    ann.get_by_role("button", name="Accept").click()
    wait_until_saved(ann)
    settle(ann)
    from_editor = ann.evaluate_handle("lastMessage")
    ann.get_by_role("button", name="Sign out").click()
    expect(ann.get_by_text("Sign in to Corefscope")).to_be_visible()
    settle(ann)
    before = ann.evaluate("lastMessage.answers")
    from_editor.evaluate("message => message.repeat()")
    ann.wait_for_timeout(1500)
    assert ann.evaluate("lastMessage.answers") == before > 0
    assert ann.get_by_text("Sign in to Corefscope").is_visible()
    ann.context.close()


def test_a_member_who_is_revoked_while_a_page_loads_is_asked_to_sign_in(browser, shared):
    url, secrets, folder = shared
    Workspace(folder).start_layer(1, GOLD, mode="manual", name="ann", member=1)
    ann = sign_in(browser, f"{url}/Annotate", secrets["ann"])
    # The sidebar is there while a fresh server is still loading the parser.
    expect(ann.get_by_text("Model, solver and rules")).to_be_visible()
    team.revoke(folder, "ann")
    with suppress(PlaywrightError):  # If the page was ready first, it takes an edit to notice.
        ann.get_by_role("button", name="Accept").click(timeout=3000)
    expect(ann.get_by_text("Sign in to Corefscope")).to_be_visible()
    ann.context.close()


@contextmanager
def plain_streamlit(folder, **variables):
    """As a hosting service starts it."""
    port = free_port()
    command = [COMMAND.with_name("streamlit"), "run", SITE / "app.py", f"--server.port={port}"]
    variables |= {"COREFSCOPE_WORKSPACE": str(folder), "TMPDIR": str(folder)}
    process = subprocess.Popen([*command, "--server.headless=true"], env=os.environ | variables)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def test_demo_visitors_see_neither_each_other_nor_the_host(browser, tmp_path):
    Workspace(tmp_path).add("hosts.txt", b"Quilla is the host.")
    with plain_streamlit(tmp_path, COREFSCOPE_DEMO="1") as url:
        first, second = visit(browser, url), new_page(browser)
        first.locator(".mention").first.wait_for(timeout=90_000)
        settle(first)
        # Streamlit's own line names a size that the demo refuses.
        open_add_menu(first)
        limit = first.get_by_test_id("stFileUploaderDropzoneInstructions").last
        assert "400 kB" in limit.evaluate("e => getComputedStyle(e, '::after').content")
        file_input(first).set_input_files(
            {"name": "diary.txt", "mimeType": "text/plain", "buffer": b"Zora hid her diary."}
        )
        expect(first.locator(".mention").first).to_have_text("Zora")
        choose(first, "Solver", "closure")
        expect(first.locator(".facts")).to_contain_text("closure")
        assert b"Zora" in received(first, first.url, "Zora")
        expect(first.locator(".facts")).to_contain_text("closure")
        assert b"Reset to defaults" not in received(second, f"{url}/Inspect", "Default settings")
        for name in PAGES:
            sent = received(second, f"{url}/{name}?document=1", "your work is not kept")
            assert not any(word in sent for word in (b"Zora", b"diary", b"Quilla", b"a model file"))
        settle(first)
        upload(first, {"name": "long.txt", "mimeType": "text/plain", "buffer": b"word " * 4000})
        expect(first.get_by_role("alert")).to_contain_text("this demo takes 3,000")
        first.get_by_role("link", name="Library").click()
        expect(first.get_by_text("0 of 1 document")).to_be_visible()
        expect(first.get_by_text("Train")).to_have_count(0)
        first.get_by_role("link", name="Agreement").click()
        first.get_by_role("button", name="Try it").click()
        expect(first.locator(".findings").first).to_contain_text("fiction-light")
        for page in (first, second):
            page.context.close()


def test_a_server_that_was_opened_up_by_hand_shows_nothing(browser, tmp_path):
    Workspace(tmp_path).add("hosts.txt", b"Quilla is the host.")
    with plain_streamlit(tmp_path, STREAMLIT_SERVER_ALLOWED_HOSTS="*") as url:
        page = new_page(browser)
        for name in PAGES:
            assert b"hosts" not in received(page, f"{url}/{name}?document=1", "not set up to be")
        page.context.close()
