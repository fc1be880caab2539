"""The weights of the models of speakers and addressees, which `training.speakers` fits."""

import json
from functools import cache
from pathlib import Path

PATH = Path(__file__).parents[2] / "models" / "speakers.json"


@cache
def shipped_weights() -> tuple[dict[str, float], dict[str, float]]:
    """The features' weights by name, for speakers and for addressees."""
    weights = json.loads(PATH.read_text(encoding="utf-8"))
    return weights["speakers"], weights["addressees"]
