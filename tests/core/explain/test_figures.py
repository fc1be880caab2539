"""What the arc diagram, the network and the playback show of a run."""

from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_core import CorefError, resolve
from coref_core.data.corrections import Correction, Corrections
from coref_core.drawing.arcs import drawn
from coref_core.drawing.network import as_svg
from coref_core.explain.excerpt import MOST_MENTIONS, Excerpt
from coref_core.explain.figures import STAGES, Figures
from coref_core.explain.overview import MOST_ENTITIES, overview
from coref_core.explain.playback import steps_of
from coref_core.explain.violations import Violations
from coref_core.pipeline.stages import solve
from coref_core.solvers import SOLVERS
from coref_core.solvers.relax import relax
from coref_core.support.job import Job
from coref_ui.render.entity_numbers import EntityNumbers
from harness.helpers import from_json, run

pytestmark = pytest.mark.usefixtures("no_parser")


def document(words, scores, apart=(), **more):
    record = {"sentences": [words], "mentions": [[n, n] for n in range(len(words))]}
    scored = [[i, j, score] for (i, j), score in scores.items()]
    return from_json(record, scores=scored, cannot_link=list(map(list, apart)), **more)


VAN = document(
    ["Tom", "Karl", "he", "his", "van"],
    {(0, 2): 0.85, (1, 2): 0.6, (1, 3): 0.55, (2, 3): 0.95, (0, 3): 0.3, (3, 4): 0.02},
    [(0, 1)],
)


def numbering(done):
    numbers = EntityNumbers()
    numbers.of(done.partition(done.after), remember=True)
    return partial(numbers.by_place, done)


def around(done, *focus, others=()):
    return Figures(Excerpt(done, focus, [done.after, *others]), numbering(done))


def arcs_of(diagram):
    words = [box.words for box in diagram.boxes]
    return {(words[arc.first], words[arc.second], arc.kind, arc.label) for arc in diagram.arcs}


def tracks_of(diagram):
    names = {track.key: track.name for track in diagram.tracks}
    return {diagram.boxes[d.box].words: (names.get(d.former), names[d.track]) for d in diagram.dots}


def test_a_violation_before_and_after_the_solver():
    figures = around(run(VAN, rules="none"), 0, 1)
    after, before, both = map(figures.at, STAGES)
    assert [box.words for box in after.boxes] == ["Tom", "Karl", "he", "his"]
    assert arcs_of(before) >= {
        ("Tom", "he", "link", "0.85"),
        ("Tom", "Karl", "violated", "≠ cannot-link"),
    }
    assert arcs_of(after) >= {
        ("Tom", "he", "cut", "cut 0.85"),
        ("Karl", "he", "link", "0.60"),
        ("Tom", "Karl", "forbidden", "≠ cannot-link"),
    }
    assert len(before.tracks) == 1
    assert (tracks_of(both)["Tom"], tracks_of(both)["he"]) == (("Karl", "alone"), (None, "Karl"))
    assert after.sentence.endswith("cuts the link between “Tom” and “he” (0.85).")
    assert after.boxes[2].caption[0].startswith("Tom Karl [he]")


def test_a_preview_shows_its_own_cut_in_the_same_layout():
    other = np.array([0, 1, 0, 0, 2])
    figures = around(run(VAN, rules="none"), 0, 1, others=[other])
    states = [figures.at("after"), figures.of(other)]
    assert arcs_of(states[1]) >= {("Tom", "he", "link", "0.85"), ("Karl", "he", "cut", "cut 0.60")}
    places = [
        [
            (part.get("x"), part.get("y"))
            for part in ElementTree.fromstring(svg).iter()
            if "plate" in part.get("class", "")
        ]
        for svg in drawn(states)
    ]
    assert places[0][-4:] == places[1][-4:]


def test_an_exercise_shows_every_link_that_may_be_cut():
    done = run(VAN, rules="none")
    diagram = Figures(Excerpt(done, [0, 1], [done.before]), numbering(done)).of(done.before)
    links = {arc.label for arc in diagram.arcs if arc.kind == "link"}
    assert links == {"0.85", "0.60", "0.55", "0.95"}


def test_a_ranker_shows_the_antecedent_that_a_mention_takes_instead():
    ranked = document(
        ["Ann", "Eve", "her"], {(0, 2): 1.0, (1, 2): 3.0}, [(1, 2)], score_kind="ranking"
    )
    figures = around(run(ranked, rules="none"), 1, 2)
    assert arcs_of(figures.at("before")) >= {("Ann", "her", "rival", "0.73")}
    assert arcs_of(figures.at("after")) >= {
        ("Ann", "her", "link", "new 0.73"),
        ("Eve", "her", "cut", "cut 0.95"),
    }


def test_corrections_are_drawn_as_the_users():
    done = run(VAN, rules="none")
    ids = [mention.id for mention in done.mentions]
    pairs = Correction(ids[0], ids[2], True), Correction(ids[2], ids[3], False)
    corrected = solve(done.prepared, done.corrections + Corrections(pairs=pairs))
    assert arcs_of(around(corrected, 2, 3).at("after")) >= {
        ("Tom", "he", "tie", "= your correction"),
        ("he", "his", "forbidden", "≠ your correction"),
    }


def test_a_long_path_keeps_its_ends_and_its_cut_and_says_what_is_left_out():
    scores = {(n, n + 1): 0.6 if n == 14 else 0.9 for n in range(29)}
    chain = document([f"w{n}" for n in range(30)], scores, [(0, 29)])
    diagram = around(run(chain, rules="none"), 0, 29).at("after")
    assert ("w14", "w15", "cut", "cut 0.60") in arcs_of(diagram)
    steps = [
        int(arc.label.split()[0]) if "links" in arc.label else 1
        for arc in diagram.arcs
        if not arc.key[2]
    ]
    assert sum(steps) == 29
    assert len(diagram.boxes) == 6
    assert diagram.note == (
        "Left out: 24 more mentions of these entities, and 4 more scored pairs of these mentions."
    )


@st.composite
def runs(draw):
    size = draw(st.integers(1, 14))
    pairs = [(i, j) for j in range(size) for i in range(j)]
    scores = {
        pair: draw(st.sampled_from([0.02, 0.3, 0.6, 0.8, 1.0]))
        for pair in pairs
        if draw(st.booleans())
    }
    apart = draw(st.lists(st.sampled_from(pairs), max_size=4)) if pairs else []
    kind = draw(st.sampled_from(["probability", "ranking"]))
    made = document([f"w{n}" for n in range(size)], scores, apart, score_kind=kind)
    focus = draw(st.lists(st.integers(0, size - 1), min_size=1, max_size=3, unique=True))
    return run(made, rules="none", solver=draw(st.sampled_from(list(SOLVERS)))), focus


@settings(max_examples=60)
@given(runs())
def test_every_figure_agrees_with_its_run(case):
    done, focus = case
    figures = around(done, *focus)
    assert set(focus[:2]) <= set(figures.places) and len(figures.places) <= MOST_MENTIONS
    diagrams = list(map(figures.at, STAGES))
    for diagram, labels in zip(diagrams, (done.after, done.before, done.after), strict=True):
        for arc in diagram.arcs:
            pair = np.array([[figures.places[arc.first], figures.places[arc.second]]])
            is_joined = labels[pair[0, 0]] == labels[pair[0, 1]]
            assert arc.kind == "rival" or is_joined == (arc.kind in ("link", "tie", "violated"))
            assert not arc.key[2] or done.problem.forbids(pair)[0]
            if arc.score is not None:
                assert arc.label.endswith(f"{done.graph.scores[done.graph.find(pair)[0]]:.2f}")
    networks = overview(done, numbering(done), Violations(done, done.before))
    assert (
        sum(disc.number > 0 for disc in networks["after"].discs)
        == (np.bincount(done.after) > 1).sum()
    )
    steps = steps_of(figures, Job()) if done.solution.trace else []
    for svg in (
        *drawn([*diagrams, *(step.diagram for step in steps)]),
        *map(as_svg, networks.values()),
    ):
        assert "nan" not in svg


def test_the_network_names_entities_and_hides_those_that_stay_alone():
    done = run(VAN, rules="none")
    networks = overview(done, numbering(done), Violations(done, done.before))
    (merged,) = networks["before"].discs
    assert (merged.is_violated, len(merged.dots), merged.selects) == (True, 4, ("0-0", "1-1"))
    after = networks["after"]
    assert [(disc.name, disc.caption) for disc in after.discs] == [
        (("Karl",), "3 mentions"),
        (("Tom",), "alone"),
    ]
    assert [(tag.label, tag.selects) for tag in after.bonds[0].tags] == [
        ("cut 0.85", ("0-0", "2-2")),
        ("≠ cannot-link", ("0-0", "1-1")),
    ]
    assert networks["both"].bonds[0].tags[0].label == "1 moved"
    assert after.discs[0].centre == merged.centre
    assert after.note.endswith("Left out: 1 singleton.")


def test_the_network_of_a_long_text_says_how_many_entities_it_leaves_out():
    size = 2 * (MOST_ENTITIES + 7)
    done = run(document(["it"] * size, {(n, n + 1): 0.9 for n in range(0, size, 2)}), rules="none")
    after = overview(done, numbering(done), Violations(done, done.before))["after"]
    assert len(after.discs) == MOST_ENTITIES
    assert "7 smaller entities" in after.note


def test_the_playback_has_the_solvers_own_weights():
    done = run(VAN, rules="none", solver="relax")
    figures = around(done, 0, 1)
    steps = steps_of(figures, Job())
    history = relax(done.problem, done.options, Job(), [2]).trace.weights[2]
    for step in steps[:-1]:
        iteration = int(step.title.split()[1])
        shares = [dot.share for dot in step.diagram.dots if dot.box == 2]
        assert shares[:2] == pytest.approx(history[iteration, :2])
        assert sum(shares) == pytest.approx(1, abs=0.03)
    assert iteration == len(history) - 1
    assert [box.number > 0 for box in (steps[0].diagram.boxes[2], steps[-2].diagram.boxes[2])] == [
        False,
        True,
    ]
    assert steps[-1].title == "The result"


@pytest.mark.parametrize("transitivity", [True, False])
def test_the_playback_says_when_the_repair_changed_an_entity(transitivity):
    scores = {(i, j): 1.0 for j in range(4) for i in range(j) if (i, j) != (0, 3)}
    options = {"threshold": 0.1, "transitivity": transitivity}
    done = run(
        document(list("abcd"), scores, [(0, 3)]), solver="relax", rules="none", options=options
    )
    assert ("were changed" in steps_of(around(done, 3), Job())[-1].title) == transitivity


def test_a_result_draws_a_violation_or_a_mention_with_its_words_as_text():
    words = ["<script>", "a&b", "\x07it"]
    result = resolve(document(words, {(0, 2): 0.8, (1, 2): 0.7}, [(0, 1)]), rules="none")
    svg = result.to_svg()
    assert svg == result.to_svg(result.violations[0]) == svg._repr_svg_()
    assert {"<script>", "a&b", "\ufffdit", "0.80", "cut 0.70"} <= set(
        ElementTree.fromstring(svg).itertext()
    )
    assert "“a&amp;b” is alone" in result.to_svg("a&b")
    with pytest.raises(CorefError, match="does not have the words"):
        result.to_svg("Bob")
    with pytest.raises(CorefError, match="no mentions"):
        resolve(
            from_json({"sentences": [["Oh"]], "mentions": [], "scores": []}), rules="none"
        ).to_svg()


def test_a_figure_of_two_mentions_is_narrow_enough_for_a_phone():
    document = from_json(
        sentences=[["Ann", "saw", "her"]], mentions=[[0, 0], [2, 2]], scores=[[0, 1, 0.9]]
    )
    done = run(document, rules="none")
    figures = Figures(Excerpt(done, [0, 1], [done.after]), lambda labels: labels + 1)
    (svg,) = drawn([figures.at("after")])
    assert 'width="440"' in svg.partition(">")[0]
