"""What is written reads back the same."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_core import read
from coref_core.formats import WRITABLE, files_in, from_bytes, to_bytes
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.text import document_from_text
from harness.specimens import reread
from harness.writing import STANDOFF, by_characters, documents


@pytest.mark.parametrize("format", WRITABLE)
@settings(max_examples=60)
@given(st.data())
def test_random_documents_survive_every_format(format, data):
    document = data.draw(documents(format))
    again, warnings = reread(document, WRITABLE[format])
    assert by_characters(again) == by_characters(document)
    warnings = [warning for warning in warnings if "SACR itself will refuse" not in warning]
    assert all(warning.endswith("the text's spacing.") for warning in warnings)
    if format in STANDOFF:
        assert (again.text, warnings) == (document.text, [])
    if format not in ("brat", "sacr"):
        assert (again.words, again.sentence_starts) == (document.words, document.sentence_starts)


def test_a_text_that_starts_like_a_byte_order_mark_keeps_its_offsets():
    document = with_marks(document_from_text("\ufeffAnn met", "doc"), [Mark("1", ((1, 2),))])
    again, _ = reread(document, WRITABLE["brat"])
    assert (again.text, again.entities) == (document.text, [["met"]])


def test_formulas_stay_text_in_a_table_and_read_back():
    document = document_from_text("=1+1 @x -2 '=3", "=cmd|' /C calc'!A0")
    marks = [
        Mark("+e", ((at, at + 1),), None, (("note", "=A1"),)) for at in range(len(document.tokens))
    ]
    document = with_marks(document, marks)
    data, _ = to_bytes([document], WRITABLE["csv"])
    cells = [cell for row in csv.reader(io.StringIO(data.decode())) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    (again,) = from_bytes(data, "file")
    assert (again.name, again.words, again.mentions) == (
        document.name,
        document.words,
        document.mentions,
    )


def test_a_long_text_without_sentence_ends_fits_a_spreadsheets_cells():
    document = with_marks(document_from_text("word " * 9000, "doc"), [Mark("1", ((998, 1003),))])
    data, _ = to_bytes([document], WRITABLE["csv"])
    assert max(map(len, data.splitlines())) < 32_767
    assert by_characters(from_bytes(data, "file")[0]) == by_characters(document)


@pytest.mark.parametrize(
    "folder", ["litbank/dev", "gum/dev", "ontogum/dev", "parallel", "winobias/dev", "formats"]
)
def test_real_files_are_written_back_unchanged(shared_data, folder):
    files = [file for file in files_in(shared_data / folder) if file.suffix != ".jsonlines"]
    assert files
    for file in files:
        found = read(file)
        assert to_bytes(found, WRITABLE[found[0].origin.format]) == (file.read_bytes(), [])
