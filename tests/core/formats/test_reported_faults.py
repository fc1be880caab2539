"""Inputs that trip other tools, each in every format in which it can occur."""

import json

import pytest

from coref_core.editing import operations
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.io.companions import bundled
from coref_core.formats.text import document_from_text
from coref_core.layers.layer import Layer
from harness.specimens import CONLLU_RICH, SPECIMENS, reread

WORDS = "abc"


def file_of(format, entities):
    """The text "a b c", with each entity a list of words' places."""
    listed = [(e, n, at) for e, places in enumerate(entities, 1) for n, at in enumerate(places, 1)]

    def on(at, pattern, joint):
        return joint.join(pattern.format(e=e, n=n) for e, n, place in listed if place == at)

    if format == "conll":
        rows = (f"{at}\t{w}\t{on(at, '({e})', '|') or '-'}" for at, w in enumerate(WORDS))
        return "\n".join(["#begin document", *rows, ""])
    if format == "conllu":
        return "".join(
            f"{at + 1}\t{w}" + "\t_" * 7 + f"\tEntity={on(at, '({e})', '')}\n"
            for at, w in enumerate(WORDS)
        )
    if format == "jsonl":
        clusters = [[], *([[at, at] for at in places] for places in entities)]
        return json.dumps({"sentences": [list(WORDS)], "clusters": clusters})
    if format == "brat":
        spans = [f"T{e}{n}\tX {2 * at} {2 * at + 1}\t{WORDS[at]}" for e, n, at in listed]
        links = [f"R{e}{n}\tCoref Arg1:T{e}{n} Arg2:T{e}1" for e, n, _ in listed if n > 1]
        return bundled("\n".join(spans + links).encode(), b"a b c")
    if format == "webanno":
        rows = (
            f"1-{at + 1}\t{2 * at}-{2 * at + 1}\t{w}\t"
            f"{on(at, '*->{e}-{n}', '|') or '_'}\t{on(at, '*[{e}]', '|') or '_'}"
            for at, w in enumerate(WORDS)
        )
        return "\n".join(
            [
                "#FORMAT=WebAnno TSV 3.3",
                "#T_CH=x.Link|referenceRelation|referenceType",
                "#Text=a b c",
                *rows,
            ]
        )
    if format == "xmi":
        return xmi("a b c", [[(2 * at, 2 * at + 1) for at in places] for places in entities])
    if format == "sacr":
        return " ".join(on(at, "{{M{e} ", "") + w + on(at, "}}", "") for at, w in enumerate(WORDS))
    rows = [f"{e},{at},{at},0,a b c" for e, _, at in listed] or [",,,0,a b c"]
    return "\n".join(["entity,start,end,context_start,context", *rows])


def xmi(text, entities):
    elements = [
        f'<c:Chain xmi:id="{e}" sofa="9" first="{e}1"/>' for e in range(1, len(entities) + 1)
    ]
    for e, spans in enumerate(entities, 1):
        for n, (begin, end) in enumerate(spans, 1):
            following = f' next="{e}{n + 1}"' * (n < len(spans))
            elements.append(
                f'<c:Link xmi:id="{e}{n}" sofa="9" begin="{begin}" end="{end}"{following}/>'
            )
    return (
        '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore" '
        'xmlns:c="c">'
        f'{"".join(elements)}<cas:Sofa xmi:id="9" sofaString="{text}"/></xmi:XMI>'
    )


def load(content, format):
    return from_bytes(content.encode() if isinstance(content, str) else content, "file", format)[0]


@pytest.mark.parametrize("format", WRITABLE)
def test_a_mention_listed_many_times_counts_once(format):
    document = load(file_of(format, [[0, 1, 1, 1, 1]]), format)
    assert document.entities == [["a", "b"]]
    (warning,) = document.warnings
    assert "“b”" in warning and "counts once" in warning


@pytest.mark.parametrize("format", WRITABLE)
def test_a_span_in_two_entities_stays_in_the_first_and_merges_nothing(format):
    document = load(file_of(format, [[0, 1], [1, 2]]), format)
    assert document.entities == [["a", "b"], ["c"]]
    assert "entities {} and {}".format(*document.partition.names) in document.warnings[0]
    layer = Layer.of(document)
    operations.delete(layer, ["0-0"])
    assert reread(layer.document(document), WRITABLE[format])[0].entities == [["b"], ["c"]]


@pytest.mark.parametrize("format", WRITABLE)
def test_a_document_without_entities_is_read_with_a_warning_and_written(format):
    document = load(file_of(format, []), format)
    assert "marks no mentions" in document.warnings[0]
    for target in WRITABLE.values():
        again, _ = reread(document, target)
        assert (again.words, again.mentions) == (tuple(WORDS), ())


@pytest.mark.parametrize("format", WRITABLE)
def test_crossing_mentions_are_held_or_listed(format):
    marks = [Mark("1", ((0, 3),)), Mark("1", ((1, 4),))]
    again, warnings = reread(
        with_marks(document_from_text("a b c d", "doc"), marks), WRITABLE[format]
    )
    if format in ("conll", "conllu", "sacr"):
        assert (again.entities, "“b c d”" in warnings[0]) == ([["a b c"]], True)
    else:
        assert (again.entities, warnings) == ([["a b c", "b c d"]], [])


def test_interleaved_discontinuous_mentions_are_listed_and_the_file_stays_valid():
    marks = [Mark("1", ((0, 1), (3, 4))), Mark("1", ((1, 2), (5, 6)))]
    document = with_marks(document_from_text("a b c d e f", "doc"), marks)
    again, warnings = reread(document, WRITABLE["conllu"])
    assert (again.entities, "“b … f”" in warnings[0]) == ([["a … d"]], True)


@pytest.mark.parametrize("format", WRITABLE)
def test_gaps_and_empty_nodes_are_held_or_listed(format):
    again, warnings = reread(load(CONLLU_RICH, "conllu"), WRITABLE[format])
    mentions, said = [again.text_of(mention) for mention in again.mentions], " ".join(warnings)
    gapped = "le toit … rouge"
    assert (gapped in mentions) == (format in ("conllu", "brat", "csv")) != (f"“{gapped}”" in said)
    assert ("∅" in mentions) == (format not in ("conll", "jsonl", "sacr")) != ("“∅”" in said)


def rewritten(*steps):
    document = load(CONLLU_RICH, "conllu")
    layer = Layer.of(document)
    for operation, *arguments in steps:
        operation(layer, *arguments)
    data, warnings = to_bytes([layer.document(document)], WRITABLE["conllu"])
    return data.decode(), " ".join(warnings)


def test_links_go_with_the_entity_that_they_point_to():
    text, said = rewritten((operations.delete, ["0-0", "5-5"]))
    assert "Bridge" not in text and "SplitAnte" not in text
    assert all(link in said for link in ("e1<e3:part", "e1<e4", "e2<e4"))


def test_links_follow_a_merge_and_a_resized_mention():
    text, _ = rewritten((operations.merge, 1, 2), (operations.resize, "3-4_7-7", 2, 8))
    assert "\tcase\t_\tBridge=e2<e3:part|Entity=(e3[1/2]" in text
    assert text.count("Bridge") == 1


@pytest.mark.parametrize("name", ["brat links", "webanno spans"])
def test_a_bridging_link_to_a_deleted_mention_is_dropped_from_standoff_files(name):
    document = load(SPECIMENS[name], None)
    layer = Layer.of(document)
    operations.delete(layer, ["0-0"])
    again, warnings = reread(layer.document(document), WRITABLE[name.split()[0]])
    assert again.entities == [["her aunt", "She"], ["her"]]
    assert "bridg" in warnings[0].lower() and "bridg" not in again.source.content.lower()


def standoff(format, text, start, end):
    if format == "brat":
        return bundled(f"T1\tX {start} {end}\tAnn".encode(), text.encode())
    if format == "csv":
        return bundled(f"entity,start,end,text\n1,{start},{end},Ann".encode(), text.encode())
    if format == "xmi":
        return xmi(text.replace("\r\n", "&#13;&#10;"), [[(start, end)]])
    return json.dumps({"text": text, "clusters": [[[start, end]]]})


@pytest.mark.parametrize("format", ["brat", "csv", "xmi", "jsonl", "sacr"])
def test_a_span_that_ends_in_white_space_snaps_to_tokens(format):
    content = "See{M1  Ann }go" if format == "sacr" else standoff(format, "See Ann go", 3, 8)
    document = load(content, format)
    assert (document.words, document.mentions[0].spans) == (("See", "Ann", "go"), ((1, 2),))


@pytest.mark.parametrize(
    ("format", "text", "start"),
    [
        *(("brat", "a\r\nb\r\nAnn", start) for start in (6, 4)),
        *(("brat", "😀😀 Ann b", start) for start in (3, 5)),
        ("brat", "a\nb\nAnn c", 6),
        ("xmi", "😀\r\n😀 Ann", 7),
        ("csv", "😀\r\n😀 Ann", 5),
        ("jsonl", "😀\r\n😀 Ann", 5),
    ],
)
def test_offsets_are_read_right_after_an_emoji_or_crlf(format, text, start):
    document = load(standoff(format, text, start, start + 3), format)
    assert (document.text, document.entities) == (text, [["Ann"]])


@pytest.mark.parametrize(
    ("format", "written"),
    [
        ("brat", "Mention 5 8\tAnn"),
        ("xmi", 'begin="7" end="10"'),
        ("webanno", "\t7-10\tAnn\t*->1-1"),
        ("sacr", "😀\r\n😀 {M1 Ann}"),
    ],
)
def test_offsets_are_written_right_after_an_emoji_or_crlf(format, written):
    document = with_marks(document_from_text("😀\r\n😀 Ann", "doc"), [Mark("1", ((2, 3),))])
    assert written in to_bytes([document], WRITABLE[format])[0].decode()
