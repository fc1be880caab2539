"""Workspaces that releases made open whole, and every layer exports as it did.

`layers.json.gz` beside each has what the last release of workspace format 3 gave for its layers.
Never regenerate these files.
"""

import gzip
import json
import re
from pathlib import Path

import pytest

from coref_core.agreement.adjudication import Adjudication
from coref_core.diagnosis.describe import genre_of
from coref_core.editing.editor import Editor
from coref_core.formats import WRITABLE
from coref_core.workspace import Workspace, export

FIXTURES = Path(__file__).parents[2] / "fixtures"
RELEASED = sorted(path.parent.name for path in FIXTURES.glob("*/layers.json.gz"))
# What exports have gained since: a link's own mentions, corrected speakers, confirmed names,
# and the convention for the ends of spans.
ADDITIONS = re.compile(
    r"\|MentionLink=[^|\n]*|CorrectedSpeaker=\w+\||confirmed_name:\w+," r'|, "ends": "included"'
)


def unpack(fixture, folder):
    packed = FIXTURES / fixture / "workspace.sqlite.gz"
    if packed.exists():
        data = gzip.decompress(packed.read_bytes())
    else:
        data = packed.with_suffix("").read_bytes()
    (folder / "workspace.sqlite").write_bytes(data)
    return Workspace(folder)


def layers_as_released(fixture):
    return json.loads(gzip.decompress((FIXTURES / fixture / "layers.json.gz").read_bytes()))


def contents(document):
    """Tokens, sentences, mentions, entities and links, with mentions named by their spans."""

    def spans(id):
        return " ".join(f"{start}-{end}" for start, end in document.mention(id).spans)

    def link(own):
        return f"{own.kind} {own.label} {spans(own.source)} to {', '.join(map(spans, own.targets))}"

    entities = document.partition.entities if document.partition else ()
    return {
        "name": document.id,
        "text": document.text,
        "words": " ".join(document.words),
        "sentences": list(document.sentence_starts),
        "mentions": [f"{m.id} at {spans(m.id)} on {m.head}" for m in document.mentions],
        "entities": [", ".join(map(spans, entity)) for entity in entities],
        "links": list(map(link, document.links)),
    }


def exports(workspace, entry):
    """The files of a layer in its own format and in CoNLL-U. Latin-1 stands for any bytes."""
    return {
        f"{label}: {name}": data.decode("latin-1")
        for label, format in (("own", None), ("conllu", WRITABLE["conllu"]))
        if format is None or export.own_format(entry) is not format
        for name, data in export.separate_files(workspace, [entry], format, []).items()
    }


def without_additions(files):
    return {name: ADDITIONS.sub("", text) for name, text in files.items()}


@pytest.fixture
def workspace(tmp_path):
    return unpack("workspace-3", tmp_path)


def layer_named(workspace, name):
    return next(entry.id for entry in workspace.entries() if entry.name == name)


@pytest.mark.parametrize("fixture", RELEASED)
def test_every_layer_holds_and_exports_what_it_did(tmp_path, fixture):
    workspace, released = unpack(fixture, tmp_path), layers_as_released(fixture)
    assert [str(entry.id) for entry in workspace.entries()] == list(released)
    found, expected = {}, {}
    for entry in workspace.entries():
        old, place = released[str(entry.id)], f"{entry.id} {entry.name}"
        assert (entry.name, entry.edits) == (old["layer"], old["edits"])
        found[place], expected[place] = contents(workspace.document(entry.id)), old["contents"]
        found[f"{place} exported"] = without_additions(exports(workspace, entry))
        expected[f"{place} exported"] = without_additions(old["exports"])
    differing = [place for place in found if found[place] != expected[place]]
    assert {key: found[key] for key in differing} == {key: expected[key] for key in differing}


@pytest.mark.parametrize("name", ["tokens", "links", "history", "links taken over"])
def test_a_history_can_be_undone_to_its_start_and_redone(workspace, name):
    editor = Editor(workspace, layer_named(workspace, name))
    standing, steps = workspace.document(editor.id), len(editor.undoable)
    while editor.undoable:
        editor.undo()
    assert contents(workspace.document(editor.id)) == contents(editor.imported)
    for _ in range(steps):
        editor.redo()
    assert workspace.document(editor.id) == standing


def test_a_stored_document_has_the_genre_that_its_file_states(workspace):
    assert genre_of(workspace.document(layer_named(workspace, "tokens"))) == "fiction"


def test_speakers_and_confirmed_names_are_kept(workspace):
    editor = Editor(workspace, layer_named(workspace, "speakers and names"))
    ((start, number),) = editor.layer.speakers.items()
    speaker = editor.layer.entities[number]
    assert (editor.source.words[start], speaker.name, speaker.forms) == (
        "“",
        "Mara Lind",
        ("mara",),
    )


def test_a_team_keeps_its_members_and_its_adjudication_goes_on(workspace):
    assert [member.name for member in workspace.team()] == ["first", "lead", "second"]
    adjudication = Adjudication(workspace, layer_named(workspace, "adjudicated"))
    assert (len(adjudication.decisions), len(adjudication.questions)) == (1, 1)
    adjudication.decide(adjudication.questions[0].options[0])
    assert workspace.entry(adjudication.editor.id).finished


def test_an_analysis_a_scheme_and_corpus_wide_ids_are_kept(workspace):
    ((id, name),) = workspace.analyses.names().items()
    assert (name, list(workspace.analyses.corpora(id))) == ("Ferry errors", ["answer.conllu"])
    assert workspace.analyses.taggings(id)["row"] == (("world knowledge",), "the deck or the boat")
    assert "corefud" in workspace.scheme.read().name.lower()
    assert {"Mara_Lind", "Otto_Berg"} <= set(workspace.identities.in_use())
