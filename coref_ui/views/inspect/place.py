"""Where on Inspect the user is: the open tab, and which partition is shown."""

from dataclasses import dataclass
from typing import Literal

from coref_ui.shell import session

Stage = Literal["before", "after", "both"]
FILE = "file"
"""Shown in place of a stage: the file's own entities, which only the text can have."""


@dataclass
class Place:
    """`shown` is a `Stage`, or `FILE`."""

    tab: str = "Graph"
    shown: str = "after"
    graph: str = "Selection"

    @property
    def stage(self) -> Stage:
        return "before" if self.shown == "before" else "both" if self.shown == "both" else "after"


def current() -> Place:
    return session.part(Place)
