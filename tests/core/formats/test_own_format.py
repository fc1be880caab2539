"""In a file's own format, only the edits change."""

import difflib
import random

import pytest

from coref_core.editing import operations
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.formats.io.companions import unbundled
from coref_core.formats.standoff.proofreading import entities_of
from harness.specimens import CONLL, CONLLU, SPECIMENS, edited, reread
from harness.writing import edit


@pytest.mark.parametrize("name", [name for name in SPECIMENS if name != "text"])
def test_edits_survive_a_files_own_format(name):
    document = from_bytes(SPECIMENS[name], "file")[0]
    for seed in range(40):
        changed = edited(document, random.Random(seed))
        again, warnings = reread(changed, WRITABLE[name.split()[0]])
        assert "anew" not in " ".join(warnings)
        if not any("crossing" in warning for warning in warnings) and changed.mentions:
            assert entities_of(again) == entities_of(changed)


def changed_lines(old, new):
    lines = difflib.ndiff(old.splitlines(True), new.splitlines(True))
    return [line.rstrip("\r\n").replace("\t", "~") for line in lines if line[0] in "+-"]


SHE_IS_ANN = operations.move, ["5-5"], 1


@pytest.mark.parametrize(
    ("name", "added"),
    [
        ("conll", ["a~1~0~She~PRP~*~-~-~-~Cy~*~(7)"]),
        ("conllu", ["1~She~she~PRON~_~_~2~nsubj~_~Gloss=x|Entity=(e1-person-1)"]),
        ("brat links", ["R4~Coref Arg1:T4 Arg2:T2"]),
        ("brat sets", ["*~Coreference T2 T4"]),
        ("brat labels", ["T5~Ann-0 18 21~She"]),
        ("webanno chains", ["2-1~18-21~She~she~*[4]~*->4-3~"]),
        ("webanno spans", ["1-3~8-11~her~person[1]|person[2]~new[1]|giv[2]~ana~2-1[0_2]~"]),
        (
            "sacr",
            [
                '{Ann:role="s subject",head="0" Ann} met {M2 {Ann her} aunt}. '
                '{Ann:role="s" She} left.'
            ],
        ),
    ],
)
def test_a_diff_shows_just_the_edit(name, added):
    (document,) = from_bytes(SPECIMENS[name], "file")
    format, old = WRITABLE[name.split()[0]], unbundled(SPECIMENS[name])[0]
    assert to_bytes([edit(document)], format) == (old, [])
    new, warnings = to_bytes([edit(document, SHE_IS_ANN)], format)
    difference = changed_lines(old.decode(), new.decode())
    assert [line[2:] for line in difference if line[0] == "+"] == added
    assert (len(difference), warnings) == (2, [])


def test_an_edited_xmi_file_keeps_its_types_ids_and_other_layers():
    (document,) = from_bytes(SPECIMENS["xmi"], "file")
    new = to_bytes([edit(document, SHE_IS_ANN)], WRITABLE["xmi"])[0].decode()
    assert '<custom:PeopleLink xmi:id="4" sofa="1" begin="8" end="11" next="6"/>' in new
    assert all(kept in new for kept in ('value="glad"', 'sure="true"', 'members="2 3 4 5 6 7 8"'))


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [(CONLL, "*\t(3)", "*\t(7)"), (CONLLU, "=(e2-person-1)", "=(e1-person-1)")],
)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n", 4).encode("utf-16"),
        lambda text: text.rstrip().encode("cp1252"),
        lambda text: text.replace("\t", "   ").replace(")\n", ") \n").encode(),
        lambda text: text.split("\n", 1)[1].replace("#end document\n", "").encode(),
        lambda text: (text + text.replace("# global", "# was").replace("= a", "= b")).encode(),
    ],
)
def test_line_ends_encoding_spacing_and_headers_come_back(text, old, new, resave):
    text = text.replace("left", "léft")
    first, *rest = from_bytes(resave(text), "file")
    format = WRITABLE[first.origin.format]
    assert to_bytes([first, *rest], format)[0] == resave(text)
    if not rest:
        assert to_bytes([edit(first, SHE_IS_ANN)], format)[0] == resave(text.replace(old, new))
