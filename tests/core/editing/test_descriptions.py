"""Names, types, notes and flags: what the editor shows is what is exported and read back."""

import random

import pytest

from coref_core import read
from coref_core.agreement import adjudication
from coref_core.agreement.measures import measure
from coref_core.editing import operations
from coref_core.editing.editor import Editor
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.formats.io.companions import bundled, unbundled
from coref_core.layers.layer import Layer
from coref_core.workspace import Workspace
from harness.specimens import CONLLU, SPECIMENS, TEXT, reread
from harness.writing import edit, udapi_document


def conllu(fields, *brackets, name="a"):
    """“Ann met her aunt”, with these values of Entity."""
    rows = [
        "\t".join([str(number), word, *"____", str(number - 1), *"__", f"Entity={value}"])
        for number, (word, value) in enumerate(
            zip(("Ann", "met", "her", "aunt"), brackets, strict=True), 1
        )
    ]
    lines = [f"# newdoc id = {name}", f"# global.Entity = {fields}", f"# sent_id = {name}", *rows]
    return "\n".join([*lines, "", ""]).replace("Entity=_", "_").encode()


GUM_FIELDS = "GRP-etype-infstat-minspan-identity"
GUM = "(1-person-new-1-Ann_Lee)", "_", "(2-person-new-2(1-person-giv-1-Ann_Lee)", "2)"
FILES = {name: data for name, data in SPECIMENS.items() if name != "text"} | {
    "conllu GUM": conllu(GUM_FIELDS, *GUM),
    "conllu OntoGUM": conllu("GRP", "(1)", "_", "(2(1)", "2)"),
    "conllu without other": conllu(
        "eid-etype-head", "(e1-person-1)", "_", "(e2(e1-person-1)", "e2)"
    ),
    "conllu with hyphens": conllu("GRP-identity", "(1-Ann-Lee)", "_", "(2(1-Ann-Lee)", "2)"),
}
LOSSES = {"name": "entity names", "type": "entity types", "note": "notes", "flag": "flags"}


def shown(layer):
    """What the editor shows of each mention, in reading order."""
    states = [layer.mentions[id] for id in layer.order]
    return {
        "name": [layer.entities[state.entity].name for state in states],
        "type": [layer.entities[state.entity].type for state in states],
        "note": [state.note for state in states],
        "flag": [state.unsure for state in states],
    }


def described(document, dice):
    layer = Layer.of(document)
    for _ in range(dice.randint(1, 5)):
        id, entity = dice.choice(layer.order), dice.choice(sorted(layer.members))
        operation, *arguments = dice.choice(
            [
                (operations.rename, id, dice.choice(["", "Ann", "M2", "Bo (née Li), 1-2"])),
                (operations.retype, id, dice.choice(["", "", "place"])),
                (
                    lambda layer, id, note: operations.describe(layer, id, note=note),
                    id,
                    dice.choice(["", "=a|b: 9%"]),
                ),
                (
                    lambda layer, id, flag: operations.describe(layer, id, unsure=flag),
                    id,
                    dice.random() < 0.7,
                ),
                (operations.move, [id], None),
                (operations.move, [id], entity),
                (operations.delete, [id] * (len(layer.mentions) > 1)),
            ]
        )
        operation(layer, *arguments)
    return layer


@pytest.mark.parametrize("name", FILES)
def test_what_is_shown_comes_back_from_a_files_own_format(name):
    document = from_bytes(FILES[name], "file")[0]
    format = WRITABLE[name.split()[0]]
    if name in ("brat labels", "webanno chains", "xmi"):  # Their first entity has mixed types.
        document, _ = reread(edit(document, (operations.retype, "0-0", "person")), format)
    held = {"conll": [], "jsonl": [], "webanno": ["type"], "xmi": ["type"]}.get(format.name, LOSSES)
    for seed in range(80):
        layer = described(document, random.Random(seed))
        again, warnings = reread(layer.document(document), format)
        for what, values in shown(layer).items():
            if what in held:
                assert shown(Layer.of(again))[what] == values, (seed, what)
            elif any(values):
                assert LOSSES[what] in " ".join(warnings)
        if "type" in held:
            assert [dict(m.attributes).get("etype", "") for m in again.mentions] == shown(layer)[
                "type"
            ]
        if format.name == "conllu":
            data = to_bytes([layer.document(document)], format)[0]
            assert len(udapi_document(data).coref_entities) == len(layer.members)


NAMED_ONCE = b"T1\tPerson 0 3\tAnn\nT2\tPronoun 8 11\ther\nR1\tCoref Arg1:T2 Arg2:T1\n"
UNEVEN = {
    "conllu types": CONLLU.replace("(e1-person", "(e1-animal", 1).encode(),
    "conllu two declarations": FILES["conllu GUM"] + conllu("GRP", "(1)", *"___", name="b"),
    "conllu names": conllu(
        "eid-etype-head-other",
        *(
            "(e1-person-1-entity_name:Ann,unsure:maybe)",
            "_",
            "(e1-person-1)",
            "(e1--1-entity_name:Bo)",
        ),
    ),
    "brat": bundled(NAMED_ONCE + b"N1\tReference T1 Wiki:1\tAnn Lee\n", TEXT.encode()),
}


@pytest.mark.parametrize("name", [n for n in FILES | UNEVEN if not n.startswith(("json", "csv"))])
def test_an_unedited_layer_gives_the_file_back(name):
    data = (FILES | UNEVEN)[name]
    documents = map(edit, from_bytes(data, "file"))
    assert to_bytes(documents, WRITABLE[name.split()[0]]) == (unbundled(data)[0], [])


def test_types_that_differ_within_an_entity_stay_with_their_mentions():
    (document,) = from_bytes(UNEVEN["brat"], "file")

    def types(*steps):
        return [dict(m.attributes).get("etype") for m in edit(document, *steps).mentions]

    assert types((operations.move, ["2-2"], None)) == ["Person", "Pronoun"]
    assert types((operations.retype, "2-2", "Girl")) == ["Girl", "Girl"]


def test_gum_gets_a_field_for_a_name_in_every_document_of_the_file():
    data = conllu(GUM_FIELDS, *GUM) + conllu(GUM_FIELDS, *GUM, name="b")
    first, second = from_bytes(data, "file")
    named = edit(first, (operations.rename, "2-3", "Aunt May"))
    expected = data.replace(b"identity", b"identity-entity_name")
    expected = expected.replace(b"(2-person-new-2", b"(2-person-new-2--Aunt%20May", 1)
    assert to_bytes([named, second], WRITABLE["conllu"]) == (expected, [])
    aunt = udapi_document(expected).coref_entities[1]
    assert aunt.mentions[0].other["entity_name"] == "Aunt%20May"


def test_a_real_gum_document(shared_data):
    (document,) = read(shared_data / "formats/gum/GUM_news_iodine.conllu")
    for seed in range(3):
        layer = described(document, random.Random(seed))
        operations.describe(layer, layer.order[0], note="which ones?")
        data, _ = to_bytes([layer.document(document)], WRITABLE["conllu"])
        assert shown(Layer.of(from_bytes(data, "file")[0])) == shown(layer)
        assert len(udapi_document(data).coref_entities) == len(layer.members)


def types_in_file(layer, source):
    return [
        dict(mention.attributes).get("etype", "") for mention in layer.document(source).mentions
    ]


def test_a_cleared_type_does_not_bring_back_those_of_single_mentions():
    mixed = conllu("GRP-etype", "(1-name)", "_", "(2-noun(1-pronoun)", "2)")
    (source,) = from_bytes(mixed, "a.conllu")
    layer = Layer.of(source)
    for type in ("person", ""):
        operations.retype(layer, "0-0", type)
    assert types_in_file(layer, source) == shown(layer)["type"] == ["", "noun", ""]


def test_an_adjudication_shows_the_types_that_it_exports(tmp_path):
    workspace = Workspace(tmp_path)
    (id,) = workspace.add("a.conllu", FILES["conllu GUM"])
    source = workspace.imported(id)
    votes = measure({"one": [source], "two": [source]}).votes[0]
    layer = Editor(workspace, adjudication.start(workspace, id, votes)).layer
    operations.move(layer, ["2-2"], None)
    assert types_in_file(layer, source) == shown(layer)["type"] == ["person", "person", ""]
