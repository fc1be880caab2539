"""Inspect as a whole page, without a browser."""

import json
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from coref_core.editing import operations
from coref_core.editing.correction_list import DIFFERENT, SAME, CorrectionList
from coref_core.editing.editor import Editor
from coref_core.pipeline.settings import Settings
from coref_core.rules import label_of
from coref_core.solvers import SOLVERS
from coref_core.workspace import Workspace
from coref_ui.paths import SAMPLES, SITE
from coref_ui.samples import samples
from coref_ui.shell import link_codes, session
from coref_ui.shell.preferences import Preferences, PreferenceStore
from coref_ui.views.inspect import correcting, corrections_panel, exercise, link, place, running
from coref_ui.widgets import run_settings
from harness.helpers import CAR, from_json, groups, run

TABS = ["Graph", "Conflicts", "Solvers side by side", "Weights", "Rules"]
NED, NEIGHBOUR, HIM, HIS = "0-0", "6-7", "9-9", "10-10"


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Opens Inspect on a workspace of that name, with preferences and the address's parameters."""

    def open_page(name="own", preferences=None, **parameters):
        monkeypatch.setenv("COREFSCOPE_WORKSPACE", str(tmp_path / name))
        if preferences:
            Workspace(tmp_path / name).preferences.store(json.dumps(preferences))
        page = AppTest.from_file(str(SITE / "app.py"), default_timeout=90)
        page.switch_page("pages/1_Inspect.py").query_params.update(parameters)
        assert not page.run().exception
        return page

    return open_page


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "own")


def session_of(page):
    return page.session_state[session.KEY]


def shown(page):
    return session_of(page).parts[running.State].view


def entities(page):
    return shown(page).run.document().entities


def messages(page):
    return " ".join(html.proto.body for html in page.get("html"))


def cards(page):
    found = [json.loads(component.proto.json or "{}") for component in page.get("bidi_component")]
    return json.dumps(found, ensure_ascii=False)


def correct(page, workspace, document, *pairs):
    made = tuple(correcting.of_pair(shown(page).run, *pair) for pair in pairs)
    workspace.corrections.change(document, lambda _: CorrectionList(made).as_json())
    assert not page.run().exception


def open_tab(page, tab):
    session_of(page).parts[place.Place].tab = tab
    return page.run()


def visit_every_tab(page, tabs=TABS):
    assert [tab.label for tab in page.tabs] == tabs
    for tab in tabs:
        assert not open_tab(page, tab).exception, tab
        assert next(drawn for drawn in page.tabs if drawn.label == tab).children


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_tab_draws_under_every_solver_and_a_correction(opened, workspace, solver):
    page = opened(preferences={"solver": solver}, document="hearing")
    correct(page, workspace, "hearing", (*shown(page).ids((0, 5)), DIFFERENT))
    visit_every_tab(page)


def test_every_tab_draws_for_the_files_own_entities_under_every_rule(opened):
    page = opened(preferences={"starts": {"hearing": "repair"}}, document="hearing")
    page.session_state["more_rules"] = True
    for box in page.run().checkbox:
        box.check()
    page.session_state["more_rules"] = True  # AppTest does not keep a fold open.
    visit_every_tab(page.run())
    assert "off → hard" in shown(page).what_changed


@pytest.mark.parametrize(("text", "mentions"), [("Run!", 0), ("She left.", 1)])
@pytest.mark.parametrize("solver", ["ilp", "relax"])
def test_with_next_to_nothing_the_empty_tabs_are_hidden(opened, workspace, text, mentions, solver):
    (id,) = workspace.add("short.txt", text.encode())
    page = opened(preferences={"solver": solver}, document=str(id))
    visit_every_tab(page, ["Graph", "Rules"])
    assert len(shown(page).run.mentions) == mentions
    assert "Exercise" in cards(opened(document=str(id), exercise="1", answer="cut.0.1"))


def test_a_search_for_rules_may_find_nothing(opened):
    page = opened(preferences={"model": "general-rules"}, tab="Rules")
    page.text_input(key="rule_search").input("banana")
    assert "No rule has" in messages(page.run())


def test_without_the_parser_the_page_says_how_to_supply_it(opened, no_parser):
    assert "COREFSCOPE_SPACY_MODEL" in messages(opened())


def test_the_page_names_the_light_model_when_it_stands_in_for_a_repeated_run(opened, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_ENCODER", "none")
    settings = Settings().updated(model="general", mentions="given", options={"threshold": 0.8})
    subject = run_settings.Subject(samples()["hearing"].document, "given", settings.model)
    borrowed = PreferenceStore(run_settings.adopting(Preferences(), settings, subject))
    page = opened()
    session_of(page).handover = session.Handover("hearing", "given", borrowed)
    assert shown(page.run()).run.options["threshold"] == 0.8
    assert "Model general-light" in cards(page)


def test_stored_corrections_that_have_come_to_contradict_leave_the_way_back(opened, workspace):
    page = opened(document="umbrella")
    correct(page, workspace, "umbrella", (NED, HIM, SAME), (HIM, HIS, SAME), (NED, HIS, DIFFERENT))
    assert "contradict each other" in messages(page)
    assert "Undo: “Ned” and “his” are different" in cards(page)


def umbrella_layer(workspace):
    (source,) = workspace.add("umbrella.jsonl", (SAMPLES / "umbrella.jsonl").read_bytes())
    layer = workspace.start_layer(source, workspace.document(source), mode="manual")
    editor = Editor(workspace, layer)
    editor.edit(lambda own: operations.move(own, [HIS], own.mentions[NED].entity, NED))
    return layer


def test_an_edited_layer_lists_its_corrections_and_is_solved_under_them(opened, workspace):
    page = opened(document=str(umbrella_layer(workspace)))
    assert "“Ned” and “his” are the same" in cards(page)
    assert ["Ned", "him", "his"] in entities(page)


def test_work_on_a_sample_outlasts_the_sample(opened, workspace, monkeypatch):
    layer = umbrella_layer(workspace)
    page = opened(preferences={"starts": {"umbrella": "repair"}}, document="umbrella")
    correct(page, workspace, "umbrella", (NED, HIS, SAME))
    stored = workspace.document(layer)
    monkeypatch.delitem(samples(), "umbrella")
    try:
        page = opened(document=str(layer))
        assert ["Ned", "him", "his"] in entities(page)
        assert shown(page).opened.document == stored
        assert "names a document that is not in" in messages(opened(document="umbrella"))
    finally:
        samples.cache_clear()


def documents(workspace):
    texts = {
        "a/b.txt": "Zoë met Mr. Ray.\n\n“I know you,” she told him. He thanked her.",
        "scores.jsonl": json.dumps(CAR | {"cannot_link": [[0, 2]]}),
        "key.conllu": (SAMPLES / "key.conllu").read_text(encoding="utf-8"),
    }
    added = [workspace.add(name, text.encode())[0] for name, text in texts.items()]
    return [*added, umbrella_layer(workspace), "bridge"]


@pytest.mark.parametrize("number", range(5))
def test_a_link_gives_another_workspace_the_same_result(opened, workspace, tmp_path, number):
    document = documents(workspace)[number]
    chosen = {"solver": "relax", "model": "general-light", "rules": {"number": "off"}}
    sender = opened(preferences=chosen, document=str(document))
    correct(sender, workspace, document, (*shown(sender).ids((1, 2)), SAME))
    code = link.shared(shown(sender))[0].as_code()

    receiver = opened("other", shared=code, shown="both", tab="Weights")
    reloaded = opened("other", **receiver.query_params)
    for page in (receiver, reloaded, opened("other", shared=code, shown="both", tab="Weights")):
        assert entities(page) == entities(sender)
        assert shown(page).run.settings == shown(sender).run.settings
        assert shown(page).run.graph.scores == pytest.approx(shown(sender).run.graph.scores)
        assert session_of(page).parts[place.Place].view() == {"tab": "Weights", "shown": "both"}
    other = Workspace(tmp_path / "other")
    assert other.preferences.text() == ""
    assert len(other.entries()) == (0 if document == "bridge" else 1)


def test_a_link_sets_the_receivers_own_corrections_aside(opened, workspace):
    page = opened(document="umbrella")
    code = link.shared(shown(page))[0].as_code()
    correct(page, workspace, "umbrella", (NED, HIS, SAME))
    own = shown(page).corrections.made
    assert shown(opened(shared=code)).corrections == CorrectionList((), own)

    view = shown(page)
    theirs = [
        correcting.of_pair(view.run, *pair) for pair in ((NED, HIM, SAME), (HIM, HIS, DIFFERENT))
    ]
    restored = corrections_panel.restored(CorrectionList(tuple(theirs), own), view)
    assert restored == CorrectionList((theirs[1], *own))


SHARED = link.Shared(Settings(), False, sample="umbrella")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (SHARED.as_code()[:40], "cut short"),
        (link_codes.packed([2, {}]), "newer Corefscope"),
        (
            link_codes.packed([1, {"settings": "version = 2", "corrections": [{"kind": 1}]}]),
            "damaged",
        ),
        (replace(SHARED, sample="gone").as_code(), "this Corefscope lacks"),
        (replace(SHARED, sample="", format="jsonl", name="x", content="{").as_code(), "line 1"),
        (replace(SHARED, settings=Settings(model="mine.model")).as_code(), "stands in"),
    ],
    ids=["short", "newer", "damaged", "sample", "file", "model"],
)
def test_a_link_that_cannot_be_followed_says_why(opened, workspace, code, said):
    assert said in messages(opened(shared=code))
    assert workspace.entries() == []


def test_a_students_steps_make_entities():
    scores = [[0, 1, 0.9], [1, 2, 0.6], [0, 2, 0.55], [2, 3, 0.95]]
    record = {"sentences": [list("abcd")], "mentions": [[n, n] for n in range(4)], "scores": scores}
    solved = run(from_json(record), rules="none")
    for steps, expected in (
        ([], [[0, 1, 2, 3]]),
        (["cut.1.2"], [[0, 1], [2, 3]]),
        (["cut.1.2", "move.3.0", "move.1.1"], [[0, 3], [1], [2]]),
        (["scatter", "move.2.0", "cut.1.3", "move.9.0", "nonsense"], [[0, 2], [1], [3]]),
    ):
        assert groups(exercise.answered(solved, steps)) == expected


def test_a_reload_keeps_the_numbers_that_corrections_have_led_to(opened, workspace):
    page = opened(document="umbrella")
    # The neighbour's entity is number 2, and outgrows Ned's.
    correct(
        page, workspace, "umbrella", (NEIGHBOUR, HIS, SAME), (HIM, HIS, SAME), (NED, HIM, DIFFERENT)
    )
    assert shown(page).number_of == {NED: 0, NEIGHBOUR: 2, HIM: 2, HIS: 2}
    assert shown(opened(document="umbrella")).number_of == shown(page).number_of


def test_a_tie_that_a_correction_breaks_is_listed_as_overridden(opened, workspace):
    record = {
        "sentences": [["Mary", "Hale", "left", "."], ["Mary", "Hale", "slept", "."]],
        "mentions": [[0, 1], [4, 5]],
        "scores": [[0, 1, 0.9]],
    }
    (id,) = workspace.add("tied.jsonl", json.dumps(record).encode())
    page = opened(document=str(id))
    assert len(shown(page).run.ties.pairs) == 1 and "Overridden" not in cards(page)
    correct(page, workspace, id, ("0-1", "4-5", DIFFERENT))
    assert f"Overridden: {label_of('names')}." in cards(page)
