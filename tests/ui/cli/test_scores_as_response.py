"""A file of pair scores without entities, given as a response."""

import json
from pathlib import Path

import pytest

from coref_core import analyse, read, score

TEXT = {"doc_key": "d", "sentences": [["Mr.", "Ray", "met", "Ann", ".", "She", "paid", "it"]]}
SPANS = RAY, ANN, SHE, IT = [[0, 1], [3, 3], [5, 5], [7, 7]]
RESPONSES = {
    # "She" takes only its best antecedent, though the rule `gender` would forbid it.
    "ranking": (
        {"candidate_mentions": SPANS, "scores": [[0, 2, 3.0], [1, 2, 2.0], [1, 3, -1.0]]},
        [[RAY, SHE]],
    ),
    "probability": (
        {"mentions": SPANS, "scores": [[0, 2, 0.8], [1, 3, 0.2]]},
        [[RAY, SHE], [ANN], [IT]],
    ),
}


@pytest.mark.parametrize("kind", RESPONSES)
def test_scores_are_decoded_as_their_model_would(corefscope, no_parser, kind):
    scores, entities = RESPONSES[kind]
    Path("scores.jsonl").write_text(json.dumps(TEXT | scores | {"score_kind": kind}))
    Path("key.jsonl").write_text(json.dumps(TEXT | {"clusters": entities}))
    _, out, err = corefscope("score key.jsonl scores.jsonl --json")
    assert json.loads(out)["metrics"]["conll"]["f1"] == 1
    assert "were decoded" in err
    assert json.loads(corefscope("errors key.jsonl scores.jsonl --json")[1])["conll"] == 1
    key, response = read("key.jsonl"), read("scores.jsonl")
    assert score(key, response).conll == score(key[0], response[0]).conll == 1
    assert "were decoded" in score(key, response).warnings[0]
    assert analyse(key, response).errors.empty


def test_a_responses_own_entities_are_not_decoded_again(corefscope, no_parser):
    record = TEXT | RESPONSES["probability"][0] | {"clusters": [[ANN, SHE]]}
    Path("both.jsonl").write_text(json.dumps(record))
    scores = score(read("both.jsonl"), read("both.jsonl"))
    assert (scores.conll, scores.warnings) == (1, ())
