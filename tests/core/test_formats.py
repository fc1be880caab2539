import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_core import CorefError, Partition, read, write
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.text import document_from_text
from tests.helpers import CAR, conllu, from_json, marked

STORY = marked("[Ann|a] met [[her|a] aunt|b]. [She|b] was café-bound.")
CONLL = (
    "#begin document (a/b (c)); part 002\n"
    "x 2 0 Ann (0)\nx 2 1 met -\nx 2 2 her (1(0)\nx 2 3 aunt 1)\n\n#end document\n"
)
GAPPED = (
    "# newdoc id = gaps\n# global.Entity = eid-etype-head-other\n"
    "1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tdo\t_\t_\t_\t_\t_\t_\t_\tEntity=(e1[1/2]-x%2Dy-2)\n"
    "2\tn't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2.1\t_\t_\t_\t_\t_\t_\t_\t1:nsubj\tEntity=(e1)\n"
    "3\tgo\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "4\tnow\t_\t_\t_\t_\t_\t_\t_\tEntity=(e1[2/2]-x%2Dy-2)|Gloss=now\n\n"
)


def load(text, name="test", **more):
    return from_bytes(text.encode() if isinstance(text, str) else text, name, **more)


def saved(document, format):
    data, warnings = to_bytes([document], WRITABLE[format])
    return data.decode(), warnings


def spans(document):
    return sorted(
        sorted(document.mention(id).spans for id in e) for e in document.partition.entities
    )


@st.composite
def documents(draw):
    words = draw(
        st.lists(
            st.sampled_from(["a", "Bé", "😀", "#", "(", "|", "_", "-", "7", "."]),
            min_size=1,
            max_size=12,
        )
    )
    document = document_from_text(" ".join(words), "doc")
    ends = st.integers(0, len(document.tokens) - 1)
    marks = []
    for a, b, entity in draw(st.lists(st.tuples(ends, ends, st.sampled_from("123")), min_size=1)):
        start, end = min(a, b), max(a, b) + 1
        same = [mark.spans[0] for mark in marks if mark.entity == entity]
        if not any(s < start < e < end or start < s < end < e for s, e in same):
            marks.append(Mark(entity, ((start, end),)))
    return with_marks(document, marks)


@pytest.mark.parametrize("format", WRITABLE)
@given(documents())
def test_documents_survive_every_format(format, document):
    text, warnings = saved(document, format)
    (again,) = load(text)
    assert not warnings
    assert [t.text for t in again.tokens] == [t.text for t in document.tokens]
    assert (again.sentence_starts, spans(again)) == (document.sentence_starts, spans(document))


@pytest.mark.parametrize("format", WRITABLE)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("cp1252"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\t", "  ").encode(),
        lambda text: ("\n\n" + text.replace("\n\n", "\n\n\n") + "\n\n").encode(),
    ],
)
def test_the_way_a_file_was_saved_does_not_matter(format, resave):
    text, _ = saved(STORY, format)
    (again,) = load(resave(text))
    assert again == load(text)[0]
    assert again.entities == [["Ann", "her"], ["her aunt", "She"]]


@pytest.mark.parametrize("format", WRITABLE)
def test_a_file_holds_many_documents(format, tmp_path):
    write([STORY, replace(STORY, name="other")], path := tmp_path / f"two.{format}")
    assert [(d.name, spans(d)) for d in read(path)] == [
        ("test", spans(STORY)),
        ("other", spans(STORY)),
    ]


def test_a_conll_header_gives_name_and_part():
    (document,) = load(CONLL)
    assert (document.name, document.part, document.text) == ("a/b (c)", 2, "Ann met her aunt")
    assert document.entities == [["Ann", "her"], ["her aunt"]]


def test_three_column_conll_with_words_as_ids_and_no_name():
    (document,) = load(
        "# begin document\n0\tAnn\t(person-1(place-2)\n1\tLee\tperson-1)\n2\tran\t\n", "x/ann.conll"
    )
    assert (document.name, document.entities) == ("ann", [["Ann Lee"], ["Ann"]])


def test_rewriting_conll_changes_only_the_last_column():
    (document,) = load(CONLL)
    assert saved(document, "conll")[0] == CONLL
    merged = replace(document, partition=Partition((tuple(m.id for m in document.mentions),)))
    assert saved(merged, "conll")[0] == CONLL.replace("(1(0)", "(2|(2)").replace(
        "1)", "2)"
    ).replace("(0)", "(2)")


def test_conllu_holds_gaps_empty_nodes_heads_and_attributes():
    (document,) = load(GAPPED)
    gapped, empty = document.mentions
    assert document.text == "don't go now"
    assert (gapped.spans, gapped.head, gapped.attributes) == (
        ((0, 1), (4, 5)),
        4,
        (("etype", "x-y"),),
    )
    assert document.text_of(empty) == "∅"
    assert saved(document, "conllu")[0] == GAPPED
    (again,) = load(
        saved(replace(document, partition=Partition(((gapped.id,), (empty.id,)))), "conllu")[0]
    )
    assert (again.mentions, len(again.entities)) == (document.mentions, 2)


@pytest.mark.parametrize("format", ["conll", "jsonl"])
def test_what_a_format_cannot_hold_is_listed(format):
    text, warnings = saved(load(GAPPED)[0], format)
    assert load(text)[0].entities == [["don't go now"]]
    assert all(loss in " ".join(warnings) for loss in ("empty nodes", "“do … now”", "“∅”"))


def test_crossing_mentions_of_one_entity_are_listed():
    crossing = from_json({"sentences": [list("abcd")], "clusters": [[[0, 2], [1, 3]]]})
    text, warnings = saved(crossing, "conll")
    assert load(text)[0].entities == [["a b c"]]
    assert "“b c d”" in warnings[0]


def test_a_span_in_two_entities_stays_in_the_first():
    document = from_json(
        {"sentences": [list("abc")], "clusters": [[[0, 0], [1, 1], [1, 1]], [[1, 1], [2, 2]]]}
    )
    assert document.entities == [["a", "b"], ["c"]]
    assert "counts once" in document.warnings[0]
    assert "entities 0 and 1" in document.warnings[1]


def test_json_keeps_scores_constraints_speakers_and_other_keys():
    record = CAR | {"cannot_link": [[0, 1]], "genre": "ad", "speakers": [["Al"] * 6 + ["-"]]}
    assert json.loads(saved(from_json(record), "jsonl")[0]) == record | {"clusters": []}


def test_a_response_is_read_from_its_predicted_layer():
    text = json.dumps(
        {"sentences": [list("ab")], "clusters": [[[0, 0]]], "predicted_clusters": [[[1, 1]]]}
    )
    assert load(text)[0].entities == [["a"]]
    assert load(text, predicted=True)[0].entities == [["b"]]


def test_plain_text_keeps_its_characters_and_finds_sentences():
    text = "A title\r\n\r\n😀 “Stop!” said Mr. Lee,--and he\r\nleft. “Why?” Nobody knew."
    (document,) = load(text)
    assert document.text == text
    assert all(text[t.start : t.end] == t.text for t in document.tokens)
    assert [document.tokens[start].text for start in document.sentence_starts] == [
        "A",
        "😀",
        "“",
        "Nobody",
    ]


def test_an_accent_that_is_stored_apart_stays_in_its_word():
    assert [token.text for token in load("cafe\u0301. Oui")[0].tokens] == ["cafe\u0301", ".", "Oui"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "bad: the file is empty"),
        (b" \n\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "binary"),
        (b"%PDF-1.7 words", "binary"),
        (CONLL.replace("1)", "-"), r"line 4: unbalanced brackets: “\(1” opens"),
        (CONLL.replace("(1(0)", "(0)"), r"line 5: unbalanced brackets: “1\)” closes"),
        (CONLL.replace("met -", "met NN"), "line 3: the last column should hold brackets"),
        (conllu("Ann PROPN 0 root _ Entity=(e1"), "line 3: unbalanced"),
        (GAPPED.replace("[2/2]", "[3/3]"), "line 8: e1.3/3. comes without its earlier piece"),
        (conllu("Ann PROPN 0 root") + "2\tcut\n", "line 5: expected 10 columns"),
        (json.dumps(CAR) + '\n{"doc_key": ', "line 2: not valid JSON"),
        (json.dumps(CAR | {"clusters": [[[0, 7]]]}), r"\[0, 7\] in “clusters” is not a span"),
        (json.dumps(CAR | {"scores": [[0, 3, 0.5]]}), "two different places in “mentions”"),
        (json.dumps(CAR | {"scores": [[0, 1, 2]]}), "probability from 0 to 1"),
        (json.dumps(CAR | {"speakers": [["Al"]]}), "one name a token"),
        (json.dumps(CAR | {"subtoken_map": [0]}), "word pieces"),
        ('{"text": "Hi"}', "“sentences” must be"),
        ("#FORMAT=WebAnno TSV 3.3\n", "looks like WebAnno TSV"),
    ],
)
def test_bad_input_is_named_with_its_place(content, message):
    with pytest.raises(CorefError, match=message):
        load(content, "bad")


@pytest.mark.parametrize("format", WRITABLE)
@given(st.data())
def test_damaged_files_give_a_document_or_our_error(format, data):
    text = (
        GAPPED if format == "conllu" else saved(from_json(clusters=[[[0, 1], [4, 4]]]), format)[0]
    )
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(text)))
        text = (
            text[:at]
            + data.draw(st.text('()[]|-.1\t\n"#', max_size=2))
            + text[at + data.draw(st.integers(0, 3)) :]
        )
    try:
        documents = load(text, format=format)
    except CorefError as error:
        assert str(error).startswith("test")
    else:
        for target in WRITABLE.values():
            assert to_bytes(documents, target)[0]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    (path := tmp_path / "out.conll").write_text("precious")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(CorefError, match="No space left"):
        write(STORY, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


def test_a_folder_is_read_without_its_stray_files(tmp_path):
    write(STORY, tmp_path / "story.JSONL")
    (tmp_path / ".DS_Store").write_bytes(b"\0\0")
    (tmp_path / "README.md").write_text("About")
    assert [document.name for document in read(tmp_path)] == ["test"]


@pytest.mark.parametrize(
    ("corpus", "format"), [("litbank", "conll"), ("gum", "conllu"), ("ontogum", "conllu")]
)
def test_real_corpora_are_written_back_unchanged(shared_data, corpus, format):
    files = sorted((shared_data / corpus / "dev").iterdir())
    assert files
    for file in files:
        assert to_bytes(read(file), WRITABLE[format])[0] == file.read_bytes()


def test_one_real_document_has_the_same_entities_in_two_formats(shared_data):
    first, second = (
        read(shared_data / f"formats/gum/GUM_news_iodine.{f}")[0] for f in ("conll", "conllu")
    )
    assert spans(first) == spans(second)
    assert len(first.mentions) == 312
