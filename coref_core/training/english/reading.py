"""A window as the tuned encoder reads it, and a model's networks run on that, all in torch."""

import math
from typing import Any

import numpy as np
import torch
from scipy.sparse import issparse
from torch.nn import functional

from coref_core.data.graph import Ints
from coref_core.language.encoder.encoding import FAINTEST, REACH, Encoding, OverlappingWindow
from coref_core.language.encoder.loading import HEADS, LAYERS
from coref_core.scorers.neural import inputs, ranker, spans
from coref_core.scorers.neural.ranker import Featurizer
from coref_core.scorers.neural.spans import Spans
from coref_core.scorers.neural.states import Scale
from coref_core.scorers.neural.tape import Weights
from coref_core.scorers.pairs import Pairs
from coref_core.training.torch_encoder import TorchEncoder

_STATES_DROPPED = 0.15


class _TorchTape:
    """The operations of a `Tape` on tensors, so that gradients pass through to the inputs."""

    def __init__(self, weights: Weights) -> None:
        self.weights = {name: torch.from_numpy(array) for name, array in weights.items()}

    def linear(self, name: str, rows: Any) -> torch.Tensor:
        if issparse(rows):
            return torch.from_numpy(rows @ self.weights[name].numpy())
        return torch.as_tensor(rows, dtype=torch.float32) @ self.weights[name]

    def sum(self, bias: str, *terms: torch.Tensor) -> torch.Tensor:
        return sum(terms, self.weights[bias])

    def layer(self, bias: str, *terms: torch.Tensor, dropout: float = 0.0) -> torch.Tensor:
        return self.sum(bias, *terms).relu()

    def take(self, rows: torch.Tensor, places: Ints) -> torch.Tensor:
        return rows.index_select(0, torch.from_numpy(places))

    def product(self, first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
        return first * second

    def dropout(self, rows: torch.Tensor, share: float) -> torch.Tensor:
        return rows


class TunedWindow:
    """One window after the tuned encoder. `encoding` has the rest of its text, and is updated.

    It redoes in torch what `encode` and the `Featurizer` do with the encoder's output.
    """

    def __init__(
        self,
        encoder: TorchEncoder,
        window: OverlappingWindow,
        encoding: Encoding,
        scale: Scale,
        dropout: float = _STATES_DROPPED,
    ) -> None:
        self._read, self._encoding, self._scale = window.read, encoding, scale
        layers, size = encoder.run(window.ids), len(window.ids)
        owner = np.repeat(np.arange(len(window.read)), window.lengths)
        pieces_of = torch.from_numpy(owner == np.arange(len(window.read))[:, None]).float()
        inner = slice(1, size - 1)

        rows = sum(layers[layer].rows[inner].float().cpu() for layer in LAYERS) / len(LAYERS)
        states = pieces_of @ rows / torch.from_numpy(window.lengths)[:, None]
        kept = slice(window.kept.start, window.kept.stop)
        encoding.states[kept] = states.detach()[kept.start - window.read.start :][
            : len(window.kept)
        ]
        scaled = (states - torch.from_numpy(scale.mean)) / torch.from_numpy(scale.spread)
        self._states = functional.dropout(scaled, dropout)

        self._heads = [place for place, (layer, _) in enumerate(HEADS) if layer in layers]
        attention = torch.stack([layers[n].attention[head] for n, head in HEADS if n in layers])
        self._attention = attention[:, window.firsts, inner].float().cpu() @ pieces_of.T

    def log_odds(self, network: Weights, candidates: Spans, rows: Ints) -> torch.Tensor:
        """What a detector's network gives some `rows` of the candidates."""
        tokens, edges = np.unique(candidates.edges[rows], return_inverse=True)
        part = candidates.part(rows, None, None)
        part = part._replace(edges=edges.reshape(-1, 3), states=self._states_at(tokens))
        tape: Any = _TorchTape(network)
        log_odds: Any = spans.log_odds(tape, part)
        return log_odds[:, 0]

    def ratings(self, network: Weights, featurizer: Featurizer, pairs: Pairs) -> torch.Tensor:
        """What a ranker gives some pairs."""
        table, batch = pairs.table, featurizer.batch(pairs)
        used = np.union1d(pairs.i, pairs.j)
        head, first, last = (
            self._states_at(tokens[used]) for tokens in (table.head, table.start, table.end - 1)
        )
        columns = torch.from_numpy(batch.pairs)
        start = columns.shape[1] - inputs.ENCODER_COLUMNS
        tuned = [start + side + place for side in (0, len(HEADS)) for place in self._heads]
        columns[:, tuned] = self._levels(pairs) / 64
        unit = functional.normalize(head)
        columns[:, -1] = 4 * (unit @ unit.T)[batch.i, batch.j]
        states = torch.hstack([head, (first + last) / 2])
        tape: Any = _TorchTape(network)
        ratings: Any = ranker.ratings(tape, batch._replace(states=states, pairs=columns))
        return ratings[:, 0]

    def _states_at(self, tokens: Ints) -> torch.Tensor:
        places = (tokens - self._read.start).clip(0, len(self._read) - 1)
        is_read = torch.from_numpy(places == tokens - self._read.start)
        stored = torch.from_numpy(self._scale.states(self._encoding, tokens))
        return torch.where(is_read[:, None], self._states[places], stored)

    def _levels(self, pairs: Pairs) -> torch.Tensor:
        """The tuned heads' attention within each pair, forward and back."""
        table = pairs.table
        anaphor = table.head[pairs.j]
        is_near = np.abs(anaphor - table.head[pairs.i]) < REACH
        levels = []
        for token in inputs.attended_tokens(table, pairs.i):
            later = np.maximum(anaphor, token) - self._read.start
            earlier = later - np.abs(anaphor - token).clip(max=REACH - 1)
            seen = is_near & (earlier >= 0) & (later < len(self._read))
            a, b = later * seen, earlier * seen
            both = torch.vstack([self._attention[:, a, b], self._attention[:, b, a]]).T
            level = 255 - 254 * both.clamp(FAINTEST, 1).log() / math.log(FAINTEST)
            levels.append(level * torch.from_numpy(seen)[:, None])
        return torch.maximum(*levels)
