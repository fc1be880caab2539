"""Edits of zeros, tokens and sentences: mentions stay on their words, and trees stay trees."""

import random
from functools import partial

import pytest

from coref_core.editing import descriptions, extents, operations
from coref_core.editing.editor import Editor
from coref_core.editing.operations import RefusedError
from coref_core.formats import from_bytes
from coref_core.formats.base import Mark, with_marks
from coref_core.formats.text import document_from_text
from coref_core.layers.layer import Layer
from coref_core.workspace import Workspace
from harness.helpers import conllu, marked
from harness.revising import TREEBANK, revise, sentences
from harness.writing import edit


def treebank():
    return from_bytes(TREEBANK.encode(), "file")[0]


def letters(document, id):
    tokens = (document.tokens[at] for at in document.mention(id).positions)
    return "".join("".join(token.text.split()) for token in tokens if not token.empty)


def test_a_date_is_mended_with_its_mentions_in_place():
    text = marked("[She|a] came on 3. [May] to [Köln]. [She|a] stayed.")
    assert len(text.sentences) == 3
    stop = text.words.index(".")
    mended = edit(text, (extents.toggle_break, text, stop + 1), (extents.join_tokens, text, stop))
    assert sentences(mended) == ["She came on 3. May to Köln .", "She stayed ."]
    assert mended.entities == text.entities


def test_a_mention_holds_both_parts_of_a_split_word():
    text = marked("[Dámelo] ya, [Ana].")
    split = edit(text, (extents.split_token, text, 0, 4))
    assert split.words[:2] == ("Dáme", "lo")
    assert [mention.spans for mention in split.mentions] == [((0, 2),), ((4, 5),)]


def test_a_minimal_span_stays_on_its_words():
    text = marked("[the old townhall there]")
    steps = (descriptions.set_attribute, ["0-3"], "minspan", "3"), (extents.split_token, text, 2, 4)
    changed = edit(text, *steps, (extents.insert_zero, text, "zero", 1))
    assert changed.mention("0-3").attributes == (("minspan", "4,5"),)


def test_a_zero_between_sentences_opens_the_second_and_has_its_speaker():
    text = treebank()
    start = text.sentence_starts[1]
    changed = edit(text, (extents.insert_zero, text, "zero", start))
    assert changed.sentence_starts[1] == start == changed.mention("zero").start
    assert changed.tokens[start].speaker == "Cy" != changed.tokens[start - 1].speaker


def test_a_files_zero_stays_at_the_end_of_its_sentence():
    text = treebank()
    changed = edit(text, (extents.split_token, text, 0, 1))
    assert sentences(changed)[1:] == sentences(text)[1:]
    assert sentences(changed)[1].endswith("too left")


def test_an_inserted_zero_moves_and_goes_with_its_mention():
    text = marked("[Ana] vino y [la casa] vio.")
    steps = (extents.insert_zero, text, "zero", 1), (extents.move_zero, text, "zero", 5)
    moved = edit(text, *steps)
    assert sentences(moved) == ["Ana vino y la _ casa vio ."]
    assert [mention.spans for mention in moved.mentions] == [((0, 1),), ((3, 6),), ((4, 5),)]
    assert edit(text, *steps, (extents.delete, text, ["zero"])) == edit(text)


def test_the_root_stays_the_root_when_its_sentence_is_split():
    words = "Yes INTJ 4 discourse; went VERB 0 root; , PUNCT 4 punct; saw VERB 2 conj"
    (text,) = from_bytes(conllu(words).encode(), "file")
    split = edit(text, (extents.toggle_break, text, 2))
    assert [(t.syntax.parent, t.syntax.relation) for t in split.tokens] == [
        (1, "dep"),
        (None, "root"),
        (3, "punct"),
        (None, "root"),
    ]


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [
        (extents.join_tokens, [1]),
        (extents.join_tokens, [0]),
        (extents.split_token, [0, 3]),
        (extents.split_token, [-1, 1]),
        (extents.split_token, [99, 1]),
        (extents.toggle_break, [0]),
        (extents.toggle_break, [99]),
        (extents.insert_zero, ["zero", 99]),
        (extents.move_zero, ["0-0", 2]),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(operation, arguments):
    text = marked("[Ana] vino ayer")
    with pytest.raises(RefusedError):
        operation(Layer.of(text), text, *arguments)


def test_an_edit_and_its_opposite_leave_no_revision():
    text = treebank()
    layer = Layer.of(text)
    extents.split_token(layer, text, 1, 2)
    extents.toggle_break(layer, text, 4)
    assert layer.revisions
    extents.toggle_break(layer, text, 4)
    extents.join_tokens(layer, text, 2)
    assert not layer.revisions


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_keep_mentions_on_their_words_and_sentences_trees(seed):
    text, dice = treebank(), random.Random(seed)
    for _ in range(25):
        changed = revise(Layer.of(text), text, dice, 8).document(text)
        for mention in text.mentions:
            assert letters(changed, mention.id) == letters(text, mention.id)
        for start, end in changed.sentences:
            words = [at for at in range(start, end) if not changed.tokens[at].empty]
            parents = {at: changed.tokens[at].syntax.parent for at in words}
            below = [at for at in words if parents[at] is None]
            assert len(below) == 1
            for at in below:
                below += [child for child in words if parents[child] == at]
            assert sorted(below) == words


def test_edits_of_the_text_are_saved_and_undone(tmp_path):
    workspace = Workspace(tmp_path)
    source, _ = workspace.add("x.conllu", TREEBANK.encode())
    text = workspace.imported(source)
    editor = Editor(workspace, workspace.start_layer(source, text, mode="manual"))
    states = [workspace.document(editor.id)]
    for operation in (
        partial(extents.split_token, imported=text, at=0, letters=1),
        partial(extents.insert_zero, imported=text, id="zero", before=2),
        partial(operations.move, ids=["zero"], entity=1),
        partial(extents.move_zero, imported=text, id="zero", before=0),
        partial(extents.toggle_break, imported=text, at=4),
        partial(extents.join_tokens, imported=text, at=2),
        partial(extents.delete, imported=text, ids=["zero"]),
    ):
        editor.edit(operation)
        states.append(workspace.document(editor.id))
        assert states[-2] != states[-1] == editor.layer.document(text)
    reopened = Editor(workspace, editor.id)
    for state in reversed(states[:-1]):
        reopened.undo()
        assert workspace.document(editor.id) == state


@pytest.mark.parametrize(
    ("step", "attributes"),
    [
        ((operations.resize, 0, 6), {"minspan": "3,4", "head": "3"}),
        ((operations.resize, 1, 5), {"minspan": "2,3", "head": "2"}),
        ((operations.resize, 1, 3), {"minspan": "2"}),
        ((extents.drop_piece, (2, 3)), {"minspan": "2", "head": "1"}),
        ((operations.resize, 0, 2), {}),
    ],
)
def test_attributes_that_count_tokens_stay_on_their_words_in_a_resized_mention(step, attributes):
    counting = (("minspan", "2,3"), ("head", "2"))
    text = with_marks(
        document_from_text("a b c d e f", "d"), [Mark("1", ((1, 4),), None, counting)]
    )
    changed = edit(text, (step[0], "1-3", *step[1:]))
    assert dict(changed.mention("1-3").attributes) == attributes
