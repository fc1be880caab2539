"""What a multilingual model has learned, and its part of a model file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from coref_core.errors import CorefError
from coref_core.language.encoder import multilingual
from coref_core.language.encoder.loading import EncoderRecipe
from coref_core.scorers.multilingual import antecedents, spans
from coref_core.scorers.neural.states import Scale
from coref_core.scorers.neural.storage import read_scale, read_weights
from coref_core.scorers.neural.tape import Weights
from coref_core.support.lazy import cached_property

HEADS = spans.SHAPES | antecedents.SHAPES
OTHER = ""
"""Stands for every language that a model has not learned."""


class Convention(NamedTuple):
    """What counts as a mention, and as a link, in a language.

    `corpora` weighs the corpora that the model has learned from. A span is a mention if its
    probability reaches `least_confidence` and, without `singletons`, if it gets linked.
    `threshold` is the default of that option.
    """

    corpora: tuple[float, ...]
    singletons: bool
    least_confidence: float
    threshold: float


@dataclass(frozen=True, eq=False)
class Network:
    """The encoder's `adapters`, the `heads`, and the `conventions` by the code of a language."""

    adapters: Weights
    heads: Weights
    scale: Scale
    conventions: Mapping[str, Convention]

    def convention(self, code: str) -> Convention:
        return self.conventions.get(code) or self.conventions[OTHER]

    @cached_property
    def recipe(self) -> EncoderRecipe:
        return multilingual.recipe_for(self.adapters)

    def parts(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Entries for the file's header, and arrays by name."""
        conventions = {code: c._asdict() for code, c in sorted(self.conventions.items())}
        folders = {"adapters": self.adapters, "heads": self.heads, "scale": vars(self.scale)}
        return {"encoder": multilingual.NAME, "conventions": conventions}, {
            f"{folder}/{name}": weights[name].astype(np.float16)
            for folder, weights in folders.items()
            for name in sorted(weights)
        }

    @classmethod
    def read(cls, header: Any, array: Callable[[str, Any], Any]) -> Self:
        """Raises ValueError or LookupError if the file is damaged."""
        if header["encoder"] != multilingual.NAME:
            raise CorefError(f"the encoder {header['encoder']} needs a newer Corefscope.")
        conventions = {
            str(code): Convention(
                tuple(map(float, given["corpora"])),
                bool(given["singletons"]),
                float(given["least_confidence"]),
                float(given["threshold"]),
            )
            for code, given in dict(header["conventions"]).items()
        }
        for corpora, _, *limits in (conventions[OTHER], *conventions.values()):
            is_sound = len(corpora) == spans.CORPORA and np.isfinite(corpora).all()
            if not (is_sound and all(0.01 <= limit < 1 for limit in limits)):
                raise ValueError("conventions")
        return cls(
            read_weights(array, "adapters", multilingual.ADAPTERS),
            read_weights(array, "heads", HEADS),
            read_scale(array),
            conventions,
        )
