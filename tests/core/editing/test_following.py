"""Assisted mode moves only what a correction bears on, whatever the layer began as."""

from contextlib import suppress
from functools import partial
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_core.editing import operations
from coref_core.editing.assistant import ANNOTATING_DEFAULTS, Assistant
from coref_core.editing.contradictions import broken
from coref_core.editing.following import SOLVED_AGAIN, follow, solve_again
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from harness.editors import ANN, SOLVERS, assistant_for, entities, move, open_editor
from harness.helpers import from_json, marked

picks = st.integers(0, 99)
GIVEN = Settings().updated(mentions="given", options=ANNOTATING_DEFAULTS)


@st.composite
def layers(draw):
    """With entities that have nothing to do with the scores, and some mentions reviewed."""
    size = draw(st.integers(2, 9))
    labels = draw(st.lists(st.integers(0, 3), min_size=size, max_size=size))
    pairs = draw(st.lists(st.sampled_from(list(combinations(range(size), 2))), unique=True))
    document = from_json(
        {
            "sentences": [[f"w{n}" for n in range(size + 1)]],
            "mentions": [[n, n] for n in range(size)],
            "clusters": [[[n, n] for n in range(size) if labels[n] == e] for e in set(labels)],
            "scores": [
                [*pair, (draw(st.integers(0, 9)) * 40 + n + 1) / 401]
                for n, pair in enumerate(pairs)
            ],
        }
    )
    layer = Layer.of(document)
    operations.accept(layer, draw(st.lists(st.sampled_from(layer.order), max_size=3)))
    layer.take_changes()
    settings = GIVEN.updated(solver=draw(st.sampled_from(SOLVERS)), rules="none")
    return layer, Assistant(document, settings, StageCache()), document


def homes(layer):
    return {id: mention.entity for id, mention in layer.mentions.items()}


def correct(layer, assistant, pick, target):
    id = layer.order[pick % len(layer.order)]
    entity = None if target is None else homes(layer)[layer.order[target % len(layer.order)]]
    operations.move(layer, [id], entity)
    for first, second, _ in broken(layer, layer.corrections):
        layer.put_correction(first, second, None)
    followed = follow(layer, assistant, 0)
    layer.take_changes()
    return id, followed


@given(layers())
def test_with_no_correction_nothing_moves(case):
    layer, assistant, _ = case
    assert follow(layer, assistant, 0) == []
    assert solve_again(layer, assistant, 0, assistant.settings, []) == []
    assert not layer.changes


@given(layers(), picks, st.none() | picks)
def test_a_correction_moves_only_what_hangs_on_the_mention(case, pick, target):
    layer, assistant, document = case
    before, reviewed = homes(layer), {id for id, m in layer.mentions.items() if m.reviewed}
    hangs_on = {
        later: earlier
        for earlier, later, _ in sorted(document.scores, key=lambda link: link[2])
        if before[earlier] == before[later]
    }
    corrected, followed = correct(layer, assistant, pick, target)
    assert {id for id in before if homes(layer)[id] != before[id]} - {corrected} == set(followed)
    for id in followed:
        while id != corrected:
            assert id not in reviewed
            id = hangs_on[id]


@given(layers(), picks)
def test_deleting_a_mention_moves_no_other_and_a_new_one_moves_alone(case, pick):
    layer, assistant, document = case
    operations.delete(layer, [layer.order[pick % len(layer.order)]])
    assert follow(layer, assistant, 0) == []
    layer.take_changes()
    operations.create(layer, "new", (len(document.tokens) - 1, len(document.tokens)))
    assert set(follow(layer, assistant, 0)) <= {"new"}


@given(layers(), picks, st.lists(st.tuples(picks, st.none() | picks), max_size=4))
def test_a_typed_name_stays_with_the_mention_on_which_it_was_typed(case, pick, corrections):
    layer, assistant, _ = case
    named = layer.order[pick % len(layer.order)]
    operations.rename(layer, named, "Paul")
    for pick, target in corrections:
        correct(layer, assistant, pick, target)
        solve_again(layer, assistant, 0, assistant.settings, [])
        with suppress(operations.RefusedError):
            ends = (layer.order[n % len(layer.order)] for n in (pick * 3, pick // 3))
            operations.merge(layer, *(homes(layer)[id] for id in ends))
        for first, second, _ in broken(layer, layer.corrections):
            layer.put_correction(first, second, None)
        layer.take_changes()
        bearers = [number for number, entity in layer.entities.items() if entity.name]
        assert bearers == [homes(layer)[named]]


def test_a_new_mention_is_placed_and_a_slip_breaks_up_no_entity(tmp_path):
    editor = open_editor(
        tmp_path, marked("[Mary|m] came in. She sat. [Pat|p] spoke, and [he|p] left.")
    )
    follower = partial(follow, assistant=Assistant(editor.source, GIVEN, StageCache()), position=0)
    editor.edit(partial(operations.create, id="4-4", span=(4, 5)), follower=follower)
    assert entities(editor) == [["Mary", "She"], ["Pat", "he"]]
    editor.edit(partial(operations.move, ids=["4-4"], entity=2), follower=follower)
    assert ["She", "Pat", "he"] in entities(editor)


def test_the_first_mention_of_an_entity_is_split_off_alone(tmp_path):
    editor = open_editor(tmp_path)
    assert move(editor, ANN, None, assistant_for(editor)).followed == []


def test_solving_again_applies_manual_corrections_and_new_settings_and_old_ones(tmp_path):
    editor = open_editor(tmp_path)
    start = GIVEN.updated(rules="none")

    def solve(**options):
        assistant = Assistant(editor.source, start.updated(options=options), StageCache())
        arguments = {"assistant": assistant, "start": start, "history": editor.undoable}
        editor.edit(lambda _: SOLVED_AGAIN, follower=partial(solve_again, position=0, **arguments))
        return entities(editor)

    assert solve(threshold=0.8) == [["Ann"], ["Bea"], ["she", "her", "she"]]
    assert solve() == [["Ann", "she", "her", "she"], ["Bea"]]
    editor.undo(), editor.undo()
    editor.edit(partial(operations.move, ids=["2-2"], entity=2))
    assert solve() == [["Ann"], ["Bea", "she", "her", "she"]]


@pytest.mark.parametrize("model", ["general", "fiction-light"])
def test_suggested_mentions_stay_when_one_is_deleted_and_all_is_solved_again(model):
    text = marked(
        "Paul found the dog by the river. Its leg was hurt, so he carried it to his sister. "
        "She called Tom, and he came with his bag. The vet told her that the dog needed its rest. "
        "Paul thanked him, and they left it by the fire."
    )
    settings, cache = GIVEN.updated(model=model), StageCache()
    layer = Layer.of(run_pipeline(text, settings.updated(mentions="detect"), cache).document())
    layer.take_changes()
    assistant = Assistant(text, settings, cache)
    its = next(id for id in layer.order if text.text_of(layer.mention(id)).lower() == "its")
    operations.delete(layer, [its])
    assert follow(layer, assistant, 0) == solve_again(layer, assistant, 0, settings, []) == []
