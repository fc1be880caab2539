"""The corrections that each user has made in Inspect, which belong to no layer yet."""

from collections.abc import Callable
from dataclasses import dataclass

from coref_core.workspace.entries import Transaction
from coref_core.workspace.handle import Handle


@dataclass(frozen=True)
class StoredCorrections:
    """The holder's list, as JSON, for each document: a layer's id or a sample's name."""

    _handle: Handle

    def text(self, document: int | str) -> str:
        """Empty if nothing has been stored."""
        with self._handle.open() as tx:
            return _text(tx, document)

    def change(self, document: int | str, changed: Callable[[str], str]) -> None:
        """Store what `changed` makes of the stored text. No other tab can come in between."""
        with self._handle.open(writes=True) as tx:
            layer = tx.entry(document).id if isinstance(document, int) else None
            tx.database.execute(
                "INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?, ?)",
                (*_key(tx, document), layer, changed(_text(tx, document))),
            )


def _key(tx: Transaction, document: int | str) -> tuple[str, int, str]:
    return tx.owner, tx.member.id if tx.member else 0, str(document)


def _text(tx: Transaction, document: int | str) -> str:
    query = "SELECT content FROM corrections WHERE (owner, member, document) = (?, ?, ?)"
    found = tx.database.execute(query, _key(tx, document)).fetchone()
    return str(found[0]) if found else ""
