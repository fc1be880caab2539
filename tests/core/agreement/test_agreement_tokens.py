"""Comparing, adjudicating and assigning layers that have their own tokens and zeros."""

import random
from contextlib import suppress

import pytest

from coref_core import score
from coref_core.agreement.adjudication import Adjudication
from coref_core.editing import extents, operations
from coref_core.editing.assignments import assign
from coref_core.editing.editor import Editor
from coref_core.editing.operations import RefusedError
from coref_core.support.job import Job
from coref_core.workspace import Workspace, team
from harness.helpers import conllu, from_json
from harness.teams import Annotator, adjudicated, described, measured

TEXT = "[Ann|a] saw [the man who left|m] in Rome-Paris. Then waved at [him|m] and smiled."


@pytest.fixture
def pair(tmp_path):
    return [
        Annotator.start(Workspace(tmp_path), name, TEXT.replace("-", "")) for name in ("ann", "ben")
    ]


def extents_of(document):
    """Each mention as character offsets, which are the same whatever the tokens."""
    tokens = document.tokens
    return sorted(
        [(tokens[a].start, tokens[b - 1].end) for a, b in m.spans] for m in document.mentions
    )


def result(work):
    return work.editor.workspace.document(work.editor.id)


def side_with(work, annotator):
    """A mention that the annotator did not mark has no option of theirs, and takes the proposal."""
    options = work.questions[0].options
    work.decide(next((o for o in options if annotator in o.annotators), options[0]))


def test_a_zero_costs_only_its_own_mention(pair):
    ann, ben = pair
    ben.inserts_zero("left", "him")
    for sides in (ann, ben), (ben, ann):
        found = measured(*sides)
        assert found.pairs[0].scores.metrics["mentions"].f1 == pytest.approx(6 / 7)
        assert len(found.votes[0].differing) == 1


def test_the_layer_holds_everyones_zeros_and_parts_of_words_and_drops_a_rejected_zero(pair):
    ann, ben = pair
    ann.inserts_zero("waved", "Ann").inserts_zero("left", "him").splits("RomeParis", 4).marks(
        "Rome"
    )
    ben.inserts_zero("waved", "Ann").inserts_zero("smiled", "Ann").splits("RomeParis", 6).marks(
        "ris"
    )
    work = adjudicated(ann, ben)
    everything = [["Ann", "∅", "∅"], ["the man who left", "∅", "him"], ["Rome"], ["ris"]]
    assert (result(work).entities, len(work.questions)) == (everything, 4)
    for _ in range(4):
        side_with(work, 1)
    assert result(work).entities == [["Ann", "∅", "∅"], ["the man who left", "him"], ["ris"]]
    assert len(result(work).empty_nodes) == 2
    again = Adjudication(work.editor.workspace, work.editor.id)
    for _ in range(4):
        again.editor.undo()
    assert result(again).entities == everything


def test_sentences_are_joined_where_an_annotators_mention_needs_it(pair):
    ann, ben = pair
    ben.do(extents.toggle_break, ben.editor.imported, ben.at("Then")).marks("RomeParis", 3)
    assert (len(ann.document.sentences), len(result(adjudicated(ann, ben)).sentences)) == (2, 1)


def test_a_change_of_tokens_by_hand_closes_no_question_and_moves_no_mention(pair):
    ann, ben = pair
    ben.marks("smiled").marks("Then")
    work = adjudicated(ann, ben)
    Annotator(work.editor).splits("saw", 1).inserts_zero("waved", "Ann")
    assert len(work.questions) == 2
    side_with(work, 0), side_with(work, 1)
    assert result(work).entities == [["Ann", "∅"], ["the man who left", "him"], ["smiled"]]


def test_a_split_and_a_join_that_leave_the_count_alone_shift_nothing():
    rest = list("klmnopqrstuvwxyz")
    key = from_json({"sentences": [["ab", "c", "d", "e", *rest]], "clusters": [[[1, 1], [5, 5]]]})
    other = from_json({"sentences": [["a", "b", "c", "de", *rest]], "clusters": [[[2, 2], [5, 5]]]})
    assert score(key, other).metrics["mentions"].f1 == 1


def scramble(annotator, chance):
    editor = annotator.editor
    for step in range(8):
        at, id = chance.randrange(len(editor.source.tokens)), chance.choice(editor.layer.order)
        end = min(at + chance.randint(1, 3), len(editor.source.tokens))
        edits = [
            (extents.insert_zero, editor.imported, f"z{step}", at),
            (extents.insert_zero, editor.imported, f"z{step}", at // 4),
            (extents.move_zero, editor.imported, id, at),
            (extents.split_token, editor.imported, at, chance.randint(1, 2)),
            (extents.join_tokens, editor.imported, at),
            (extents.toggle_break, editor.imported, at),
            (operations.create, f"m{step}", (at, end)),
            (operations.create, f"m{step}", (at, end)),
            (operations.move, [id], chance.choice(list(editor.layer.members))),
        ]
        with suppress(RefusedError):
            annotator.do(*chance.choice(edits))


@pytest.mark.parametrize("seed", range(8))
def test_siding_with_one_annotator_gives_their_mentions_whatever_the_tokens(pair, seed):
    for annotator in pair:
        scramble(annotator, random.Random(f"{seed} {annotator.editor.id}"))
    work = adjudicated(*pair)
    while work.questions:
        side_with(work, seed % 2)
    assert extents_of(result(work)) == extents_of(pair[seed % 2].document)


GOLD = conllu(
    "AnnEva PROPN 2 nsubj _ Entity=(e1-person-1); left VERB 0 root; "
    "it PRON 2 obj _ Bridge=e1<e2|Entity=(e2-object-1)",
    "She PRON 2 nsubj; took VERB 0 root; her PRON 4 nmod:poss; coat NOUN 2 obj; with ADP 6 case; "
    "her PRON 2 obl; . PUNCT 2 punct",
)


def assigned(tmp_path, start, edit=None):
    """An assignment as the annotator and as the lead sees it, and everything that it stores."""
    lead, secret = Workspace(tmp_path), team.add(tmp_path, "ann")
    (id,) = lead.add("gold.conllu", GOLD.encode())
    if edit:
        id = lead.start_layer(id, lead.imported(id), mode="manual")
        edit(Annotator(Editor(lead, id)))
    assert assign(lead, [lead.entry(id)], lead.team(), start, "general-light", Job()) == 1
    ann = Workspace(tmp_path, session=team.sign_in(tmp_path, secret))
    (entry,) = ann.entries()
    return ann.document(entry.id), lead.document(entry.id), str(ann.edits.history(entry.id))


@pytest.mark.parametrize("start", ["text", "mentions", "model"])
def test_an_assignment_has_none_of_the_golds_attributes_and_links(tmp_path, start):
    *documents, stored = assigned(tmp_path, start)
    for document in documents:
        assert described(document) == ({}, set())
        assert bool(document.mentions) == (start != "text")
    assert not any(word in stored for word in ("person", "object", "bridging"))


@pytest.mark.parametrize(
    ("start", "entities", "zeros"), [("mentions", [["AnnEva"], ["∅"], ["it"]], 1), ("text", [], 0)]
)
def test_an_assignment_from_an_edited_layer_has_its_tokens(tmp_path, start, entities, zeros):
    def edit(lead):
        lead.splits("AnnEva", 3).inserts_zero("left", "AnnEva").says("it", "state", "new")

    for document in assigned(tmp_path, start, edit)[:2]:
        assert (document.words[:2], len(document.empty_nodes)) == (("Ann", "Eva"), zeros)
        assert (document.entities, described(document)) == (entities, ({}, set()))
