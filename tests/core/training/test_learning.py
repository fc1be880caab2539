import random
from dataclasses import replace
from statistics import fmean

import pytest

from coref_core import CorefError, read, resolve, score, training
from coref_core.formats import from_bytes
from coref_core.formats.base import marks_of, with_marks
from coref_core.lang.en import words
from coref_core.language.encoder.loading import UNTUNED
from coref_core.language.universal import own_parse, without_english
from coref_core.scorers.model import load_model, to_bytes
from coref_core.support.job import Job, StoppedError
from coref_core.training import learning
from coref_core.training.held_back import hold_back
from coref_ui.paths import SAMPLES
from harness.helpers import STORY, conllu, english_samples, marked

pytestmark = pytest.mark.slow

NAMES = {"Fem": ("Anna", "Maria", "Lena", "Eva"), "Masc": ("Paul", "Jonas", "Emil", "Karl")}
PRONOUNS = {"Fem": "sie", "Masc": "er"}


def german(seed):
    """Two people meet, and one of them, whom only the syntax's gender tells, laughs."""
    dice, sentences = random.Random(seed), []
    for scene in range(4):
        genders = dice.sample(list(NAMES), 2)
        first, second = (
            f"{NAMES[g][scene]} PROPN 2 {relation} Gender={g}|Number=Sing Entity=(e{scene}{g}-x-1)"
            for g, relation in zip(genders, ("nsubj", "obj"), strict=True)
        )
        g = dice.choice(genders)
        features = f"Gender={g}|Number=Sing|Person=3|PronType=Prs"
        pronoun = f"{PRONOUNS[g]} PRON 2 nsubj {features} Entity=(e{scene}{g}-x-1)"
        sentences += [
            f"{first}; trifft VERB 0 root; {second}; . PUNCT 2 punct",
            f"Dann ADV 2 advmod; lacht VERB 0 root; {pronoun}; Tränen NOUN 2 obj; . PUNCT 2 punct",
        ]
    return replace(from_bytes(conllu(*sentences).encode(), "de.conllu")[0], name=f"de{seed}")


def stored(model, folder):
    (path := folder / "mine.model").write_bytes(to_bytes(model))
    return path


@pytest.mark.parametrize(("kind", "metric"), [("neural", "muc"), ("tree", "mentions")])
def test_another_language_is_learned_from_its_own_syntax(
    kind, metric, no_parser, monkeypatch, tmp_path
):
    monkeypatch.setenv("COREFSCOPE_ENCODER", "none")
    path = stored(training.train([german(seed) for seed in range(12)], kind, Job()), tmp_path)
    unseen = [german(seed) for seed in range(20, 24)]
    results = [resolve(document, model=path, rules="none") for document in unseen]
    assert score(unseen, [result.document for result in results]).metrics[metric].f1 > 0.9
    assert results[0].warnings == ()
    with pytest.raises(CorefError, match="own syntax, and the document has none"):
        resolve("Anna trifft Paul.", model=path)


def test_no_english_word_list_can_match_in_another_language():
    lookalikes = conllu("Komm VERB 0 root; her ADV 1 advmod; man PRON 1 nsubj; Mr NOUN 1 obj")
    parse = without_english(own_parse(from_bytes(lookalikes.encode(), "de.conllu")[0]))
    lists = [v for v in vars(words).values() if isinstance(v, frozenset | set | dict | tuple)]
    assert any("her" in listed for listed in lists)
    assert not [w for w in parse.lower + parse.lemma for listed in lists if w in listed]


def test_another_language_without_syntax_is_refused():
    with pytest.raises(CorefError, match=r"no dependency trees.*Adapt the model multilingual"):
        training.train([marked("[Она|a] увидела [его]. [Она|a] ушла.")], "neural", Job())


def test_adapting_takes_over_singletons_and_boundaries(tmp_path):
    def own_way(document):
        """Only a mention's last word is marked, and pronouns stand alone."""
        marks = {}
        for number, mark in enumerate(marks_of(document)):
            end = mark.spans[-1][1]
            alone = document.tokens[end - 1].text.lower() in words.PRONOUNS
            entity = f"alone{number}" if alone else mark.entity
            marks[end] = mark._replace(entity=entity, spans=((end - 1, end),), head=None)
        return with_marks(document, marks.values())

    files = english_samples()
    learned, held_back = hold_back([own_way(read(file)[0]) for file in files])
    steps = []
    outcome = learning.learn(learned, held_back, Job(lambda s, _: steps.append(s)), base="general")
    assert outcome.model.singletons
    assert outcome.model.reading is load_model("general").reading
    assert outcome.after["detected"] > outcome.before["detected"] + 0.1
    assert {"Learning to find mentions", "Learning to rank antecedents"} <= set(steps)

    model = stored(outcome.model, tmp_path)
    found = [resolve(own, model=model).document for own in held_back]
    assert score(held_back, found).conll == outcome.after["detected"]
    unadapted = [resolve(own, model="general").document for own in held_back]
    before, after = (
        fmean(m.end - m.start == 1 for own in documents for m in own.mentions)
        for documents in (unadapted, found)
    )
    assert after > max(0.8, before + 0.2)


@pytest.mark.parametrize(("count", "held"), [(2, 1), (5, 1), (7, 1), (8, 2), (20, 4)])
def test_a_fifth_is_held_back(count, held):
    documents = [replace(STORY, name=str(number)) for number in range(count)]
    learned, held_back = hold_back(documents)
    assert len(held_back) == held
    assert sorted(d.name for d in learned + held_back) == sorted(d.name for d in documents)


def test_a_single_document_is_cut_to_hold_some_back():
    learned, held_back = hold_back([marked("[Ann|a] hurt [herself|a]. " * 10)])
    assert [len(part.mentions) for part in learned + held_back] == [4] * 5
    with pytest.raises(CorefError, match="too little"):
        hold_back([marked("[Ann|a] hurt [herself|a].")])


@pytest.mark.parametrize(
    ("base", "document", "message"),
    [("general-light", STORY, "Only a neural model"), ("general", german(0), "is for English")],
)
def test_what_cannot_be_adapted_is_refused(base, document, message):
    with pytest.raises(CorefError, match=message):
        training.adapt(load_model(base), [document], Job())


def test_without_the_encoder_the_default_kind_is_boosted(monkeypatch):
    monkeypatch.setenv("COREFSCOPE_ENCODER", "none")
    outcome = learning.learn([STORY], [STORY], Job())
    assert (outcome.model.about["kind"], outcome.compared_with) == ("boosted", "general-light")
    assert "because COREFSCOPE_ENCODER" in outcome.notes[0]


@pytest.mark.parametrize(
    ("missing", "kind", "compared_with"),
    [("tuned", "neural", "general-light"), ("untuned", "boosted", "general")],
)
def test_each_english_encoder_can_be_missing_alone(monkeypatch, missing, kind, compared_with):
    def obstacle(job, recipe):
        return "it is not here" if (recipe is UNTUNED) == (missing == "untuned") else ""

    monkeypatch.setattr(learning, "encoder_obstacle", obstacle)
    outcome = learning.learn([STORY], [STORY], Job())
    assert (outcome.model.about["kind"], outcome.compared_with) == (kind, compared_with)


def test_training_can_be_stopped():
    job = Job(lambda step, _: step.startswith("Learning") and job.stop.set())
    with pytest.raises(StoppedError):
        training.adapt(load_model("general"), [STORY], job)


def test_an_english_base_is_named_as_what_does_not_fit_another_language():
    (document,) = read(SAMPLES / "horloger.conllu")
    with pytest.raises(CorefError, match="That model is for English"):
        learning.learn([document], [document], Job(), base="general")
