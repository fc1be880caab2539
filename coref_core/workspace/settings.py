"""What a workspace keeps beside its documents: each user's preferences, and the scheme."""

from dataclasses import dataclass

from coref_core.schemes.file import from_toml
from coref_core.schemes.scheme import Scheme
from coref_core.workspace.entries import Transaction
from coref_core.workspace.handle import ConflictError, Handle


@dataclass(frozen=True)
class StoredPreferences:
    """What the holder has changed in the app's settings, as JSON."""

    _handle: Handle

    def text(self) -> str:
        """The stored preferences, or "" if there are none."""
        with self._handle.open() as tx:
            found = tx.database.execute(
                "SELECT content FROM preferences WHERE owner = ? AND member = ?",
                (tx.owner, tx.member.id if tx.member else 0),
            ).fetchone()
        return str(found[0]) if found else ""

    def store(self, text: str) -> None:
        with self._handle.open(writes=True) as tx:
            tx.database.execute(
                "INSERT OR REPLACE INTO preferences VALUES (?, ?, ?)",
                (tx.owner, tx.member.id if tx.member else 0, text),
            )


@dataclass(frozen=True)
class StoredScheme:
    """The annotation scheme of the workspace. It is the plain one until a lead sets another."""

    _handle: Handle

    def read(self) -> Scheme:
        return from_toml(self.text())

    def text(self) -> str:
        """The TOML as it was typed. Empty if none has been stored."""
        with self._handle.open() as tx:
            return _scheme_text(tx)

    def store(self, text: str, *, replacing: str | None = None) -> None:
        """Store TOML, if it is a valid scheme. With `replacing`, that must be the stored text."""
        with self._handle.open(writes=True, leads=True) as tx:
            from_toml(text)
            if replacing is not None and _scheme_text(tx) not in (replacing, text):
                raise ConflictError("The scheme has been changed elsewhere since you began.")
            tx.database.execute("INSERT OR REPLACE INTO schemes VALUES (?, ?)", (tx.owner, text))


def _scheme_text(tx: Transaction) -> str:
    query = "SELECT content FROM schemes WHERE owner = ?"
    found = tx.database.execute(query, (tx.owner,)).fetchone()
    return str(found[0]) if found else ""
