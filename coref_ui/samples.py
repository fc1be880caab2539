"""The documents that ship with the app."""

import tomllib
from dataclasses import dataclass
from functools import cache

from coref_core.data.document import Document
from coref_core.formats import read_file
from coref_core.support.lazy import cached_property
from coref_core.workspace import Workspace
from coref_ui.paths import SAMPLES


@dataclass(frozen=True)
class Sample:
    file: str
    title: str

    @cached_property
    def document(self) -> Document:
        return read_file(SAMPLES / self.file)[0]


@cache
def samples() -> dict[str, Sample]:
    """By the name that stands for each in a URL. The first is the one that the app opens on."""
    index = tomllib.loads((SAMPLES / "index.toml").read_text(encoding="utf-8"))
    return {name: Sample(**entry) for name, entry in index.items()}


def stored_layer(workspace: Workspace, key: str) -> int:
    """The id of the layer that a key names. A sample is first copied into the workspace."""
    if sample := samples().get(key):
        return workspace.add(sample.file, (SAMPLES / sample.file).read_bytes())[0]
    return int(key)
