import pytest

from coref_core import Partition, resolve, score
from coref_core.data.display import nested_runs
from coref_core.workspace import Workspace
from coref_ui.paths import SAMPLES
from coref_ui.render.entity_numbers import EntityNumbers
from coref_ui.samples import samples, stored_layer
from coref_ui.views.inspect import text_panel
from coref_ui.views.inspect.view import RunView
from coref_ui.widgets.documents import OpenLayer, edited_layers
from harness.helpers import from_json, marked, run


def view_of(document, **settings):
    return RunView(OpenLayer("test", document, None), run(document, **settings), EntityNumbers())


def test_the_samples_are_marked_and_the_first_has_a_violation_to_repair():
    assert len(samples()) >= 6
    for sample in samples().values():
        assert sample.document.partition
        assert "model-labelled" in (SAMPLES / sample.file).read_text(encoding="utf-8")
    first = next(iter(samples().values()))
    view = view_of(first.document, mentions="given")
    assert len(view.violations) > len(view.remaining) == 0


@pytest.mark.parametrize("name", samples())
def test_a_sample_shows_a_violation_and_ends_right(name):
    key = samples()[name].document
    result = resolve(key, mentions="given")
    assert result.violations_before > result.violations_after == 0
    assert score(key, result.document).conll == pytest.approx(1)


def test_a_sample_offers_no_layer_of_another_text_in_a_file_of_its_name(tmp_path):
    workspace, sample = Workspace(tmp_path), samples()["bridge"]
    reworded = (SAMPLES / sample.file).read_bytes().replace(b"bridge", b"tunnel")
    sources = *workspace.add(sample.file, reworded), stored_layer(workspace, "bridge")
    _, own = (workspace.start_layer(id, workspace.document(id), mode="manual") for id in sources)
    offered = edited_layers(workspace, OpenLayer("bridge", sample.document, sample))
    assert [entry.id for entry in offered] == [own]


def test_the_dialogue_sample_needs_names_and_speakers():
    key = samples()["key"].document
    on, off = (
        score(key, resolve(key, model="general-light", rules=rules).document).conll
        for rules in ("default", "default,names=off,speakers=off")
    )
    assert on > off + 0.1


def test_crossing_mentions_still_nest():
    document = from_json({"sentences": [list("abc")], "mentions": [[0, 1], [1, 2]]})
    runs = [run for run in nested_runs(document, document.mentions, 0, 3) if run != ""]
    assert runs == [0, "a ", 1, "b", None, None, " ", 1, "c", None]


def test_the_text_keeps_its_paragraphs():
    document = marked("[Ann] came. She sat.\n\n[Bob] left.")
    assert [p["runs"] for p in text_panel.paragraphs(document, document.mentions)] == [
        [0, "Ann", None, " came. She sat."],
        [1, "Bob", None, " left."],
    ]


def test_an_entity_keeps_its_number_through_a_merge_and_back():
    numbers = EntityNumbers()
    apart, merged = (
        Partition((tuple("ab"), tuple("cde"), ("f",))),
        Partition((tuple("abcde"), ("f",))),
    )
    first = numbers.of(apart, remember=True)
    assert first == {"a": 2, "b": 2, "c": 1, "d": 1, "e": 1, "f": 0}
    assert numbers.of(merged, remember=True)["a"] == 1
    assert numbers.of(apart, remember=True) == first


def test_entities_that_were_split_apart_differ_in_colour():
    entities = tuple((f"a{n}", f"b{n}") for n in range(11))
    before = Partition((entities[0] + entities[10], *entities[1:10]))
    numbers = EntityNumbers().of(Partition(entities), split_from=before)
    assert (numbers["a0"], numbers["a9"], numbers["a10"]) == (1, 10, 12)
