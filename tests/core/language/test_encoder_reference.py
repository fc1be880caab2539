"""Our ONNX graph of RoBERTa against vectors from Hugging Face's own implementation."""

from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open

from coref_core.formats.text import document_from_text
from coref_core.language.encoder import encoding, loading, onnx_graph
from coref_core.support.job import Job

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def reference():
    with np.load(Path(__file__).parents[2] / "fixtures/encoder/reference.npz") as file:
        arrays = dict(file)
    assert tuple(arrays["layers"]) == loading.LAYERS
    assert tuple(map(tuple, arrays["heads"])) == loading.HEADS
    return arrays | {name: arrays[name].astype(np.float32) for name in ("states", "attention")}


def cosines(found, expected):
    lengths = np.linalg.norm(found, axis=-1) * np.linalg.norm(expected, axis=-1)
    return (found * expected).sum(axis=-1) / lengths


def test_without_rounding_its_weights_the_graph_is_roberta(reference, monkeypatch):
    def unrounded(graph, rows, part, damping=None):
        weights = graph.weight(f"{part}.weight").T
        weights = weights if damping is None else weights * damping[:, None]
        return graph.add("Add", graph.add("MatMul", rows, weights), graph.weight(f"{part}.bias"))

    session_type = type(
        loading.load_encoder(Job(), loading.UNTUNED).session
    )  # Imported with its telemetry off.
    monkeypatch.setattr(onnx_graph._Graph, "dense", unrounded)
    with safe_open(loading.UNTUNED.pretrained.download("model.safetensors"), "np") as weights:
        graph = onnx_graph.encoder_graph(
            weights.get_tensor, loading.LAYERS, loading.HEADS, is_tuned=False
        )
    session = session_type(graph, providers=["CPUExecutionProvider"])
    states, attention = session.run(None, {"ids": reference["ids"]})
    # The fixture holds 16-bit floats.
    np.testing.assert_allclose(states, reference["states"], rtol=1e-3, atol=1e-3)
    np.testing.assert_allclose(attention, reference["attention"], atol=1e-3)


def test_the_8_bit_graph_stays_close(reference):
    states, attention = loading.load_encoder(Job(), loading.UNTUNED).session.run(
        None, {"ids": reference["ids"]}
    )
    assert cosines(states, reference["states"]).min() > 0.98
    assert np.abs(attention - reference["attention"]).mean() < 0.01


def test_a_token_gets_the_mean_of_its_pieces_and_layers(reference):
    found = encoding.encode(
        loading.UNTUNED, document_from_text(str(reference["text"]), "text"), Job()
    )
    pieces, words = reference["states"].mean(axis=0)[1:-1], reference["words"]
    expected = np.stack([pieces[words == word].mean(axis=0) for word in np.unique(words)])
    # All of RoBERTa's vectors point much the same way, so compare what sets each apart.
    centre = expected.mean(axis=0)
    # We put a space before the first word too, which gives it other pieces.
    assert cosines(found.states - centre, expected - centre)[1:].min() > 0.95
