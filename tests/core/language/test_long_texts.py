"""The cache on disk for long texts."""

import os

import numpy as np
import pytest

from coref_core import CorefError
from coref_core.formats.text import document_from_text
from coref_core.language import long_texts, text
from coref_core.support.disk_cache import DiskCache
from coref_ui.shell.progress import Progress
from harness.helpers import run

STORY = document_from_text("Maria runs a bakery. She opened it in May. Her brother helps.", "story")


@pytest.fixture
def folder(monkeypatch, tmp_path):
    """Every text counts as long, and its cache lies here."""
    monkeypatch.setattr(long_texts, "LONG", 0)
    monkeypatch.setattr(long_texts, "cache_folder", lambda: tmp_path)
    monkeypatch.delenv(long_texts.SIZE_VARIABLE)
    return tmp_path / "texts"


def forbid_work(monkeypatch):
    for stage in ("parse", "encode"):
        monkeypatch.setattr(text, stage, lambda *_: pytest.fail("It was worked out again."))


@pytest.mark.parametrize("model", ["general", "general-light"])
def test_a_long_text_is_worked_out_once(folder, monkeypatch, model):
    first = run(STORY, model=model)
    forbid_work(monkeypatch)
    second = run(STORY, model=model)
    assert second.mentions == first.mentions
    assert np.array_equal(second.graph.scores, first.graph.scores)
    assert second.scored.explain(0, 2) == first.scored.explain(0, 2)


def test_another_model_or_text_gets_scores_of_its_own(folder, monkeypatch):
    run(STORY, model="general")
    other = document_from_text(STORY.text.replace("Maria", "Marco"), "story")
    cases = (STORY, "fiction"), (other, "general")
    cached = [run(document, model=model).graph.scores.tolist() for document, model in cases]
    monkeypatch.setenv(long_texts.SIZE_VARIABLE, "0")
    assert cached == [run(document, model=model).graph.scores.tolist() for document, model in cases]


@pytest.mark.parametrize("damage", [os.remove, lambda path: path.write_bytes(b"\x93NUM")])
def test_a_damaged_entry_is_worked_out_again(folder, damage):
    first = run(STORY)
    for entry in folder.iterdir():
        damage(min(entry.iterdir()))
    assert np.array_equal(run(STORY).graph.scores, first.graph.scores)


def test_nothing_is_kept_of_a_short_text_or_with_a_size_of_0(folder, monkeypatch):
    monkeypatch.setenv(long_texts.SIZE_VARIABLE, "0")
    run(STORY)
    monkeypatch.setenv(long_texts.SIZE_VARIABLE, "100")
    monkeypatch.setattr(long_texts, "LONG", len(STORY.tokens))
    run(STORY)
    assert not folder.exists()


def test_a_size_that_is_no_number_is_named(folder, monkeypatch):
    monkeypatch.setenv(long_texts.SIZE_VARIABLE, "2 GB")
    with pytest.raises(CorefError, match="COREFSCOPE_CACHE_MB must be a whole number"):
        run(STORY)


def test_the_entry_that_was_used_longest_ago_goes_first(tmp_path):
    cache, arrays = DiskCache(tmp_path, 25_000), {"values": np.zeros(1000)}
    for key in "abc":
        cache.put(key, arrays)
    for entry in tmp_path.iterdir():
        os.utime(entry, (0, 0))
    assert cache.get("a") and cache.get("c")
    cache.put("d", arrays)
    assert [key for key in "abcd" if cache.get(key)] == ["a", "c", "d"]
    cache.put("too large", {"values": np.zeros(4000)})
    assert len(list(tmp_path.iterdir())) == 3


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    cache = DiskCache(tmp_path / "file" / "texts", 10**6)
    cache.put("a", {"values": np.zeros(3)})
    assert cache.get("a") is None


def test_the_time_left_follows_the_pace_of_the_present_step():
    progress = Progress("Loading", 0).at("Reading", 0.2, 100)
    assert progress.at("Reading", 0.21, 101).caption == "Reading"
    assert progress.at("Reading", 0.4, 110).caption == "Reading: about 30 seconds left in this step"
    assert "about 7 minutes left" in progress.at("Reading", 0.3, 160).caption
    assert progress.at("Reading", 0.3, 160).at("Scoring", 0.5, 170).caption == "Scoring"
