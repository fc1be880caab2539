import random
from itertools import combinations

import pytest

from coref_core.data.corrections import Correction, Corrections, NewScore
from coref_core.editing.adopting import adopt
from coref_core.editing.correction_list import (
    DIFFERENT,
    REPAIR,
    SAME,
    SCORE,
    CorrectionList,
    ListedCorrection,
    contradicted,
    summed,
)
from coref_core.editing.editor import Editor
from coref_core.errors import CorefError
from coref_core.layers.layer import Layer
from coref_core.pipeline.stages import solve
from coref_core.workspace import Workspace
from harness.helpers import from_json, run

A, B, C, D, E, F = IDS = [f"{at}-{at}" for at in range(6)]
SIX = {
    "doc_key": "six",
    "sentences": [list("abcdef")],
    "mentions": [[at, at] for at in range(6)],
    "scores": [[0, 1, 0.9], [1, 2, 0.8], [3, 4, 0.7], [2, 3, 0.2]],
}


def said(first, second, together):
    made = Corrections(pairs=(Correction(first, second, together),))
    return ListedCorrection(SAME if together else DIFFERENT, (first, second), "words", made)


def scored(first, second, score):
    made = Corrections(scores=(NewScore(first, second, score),))
    return ListedCorrection(SCORE, (first, second), "words", made)


@pytest.fixture(scope="module")
def plain():
    return run(from_json(SIX), rules="none")


def test_a_pair_keeps_its_latest_correction_and_its_repair():
    repair = ListedCorrection(REPAIR, (A, B), "", said(C, D, True).corrections)
    listed = CorrectionList().adding(said(A, B, True)).adding(repair).adding(scored(B, A, 0.25))
    assert listed.made == (repair, scored(B, A, 0.25))
    assert CorrectionList.from_json(listed.as_json()) == listed


def test_a_link_sets_aside_only_what_it_lacks():
    own, shared = said(A, B, False), said(C, D, True)
    listed = CorrectionList((own, shared)).replaced_by([shared]).replaced_by([shared])
    assert listed == CorrectionList((shared,), (own,))


def test_a_contradiction_names_just_the_corrections_that_it_needs(plain):
    earlier = [said(A, B, True), said(E, F, False), said(B, C, True), scored(A, D, 0.1)]
    found = contradicted(plain.prepared, Corrections(), earlier, said(A, C, False))
    assert found == [earlier[0], earlier[2]]
    assert contradicted(plain.prepared, Corrections(), earlier, said(A, E, True)) is None
    in_file = said(A, D, False).corrections
    assert contradicted(plain.prepared, in_file, earlier, said(A, D, True)) == []


@pytest.mark.parametrize("seed", range(25))
def test_a_layer_that_adopts_corrections_has_the_entities_that_were_shown(plain, seed):
    chance, made = random.Random(seed), []
    for pair in chance.sample(list(combinations(IDS, 2)), 3):
        new = chance.choice([said(*pair, True), said(*pair, False), scored(*pair, chance.random())])
        if contradicted(plain.prepared, Corrections(), made, new) is None:
            made.append(new)
    corrected = solve(plain.prepared, summed(made))
    layer = Layer.of(plain.with_singletons(False).document())
    adopt(layer, summed(made), plain, corrected)
    shown = {frozenset(entity) for entity in corrected.partition(corrected.after).entities}
    assert layer.groups() <= shown
    assert all(len(entity) == 1 for entity in shown - layer.groups())
    assert set(layer.corrections) == {one.pair for one in made}
    assert layer.entities.keys() == layer.members.keys()


def test_adopting_spares_the_rest_of_a_layer_and_is_undone_as_one(plain, tmp_path):
    workspace = Workspace(tmp_path)
    clusters = '"clusters": [[[0,0],[1,1],[2,2]], [[3,3]], [[4,4],[5,5]]]'
    content = f'{{"doc_key": "six", "sentences": [["a","b","c","d","e","f"]], {clusters}}}'
    (source,) = workspace.add("six.jsonl", content.encode())
    editor = Editor(
        workspace, workspace.start_layer(source, workspace.document(source), mode="manual")
    )
    before, made = editor.layer.groups(), said(B, C, False).corrections
    editor.edit(lambda layer: adopt(layer, made, plain, solve(plain.prepared, made)))
    assert editor.layer.groups() == set(map(frozenset, [(A, B), (C,), (D,), (E, F)]))
    editor.undo()
    assert (editor.layer.groups(), editor.layer.corrections) == (before, {})


def test_stored_corrections_are_their_owners_and_go_with_their_layer(tmp_path):
    workspace, stranger = Workspace(tmp_path), Workspace(tmp_path, "stranger")
    (id,) = workspace.add("a.txt", b"Ann sat. She left.")
    for document in (id, "umbrella"):
        workspace.corrections.change(document, lambda text: f"{text}secret words")
        assert workspace.corrections.text(document) == "secret words"
        assert stranger.corrections.text(document) == ""
    with pytest.raises(CorefError):
        stranger.corrections.change(id, str)
    workspace.layers.remove_documents([workspace.entry(id).document])
    assert workspace.corrections.text(id) == ""
