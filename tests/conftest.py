import os

import pytest
from hypothesis import HealthCheck, settings

from coref_core.language.encoder.loading import load_encoder
from coref_core.language.spacy_model import load_parser
from coref_core.scorers.model import MULTILINGUAL, load_model
from coref_core.support.cache import StageCache
from coref_core.support.job import Job
from coref_ui.server.cache import CACHE
from harness.browser import chromium, find_chromium
from harness.corpora import DATA

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=120,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
# Or a test would find what an earlier run of the suite has left on the disk.
os.environ["COREFSCOPE_CACHE_MB"] = "0"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"shared_data", "browser"} & set(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def shared_data():
    if not DATA.is_dir():
        pytest.skip("the corpora are not at ../shared/data or COREFSCOPE_DATA")
    return DATA


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("no Chromium on PATH or in CHROMIUM")
    # On a fresh machine, these downloads would outlast the tests' patience with a page.
    load_parser(Job())
    for name in ("general", "fiction", MULTILINGUAL):
        load_encoder(Job(), load_model(name).recipe)
    with chromium() as browser:
        yield browser


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("COREFSCOPE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skips are not allowed here: {report.longrepr}"
    return report


@pytest.fixture
def no_parser(monkeypatch, tmp_path):
    """Anything that asks for spaCy's model fails."""
    monkeypatch.setenv("COREFSCOPE_SPACY_MODEL", str(tmp_path / "nowhere"))
    for name, empty in vars(StageCache()).items():
        monkeypatch.setattr(CACHE, name, empty)
