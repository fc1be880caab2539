"""CoNLL-U holds a layer's links, attributes, zeros, tokens and sentences."""

import difflib
import random
from dataclasses import replace

import pytest

from coref_core import read
from coref_core.editing import descriptions, extents, operations
from coref_core.formats import WRITABLE, from_bytes, to_bytes
from coref_core.layers.layer import Arc, Layer
from harness import rebuilding
from harness.helpers import conllu, marked
from harness.revising import TREEBANK, revise, sentences
from harness.writing import edit, links_by_udapi, udapi_document

TRIP, NEXT = from_bytes(TREEBANK.encode(), "file")
ANN, ROOF, DEE, EVE, ZERO, BOTH, THEM, THERE = (mention.id for mention in TRIP.mentions)


def saved(*documents):
    data, warnings = to_bytes(documents, WRITABLE["conllu"])
    return data, " ".join(warnings)


def trip(*steps):
    """The lines that the steps add to the file, the document read back, and the warnings."""
    data, said = saved(edit(TRIP, *steps), NEXT)
    lines = difflib.ndiff(TREEBANK.splitlines(), data.decode().splitlines())
    added = [line[2:].replace("\t", "~") for line in lines if line[0] == "+"]
    assert udapi_document(data).coref_entities
    return added, from_bytes(data, "file")[0], said


def misc(lines):
    return [line.rpartition("~")[2] for line in lines]


def arcs(document):
    """CorefUD's own kinds point to an entity."""

    def end(kind, id):
        if kind not in ("bridging", "split_antecedent"):
            return document.mention(id).spans
        ids = document.partition.entities[document.partition.entity_of[id]]
        return frozenset(document.mention(own).spans for own in ids)

    return {
        (link.kind, document.mention(link.source).spans, end(link.kind, target), link.label)
        for link in document.links
        for target in link.targets
    }


def test_an_unedited_layer_gives_the_file_back():
    assert saved(edit(TRIP), edit(NEXT)) == (TREEBANK.encode(), "")


@pytest.mark.parametrize(
    ("link", "line"),
    [
        (
            ("bridging", EVE, [ROOF], "set-of"),
            "Bridge=e2<e4|Entity=(e4-person-1)|MentionLink=bridging:e2<e4:set-of",
        ),
        (
            ("bridging", ROOF, [ANN], "a, b"),
            "Bridge=e9<e2,e1<e2|Entity=(e2-place-2|MentionLink=bridging:e1<e2:a%2C%20b",
        ),
        (("split_antecedent", EVE, [ANN, DEE]), "Entity=(e4-person-1)|SplitAnte=e1<e4,e3<e4"),
        (("copula", EVE, [DEE]), "Entity=(e4-person-1)|MentionLink=copula:e3<e4"),
        (("apposition", ZERO, [ANN]), "Entity=(e1-person-1)|MentionLink=apposition:e1<e1"),
        (("a: b", DEE, [THERE], "c"), "Entity=(e3-person-1)|MentionLink=a%3A%20b:e2[+1]<e3:c"),
    ],
)
def test_a_link_changes_one_line_and_comes_back(link, line):
    step = descriptions.link, *link
    added, again, said = trip(step)
    assert (misc(added), said) == ([line], "")
    assert arcs(again) == arcs(edit(TRIP, step))


def test_a_link_is_removed_and_one_to_another_document_stays():
    added, _, said = trip((descriptions.unlink, Arc("bridging", ROOF, ANN)))
    assert (misc(added), said) == (["Bridge=e9<e2|Entity=(e2-place-2"], "")


def test_a_link_to_another_document_follows_a_mention_whose_tokens_shift():
    steps = (extents.split_token, TRIP, 0, 1), (operations.resize, ROOF, 5, 8)
    added, _, said = trip(*steps)
    assert [line for line in added if "Bridge" in line] == [
        "6~de~de~ADP~_~_~8~case~8:case~Bridge=e1<e2:part,e9<e2|Entity=(e2-place-3"
    ]
    assert not said


@pytest.mark.parametrize("sources", [[BOTH], [THEM], [BOTH, THEM]])
def test_two_mentions_of_an_entity_on_one_token_keep_their_own_links(sources):
    changed = edit(TRIP, *[(descriptions.link, "bridging", id, [ROOF]) for id in sources])
    data, _ = saved(changed, NEXT)
    assert arcs(from_bytes(data, "file")[0]) == arcs(changed)
    assert data.count(b"Bridge=e2<e5|") == 1
    assert (b"MentionLink" in data) == (BOTH in sources)
    assert ("bridging", (14,)) in {link[:2] for link in links_by_udapi(data)}


def test_a_split_antecedent_of_one_part_is_left_out_with_a_warning():
    added, _, said = trip((descriptions.unlink, Arc("split_antecedent", THEM, DEE)))
    assert misc(added) == ["Entity=(e5-person-1(e5-person-1)"]
    assert "“e4<e5”" in said


@pytest.mark.parametrize(
    "fields", ["eid-etype-head-other", "eid-etype", "GRP", "GRP-etype-infstat", "eid-head-other-x"]
)
@pytest.mark.parametrize("name", ["infstat", "a-b c:d,e", "head", "entity", "GRP", "größe"])
def test_any_attribute_comes_back(fields, name):
    text = conllu("Ann X 0 root _ Entity=(1); Lee X 1 dep _ Entity=(2)")
    (document,) = from_bytes(text.replace("eid-etype-head-other", fields).encode(), "file")
    value = "giv:act, (50%) a-b|c=d"
    data, said = saved(edit(document, (descriptions.set_attribute, ["0-0"], name, value)))
    assert [m.attributes for m in from_bytes(data, "file")[0].mentions] == [((name, value),), ()]
    assert [entity.etype or "" for entity in udapi_document(data).coref_entities] == ["", ""]
    assert not said


def test_the_items_of_other_are_attributes_for_us_and_for_udapi():
    assert dict(TRIP.mention(ANN).attributes) == {"etype": "person", "infstat": "new"}
    data, _ = saved(edit(TRIP, (descriptions.set_attribute, [ANN], "infstat", "giv:act")), NEXT)
    assert udapi_document(data).coref_mentions[0].other["infstat"] == "giv:act"


def test_a_file_without_heads_gains_the_field_for_a_moved_head():
    text = conllu("Ann X 0 root _ Entity=(1-x-new; Lee X 1 dep _ Entity=1)")
    (document,) = from_bytes(text.replace("eid-etype-head-other", "GRP-etype-i").encode(), "file")
    data, said = saved(edit(document, (extents.set_head, "0-1", 1)))
    assert (udapi_document(data).coref_mentions[0].head.form, said) == ("Lee", "")


def test_a_zero_is_an_empty_node_and_changes_no_other_line():
    added, _, said = trip((extents.insert_zero, TRIP, "zero", 1), (operations.move, ["zero"], 3))
    assert (added, said) == (["1.1~_~_~_~_~_~_~_~1:dep~Entity=(e3-person-1)"], "")


def test_a_files_zero_takes_its_columns_along():
    added, _, _ = trip((extents.move_zero, TRIP, ZERO, 16))
    assert added == ["1.1~_~she~PRON~_~_~_~_~1:nsubj~Entity=(e1-person-1)"]


def test_a_zero_in_plain_text():
    text = marked("[Ana|a] vino.\n\nSe fue.")
    steps = (extents.insert_zero, text, "zero", 3), (operations.move, ["zero"], 1)
    data, said = saved(edit(text, *steps, (operations.rename, "zero", "Ana")))
    assert b"global.Entity = eid-etype-head-other" in data
    zero = udapi_document(data).coref_entities[0].mentions[1].head
    assert (zero.ord, zero.deps[0]["parent"].form, said) == (0.1, "Se", "")
    assert from_bytes(data, "file")[0].text == text.text


def test_a_split_word_renumbers_its_sentence():
    added, _, _ = trip((extents.split_token, TRIP, 8, 1))
    assert added == [
        "1~D~Dee~PROPN~_~_~3~nsubj~3:nsubj~Entity=(e3-person-1|SpaceAfter=No",
        "2~ee~_~X~_~_~1~dep~1:dep~Entity=e3)",
        "3~left~leave~VERB~_~_~0~root~0:root~_",
        "4~and~and~CCONJ~_~_~5~cc~6.1:cc~_",
        "5~Eve~Eve~PROPN~_~_~3~conj~6.1:nsubj~Entity=(e4-person-1)",
        "6~too~too~ADV~_~_~5~orphan~6.1:advmod~_",
        "6.1~left~leave~VERB~_~_~_~_~3:conj~CopyOf=3",
    ]


def test_the_words_of_a_multiword_token_are_joined():
    added, again, _ = trip((extents.join_tokens, TRIP, 2))
    assert {"2~didn't~do~AUX~_~_~3~aux~3:aux~_", "4-5~du~_~_~_~_~_~_~_~_"} <= {*added}
    assert again.text == TRIP.text


def test_a_sentence_that_is_split_off_has_an_id_a_speaker_and_a_text():
    added, _, said = trip((extents.toggle_break, TRIP, 4))
    assert [line for line in added if line.startswith("#")] == [
        "# text = Ann didn't see",
        "# sent_id = trip-1.2",
        "# speaker = Bo",
        "# text = du toit.",
    ]
    assert "3~toit~toit~NOUN~_~_~0~root~0:root~Entity=e2)|SpaceAfter=No" in added
    assert not said


def test_joined_sentences_keep_the_paragraph_and_name_the_comments_that_go():
    added, _, said = trip((extents.toggle_break, TRIP, 8))
    assert added[:3] == [
        "# text = Ann didn't see du toit. Dee left and Eve too",
        "9~Dee~Dee~PROPN~_~_~10~nsubj~10:nsubj~Entity=(e3-person-1)|NewPar=Yes",
        "10~left~leave~VERB~_~_~4~parataxis~4:parataxis~_",
    ]
    assert "“# speaker = Cy”" in said


def test_a_break_inside_a_mention_is_not_written():
    added, _, said = trip((extents.toggle_break, TRIP, 6))
    assert not added and "“le toit”" in said


@pytest.mark.parametrize("resave", [lambda t: t.replace("\n", "\r\n"), str.rstrip])
def test_line_ends_hold_when_sentences_change(resave):
    def split(text):
        first, last = from_bytes(text.encode(), "file")
        steps = (extents.toggle_break, first, 4), (extents.toggle_break, first, 18)
        return saved(edit(first, *steps), edit(last, (extents.split_token, last, 0, 2)))[0].decode()

    assert split(resave(TREEBANK)) == resave(split(TREEBANK))


def check_sentences(data):
    """What UD's validator asks of ids, texts and both graphs."""
    trees = list(udapi_document(data).trees)
    assert len({tree.sent_id for tree in trees}) == len(trees)
    for tree in trees:
        assert tree.text == tree.compute_text()
        assert [node.ord for node in tree.descendants] == [*range(1, len(tree.descendants) + 1)]
        assert [node.deprel for node in tree.children] == ["root"]
        nodes, reached = tree.descendants_and_empty, [tree]
        for parent in reached:
            reached += [
                node
                for node in nodes
                if node not in reached and any(dep["parent"] is parent for dep in node.deps)
            ]
        assert len(reached) == len(nodes) + 1, tree.sent_id


def check_comes_back(changed, *rest):
    data, said = saved(changed, *rest)
    again = from_bytes(data, "file")[0]
    # The two words of "du" are one again under that form.
    assert [w.replace("de le", "du") for w in again.words] == [
        w.replace("de le", "du") for w in changed.words
    ]
    assert "sentences were joined, as" in said or again.sentence_starts == changed.sentence_starts
    assert [(m.spans, dict(m.attributes)) for m in again.mentions] == [
        (m.spans, dict(m.attributes)) for m in changed.mentions
    ]
    assert [*again.partition.entity_of.values()] == [*changed.partition.entity_of.values()]
    assert arcs(again) == arcs(changed)
    heads = ([m.head for m in own.mentions if len(m.positions) > 1] for own in (again, changed))
    assert next(heads) == next(heads)
    return data


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_give_a_sound_file_that_reads_back(seed):
    dice = random.Random(seed)
    for _ in range(50):
        layer = revise(Layer.of(TRIP), TRIP, dice, dice.randrange(12))
        for kind in dice.sample(["bridging", "copula", "own"], 2):
            source, target = dice.sample(layer.order, 2)
            if kind != "bridging" or layer.mentions[source].entity != layer.mentions[target].entity:
                descriptions.link(layer, kind, source, [target], dice.choice(["", "x"]))
        data = check_comes_back(layer.document(TRIP), NEXT)
        check_sentences(data)
        assert b"e9<e2" in data


def test_edits_of_a_real_treebank_change_only_their_sentences(shared_data):
    path = shared_data / "gum/dev/GUM_academic_exposure.conllu"
    (document,) = read(path)
    changed = revise(Layer.of(document), document, random.Random(0), 25).document(document)
    data = check_comes_back(changed)
    check_sentences(data)
    blocks = dict(zip(sentences(document), path.read_text("utf-8").split("\n\n"), strict=False))
    same = [blocks[words] for words in sentences(changed) if words in blocks]
    assert 5 < len(same) < len(blocks)
    assert all(block in data.decode() for block in same)


def test_a_gum_document_is_rebuilt_from_its_text(shared_data, tmp_path):
    (original,) = read(shared_data / "gum/dev/GUM_interview_gaming.conllu")
    data, actions = rebuilding.rebuilt(original, tmp_path)
    assert rebuilding.differences(original, data) == []
    assert all(actions[kind] for kind in rebuilding.KINDS)
    assert {link[0] for link in links_by_udapi(data)} == {"bridging", "split_antecedent"}
    fewer = replace(original, links=original.links[1:])
    assert rebuilding.differences(fewer, data) == ["links", "links as udapi reads them"]
