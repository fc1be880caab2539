import pytest

from coref_core.data.paragraphs import paragraph_starts
from coref_core.lang.en import ENGLISH
from coref_core.language.parse import flat_parse
from coref_ui.render.paragraphs import block_starts
from harness.helpers import marked

FULL_LINE = "the rain went on all that night and all the next day as well."


@pytest.mark.parametrize(
    ("text", "first_words"),
    [
        ("Ann came. She sat.\n\nBob left.", ["Ann", "Bob"]),
        ("Ann came.\r\n\r\nBob left.", ["Ann", "Bob"]),
        ("Ann came.\nBob left.", ["Ann", "Bob"]),
        ("Ann came\nand Bob left.", ["Ann"]),
        (f"Then {FULL_LINE}\nSoon {FULL_LINE}", ["Then", "Soon"]),
        (f"Then {FULL_LINE}\nSoon {FULL_LINE}\n\nBob left.", ["Then", "Bob"]),
        (f"Then {FULL_LINE}\nIt stopped.\nAnn came.\n\nBob left.", ["Then", "Ann", "Bob"]),
    ],
)
def test_the_page_and_the_speakers_see_the_same_paragraphs(text, first_words):
    document = marked(text)
    starts, numbers = paragraph_starts(document), flat_parse(document, ENGLISH).paragraph
    assert [document.words[start] for start in starts] == first_words
    assert block_starts(document) == starts
    assert [numbers.index(number) for number in range(numbers[-1] + 1)] == starts
