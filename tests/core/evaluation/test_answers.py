"""Language models' answers: their notations, their wrappers and their faults."""

import io
import json
import random
import re
from collections import Counter

import pytest

from coref_core import CorefError, Document, analyse, read, score
from coref_core.data.display import nested_runs

MARKED = (
    "[The keeper](1) lit [the lamp](2) at dusk [sic]. [She](1) didn't trust [it](2).\n\n"
    "[She](1) wrote to [[her](1) brother](3) in Oban. [He](3) sent [her](1) [a new brass wick](4), "
    "and [it](4) burned well. The winter was long."
)
LISTS = [
    ["The keeper", "She", "She", "her", "her"],
    ["the lamp", "it"],
    ["her brother", "He"],
    ["a new brass wick", "it"],
]


def key_of(marked, id="keeper"):
    text, opened, entities = "", [], {}
    for piece in re.split(r"(\[sic\]|\[|\]\(\d+\))", marked):
        if piece == "[":
            opened.append(len(text))
        elif piece.startswith("]("):
            entities.setdefault(piece, []).append((opened.pop(), len(text)))
        else:
            text += piece
    return Document.from_text(text, entities.values(), id=id)


KEY = key_of(MARKED)


def written(opening, closing, key=KEY):
    parts, entities = [], []
    for run in nested_runs(key, key.mentions, 0, len(key.tokens)):
        if isinstance(run, int):
            entities.append(key.partition.entity_of[key.mentions[run].id] + 1)
            parts.append(opening.replace("N", str(entities[-1])))
        else:
            parts.append(closing.replace("N", str(entities.pop())) if run is None else run)
    return "".join(parts)


TAGGED = written("<eN>", "</eN>")


def found(answer, key=KEY):
    """The score, the kinds of coreference error, and the faults by kind."""
    tables = analyse(key, answer, syntax="file")
    return tables.systems["conll"][0], list(tables.errors["kind"]), Counter(tables.faults["kind"])


@pytest.mark.parametrize(
    "marks",
    [
        *(("[", c) for c in ("](#cluster_N)", "]_N", "]_{N}", "]\\_N", "]<sub>N</sub>", "]N")),
        *(("[", c) for c in ("][N]", " | N]", "|eN]", "] (EN)", "](#Person N)", "]{N}")),
        ("**[", "](N)**"),
        ("[N: ", "]"),
        ("<eN>", "</eN>"),
        ("<entity_N>", "</entity_N>"),
        ("<m cluster='N' id='x'>", "</m>"),
        ("<COREF ID=N>", "</COREF>"),
    ],
)
def test_each_notation_is_read(marks):
    assert found(written(*marks)) == (1, [], {})


@pytest.mark.parametrize(
    "answer",
    [
        f"The annotated text: {TAGGED}",
        f"The keeper is entity 1, as you asked.\n\n{TAGGED}\n\nThe text has 4 entities.",
        f"Original:\n{KEY.text}\n\nAnnotated:\n{TAGGED}",
        f"<think>Is it <e9>dusk</e9>?</think>{TAGGED}",
        f"Like `<e1>this</e1>`:\n```xml\n{TAGGED}",
        TAGGED.replace("'", "’").replace(". ", ".\r\n"),
        TAGGED.replace(".", " .").replace(",", " ,").replace("\n\n", "\n"),
        f"```json\n{json.dumps({'annotated_text': TAGGED})}\n```",
        json.dumps({"prompt": "Mark <e1>Bo</e1>", "completion": f"```\n{TAGGED}\n```"}),
        json.dumps(
            [{"role": "assistant", "content": TAGGED}, {"role": "user", "content": "[a](1)"}]
        ),
        json.dumps({"output": [{"content": [{"type": "output_text", "text": TAGGED}]}]}),
        json.dumps({"candidates": [{"content": {"parts": [{"text": TAGGED}]}}]}),
    ],
)
def test_what_surrounds_an_answer_is_no_fault(answer):
    assert found(answer) == (1, [], {})


@pytest.mark.parametrize(
    "answer",
    [
        json.dumps(LISTS),
        f"Here you are: {json.dumps({'clusters': LISTS})} Anything else?",
        json.dumps({entity[0]: entity for entity in LISTS}),
        json.dumps([{"id": 1, "mentions": [{"text": s} for s in entity]} for entity in LISTS]),
        json.dumps([{"text": s, "cluster": n} for n, entity in enumerate(LISTS) for s in entity]),
        json.dumps({"id": "keeper", "output": f"```json\n{json.dumps(LISTS[::-1])}\n```"}),
        json.dumps(LISTS).replace('"He"', '"he (the brother)"'),
        json.dumps(LISTS).replace('"He"', '"He."'),
        "\n".join(f"- **Cluster {n}**: {', '.join(entity)}" for n, entity in enumerate(LISTS)),
    ],
)
def test_strings_are_placed_by_order_and_the_guesses_counted(answer):
    assert found(answer) == (1, [], {"guessed": 6})


def test_entities_give_way_to_each_other_and_context_settles_a_string():
    key = key_of(
        "[Ann](1) met [Bea](2) and [she](2) sat. [Bea](2) rose, so [she](1) left. [Ann](1)!"
    )
    assert found('[["Ann", "she", "Ann"], ["Bea", "she", "Bea"]]', key)[0] == 1
    key = key_of("[Ann](1) met Bea and she sat, so [she](1) left.")
    assert found('[["Ann", "she"]]', key)[0] < 1
    for hint in {"context": "so she left"}, {"occurrence": 2}, {"start": 28}:
        assert found(json.dumps([["Ann", {"text": "she", **hint}]]), key) == (1, [], {})


@pytest.mark.parametrize(
    ("answer", "is_whole", "faults"),
    [
        (MARKED.replace("[She](1) didn't trust [it](2).", ""), False, {"dropped": 1}),
        (MARKED.partition(" in Oban")[0], False, {"dropped": 1}),
        (MARKED.replace("[the lamp]", "[lamp]"), False, {"dropped": 1}),
        (MARKED.replace("a new brass", "one shiny"), True, {"reworded": 1}),
        (
            MARKED.replace("Oban", "Oban by [the ferry](7)"),
            True,
            {"invented": 1, "invented_mention": 1},
        ),
        (MARKED + " And so it went on.", True, {"invented": 1}),
        (MARKED.replace("lamp](2)", "lamp"), False, {"unbalanced": 1}),
        (MARKED.replace("[a new", "a new"), False, {"unbalanced": 1}),
        (MARKED.replace("[He](3)", "[He]"), False, {"unbalanced": 2}),
        (TAGGED.replace("lamp</e2>", "lamp"), False, {"unbalanced": 1}),
        (TAGGED.replace("wick</e4>", "wick</e5>"), False, {"unbalanced": 2}),
        (json.dumps([*LISTS, ["the gull"]]), True, {"invented_mention": 1}),
        (json.dumps(LISTS).replace('"He"', '"He", "He"'), True, {"invented_mention": 1}),
        (json.dumps(LISTS).replace("brass", "copper"), True, {"reworded": 1}),
        (json.dumps(LISTS)[:-3], True, {"unbalanced": 1}),
        (repr(LISTS)[:-3], True, {"unbalanced": 1}),
    ],
)
def test_a_fault_is_counted_and_is_no_coreference_error(answer, is_whole, faults):
    conll, errors, counted = found(answer)
    del counted["guessed"]
    assert (conll == 1, errors, counted) == (is_whole, [], faults)
    assert score(KEY, answer).warnings


def test_a_phrase_that_a_dropped_passage_repeats_is_not_taken_for_it():
    dropped = "Nobody in [the village](2) had seen [the old mill by the ford](1) turn for years. "
    rest = "Then [the old mill by the ford](1) burned, and [its](1) wheel fell into the river."
    key = key_of(f"It was a dry year. {dropped}{rest}")
    assert found(f"It was a dry year. {rest}", key)[1:] == ([], {"dropped": 1})


def test_a_real_error_beside_a_fault_is_still_found():
    answer = MARKED.replace("[He](3)", "[He](1)").partition(", and")[0]
    assert found(answer)[1:] == (["conflated", "divided"], {"dropped": 1})


def test_a_batch_finds_its_texts_without_names_and_survives_a_refusal():
    others = ["[Bo](1) lost [his](1) hat in a storm at sea.", "[Cy](1) sold [her](1) old red van."]
    keys = [KEY, *(key_of(marked, marked[1:3]) for marked in others)]
    records = [
        {"custom_id": "request-1", "output": others[0].replace("sea", "night")},
        {"custom_id": "Cy", "output": "I cannot help with that."},
        {"custom_id": "request-3", "output": json.dumps(LISTS)},
    ]
    tables = analyse(keys, "\n".join(map(json.dumps, records)), syntax="file")
    assert list(tables.documents["conll"]) == [1, 1, 0] and tables.errors.empty
    assert list(tables.faults.query("kind == 'dropped'")["document"]) == ["Cy"]
    lines = "\n".join(written("<eN>", "</eN>", key) for key in keys[1:])
    assert score(keys[1:], lines).conll == 1


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("out.conllu", "has no mentions. Expected marks"),
        ("", "has no mentions"),
        ("[I](1) am sorry, but [I](1) cannot do so", "must annotate the same text"),
        ('[["Bo", "him"]]', "only 0 of the answer's 2 strings"),
        (7, "not int"),
        ([None], "not NoneType"),
    ],
)
def test_what_is_no_answer_to_the_text_is_refused(answer, message):
    with pytest.raises(CorefError, match=message):
        score(KEY, answer)


def test_damage_anywhere_gives_a_score_or_a_clear_error():
    dice = random.Random(1)
    for answer in [MARKED, TAGGED, json.dumps({"id": 1, "clusters": LISTS})] * 100:
        for _ in range(3):
            at = dice.randrange(len(answer))
            inserted = dice.choice(["", *'[]{}"<>|\n', "```", "</e1>", "](2)", "|[e1", "\\ud800"])
            answer = answer[:at] + inserted + answer[at + dice.choice([0, 1, 9]) :]
        try:
            assert 0 <= found(answer)[0] <= 1
        except CorefError as error:
            assert str(error).endswith(".")


def test_real_documents_are_read_whole(shared_data):
    keys = read(sorted((shared_data / "gum" / "dev").glob("*.conllu"))[0])
    assert score(keys, [written("[", "](#cluster_N)", key) for key in keys]).conll == 1
    for file in sorted((shared_data / "answers").glob("[01]*")):
        assert score(read(file.with_name("key.conllu")), file.read_text()).conll == 1


def test_a_notebooks_values_are_taken_and_drawn():
    scores = score(KEY, {"tags": TAGGED, "key": [KEY], "file": read(io.StringIO(MARKED))})
    assert {name: result.conll for name, result in scores.items()} == dict.fromkeys(scores, 1)
    assert "100.00" in scores["key"]._repr_html_()
    assert "dropped" in analyse(KEY, {"<b>": MARKED[:90]}, syntax="file")._repr_html_()
    document = Document.from_text("Ann: <i> am\nBo: So you are\nAnn: Yes", [[(0, 3), (19, 22)]])
    assert document.entities == [["Ann", "you"]] and document.tokens[-1].speaker == "Ann"
    assert "<i>" not in document._repr_html_() and "you<sub>1" in document._repr_html_()
    assert read(io.BytesIO("Zoë left.".encode()))[0].words[0] == "Zoë"
    for entities in [[(0, 99)]], [(0, 3)], [[(3, 4)]], [["ab"]]:
        with pytest.raises(CorefError, match="entit"):
            Document.from_text("Ann left.", entities)
    with pytest.raises(CorefError, match="a path or an open file"):
        read(None)


@pytest.mark.parametrize(
    "answer",
    [
        "Cluster 1:\n- Ann Lee\n- She\n\nCluster 2:\n- Bo\n- him",
        "- Cluster 1: Ann Lee, She\n- Cluster 2: Bo, him",
        "1. Ann Lee: She\n2. Bo: him",
        "The entities:\n- Ann Lee: She\n- Bo: Bo, him",
        '**Ann Lee:** "She"\n**Bo**: him',
        "| Cluster | Mentions |\n|---|:--|\n| 1 | Ann Lee, She |\n| **2** | Bo<br>him |",
        "Sure:\n\n| Entity | Mentions | Note |\n|-|-|-|\n| Ann Lee | She | a, b |\n| Bo | him | |",
        "| Mention | Entity |\n|-|-|\n| Ann Lee | e1 |\n| Bo | e2 |\n| She | e1 |\n| him | e2 |",
        "[['Ann Lee', 'She'],\n ['Bo', 'him']]",
        "```python\n[{'mentions': ['Ann Lee', 'She']}, {'mentions': ['Bo', 'him']}]\n```",
    ],
)
def test_lists_in_lines_tables_or_single_quotes_are_read_without_a_fault(answer):
    key = Document.from_text(
        "Ann Lee met Bo. She liked him.", [[(0, 7), (16, 19)], [(12, 14), (26, 29)]]
    )
    scores = score(key, answer)
    assert (scores.conll, scores.warnings) == (1, ())
