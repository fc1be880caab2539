"""The networks' part of a model file."""

from collections.abc import Callable
from typing import Any

import numpy as np

from coref_core.errors import CorefError
from coref_core.language.encoder import loading
from coref_core.language.encoder.encoding import WIDTH
from coref_core.scorers.neural import second_pass, spans
from coref_core.scorers.neural.classifier import NeuralClassifier
from coref_core.scorers.neural.ranker import KNOWN_FEATURES, Featurizer
from coref_core.scorers.neural.spans import NeuralDetector
from coref_core.scorers.neural.states import Scale
from coref_core.scorers.neural.tape import Shapes, Weights

# Another name, so that a release without adapters refuses the model.
_TUNED = f"{loading.NAME}-tuned"


def parts(
    detector: NeuralDetector, classifier: NeuralClassifier, adapters: Weights
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Entries for the header, and arrays by name."""
    networks = {
        **{f"mentions/{n}": weights for n, weights in enumerate(detector.networks)},
        **{f"antecedents/{n}": weights for n, weights in enumerate(classifier.rankers)},
        "entities": classifier.second_pass,
        **({"scale": vars(detector.scale)} if detector.scale else {}),
        "adapters": adapters,
    }
    encoder = _TUNED if adapters else loading.NAME
    header = {
        "encoder": encoder if detector.scale else None,
        "networks": {"mentions": len(detector.networks), "antecedents": len(classifier.rankers)},
        "mentions": {"threshold": detector.threshold},
        "pairs": {
            "features": classifier.featurizer.features,
            "first_share": classifier.first_share,
        },
    }
    return header, {
        f"{folder}/{name}": array.astype(np.float16)
        for folder, weights in networks.items()
        for name, array in weights.items()
    }


def read(header: Any, array: Callable[[str, Any], Any]) -> tuple[NeuralDetector, NeuralClassifier]:
    """Raises ValueError or LookupError if the file is damaged."""

    def ensemble(part: str, shapes: Shapes) -> tuple[Weights, ...]:
        if header["networks"][part] < 1:
            raise ValueError(part)
        return tuple(
            read_weights(array, f"{part}/{n}", shapes) for n in range(header["networks"][part])
        )

    if header["encoder"] not in (None, loading.NAME, _TUNED):
        raise CorefError(f"the encoder {header['encoder']} needs a newer Corefscope.")
    if unknown := set(header["pairs"]["features"]) - KNOWN_FEATURES.keys():
        raise CorefError(f"the feature {min(unknown)} needs a newer Corefscope.")
    scale = read_scale(array) if header["encoder"] else None
    featurizer = Featurizer(tuple(header["pairs"]["features"]), scale)
    detectors = ensemble("mentions", spans.shapes(scale is not None))
    rankers = ensemble("antecedents", featurizer.shapes())
    first_share = float(header["pairs"].get("first_share", 0))  # Format 3 brought it.
    if not 0 <= first_share <= 1:
        raise ValueError("first_share")
    entities = read_weights(array, "entities", second_pass.SHAPES)
    return (
        NeuralDetector(detectors, scale, float(header["mentions"]["threshold"])),
        NeuralClassifier(featurizer, rankers, entities, first_share),
    )


def read_adapters(header: Any, array: Callable[[str, Any], Any]) -> Weights:
    return read_weights(
        array, "adapters", loading.ADAPTERS if header.get("encoder") == _TUNED else {}
    )


def read_weights(array: Callable[[str, Any], Any], folder: str, shapes: Shapes) -> Weights:
    weights = {name: array(f"{folder}/{name}", np.float32) for name in shapes}
    if any(a.shape != shapes[n] or not np.isfinite(a).all() for n, a in weights.items()):
        raise ValueError(folder)
    return weights


def read_scale(array: Callable[[str, Any], Any]) -> Scale:
    scale = Scale(**read_weights(array, "scale", {"mean": (WIDTH,), "spread": (WIDTH,)}))
    if not (scale.spread > 0).all():
        raise ValueError("scale")
    return scale
