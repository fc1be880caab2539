"""Links, attributes, zeros and changed tokens, as each format spells them."""

import difflib
import json

import pytest

from coref_core import read
from coref_core.data.document import Link
from coref_core.editing import descriptions, extents, operations
from coref_core.errors import FormatError
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.formats.io.companions import unbundled
from coref_core.layers.layer import Arc, Layer
from harness.specimens import LINKED, SPECIMENS, reread

FILES = SPECIMENS | LINKED
KIN = Link("bridging", "2-3", ("0-0",), "kin")


def opened(name):
    document = from_bytes(FILES[name], "file")[0]
    return document, Layer.of(document)


def difference(name, document):
    """The lines that an export in the file's own format removes and adds, and its warnings."""
    new, warnings = to_bytes([document], WRITABLE[name.split()[0]])
    old = unbundled(FILES[name])[0]
    lines = difflib.ndiff(old.decode().splitlines(), new.decode().splitlines())
    return [line.replace("\t", "~") for line in lines if line[0] in "+-"], warnings


@pytest.mark.parametrize(
    ("name", "links"),
    [
        ("brat links", [Link("bridging", "2-3", ("0-0",))]),
        ("brat labels", [Link("apposition", "0-0", ("2-3",))]),
        (
            "brat with a zero",
            [KIN, Link("copula", "5-5", ("2-3",)), Link("split_antecedent", "6-6", ("0-0", "2-3"))],
        ),
        ("webanno spans", [Link("bridging", "2-3", ("0-0",), "other")]),
        ("webanno details", [KIN]),
        ("xmi spans", [KIN, Link("apposition", "5-5", ("2-3",))]),
    ],
)
def test_relations_are_read_as_links(name, links):
    document, layer = opened(name)
    assert list(document.links) == links
    assert difference(name, layer.document(document)) == ([], [])


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("brat links", ["+ R4~Bridging Arg1:T4 Arg2:T2", "+ #2~AnnotatorNotes R4~part"]),
        (
            "webanno spans",
            [
                "- 1-3~8-11~her~person[1]|person[2]~new[1]|giv[2]~ana~2-1[0_1]~",
                "+ 1-3~8-11~her~person[1]|person[2]~new[1]|giv[2]"
                "~ana|bridge:part~2-1[0_1]|2-1[0_2]~",
            ],
        ),
    ],
)
def test_a_new_link_changes_only_its_lines_and_takes_the_files_spelling(name, lines):
    document, layer = opened(name)
    descriptions.link(layer, "bridging", "5-5", ["2-2"], "part")
    assert difference(name, layer.document(document)) == (lines, [])


def test_brat_changes_only_its_own_lines_when_tokens_shift():
    document, layer = opened("brat links")
    extents.split_token(layer, document, 0, 1)
    extents.insert_zero(layer, document, "zero", 3)
    descriptions.set_nonreferring(layer, ["zero"], True)
    descriptions.unlink(layer, Arc("bridging", "2-3", "0-0"))
    lines, (warning,) = difference("brat links", layer.document(document))
    assert lines == ["- R3~Bridging Arg1:T3 Arg2:T1", "+ T5~Mention 7 7~", "+ A2~nonreferring T5"]
    assert "token and sentence boundaries" in warning


def test_an_apposition_that_no_longer_joins_its_ends_does_not_merge_them_again():
    document, layer = opened("webanno apposition")
    operations.move(layer, ["5-5"], None)
    again, _ = reread(layer.document(document), WRITABLE["webanno"])
    assert (again.entities, again.links) == (
        [["Ann", "her"], ["her aunt"], ["She"]],
        document.links,
    )


def test_conll_keeps_the_columns_of_the_sentences_that_stay():
    document, layer = opened("conll")
    extents.split_token(layer, document, 6, 2)
    lines, (warning,) = difference("conll", layer.document(document))
    assert [line[2:] for line in lines if line[0] == "+"] == [
        "a~1~0~She~-~-~-~-~-~Cy~-~(3)",
        "a~1~1~le~-~-~-~-~-~Cy~-~-",
        "a~1~2~ft~-~-~-~-~-~Cy~-~-",
        "a~1~3~.~-~-~-~-~-~Cy~-~-",
    ]
    assert (len(lines), warning[-4:]) == (7, "“5”.")


@pytest.mark.parametrize(("name", "fits"), [("webanno spans", True), ("webanno chains", False)])
def test_tsv_takes_new_tokens_unless_another_layer_lies_on_the_old(name, fits):
    document, layer = opened(name)
    extents.join_tokens(layer, document, 7)
    data, warnings = to_bytes([layer.document(document)], WRITABLE["webanno"])
    assert (b"22-27\tleft." in data, not warnings) == (fits, fits)
    assert (b"#Summary" if fits else b"\tleave\t") in data


def test_xmi_keeps_a_token_that_a_tree_points_at():
    arc = b'<custom:Dep xmi:id="9" sofa="1" begin="4" end="7" Governor="122" Dependent="104"/>'
    (document,) = from_bytes(FILES["xmi spans"].replace(b"<cas:Sofa", arc + b"<cas:Sofa"), "file")
    extents.join_tokens(layer := Layer.of(document), document, 7)
    data, (warning,) = to_bytes([layer.document(document)], WRITABLE["xmi"])
    assert arc in data
    assert b'xmi:id="122"' in data
    assert "token and sentence boundaries" in warning


def test_json_drops_the_keys_that_count_the_old_tokens():
    record = json.loads(FILES["jsonl e2e"]) | {"ner": [[6, 6, "ACT"]]}
    (document,) = from_bytes(json.dumps(record).encode(), "file")
    extents.split_token(layer := Layer.of(document), document, 1, 1)
    data, warnings = to_bytes([layer.document(document)], WRITABLE["jsonl"])
    assert b"ACT" not in data
    assert "keys (ner" in warnings[0]


@pytest.mark.parametrize("name", ["brat links", "webanno spans", "xmi spans"])
def test_a_layer_of_an_earlier_release_keeps_what_it_never_read(name):
    document, layer = opened(name)
    if name == "xmi spans":
        descriptions.set_attribute(layer, layer.order, "infstat", "")
    assert difference(name, layer.document(document))[0] == []
    operations.create(layer, "new", (1, 2))
    again, _ = reread(layer.document(document), WRITABLE[name.split()[0]])
    assert again.links == document.links
    assert set(document.mentions) < set(again.mentions)


def test_names_and_notes_alone_ask_for_no_layer_of_inceptions():
    document, layer = opened("conll")
    operations.rename(layer, "0-0", "Ann")
    for format in ("webanno", "xmi"):
        assert b"custom" not in to_bytes([layer.document(document)], WRITABLE[format])[0]


def test_details_that_have_lost_their_mention_are_named():
    data = FILES["webanno details"].replace(b"met\t_", b"met\tgiv")
    assert "lies on no mention" in from_bytes(data, "file")[0].warnings[0]


def test_a_tables_links_are_read_under_titles_in_another_case():
    data, _ = to_bytes([opened("webanno details")[0]], WRITABLE["csv"])
    data = data.replace(b"link_id,link:bridging", b"Link ID,Link: Bridging")
    assert from_bytes(data, "file")[0].links == (KIN,)


def test_a_table_names_a_link_without_its_row_and_refuses_an_id_used_twice():
    data, _ = to_bytes([opened("webanno details")[0]], WRITABLE["csv"])
    (document,) = from_bytes(data.replace(b"m1 (kin)", b"m9; m1"), "file")
    assert document.links == (Link("bridging", "2-3", ("0-0",)),)
    assert "line 3: no row has the link_id m9" in document.warnings[0]
    with pytest.raises(FormatError, match="line 2 has the link_id m1 too"):
        from_bytes(data.replace(b",m2,", b",m1,"), "file")


@pytest.mark.parametrize(
    ("name", "count"), [("gum/GUM_news_iodine.tsv", 25), ("brat/158_emma_brat.ann", 16)]
)
def test_the_links_of_real_files_survive_new_tokens_in_every_format(shared_data, name, count):
    (source,) = read(shared_data / "formats" / name)
    extents.split_token(layer := Layer.of(source), source, 0, 1)
    extents.insert_zero(layer, source, "zero", 3)
    document = layer.document(source)

    def quoted(own):
        return [(k.kind, k.label, *map(own.text_of, (k.source, *k.targets))) for k in own.links]

    assert len(source.links) == count
    for format in ("brat", "webanno", "xmi"):
        again, warnings = reread(document, WRITABLE[format])
        assert (quoted(again), again.entities) == (quoted(source), document.entities)
        assert "anew" not in " ".join(warnings)
