"""HTML, and the packages that come down to it: Word documents and EPUB books."""

import io
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from coref_core.data.display import NOT_XML
from coref_core.data.document import Document
from coref_core.errors import FormatError
from coref_core.formats import limits, text
from coref_core.formats.base import Extractor, Format, TextFile
from coref_core.formats.io.archive import package_parts, zipped
from coref_core.formats.io.decoding import decoded

_OPENING = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype html|html)\b", re.I | re.S)
# The last two are the marks of footnotes, and the way back from one.
_NOT_TEXT = (
    "//head | //script | //style | //template | //noscript | //nav | //svg | //select | //rt"
    " | //*[@hidden] | //sup[.//a[contains(@href, '#')]] | //a[. = '↑']"
)
_BLOCKS = (
    "p div h1 h2 h3 h4 h5 h6 li dt dd td th caption blockquote pre hr section article header "
    "footer aside main figure figcaption address summary"
)
_PARAGRAPH, _LINE = "\u2029", "\u2028"
_ENCRYPTED_WORD = "EncryptedPackage".encode("utf-16-le")


def html_text(markup: str, name: str) -> str:
    """What a browser shows of a page, with an empty line after each block."""
    from lxml import etree, html

    limits.MARKUP_BYTES.check(len(markup), name)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if root is None:
        return ""
    if fatal := parser.error_log.filter_from_fatals():
        raise FormatError(name, fatal[0].line, f"the HTML cannot be read ({fatal[0].message}).")
    shown = "".join(_pieces(root, set(root.xpath(_NOT_TEXT))))
    paragraphs = (
        "\n".join(" ".join(line.split()) for line in paragraph.split(_LINE)).strip()
        for paragraph in NOT_XML.sub(" ", shown).replace("\xad", "").split(_PARAGRAPH)
    )
    return "\n\n".join(filter(None, paragraphs))


def _pieces(root: Any, hidden: set[Any]) -> Iterator[str]:
    from lxml import etree

    blocks, preformatted = set(_BLOCKS.split()), 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag == "pre":
            preformatted += 1 if event == "start" else -1
        if element.tag in blocks:
            yield _PARAGRAPH
        if event == "start" and element in hidden:
            walk.skip_subtree()
        elif event == "start" and element.tag == "br":
            yield _LINE
        elif words := element.text if event == "start" else element.tail:
            yield words.replace("\n", _LINE) if preformatted else words


def _read_html(file: TextFile) -> list[Document]:
    return text.FORMAT.read(replace(file, text=html_text(file.text, file.name)))


def _is_html(lines: Sequence[str]) -> bool:
    return bool(_OPENING.match("\n".join(lines)[:2000]))


def _word_text(data: bytes, name: str, warnings: list[str]) -> str:
    import mammoth

    if _ENCRYPTED_WORD in data:
        raise FormatError(name, None, "this file has a password. Save a copy without one.")
    parts = package_parts(name, data, re.compile(r".*\.(xml|rels)"))
    if any(b"<!DOCTYPE" in part.replace(b"\0", b"") for part in parts.values()):
        raise FormatError(name, None, "XML with a DOCTYPE is not read.")
    try:
        # A picture is never opened, as it may be a link to any file or address.
        converted = mammoth.convert_to_html(
            io.BytesIO(zipped(parts)), convert_image=lambda _: [], include_embedded_style_map=False
        )
    except Exception as error:  # mammoth has no error of its own.
        raise FormatError(name, None, f"the Word document cannot be read ({error}).") from None
    return html_text(converted.value, name)


def _is_word(data: bytes) -> bool:
    is_locked = data.startswith(b"\xd0\xcf\x11\xe0") and _ENCRYPTED_WORD in data
    return is_locked or (data.startswith(b"PK") and b"word/document" in data)


def _epub_text(data: bytes, name: str, warnings: list[str]) -> str:
    from lxml import etree

    parts = package_parts(name, data, re.compile(r"(?i).*\.(xml|opf|x?html?)|[^.]*"))

    def listed(part: str, tag: str) -> list[Any]:
        parser = etree.XMLParser(resolve_entities=False)
        return list(etree.fromstring(parts[part], parser).iter(f"{{*}}{tag}"))

    try:
        contents = listed("META-INF/container.xml", "rootfile")[0].attrib["full-path"]
        folder = posixpath.dirname(contents)
        paths = {
            item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href"))))
            for item in listed(contents, "item")
            if "html" in item.get("media-type", "") and "href" in item.attrib
        }
        spine = [paths.get(item.get("idref")) for item in listed(contents, "itemref")]
        chapters = {path: parts[path] for path in spine if path}
        locks = "META-INF/encryption.xml"
        locked = listed(locks, "CipherReference") if locks in parts else []
    except (LookupError, etree.XMLSyntaxError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise FormatError(name, None, f"the EPUB cannot be read ({cause}).") from None
    if any(unquote(reference.get("URI", "")) in chapters for reference in locked):
        raise FormatError(name, None, "this book is locked with DRM or a password.")
    pages = (decoded(page, f"{name}/{path}").text for path, page in chapters.items())
    return "\n\n".join(filter(None, (html_text(page, name) for page in pages)))


def _is_epub(data: bytes) -> bool:
    return data.startswith(b"PK") and b"META-INF/container.xml" in data


FORMATS = (
    text.extracted("docx", "Word", Extractor(_is_word, _word_text)),
    text.extracted("epub", "EPUB", Extractor(_is_epub, _epub_text)),
    Format(
        name="html",
        label="HTML",
        extensions=(".html", ".htm", ".xhtml"),
        recognises=_is_html,
        read=_read_html,
        detection_order=-1,
        is_prose=True,
    ),
)
