from itertools import combinations, product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics import masi_distance
from nltk.metrics.agreement import AnnotationTask

from coref_core import CorefError, read, score
from coref_core.agreement import adjudication
from coref_core.agreement.adjudication import Adjudication
from coref_core.agreement.measures import measure
from coref_core.agreement.proposal import Proposal
from coref_core.editing import operations
from coref_core.formats import WRITABLE, to_bytes
from coref_core.workspace import Workspace
from harness.helpers import from_json, marked

SIZE = 6
complete = st.lists(st.integers(0, 2), min_size=SIZE, max_size=SIZE)
partial = st.lists(st.none() | st.integers(0, 2) | st.integers(0, 1), min_size=SIZE, max_size=SIZE)
panels = st.lists(complete | partial, min_size=2, max_size=4)


def entities(labels):
    groups = {label: [] for label in labels if label is not None}
    for place, label in enumerate(labels):
        groups.get(label, []).append(place)
    return sorted(groups.values())


def measured(panel):
    def document(labels):
        clusters = [[[at, at] for at in entity] for entity in entities(labels)]
        return from_json({"sentences": [list("abcdef")], "clusters": clusters})

    return measure({f"coder {n}": [document(labels)] for n, labels in enumerate(panel)})


def labels_in(proposal):
    found = {vote.spans[0][0]: proposal.labels[item] for item, vote in proposal.marked.items()}
    return list(map(found.get, range(SIZE)))


def overruled(panel, labels):
    return sum(
        (own[i] == own[j]) != (labels[i] == labels[j])
        for own, (i, j) in product(panel, combinations(range(SIZE), 2))
        if None not in (own[i], own[j], labels[i], labels[j])
    )


def keeps_what_all_agree_on(panel, labels):
    for i, j in combinations(range(SIZE), 2):
        votes = {None if None in (own[i], own[j]) else own[i] == own[j] for own in panel}
        if votes in ({True}, {False}) and {labels[i] == labels[j]} != votes:
            return False
    return True


def partitions(size):
    found = [[]]
    for _ in range(size):
        found = [[*own, label] for own in found for label in range(max(own, default=-1) + 2)]
    return found


@given(panels)
def test_alpha_is_nltks(panel):
    alpha = measured(panel).alpha
    assume(alpha is not None)
    data = [
        (coder, place, frozenset(entity))
        for coder, labels in enumerate(panel)
        for entity in entities(labels)
        for place in entity
    ]
    assert alpha == pytest.approx(AnnotationTask(data, masi_distance).alpha())


@given(panels)
def test_the_proposal_is_as_good_as_exhaustive_search(panel):
    proposed = labels_in(Proposal(measured(panel).votes[0]))
    marked_by_half = [
        2 * sum(own[at] is not None for own in panel) >= len(panel) for at in range(SIZE)
    ]
    assert [label is not None for label in proposed] == marked_by_half
    candidates = (
        [label if kept else None for label, kept in zip(labels, marked_by_half, strict=True)]
        for labels in partitions(SIZE)
    )
    best = min(overruled(panel, own) for own in candidates if keeps_what_all_agree_on(panel, own))
    assert keeps_what_all_agree_on(panel, proposed)
    assert overruled(panel, proposed) == best


@given(partial, st.integers(2, 4))
def test_unanimous_input_is_the_proposal_and_leaves_no_question(labels, annotators):
    proposal = Proposal(measured([labels] * annotators).votes[0])
    assert entities(labels_in(proposal)) == entities(labels)
    assert proposal.questions == proposal.votes.differing == []


@given(panels, st.randoms())
def test_any_answers_come_to_an_end_and_all_hold(panel, chance):
    proposal = Proposal(measured(panel).votes[0])
    while proposal.questions:
        option = chance.choice(chance.choice(proposal.questions).options)
        proposal = Proposal(proposal.votes, (*proposal.decisions, option.decision))
        assert len(proposal.decisions) <= SIZE * SIZE
    for _, item, _, together, apart, *_ in proposal.decisions:
        for other in (
            {*together, *apart} & proposal.labels.keys() if item in proposal.labels else ()
        ):
            assert (proposal.labels[item] == proposal.labels[other]) == (other in together)
    assert keeps_what_all_agree_on(panel, labels_in(proposal))


@given(st.lists(complete, min_size=2, max_size=4))
def test_always_siding_with_one_annotator_gives_their_annotation(panel):
    proposal = Proposal(measured(panel).votes[0])
    while proposal.questions:
        option = next(o for o in proposal.questions[0].options if 0 in o.annotators)
        proposal = Proposal(proposal.votes, (*proposal.decisions, option.decision))
    assert entities(labels_in(proposal)) == entities(panel[0])


ANN = "[Ann|a] met [the old doctor|d]. [She|a] said that [she|a] had lost [her|a] [key|k]."
BEN = "[Ann|a] met the old [doctor|d]. [She|d] said that [she|d] had lost [her|d] key."


def test_spans_agree_exactly_or_by_overlap_and_metrics_are_the_scorers():
    ann, ben = marked(ANN), marked(BEN)
    (pair,) = measure({"ann": [ann], "ben": [ben]}).pairs
    assert pair.scores.metrics["mentions"].f1 == pytest.approx(8 / 11)
    assert pair.overlap == pytest.approx(10 / 11)
    assert pair.scores.metrics == score(ann, ben).metrics


def test_each_pair_is_measured_on_the_documents_that_both_have():
    one, two, three = (marked(f"[{n}|a] saw [{n}|a] go.", n) for n in ("Ann", "Bob", "Cy"))
    found = measure({"a": [one, two], "b": [two, three], "c": [two, one]})
    assert [(p.first, p.second, p.documents) for p in found.pairs] == [
        ("a", "b", 1),
        ("a", "c", 2),
        ("b", "c", 1),
    ]
    assert (found.alpha, found.warnings) == (1, ["Cy: only in b, so not compared."])
    with pytest.raises(CorefError, match="a and b: the first and the second share only"):
        measure({"a": [one], "b": [marked(ANN)]})


def test_the_play_aligns_whichever_file_comes_first(shared_data):
    files = {file.name: read(file) for file in sorted(shared_data.glob("parallel/*.conll"))}
    forth, back = measure(files), measure(dict(reversed(files.items())))
    assert forth.alpha == pytest.approx(back.alpha)
    assert all(pair.scores.metrics["muc"].f1 > 0.75 for pair in back.pairs)
    assert sum("Aligned by text" in warning for warning in back.warnings) == 2


@pytest.fixture
def work(tmp_path):
    workspace, documents = Workspace(tmp_path), {"ann": [marked(ANN)], "ben": [marked(BEN)]}
    for name, own in documents.items():
        (layer,) = workspace.add(f"{name}.conllu", to_bytes(own, WRITABLE["conllu"])[0], layer=name)
    return Adjudication(
        workspace, adjudication.start(workspace, layer, measure(documents).votes[0])
    )


def side_with(work, annotator):
    work.decide(next(o for o in work.proposal.questions[0].options if annotator in o.annotators))


def stored(work):
    return work.editor.workspace.document(work.editor.id).entities


def test_one_decision_places_a_whole_block_and_survives_a_restart_and_undo(work):
    assert [question.kind for question in work.proposal.questions] == ["span", "link", "span"]
    before, workspace = stored(work), work.editor.workspace
    side_with(work, 0)
    side_with(work, 1)
    side_with(work, 1)
    assert stored(work) == [["Ann"], ["the old doctor", "She", "she", "her"]]
    assert work.editor.layer.reviewed == 5
    again = Adjudication(workspace, work.editor.id)
    assert again.proposal.questions == []
    for _ in range(3):
        again.editor.undo()
    assert (stored(again), len(again.proposal.questions)) == (before, 3)
    assert [workspace.document(id).entities for id in (1, 2)] == [
        marked(text).entities for text in (ANN, BEN)
    ]


def test_a_question_that_was_settled_by_hand_is_not_asked_again(work):
    doctor, *pronouns = work.votes.ids[1:5]
    side_with(work, 0)
    entity = work.editor.layer.mentions[doctor].entity
    work.editor.edit(lambda layer: operations.move(layer, pronouns[:1], entity))
    assert work.votes.ids[work.proposal.questions[0].item] == pronouns[1]
    side_with(work, 0)
    assert stored(work) == [["Ann", "she", "her"], ["the old doctor", "She"], ["key"]]


@given(complete, complete)
def test_a_tie_goes_to_the_earlier_annotator(first, second):
    assert entities(labels_in(Proposal(measured([first, second]).votes[0]))) == entities(first)


def test_a_later_decision_leaves_an_edit_by_hand_alone(work):
    her = work.votes.ids[4]
    work.editor.edit(lambda layer: operations.delete(layer, [her]))
    side_with(work, 1)
    side_with(work, 0)
    assert stored(work) == [["Ann", "She", "she"], ["doctor"], ["key"]]
