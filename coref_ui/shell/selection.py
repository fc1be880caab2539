"""The selected mention or pair, which lives in the session and shows in the address."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any

import streamlit as st

from coref_ui.shell import address, components, session
from coref_ui.shell.session import Selection


def of(document_key: str, ids: Sequence[str]) -> Selection:
    kept = list(dict.fromkeys(map(str, ids)))[:2]
    return Selection(document_key, kept, kept)


def start(
    document_key: str, known: Mapping[str, int], suggest: Callable[[], Sequence[str]]
) -> None:
    """Keep what is selected in this document, as far as it is `known`. Else take a suggestion."""
    state = session.current()
    ids = state.selection.ids if state.selection.document == document_key else []
    valid = [id for id in ids if id in known]
    if valid != ids or not valid:
        carry(document_key, valid or suggest())


def remembered(document_keys: Container[str]) -> str | None:
    """The mention that was last selected, on any page, if it was in one of these."""
    selection = session.current().selection
    return selection.ids[-1] if selection.ids and selection.document in document_keys else None


def carry(document_key: str, ids: Sequence[str]) -> None:
    """Select for the page that is about to open this document."""
    session.current().selection = of(document_key, ids)


def publish(document_key: str, ids: Sequence[str]) -> None:
    """Select for a page that keeps a cursor of its own."""
    carry(document_key, ids)
    show_in_address()


def show_in_address(**more: str | Sequence[str]) -> None:
    state = session.current()
    is_here = state.selection.document == state.document
    address.show(document=state.document, mention=state.selection.ids if is_here else None, **more)


def select(ids: Sequence[str], *, in_place: bool = False) -> None:
    """`in_place` leaves the graph and the tables showing what they showed."""
    selection = session.current().selection
    selection.ids = of("", ids).ids
    if not in_place:
        selection.anchor = selection.ids


def await_second() -> None:
    session.current().selection.pairing = True


def on_event(event: dict[str, Any]) -> None:
    selection, ids = session.current().selection, event.get("ids", [])
    if selection.pairing and len(ids) == 1:
        ids = [*selection.ids[:1], *ids]
    selection.pairing = False
    select(ids, in_place=bool(event.get("inPlace")))


def places(known: Mapping[str, int]) -> list[int]:
    return sorted(known[id] for id in session.current().selection.ids if id in known)


def anchor(known: Mapping[str, int]) -> list[int]:
    """What views are arranged around: the last selection that was not made inside one of them."""
    ids = session.current().selection.anchor
    return sorted(known[id] for id in ids if id in known) or places(known)


def broadcast(path: Sequence[str]) -> None:
    """Tell the widgets in the browser, so that the heavy ones need not be sent again."""
    with st.container(key="unseen"):
        components.mount(
            "broadcast", "broadcast", {"ids": session.current().selection.ids, "path": list(path)}
        )
