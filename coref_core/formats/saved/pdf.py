"""The text of a PDF. It has only lines, whose places show the paragraphs and running heads."""

import re
import threading
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from coref_core.data.display import shortened
from coref_core.errors import FormatError
from coref_core.formats import limits, text
from coref_core.formats.base import Extractor
from coref_core.formats.standoff.offsets import utf16_length
from coref_core.tokenisation.turns import LABEL

_LOCK = threading.Lock()  # PDFium is not thread-safe.
_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at a line's end.
_LINE = re.compile(rf"[^\s{_HYPHEN}](?:[^\r\n{_HYPHEN}]*[^\s{_HYPHEN}])?{_HYPHEN}?")
_PAGE_NUMBER = re.compile(r"\W*(?:[Pp]age )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[^\w.]*")
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St))(?<!Mrs)(?<!Prof)[.!?:…][\"'”’)]*$")
_LINES_IN_A_MARGIN = 3


class _Line(NamedTuple):
    """A line of text, with its place in points. `level` runs from 0 at the page's foot to 1."""

    text: str
    page: int
    left: float
    right: float
    bottom: float
    height: float
    level: float


def _pdf_text(data: bytes, name: str, warnings: list[str]) -> str:
    import pypdfium2

    _check_streams(data, name)
    pages, words = [], 0
    try:
        with _LOCK, closing(pypdfium2.PdfDocument(data)) as document:
            limits.PDF_PAGES.check(len(document), name)
            for number, page in enumerate(document, 1):
                with closing(page):
                    pages.append(list(_lines(page, number)))
                words += sum(len(line.text.split()) for line in pages[-1])
                limits.TOKENS.check(words, name)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise FormatError(name, None, "this PDF has a password. Save it without one.") from None
        raise FormatError(name, None, "the PDF is damaged, and cannot be read.") from None
    if not words:
        cause = "this PDF has no text, and may be a scan. Run text recognition (OCR) on it first."
        raise FormatError(name, None, cause)
    if blank := ", ".join(str(number) for number, lines in enumerate(pages, 1) if not lines):
        warnings.append(f"{name}: pages without text, which may be scans: {shortened(blank, 200)}.")
    return _joined(_without_margins(pages))


def _check_streams(data: bytes, name: str) -> None:
    """PDFium unpacks a stream whole, however large it gets. It does not unpack the pictures."""
    total = 0
    for found in re.finditer(rb"\bstream\r?\n(?=x)", data):
        if b"/Image" in data[max(0, found.start() - 500) : found.start()].rpartition(b"obj")[2]:
            continue
        stream, at, size = zlib.decompressobj(), found.end(), 0
        with suppress(zlib.error):
            while not stream.eof and at < len(data):
                size += len(stream.decompress(data[at : (at := at + 4096)]))
                limits.MARKUP_BYTES.check(size, name)
        limits.ZIP_BYTES.check(total := total + size, name)


def _lines(page: Any, number: int) -> Iterator[_Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

    letters, (_, foot, _, head) = page.get_textpage(), page.get_bbox()
    content = letters.get_text_range(errors="replace").replace("\x02", _HYPHEN)
    offset = done = 0
    for found in _LINE.finditer(content):
        start = offset + utf16_length(content[done : found.start()])
        offset, done = start + utf16_length(found[0]), found.end()
        first_half = found[0][: len(found[0]) // 2 + 1].rstrip()
        places = start, start + utf16_length(first_half) - 1, offset - 1
        boxes = (letters.get_charbox(max(0, character_at(letters, at)), True) for at in places)
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        # The median passes over a large initial, or a footnote's raised mark.
        height = max(1.0, median(top - bottom for top, bottom in zip(tops, bottoms, strict=True)))
        words = re.sub("[\ufb00-\ufb06]", lambda f: unicodedata.normalize("NFKC", f[0]), found[0])
        words = re.sub("[\x00-\x1f]", "\ufffd", " ".join(words.split()))  # Unmapped glyphs.
        level = (median(bottoms) - foot) / max(head - foot, 1)
        yield _Line(words, number, min(lefts), max(rights), median(bottoms), height, level)


def _without_margins(pages: Sequence[list[_Line]]) -> list[list[_Line]]:
    """The pages without their numbers, and without what nearby pages have in the same margin."""

    def key(line: _Line, later: int = 0) -> tuple[str, int, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom / 4), line.page + later

    usual = median(line.height for lines in pages for line in lines)
    margins: list[_Line] = []
    dropped = set()
    for lines in filter(None, pages):
        rising = sorted(lines, key=lambda line: line.bottom)
        for edge, inwards in enumerate((rising, rising[::-1])):
            outer = (line for line in _set_apart(inwards, usual) if abs(line.level - edge) < 0.2)
            margins += (line for line in outer if line.height < 1.25 * usual)
            if len(lines) > 1 and _PAGE_NUMBER.fullmatch(inwards[0].text):
                dropped.add(inwards[0])
    known = set(map(key, margins))
    dropped.update(line for line in margins if any(key(line, n) in known for n in (-2, -1, 1, 2)))
    return [[line for line in lines if line not in dropped] for lines in pages]


def _set_apart(inwards: Sequence[_Line], height: float) -> Sequence[_Line]:
    """The few lines at a page's head or foot that a gap parts from the rest."""
    for count, (outer, inner) in enumerate(pairwise(inwards[: _LINES_IN_A_MARGIN + 1]), 1):
        if abs(outer.bottom - inner.bottom) > 1.5 * height:
            # A sentence is the text's own, even if it recurs.
            return [line for line in inwards[:count] if not _is_speech_or_sentence(line.text)]
    return []


def _is_speech_or_sentence(words: str) -> bool:
    return words[-1] in '.!?"”’' and not re.search(r"(?i)©|copyright|rights|confidential", words)


def _joined(pages: Sequence[list[_Line]]) -> str:
    """The lines as paragraphs, with hyphenated words made whole."""
    lines = [line for page in pages for line in page]
    steps = Counter(
        round(a.bottom - b.bottom) for a, b in pairwise(lines) if not _SENTENCE_END.search(a.text)
    )
    leading = max((step for step in steps if step > 0), key=steps.__getitem__, default=0)
    compounds = {word for line in lines for word in re.findall(r"\b\w+-\w+", line.text.lower())}
    pieces: list[str] = []
    for at, (line, following) in enumerate(pairwise(lines)):
        if broken := re.search(rf"\b(\w+)[-\xad{_HYPHEN}]$", line.text):
            rest = re.split(r"\W", following.text)[0]
            is_compound = not rest[:1].islower() or f"{broken[1]}-{rest}".lower() in compounds
            pieces += line.text[:-1], "-" if is_compound else ""
        else:
            ends = _ends_paragraph(line, following, lines[max(0, at - 8) : at + 9], leading)
            space = "" if re.search(r"\S(--|—)$", line.text) else " "
            pieces += line.text, "\n\n" if ends else space
    return "".join([*pieces, *(line.text for line in lines[-1:])]).replace(_HYPHEN, "-")


def _ends_paragraph(line: _Line, following: _Line, near: Sequence[_Line], leading: int) -> bool:
    is_finished, step = _SENTENCE_END.search(line.text), line.bottom - following.bottom
    if following.text[0].islower() and not (is_finished and LABEL.match(following.text)):
        return False
    is_below = line.page == following.page and step > 0
    if is_below and step > 1.25 * max(leading, line.height):
        return True
    if abs(line.height - following.height) > 0.15 * line.height:
        return True
    column = [other for other in near if abs(other.left - line.left) < 4 * line.height]
    width = max(other.right for other in column) - line.left
    # With room left for the next word, the line was ended on purpose.
    share = (len(following.text.split()[0]) + 1) / len(following.text)
    room = line.left + width - line.right - share * (following.right - following.left)
    if not is_finished:
        return room > 0.35 * width
    # A line of speech may follow another that is just as far indented.
    edge = min(other.left for other in column) if following.text[0] in "\"“'‘" else line.left
    is_indented = 0.5 * line.height < following.left - edge < 4 * line.height
    return room > 0.1 * width or is_indented or bool(LABEL.match(following.text))


FORMAT = text.extracted("pdf", "PDF", Extractor(lambda data: data.startswith(b"%PDF-"), _pdf_text))
