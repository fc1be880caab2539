"""A model whose scores stay as they are when the shipped encoder is tuned again."""

import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from coref_core.scorers.model import load_model, to_bytes

_FOLDER = tempfile.TemporaryDirectory()


@cache
def untuned_fiction() -> str:
    """The path of `fiction` without its adapters, for tests that need particular links."""
    path = Path(_FOLDER.name) / "untuned.model"
    path.write_bytes(to_bytes(replace(load_model("fiction"), adapters={})))
    return str(path)
