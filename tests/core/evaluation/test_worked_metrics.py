"""Every metric against small cases that are worked out from its definition. No corpus is needed."""

import pytest

from coref_core import read, score
from harness.helpers import from_json


def partition(name, entities):
    """Mentions are one token each, and are numbered from 1."""
    clusters = [[[m - 1, m - 1] for m in entity] for entity in entities]
    return from_json({"doc_key": name, "sentences": [list("abcdefghi")], "clusters": clusters})


# Each case has a key, a response, and each metric's recall and precision.
CASES = {
    "a split, a merge, a missed mention and two spurious ones": (
        [[1, 2, 3, 4], [5, 6], [7]],
        [[1, 2], [3, 4, 5], [6, 8, 9]],
        {
            "mentions": (6 / 7, 6 / 8),
            # An entity's size less its parts on the other side, over its size less 1.
            "muc": ((2 + 0) / (3 + 1), (1 + 1 + 0) / (1 + 2 + 2)),
            # The squares of an entity's overlaps, over its size.
            "b3": ((8 / 4 + 2 / 2 + 0) / 7, (4 / 2 + 5 / 3 + 1 / 3) / 8),
            # The best map pairs 1234 with 12, and 56 with 345.
            "ceaf_m": ((2 + 1) / 7, (2 + 1) / 8),
            "ceaf_e": ((4 / 6 + 2 / 5) / 3, (4 / 6 + 2 / 5) / 3),
            # An entity's size, times the share of its links that the other side has.
            "lea": (4 * 2 / 6 / 7, (2 * 1 + 3 * 1 / 3) / 8),
            # Of 7 and 7 links, 2 are shared; of 14 and 21 non-links, 6.
            "blanc": ((2 / 7 + 6 / 14) / 2, (2 / 7 + 6 / 21) / 2),
        },
    ),
    "the best map leaves out the largest overlap": (
        [[1, 2, 3, 4, 5], [6, 7]],
        [[1, 2, 3, 6, 7], [4, 5]],
        {
            "mentions": (1, 1),
            "muc": ((3 + 1) / (4 + 1),) * 2,
            "b3": ((13 / 5 + 4 / 2) / 7,) * 2,
            "ceaf_m": ((2 + 2) / 7,) * 2,
            "ceaf_e": ((4 / 7 + 4 / 7) / 2,) * 2,
            "lea": ((5 * 4 / 10 + 2 * 1) / 7,) * 2,
            "blanc": ((5 / 11 + 4 / 10) / 2,) * 2,
        },
    ),
    "one singleton is found and one is swallowed": (
        [[1], [2], [3, 4]],
        [[1], [2, 3, 4]],
        {
            "mentions": (1, 1),
            "muc": (1 / 1, 1 / 2),
            "b3": (1, (1 + 5 / 3) / 4),
            "ceaf_m": (3 / 4, 3 / 4),
            "ceaf_e": ((1 + 4 / 5) / 3, (1 + 4 / 5) / 2),
            "lea": ((1 + 0 + 2) / 4, (1 + 3 * 1 / 3) / 4),
            "blanc": ((1 / 1 + 3 / 5) / 2, (1 / 3 + 3 / 3) / 2),
        },
    ),
}


def scored(*names):
    keys, responses = ([partition(name, CASES[name][side]) for name in names] for side in (0, 1))
    return score(keys, responses).metrics


@pytest.mark.parametrize("name", CASES)
def test_recall_precision_and_f1(name):
    metrics = scored(name)
    assert metrics.keys() == CASES[name][2].keys()
    for metric, (recall, precision) in CASES[name][2].items():
        found = metrics[metric]
        assert (found.recall, found.precision) == pytest.approx((recall, precision)), metric
        if metric != "blanc":
            assert found.f1 == pytest.approx(2 * recall * precision / (recall + precision)), metric


def test_blancs_f1_is_the_mean_of_that_for_links_and_that_for_non_links():
    metrics = scored("one singleton is found and one is swallowed")
    assert metrics["blanc"].f1 == pytest.approx((2 * 1 / (1 + 3) + 2 * 3 / (5 + 3)) / 2)


def test_a_corpus_adds_counts_and_does_not_average_documents():
    first, _, third = CASES
    metrics = scored(first, third)
    assert (metrics["muc"].recall, metrics["muc"].precision) == pytest.approx((3 / 5, 3 / 7))
    assert metrics["b3"].recall == pytest.approx((3 + 4) / (7 + 4))
    assert metrics["ceaf_e"].precision == pytest.approx((16 / 15 + 9 / 5) / (3 + 2))


def with_mention(folder, first, last, head):
    """A mention in "the old baker herself smiled", counted from 1, that corefers with "herself"."""
    marks = {4: "(e1--1)"}
    opening = f"(e1--{head - first + 1}"
    marks |= {first: f"{opening})"} if first == last else {first: opening, last: "e1)"}
    lines = ["# newdoc id = baker", "# global.Entity = eid-etype-head-other", "# sent_id = 1"]
    for place, word in enumerate(["the", "old", "baker", "herself", "smiled"], 1):
        misc = f"Entity={marks[place]}" if place in marks else "_"
        lines.append("\t".join([str(place), word, *"____", "0", "dep", "_", misc]))
    file = folder / f"{first}-{last}-{head}.conllu"
    file.write_text("\n".join(lines) + "\n\n")
    return read(file)


@pytest.mark.parametrize(
    ("key", "response", "matching"),
    [
        ((1, 3, 3), (1, 3, 3), {"exact", "head", "partial"}),
        ((1, 3, 3), (2, 3, 3), {"head", "partial"}),
        ((1, 3, 3), (2, 3, 2), {"partial"}),  # Inside the key's mention, and holds its head.
        ((2, 3, 3), (1, 3, 3), {"head"}),  # Reaches beyond the key's mention.
        ((1, 3, 3), (1, 2, 2), set()),
    ],
)
def test_which_mentions_match(tmp_path, key, response, matching):
    sides = with_mention(tmp_path, *key), with_mention(tmp_path, *response)
    for match in ("exact", "head", "partial"):
        assert score(*sides, match=match).metrics["muc"].f1 == (match in matching), match
