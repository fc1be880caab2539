import json
from dataclasses import replace

import pytest

from coref_core import CorefError, Link, Partition, read, write
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.formats.io.companions import bundled
from harness.helpers import CAR, conllu, from_json, marked
from harness.specimens import BRAT, SACR, SPECIMENS, TEXT, WEBANNO_CHAINS, WEBANNO_SPANS, XMI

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
        (b"{\\rtf1 words}", "binary"),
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
        ('{"title": "Hi"}', "“sentences” must be"),
        ('{"text": "Hi", "clusters": [[[0, 3]]]}', "first character, the character after"),
        ('{"text": "Hi", "clusters": [[[0, 1]]], "clusters_strings": [["Hi"]]}', "does not have"),
        ("#FORMAT=WebAnno TSV 2\n", "line 1: only version 3"),
        (WEBANNO_CHAINS.replace("met\tmeet\t_", "met"), "line 8: the header declares 3 columns"),
        (WEBANNO_CHAINS.replace("\tmet\t", "\tsaw\t"), "line 8: “saw” is not in its sentence"),
        (WEBANNO_CHAINS.replace("*->9-2", "9"), "line 14: expected a chain and a link"),
        (WEBANNO_CHAINS.replace("1-2\t", "1-1\t"), "line 8: the id 1-1 is used twice"),
        (WEBANNO_SPANS.replace("[0_1]", "[0_7]"), "line 10: the relation .* points to no span"),
        (XMI.replace('end="21"', 'end="99"'), "line 8: 18 to 99 is not a span of the text"),
        (XMI.replace('end="21"', 'end="21" next="5"'), "line 8: the link 5 is reached twice"),
        (XMI.replace('next="6"', 'next="7"'), "line 7: the link 7 does not exist"),
        (XMI.replace('id="8"', 'id="7"'), "line 10: the xmi:id 7 is used twice"),
        (XMI.replace("omg.org", "example.org"), "line 9: an xmi:id is missing"),
        (XMI.replace('"glad"', "glad"), "line 4: not valid XML"),
        ('<?xml version="1.0"?>\n<TEI/>', "line 2: this XML is not UIMA XMI"),
        (SACR.replace("She}", "She"), "line 4: “{M2” opens a mention that is never closed"),
        (SACR.replace("left", "left}"), "line 4: “}” closes a mention that was never opened"),
        (BRAT, "need their text. Supply bad.txt"),
        (bundled(BRAT.encode(), b"Then " + TEXT.encode()), "line 1: T1 quotes “Ann”, but .* “The”"),
        (
            bundled(BRAT.replace("Arg2:T3", "Arg2:T9").encode(), b"x"),
            "line 6: no line has the id T9",
        ),
        ("entity,start,end\n1,0,3\n", "line 1: .* Supply bad.txt"),
        (SPECIMENS["csv"].replace(b"5,5,5", b"5,x,5"), "line 5: “end” should be a whole number"),
        (SPECIMENS["csv"].replace(b"5,5,5", b"5,9,5"), "line 5: .* in no row's context"),
    ],
)
def test_bad_input_is_named_with_its_place(content, message):
    with pytest.raises(CorefError, match=message):
        load(content, "bad")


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


LINKED = conllu(
    "Ann X 0 root _ Entity=(e1); Bo X 1 dep _ Entity=(e2); she X 1 dep _ Entity=(e1)",
    "They X 0 root _ Entity=(e3)|SplitAnte=e1<e3,e2<e3;"
    "door X 1 dep _ Bridge=e5<e4:part,elsewhere<e4|Entity=(e4); house X 1 dep _ Entity=(e5)",
)


def test_bridging_and_split_antecedents_are_links_between_mentions():
    (document,) = load(LINKED)
    _, bo, she, they, door, house = (mention.id for mention in document.mentions)
    assert document.links == (
        Link("split_antecedent", they, (she, bo)),
        Link("bridging", door, (house,), "part"),
    )
    assert saved(document, "conllu") == (LINKED, [])


def test_a_link_goes_with_any_of_its_mentions():
    (document,) = load(LINKED)
    without_bo = [m for m in document.mentions if document.text_of(m) != "Bo"]
    assert document.with_mentions(without_bo, None).links == document.links[1:]
