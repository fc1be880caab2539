import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from coref_core import CorefError, Mention, read
from coref_core.data.graph import together
from coref_core.explain import why
from coref_core.scorers.model import load_model
from coref_core.scorers.neural import ranker
from coref_core.scorers.neural.second_pass import Draft
from coref_core.scorers.neural.tape import Tape
from coref_core.scorers.pairs import Pairs
from coref_core.training.examples import gold_labels
from harness.helpers import STORY, marked, rerun, run

ROOT = Path(__file__).parents[3]


def test_gradients_match_finite_differences():
    done = run(STORY, mentions="given")
    batch = done.scored.weighing.featurizer.batch(Pairs(done.scored.table, done.graph.pairs))
    weights = {name: array.astype(float) for name, array in done.scored.weighing.rankers[0].items()}
    random = np.random.default_rng(0)
    slope = random.normal(size=(len(batch.i), 1))

    def forward(changes):
        tape = Tape(weights | changes, np.random.default_rng(1))  # The same dropout each time.
        return tape, ranker.ratings(tape, batch)

    tape, output = forward({})
    gradients = tape.gradients(output, slope)
    assert gradients.keys() == weights.keys() - {"pairs_centre"}
    for name, gradient in gradients.items():
        step = 1e-7 * random.normal(size=gradient.shape)
        change = forward({name: weights[name] + step})[1].data - output.data
        assert (change * slope).sum() == pytest.approx((gradient * step).sum(), rel=1e-3), name


def test_a_draft_follows_the_likeliest_entity_not_the_likeliest_mention():
    table = run(marked("[Ann] met [Bob]. [She] waved. [They] ran."), mentions="given").scored.table
    pairs = np.array([[0, 1], [0, 2], [1, 2], [0, 3], [1, 3], [2, 3]])
    draft = Draft(Pairs(table, pairs), np.log([1e-9, 1e9, 1e-9, 3, 4, 2]))
    assert draft.entity.tolist() == [0, 1, 0, 0]
    assert draft.mass[3:] == pytest.approx([0.5, 0.4, 0.5])
    assert draft.best_rival[3:] == pytest.approx([0.4, 0.5, 0.4])
    assert draft.earlier(np.ones(4)).tolist() == [1, 1, 1, 2, 1, 2]


def test_the_first_pass_is_explained_too():
    done = run(STORY, mentions="given")
    ratings = done.scored.weighing.ratings(Pairs(done.scored.table, done.graph.pairs))
    for rating, pair in zip(ratings, done.graph.pairs.tolist(), strict=True):
        terms = why.explain(done, *pair).first_pass
        assert sum(term.amount for term in terms) == pytest.approx(rating, abs=1e-3)
    named = {term.name: term.amount for term in why.explain(done, 0, 2).first_pass}
    assert named["attention"] > 0
    assert why.explain(run(STORY, model="general-light"), 0, 1).first_pass == []


def test_a_pair_that_is_no_candidate_is_explained():
    far = marked(f"[It] rained. {'[A man] saw [a dog]. ' * 20}[The rain] stopped.")
    done = run(far, mentions="given")
    explanation = why.explain(done, 0, done.graph.size - 1)
    assert "The model would give it" in explanation.score[0][0]
    assert explanation.evidence


def test_after_an_edit_only_the_changed_mentions_are_rated_again(monkeypatch):
    first = run(STORY, mentions="given")
    *others, last = STORY.mentions
    edited = replace(STORY, mentions=(*others, Mention(last.id, ((last.start, last.end + 1),))))
    rated, ratings = set(), type(first.scored.weighing).ratings

    def watched(classifier, pairs):
        rated.update(pairs.j.tolist())
        return ratings(classifier, pairs)

    monkeypatch.setattr(type(first.scored.weighing), "ratings", watched)
    rerun(edited, first)
    assert rated == {len(others)}


def test_scores_are_roughly_calibrated(shared_data):
    files = sorted((shared_data / "ontogum/dev").glob("*_news_*"))
    runs = [run(read(path)[0], mentions="given") for path in files]
    scores = np.concatenate([done.graph.scores for done in runs])
    truth = np.concatenate(
        [together(gold_labels(done.source, done.mentions), done.graph.pairs) for done in runs]
    )
    assert truth[scores > 0.8].mean() > 0.8
    assert truth[scores < 0.2].mean() < 0.1


def saved(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("model.json", {"encoder": "future"}, "future needs a newer"),
        ("model.json", {"networks": {"mentions": 0, "antecedents": 4}}, "damaged"),
        ("model.json", {"pairs": {"features": ["DIST"]}}, "damaged"),
        ("entities/out.npy", saved(np.zeros(3)), "damaged"),
        ("entities/out_bias.npy", saved(np.array([np.nan])), "damaged"),
        ("entities/out_bias.npy", saved(np.array([print], dtype=object)), "damaged"),
    ],
    ids=["encoder", "no networks", "features", "shape", "not a number", "pickle"],
)
def test_a_bad_neural_model_is_refused(tmp_path, member, change, message):
    source = zipfile.ZipFile(ROOT / "coref_core/models/general.model")
    if isinstance(change, dict):
        change = json.dumps(json.loads(source.read(member)) | change)
    with zipfile.ZipFile(path := tmp_path / "bad.model", "w") as archive:
        for name in source.namelist():
            archive.writestr(name, change if name == member else source.read(name))
    with pytest.raises(CorefError, match=message):
        load_model(str(path))
