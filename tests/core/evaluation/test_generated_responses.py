"""Scoring a response whose text a language model wrote."""

import random

import pytest

from coref_core import CorefError, read, score
from coref_core.evaluation.alignment import pair_documents
from coref_core.formats import WRITABLE, from_bytes
from harness.specimens import reread

KEY = "Ann|[e1] met her|[e1],[e2 very old aunt|e2] at the door . She|[e2] did n't thank Ann|[e1] ."


def load(text, name="file"):
    return from_bytes(text.encode(), name, None if "\t" in text else "text2text")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("very ", ""),
        ("very", "very very"),
        ("aunt", "auntie"),
        ("old aunt", "Aunt"),
        ("did n't", "didn't"),
        ("Ann|[e1] met", "Here is the answer : Ann|[e1] met"),
        (" Ann|[e1] .", " Ann|[e1] ." + " and so on" * 30),
    ],
)
def test_changed_words_cost_no_mention(old, new):
    assert score(load(KEY), load(KEY.replace(old, new))).conll == 1


def test_an_answer_that_stops_early_loses_only_recall():
    mentions = score(load(KEY), load(KEY.partition(" at")[0])).metrics["mentions"]
    assert (mentions.recall, mentions.precision) == (3 / 5, 1)


def test_a_mention_of_invented_words_is_left_out_with_a_warning():
    scores = score(load(KEY), load(KEY.replace("door", "door with Bo|[e9]")))
    assert scores.conll == 1 and "a mention has no place" in scores.warnings[1]


def test_another_text_is_refused():
    with pytest.raises(CorefError, match="must annotate the same text"):
        score(load(KEY), load("I|[e1] am sorry , but I|[e1] cannot help"))


def test_lines_find_their_documents_when_one_is_missing():
    lines = ["Bo|[e1] lost his|[e1] hat in a storm", KEY, "It|[e1] rained on it|[e1] all day"]
    keys, warnings = load("\n".join(lines)), []
    pairs = pair_documents(keys, load(f"{KEY.partition(' at')[0]}\n{lines[2]}"), warnings)
    assert [len(response.mentions) for _, response in pairs] == [0, 3, 2]


ZERO = """\
# global.Entity = eid-etype-head-other
1~La~_~DET~_~_~2~det~_~Entity=(e1-person-2
2~tía~_~NOUN~_~_~3~nsubj~_~Entity=e1)
3~dijo~_~VERB~_~_~0~root~_~_
3.1~_~_~PRON~_~_~_~_~5:nsubj~Entity=(e1-person-1)
4~que~_~SCONJ~_~_~5~mark~_~_
5~venía~_~VERB~_~_~3~ccomp~_~_

""".replace("~", "\t")


@pytest.mark.parametrize(
    ("response", "match", "found"),
    [
        ("La|[e1 tía|e1] dijo que venía ##|[e1]", "exact", 1),
        ("La|[e1 tía|e1] ##|[e1] dijo que venía", "exact", 0.5),
        ("La tía|[e1] dijo que venía ##|[e1]", "head", 1),
        ("La|[e1] tía dijo que venía ##|[e1]", "head", 0.5),
    ],
)
def test_a_zero_follows_its_parent_and_heads_come_from_the_key(response, match, found):
    mentions = score(load(ZERO), load(response), match=match).metrics["mentions"]
    assert (mentions.recall, mentions.precision) == (found, found)


HEADLESS = (
    ZERO.replace("-head-other", "").replace("person-2", "person").replace("person-1", "person")
)


@pytest.mark.parametrize("key", [ZERO, HEADLESS], ids=["heads", "no heads"])
@pytest.mark.parametrize("format", ["text2text", "jsonl", "csv"])
def test_the_keys_own_spans_match_by_head_whoever_has_heads(key, format):
    response = load("La|[e1 tía|e1] dijo que venía")
    if format != "text2text":
        response = reread(load(ZERO)[0], WRITABLE[format])[0]
    assert score(load(key), response, match="head").metrics["mentions"].precision == 1


def as_answer(key, noise=lambda word: word):
    """The key's mentions as a model would write them. `noise` changes the words without tags."""
    tags = [[] for _ in key.words]
    for mention in sorted(key.mentions, key=lambda mention: -mention.end):
        entity = key.partition.entity_of[mention.id]
        if mention.end - mention.start == 1:
            tags[mention.start].append(f"[e{entity}]")
        else:
            tags[mention.start].append(f"[e{entity}")
            tags[mention.end - 1].insert(0, f"e{entity}]")
    words = zip(key.words, tags, strict=True)
    return load(" ".join(f"{word}|{','.join(tag)}" if tag else noise(word) for word, tag in words))


def test_a_real_document_is_scored_in_full_and_nearly_so_with_many_words_changed(shared_data):
    (key,) = read(sorted((shared_data / "gum" / "dev").glob("*.conllu"))[0])
    assert score(key, as_answer(key), preset="crac").conll == 1
    dice = random.Random(1)
    noisy = as_answer(key, lambda word: dice.choice([word] * 8 + ["", "um"]))
    assert score(key, noisy).conll > 0.98
