"""What `resolve` takes and gives in Python, and the spaCy component."""

import doctest
import gc
import pickle
import re
import subprocess
import sys
import weakref
from dataclasses import replace
from pathlib import Path

import pytest
import spacy

from coref_core import CorefError, Partition, resolve
from coref_core.explain.result import result_of
from harness.helpers import CAR, from_json, run

ROOT = Path(__file__).parents[3]
TEXT = "Maria Lopez runs a bakery.\n\nShe opened it in May, and she likes it."
LIGHT = "general-light"


def car(**arguments):
    return resolve(from_json(CAR), rules="none", **arguments)


def test_the_tables_need_no_parser(no_parser):
    result = car(cannot_link=[("A man", "him")])
    mentions = result.mention_table()
    text = result.document.text
    assert [text[row.start : row.end] for row in mentions.itertuples()] == ["A man", "him", "his"]
    assert mentions["entity"].tolist() == [1, 2, 1]
    assert mentions["entity_name"].tolist() == ["a man", "him", "a man"]
    assert result.entity_table()["texts"].tolist() == result.entities
    columns = ["antecedent_text", "anaphor_text", "score", "state", "same_entity"]
    assert result.pair_table()[columns].to_numpy().tolist() == [
        ["A man", "his", 0.81, "kept", True],
        ["him", "his", 0.64, "cut", False],
    ]


def test_an_empty_text_gives_empty_tables_with_the_same_columns():
    empty, full = resolve("", model=LIGHT), car()
    for name in ("mention_table", "entity_table", "pair_table"):
        table = getattr(empty, name)()
        assert (len(table), list(table)) == (0, list(getattr(full, name)()))


def test_why_takes_a_mention_in_any_form():
    result = car(cannot_link=[("A man", "him")])
    said = result.why("him", "his")
    assert "different entities" in said
    assert "Your correction" in said
    him = result.document.mentions[1]
    offsets = tuple(result.mention_table()[["start", "end"]].iloc[1])
    assert {result.why(form, "his") for form in (him, him.id, ("him", 1), offsets)} == {said}


@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        (("it", "She"), r"2 mentions are “it”: “it” at \(39, 41\)"),
        ((("it", 3), "She"), "“it” 2 times, so there is no occurrence 3"),
        (("Lop", "She"), "does not have the words “Lop”"),
        (("runs a", "She"), "No mention is “runs a”. These overlap it: .*“a bakery”"),
        (("She", (28, 31)), "both are “She”"),
        ((7, "She"), "7 names no mention"),
        ("She", "A pair is two mentions"),
    ],
)
def test_a_pair_that_points_nowhere_is_explained(pair, cause):
    with pytest.raises(CorefError, match=f"must_link: .*{cause}"):
        resolve(TEXT, model=LIGHT, must_link=[pair])


def test_constraints_change_the_entities_of_a_string():
    def together(a, b, **constraints):
        entities = resolve(TEXT, model=LIGHT, **constraints).entities
        return any({a, b} <= set(entity) for entity in entities)

    assert together("Maria Lopez", "She")
    assert not together("Maria Lopez", "She", cannot_link=[("Maria Lopez", "She")])
    assert not together("Maria Lopez", "it")
    assert together("Maria Lopez", "it", must_link=[("Maria Lopez", ("it", 2))])


def test_constraints_that_cannot_hold_are_not_dropped_in_silence():
    with pytest.raises(CorefError, match="contradict each other"):
        car(must_link=[("him", "his")], cannot_link=[("his", "him")])
    assert "closure ignores" in car(solver="closure", cannot_link=[("him", "his")]).warnings[0]


def test_arguments_override_the_settings_file(tmp_path):
    (config := tmp_path / "c.toml").write_text(
        "solver = 'closure'\nrules = 'none'\n[options]\nthreshold = 0.9"
    )
    result = resolve(from_json(CAR), config=config)
    assert (len(result.entities), result.status) == (3, "done")
    result = resolve(from_json(CAR), config=config, solver="ilp", options={"threshold": 0.5})
    assert (len(result.entities), result.status) == (1, "optimal")
    with pytest.raises(CorefError, match="nowhere"):
        resolve(TEXT, config=tmp_path / "nowhere.toml")


def test_results_do_not_hold_their_runs_and_still_explain_after_pickling():
    first = resolve(TEXT, model=LIGHT, cannot_link=[("Maria Lopez", "She")])
    said, parse = first.why("Maria Lopez", "She"), weakref.ref(first._run().analysed.parse)
    later = car()
    gc.collect()
    assert parse() is None
    again = pickle.loads(pickle.dumps(first))
    assert again == first
    assert again.why("Maria Lopez", "She") == said
    latest = weakref.ref(later._run())
    del later
    gc.collect()
    assert latest() is None


def test_a_result_is_never_explained_by_a_run_that_ended_otherwise():
    result = car()
    parted = Partition(tuple((own.id,) for own in result.document.mentions))
    with pytest.raises(CorefError, match="other entities"):
        replace(result, document=replace(result.document, partition=parted)).why("him", "his")
    with pytest.raises(CorefError, match="Only a result that `resolve` returned"):
        result_of(run(from_json(CAR), rules="none")).pair_table()


@pytest.mark.slow
def test_spacy_finds_the_component_without_an_import(tmp_path):
    code = f"""
import sys, spacy
nlp = spacy.blank("en")
assert "coref_core.api" not in sys.modules
nlp.add_pipe("corefscope")
nlp.to_disk("saved")
doc = spacy.load("saved")({TEXT!r})
print({{name: [span.text for span in spans] for name, spans in doc.spans.items()}})
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path)
    clusters = [["Maria Lopez", "She", "she"], ["a bakery", "it", "it"]]
    assert printed == f"{ {f'coref_clusters_{n}': own for n, own in enumerate(clusters, 1)} }\n"


def test_the_component_leaves_out_singletons_and_earlier_clusters():
    nlp = spacy.blank("en")
    component = nlp.add_pipe("corefscope", config={"model": "fiction-light"})
    doc = nlp.make_doc("A sailor slept. Mary came, and she sat down.")
    doc.spans["coref_clusters_2"] = doc.spans["mine"] = [doc[:1]]
    found = {name: [span.text for span in spans] for name, spans in component(doc).spans.items()}
    assert found == {"mine": ["A"], "coref_clusters_1": ["Mary", "she"]}
    with pytest.raises(CorefError, match="no solver 'best'"):
        spacy.blank("en").add_pipe("corefscope", config={"solver": "best"})


def test_a_doc_without_sentences_is_split_as_a_text_is():
    starts = resolve(spacy.blank("en")(TEXT), model=LIGHT).document.sentence_starts
    assert starts == (0, 6)


def test_the_guides_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "python.md", None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, tried = doctest.DocTestRunner(optionflags=flags).run(examples)
    assert (failed, tried > 10) == (0, True)
