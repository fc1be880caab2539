"""The lower layers of RoBERTa or XLM-RoBERTa as an ONNX graph with 8-bit weights.

The hub has only the weights, and the usual exporter needs torch.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, helper, numpy_helper

WIDTH, HEADS = 768, 12
_HEAD_WIDTH = WIDTH // HEADS
FIRST_POSITION = 2
_LARGEST_WEIGHT = 63  # Seven bits: with eight, sums overflow on processors without VNNI.


class _Outliers(NamedTuple):
    """Values so large that they would use up the range of a byte.

    Some `dimensions` always are, and are divided by a factor. Inside a layer some `tokens` may be.
    """

    dimensions: dict[int, float]
    tokens: bool


_ENGLISH = _Outliers({588: 7.0, 551: 3.0, 77: 3.0, 496: 2.5, 61: 2.5, 330: 2.0}, tokens=False)
_MULTILINGUAL = _Outliers({720: 4.5, 588: 3.5, 180: 4.0, 741: 4.0, 101: 2.0, 259: 2.0}, tokens=True)


class _Graph:
    """An ONNX graph under construction. `weight` gives a pretrained array by its name."""

    def __init__(self, weight: Callable[[str], Any]) -> None:
        self.weight = lambda name: weight(f"roberta.{name}")
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        """Add a node, and name its result. An input is an earlier result's name, or a constant."""
        name = name or f"node{len(self.nodes)}"
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        self.nodes.append(helper.make_node(operator, names, [name], **attributes))
        return name

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def dense(self, rows: str, part: str, damping: Any = None) -> str:
        """A linear layer with rounded weights, from shape (n, inputs) to (n, outputs).

        `rows` have been divided by `damping`, which the weights make good.
        """
        weights = self.weight(f"{part}.weight").T
        if damping is not None:
            weights = weights * damping[:, None]
        return self._rounded_product(rows, weights, "", self.weight(f"{part}.bias"))

    def dense_by_token(self, rows: str, part: str) -> str:
        """Like `dense`, but each of the rows, which are mostly positive, gets a byte's range."""
        add = self.add
        greatest = add("Max", add("ReduceMax", rows, axes=[1]), np.float32(1))
        product = self._rounded_product(add("Div", rows, greatest), self.weight(f"{part}.weight").T)
        return add("Add", add("Mul", product, greatest), self.weight(f"{part}.bias"))

    def _rounded_product(self, rows: str, weights: Any, *more: Any) -> str:
        scale = np.abs(weights).max(axis=0) / _LARGEST_WEIGHT
        rounded = np.round(weights / scale).astype(np.int8)
        return self.add(
            "DynamicQuantizeMatMul", rows, rounded, scale, *more, domain="com.microsoft"
        )

    def normalised(self, rows: str, part: str) -> str:
        gain, bias = self.weight(f"{part}.weight"), self.weight(f"{part}.bias")
        return self.add("LayerNormalization", rows, gain, bias, epsilon=1e-5)

    def serialised(self, given: Any, results: Sequence[str], dimensions: int) -> bytes:
        outputs = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * dimensions)
            for name in results
        ]
        model = helper.make_model(
            helper.make_graph(self.nodes, "encoder", [given], outputs, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=8,
        )
        return model.SerializeToString()


def encoder_graph(
    weight: Callable[[str], Any],
    states: Sequence[int],
    heads: Sequence[tuple[int, int]],
    *,
    is_tuned: bool,
) -> bytes:
    """From n `ids` to `states` of shape (layers, n, WIDTH) and `attention` of (heads, n, n).

    `states` names layers and `heads` (layer, head) pairs, in ascending order and counting from 0.
    A tuned encoder is rounded more finely. Models that were fitted on the other keep their scores.
    """
    graph = _Graph(weight)
    add = graph.add
    pieces = graph.weight("embeddings.word_embeddings.weight").astype(np.float16)
    rows = _embedded(graph, add("Cast", add("Gather", pieces, "ids"), to=TensorProto.FLOAT))
    kept_states, kept_attention = [], []
    for layer in range(states[-1] + 1):
        rows, attention = _layer(graph, layer, rows, _ENGLISH._replace(tokens=is_tuned))
        if wanted := [head for at, head in heads if at == layer]:
            kept_attention.append(add("Gather", attention, wanted))
        if layer in states:
            kept_states.append(add("Unsqueeze", rows, [0]))
    add("Concat", *kept_states, axis=0, name="states")
    add("Concat", *kept_attention, axis=0, name="attention")
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, ["pieces"])
    return graph.serialised(ids, ("states", "attention"), 3)


def multilingual_graph(weight: Callable[[str], Any], layers: int) -> bytes:
    """From the vectors of n pieces, `words`, to their `states`. Both have shape (n, WIDTH)."""
    graph = _Graph(weight)
    rows = _embedded(graph, "words")
    for layer in range(layers):
        rows, _ = _layer(graph, layer, rows, _MULTILINGUAL)
    graph.add("Identity", rows, name="states")
    words = helper.make_tensor_value_info("words", TensorProto.FLOAT, ["pieces", WIDTH])
    return graph.serialised(words, ("states",), 2)


def _embedded(graph: _Graph, words: str) -> str:
    """The input of the first layer, of shape (n, WIDTH)."""
    add = graph.add
    places, segments = (
        graph.weight(f"embeddings.{name}_embeddings.weight") for name in ("position", "token_type")
    )
    positions = add("Slice", places[FIRST_POSITION:] + segments[0], [0], add("Shape", words, end=1))
    return graph.normalised(add("Add", words, positions), "embeddings.LayerNorm")


def _layer(graph: _Graph, layer: int, rows: str, outliers: _Outliers) -> tuple[str, str]:
    """A layer's output, of shape (n, WIDTH), and its attention, of (HEADS, n, n)."""
    add, part = graph.add, f"encoder.layer.{layer}"
    damping = np.ones(WIDTH, dtype=np.float32)
    damping[list(outliers.dimensions)] = list(outliers.dimensions.values())
    damped = add("Div", rows, damping)

    def by_head(name: str, order: list[int]) -> str:
        mapped = graph.dense(damped, f"{part}.attention.self.{name}", damping)
        return add("Transpose", add("Reshape", mapped, [-1, HEADS, _HEAD_WIDTH]), perm=order)

    query = add("Mul", by_head("query", [1, 0, 2]), np.float32(_HEAD_WIDTH**-0.5))
    attention = add("Softmax", add("MatMul", query, by_head("key", [1, 2, 0])), axis=-1)
    mixed = add("Transpose", add("MatMul", attention, by_head("value", [1, 0, 2])), perm=[1, 0, 2])
    update = graph.dense(add("Reshape", mixed, [-1, WIDTH]), f"{part}.attention.output.dense")
    rows = graph.normalised(add("Add", rows, update), f"{part}.attention.output.LayerNorm")
    inner = graph.dense(add("Div", rows, damping), f"{part}.intermediate.dense", damping)
    dense = graph.dense_by_token if outliers.tokens else graph.dense
    update = dense(add("Gelu", inner, domain="com.microsoft"), f"{part}.output.dense")
    return graph.normalised(add("Add", rows, update), f"{part}.output.LayerNorm"), attention
