"""Scorers, registries and the cache: the places where the pipeline can be added to."""

import gc
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from coref_core import CorefError, read, write
from coref_core.data.graph import Graph, as_pairs
from coref_core.formats import FORMATS
from coref_core.formats.base import Format
from coref_core.pipeline.settings import Settings, all_options
from coref_core.pipeline.stages import run_pipeline
from coref_core.rules import RULES
from coref_core.rules.base import HARD, Finding, Rule
from coref_core.scorers.protocol import Scored
from coref_core.solvers import SOLVERS
from coref_core.support.cache import StageCache
from coref_core.support.options import Option
from harness.helpers import STORY, english_samples, from_json, marked

LIMIT = Option(name="furthest", label="Furthest", help="", default=1, minimum=0, maximum=9)
NEAR = Rule(
    name="near",
    help="",
    default=HARD,
    find=lambda _, options: Finding(as_pairs([(0, options["furthest"] + 1)])),
    reason=lambda *_: "too far",
    options=(LIMIT,),
)


@pytest.fixture
def own_registries(monkeypatch):
    for registry in (RULES, SOLVERS, FORMATS):
        monkeypatch.setattr(registry, "_declarations", dict(registry))


def test_any_object_with_a_score_method_can_feed_the_pipeline(no_parser):
    class FirstAndLast:
        def score(self, text):
            mentions = text.document.mentions
            graph = Graph(len(mentions), as_pairs([(0, len(mentions) - 1)]), np.array([0.9]))
            return Scored(mentions=mentions, graph=graph, key="first and last")

    run = run_pipeline(STORY, Settings().updated(rules="none"), scorer=FirstAndLast())
    assert [entity for entity in run.document().entities if entity[1:]] == [["Maria", "her"]]


def test_a_rule_that_is_registered_late_is_on_with_its_option(own_registries):
    def she_is_maria(**changes):
        after = run_pipeline(STORY, Settings().updated(mentions="given", **changes)).after
        return after[0] == after[2]

    assert she_is_maria()
    RULES.register(NEAR)
    assert not she_is_maria()
    assert she_is_maria(options={"furthest": 0})


def test_a_format_that_is_registered_late_is_written_and_detected(own_registries, tmp_path):
    FORMATS.register(
        Format(
            name="words",
            label="Words",
            extensions=(".words",),
            recognises=lambda lines: lines[0] == "WORDS",
            read=lambda file: [from_json({"sentences": [file.lines[1:]]})],
            write=lambda documents, _: "\n".join(["WORDS", *documents[0].words]),
        )
    )
    write(STORY, tmp_path / "a.words")
    (document,) = read((tmp_path / "a.words").rename(tmp_path / "a.txt"))
    assert (document.origin.format, document.words) == ("words", STORY.words)


def test_a_name_is_taken_once(own_registries):
    for registry in (RULES, SOLVERS, FORMATS):
        with pytest.raises(CorefError, match="already"):
            registry.register(next(iter(registry.values())))
    RULES.register(replace(NEAR, options=(replace(LIMIT, name="threshold"),)))
    with pytest.raises(CorefError, match="Two different options are named “threshold”"):
        all_options()


def test_the_cache_drops_the_oldest_text_unless_a_run_still_holds_it():
    cache, settings = StageCache(60_000), Settings().updated(rules="none")
    documents = [from_json(sentences=[[*"abcde", str(n)]]) for n in range(40)]
    held = run_pipeline(documents[0], settings, cache)
    for document in documents[1:]:
        run_pipeline(document, settings, cache)
    gc.collect()
    assert cache.size <= 60_000
    recalled = [not run_pipeline(documents[n], settings, cache).seconds for n in (-1, 0, 1)]
    assert (recalled, held.source) == ([True, True, False], documents[0])


@pytest.mark.parametrize("model", ["general", "general-light"])
@pytest.mark.slow
def test_the_cache_counts_about_the_bytes_that_it_holds(model):
    settings, cache = Settings(model=model), StageCache()
    text = " ".join(read(path)[0].text for path in english_samples())
    run_pipeline(marked(text), settings)  # Loads the models, and teaches spaCy the words.
    gc.collect()
    tracemalloc.start()
    try:
        run_pipeline(marked(text), settings, cache)
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 0.7 < cache.size / held < 2
