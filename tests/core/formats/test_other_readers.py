"""udapi and cassis accept what we write, and see the same entities."""

import io
import random
from functools import partial

import cassis
import pytest
from hypothesis import given, settings

from coref_core import read
from coref_core.editing import operations
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from harness.specimens import CONLLU, SPECIMENS, edited, reread
from harness.writing import documents, edit, udapi_document

GUM_ATTRIBUTES = "infstat salience centering minspan link identity entity_name"


def test_two_files_in_one_keep_their_entities_apart():
    pair = [from_bytes(CONLLU.replace("= a", f"= {name}").encode(), name)[0] for name in "ab"]
    data, warnings = to_bytes(pair, WRITABLE["conllu"])
    assert len(by_udapi(data)) == 4
    assert "new ids" in warnings[0]


def by_udapi(data):
    document = udapi_document(data)
    words = {node: at for at, node in enumerate(document.nodes_and_empty)}
    return sorted(
        sorted([words[node] for node in mention.words] for mention in entity.mentions)
        for entity in document.coref_entities
    )


def by_positions(document):
    entities = document.partition.entities if document.partition else ()
    return sorted(sorted([*document.mention(id).positions] for id in e) for e in entities)


@pytest.fixture(scope="module")
def types():
    """DKPro's, with the two layers that the docs ask a project to declare."""
    types = cassis.load_dkpro_core_typesystem()
    details = types.create_type("webanno.custom.MentionDetails")
    for name in GUM_ATTRIBUTES.split():
        types.create_feature(details, name, "uima.cas.String")
    relation = types.create_type("webanno.custom.MentionRelation")
    for name, range in {
        "label": "uima.cas.String",
        "Governor": details,
        "Dependent": details,
    }.items():
        types.create_feature(relation, name, range)
    return types


@pytest.fixture(scope="module")
def by_cassis(types):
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


@settings(max_examples=15)
@given(document=documents("xmi"))
def test_the_json_that_cassis_writes_reads_as_its_xmi(types, document):
    data, _ = to_bytes([document], WRITABLE["xmi"])
    as_json = cassis.load_cas_from_xmi(io.BytesIO(data), types).to_json(
        type_system_mode=cassis.typesystem.TypeSystemMode.NONE
    )
    (ours,), (theirs,) = from_bytes(data, "a"), from_bytes(as_json.encode(), "a")
    assert (theirs.origin.format, theirs) == ("uima-json", ours)


def test_cassis_sees_the_same_links_and_attributes(shared_data, types):
    (document,) = read(shared_data / "formats/gum/GUM_news_iodine.conllu")
    cas = cassis.load_cas_from_xmi(io.BytesIO(to_bytes([document], WRITABLE["xmi"])[0]), types)
    found = [
        (r.label, r.Governor.get_covered_text(), r.Dependent.get_covered_text(), r.Governor.infstat)
        for r in cas.select("webanno.custom.MentionRelation")
    ]
    assert len(found) == 20
    assert sorted(found) == sorted(
        (
            k.kind,
            *map(document.text_of, (k.source, *k.targets)),
            dict(anaphor.attributes)["infstat"],
        )
        for k in document.links
        for anaphor in [document.mention(k.source)]
    )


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
    assert by_positions(reread(document, WRITABLE[document.origin.format])[0]) == by_positions(
        document
    )
