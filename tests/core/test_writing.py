"""Files come back unharmed, and other readers accept them."""

import csv
import difflib
import io
import random
import re
from dataclasses import replace
from functools import partial
from unittest import mock

import cassis
import pytest
import udapi
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import fuzz
from benchmarks.specimens import (
    CONLL,
    CONLLU,
    ENTITIES,
    SPECIMENS,
    TEXT,
    edited,
    reread,
)
from coref_core import CorefError, read, write
from coref_core.editing import operations
from coref_core.formats import FORMATS, WRITABLE, files_in, from_bytes, to_bytes
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.companions import bundled, unbundled
from coref_core.formats.proofreading import entities_of
from coref_core.formats.text import document_from_text
from coref_core.layer import Layer
from tests.helpers import STORY

STANDOFF = ("brat", "webanno", "xmi", "sacr")
WORDS = [
    "a",
    "Bé",
    "😀",
    "(",
    "|",
    "_",
    "-",
    "7",
    ".",
    "אב",
    "她",
    "\\",
    "*",
    "<b>",
    '"',
    "=1",
    "¶",
    "[1]",
    ";",
]


@st.composite
def documents(draw, format):
    """With all that the format can hold."""
    gaps = [" ", " ", "\n", "\r\n", "\n\n", "\t", "  "] if format in STANDOFF else [" "]
    words = WORDS + ["#", "{"] * (format != "sacr")
    pieces = st.tuples(st.sampled_from(words), st.sampled_from(gaps))
    text = "".join(map("".join, draw(st.lists(pieces, min_size=1, max_size=12))))
    document = document_from_text(text, "doc")
    places = st.integers(0, len(document.tokens) - 1)
    marks = []
    for a, b, c, entity in draw(
        st.lists(st.tuples(places, places, places, st.sampled_from("123")), min_size=1)
    ):
        start, end = min(a, b), max(a, b) + 1
        spans = ((start, end),)
        if (
            format in ("conllu", "brat", "csv")
            and entity == "3"
            and start + 1 < c < end
            and not marks
        ):
            spans = ((start, start + 1), (c, end))
        rivals = [span for m in marks if format == "sacr" or m.entity == entity for span in m.spans]
        crosses = any(s < start < e < end or start < s < end < e for s, e in rivals)
        if not (crosses and format in ("conll", "conllu", "sacr")) and not (
            format == "conllu" and document._sentence_of(start) != document._sentence_of(end - 1)
        ):
            marks.append(Mark(entity, spans))
    return with_marks(document, marks)


def by_characters(document):
    def place(span):
        before = "".join(document._words[: span[0]])
        return len(before), "".join(document._words[span[0] : span[1]])

    entities = document.partition.entities if document.partition else ()
    return sorted(sorted([*map(place, document.mention(id).spans)] for id in e) for e in entities)


@pytest.mark.parametrize("format", WRITABLE)
@settings(max_examples=60)
@given(st.data())
def test_random_documents_survive_every_format(format, data):
    document = data.draw(documents(format))
    again, warnings = reread(document, WRITABLE[format])
    assert by_characters(again) == by_characters(document)
    assert all(warning.endswith("the text's spacing.") for warning in warnings)
    if format in STANDOFF:
        assert (again.text, warnings) == (document.text, [])
    if format not in ("brat", "sacr"):
        assert (again._words, again.sentence_starts) == (document._words, document.sentence_starts)


@pytest.mark.parametrize("format", [*FORMATS, "zip"])
def test_damaged_files_give_a_document_or_our_error(format):
    dice, seeds = random.Random(format), fuzz.seeds_for(format)
    outcomes = {
        fuzz.try_input(format, fuzz.damaged(dice.choice(seeds), dice), dice) for _ in range(150)
    }
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", [name for name in SPECIMENS if name != "text"])
def test_edits_survive_a_files_own_format(name):
    document = from_bytes(SPECIMENS[name], "file")[0]
    for seed in range(40):
        changed = edited(document, random.Random(seed))
        again, warnings = reread(changed, WRITABLE[name.split()[0]])
        assert "anew" not in " ".join(warnings)
        if not any("crossing" in warning for warning in warnings) and changed.mentions:
            assert entities_of(again) == entities_of(changed)


def edit(document, *steps):
    layer = Layer.of(document)
    for operation, *arguments in steps:
        operation(layer, *arguments)
    return layer.document(document)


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
    format = WRITABLE[first._origin.format]
    assert to_bytes([first, *rest], format)[0] == resave(text)
    if not rest:
        assert to_bytes([edit(first, SHE_IS_ANN)], format)[0] == resave(text.replace(old, new))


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
        ("brat links", b"R2\t", b"R1\t"),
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


def test_an_xmi_file_that_loses_its_last_chain_says_what_remains():
    (document,) = from_bytes(SPECIMENS["xmi"], "file")
    emptied = edit(document, (operations.delete, [mention.id for mention in document.mentions]))
    assert "another layer" in to_bytes([emptied], WRITABLE["xmi"])[1][0]


def test_a_text_that_starts_like_a_byte_order_mark_keeps_its_offsets():
    document = with_marks(document_from_text("\ufeffAnn met", "doc"), [Mark("1", ((1, 2),))])
    again, _ = reread(document, WRITABLE["brat"])
    assert (again.text, again.entities) == (document.text, [["met"]])


def test_two_files_in_one_keep_their_entities_apart():
    pair = [from_bytes(CONLLU.replace("= a", f"= {name}").encode(), name)[0] for name in "ab"]
    data, warnings = to_bytes(pair, WRITABLE["conllu"])
    assert len(by_udapi(data)) == 4
    assert "new ids" in warnings[0]


def test_a_json_layer_that_is_left_out_is_named():
    (document,) = from_bytes(SPECIMENS["jsonl e2e"], "file")
    assert b"predicted_clusters" in to_bytes([document], WRITABLE["jsonl"])[0]
    again, warnings = reread(edit(document, (operations.resize, "2-2", 7, 8)), WRITABLE["jsonl"])
    assert again.entities == [["Ann", "."], ["her aunt", "She"]]
    assert "predicted_clusters" in warnings[0]


@pytest.mark.parametrize(
    ("name", "format", "lost"),
    [
        (
            "conllu rich",
            "conll",
            ["syntax", "multiword", "bridging", "split", "heads", "entity types"],
        ),
        ("conll", "xmi", ["columns (5)", "comments", "speakers"]),
        ("jsonl e2e", "conllu", ["predicted_clusters", "pair scores"]),
        ("jsonl wl-coref", "jsonl", ["word_clusters"]),
        ("brat links", "webanno", ["Bridging", "notes", "Gender"]),
        ("webanno chains", "sacr", ["Lemma", "token and sentence boundaries"]),
        ("xmi", "csv", ["Mood", "sure"]),
        ("sacr", "jsonl", ["metadata", "entity names", "role"]),
    ],
)
def test_what_a_format_cannot_hold_is_listed(name, format, lost):
    warnings = " ".join(to_bytes(from_bytes(SPECIMENS[name], "file")[:1], WRITABLE[format])[1])
    assert [what for what in lost if what not in warnings] == []


def test_a_corpus_lists_a_common_loss_once():
    documents = [replace(from_bytes(SPECIMENS["conll"], "f")[0], name=name) for name in "abc"]
    (warning,) = to_bytes(documents, WRITABLE["jsonl"])[1]
    assert warning.startswith("a_1 and 2 others: left out")


@pytest.mark.parametrize(
    ("format", "text", "said"), [("sacr", "# a {b}", "reserves"), ("xmi", "a\x0cb", "control")]
)
def test_characters_that_a_format_cannot_hold_are_listed(format, text, said):
    document = with_marks(document_from_text(text, "doc"), [Mark("1", ((1, 2),))])
    again, warnings = reread(document, WRITABLE[format])
    assert (again.entities, len(again.text)) == (document.entities, len(text))
    assert said in warnings[0]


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
    assert (again.name, again._words, again.mentions) == (
        document.name,
        document._words,
        document.mentions,
    )


def test_a_long_text_without_sentence_ends_fits_a_spreadsheets_cells():
    document = with_marks(document_from_text("word " * 9000, "doc"), [Mark("1", ((998, 1003),))])
    data, _ = to_bytes([document], WRITABLE["csv"])
    assert max(map(len, data.splitlines())) < 32_767
    assert by_characters(from_bytes(data, "file")[0]) == by_characters(document)


def test_brat_writes_its_text_and_replaces_nobodys(tmp_path):
    write(STORY, tmp_path / "a.ann")
    assert (tmp_path / "a.txt").read_bytes() == STORY.text.encode()
    (tmp_path / "b.txt").write_text("Precious")
    with pytest.raises(CorefError, match="another text"):
        write(STORY, tmp_path / "b.ann")
    (tmp_path / "c.txt").write_bytes(saved := STORY.text.encode("utf-16"))
    write(STORY, tmp_path / "c.ann")
    assert [(tmp_path / name).read_bytes() for name in ("b.txt", "c.txt")] == [b"Precious", saved]
    assert not (tmp_path / "b.ann").exists()


def test_a_failed_write_of_two_files_changes_neither(tmp_path, monkeypatch):
    write(from_bytes(SPECIMENS["sacr"], "file"), tmp_path / "a.ann")
    calls = []

    def disk_full_at_the_second(_):
        calls.append(None)
        if len(calls) == 2:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", disk_full_at_the_second)
    with pytest.raises(CorefError, match="No space left"):
        write(STORY, tmp_path / "a.ann")
    assert [(d.text.strip(), d.entities) for d in read(tmp_path)] == [(TEXT.strip(), ENTITIES)]
    assert len(list(tmp_path.iterdir())) == 2


def test_names_of_documents_cannot_leave_the_folder(tmp_path):
    names = ["../../up", "/etc/x", "README", "a", "A", "nul", "她" * 300]
    write([replace(STORY, name=name) for name in names], tmp_path / "out", format="brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len(read(tmp_path / "out")) == len(names)


def by_udapi(data):
    document = udapi.Document()
    with mock.patch("gc.collect"):  # It collects after each file, which is most of the time.
        document.from_conllu_string(data.decode())
    words = {node: at for at, node in enumerate(document.nodes_and_empty)}
    return sorted(
        sorted([words[node] for node in mention.words] for mention in entity.mentions)
        for entity in document.coref_entities
    )


def by_positions(document):
    entities = document.partition.entities if document.partition else ()
    return sorted(sorted([*document.mention(id).positions] for id in e) for e in entities)


@pytest.fixture(scope="module")
def by_cassis():
    types = cassis.load_dkpro_core_typesystem()

    def entities(data):
        cas, found = cassis.load_cas_from_xmi(io.BytesIO(data), types), []
        for chain in cas.select("de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceChain"):
            link, words = chain.first, []
            while link is not None:
                link, words = link.next, [*words, " ".join(link.get_covered_text().split())]
            found.append(words)
        return cas.sofa_string, sorted(found)

    return entities


@settings(max_examples=40)
@given(documents("conllu"))
def test_udapi_sees_the_same_entities(document):
    assert by_udapi(to_bytes([document], WRITABLE["conllu"])[0]) == by_positions(document)


@settings(max_examples=25)
@given(document=documents("xmi"))
def test_cassis_sees_the_same_text_and_entities(by_cassis, document):
    data, _ = to_bytes([document], WRITABLE["xmi"])
    assert by_cassis(data) == (document.text, sorted(document.entities))


def test_udapi_accepts_a_note_on_a_mention_without_a_head():
    steps = (operations.create, "new", (0, 2)), (partial(operations.describe, note="a, b"), "new")
    data, _ = to_bytes([edit(from_bytes(CONLLU.encode(), "file")[0], *steps)], WRITABLE["conllu"])
    assert b"--2-note:a%2C%20b(" in data
    assert [[0, 1]] in by_udapi(data)


def test_udapi_accepts_a_rich_file_after_any_edit():
    document = from_bytes(SPECIMENS["conllu rich"], "file")[0]
    for seed in range(60):
        data, _ = to_bytes([edited(document, random.Random(seed))], WRITABLE["conllu"])
        assert by_udapi(data) == by_positions(from_bytes(data, "file")[0])


@pytest.mark.parametrize(
    "name", ["gum/GUM_news_iodine.conllu", "gum/GUM_news_iodine.tsv", "brat/158_emma_brat.ann"]
)
def test_independent_readers_accept_real_documents_after_edits(shared_data, by_cassis, name):
    document = edit(read(shared_data / "formats" / name)[0], (operations.merge, 2, 5))
    assert by_udapi(to_bytes([document], WRITABLE["conllu"])[0]) == by_positions(document)
    assert by_cassis(to_bytes([document], WRITABLE["xmi"])[0])[1] == sorted(document.entities)
    assert by_positions(reread(document, WRITABLE[document._origin.format])[0]) == by_positions(
        document
    )


@pytest.mark.parametrize(
    "folder", ["litbank/dev", "gum/dev", "ontogum/dev", "parallel", "winobias/dev", "formats"]
)
def test_real_files_are_written_back_unchanged(shared_data, folder):
    files = [file for file in files_in(shared_data / folder) if file.suffix != ".jsonlines"]
    assert files
    for file in files:
        documents = read(file)
        assert to_bytes(documents, WRITABLE[documents[0]._origin.format]) == (file.read_bytes(), [])
