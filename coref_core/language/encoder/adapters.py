"""Adapters, which tune the top layers of an encoder.

An adapter is a pair of thin matrices whose product is added to a pretrained one (Hu et al. 2022).
"""

import hashlib
from collections.abc import Callable, Mapping
from itertools import product

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

WIDTH = 768

# For each linear map of a layer: its inputs, outputs, and the rank of its adapter.
MAPS = {
    "attention.self": (WIDTH, 3 * WIDTH, 64),
    "attention.output.dense": (WIDTH, WIDTH, 32),
    "intermediate.dense": (WIDTH, 4 * WIDTH, 32),
    "output.dense": (4 * WIDTH, WIDTH, 32),
}


def shapes(layers: range) -> dict[str, tuple[int, ...]]:
    return {
        f"{layer}.{name}.{side}": shape
        for layer in layers
        for name, (inputs, outputs, rank) in MAPS.items()
        for side, shape in (("down", (inputs, rank)), ("up", (rank, outputs)))
    }


def layers_of(adapters: Mapping[str, Array]) -> list[int]:
    return sorted({int(name.partition(".")[0]) for name in adapters})


def graph_name(adapters: Mapping[str, Array]) -> str:
    """The file of the encoder with these adapters, which all models that have them share."""
    digest = hashlib.sha256(b"".join(adapters[name].tobytes() for name in sorted(adapters)))
    return f"encoder-{digest.hexdigest()[:16]}.onnx"


def pretrained_map(weight: Callable[[str], Array], layer: int, name: str) -> tuple[Array, Array]:
    """The matrix, of shape (outputs, inputs), and the bias of one of the `MAPS`."""
    matrix, bias = (
        np.concatenate([weight(f"{part}.{kind}") for part in _parts(layer, name)])
        for kind in ("weight", "bias")
    )
    return matrix, bias


def merged(weight: Callable[[str], Array], adapters: Mapping[str, Array]) -> Callable[[str], Array]:
    """Like `weight`, which gives a pretrained array by its name, but with the adapters added."""
    changes = {}
    for layer, name in product(layers_of(adapters), MAPS):
        change = (adapters[f"{layer}.{name}.down"] @ adapters[f"{layer}.{name}.up"]).T
        parts = _parts(layer, name)
        for part, rows in zip(parts, np.split(change, len(parts)), strict=True):
            changes[f"{part}.weight"] = rows
    return lambda name: weight(name) + changes[name] if name in changes else weight(name)


def _parts(layer: int, name: str) -> list[str]:
    """The pretrained maps that one of the `MAPS` holds side by side."""
    whole = f"roberta.encoder.layer.{layer}.{name}"
    is_attention = name == "attention.self"
    return [f"{whole}.{part}" for part in ("query", "key", "value")] if is_attention else [whole]
