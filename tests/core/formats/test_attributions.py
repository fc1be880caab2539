"""Corrected speakers, addressees and confirmed names, through export and import."""

import json
import random

import pytest

from coref_core.data.document import ADDRESSEE, SPEAKER
from coref_core.editing import descriptions, extents, operations
from coref_core.errors import FormatError
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.layers.layer import Layer
from harness.revising import TREEBANK, revise
from harness.specimens import reread
from harness.story import SACR
from harness.validator import errors_in
from harness.writing import corrections_in, edit

HOLDING = ("conllu", "brat", "csv", "jsonl")
(STORY,) = from_bytes(SACR.encode(), "story.sacr")
EDITH, TOM, HALE = 1, 2, 3
FIRST, SECOND = [at for at, word in enumerate(STORY.words) if word == '"'][4::2]


def corrected():
    layer = Layer.of(STORY)
    layer.put_role(SPEAKER, FIRST, HALE)
    layer.put_role(ADDRESSEE, FIRST, EDITH)
    layer.put_role(SPEAKER, SECOND, HALE)
    operations.confirm_forms(layer, EDITH, ["duchess", "edith marsh", "edith"])
    return layer


@pytest.mark.parametrize("format", HOLDING)
def test_they_come_back_and_can_be_changed_in_their_own_file(format):
    again, warnings = reread(corrected().document(STORY), WRITABLE[format])
    assert not [w for w in (*warnings, *again.warnings) if "corrected" in w or "confirmed" in w]
    assert again.entities == STORY.entities
    layer = Layer.of(again)
    assert (layer.speakers, layer.addressees) == ({FIRST: HALE, SECOND: HALE}, {FIRST: EDITH})
    assert set(layer.entities[EDITH].forms) == {"duchess", "edith marsh", "edith"}
    written = WRITABLE[format]
    assert to_bytes([layer.document(again)], written)[0] == to_bytes([again], written)[0]

    layer.put_role(SPEAKER, FIRST, None)
    layer.put_role(SPEAKER, SECOND, TOM)
    last = Layer.of(reread(layer.document(again), written)[0])
    assert (last.speakers, last.addressees) == ({SECOND: TOM}, {FIRST: EDITH})
    assert len(last.mentions) == len(STORY.mentions)


@pytest.mark.parametrize("format", HOLDING)
@pytest.mark.parametrize("seed", range(3))
def test_they_stay_on_their_quotations_after_token_edits(format, seed):
    source = reread(corrected().document(STORY), WRITABLE[format])[0]
    layer = Layer.of(source)
    extents.split_token(layer, source, 0, 2)
    extents.insert_zero(layer, source, "zero", 3)
    document = revise(layer, source, random.Random(seed), 12).document(source)
    again, _ = reread(document, WRITABLE[format])
    assert corrections_in(again) == corrections_in(source)


@pytest.mark.parametrize("format", sorted(WRITABLE.keys() - HOLDING))
def test_other_formats_list_the_loss_even_over_their_own_file(format):
    source, _ = reread(STORY, WRITABLE[format])
    layer = Layer.of(source)
    layer.put_role(SPEAKER, FIRST, HALE)
    assert "corrected speakers" in " ".join(reread(layer.document(source), WRITABLE[format])[1])
    operations.confirm_forms(layer, EDITH, ["duchess"])
    again, warnings = reread(layer.document(source), WRITABLE[format])
    is_kept = Layer.of(again).entities[EDITH].forms == ("duchess",)
    assert is_kept != ("confirmed names" in " ".join(warnings))


def test_confirmed_names_outlast_a_spreadsheets_spelling():
    header, rows = to_bytes([corrected().document(STORY)], WRITABLE["csv"])[0].split(b"\n", 1)
    rows = rows.replace(b"edith marsh", "Edith\u00a0Marsh".encode())
    (again,) = from_bytes(header.replace(b"_", b" ").title() + b"\n" + rows, "story.csv")
    assert set(Layer.of(again).entities[EDITH].forms) == {"duchess", "edith marsh", "edith"}


def test_conllu_with_them_passes_the_validator():
    data, _ = to_bytes([corrected().document(STORY)], WRITABLE["conllu"])
    assert b"CorrectedSpeaker=" in data
    assert errors_in(data) == set()


def test_a_speaker_that_names_nothing_gets_a_warning():
    text = TREEBANK.replace("Gloss=see", "CorrectedSpeaker=e77")
    document = from_bytes(text.encode(), "trip.conllu")[0]
    assert document.attributions == ()
    assert "CorrectedSpeaker=e77 at token 3 names no entity" in document.warnings[0]


@pytest.mark.parametrize("listed", [[[9, [0, 0]]], [[True, [0, 0]]], [[1]], [1], [[1, "Bo"]]])
def test_a_garbled_json_speaker_is_refused(listed):
    record = {"sentences": [["Bo", "hi"]], "clusters": [[[0, 0]]], "corrected_speakers": listed}
    with pytest.raises(FormatError, match="corrected_speakers"):
        from_bytes(json.dumps(record).encode(), "talk.jsonl")


@pytest.mark.parametrize("kind", ["bridging", "split_antecedent"])
def test_a_link_comes_back_from_conllu_on_its_own_mention(kind):
    edith, tom, hale = STORY.partition.entities
    document = edit(STORY, (descriptions.link, kind, hale[0], [edith[1], tom[0]]))
    assert reread(document, WRITABLE["conllu"])[0].links == document.links
    assert errors_in(to_bytes([document], WRITABLE["conllu"])[0]) == set()
