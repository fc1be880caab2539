"""A user's preferences: where their settings differ from the defaults, kept in the workspace."""

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from coref_core.errors import CorefError
from coref_core.rules.custom import CustomRule
from coref_core.support.options import Value
from coref_core.workspace import Workspace

Key = TypeVar("Key")
Item = TypeVar("Item")


@dataclass(frozen=True)
class Preferences:
    """The differences from the default settings, so that a later default reaches every user.

    Without a `model`, each document gets its own. A layer in Annotate keeps its own in any case,
    unless `model_for_layers`. `options` are by name and by the default that they replace, as a
    threshold that was set for one model does not suit another. `starts` are by document key, and
    `learned_weights` by model. A learned rule that is off has the weight 0 there, and any weight
    that the user gave it waits in `idle_weights`.
    """

    model: str | None = None
    model_for_layers: bool = False
    solver: str | None = None
    starts: Mapping[str, str] = field(default_factory=dict)
    rules: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[tuple[str, Value], Value] = field(default_factory=dict)
    custom_rules: tuple[CustomRule, ...] = ()
    learned_weights: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    idle_weights: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    def as_json(self) -> str:
        data = vars(self) | {
            "options": [
                {"name": name, "default": default, "value": value}
                for (name, default), value in self.options.items()
            ],
            "custom_rules": [rule.as_data() for rule in self.custom_rules],
        }
        return json.dumps({name: value for name, value in data.items() if value})

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Fields and rules of one's own that only another version understands are passed over."""
        data = json.loads(text or "{}")
        custom_rules = []
        for rule in data.get("custom_rules", ()):
            with suppress(CorefError):
                custom_rules.append(CustomRule.from_data(rule))
        data["custom_rules"] = tuple(custom_rules)
        data["options"] = {(o["name"], o["default"]): o["value"] for o in data.get("options", ())}
        return cls(**{name: data[name] for name in vars(cls()) if name in data})


def with_entry(entries: Mapping[Key, Item], key: Key, item: Item, default: Item) -> dict[Key, Item]:
    """A copy that has `item` under `key`, or nothing there if it is the default."""
    changed = {**entries, key: item}
    if item == default:
        del changed[key]
    return changed


class PreferenceStore:
    """The preferences in force. Once it has a workspace, every change is written there.

    A change that cannot be written holds for the session, and `problem` says why. `before_reset`
    is what a reset took away, until the next change. `changes_elsewhere` counts those that were
    taken up from the workspace.
    """

    def __init__(self, current: Preferences | None = None) -> None:
        self.current = current or Preferences()
        self.before_reset: Preferences | None = None
        self.problem = ""
        self.changes_elsewhere = 0
        self._workspace: Workspace | None = None
        self._stored = ""
        self._lock = threading.Lock()  # A new page run may start before the last has ended.

    def follow(self, workspace: Workspace) -> Self:
        """Take up what is stored, which another tab may have changed."""
        with self._lock:
            self._workspace = workspace
            if (stored := workspace.preferences.text()) != self._stored:
                self._stored, self.current = stored, Preferences.from_json(stored)
                self.before_reset, self.problem = None, ""
                self.changes_elsewhere += 1
        return self

    def latest(self) -> Preferences:
        """The preferences with other tabs' changes, for a callback, which runs before the page."""
        if self._workspace:
            with suppress(CorefError):  # The page reports a workspace that cannot be read.
                self.follow(self._workspace)
        return self.current

    def change(self, **fields: Any) -> None:
        if replace(self.current, **fields) != self.current:
            self.put(replace(self.latest(), **fields))

    def reset(self) -> None:
        before = self.latest()
        self.put(Preferences())
        self.before_reset = before

    def put(self, preferences: Preferences) -> None:
        with self._lock:
            if preferences == self.current:
                return
            self.current, self.before_reset = preferences, None
            if self._workspace:
                try:
                    self._workspace.preferences.store(text := preferences.as_json())
                    self._stored, self.problem = text, ""
                except CorefError as error:
                    self.problem = f"These settings last only until a reload. {error}"
