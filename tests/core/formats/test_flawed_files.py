"""Damaged and irregular files are refused, or survive edits."""

import random
import re

import pytest

from coref_core.editing import operations
from coref_core.errors import FormatError
from coref_core.formats import FORMATS, WRITABLE, from_bytes
from coref_core.formats.io.companions import bundled, unbundled
from coref_core.formats.standoff.proofreading import entities_of
from harness import fuzzing
from harness.specimens import SPECIMENS, edited, reread
from harness.writing import edit


@pytest.mark.parametrize("format", [*FORMATS, "zip"])
def test_damaged_files_give_a_document_or_our_error(format):
    dice, seeds = random.Random(format), fuzzing.seeds_for(format)
    outcomes = {
        fuzzing.try_input(format, fuzzing.damaged(dice.choice(seeds), dice), dice)
        for _ in range(150)
    }
    assert outcomes == {True, False}


def test_conll_that_is_too_uneven_to_edit_is_laid_out_anew():
    (document,) = from_bytes(b"2\t\n", "file", "conll")
    again, warnings = reread(edit(document, (operations.create, "new", (0, 1))), WRITABLE["conll"])
    assert (again.entities, "uneven" in warnings[0]) == ([["2"]], True)


@pytest.mark.parametrize(
    ("name", "changes", "format"),
    [
        ("conllu", {b"-other": b"-oth,er"}, "csv"),
        ("webanno spans", {b"infstat": b"in)fstat"}, "webanno"),
        (
            "webanno spans",
            {b"BT_": b"BT_x", b"\n#Text=She": b"#FORMAT=WebAnno TSV 3\n#Text=She"},
            "webanno",
        ),
        ("xmi", {b'PeopleChain xmi:id="7"': b'OtherChain xmi:id="7"'}, "xmi"),
        ("sacr", {b"head": b"h" * 6000}, "csv"),
        ("webanno chains", {b"0-3\tAnn": b"0-3\t"}, "webanno"),
        ("conll", {b"\t1\tleft": b"\t1\t\nleft"}, "conll"),
    ],
)
def test_odd_files_that_the_fuzzer_found_survive_edits(name, changes, format):
    data = SPECIMENS[name]
    for old, new in changes.items():
        data = data.replace(old, new)
    (document,) = from_bytes(data, "file")
    for seed in range(25):
        changed = edited(document, random.Random(seed))
        again, warnings = reread(changed, WRITABLE[format])
        if changed.mentions and not re.search("crossing|cannot hold spaces", " ".join(warnings)):
            assert entities_of(again) == entities_of(changed)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("webanno spans", b"aunt\tperson[1]", b"aunt\tperson[11_0]"),
        ("xmi", b'custom:PeopleChain xmi:id="8"', b'xmi:PeopleChain xmi:id="8"'),
    ],
)
def test_a_file_whose_flaw_would_garble_an_edit_is_written_anew(name, old, new):
    offsets, text = unbundled(SPECIMENS[name])
    data = offsets.replace(old, new)
    (document,) = from_bytes(data if text is None else bundled(data, text), "file")
    said = []
    for seed in range(60):
        if (changed := edited(document, random.Random(seed))).mentions:
            again, warnings = reread(changed, WRITABLE[name.split()[0]])
            assert entities_of(again) == entities_of(changed)
            said += warnings
    assert "written anew" in " ".join(said)


def test_a_sacr_comment_inside_a_mention_survives_edits():
    data = b'211\n{Ann Ann} met {M2\n#Ann her} aunt}. {M2\n:role="s" She} left.\n'
    (document,) = from_bytes(data, "file", "sacr")
    for seed in range(60):
        changed = edited(document, random.Random(seed))
        again, warnings = reread(changed, WRITABLE["sacr"])
        if not re.search("crossing|reserves", " ".join(warnings)):
            assert entities_of(again) == entities_of(changed)


def test_two_mentions_that_differ_only_by_an_empty_node_are_not_merged_in_silence():
    data = SPECIMENS["xmi"].replace(b'begin="8" end="16"', b'begin="0" end="0"')
    changed = edit(from_bytes(data, "file")[0], (operations.create, "new", (0, 2)))
    assert "no words of their own" in " ".join(reread(changed, WRITABLE["xmi"])[1])


@pytest.mark.parametrize("name", ["conll", "conllu", "jsonl"])
def test_joined_files_with_byte_order_marks_are_refused_for_that_reason(name):
    (data, *_) = (data for key, data in SPECIMENS.items() if key.split()[0] == name)
    data = b"\xef\xbb\xbf" + data.rstrip() + b"\n\n"
    line = data.count(b"\n") + 1
    with pytest.raises(FormatError, match=f"line {line}: this line starts with a byte-order mark"):
        from_bytes(2 * data, "joined", name)
