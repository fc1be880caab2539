"""The tutorial can be followed as it is written."""

from coref_core import read
from harness.browser import new_page, server
from harness.tutorial import block, follow


def test_the_tutorial_ends_in_the_file_that_it_shows(browser, tmp_path):
    page = new_page(browser)
    with server(tmp_path) as url:
        file = follow(page, url).rename(tmp_path / "ferry.conllu")
        page.context.close()
    (document,) = read(file)
    assert sorted(map(len, document.entities)) == [2, 3, 3, 7]
    rows = [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()]
    shown = [line.split() for line in block("conllu").splitlines()]
    assert all(row in [[*own[:2], own[-1]] for own in rows] for row in shown)
