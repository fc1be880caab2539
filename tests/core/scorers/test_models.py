import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from coref_core import CorefError, read, resolve, score, training
from coref_core.explain import why
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.scorers.classic import matcher_for
from coref_core.scorers.conditions import Condition
from coref_core.scorers.features import SAPENA_FEATURES
from coref_core.scorers.model import FORMAT_VERSION, SHIPPED, load_model, to_bytes
from coref_core.scorers.pairs import Pairs
from coref_core.scorers.trained import ModelScorer
from coref_core.scorers.trees import Trees
from coref_core.support.job import Job
from coref_core.training import classic, soon
from coref_core.training.relaxcor import generalised
from coref_core.training.tree_rules import Evidence
from harness.helpers import STORY, english_samples, marked, run

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def samples():
    return [read(path)[0] for path in english_samples()]


@pytest.fixture(scope="module")
def corpus(samples):
    return classic.prepare(samples[:4], Job())


def test_every_feature_of_sapenas_figure_3_is_there():
    single = (
        "DIST DIST_MEN APPOSITIVE STR_MATCH PRO_STR PN_STR NONPRO_STR HEAD_MATCH NUMBER GENDER "
    )
    single += "AGREEMENT PROPER_NAME ANIMACY NESTED MAXIMALNP BINDING SEMCLASS ALIAS"
    each = "IN_QUOTES FIRST DEF_NP DEM_NP INDEF_NP THIRD_PERSON PERSON REFLEXIVE TYPE "
    each += "MAXIMALNP EMBEDDED"
    expected = {*single.split(), *(f"{side}_{name}" for name in each.split() for side in "IJ")}
    assert (
        {feature.name for feature in SAPENA_FEATURES}
        == expected
        <= set(load_model("general-light").classifier.features)
    )


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        (
            "[Ann Lee], [a pilot], left.",
            "APPOSITIVE = yes; J_INDEF_NP = yes; I_FIRST = yes; SEMCLASS = yes",
        ),
        (
            "[Ann Lee] came. [Lee] left.",
            "ALIAS = yes; DIST = 1; PN_STR = no; HEAD_MATCH = yes; PROPER_NAME = yes",
        ),
        ("[The World Health Organization] met. [WHO] agreed.", "STR_MATCH = no; I_DEF_NP = yes"),
        (
            "[A dog] came. [This dog] left.",
            "NONPRO_STR = yes; J_DEM_NP = yes; NUMBER = yes; GENDER = unknown",
        ),
        (
            "[He] saw [her].",
            "BINDING = yes; GENDER = no; AGREEMENT = no; ANIMACY = yes; J_TYPE = pronoun",
        ),
        (
            '[He] said, "[I] did it."',
            "J_IN_QUOTES = yes; J_THIRD_PERSON = no; speaker_of = the earlier one",
        ),
        (
            "[The roof of [the barn]] fell.",
            "NESTED = yes; J_EMBEDDED = yes; I_MAXIMALNP = yes; MAXIMALNP = yes",
        ),
        ("[She] cut [herself].", "J_REFLEXIVE = yes; BINDING = no; I_PERSON = yes; PRO_STR = no"),
    ],
)
def test_features_say_what_their_names_say(text, facts):
    done = run(marked(text), mentions="given")
    matcher = matcher_for(Pairs(done.scored.table, done.graph.pairs))
    assert [
        fact for fact in facts.split(";") if not matcher.matches([Condition.parse(fact)])[0]
    ] == []


def test_copied_trees_score_as_scikit_learn_does():
    random = np.random.default_rng(0)
    rows = np.hstack([random.normal(size=(3000, 3)), random.integers(2, size=(3000, 5))]).astype(
        np.float32
    )
    classifier = HistGradientBoostingClassifier(max_iter=20, max_leaf_nodes=32)
    classifier.fit(rows[:2000], rows[:2000, 0] * rows[:2000, 1] + rows[:2000, 3:].sum(axis=1) > 2)
    trees = Trees.from_classifier(classifier, rows[:1])
    assert trees.probabilities(rows) == pytest.approx(classifier.predict_proba(rows)[:, 1])
    start, shares = trees.contributions(rows[-1])
    assert start + shares.sum() == pytest.approx(trees.log_odds(rows[-1:])[0])


def test_the_shipped_models_are_small_plain_data():
    files = [ROOT / f"coref_core/models/{name}.model" for name in SHIPPED if name != "auto"]
    assert sum(file.stat().st_size for file in files) < 32_000_000
    for archive in map(zipfile.ZipFile, files):
        for name in set(archive.namelist()) - {"model.json"}:
            assert np.load(io.BytesIO(archive.read(name)), allow_pickle=False).dtype.kind in "if"


@pytest.mark.parametrize("kind", ["boosted", "relaxcor", "tree"])
@pytest.mark.slow
def test_a_trained_model_is_saved_whole_and_has_learned(corpus, samples, kind, tmp_path):
    model = classic.fit(corpus, kind, Job())
    assert model.version == FORMAT_VERSION
    (path := tmp_path / "mine.model").write_bytes(to_bytes(model))
    fitted = run_pipeline(samples[0], Settings(), scorer=ModelScorer(model, detects=True))
    assert (run(samples[0], model=str(path)).graph.scores == fitted.graph.scores).all()
    found = [resolve(document, model=path, mentions="given").document for document in samples[:4]]
    assert score(samples[:4], found).conll > 0.6


def test_hill_climbing_masks_the_features_that_hurt(corpus, monkeypatch):
    helpful = {"DIST": 1, "ALIAS": -1, "NESTED": -2}
    monkeypatch.setattr(
        soon, "cross_validate", lambda _, names: sum(helpful.get(n, 0) for n in names)
    )
    assert set(soon.ALL_FEATURES) - set(soon.hill_climb(corpus.examples, Job())) == {
        "ALIAS",
        "NESTED",
    }


def test_cross_validation_prefers_informative_features(corpus):
    given = [example for example in corpus.examples if example.whole and not example.detected]
    assert soon.cross_validate(given, ["HEAD_MATCH", "AGREEMENT"]) > soon.cross_validate(
        given, ["J_FIRST"]
    )


def test_generalising_drops_only_the_idle_condition():
    rows = np.array([[a, b] for a in (0, 1) for b in (0, 1)] * 50, dtype=np.float32)
    evidence = Evidence(rows, rows[:, 0] == 1, ["STR_MATCH", "I_FIRST"])
    useful, idle = Condition.parse("STR_MATCH = yes"), Condition.parse("I_FIRST = no")
    assert generalised((idle, useful), evidence) == (useful,)


@pytest.mark.parametrize("name", ["general-rules", "fiction-rules"])
def test_learned_rules_weigh_their_precision_less_a_half(name):
    rules = load_model(name).classifier.rules
    assert [r.weight for r in rules] == pytest.approx([r.precision - 0.5 for r in rules])
    assert {str(r.conditions[0]) for r in rules} == {
        f"J_TYPE = {k}" for k in ("pronoun", "name", "nominal")
    }


def test_a_learned_rule_can_be_reweighted():
    first = run(STORY, model="general-rules", mentions="given")
    edge = first.problem.weights.argmax()
    fired = why.explain(first, *first.graph.pairs[edge].tolist()).evidence[0]
    second = run_pipeline(STORY, replace(first.settings, learned_weights=((fired.name, -3.0),)))
    assert second.problem.weights[edge] - first.problem.weights[edge] == pytest.approx(
        -3 - fired.amount
    )


def test_a_corpus_without_links_is_refused():
    with pytest.raises(CorefError, match="nothing to learn"):
        training.train([marked("[Ann] saw [Bob].")], "boosted", Job())


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        (
            "model.json",
            lambda data: json.dumps(json.loads(data) | {"version": FORMAT_VERSION + 1}),
            "newer Corefscope",
        ),
        ("model.json", lambda data: data.replace(b'"DIST"', b'"FUTURE"'), "FUTURE needs a newer"),
        ("pairs/left.npy", lambda data: data[:128] + bytes(len(data) - 128), "damaged"),
        ("pairs/value.npy", lambda data: pickled_array(), "damaged"),
    ],
)
def test_a_bad_model_file_is_refused(tmp_path, member, change, message):
    source = zipfile.ZipFile(ROOT / "coref_core/models/general-light.model")
    with zipfile.ZipFile(path := tmp_path / "bad.model", "w") as archive:
        for name in source.namelist():
            archive.writestr(
                name, change(source.read(name)) if name == member else source.read(name)
            )
    with pytest.raises(CorefError, match=message):
        load_model(str(path))


def pickled_array():
    np.save(buffer := io.BytesIO(), np.array([print], dtype=object))
    return buffer.getvalue()
