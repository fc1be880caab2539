"""Signs that a file of lines was cut off, as by an interrupted download.

Sound files often lack their last line end, so that alone refuses none. Each format's function takes
a file and the documents that were read from it, and gives the sign that it found, or "".
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from coref_core.data.display import shortened
from coref_core.data.document import Document
from coref_core.errors import FormatError
from coref_core.formats.base import TextFile, lines_of
from coref_core.formats.conll.columns import Table
from coref_core.formats.conll.conllu_tokens import lay_out
from coref_core.formats.conll.rows import conllu_cells
from coref_core.formats.reading import remedy
from coref_core.formats.records.table_rows import header_in, rows_of

_NO_WORDS = "its last sentence has no words"
_FEW_WORDS = "its last sentence lacks some of its words"
_SHORT_ROW = "its last row has fewer cells than the others"
_OPEN_END = "it stops without the line end or the closing line that its format asks for"
_PART_OF_AN_ITEM = re.compile(r"[A-Z]\w*=?|SpaceAfter=N|")


def report(file: TextFile, sign: str) -> tuple[str, ...]:
    """Refuse the file for a sign, or give a warning for one that a whole file may show too."""
    line = len(lines_of(file.text.rstrip()))
    if sign == _OPEN_END:
        return (f"{file.name}, line {line}: the file may be cut off, as {sign}.",)
    cause = f"the file seems to be cut off, as {sign}. Get the whole file, or read what is there."
    raise FormatError(file.name, line, f"{cause} {remedy('verbatim=yes')}")


def in_conllu(file: TextFile, documents: Sequence[Document]) -> str:
    """A sound file ends with an empty line, after a sentence that is whole."""
    lines = file.lines[:-1] if file.lines[-1] == "" else file.lines
    sentence = list(takewhile(str.strip, reversed(lines)))[::-1]
    rows = [conllu_cells(line) for line in sentence if not line.lstrip().startswith("#")]
    if not rows:
        has_opened = any(re.match(r"#\s*(newdoc|sent_id|text)\b", line) for line in sentence)
        return _NO_WORDS if has_opened else _OPEN_END if sentence and file.lines[-1] else ""
    if any(len(row) != 10 for row in rows):  # Another notation, with columns of its own.
        return ""
    item = rows[-1][9].rpartition("|")[2]
    is_usual = any(line.endswith((f"\t{item}", f"|{item}")) for line in lines[:-1])
    if file.lines[-1] and _PART_OF_AN_ITEM.fullmatch(item) and not is_usual:
        return f"its last line ends in “{shortened(rows[-1][9])}”"
    ids = {"0", *(row[0] for row in rows)}
    if any(row[6].isdecimal() and row[6] not in ids for row in rows):
        return _FEW_WORDS
    stated = "".join(line.partition("=")[2] for line in sentence if re.match(r"#\s*text\s*=", line))
    whole, present = ("".join(text.split()) for text in (stated, lay_out(sentence)[0]))
    if whole != present and whole.startswith(present):
        return _FEW_WORDS
    return _OPEN_END if file.lines[-1] and item != "_" and not is_usual else ""


def in_conll(file: TextFile, documents: Sequence[Document]) -> str:
    """The sign that a CoNLL file is cut off, if it has one.

    The last document is not closed, and its last row or the other documents show that.
    """
    ends = [at for at, line in enumerate(file.lines) if re.match(r"(?i)\s*#\s*end document", line)]
    rest = Table.of(file.lines[ends[-1] + 1 :] if ends else file.lines)
    is_open = any("begin document" in comment.lower() for comment in rest.comments)
    if ends:
        return "its last document has no “#end document”" if is_open else ""
    if not file.lines[-1].strip() or len(rest.rows) < 2:
        return ""
    *others, last = ([cell for cell in row if cell] for row in rest.rows)
    if len(last) < min(map(len, others)):
        return _SHORT_ROW
    return _OPEN_END if is_open else ""


def in_webanno(file: TextFile, documents: Sequence[Document]) -> str:
    """Each sentence states its text before its rows."""
    last_line = next(filter(str.strip, reversed(file.lines)))
    if last_line.startswith("#Text="):
        return _NO_WORDS
    (document,) = documents
    is_short = file.lines[-1] and document.text[document.tokens[-1].end :].strip()
    return _FEW_WORDS if is_short else ""


def in_table(file: TextFile, documents: Sequence[Document]) -> str:
    """The sign that a table is cut off: only its last row is short, and that is no remark."""
    header = header_in(file.lines)
    if not header or not file.lines[-1].strip():
        return ""
    widths = [len(row.cells) for row in rows_of(file, header)]
    return _SHORT_ROW if len(widths) > 1 and 1 < widths[-1] < min(widths[:-1]) else ""
