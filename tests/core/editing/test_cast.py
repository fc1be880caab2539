"""The cast of a layer, and the corrections that reach all through it."""

import csv
import io
from functools import partial
from xml.etree import ElementTree

import networkx as nx
import pytest

from coref_core.data.document import ADDRESSEE, SPEAKER
from coref_core.data.kinds import Kind
from coref_core.editing import operations
from coref_core.editing.cast_operations import CastOperations
from coref_core.editing.contradictions import ContradictionError
from coref_core.editing.editor import Editor
from coref_core.editing.following import follow_everywhere
from coref_core.editing.operations import RefusedError
from coref_core.entities import network, tables
from coref_core.entities import suggestions as kinds
from coref_core.entities.cast import Cast
from coref_core.entities.cast_file import cast_file_of, read_cast
from coref_core.entities.chapters import chapters_of
from coref_core.entities.holds import holds_of
from coref_core.entities.layer_analysis import LayerAnalysis
from coref_core.entities.suggestions import Advice
from coref_core.errors import FormatError
from coref_core.formats.text import document_from_text
from coref_core.layers.layer import Layer
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.support.cache import StageCache
from harness.models import untuned_fiction
from harness.story import SACR, story_editor

CACHE = StageCache()
EDITH, TOM, HALE = 1, 2, 3


class Story:
    def __init__(self, editor, scored=True):
        self.editor, self.layer = editor, editor.layer
        settings = Settings(model=untuned_fiction(), mentions="given") if scored else None
        self.analysed = LayerAnalysis(editor.source, CACHE, settings)
        self.analysed.update(self.layer)
        self.edits = CastOperations(self.layer, self.analysed)

    def do(self, name, *arguments, follows=True):
        def operation(layer):
            return getattr(self.edits, name)(*arguments)

        follower = partial(follow_everywhere, analysed=self.analysed) if follows else None
        return self.editor.edit(operation, follower=follower, overrule=False)

    @property
    def cast(self):
        return Cast(self.layer, self.analysed)

    def words(self, entity):
        return [self.editor.source.text_of(id) for id in self.cast.profiles[entity].ids]

    def suggested(self):
        return [
            (own.kind, own.entity, own.forms or own.others)
            for own in Advice(self.cast).suggestions
            if own.kind != kinds.SPEAKER
        ]

    def speakers(self):
        return [self.cast.label_of(own.speaker) for own in self.cast.quotations]


@pytest.fixture
def story(tmp_path):
    return Story(story_editor(tmp_path))


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_the_table_of_entities(story):
    edith, tom, hale = rows(tables.table_of([story.cast], "entities"))
    assert edith["names"] == "the Duchess (2); Edith (2); Edith Marsh (1)"
    assert (tom["entity_name"], tom["mentions"], tom["quotations"]) == ("Tom", "6", "2")
    assert (hale["names"], hale["pronouns"]) == ("Mr. Hale (1)", "he (1)")
    assert (hale["type"], hale["type_is_predicted"]) == ("person", "yes")


def test_a_split_takes_its_pronouns_along_and_is_undone_as_one(story):
    before = dict(story.layer.mentions)
    assert story.suggested()[0][:2] == (kinds.TWO_NAMES, EDITH)
    done = story.do("split", EDITH, ["duchess"])
    assert story.words(4) == ["The Duchess", "She", "her", "the Duchess"]
    assert story.words(EDITH)[:4] == ["Edith Marsh", "She", "her", "Edith"]
    assert (len(done.followed), story.suggested()) == (2, [])
    reopened = Editor(story.editor.workspace, story.editor.id)
    assert reopened.layer.entities == story.layer.entities
    reopened.undo()
    assert (reopened.layer.mentions, reopened.layer.corrections) == (before, {})


def test_a_rarer_form_of_a_name_leaves_with_it(story):
    done = story.do("split", EDITH, ["edith"])
    assert done.label.endswith("along with “Edith Marsh”")
    assert story.layer.entities[4].forms == ("edith",)
    assert story.words(4)[:4] == ["Edith Marsh", "She", "her", "Edith"]


def test_a_form_that_fits_both_names_stays_and_is_not_saved_as_the_users_word(tmp_path):
    names = ["Lilia"] * 3 + ["Mrs. Theobald"] * 2 + ["Lilia Theobald"]
    text = " ".join(f"{{C1 {name}}} was in the garden." for name in names)
    story = Story(story_editor(tmp_path, text=text))
    story.do("split", 1, ["mrs theobald"])
    assert story.words(2) == ["Mrs. Theobald"] * 2
    assert {row["name"] for row in rows(cast_file_of(story.cast))} == {"Lilia", "Mrs. Theobald"}


def test_a_reviewed_mention_stays(story):
    her = story.cast.profiles[EDITH].ids[5]
    story.editor.edit(lambda layer: operations.accept(layer, [her]))
    story.do("split", EDITH, ["duchess"])
    assert story.layer.mentions[her].entity == EDITH
    assert holds_of(story.cast, EDITH)[her].doubt == 0


def test_without_the_solver_only_the_form_moves(story):
    story.do("split", EDITH, ["duchess"], follows=False)
    assert story.words(4) == ["The Duchess", "the Duchess"]


def test_what_the_solver_would_do_otherwise_stays_if_the_correction_does_not_reach_it(tmp_path):
    story = Story(story_editor(tmp_path, text=SACR.replace("{C3 He}", "{C2 He}")))
    story.do("split", EDITH, ["duchess"])
    assert story.words(TOM)[-1] == "He"


def test_a_merge_holds_even_against_the_scores_and_the_rules(tmp_path):
    text = SACR.replace("{C1 She} had lost {C1 her}", "{C9 She} had lost {C9 her}")
    story = Story(story_editor(tmp_path, text=text))
    (source, hale) = (story.layer.mentions[story.layer.order[at]].entity for at in (1, -1))
    story.do("merge", source, hale)
    story.do("split", EDITH, ["duchess"])
    assert story.words(hale) == ["She", "her", "Mr. Hale", "He"]
    assert (kinds.GENDERS, hale, ("he",)) in story.suggested()


def test_the_solver_takes_no_mention_out_of_an_entity_that_was_just_merged(tmp_path):
    text = "{C1 Edith Marsh} met {C2 Tom} on the pier. {C1 She} had lost {C1 her} key. "
    text += "{C3 The sailor} sat down. {C3 He} lit {C3 his} pipe."
    story = Story(story_editor(tmp_path, text=text))
    assert story.do("merge", 3, EDITH).followed == []
    assert story.words(EDITH) == ["Edith Marsh", "She", "her", "The sailor", "He", "his"]


def test_one_name_in_two_is_asked_once_and_the_answer_is_a_constraint(tmp_path):
    story = Story(story_editor(tmp_path, text=SACR.replace("said {C2 Tom}", "said {C9 Tom}")))
    assert (kinds.ONE_NAME, 3, (TOM,)) in story.suggested()
    story.do("part", 3, TOM)
    assert kinds.ONE_NAME not in [kind for kind, *_ in story.suggested()]
    with pytest.raises(ContradictionError):
        story.do("merge", 3, TOM)


def test_a_large_entity_without_a_name_is_offered_its_speaker(tmp_path):
    text = SACR.replace("{C2 I}", "{C9 I}").replace("{C2 you}", "{C9 you}")
    story = Story(story_editor(tmp_path, text=text))
    ((entity, others),) = [own[1:] for own in story.suggested() if own[0] == kinds.NO_NAME]
    assert others[0] == TOM
    story.do("dismiss", entity, kinds.NO_NAME)
    assert kinds.NO_NAME not in [kind for kind, *_ in story.suggested()]


@pytest.mark.parametrize(
    "text",
    [
        '{C1 The men} came in, and {C1 they} sat. "{C1 We} like {C1 our} tea." "Do {C1 you}?"',
        "{C1 أحمد} قابل سارة في السوق. {C1 أحمد} سعيد و {C1 أحمد} قال إن سارة ذكية.",
        "{C1 Die Tür} ist zu, weil {C1 die Tür} klemmt und {C1 die Tür} nicht aufgeht.",
    ],
)
def test_a_group_a_thing_or_a_name_without_capitals_is_not_said_to_lack_a_name(tmp_path, text):
    assert Story(story_editor(tmp_path, text=text), scored=False).suggested() == []


@pytest.mark.parametrize(
    "text",
    [
        "{C1 MARINELLI.} Ich weiß es nicht. Das sagte {C1 Marinelli} und ging aus dem Haus.",
        "Alice spoke to {C1 the Gryphon} for an hour, and {C1 the gryphon} did not answer.",
    ],
)
def test_a_name_is_one_form_however_it_is_parsed(tmp_path, text):
    cast = Story(story_editor(tmp_path, text=text), scored=False).cast
    assert [(form.kind, len(form.ids)) for form in cast.profiles[1].forms] == [(Kind.NAME, 2)]
    assert len(rows(cast_file_of(cast, everyone=True))) == 1


def test_the_entity_that_holds_a_quotations_i_is_offered_next_to_its_speaker(tmp_path):
    story = Story(story_editor(tmp_path, text=SACR.replace("{C2 I} want", "{C3 I} want")))
    tom, hale = Advice(story.cast).likely_speakers(2)[:2]
    assert (tom, hale) == (TOM, HALE)
    done = story.do("attribute", story.cast.quotations[2].start, HALE)
    assert done.label == "gave “I want nothing from you.” to “Mr. Hale”"


def test_without_a_parse_i_is_not_a_name_that_all_speakers_share(story):
    bare = LayerAnalysis(story.editor.source, CACHE, None, parses=False)
    bare.update(story.layer)
    cast = Cast(story.layer, bare)
    assert [form.text for form in cast.profiles[TOM].of_kind(Kind.NAME)] == ["Tom"]
    assert kinds.ONE_NAME not in [own.kind for own in Advice(cast).suggestions]


def test_a_label_names_a_speaker_who_has_no_mention(tmp_path):
    text = "Host: Who won?\n\n{C1 Ben}: {C1 I} did.\n\nHost: Well done.\n\n{C1 Ben}: Thanks."
    assert Story(story_editor(tmp_path, text=text)).speakers() == ["Host", "Ben"] * 2


def test_a_speaker_takes_the_i_and_the_answering_you_along(story):
    story.do("split", EDITH, ["duchess"])
    story.do("attribute", story.cast.quotations[2].start, HALE)
    homes = [
        [story.layer.mentions[id].entity for id in (*own.selves, *own.hearers)]
        for own in story.cast.quotations[2:]
    ]
    assert homes == [[HALE, EDITH], [EDITH, HALE]]


def test_the_addressee_is_whoever_holds_the_you_and_can_be_corrected(tmp_path):
    story = Story(story_editor(tmp_path, text=SACR.replace("from {C1 you}", "from {C3 you}")))
    quotation = story.cast.quotations[2]
    assert (quotation.addressee.entity, quotation.guessed_addressee.entity) == (HALE, EDITH)
    row = rows(tables.table_of([story.cast], "quotations"))[2]
    assert (row["addressee_name"], row["addressee_probability"]) == ("Mr. Hale", "")
    assert (TOM, HALE) in network.passages(story.cast, {TOM, HALE}, network.SPEAKS)

    done = story.do("attribute", quotation.start, EDITH, ADDRESSEE)
    assert done.label == "addressed “I want nothing from you.” to “the Duchess”"
    assert story.cast.quotations[2].addressee == (EDITH, "", 1.0, "as you have said")
    assert story.layer.mentions[quotation.hearers[0]].entity == EDITH


def test_a_you_that_is_nobody_leaves_the_guess_at_the_addressee(tmp_path):
    story = Story(story_editor(tmp_path, text=SACR.replace("from {C1 you}", "from {C9 you}")))
    assert story.cast.quotations[2].addressee.entity == EDITH


def test_the_alternation_follows_a_speaker(story):
    story.do("split", EDITH, ["duchess"])
    assert story.speakers() == ["Tom", "Edith", "Tom", "Edith"]
    story.do("attribute", story.cast.quotations[2].start, EDITH)
    assert story.speakers() == ["Tom", "Edith", "Edith", "Tom"]
    assert story.layer.mentions[story.cast.quotations[2].hearers[0]].entity == TOM
    assert story.layer.mentions[story.cast.quotations[3].selves[0]].entity == TOM


def test_a_named_speaker_does_not_keep_the_you_of_a_quotation_without_an_i(tmp_path):
    text = SACR.replace("{C2 I} want nothing from {C1 you}.", "Have {C1 you} any money?")
    story = Story(story_editor(tmp_path, text=text))
    quotation = story.cast.quotations[2]
    story.do("attribute", quotation.start, EDITH)
    assert story.layer.mentions[quotation.hearers[0]].entity != EDITH


def test_a_named_speaker_moves_no_narrated_mention(story):
    story.do("split", EDITH, ["duchess"])
    spoken = {id for q in story.cast.quotations for id in (*q.selves, *q.hearers)}
    before = {id: state.entity for id, state in story.layer.mentions.items()}
    story.do("attribute", story.cast.quotations[2].start, HALE)
    moved = {id for id, state in story.layer.mentions.items() if state.entity != before[id]}
    assert set() < moved <= spoken


def test_a_layers_document_keeps_its_speakers_addressees_and_names(story):
    start = story.cast.quotations[2].start
    story.do("attribute", start, HALE)
    story.do("confirm", EDITH, ["duchess"])
    story.layer.put_role(ADDRESSEE, start, TOM)
    document = story.layer.document(story.editor.imported)
    told = [(a.start, a.role, document.text_of(a.mention)) for a in document.attributions]
    assert told == [(start, ADDRESSEE, "Tom"), (start, SPEAKER, "I")]
    again = Layer.of(document)
    assert again.document(document) == document
    assert again.entities[EDITH].forms == ("duchess",)


def test_quotations_and_confirmed_names_follow_when_all_rows_move(story):
    start = story.cast.quotations[2].start
    story.do("attribute", start, HALE)
    story.do("confirm", HALE, [])
    story.editor.edit(lambda layer: operations.move(layer, list(layer.members[HALE]), TOM))
    assert story.layer.speakers == {start: TOM}
    assert story.layer.entities[TOM].forms == ("mr hale",)
    operations.place_all(story.layer, dict.fromkeys(story.layer.members[TOM], EDITH))
    assert story.layer.speakers == {start: EDITH}


def test_a_corrected_speaker_goes_with_a_merge_and_ends_with_its_entity(story):
    start = story.cast.quotations[2].start
    story.do("attribute", start, HALE)
    story.editor.edit(lambda layer: operations.merge(layer, HALE, TOM))
    assert story.layer.speakers == {start: TOM}
    story.editor.edit(lambda layer: operations.delete(layer, list(layer.members[TOM])))
    assert story.layer.speakers == {}
    assert len(story.speakers()) == 4


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (("split", EDITH, ["queen"]), "no such form"),
        (("split", EDITH, ["duchess"], EDITH), "as it is"),
        (("part", TOM, TOM), "one entity"),
        (("attribute", 1, TOM), "No quotation"),
        (("load", {"X": ["Nobody"]}, []), "has the name “Nobody”"),
    ],
)
def test_an_edit_that_makes_no_sense_changes_nothing(story, edit, reason):
    with pytest.raises(RefusedError, match=reason):
        story.do(*edit)
    assert (story.editor.revision, story.layer.speakers) == (0, {})


def test_a_saved_cast_repeats_the_corrections(story, tmp_path):
    story.do("split", EDITH, ["duchess"])
    story.do("rename", 4, "=Lady D")
    saved = cast_file_of(story.cast)
    assert {(row["entity"], row["name"]) for row in rows(saved)} == {
        ("Edith", "Edith"),
        ("'=Lady D", "the Duchess"),
    }
    again, remarks = Story(story_editor(tmp_path / "again")), []
    again.do("load", read_cast(saved + b"Ghost,Banquo\n", "cast.csv", []), remarks)
    by_name = {own.label: again.words(n) for n, own in again.cast.profiles.items()}
    assert (by_name["=Lady D"], by_name["Edith"]) == (story.words(4), story.words(EDITH))
    assert remarks == ["No mention in the text has the name “Banquo”."]


@pytest.mark.parametrize("is_analysed_again", [False, True])
def test_a_cast_finds_a_name_that_the_model_dropped_as_a_singleton(is_analysed_again):
    text = "Anna Reed met Paul in Lisbon. She thanked him, and he left."
    source, settings = document_from_text(text, "meeting"), Settings(mentions="detect")
    layer = Layer.of(run_pipeline(source, settings, CACHE).document())
    assert "Lisbon" not in {source.text_of(layer.mention(id)) for id in layer.mentions}
    if is_analysed_again:
        operations.create(layer, "verb", (2, 3))
    analysed, remarks = LayerAnalysis(source, CACHE, settings), []
    analysed.update(layer)
    CastOperations(layer, analysed).load({"Paul": ["Paul"], "The capital": ["Lisbon"]}, remarks)
    named = {own.label: own.forms[0].text for own in Cast(layer, analysed).profiles.values()}
    assert (named["The capital"], remarks) == ("Lisbon", [])


def test_a_cast_joins_two_names_with_their_pronouns(story):
    story.do("load", {"Tom Hale": ["tom", "Mr Hale"]}, [])
    assert story.words(TOM)[-2:] == ["Mr. Hale", "He"]
    assert story.cast.profiles[TOM].label == "Tom Hale"


@pytest.mark.parametrize(
    "content",
    [
        "entity,name\nZoë,Zoë\nZoë,Mrs. Hale\n".encode(),
        "\ufeffEntity;Name;note\r\nZoë;Zoë;\r\n;;\r\nzoë; Mrs. Hale ;x\r\n".encode(),
        "name\tentity\nZoë\tZoë\nMrs. Hale\tZoë".encode("utf-16"),
        'sep=,\r"entity", "name"\rZoë,Zoë\rZoë,"Mrs.\u00a0Hale"\r'.encode(),
    ],
)
def test_a_cast_file_as_spreadsheets_save_it(content):
    assert read_cast(content, "cast.csv", []) == {"Zoë": ["Zoë", "Mrs. Hale"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("entity,name\nA,Mr. Hale\nB,mr hale\n", "line 3.*given to “B” here, and to “A” in line 2"),
        ("who,called\nA,B\n", "columns entity and name"),
        ("entity,name\n", "no rows"),
        ("entity,name\n,Tom\n", "line 2.*“Tom” has no entity"),
        ("entity,name\nA,Hale, Jr.\n", "line 2.*too many cells"),
        ('entity,name\nA,"Hale\nB,Tom\n', "not valid CSV"),
        ("", "empty"),
    ],
)
def test_a_flawed_cast_file_is_named_with_its_line(content, message):
    with pytest.raises(FormatError, match=message):
        read_cast(content.encode(), "cast.csv", [])


def test_offsets_point_at_the_words(story):
    text = story.editor.source.text
    for name, count in (("mentions", 20), ("quotations", 4)):
        found = rows(tables.table_of([story.cast], name))
        assert [text[int(r["start"]) : int(r["end"])] for r in found] == [r["text"] for r in found]
        assert len(found) == count


def test_the_networks(story):
    def edges(link):
        content = network.as_gexf([story.cast], link)
        # The schema of GEXF 1.2 allows these attributes, and no name.
        assert {*ElementTree.fromstring(content)[-1].attrib} == {"defaultedgetype", "mode"}
        graph = nx.read_gexf(io.BytesIO(content))
        labels = dict(graph.nodes(data="label"))
        return {(labels[a], labels[b]): weight for a, b, weight in graph.edges(data="weight")}

    story.do("split", EDITH, ["duchess"])
    assert edges(network.APPEARS) == {("Edith", "Tom"): 4}
    assert edges(network.SPEAKS).keys() == {("Edith", "Tom"), ("Tom", "Edith")}


def test_another_language_has_a_cast_without_a_model(tmp_path):
    text = "{C1 Anna} ging nach Hause, weil {C1 sie} müde war. Dort sah {C1 Anna} {C1 Paul}"
    text += " und {C2 die alte Frau}."
    story = Story(story_editor(tmp_path, text=text), scored=False)
    anna, woman = rows(tables.table_of([story.cast], "entities"))
    assert (anna["names"], anna["pronouns"], anna["type"]) == (
        "Anna (2); Paul (1)",
        "sie (1)",
        "person",
    )
    assert woman["descriptions"] == "die alte Frau (1)"
    assert story.suggested() == [(kinds.TWO_NAMES, 1, ("paul",))]
    story.do("split", 1, ["paul"])
    assert story.words(3) == ["Paul"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "titles", [("CHAPTER I. Down", "CHAPTER II."), ("Chapter One", "Chapter 2"), ("I", "II")]
)
def test_chapters_are_told_from_their_table_of_contents_and_from_prose(titles, newline):
    body = "Part of it was true.\n\nI\nwent home. " + "It rained all day. " * 15
    text = "\n\n".join(["Contents", *titles, titles[0], body, titles[1], body])
    document = document_from_text(text.replace("\n", newline), "book")
    assert [own.title for own in chapters_of(document)] == list(titles)
