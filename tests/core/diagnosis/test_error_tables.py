"""Errors as data: `analyse`, queries, several systems, and a response's own scores."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_core import CorefError, analyse, read, score, write
from coref_core.diagnosis.describe import describers
from coref_core.diagnosis.experiments import Experiment
from coref_core.diagnosis.query import TAGS, Explorer, Query
from coref_core.diagnosis.rows import RowMaker
from coref_core.diagnosis.study import examine
from coref_core.diagnosis.systems import Systems
from coref_core.diagnosis.tables import frame_as_csv, table_of
from coref_core.formats import from_bytes
from coref_core.pipeline.settings import Settings
from coref_core.support.job import Job
from coref_core.workspace import Workspace
from coref_core.workspace.analyses import Tagging
from coref_ui.render.analysis import ErrorReport
from harness.dumps import DUMP
from harness.helpers import from_json, marked

KEY = '[Ann|a] met [Bob|b]. It rained. It poured. "[I|a] like [you|b]," [she|a] said to [a dog|d].'
WRONG = KEY.replace("[you|b]", "[you|a]").replace("[a dog|d]", "a [dog|d]")
WORDS = ["Ann", "saw", "her", ".", "He", "left", "it", "and", "the", "dog", "."]
SPANS = [[0, 0], [2, 2], [4, 4], [6, 6], [8, 9], [9, 9]]


def labelled(labels, name="d", **more):
    groups = {
        own: [s for s, label in zip(SPANS, labels, strict=True) if label == own]
        for own in labels
        if own
    }
    return from_json(
        {
            "doc_key": name,
            "sentences": [WORDS[:4], WORDS[4:]],
            "clusters": [*groups.values()],
            **more,
        }
    )


def systems_of(keys, *responses, singletons="keep"):
    described = describers(keys, "file", Job())[0]
    studies = {
        f"s{n}": examine(keys, own, described, singletons=singletons)
        for n, own in enumerate(responses)
    }
    return Systems(studies, ["all"] * len(keys))


LABELS = st.lists(st.integers(0, 3), min_size=len(SPANS), max_size=len(SPANS))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(LABELS, LABELS, st.sampled_from(["keep", "drop"]))
def test_the_rows_add_up_to_the_pages_counts(gold, system, singletons):
    key, response = labelled(gold), labelled(system)
    found = analyse(key, response, singletons=singletons, syntax="file")
    (study,) = systems_of([key], [response], singletons=singletons).studies.values()
    page = ErrorReport({}, study, None, [])
    kinds = {row[0].value.replace(" ", "_"): row[1].value for row in page.kinds.cells}
    assert found.errors["kind"].value_counts().to_dict() == {k: n for k, n in kinds.items() if n}
    assert found.documents.loc[0, list(kinds)].to_dict() == kinds
    missed, in_key, wrong, in_response = (
        sum(row[at].value for row in page.links["distance"].cells) for at in range(1, 5)
    )
    links = found.links["kind"].tolist()
    assert list(map(links.count, ("missed", "found", "wrong", "right"))) == [
        *(missed, in_key - missed, wrong, in_response - wrong)
    ]
    mentions, counted = found.mentions, found.documents.loc[0]
    assert mentions["key_entity"].count() == counted["key_mentions"]
    assert mentions["response_entity"].count() == counted["response_mentions"]
    recall = (mentions["kind"] == "matched").sum() / max(counted["key_mentions"], 1)
    assert recall == pytest.approx(study.scores.metrics["mentions"].recall)


def test_a_row_says_what_where_and_how_far():
    key = marked(KEY, "GUM_news_dog")
    conflated, *_, span = analyse(key, marked(WRONG, "GUM_news_dog")).errors.to_dict("records")
    wanted = {"kind": "conflated", "text": "you", "other_text": "Ann", "distance": 3}
    wanted |= {"type": "pronoun", "other_type": "name", "voice": "speech", "genre": "news"}
    assert wanted.items() <= conflated.items()
    assert key.text[conflated["start"] : conflated["end"]] == "you"
    assert (span["text"], span["other_text"], span["voice"]) == ("a dog", "dog", "narration")


def test_a_files_attributes_are_columns(shared_data):
    (key,) = read(
        shared_data
        / "formats"
        / "gum"
        / next(p.name for p in (shared_data / "formats" / "gum").glob("*.conllu"))
    )
    found = analyse(key, key)
    assert (len(found.errors), "distance" in found.errors) == (0, True)
    assert {"person", "place"} <= set(found.mentions["file_etype"])


def test_systems_are_tested_against_the_first_and_share_errors():
    gold, a, b = [1, 1, 2, 3, 3, 0], [1, 2, 2, 3, 3, 0], [1, 2, 2, 3, 4, 0]
    keys, *sides = ([labelled(own, f"d{n}") for n in range(7)] for own in (gold, a, b, a))
    found = analyse(keys, dict(zip("abc", sides, strict=True)), syntax="file")
    table = found.systems.set_index("system")
    assert table["conll"].tolist() == [score(keys, own).conll for own in sides]
    assert table.loc["b", ["p", "p_holm"]].tolist() == [2 / 2**7, 4 / 2**7]
    assert table["errors_of_its_own"].tolist() == [0, 7, 0]
    assert found.errors.query("system == 'b'")["systems"].value_counts().to_dict() == {3: 14, 1: 7}


def test_each_data_set_counts_alike_in_the_macro_average(tmp_path):
    gold, wrong = [1, 1, 2, 3, 3, 0], [1, 2, 2, 3, 4, 0]
    write([labelled(gold, name) for name in "abc"], tmp_path / "large.jsonl")
    write(labelled(gold, "d"), tmp_path / "small.jsonl")
    response = [*(labelled(gold, name) for name in "abc"), labelled(wrong, "d")]
    found = analyse(read(tmp_path), response, syntax="file")
    small = score(labelled(gold), labelled(wrong)).conll
    assert found.documents["dataset"].tolist() == ["large", "large", "large", "small"]
    assert found.systems.loc[0, "macro_average"] == pytest.approx((1 + small) / 2)


def test_a_response_with_scores_is_blamed_and_solved_again():
    key = labelled([1, 1, 2, 3, 3, 0])
    scores = [[0, 1, 0.4], [1, 2, 0.9], [3, 4, 0.8]]
    response = labelled([1, 2, 2, 3, 4, 0], mentions=SPANS[:5], scores=scores)
    errors = analyse(key, response, syntax="file").errors
    blamed = {(row.kind, row.text): row.blame for row in errors.itertuples()}
    assert blamed == {
        ("divided", "her"): "scores",
        ("conflated", "He"): "scores",
        ("divided", "it"): "solver",
    }
    rules = Settings().updated(mentions="given", rules="gender")
    experiment, described = (
        Experiment([key], rules, inputs=[response]),
        describers([key], "file", Job())[0],
    )
    low, high = experiment.sweep([0.3, 0.5], described, Job()).values()
    assert low.scores.conll == 1 > high.scores.conll
    (account,) = experiment.ledger(described, Job())
    assert [e.case.text(e.error.focus) for e in account.repaired] == ["He"]
    assert list(experiment.with_gold_stages(Job())) == ["scores", "pruning", "rules", "solver"]


def test_filters_combine_and_a_larger_sample_holds_a_smaller():
    keys, responses = ([marked(own, f"d{n}") for n in range(30)] for own in (KEY, WRONG))
    explorer = Explorer(table_of(RowMaker(systems_of(keys, responses)), "links"))

    def found(taggings=None, **query):
        return explorer.rows(Query(**query), taggings or {}).tolist()

    wrong = found(values={"kind": ["wrong"], "head": ["you"]})
    assert (len(wrong), found(values={"kind": ["wrong"]}, ranges={"distance": (1, None)})) == (
        30,
        [],
    )
    assert len(found(search="  IT  poured", values={"kind": ["missed"]})) == 30
    assert found(sample=20, seed=3)[:5] == found(sample=5, seed=3) != found(sample=5, seed=4)
    first, second = explorer.frame["id"].iloc[wrong[:2]]
    taggings = {first: Tagging(("=a", "b"), "odd one"), second: Tagging(("b",))}
    assert found(taggings, search="odd") == found(taggings, values={TAGS: ["=a"]}) == wrong[:1]
    groups = explorer.groups(rows := explorer.rows(Query({"kind": ["wrong"]}), {}), TAGS, taggings)
    assert {tag: len(own) for tag, own in groups.items()} == {"": 28, "b": 2, "=a": 1}
    content = frame_as_csv(explorer.with_tags(rows, taggings))
    assert content.startswith(b"\xef\xbb\xbfsystem,") and b"'=a; b,odd one" in content
    assert b"<NA>" not in content
    done, *left = found(sample=5, seed=3)
    taggings = {explorer.frame["id"].iloc[done]: Tagging(("a",))}
    assert found(taggings, values={TAGS: [""]}, sample=5, seed=3) == left


def test_a_systems_sample_is_the_same_whatever_other_systems_there_are():
    keys, ours, other = (
        [marked(text, f"d{n}") for n in range(30)] for text in (KEY, WRONG, KEY.replace("|b", "|a"))
    )

    def sample(*responses):
        explorer = Explorer(table_of(RowMaker(systems_of(keys, *responses)), "errors"))
        last = explorer.frame["system"].iloc[-1]
        rows = explorer.rows(Query({"system": [last]}, sample=10, seed=1), {})
        return explorer.frame["id"].iloc[rows].tolist()

    assert len(sample(ours)) == 10
    assert sample(other, ours) == sample(ours)


def test_documents_are_grouped_by_their_rounded_scores():
    explorer = Explorer(table_of(RowMaker(systems_of([marked(KEY)], [marked(WRONG)])), "documents"))
    groups = explorer.groups(explorer.rows(Query(), {}), "conll", {})
    assert list(groups) == [str(round(score([marked(KEY)], [marked(WRONG)]).conll, 2))]


@pytest.mark.parametrize(("key", "message"), [("key.conll", "not str"), ([], "no key document")])
def test_what_is_no_document_is_named(key, message):
    with pytest.raises(CorefError, match=message):
        analyse(key, marked(KEY))


def test_an_analysis_is_in_the_backup_and_is_its_owners_alone(tmp_path):
    workspace = Workspace(tmp_path / "a")
    saved, files = workspace.analyses, [("out.conll", b"x")]
    id = saved.create()
    names = [saved.upload(id, ["out", "out (key)"], own) for own in (files, files, files * 2)]
    saved.choose(id, {"key": "out"})
    saved.choose(id, {"match": "head"})
    saved.note(id, "row", "odd")
    saved.tag(id, "row", [" a  b ", "a b", ""])
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "workspace.sqlite").write_bytes(workspace.backup())
    copy = Workspace(tmp_path / "b").analyses
    assert (names, copy.files(id, "out")) == (["out", "out", "out (key)"], files)
    assert copy.choices(id) == {"key": "out", "match": "head"}
    assert copy.taggings(id) == {"row": Tagging(("a b",), "odd")}
    with pytest.raises(CorefError, match="already"):
        saved.rename(saved.create(), "Untitled")
    with pytest.raises(CorefError, match="deleted"):
        Workspace(tmp_path / "a", owner="visitor").analyses.choices(id)


@pytest.mark.slow
def test_the_example_notebook_runs(monkeypatch):
    path = Path(__file__).parents[3] / "examples" / "error_analysis.ipynb"
    monkeypatch.chdir(path.parent)
    names = {}
    for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert all("<" in names[shown]._repr_html_() for shown in ("found", "gold", "scores"))
    assert list(names["compared"].faults["kind"]) == ["dropped"]
    assert names["table"]["conll"].is_monotonic_decreasing
    (values,) = names["chart"].to_dict()["datasets"].values()
    assert sum(row["errors"] for row in values) == len(names["found"].errors)
    assert (len(names["tagged"]), names["tagged"]["tag"].nunique() > 1) == (20, True)


def test_a_rankers_dump_is_blamed_and_a_rule_gives_its_next_choice():
    content = json.dumps(DUMP).encode()
    (key,), (response,) = (from_bytes(content, "d.jsonl", predicted=own) for own in (False, True))
    errors = analyse(key, response, syntax="file").errors
    assert dict(zip(errors["kind"], errors["blame"], strict=True))["conflated"] == "scores"
    rules = Settings().updated(mentions="given", rules="gender")
    (account,) = Experiment([key], rules, inputs=[response]).ledger(
        describers([key], "file", Job())[0], Job()
    )
    assert account.on.scores.conll == 1 > account.off.scores.conll
