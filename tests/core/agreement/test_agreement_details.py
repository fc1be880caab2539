"""Agreement on attributes and links, and their adjudication."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import accuracy_score, cohen_kappa_score

from coref_core import read, write
from coref_core.agreement import adjudication
from coref_core.agreement.adjudication import Adjudication
from coref_core.agreement.measures import measure
from coref_core.editing import descriptions
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.layers.layer import Layer
from coref_core.workspace import Workspace
from coref_ui.cli.agree import agree
from coref_ui.render import agreement as tables
from harness.helpers import conllu, marked
from harness.teams import Annotator, adjudicated, described, measured

TEXT = "[Ann|a] and [Eva|e] saw [a house|h]. [It|h] was old. [They] liked [the door]. [She|a] left."
BRIDGED = conllu(
    "Ann PROPN 2 nsubj _ Entity=(e1); left VERB 0 root; it PRON 2 obj _ Bridge=e1<e2|Entity=(e2)"
).encode()
LETTERS = marked("[a] [b] [c] [d] [e] [f]")


@pytest.fixture
def team(tmp_path):
    workspace = Workspace(tmp_path)
    return lambda *texts: [
        Annotator.start(workspace, name, text)
        for name, text in zip(("ann", "ben", "cy"), texts, strict=False)
    ]


def with_values(values, document=LETTERS):
    """None leaves the mention out."""
    pairs = zip(document.mentions, values, strict=True)
    mentions = [replace(m, attributes=(("state", v),) * bool(v)) for m, v in pairs if v is not None]
    layer = Layer.of(document.with_mentions(mentions, None))
    return layer.document(document)


def result(work):
    return described(work.editor.workspace.document(work.editor.id))


def asked(work):
    return [
        (q.name or q.kind, work.text.text_of(work.votes.mention(q.item))) for q in work.questions
    ]


def side_with(work, annotator):
    work.decide(next(o for o in work.questions[0].options if annotator in o.annotators))


values = st.lists(st.sampled_from([None, "", "new", "given", "known"]), min_size=6, max_size=6)


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::UserWarning")
@given(st.lists(values, min_size=2, max_size=3))
def test_kappa_is_scikit_learns_and_alpha_is_nltks(panel):
    found = measure({str(n): [with_values(own)] for n, own in enumerate(panel)}).attributes
    assume(found and found[0].alpha is not None)
    data = [(n, at, v) for n, own in enumerate(panel) for at, v in enumerate(own) if v is not None]
    assert found[0].alpha == pytest.approx(AnnotationTask(data).alpha())
    for pair in found[0].pairs:
        both = zip(panel[int(pair.first)], panel[int(pair.second)], strict=True)
        ours, theirs = zip(*(own for own in both if None not in own), strict=True)
        assert pair.observed == pytest.approx(accuracy_score(ours, theirs))
        kappa = float("nan") if pair.kappa is None else pair.kappa
        assert kappa == pytest.approx(cohen_kappa_score(ours, theirs), nan_ok=True)


def test_the_confusion_table_has_the_first_in_rows_and_pools_rare_values():
    sides = ["new", "new", "new", "given", "", None], ["new", "given", "given", "given", "new", "x"]
    (found,) = measure({str(n): [with_values(own)] for n, own in enumerate(sides)}).attributes
    table = tables.confusion(found.name, found.pairs[0])
    assert table.rows == [["new", 1, 2, 0], ["given", 0, 1, 0], ["(none)", 1, 0, 0]]
    (found,) = measure({own: [with_values(own)] for own in ("abcdef", "ghijkl")}).attributes
    rows = tables.confusion(found.name, found.pairs[0]).rows
    assert (len(rows), rows[-1][0], sum(sum(row[1:]) for row in rows)) == (10, "(others)", 6)


def test_links_are_the_same_if_they_point_to_one_entity(team):
    ann, ben = team(TEXT, TEXT)
    ann.links("bridging", "the door", "a house").links("split_antecedent", "They", "Ann", "Eva")
    ben.links("bridging", "the door", "It").links("bridging", "Eva", "Ann")
    ben.links("split_antecedent", "They", "She", "It")
    assert [(k.kind, k.precision, k.recall, k.f1) for k in measured(ann, ben).links] == [
        ("bridging", 0.5, 1, pytest.approx(2 / 3)),
        ("split_antecedent", 0.5, 0.5, 0.5),
    ]


def test_the_command_reports_attributes_and_links_only_where_there_are_some(tmp_path, capsys):
    files = [tmp_path / "ann.conllu", tmp_path / "ben.conllu"]
    for file, kind, bridge in zip(files, ("person", "place"), ("Bridge=e1<e2|", ""), strict=True):
        words = f"Ann PROPN 2 nsubj _ Entity=(e1-{kind}-1); left VERB 0 root"
        file.write_text(conllu(f"{words}; it PRON 2 obj _ {bridge}Entity=(e2-object-1)"))
    agree(files, as_json=True)
    report = json.loads(capsys.readouterr().out)
    (pair,) = report["pairs"]
    assert pair["attributes"]["etype"]["kappa"] == pytest.approx(1 / 3)
    assert {"a": "person", "b": "place", "count": 1} in pair["attributes"]["etype"]["confusion"]
    assert pair["links"]["bridging"].items() >= {"a": 1, "b": 0, "f1": 0}.items()
    assert report["attributes"]["etype"]["alpha"] == pytest.approx(0.4)
    agree(files)
    titles = {"Attributes", "The values of etype", "Links"}
    assert titles <= set(capsys.readouterr().out.splitlines())
    write([marked(TEXT)], plain := tmp_path / "plain.jsonl")
    agree([plain, plain])
    assert titles.isdisjoint(capsys.readouterr().out.splitlines())


def test_what_is_agreed_is_taken_over_and_the_rest_is_asked_once(team):
    ann, ben = team(TEXT, TEXT)
    for own, kind, state, house in (ann, "place", "new", "a house"), (ben, "object", "known", "It"):
        own.says_of_entity("Ann", "identity", "Q1").says_of_entity("It", "etype", kind)
        own.says("Ann", "state", "new").says("the door", "state", state)
        own.links("bridging", "the door", house, label="part")
    ben.links("split_antecedent", "They", "Ann", "Eva")
    work = adjudicated(ann, ben)
    assert asked(work) == [
        ("etype", "a house"),
        ("split_antecedent", "They"),
        ("state", "the door"),
    ]
    assert not work.editor.workspace.entry(work.editor.id).finished
    proposed = result(work)
    assert proposed[0]["She"] == {"identity": "Q1"}
    assert proposed[0]["It"] == {"etype": "place"}
    assert proposed[1] == {
        ("bridging", "the door", "a house", "part"),
        ("split_antecedent", "They", "Ann", "Eva", ""),
    }
    for annotator in (1, 0, 1):
        side_with(work, annotator)
    again = Adjudication(work.editor.workspace, work.editor.id)
    assert (again.questions, again.editor.workspace.entry(again.editor.id).finished) == ([], True)
    assert result(again) == (described(ben.document)[0], described(ann.document)[1])
    for _ in range(3):
        again.editor.undo()
    assert (result(again), len(again.questions)) == (proposed, 3)


def test_an_attribute_that_layers_keep_on_entities_stays_there(team):
    ann, ben = team(TEXT, TEXT)
    ann.says_of_entity("Eva", "role", "guest")
    work = adjudicated(ann, ben)
    layer = work.editor.layer
    assert layer.entities[layer.mentions["2-2"].entity].attributes == (("role", "guest"),)


def test_an_attribute_that_files_repeat_on_an_entitys_mentions_is_asked_once(team):
    ann, ben = team(TEXT, TEXT)
    for words in ("Ann", "She"):
        ann.says(words, "role", "host"), ben.says(words, "role", "guest")
    assert asked(adjudicated(ann, ben)) == [("role", "Ann")]


def test_a_majority_settles_attributes_and_links(team):
    ann, ben, cy = team(TEXT, TEXT, TEXT)
    ann.says("Eva", "state", "given").links("bridging", "the door", "Eva")
    ben.says("Eva", "state", "new"), cy.says("Eva", "state", "new")
    work = adjudicated(ann, ben, cy)
    work.decide(*work.details.clear_majorities)
    assert (work.questions, result(work)) == ([], ({"Eva": {"state": "new"}}, set()))


@pytest.mark.parametrize("winner", [0, 1])
def test_the_entity_decides_a_link_or_a_non_referring_mention_that_goes_against_it(team, winner):
    joined = TEXT.replace("[the door]", "[the door|h]")
    ann, ben = team(TEXT.replace("[It|h]", "[It]"), joined)
    ann.links("bridging", "the door", "a house")
    ann.do(descriptions.set_nonreferring, [ann.id("It")], True)
    work = adjudicated(ann, ben)
    while work.questions:
        side_with(work, winner)
    assert result(work) == described((ann, ben)[winner].document)


def test_a_divided_entity_leaves_its_id_with_the_first_part(team):
    ann, ben = team(TEXT, TEXT.replace("[She|a]", "[She]"))
    for own in (ann, ben):
        own.says_of_entity("Ann", "identity", "Q1")
    work = adjudicated(ann, ben)
    side_with(work, 1)
    assert (work.questions, result(work)[0]) == ([], {"Ann": {"identity": "Q1"}})


def test_a_link_to_a_rejected_mention_goes_to_its_entity(team):
    ann, ben = team(TEXT, TEXT.replace("[It|h]", "It"))
    ann.links("bridging", "the door", "It"), ben.links("bridging", "the door", "a house")
    work = adjudicated(ann, ben)
    side_with(work, 1)
    assert (work.questions, result(work)[1]) == ([], {("bridging", "the door", "a house", "")})


def test_attributes_and_links_by_hand_close_their_questions_and_stay(team):
    ann, ben = team(TEXT, TEXT.replace("[the door]", "the [door]"))
    ann.says("the door", "state", "new").says_of_entity("It", "etype", "place")
    ann.links("bridging", "the door", "It")
    work = adjudicated(ann, ben)
    lead = Annotator(work.editor)
    lead.says("the door", "state", "known").says_of_entity("It", "etype", "building")
    lead.links("bridging", "the door", "a house", label="part")
    assert asked(work) == [("span", "the door")]
    side_with(work, 1)
    attributes, links = result(work)
    assert (attributes["door"], attributes["It"]) == ({"state": "known"}, {"etype": "building"})
    assert links == {("bridging", "door", "a house", "part")}


def test_the_files_links_are_nobodys_vote(tmp_path):
    (id,) = (workspace := Workspace(tmp_path)).add("gold.conllu", BRIDGED)
    gold = workspace.imported(id)
    assert gold.links
    votes = measure({name: [replace(gold, links=())] for name in "ab"}).votes[0]
    assert workspace.document(adjudication.start(workspace, id, votes)).links == ()


def test_siding_with_gum_against_its_bare_chains_exports_gum(tmp_path, shared_data):
    file, workspace = shared_data / "gum/dev/GUM_news_iodine.conllu", Workspace(tmp_path)
    (id,), (gold,) = workspace.add(file.name, file.read_bytes()), read(file)
    mentions = (replace(m, attributes=m.attributes[4:5]) for m in gold.mentions)  # Its minspan.
    chains = gold.with_mentions(mentions, gold.partition, links=())
    votes = measure({"chains": [chains], "gold": [gold]}).votes[0]
    work = Adjudication(workspace, adjudication.start(workspace, id, votes))
    assert sum(q.name == "etype" for q in work.questions) == len(gold.partition.entities)
    work.decide(*(question.options[0] for question in work.questions))
    exported = to_bytes([workspace.document(work.editor.id)], WRITABLE["conllu"])[0]
    (back,) = from_bytes(exported, "back.conllu")
    assert (work.questions, back.mentions, back.links) == ([], gold.mentions, gold.links)


def test_a_released_adjudication_is_asked_nothing_new(tmp_path):
    """The fixture's votes, with a type on which they differ, in the released form."""
    shutil.copy(Path(__file__).parents[2] / "fixtures/workspace-2/workspace.sqlite", tmp_path)
    workspace = Workspace(tmp_path)
    assert Adjudication(workspace, 4).questions == []
    layer = Layer()
    layer.apply(workspace.edits.history(4)[0].changes)
    for vote, kind in zip(layer.adjudication["votes"]["items"][0], "xy", strict=True):
        vote["attributes"] = [["etype", kind]]
    work = Adjudication(workspace, workspace.start_layer(4, layer, mode="manual"))
    assert asked(work) == [("link", "She")]
    side_with(work, 1)
    assert (work.questions, result(work)) == ([], ({}, set()))
    assert workspace.entry(work.editor.id).finished
