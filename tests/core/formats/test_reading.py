"""Files as other tools and people write them."""

import csv
import io
import json
import pickle
from dataclasses import fields, replace

import pytest

from coref_core import CorefError, Document, Partition, read, resolve, score, write
from coref_core.formats import FORMATS, files_in, from_bytes
from coref_core.formats.io.archive import zipped
from coref_core.formats.io.companions import bundled, unbundled
from harness.specimens import BRAT, ENTITIES, SPECIMENS, TEXT, WEBANNO_CHAINS, XMI

STORIES = [name for name in SPECIMENS if name not in ("text", "conllu rich")]


def load(content, options=None, name="file"):
    return from_bytes(content.encode() if isinstance(content, str) else content, name, options)[0]


def brat(annotations, text=TEXT, options=None):
    return load(bundled(annotations.replace("~", "\t").encode(), text.encode()), options, "a.ann")


def spans(document):
    entities = document.partition.entities
    return sorted(sorted(document.mention(id).spans for id in entity) for entity in entities)


@pytest.mark.parametrize("name", STORIES)
def test_each_format_and_dialect_is_detected_from_its_content(name):
    document = load(SPECIMENS[name])
    assert document.origin.format == name.split()[0]
    assert document.entities == ENTITIES
    assert " ".join(document.words) == "Ann met her aunt . She left ."
    assert document.sentence_starts == (0, 5)


@pytest.mark.parametrize("name", STORIES)
def test_a_document_is_its_fields(name):
    document = load(SPECIMENS[name])
    values = {field.name: vars(document)[field.name] for field in fields(document)}
    assert Document(**values) == pickle.loads(pickle.dumps(document)) == document


def test_a_change_to_coreference_is_what_gets_scored():
    key = load(SPECIMENS["conll"])
    assert score(key, key).conll == 1
    apart = Partition(tuple((mention.id,) for mention in key.mentions))
    assert score(key, replace(key, partition=apart)).metrics["muc"].recall == 0
    assert score(key, key.with_mentions((), None)).metrics["mentions"].recall == 0


def test_other_mentions_keep_the_digest_and_other_sentences_do_not():
    document = load(SPECIMENS["conll"])
    digest = document.text_digest
    assert document.with_mentions((), None).text_digest is digest
    assert document.with_mentions((), None, sentence_starts=(0,)).text_digest != digest


RESAVES = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "unmarked UTF-16": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "no final newline": lambda text: text.rstrip().encode(),
    "spaces for tabs": lambda text: text.replace("\t", "  ").encode(),
    "blank lines": lambda text: ("\n\n" + text.replace("\n\n", "\n\n\n") + "\n\n").encode(),
}


@pytest.mark.parametrize("way", RESAVES)
def test_the_way_a_file_was_saved_does_not_matter(way, tmp_path):
    for name in STORIES:
        data, text = unbundled(SPECIMENS[name].replace(b"left", "léft".encode()))
        path = tmp_path / f"{name}{FORMATS[name.split()[0]].extensions[0].upper()}"
        path.write_bytes(RESAVES[way](data.decode()))
        if text:
            moves_offsets = way == "blank lines"
            path.with_suffix(".TXT").write_bytes(
                text if moves_offsets else RESAVES[way](text.decode())
            )
        # One accent is too little to guess a code page by.
        (document,) = read(path, format="encoding=cp1252" if way == "Windows-1252" else None)
        assert (document.entities, document.words[-2], len(document.sentences)) == (
            ENTITIES,
            "léft",
            2,
        )


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("title", ["", "Mentions of the story, checked;;\n\n", "sep=;\n"])
def test_a_table_may_have_a_title_any_delimiter_and_sorted_rows(delimiter, title):
    header, *rows = csv.reader(io.StringIO(SPECIMENS["csv"].decode()))
    table = [[cell.upper() for cell in header], *rows[::-1], [""] * 8, ["Checked by Bo"]]
    csv.writer(saved := io.StringIO(), delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(table)
    assert load(title + saved.getvalue()) == load(SPECIMENS["csv"])


def test_a_table_without_quoted_words_must_say_what_its_offsets_count():
    table = bundled(b"entity,start,end\n1,0,3\n", TEXT.encode())
    with pytest.raises(CorefError, match="--from offsets=characters,ends=excluded"):
        load(table)
    assert load(table, "offsets=characters,ends=excluded").entities == [["Ann"]]
    assert load(table, "offsets=tokens,ends=included").entities == [["Ann met her aunt."]]


def test_a_table_says_when_a_deleted_row_took_its_sentence_along():
    header, *_, last = SPECIMENS["csv"].splitlines(True)
    document = load(header + last)
    assert (document.text, document.entities) == ("She left.", [["She"]])
    assert "tokens 0 to 4" in document.warnings[0]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "“Hello,” said Zoë—it’s her fiancé’s café, and they were there first."),
        ("cp1250", "Příliš žluťoučký kůň úpěl ďábelské ódy. Řekla, že přijde zítra večer."),
        ("cp1251", "Анна увидела брата. Она улыбнулась ему, и он ответил."),
        ("cp1256", "رأت مريم أخاها. ابتسمت له وقال لها مرحبا."),
        ("shift_jis", "花子は兄を見ました。彼女は彼に微笑みかけました。"),
        ("gbk", "小明看见了他的姐姐。她对他笑了笑，然后他们一起回家了。"),
    ],
)
def test_an_encoding_is_guessed_with_a_warning_or_named(encoding, text):
    guessed, named = (
        load(text.encode(encoding)),
        load(text.encode(encoding), f"encoding={encoding}"),
    )
    assert guessed.text == named.text == text
    assert "--from encoding=" in guessed.warnings[0]
    assert not named.warnings


@pytest.mark.parametrize("text", ["רות ראתה אותה", "वह आई।", "“", "155\t–\t_", "a\u200b\u200bb"])
def test_a_few_words_of_utf8_are_never_taken_for_another_encoding(text):
    for content in (text, f"T1\tMention 0 3\t{text}\n"):
        document = load(content, "text")
        assert (document.text, document.warnings) == (content, ())


def test_a_named_encoding_leaves_the_unicode_files_of_a_folder_alone(tmp_path):
    for encoding in ("koi8_r", "utf-8", "utf-16"):
        (tmp_path / f"{encoding}.txt").write_text("Она ушла.", encoding)
    assert [d.text for d in read(tmp_path, format="encoding=koi8_r")] == ["Она ушла."] * 3


def test_unmarked_utf16_of_another_script():
    assert load("Анна увидела брата.".encode("utf-16-le")).text == "Анна увидела брата."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("colour=red", "not among the options"),
        ("ends=x", "included or excluded"),
        ("encoding=hex", "not an encoding"),
    ],
)
def test_a_wrong_option_is_refused(options, message):
    with pytest.raises(CorefError, match=message):
        load("Hello", options)


def test_names_before_colons_are_speakers_in_a_dialogue_only():
    talk = "Ann: I saw\nyou\nDr. Bo Lee: Did you\nAnn: Yes."
    document = load(talk)
    assert document.text == talk
    assert [document.tokens[at].speaker for at in document.sentence_starts] == [
        "Ann",
        "Dr. Bo Lee",
        "Ann",
    ]
    prose = "Note: this is prose.\n\nIt goes on.\n\nWarning: it ends.\n\nThere."
    assert {token.speaker for token in load(prose).tokens} == {None}
    assert load(prose, "speakers=yes").tokens[0].speaker == "Note"
    assert load(talk, "speakers=no").tokens[0].speaker is None


@pytest.mark.parametrize(
    ("text", "sentences", "tokens"),
    [
        ("「她走了。」他来了。", 2, 10),
        ("هل رأت أخاها؟ نعم، رأته.", 2, 8),
        ("वह आई। वह गया।", 2, 6),
        ("เธอยิ้มให้", 1, 7),
        ("នាងញញឹម។គាត់", 2, 8),
    ],
)
def test_other_scripts_get_sentences_and_tokens_that_keep_their_signs(text, sentences, tokens):
    document = load(text)
    assert (len(document.sentences), len(document.tokens)) == (sentences, tokens)
    assert "".join(document.words) == text.replace(" ", "")


def test_supplied_scores_are_solved_in_any_script(no_parser):
    record = {
        "sentences": [["רות", "ראתה", "她", "אותה"]],
        "mentions": [[0, 0], [2, 2], [3, 3]],
        "scores": [[0, 2, 0.9], [1, 2, 0.2]],
    }
    assert resolve(load(json.dumps(record))).document.entities == [["רות", "אותה"], ["她"]]


def test_word_pieces_of_other_tokenizers():
    for pieces in (["▁Zo", "ë", "▁left"], ["ĠZo", "Ã«", "Ġleft"]):
        record = {"sentences": [pieces], "subtoken_map": [0, 0, 1], "clusters": [[[0, 1]]]}
        assert load(json.dumps(record)).entities == [["Zoë"]]


def test_brat_links_of_an_unknown_type_are_named_with_the_option_that_reads_them():
    annotations = BRAT.replace("Coref", "Same_Guy")
    unsure = brat(annotations)
    assert len(unsure.entities) == 4
    assert "--from links=Same_Guy" in unsure.warnings[0]
    assert brat(annotations, options="brat,links=same_guy").entities == ENTITIES


def test_brat_labels_may_be_types_or_entities():
    annotations = "T1~Ann 0 3~Ann\nT2~Ann 8 11~her\n"
    assert "--from entities=labels" in brat(annotations).warnings[0]
    assert brat(annotations, options="entities=labels").entities == [["Ann", "her"]]


def test_brat_spans_with_gaps_and_inside_words():
    document = brat("T1~X 0 3;12 16~Ann aunt\nT2~Y 22 24~le\n")
    assert document.entities == [["Ann … aunt"], ["le"]]
    assert document.text == TEXT


def test_of_several_layers_one_is_read_and_the_option_is_named():
    two = XMI.replace("<cas:Sofa", '<custom:AChain xmi:id="9" sofa="1" first="2"/><cas:Sofa')
    assert "--from layer=NAME" in load(two).warnings[0]
    assert load(two, "layer=AChain").entities == [["met"]]
    with pytest.raises(CorefError, match="The layers are: Lemma, PeopleLink"):
        load(WEBANNO_CHAINS, "layer=Other")


def test_webanno_escapes_and_offsets_that_restart_in_each_sentence():
    rows = "#Text=a_b\\\\ c\n{0}-1\t0-4\ta\\_b\\\\\tx\\|y[{0}]\n{0}-2\t5-6\tc\tx\\|y[{0}]\n\n"
    document = load(
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=my.Span|type\n\n" + rows.format(1) + rows.format(2)
    )
    assert document.entities == [["a_b\\ c"], ["a_b\\ c"]]
    assert document.mentions[0].attributes == (("etype", "x|y"),)


def test_sacr_gives_names_features_and_speakers():
    document = load(SPECIMENS["sacr"])
    assert dict(document.mentions[0].attributes) == {
        "role": "s subject",
        "head": "0",
        "entity_name": "Ann",
    }
    assert (document.text.strip(), document.tokens[0].speaker) == (TEXT.strip(), "Bo")


def test_a_folder_or_zip_gives_its_documents_without_texts_and_strays(tmp_path):
    files = {
        "a.ann": BRAT.encode(),
        "a.txt": TEXT.encode(),
        "annotation.conf": b"[entities]",
        "metadata.csv": b"title,year\nEmma,1815\n",
        "project.json": b'{"name": "x"}',
        "cover.png": b"\x89PNG\0",
        "export.zip": zipped({"admin.xmi": XMI.encode(), "TypeSystem.xml": b"<?xml?><types/>"}),
    }
    (tmp_path / "all.ZIP").write_bytes(zipped(files))
    (folder := tmp_path / "all").mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    for path in (folder, tmp_path / "all.ZIP"):
        assert [(d.name, d.entities) for d in read(path)] == [("a", ENTITIES), ("admin", ENTITIES)]


def test_every_real_file_reads(shared_data):
    folders = ("formats", "parallel", "winobias", "scorer-cases/conll", "scorer-cases/corefud")
    files = [file for folder in folders for file in files_in(shared_data / folder)]
    assert len(files) > 200
    for file in files:
        assert all(document.words for document in read(file))


def test_one_real_document_has_the_same_entities_in_three_formats(shared_data):
    first, *others = read(shared_data / "formats/gum")
    assert [spans(document) for document in others] == [spans(first)] * 2
    assert len(first.mentions) == 312


def test_litbank_in_brat_is_litbank_in_conll(shared_data, tmp_path):
    (document,) = read(shared_data / "formats/brat/158_emma_brat.ann")
    assert (len(document.mentions), len(document.entities)) == (319, 61)
    write(document, tmp_path / "emma.conll")
    for path in (tmp_path / "emma.conll", shared_data / "litbank/dev/158_emma_brat.conll"):
        assert spans(read(path)[0]) == spans(document)


@pytest.mark.parametrize(
    ("name", "entities"),
    [
        ("MultiTokenChain", [["This is", "a test"]]),
        ("SentenceWithEmoji", [["😊"]]),
        ("StackedChain", [["This", "is", "a"]]),
        ("SubtokenChain", [["hi", "∅", "es"]]),
    ],
)
def test_inceptions_own_files(shared_data, name, entities):
    for ending in ("tsv", "xmi"):
        assert read(shared_data / f"formats/inception/{name}.{ending}")[0].entities == entities


def test_a_stray_space_in_a_bracket_makes_no_other_entity():
    rows = ["Ann\t( 3)", "met\t-", "Bo\t( )", "and\t-", "she\t(3 )", "left\t(3)"]
    document = load("".join(f"a\t0\t{n}\t{row}\n" for n, row in enumerate(rows)), "conll")
    assert document.entities == [["Ann", "she", "left"], ["Bo"]]
