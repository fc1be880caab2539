"""An encoder in torch, so that its adapters can be tuned."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch.nn import functional

from coref_core.data.graph import Ints
from coref_core.language.encoder.adapters import MAPS, WIDTH, layers_of, pretrained_map
from coref_core.language.encoder.onnx_graph import FIRST_POSITION, HEADS
from coref_core.language.encoder.pieces import Window
from coref_core.scorers.neural.tape import Array, Weights
from coref_core.support.files import write_atomically
from coref_core.training.multilingual.checkpoints import window_path

_NORMS = ("attention.output.LayerNorm", "output.LayerNorm")
_PADDED_TO = 16  # Each new length of a matrix costs the processor a new kernel.
_DECAY = 0.05


class LayerOutput(NamedTuple):
    """`rows` has shape (pieces, WIDTH) and `attention` (HEADS, pieces, pieces), both padded."""

    rows: torch.Tensor
    attention: torch.Tensor


class TorchEncoder:
    """The pretrained layers with `adapters` that learn, on a GPU if there is one.

    `weight` gives a pretrained array by its name, and `vocabulary` has a vector for each piece.
    What the layers without adapters make of a window never changes, so it is kept in `folder`.
    """

    def __init__(
        self, weight: Callable[[str], Array], vocabulary: Any, adapters: Weights, folder: Path
    ) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._type = torch.bfloat16 if _has_bfloat16(self.device) else torch.float32
        self._vocabulary, self._folder, self._tuned = vocabulary, folder, layers_of(adapters)
        places = weight("roberta.embeddings.position_embeddings.weight")[FIRST_POSITION:]
        self._places = places + weight("roberta.embeddings.token_type_embeddings.weight")[0]

        def norm(part: str) -> list[torch.Tensor]:
            return [self._tensor(weight(f"roberta.{part}.{kind}")) for kind in ("weight", "bias")]

        self._pretrained = {"embeddings": norm("embeddings.LayerNorm")}
        for layer in range(self._tuned[-1] + 1):
            for name in MAPS:
                parts = pretrained_map(weight, layer, name)
                self._pretrained[f"{layer}.{name}"] = list(map(self._tensor, parts))
            for name in _NORMS:
                self._pretrained[f"{layer}.{name}"] = norm(f"encoder.layer.{layer}.{name}")
        self._adapters = {
            name: torch.tensor(array, device=self.device, requires_grad=True)
            for name, array in adapters.items()
        }
        self._optimiser = torch.optim.AdamW(
            self._adapters.values(), betas=(0.9, 0.99), weight_decay=_DECAY, fused=True
        )

    @property
    def adapters(self) -> Weights:
        return {name: array.detach().cpu().numpy() for name, array in self._adapters.items()}

    def run(self, ids: Ints) -> dict[int, LayerOutput]:
        """What each tuned layer makes of some pieces."""
        padding = -len(ids) % _PADDED_TO
        mask = self._tensor(np.pad(np.zeros(len(ids)), (0, padding), constant_values=-1e4))
        rows, outputs = self._lower(ids, mask), {}
        for layer in self._tuned:
            outputs[layer] = self._layer(layer, rows, mask)
            rows = outputs[layer].rows
        return outputs

    def step(self, rate: float) -> None:
        """Change the adapters by the gradients received since the last step."""
        torch.nn.utils.clip_grad_norm_(self._adapters.values(), 1.0)
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()
        self._optimiser.zero_grad()

    def _tensor(self, array: Any) -> torch.Tensor:
        return torch.tensor(array, device=self.device).to(self._type)

    @torch.no_grad()
    def _lower(self, ids: Ints, mask: torch.Tensor) -> torch.Tensor:
        path = window_path(self._folder, ids)
        if path.exists():
            return load_file(path)["rows"].to(self.device, self._type)
        embedded = self._vocabulary[ids] + self._places[: len(ids)]
        rows = self._norm(
            "embeddings", self._tensor(np.pad(embedded, ((0, len(mask) - len(ids)), (0, 0))))
        )
        for layer in range(self._tuned[0]):
            rows = self._layer(layer, rows, mask).rows
        write_atomically(path, save({"rows": rows.cpu()}))
        return rows

    def _layer(self, layer: int, rows: torch.Tensor, mask: torch.Tensor) -> LayerOutput:
        size = len(rows)
        parts = self._map(f"{layer}.attention.self", rows).view(size, 3, HEADS, -1)
        query, key, value = parts.permute(1, 2, 0, 3).contiguous()
        # On a processor this is twice as fast as torch's own attention.
        affinity = torch.baddbmm(mask, query * query.shape[-1] ** -0.5, key.transpose(1, 2))
        attention = affinity.softmax(dim=-1)
        mixed = (attention @ value).transpose(0, 1).reshape(size, WIDTH)
        update = self._map(f"{layer}.attention.output.dense", mixed)
        rows = self._norm(f"{layer}.attention.output.LayerNorm", rows + update)
        inner = functional.gelu(self._map(f"{layer}.intermediate.dense", rows))
        update = self._map(f"{layer}.output.dense", inner)
        return LayerOutput(self._norm(f"{layer}.output.LayerNorm", rows + update), attention)

    def _map(self, name: str, rows: torch.Tensor) -> torch.Tensor:
        result = functional.linear(rows, *self._pretrained[name])
        if f"{name}.down" in self._adapters:
            down, up = (self._adapters[f"{name}.{side}"].to(self._type) for side in ("down", "up"))
            result.addmm_(rows @ down, up)
        return result

    def _norm(self, name: str, rows: torch.Tensor) -> torch.Tensor:
        gain, bias = self._pretrained[name]
        return functional.layer_norm(rows, (WIDTH,), gain, bias, eps=1e-5)


class TorchReader(TorchEncoder):
    """The multilingual encoder as a course's reader."""

    def read(self, window: Window) -> Array:
        """A vector for each token, of shape (tokens, WIDTH)."""
        rows = self.run(window.ids)[self._tuned[-1]].rows.float()
        self._states = (rows[window.firsts] + rows[window.lasts]) / 2
        states: Array = self._states.detach().cpu().numpy()
        return states

    def receive(self, gradient: Array) -> None:
        """Take the loss's gradient at what was last read."""
        self._states.backward(torch.from_numpy(gradient).to(self.device))


def _has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in 16 bits, which is far faster. Emulation is slow."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
