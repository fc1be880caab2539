import pytest
from streamlit.testing.v1 import AppTest

from coref_core import Partition, resolve, score
from coref_core.data.display import nested_runs
from coref_core.pipeline.settings import Settings
from coref_core.solvers import SOLVERS
from coref_core.workspace import Workspace
from coref_ui.paths import SAMPLES, SITE
from coref_ui.render.entity_numbers import EntityNumbers
from coref_ui.samples import samples
from coref_ui.shell import session
from coref_ui.shell.preferences import Preferences, PreferenceStore
from coref_ui.views.inspect import running, text_panel
from coref_ui.views.inspect import tabs as inspect_tabs
from coref_ui.views.inspect.view import RunView
from coref_ui.widgets import run_settings
from coref_ui.widgets.documents import OpenLayer
from harness.helpers import from_json, marked, run

TABS = ["Graph", "Violations", "Before/after", "Weights", "Why", "Rules"]


def view_of(document, **settings):
    return RunView(OpenLayer("test", document, None), run(document, **settings), EntityNumbers())


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_WORKSPACE", str(tmp_path))
    return AppTest.from_file(str(SITE / "app.py"), default_timeout=60).switch_page(
        "pages/1_Inspect.py"
    )


def session_of(page):
    return page.session_state[session.KEY]


def shown_run(page):
    return session_of(page).parts[running.State].view


def choose(page, label, option):
    (box,) = (box for box in page.run().selectbox if box.label == label)
    box.select(option)


def open_tab(page, tab):
    session_of(page).parts[inspect_tabs.State].tab = tab
    return page.run()


def visit_every_tab(page, tabs=TABS):
    for tab in tabs:
        open_tab(page, tab)
        assert not page.exception, tab
        assert next(shown for shown in page.tabs if shown.label == tab).children


def test_the_samples_are_marked_and_the_first_has_a_violation_to_repair():
    assert len(samples()) >= 6
    for sample in samples().values():
        assert sample.document.partition
        assert "model-labelled" in (SAMPLES / sample.file).read_text(encoding="utf-8")
    first = next(iter(samples().values()))
    view = view_of(first.document, model=first.model, mentions="given")
    assert len(view.violations) > len(view.remaining) == 0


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


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_tab_draws_under_every_solver(page, solver):
    choose(page, "Solver", solver)
    visit_every_tab(page, TABS + ["Relaxation"] * (solver == "relax"))


def test_every_tab_draws_for_the_files_own_entities_under_every_rule(page):
    choose(page, "Start from", "The file's entities")
    for box in page.checkbox:
        if box.key.startswith("rule_"):
            box.check()
    visit_every_tab(page)
    assert shown_run(page).what_changed.startswith("start from: given mentions → the file's")


@pytest.mark.parametrize(("text", "mentions"), [("Run!", 0), ("She left.", 1)])
@pytest.mark.parametrize("solver", ["ilp", "relax"])
def test_every_tab_draws_with_next_to_nothing(page, tmp_path, text, mentions, solver):
    (id,) = Workspace(tmp_path).add("short.txt", text.encode())
    page.query_params["document"] = str(id)
    choose(page, "Solver", solver)
    visit_every_tab(page)
    assert len(shown_run(page).run.mentions) == mentions


def test_a_search_for_rules_may_find_nothing(page):
    choose(page, "Model", "general-rules")
    open_tab(page, "Rules").text_input(key="rule_search").input("banana")
    assert any("No rule has" in html.proto.body for html in page.run().get("html"))


def test_without_the_parser_the_page_says_how_to_supply_it(page, no_parser):
    page.run()
    assert not page.exception
    assert any("COREFSCOPE_SPACY_MODEL" in html.proto.body for html in page.get("html"))


def test_a_run_is_repeated_with_its_threshold_when_the_light_model_stands_in(page, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_ENCODER", "none")
    settings = Settings().updated(mentions="given", options={"threshold": 0.8})
    subject = run_settings.Subject(samples()["botanist"].document, "given", settings.model)
    borrowed = PreferenceStore(run_settings.adopting(Preferences(), settings, subject))
    session_of(page.run()).handover = session.Handover("botanist", "given", borrowed)
    assert shown_run(page.run()).run.options["threshold"] == 0.8
