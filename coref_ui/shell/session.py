"""The session: what the app remembers about one browser tab between page runs.

Only this module touches `st.session_state`. What several pages share is a field of `Session`. What
one module remembers is a dataclass of its own, which `part` hands out.

A click ends the page run that is under way, at its next call to Streamlit or to this module. So
changes that belong together have no such call between them, and after long work the state is
fetched anew, which keeps a run that has been overtaken from writing to it.
"""

from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from coref_ui.shell.preferences import PreferenceStore

Part = TypeVar("Part")
Parameters = dict[str, list[str]]

KEY = "corefscope"


@dataclass
class Selection:
    """The ids of the selected mention or pair, and the key of their document.

    `anchor` is the last selection that was not made inside the graph or a table. While `pairing`,
    the next click adds a second mention.
    """

    document: str | None = None
    ids: list[str] = field(default_factory=list)
    anchor: list[str] = field(default_factory=list)
    pairing: bool = False


@dataclass
class Handover:
    """How Inspect is to show a document that was opened from Errors, Entities or a link.

    `start` is what the run starts from. `borrowed` holds its settings if they are not
    the user's own, which they must not overwrite. `shown` is the partition to show first.
    """

    document: str
    start: str | None
    borrowed: PreferenceStore | None = None
    shown: str | None = None
    is_link: bool = False


@dataclass
class Session:
    """What the pages share.

    `document` is the key of the open sample or layer. `link` holds the parameters of an address
    that the user opened or went back to, until the page has followed them. `arrivals` counts the
    changes of page.
    """

    page: str | None = None
    arrivals: int = 0
    link: Parameters | None = None
    document: str | None = None
    selection: Selection = field(default_factory=Selection)
    preferences: PreferenceStore = field(default_factory=PreferenceStore)
    handover: Handover | None = None
    parts: dict[type, Any] = field(default_factory=dict)

    @property
    def inspected_with(self) -> PreferenceStore:
        """The settings that Inspect shows and changes."""
        return (self.handover and self.handover.borrowed) or self.preferences


def current() -> Session:
    if KEY not in st.session_state:
        st.session_state[KEY] = Session()
    found: Session = st.session_state[KEY]
    return found


def part(kind: type[Part]) -> Part:
    """The session's one instance of a dataclass, made with its defaults on first use."""
    parts = current().parts
    found: Part = parts[kind] if kind in parts else parts.setdefault(kind, kind())
    return found


def clear() -> None:
    """Forget everything, for somebody else is at the browser."""
    st.session_state.clear()


def widget_value(key: str, default: Any = None) -> Any:
    """What the browser last sent for a widget, in a callback or before the widget is drawn."""
    return st.session_state.get(key, default)


def set_widget_value(key: str, value: Any) -> None:
    """For a widget that takes no initial value, such as a table's selection."""
    st.session_state[key] = value
