"""Files from other annotation tools, and files for them."""

import gzip
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from coref_core import CorefError, read, write
from coref_core.data.document import Partition
from coref_core.formats import WRITABLE, from_bytes, limits, to_bytes
from coref_core.formats.io.archive import zipped
from coref_core.formats.io.companions import bundled
from coref_core.formats.io.disk import files_in, load
from coref_core.workspace import Workspace, export
from coref_core.workspace.quota import Quota
from harness.specimens import BRAT, CONLLU, ENTITIES, SPECIMENS, TEXT, WEBANNO_CHAINS, XMI
from harness.tool_specimens import (
    BOOKNLP,
    LITBANK,
    LITBANK_TEXT,
    MMAX,
    READ_ONLY,
    corefannotator,
    repeated,
    with_first_as_main,
)

LEVELS = b"""<common_paths><basedata_path>base/</basedata_path><markable_path>m/</markable_path>
<level name="np" schemefile="np.xml">$_np.xml</level></common_paths>"""
FOLDERS = {
    "booknlp": {f"a.{role}": data for role, data in BOOKNLP.items()}
    | {"a.txt": TEXT.encode(), "a.book": b"{}", "a.book.html": b"<p>", "a.supersense": b"x"},
    "litbank": {"a.ann": LITBANK, "a.txt": LITBANK_TEXT},
    "corefannotator": {"a.xmi": READ_ONLY["corefannotator 1"]},
    "mmax": {
        "a.mmax": MMAX["main"],
        "Basedata/a_words.xml": MMAX["words"],
        "Basedata/words.dtd": b"<!ELEMENT words (word*)>",
        "Markables/a_coref_level.xml": MMAX["level coref"],
        "Markables/a_other_level.xml": MMAX["level sentence"],
    },
    "mmax with paths": {
        "a.mmax": MMAX["main"],
        "common_paths.xml": LEVELS,
        "base/a_words.xml": MMAX["words"],
        "m/a_np.xml": MMAX["level coref"],
    },
    "brat": {"a.ann": BRAT.encode(), "a.txt": TEXT.encode()},
    "conllu": {"a.conllu": CONLLU.encode()},
    "jsonl": {"a.json": SPECIMENS["jsonl wl-coref"]},
}
LONELY = WEBANNO_CHAINS.replace("*[9]\t*->9-2", "*[5]\t*->5-1").encode()
PROJECT = {
    "exportedproject7.json": b'{"name": "p", "format": "text"}',
    "source/visit.txt": TEXT.encode(),
    "source/unopened.txt": b"Bo came.",
    "guideline/rules.txt": b"Mark people.",
    "annotation/visit.txt/INITIAL_CAS.tsv": LONELY,
    "annotation/visit.txt/ben.tsv": LONELY,
    "annotation/visit.txt/cy.zip": zipped({"cy.xmi": XMI.encode(), "TypeSystem.xml": b"<a/>"}),
    "curation/visit.txt/CURATION_USER.tsv": WEBANNO_CHAINS.encode(),
}


def one(data, options=None, name="a"):
    (document,) = from_bytes(data, name, options)
    return document


def links(document):
    text = document.text_of
    return [(k.kind, text(k.source), *map(text, k.targets)) for k in document.links]


def laid_out(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@pytest.mark.parametrize("name", READ_ONLY)
def test_each_tool_is_detected_and_read(name):
    document = one(READ_ONLY[name])
    assert (document.origin.format, document.entities) == (name.split()[0], ENTITIES)
    assert (document.sentence_starts, document.warnings) == ((0, 5), ())


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_a_zip_and_an_upload_give_one_document(tmp_path, name, packed):
    files = FOLDERS[name]
    if packed:
        files = {f"{file}.gz": gzip.compress(data) for file, data in files.items()}
    (tmp_path / "all.zip").write_bytes(zipped(files))
    for path in (laid_out(tmp_path / "in", files), tmp_path / "all.zip"):
        assert [(d.name, d.entities) for d in read(path)] == [("a", ENTITIES)]
    workspace = Workspace(tmp_path / "workspace")
    (id,), faults = workspace.add_all(file for file in files.items() if ".dtd" not in file[0])
    assert (workspace.document(id).entities, faults) == (ENTITIES, [])
    written = export.separate_files(workspace, workspace.entries(), None, warnings := [])
    is_read_only = name.split()[0] not in WRITABLE
    assert any("written as CorefUD CoNLL-U" in warning for warning in warnings) == is_read_only
    assert not is_read_only or one(written["a.conllu"]).entities == ENTITIES


def test_a_gzip_is_limited_by_its_unpacked_size(monkeypatch, tmp_path):
    data = gzip.compress(b"word " * 1000)
    (id,) = (workspace := Workspace(tmp_path)).add("a.txt.gz", data)
    monkeypatch.setattr(limits, "GZIP_BYTES", limits.GZIP_BYTES._replace(most=4000))
    with pytest.raises(CorefError, match="4,000 bytes unpacked from a gzip"):
        one(data)
    assert len(workspace.document(id).tokens) == 1000
    with pytest.raises(CorefError, match="the gzip cannot be read"):
        one(data[:-9])
    with pytest.raises(CorefError, match="no gzips"):
        Quota().check_files([("a.txt", data)])


def test_booknlp_gives_speakers_types_and_its_text():
    document = one(with_first_as_main(BOOKNLP | {"txt": TEXT.encode()}))
    assert [token.speaker for token in document.tokens] == [None] * 5 + ["Ann", "Ann", None]
    assert dict(document.mentions[0].attributes) == {"etype": "PER", "form": "PROP"}
    assert document.text == TEXT
    other = one(with_first_as_main(BOOKNLP | {"txt": b"Another book."}))
    assert (other.text, "does not fit" in other.warnings[0]) == (TEXT.strip(), True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (BOOKNLP["entities"], "Supply a.tokens"),
        (BOOKNLP["tokens"], "Supply a.entities"),
        (READ_ONLY["booknlp"].replace(b"3\t5\t5", b"3\t6\t6"), "line 5: .*tokens are “left”"),
        (LITBANK, "Supply a.txt"),
        (bundled(LITBANK, b"Ann met her aunt .\n"), "line 4: .* no word 0 in line 1"),
        (bundled(LITBANK + b"COP\tT1\tT9\n", LITBANK_TEXT), "line 11: no mention has the id T9"),
        (b"QUOTE\tQ1\t0\t0\t0\t1\tHi", "table of quotations"),
        (MMAX["words"], "Supply the .mmax file"),
        (READ_ONLY["mmax"].replace(b'"word_6" c', b'"word_9" c'), "“word_9” is not a span"),
        (READ_ONLY["mmax"].replace(b'SYSTEM "words.dtd"', b'[<!ENTITY a "bb">]'), "DOCTYPE"),
        (READ_ONLY["corefannotator 1"].replace(b'"9" L', b'"7" L'), "Entity 9 does not exist"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_its_cause(data, cause):
    with pytest.raises(CorefError, match=cause):
        one(data)


def test_litbank_has_links_and_forms():
    document = one(READ_ONLY["litbank"])
    assert links(document) == [("apposition", "her aunt", "Ann"), ("copula", "She", "Ann")]
    expected = {"etype": "PER", "form": "NOM", "entity_name": "her aunt"}
    assert dict(document.mentions[1].attributes) == expected


def test_litbanks_tables_agree_with_its_conll(shared_data):
    documents = read(shared_data / "litbank-layers/dev/coref")
    keys = read(shared_data / "litbank/dev")
    assert len(documents) == 10
    for document, key in zip(documents, keys, strict=True):
        assert (document.words, document.partition) == (key.words, key.partition)


def mmax_project(markables, others=""):
    """A project whose scheme has names of its own, with its source text and its styles."""
    scheme = """<annotationscheme>
        <attribute name="Kette" type="markable_set"/>
        <attribute name="To_antecedent" type="markable_pointer"/>
        <attribute name="Bridged_from" type="markable_pointer"/>
        <!-- <attribute name="np_form" type="markable_set"/> -->
    </annotationscheme>"""
    files = {
        "a.mmax": MMAX["main"].decode(),
        "common_paths.xml": """<common_paths><scheme_path>s/</scheme_path>
            <level name="np" schemefile="mine.xml">$_np.xml</level>
            <level name="more">$_more.xml</level></common_paths>""",
        "Basedata/a_words.xml": MMAX["words"].decode(),
        "Markables/a_np.xml": f"<markables>{markables}</markables>",
        "Markables/a_more.xml": f"<markables>{others}</markables>",
        "s/mine.xml": scheme,
        "raw/a.txt": TEXT,
        "Customizations/np.xml": "<customization/>",
    }
    return {name: text.encode() for name, text in files.items()}


@pytest.mark.parametrize("way", ["folder", "zip"])
def test_mmax_follows_its_scheme_across_levels_and_leaves_side_files(tmp_path, way):
    files = mmax_project(
        """<markable id="m1" span="word_1" kette="x" np_form="ne"/>
        <markable id="m2" span="word_3" kette="x" np_form="ne" to_antecedent="empty"/>
        <markable id="m3" span="word_6" type="none" to_antecedent="more:m1" bridged_from="m1"/>""",
        '<markable id="m1" span="word_3..word_4"/><markable id="m2" span="word_2"/>',
    )
    (document,) = read(laid_out(tmp_path, files if way == "folder" else {"p.zip": zipped(files)}))
    assert (document.entities, document.warnings) == (ENTITIES, ())
    assert links(document) == [("bridging", "She", "Ann")]


def test_an_mmax_id_may_be_used_twice_unless_a_pointer_names_it(tmp_path):
    twice = '<markable id="m1" span="word_1" kette="x"/><markable id="m1" span="word_3" kette="x"/>'
    (document,) = read(laid_out(tmp_path / "sets", mmax_project(twice)))
    assert document.entities == ENTITIES[:1] and "used twice (m1)" in document.warnings[0]
    pointing = twice + '<markable id="m2" span="word_6" to_antecedent="m1"/>'
    with pytest.raises(CorefError, match="m1 is used twice, so it is unclear"):
        read(laid_out(tmp_path / "pointer", mmax_project(pointing)))


def test_spans_that_share_an_id_corefer_and_tags_stand_in_for_tokens():
    spans = (0, 3, 7), (8, 11, 7), (8, 16, 2), (18, 21, 2)
    tokens = (0, 3), (4, 7), (8, 11), (12, 16), (16, 17), (18, 21), (22, 27)
    rows = [f'<custom:NamedEntity begin="{a}" end="{b}" ID="{id}"' for a, b, id in spans]
    rows += [f'<custom:POS begin="{a}" end="{b}"' for a, b in tokens]
    body = "".join(f'{row} sofa="1" xmi:id="{at}"/>' for at, row in enumerate(rows, 2))
    data = re.sub(r"(?s)<custom:Mood.*(?=<cas:Sofa)", body, XMI).replace("/custom.", "/a.").encode()
    document = one(data)
    assert (document.entities, document.words[-1]) == (ENTITIES, "left.")
    assert len(one(data, "entities=links").entities) == 4
    merged = replace(document, partition=Partition((sum(document.partition.entities, ()),)))
    assert len(one(to_bytes([merged], WRITABLE["xmi"])[0]).entities) == 1
    table = "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Mention|cluster\n\n#Text=a b c\n"
    table += "1-1\t0-1\ta\t4\n1-2\t2-3\tb\t5\n1-3\t4-5\tc\t4\n"
    assert one(table.encode()).entities == [["a", "c"], ["b"]]


@pytest.mark.parametrize("way", ["folder", "zip"])
def test_a_projects_other_folders_hold_no_documents(tmp_path, way):
    files = {
        "exportedproject.json": b"{}",
        "annotation/visit.txt/ben.json": READ_ONLY["uima-json"],
        "gazeteers/1.txt": b"Ann\tPER\nBo\tPER\n",
        "constraints/2.txt": b"import a.B as B;",
        "recommenders/3.json": b"{}",
    }
    (document,) = read(laid_out(tmp_path, files if way == "folder" else {"p.zip": zipped(files)}))
    assert (document.name, document.entities, document.warnings) == ("visit", ENTITIES, ())


def test_a_span_in_several_entities_is_a_plural():
    places = [(0, 3, 8), (8, 10, 9), (12, 16, 8), (12, 16, 9), (21, 25, 9), (21, 25, 8)]
    places += [(12, 16, 7)]
    body = "".join(
        f'<v:Mention xmi:id="m{n}" sofa="1" begin="{a}" end="{b}" Entity="{entity}"/>'
        for n, (a, b, entity) in enumerate(places)
    ) + "".join(f'<v:Entity xmi:id="{id}"/>' for id in (7, 8, 9))
    document = one(corefannotator(body, "Ann met Bo. They ate; us  too"))
    assert document.entities == [["Ann"], ["Bo"], ["They", "us"]]
    assert links(document) == [("split_antecedent", "They", "Ann", "Bo")]
    assert "only spans that it shares" in document.warnings[0]


def test_a_play_from_corefannotator(shared_data):
    (play,) = read(shared_data / "other-tools/Zriny_Act3.xmi.gz")
    assert (len(play.mentions), {link.kind for link in play.links}) == (1393, {"split_antecedent"})


def test_what_an_earlier_release_misread_keeps_its_tokens_and_edits(tmp_path):
    # Release 0.1.0 stored this file as one without mentions, and so did not split “Annas”.
    mention = '<v:Mention xmi:id="2" sofa="1" begin="0" end="4"/>'
    data = corefannotator(mention, "Annas aunt left.")
    shutil.copy(Path(__file__).parents[2] / "fixtures/workspace-2-tools/workspace.sqlite", tmp_path)
    workspace = Workspace(tmp_path)
    (edited,) = (entry.id for entry in workspace.entries() if entry.source)
    (new,) = workspace.add("a.xmi", data)
    assert workspace.document(edited).entities == [["aunt"]]
    assert workspace.document(new).entities == [["Anna"]]
    exported, _ = to_bytes([workspace.document(edited)], WRITABLE["xmi"])
    assert one(exported).entities == [["aunt"]]


def test_a_misread_file_can_be_imported_again(tmp_path):
    workspace, data = Workspace(tmp_path), READ_ONLY["corefannotator 1"]
    workspace.add("a.xmi", data, "xmi")
    workspace.add("a.xmi", data)
    assert [(entry.document, entry.mentions) for entry in workspace.entries()] == [(1, 0), (1, 4)]


@pytest.mark.parametrize("way", ["zip", "upload", "folder"])
def test_a_project_gives_a_layer_for_each_annotator(tmp_path, way):
    if way == "folder":
        files = [(str(file), load(file)) for file in files_in(laid_out(tmp_path / "p", PROJECT))]
    else:
        files = [("p.zip", zipped(PROJECT))] if way == "zip" else list(PROJECT.items())
    workspace, warnings = Workspace(tmp_path / "workspace"), []
    added, faults = workspace.add_all(files, warnings=warnings)
    found = {
        (e.document_name, e.name, e.format): len(workspace.document(e.id).entities)
        for e in workspace.entries()
    }
    assert found == {
        ("visit", "curation", "webanno"): 2,
        ("visit", "ben", "webanno"): 3,
        ("visit", "cy", "xmi"): 2,
        ("unopened", "imported", "text"): 0,
    }
    assert {e.name for e in export.chosen_layers(workspace.entries())} == {"curation", "imported"}
    assert (faults, ["secondary format" in warning for warning in warnings]) == ([], [True])
    assert workspace.add_all(files)[0] == added


def test_a_command_reads_the_curation_unless_an_annotator_is_named(tmp_path):
    folder = laid_out(tmp_path, {k: data for k, data in PROJECT.items() if "unopened" not in k})
    (document,) = read(folder)
    assert (document.entities, "annotator=NAME" in document.warnings[0]) == (ENTITIES, True)
    assert len(read(folder, format="annotator=ben")[0].entities) == 3
    assert len(read(folder / "annotation/visit.txt/ben.tsv")[0].entities) == 3
    with pytest.raises(CorefError, match="Its annotators: curation, ben, cy"):
        read(folder, format="annotator=di")


@pytest.mark.parametrize(
    ("data", "options", "seen"),
    [
        (READ_ONLY["corefannotator 2"], "xmi", "--from corefannotator"),
        (re.sub("<custom:People.*", "", XMI).replace("/custom", "/own").encode(), None, "in Mood"),
        (re.sub(r"\t\S+\t\S+->\S+", "\t_\t_", WEBANNO_CHAINS).encode(), None, "in Lemma"),
        (bundled(b"A1\tTopic T1 family\n", TEXT.encode()), "brat", "(Topic)"),
    ],
    ids=["CorefAnnotator", "XMI", "TSV", "brat"],
)
def test_a_file_without_mentions_says_what_it_has(data, options, seen):
    (warning,) = one(data, options).warnings
    assert seen in warning and "marks no mentions" not in warning


@pytest.mark.parametrize("format", ["booknlp", "corefannotator", "litbank", "mmax", "uima-json"])
def test_the_limit_on_tokens_holds(format, monkeypatch):
    assert len(one(repeated(format, 20)).mentions) == 20
    monkeypatch.setattr(limits, "TOKENS", limits.TOKENS._replace(most=59))
    with pytest.raises(CorefError, match="59 tokens"):
        one(repeated(format, 20))


def test_no_sentence_of_a_tsv_file_ends_in_white_space():
    document = one(b"Ann left.\nBo came.  \t\r\n\r\nCy sat. Di ran.\n")
    data, warnings = to_bytes([document], WRITABLE["webanno"])
    texts = re.findall(r"#Text=(.*)", data.decode())
    assert (texts, warnings) == (["Ann left.", "Bo came.", "Cy sat.", "Di ran."], [])
    assert one(data).text == document.text


@pytest.mark.parametrize(("format", "span"), [("webanno", "\t0-3\t"), ("xmi", 'end="3"')])
def test_no_span_ends_in_white_space(format, span):
    document = one(b'{"sentences": [["Ann\\u00a0", "left"]], "clusters": [[[0, 0]]]}')
    written = to_bytes([document], WRITABLE[format])[0].decode()
    assert span in written and span.replace("3", "4") not in written


@pytest.mark.parametrize(("name", "label"), [("Zoë B", "Zoe_B"), ("Анна", "M1")])
def test_sacr_gets_ascii_chain_names_and_gives_the_name_back(name, label):
    document = one(SPECIMENS["conll"])
    mentions = [replace(m, attributes=(("entity_name", name),)) for m in document.mentions]
    data, _ = to_bytes([replace(document, mentions=tuple(mentions))], WRITABLE["sacr"])
    assert re.findall(r"\{([^:]*):", data.decode())[0] == label
    assert {dict(m.attributes)["entity_name"] for m in one(data).mentions} == {name}


def test_a_mention_that_sacr_cannot_load_is_named():
    document = one(bundled(b"T1\tPER 0 8\n", b"Ann\n\nLee left."))
    assert "over a blank line: “Ann Lee”" in " ".join(to_bytes([document], WRITABLE["sacr"])[1])


def test_brat_gets_a_configuration_for_the_whole_folder(tmp_path):
    write(one(SPECIMENS["brat links"]), tmp_path / "a.ann")
    write(one(READ_ONLY["litbank"], name="b"), tmp_path, format="brat")
    ends = "\tArg1:<ENTITY>, Arg2:<ENTITY>\n"
    assert (tmp_path / "annotation.conf").read_text() == (
        "[entities]\nPER\n\n[relations]\n"
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n"
        f"Bridging{ends}Coref{ends}Coreference{ends}apposition{ends}copula{ends}\n[events]\n\n"
        "[attributes]\nGender\tArg:<ENTITY>, Value:f\nform\tArg:<ENTITY>, Value:NOM|PRON|PROP\n"
    )
    assert len(read(tmp_path)) == 2


def test_somebody_elses_configuration_is_left_alone(tmp_path):
    (conf := tmp_path / "annotation.conf").write_text(own := "[entities]\nPER\n# Ours\n")
    (warning,) = write(one(SPECIMENS["brat links"]), tmp_path / "a.ann")
    assert conf.read_text() == own and "declare Bridging, Coref, Gender" in warning
