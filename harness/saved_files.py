"""Small PDF, Word, EPUB and subtitle files, made from text."""

import zlib

from coref_core.formats.io.archive import zipped

LOCKED = b"/Encrypt <</Filter/Standard/V 1/R 2/P -4/O <%s>/U <%s>>> /ID [<00> <00>]" % (
    b"11" * 32,
    b"22" * 32,
)


def pdf(pages, trailer=b""):
    """Each page is a list of lines: the text, where it starts, and perhaps the font's size."""

    def shown(text, x, y, size=10):
        literal = text.encode("cp1252", "replace").hex().encode()
        return b"BT /F %d Tf %d %d Td <%s> Tj ET\n" % (size, x, y, literal)

    kids = b" ".join(b"%d 0 R" % (4 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids [%s]>>" % (len(pages), kids),
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        stream = zlib.compress(b"".join(shown(*line) for line in lines))
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox [0 0 595 842]/Resources <</Font <</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    data, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    ending = b"xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n"
    return bytes(data + ending % (size, table, size, trailer, len(data)))


def book(lines, per_page):
    """A PDF of these lines, with a running head and page numbers."""
    return pdf(
        [
            [
                ("The Salt Road" if page % 2 else f"{page + 1}   A. N. Author", 72, 800),
                *((line, 72, 760 - 13 * at) for at, line in enumerate(lines[first:][:per_page])),
                (f"- {page + 1} -", 280, 40),
            ]
            for page, first in enumerate(range(0, len(lines), per_page))
        ]
    )


def docx(body, **parts):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": document.encode(), **parts})


def word_paragraphs(*paragraphs):
    return "".join(f"<w:p><w:r><w:t>{paragraph}</w:t></w:r></w:p>" for paragraph in paragraphs)


def epub(chapters, **parts):
    """`chapters` maps file names to bodies, in reading order."""
    items = "".join(
        f'<item id="{name}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for name in sorted(chapters)
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    page = '<?xml version="1.0" encoding="utf-8"?><html><head><title/></head><body>{}</body></html>'
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
        "book/all.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
        **{f"book/{name}": page.format(body) for name, body in chapters.items()},
        **parts,
    }
    return zipped({name: content.encode() for name, content in files.items()})


TURNS = [
    ("Host", "Who taught you, Léa?"),
    ("Léa Roux", "My aunt did. She kept bees & goats."),
    ("Host", "Do you miss her?"),
]
LINES = [f"{speaker}: {words}" for speaker, words in TURNS]
ESCAPED = [line.replace("&", "&amp;") for line in LINES]
BODY = "".join(f"<p><b>{line.replace(':', ':</b>')}\n</p>" for line in ESCAPED)


def cues(lines, header="", comma="."):
    times = "{0}\n00:00:0{0}{1}000 --> 00:00:0{0}{1}900\n"
    blocks = (times.format(number, comma) + line for number, line in enumerate(lines, 1))
    return (header + "\n\n".join(blocks)).encode()


VOICES = [f"<v {line.replace(': ', '>')}</v>" for line in ESCAPED]
INTERVIEWS = {
    "a.docx": docx(word_paragraphs(*ESCAPED)),
    "a.epub": epub({"one.xhtml": BODY}),
    "a.html": f"<!DOCTYPE html><title>No</title><nav>No</nav>{BODY}<script>no()</script>".encode(),
    "a.pdf": pdf([[(line, 72, 700 - 13 * at) for at, line in enumerate(LINES)]]),
    "a.srt": cues(LINES, comma=","),
    "zoom.vtt": cues(LINES, "WEBVTT\n\n"),
    "teams.vtt": cues(VOICES, "WEBVTT\n\n"),
}
