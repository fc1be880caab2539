"""A text as the multilingual encoder reads it, with a model's adapters merged into its weights."""

import io
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from coref_core.data.document import Document
from coref_core.language.encoder.adapters import WIDTH, Array, graph_name, merged, shapes
from coref_core.language.encoder.encoding import Encoding, read_side_by_side
from coref_core.language.encoder.loading import Encoder, EncoderRecipe, load_encoder
from coref_core.language.encoder.pieces import Window, windows_of
from coref_core.language.encoder.pretrained import XLM_ROBERTA
from coref_core.support.job import Job

NAME = "xlm-roberta-base-10"
"""Model files name the encoder. A change to its layers or its `pieces` needs another name."""

LAYERS = 10
ADAPTERS = shapes(range(5, LAYERS))

_VOCABULARY = "vocabulary.npy"


def recipe_for(adapters: Mapping[str, Array]) -> EncoderRecipe:
    """Models with equal adapters share a graph, and all share the vocabulary."""
    graph = graph_name(adapters)

    def build(weight: Callable[[str], Any]) -> Iterator[tuple[str, bytes]]:
        from coref_core.language.encoder.onnx_graph import multilingual_graph

        vectors = weight("roberta.embeddings.word_embeddings.weight").astype(np.float16)
        np.save(file := io.BytesIO(), vectors)
        yield _VOCABULARY, file.getvalue()
        yield graph, multilingual_graph(merged(weight, adapters), LAYERS)

    return EncoderRecipe(XLM_ROBERTA, NAME, graph, build, _VOCABULARY)


def encode_with(recipe: EncoderRecipe, document: Document, job: Job) -> Encoding:
    """A vector for each token. This encoder's attention is not kept."""
    encoder, size = load_encoder(job, recipe), len(document.tokens)
    states = np.zeros((size, WIDTH), dtype=np.float16)

    def read(window: Window) -> None:
        states[window.tokens.start : window.tokens.stop] = states_of(encoder, window)

    read_side_by_side([partial(read, w) for w in windows_of(document, encoder.tokenizer)], job)
    return Encoding(states, np.zeros((size, 0, 0), dtype=np.uint8))


def states_of(encoder: Encoder, window: Window) -> Array:
    """The mean of each token's first and last piece. Shape (tokens, WIDTH)."""
    (rows,) = encoder.session.run(
        None, {"words": encoder.vocabulary[window.ids].astype(np.float32)}
    )
    states: Array = (rows[window.firsts] + rows[window.lasts]) / 2
    return states
