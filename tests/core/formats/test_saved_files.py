"""Word, PDF, EPUB, HTML, Markdown and subtitles."""

import pytest

from coref_core import read, resolve
from coref_core.errors import CorefError
from coref_core.formats import from_bytes, limits
from coref_core.formats.io.archive import zipped
from coref_core.workspace import Workspace
from harness.saved_files import (
    INTERVIEWS,
    LINES,
    LOCKED,
    book,
    cues,
    docx,
    epub,
    pdf,
)


def text_of(data, name):
    return from_bytes(data, name)[0].text


@pytest.mark.parametrize("name", INTERVIEWS)
@pytest.mark.parametrize("has_ending", [True, False])
def test_an_interview_keeps_its_paragraphs_and_speakers(name, has_ending):
    (document,) = from_bytes(INTERVIEWS[name], name if has_ending else "download")
    assert document.text == "\n\n".join(LINES)
    speakers = [document.tokens[start].speaker for start in document.sentence_starts]
    assert speakers == ["Host", "Léa Roux", "Léa Roux", "Host"]
    assert not document.warnings


def test_markdown_stays_the_users_own_text():
    typed = "# Notes\n\n| a | b | c |\n|---|---|---|\n| 1 | 2 | 3 |\n\nSee [Léa](lea.md)."
    (document,) = from_bytes(typed.encode(), "notes.md")
    assert (document.text, document.warnings) == (typed, ())
    assert document.words[0] == "Notes" and document.words[-3:] == ("See", "Léa", ".")


def test_a_page_is_read_as_a_browser_shows_it():
    page = (
        "<h1>Bees</h1>Le<i>a</i>\n kept<sup><a href='#n1'>[1]</a></sup> them.<br>All<!-- no -->"
        " year.<ul><li>One<li>Two</ul><p hidden>No</p><pre>a\nb</pre>"
    )
    assert (
        text_of(page.encode(), "a.htm") == "Bees\n\nLea kept them.\nAll year.\n\nOne\n\nTwo\n\na\nb"
    )


def test_a_books_chapters_come_in_reading_order():
    chapters = {"z 1.xhtml": "<h1>First</h1><p>Ann left.</p>", "a.xhtml": "<p>She came back.</p>"}
    assert text_of(epub(chapters), "a.epub") == "First\n\nAnn left.\n\nShe came back."


def test_word_gives_the_text_as_revised():
    run = "<w:r><w:t>{}</w:t></w:r>".format
    body = f"<w:p>{run('Ann ')}<w:del>{run('stayed')}</w:del><w:ins>{run('left')}</w:ins></w:p>"
    assert text_of(docx(body), "a.docx") == "Ann left"


def test_no_other_file_is_read(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden words")
    entity = f'<!DOCTYPE html [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    page = f'{entity}<p>Ann &x;</p><iframe src="{secret.as_uri()}"></iframe>'
    assert "hidden" not in text_of(page.encode(), "a.html")
    with pytest.raises(CorefError, match="DOCTYPE"):
        from_bytes(docx("", **{"word/styles.xml": f"{entity}<a>&x;</a>".encode()}), "a.docx")


def test_heads_numbers_and_hyphens_do_not_break_a_pdfs_sentences():
    lines = [
        "The well-known carter drove down to the har-",
        "bour, where he had promised to wait for Mr.",
        "Quist and for the salt that came with the",
        "boat. He waited all day, as it was a well-",
        "known fact that the ferry from the Anglo-",
        "Danish company was late.",
        "Nobody came down the road that night, and so",
        "he slept.",
    ]
    assert text_of(book(lines, per_page=2), "a.pdf") == (
        "The well-known carter drove down to the harbour, where he had promised to wait for Mr. "
        "Quist and for the salt that came with the boat. He waited all day, as it was a well-known "
        "fact that the ferry from the Anglo-Danish company was late.\n\n"
        "Nobody came down the road that night, and so he slept."
    )


def test_a_pdf_keeps_its_headings_and_lines_that_recur():
    page = [("Ann rode to town and sold the mare to", 72, 700), ("Bo, who paid.", 72, 687)]
    pages = [[(f"Chapter {n}", 72, 760, 16), *page] for n in (1, 2)]
    (document,) = from_bytes(pdf([*pages, []]), "a.pdf")
    sentence = "Ann rode to town and sold the mare to Bo, who paid."
    assert document.text.split("\n\n") == ["Chapter 1", sentence, "Chapter 2", sentence]
    assert document.warnings == ("a.pdf: pages without text, which may be scans: 3.",)


def test_indented_speech_and_a_dash_at_a_lines_end():
    lines = [
        ("Ann had seen it all from the window—", 72),
        ("the cart, the mare and the salt too.", 72),
        ('"Where is he going?" she demanded.', 84),
        ('"To town, as on every market day."', 84),
    ]
    found = text_of(pdf([[(*line, 700 - 13 * at) for at, line in enumerate(lines)]]), "a.pdf")
    assert found.split("\n\n") == [lines[0][0] + lines[1][0], lines[2][0], lines[3][0]]


DRM = '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf([[], []]), "may be a scan"),
        ("a.pdf", pdf([[("Ann", 72, 700)]], LOCKED), "has a password"),
        ("a.pdf", b"%PDF-1.7 words", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "has a password"),
        ("a.docx", docx(""), "has no text"),
        ("a.docx", zipped({"a.xml": b"<a/>"}), "Word document cannot be read"),
        ("a.epub", epub({"a.xhtml": "x"}, **{"META-INF/encryption.xml": DRM}), "DRM"),
        ("a.vtt", b"Ann left.", "do not begin with WEBVTT"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_gives_no_text_says_why(name, data, cause):
    with pytest.raises(CorefError, match=cause):
        from_bytes(data, name)


@pytest.mark.parametrize("name", ["a.docx", "a.epub", "a.html", "a.pdf"])
def test_the_limit_on_unpacking_holds(name, monkeypatch):
    monkeypatch.setattr(limits, "MARKUP_BYTES", limits.MARKUP_BYTES._replace(most=100))
    with pytest.raises(CorefError, match="over the limit of 100 bytes"):
        from_bytes(INTERVIEWS[name], name)


def test_a_sentence_runs_over_cues_and_its_mentions_have_times(tmp_path):
    lines = ["<v Roux, Léa (HR)>I met Anna", "<v Roux, Léa (HR)>Berg, and she\nwaved."]
    workspace = Workspace(tmp_path)
    (layer,) = workspace.add("a.vtt", cues(lines, "WEBVTT\n\n"))
    document = workspace.document(layer)
    assert document.text == "Roux, Léa (HR): I met Anna Berg, and she waved."
    assert {token.speaker for token in document.tokens} == {"Roux, Léa (HR)"}
    table = resolve(document, model="general-light").mention_table().set_index("text")
    times = table.loc[["Anna Berg", "she"], ["start_time", "end_time"]].values.tolist()
    assert times == [["00:00:01.000", "00:00:02.900"], ["00:00:02.000", "00:00:02.900"]]


def test_a_cue_that_is_left_out_is_counted():
    (document,) = from_bytes(
        cues(["Ann left."], comma=",") + b"\n\n2\n00:0x --> 1\nBo too.", "a.srt"
    )
    assert document.warnings == ("a.srt: left out 1 cue without words or valid times.",)


@pytest.mark.parametrize("given", ["folder", "all.zip"])
def test_every_file_that_is_passed_over_is_named(tmp_path, given):
    skipped = ["README.md", "old.doc", *(f"photograph-{n:02}.jpg" for n in range(40))]
    files = dict.fromkeys([*skipped, ".DS_Store"], b"x") | INTERVIEWS
    (tmp_path / "all.zip").write_bytes(zipped(files))
    (tmp_path / "folder").mkdir()
    for name, data in files.items():
        (tmp_path / "folder" / name).write_bytes(data)
    documents = read(tmp_path / given)
    assert len(documents) == len(INTERVIEWS)
    assert f"no known format: {', '.join(skipped)}. " in documents[0].warnings[0]
