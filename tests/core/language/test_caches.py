"""The parser's and the encoder's caches mend themselves. Only copies are damaged here."""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from coref_core import CorefError
from coref_core.language import spacy_model
from coref_core.language.encoder import loading
from coref_core.language.encoder.pretrained import ROBERTA
from coref_core.support.job import Job

pytestmark = pytest.mark.slow


@pytest.fixture
def parser_copy(monkeypatch, tmp_path):
    """A cache of its own, with the parser in it."""
    monkeypatch.delenv(spacy_model.MODEL_VARIABLE, raising=False)
    monkeypatch.setattr(spacy_model.importlib.util, "find_spec", lambda name: None)
    sound = Path(spacy_model._locate(Job()))
    monkeypatch.setenv(spacy_model.CACHE_VARIABLE, str(tmp_path))
    return shutil.copytree(sound, tmp_path / sound.name)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "vocab/vectors").write_bytes(b""),
        lambda folder: (folder / "config.cfg").unlink(),
        lambda folder: (model := folder / "tagger/model").write_bytes(
            model.read_bytes()[:9000] + b"\0" * 100 + model.read_bytes()[9100:]
        ),
    ],
    ids=["emptied", "missing", "other weights"],
)
def test_a_damaged_parser_is_downloaded_again(parser_copy, monkeypatch, tmp_path, damage):
    sound = contents(parser_copy)
    packed = shutil.copytree(parser_copy, tmp_path / "packed")
    damage(parser_copy)
    assert not spacy_model.is_installed()

    async def offline(writer, index):
        raise OSError("no route")

    monkeypatch.setattr(spacy_model, "_fetch", offline)
    monkeypatch.setattr("urllib.request.getproxies", dict)
    with pytest.raises(CorefError, match=r"is damaged.*no route.*Connect to the internet"):
        spacy_model.load_parser(Job())

    async def online(writer, index):
        assert index.is_relative_to(tmp_path)
        writer.write(b"archive")

    def extract(archive, into):
        shutil.copytree(packed, into / "site-packages" / "en_core_web_sm" / parser_copy.name)

    monkeypatch.setattr(spacy_model, "_fetch", online)
    monkeypatch.setattr(spacy_model, "_SHA256", hashlib.sha256(b"archive").hexdigest())
    monkeypatch.setattr("rattler.package_streaming.extract", extract)
    assert spacy_model._locate(Job()) == str(parser_copy)
    assert contents(parser_copy) == sound


def test_a_damaged_parser_of_the_users_own_gets_a_remedy(parser_copy, monkeypatch):
    (parser_copy / "vocab/vectors").write_bytes(b"")
    monkeypatch.setenv(spacy_model.MODEL_VARIABLE, str(parser_copy))
    with pytest.raises(CorefError, match=r"does not load \(No data left.*Copy it again"):
        spacy_model.load_parser(Job())


@pytest.mark.parametrize("mended", [True, False])
def test_a_damaged_download_is_fetched_again_once(monkeypatch, tmp_path, mended):
    asked = []

    def hub(repository, name, *, revision, cache_dir, force_download, token):
        asked.append((cache_dir, force_download))
        (tmp_path / name).write_bytes(b"sound" if force_download and mended else b"damaged")
        return tmp_path / name

    monkeypatch.setattr("huggingface_hub.hf_hub_download", hub)
    monkeypatch.setattr("os.environ", {spacy_model.CACHE_VARIABLE: str(tmp_path)})
    model = replace(ROBERTA, checksums={"file": hashlib.sha256(b"sound").hexdigest()})
    if mended:
        assert model.download("file").read_bytes() == b"sound"
    else:
        with pytest.raises(CorefError, match="checksum of file is wrong"):
            model.download("file")
    assert asked == [(tmp_path / "downloads", False), (tmp_path / "downloads", True)]


@pytest.mark.parametrize(("is_downloaded", "verb"), [(True, "Preparing"), (False, "Downloading")])
def test_a_download_is_announced_though_another_graph_is_built(
    monkeypatch, tmp_path, is_downloaded, verb
):
    monkeypatch.setenv(spacy_model.CACHE_VARIABLE, str(tmp_path))
    monkeypatch.delenv(loading.ENCODER_VARIABLE, raising=False)
    (tmp_path / loading.NAME).mkdir()
    if is_downloaded:
        snapshot = tmp_path / "downloads/model/snapshots" / ROBERTA.revision
        snapshot.mkdir(parents=True)
        (snapshot / "model.safetensors").touch()
    steps = []
    job = Job(lambda step, _: (steps.append(step), job.stop.set()))
    monkeypatch.setattr(loading, "_install", lambda recipe, folder: job.stop.wait(10))
    with pytest.raises(CorefError):
        loading.load_encoder(job, loading.UNTUNED)
    assert steps[0].startswith(verb)


def test_a_damaged_encoder_is_made_again(monkeypatch, tmp_path):
    loading.load_encoder(Job(), loading.UNTUNED)
    sound = spacy_model.cache_folder() / loading.NAME
    monkeypatch.setenv(spacy_model.CACHE_VARIABLE, str(tmp_path))
    (folder := tmp_path / loading.NAME).mkdir()
    (folder / "encoder.onnx").write_text("rubbish")
    monkeypatch.setattr(
        loading, "_install", lambda recipe, to: shutil.copytree(sound, to, dirs_exist_ok=True)
    )
    assert loading.encoder_obstacle(Job(), loading.UNTUNED) == ""
    assert (folder / "encoder.onnx").stat().st_size == (sound / "encoder.onnx").stat().st_size
