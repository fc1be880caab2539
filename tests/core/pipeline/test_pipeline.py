import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from scipy.special import logit

import coref_core
from coref_core import CorefError, Mention, resolve
from coref_core.formats.text import document_from_text
from coref_core.language import spacy_model
from coref_core.pipeline.settings import Settings
from coref_core.pipeline.stages import run_pipeline
from coref_core.scorers.model import SHIPPED
from coref_core.support.cache import StageCache
from coref_core.support.job import Job, StoppedError
from harness.helpers import STORY, from_json, marked, rerun, run

TEXT = "Maria Lopez runs a bakery. She opened it in May, and her brother Tom helps her."


def test_the_public_api_is_small():
    assert set(coref_core.__all__) == {
        *("read", "write", "resolve", "score", "CorefError"),
        *("Document", "Token", "Mention", "Partition", "Link", "Result", "Scores", "Metric"),
        *("analyse", "ErrorTables"),
    }


@pytest.mark.parametrize("model", ["general", "fiction"])
def test_the_neural_models_choose_antecedents_unless_klenners_model_is_asked_for(model):
    def gains_and_scores(**options):
        settings = Settings(model=model).updated(options=options)
        found = run_pipeline(document_from_text(TEXT, "text"), settings)
        links = found.problem.positive
        assert links.any()
        return found.gains_of(found.graph.pairs[links]), found.graph.scores[links]

    gains, scores = gains_and_scores()
    assert gains == pytest.approx(logit(scores) - logit(0.45 / 2))
    for options in ({"objective": "klenner"}, {"textbook": True}, {"antecedents": 2}):
        gains, scores = gains_and_scores(**options)
        assert gains.tolist() == scores.tolist()


@pytest.mark.parametrize("model", SHIPPED)
def test_a_text_is_resolved(model):
    entities = resolve(TEXT, model=model).entities
    assert any({"Maria Lopez", "She", "her"} <= set(entity) for entity in entities)


def test_a_spacy_doc_is_resolved_like_its_text():
    doc = spacy_model.load_parser(Job())(TEXT.replace(". ", ".\n\n"))
    assert resolve(doc).entities == resolve(TEXT).entities


def test_a_result_draws_itself_with_the_text_escaped():
    html = resolve("<script>alert(1)</script> " + TEXT)._repr_html_()
    assert "<script>" not in html
    assert "&lt;script&gt;" in html
    assert html.count("<span") == html.count("</span>") >= 3


def test_given_mentions_are_all_kept_and_their_entities_unseen():
    scrambled = marked(
        "[Maria|x] runs [a bakery|x]. [She] opened [it] in May, and [[her|x] brother|x] helps."
    )
    result = resolve(STORY, mentions="given")
    assert result.document.mentions == STORY.mentions
    assert result.document.partition == resolve(scrambled, mentions="given").document.partition


def test_only_a_model_that_learned_singletons_keeps_detected_ones():
    assert min(map(len, resolve(TEXT, model="general").entities)) >= 2
    assert ["a stranger"] in resolve("She saw a stranger.", model="fiction").entities


def test_supplied_scores_need_no_parser_and_no_model(no_parser):
    result = resolve(from_json(cannot_link=[[0, 1]]), rules="none", model="no such model")
    assert result.entities == [["A man", "his"], ["him"]]
    assert (result.violations_before, result.violations_after, result.status) == (1, 0, "optimal")


def test_a_score_of_one_half_is_no_link():
    assert len(resolve(from_json(scores=[[0, 2, 0.5]]), rules="none").entities) == 3


def test_contradictory_constraints_are_named():
    with pytest.raises(CorefError, match="One parts “A man” and “him”"):
        resolve(from_json(must_link=[[0, 2], [1, 2]], cannot_link=[[0, 1]]), rules="none")


@pytest.mark.parametrize("solver", ["ilp", "relax", "best-first"])
@pytest.mark.parametrize("text", ["", "  \n", "...", "Run!", "She left."])
def test_little_or_nothing_to_resolve(text, solver):
    assert resolve(text, solver=solver, model="fiction").entities == [["She"]] * ("She" in text)


@pytest.mark.parametrize(
    ("text", "language", "model"),
    [
        ("Она увидела его. Он ушёл.", "ru", "multilingual"),
        ("Anna sah ihren Bruder in der Stadt.", "de", "multilingual"),
        ("Leonardo da Vinci never saw Los Angeles.", "en", "general"),
    ],
)
def test_the_model_follows_the_language(text, language, model):
    result = resolve(text)
    assert (result.language, result.model) == (language, model)


def test_a_change_reruns_only_the_later_stages():
    cache = StageCache()

    def stages(**changes):
        return set(run_pipeline(STORY, Settings().updated(**changes), cache).seconds)

    assert {"parse", "mentions", "score", "rules", "solve"} <= stages()
    assert stages() == set()
    assert stages(rules="clause") == stages(options={"threshold": 0.7}) == {"solve"}
    assert stages(rules="animacy") == {"rules", "solve"}
    assert stages(model="fiction") & {"parse", "score"} == {"score"}


def test_resizing_a_mention_rescores_only_its_own_pairs():
    first = run(STORY, mentions="given")
    marker = replace(first.graph, scores=np.full(len(first.graph.scores), 0.123))
    previous = replace(
        first, prepared=replace(first.prepared, scored=replace(first.scored, graph=marker))
    )
    mentions = list(STORY.mentions)
    mentions[1] = Mention(mentions[1].id, ((3, 4),))
    edited = replace(STORY, mentions=tuple(mentions))
    graph = rerun(edited, previous).graph
    assert ((graph.scores != 0.123) == (graph.pairs == 1).any(axis=1)).all()


def test_candidates_are_bounded_yet_a_name_links_from_afar():
    filler = " ".join(f"The number {n} bus passed a shop, and it stopped." for n in range(150))
    done = run(marked(f"Ingrid Solberg arrived. {filler} Then Ingrid Solberg left."))
    assert np.bincount(done.graph.pairs[:, 1]).max() < 100 < done.graph.size
    assert ["Ingrid Solberg"] * 2 in done.document().entities


def test_a_stopped_job_is_not_cached():
    cache, job = StageCache(), Job()
    job.stop.set()
    with pytest.raises(StoppedError):
        run_pipeline(STORY, Settings(), cache, job)
    assert "parse" in run_pipeline(STORY, Settings(), cache).seconds


def test_importing_the_core_loads_no_heavy_library():
    code = "import sys, coref_ui.cli; print(*{'spacy', 'streamlit', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"


class TestFetchingTheParser:
    @pytest.fixture(autouse=True)
    def empty_cache(self, monkeypatch, tmp_path):
        monkeypatch.setenv(spacy_model.CACHE_VARIABLE, str(tmp_path))
        monkeypatch.delenv(spacy_model.MODEL_VARIABLE, raising=False)
        monkeypatch.setattr(spacy_model.importlib.util, "find_spec", lambda name: None)

    def test_without_a_network_the_error_says_how_to_supply_it(self, monkeypatch, tmp_path):
        async def offline(writer, index):
            raise OSError("no route")

        monkeypatch.setattr(spacy_model, "_fetch", offline)
        with pytest.raises(CorefError, match=r"no route.*COREFSCOPE_SPACY_MODEL"):
            spacy_model.load_parser(Job())
        assert not list(tmp_path.iterdir())

    def test_a_download_with_a_wrong_checksum_is_thrown_away(self, monkeypatch, tmp_path):
        async def tampered(writer, index):
            writer.write(b"something else")

        monkeypatch.setattr(spacy_model, "_fetch", tampered)
        with pytest.raises(CorefError, match="checksum"):
            spacy_model.load_parser(Job())
        assert not list(tmp_path.iterdir())


def test_one_long_job_does_not_hold_up_another():
    parsing, other_is_done = Event(), Event()

    def hold(step, share):
        parsing.set()
        assert other_is_done.wait(60)

    settings = Settings(model="general-light")
    with ThreadPoolExecutor() as pool:
        held = pool.submit(run_pipeline, STORY, settings, job=Job(hold))
        assert parsing.wait(60)
        other = run_pipeline(STORY, settings)
        other_is_done.set()
        assert held.result().after.tolist() == other.after.tolist()
