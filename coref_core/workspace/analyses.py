"""Saved error analyses: their choices, their uploaded files, and the user's tags."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any, NamedTuple

from coref_core.errors import CorefError
from coref_core.workspace.deletion import documents_in, erasing
from coref_core.workspace.handle import Handle
from coref_core.workspace.layers import LONGEST_NAME

Files = Sequence[tuple[str, bytes]]

UNTITLED = "Untitled"
_AGREEMENT = ""  # No user can give an analysis this name.


class Tagging(NamedTuple):
    """The user's categories for a row, and their note on it."""

    tags: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Analyses:
    """A workspace's analyses, which are the owner's and a lead's."""

    _handle: Handle

    @contextmanager
    def _of(self, id: int, *, writes: bool = False) -> Iterator[Connection]:
        with self._handle.open(writes=writes, leads=True) as tx:
            query = "SELECT 1 FROM analyses WHERE id = ? AND owner = ?"
            if not tx.database.execute(query, (id, tx.owner)).fetchone():
                raise CorefError("That analysis has been deleted. Reload the page.")
            if writes:
                query = "UPDATE analyses SET recency = 1 + (SELECT max(recency) FROM analyses)"
                tx.database.execute(f"{query} WHERE id = ?", (id,))
            yield tx.database

    def names(self) -> dict[int, str]:
        """The one that was changed last comes first."""
        with self._handle.open(leads=True) as tx:
            query = "SELECT id, name FROM analyses WHERE owner = ? ORDER BY recency DESC, id DESC"
            return {id: name for id, name in tx.database.execute(query, (tx.owner,)) if name}

    def of_agreement(self) -> int | None:
        """The unlisted analysis that holds the Agreement page's uploads, if there have been any."""
        with self._handle.open(leads=True) as tx:
            query = "SELECT id FROM analyses WHERE owner = ? AND name = ?"
            found = tx.database.execute(query, (tx.owner, _AGREEMENT)).fetchone()
        return int(found[0]) if found else None

    def create_for_agreement(self) -> int:
        """The id of that analysis, which is made if need be."""
        with self._handle.open(writes=True, leads=True) as tx:
            (id,) = tx.database.execute(
                "INSERT INTO analyses (owner, name) VALUES (?, ?) "
                "ON CONFLICT DO UPDATE SET name = name RETURNING id",
                (tx.owner, _AGREEMENT),
            ).fetchone()
        return int(id)

    def create(self) -> int:
        with self._handle.open(writes=True, leads=True) as tx:
            query = "SELECT name FROM analyses WHERE owner = ?"
            taken = {name for (name,) in tx.database.execute(query, (tx.owner,))} - {_AGREEMENT}
            if self._handle.quota:
                self._handle.quota.check_analyses(len(taken) + 1)
            names = (UNTITLED, *(f"{UNTITLED} {number}" for number in range(2, len(taken) + 2)))
            (id,) = tx.database.execute(
                "INSERT INTO analyses (owner, name, recency) "
                "VALUES (?, ?, 1 + (SELECT coalesce(max(recency), 0) FROM analyses)) RETURNING id",
                (tx.owner, next(name for name in names if name not in taken)),
            ).fetchone()
        return int(id)

    def rename(self, id: int, name: str) -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise CorefError(f"An analysis's name needs 1 to {LONGEST_NAME} characters.")
        with self._of(id, writes=True) as database:
            query = "UPDATE OR IGNORE analyses SET name = ? WHERE id = ?"
            if not database.execute(query, (name, id)).rowcount:
                raise CorefError(f"There is an analysis “{name}” already.")

    def remove(self, id: int) -> None:
        """Delete an analysis for good, with its uploads and tags."""
        texts = (text for name in self.corpora(id) for text in documents_in(self.files(id, name)))
        with erasing(self._handle.folder, texts), self._of(id, writes=True) as database:
            database.execute("DELETE FROM analyses WHERE id = ?", (id,))

    def choices(self, id: int) -> dict[str, Any]:
        with self._of(id) as database:
            return _choices(database, id)

    def choose(self, id: int, changed: Mapping[str, Any]) -> None:
        """Store the choices that changed. Only those are given, so two tabs do not clash."""
        with self._of(id, writes=True) as database:
            content = json.dumps(_choices(database, id) | dict(changed))
            database.execute("UPDATE analyses SET choices = ? WHERE id = ?", (content, id))

    def corpora(self, id: int) -> dict[str, str]:
        """The digest of each uploaded corpus, by its name."""
        with self._of(id) as database:
            return _corpora(database, id)

    def upload(self, id: int, names: Sequence[str], files: Files) -> str:
        """Store a corpus under the first of `names` that is free. A repeat adds nothing."""
        digests = [(name, hashlib.sha256(content).hexdigest()) for name, content in files]
        digest = hashlib.sha256(ascii(digests).encode()).hexdigest()
        with self._of(id, writes=True) as database:
            known = _corpora(database, id)
            if same := next((name for name in known if known[name] == digest), None):
                return same
            if self._handle.quota:
                self._handle.quota.check_uploads(len(known) + 1)
            numbered = (f"{names[0]} ({number})" for number in range(2, len(known) + 2))
            corpus = next(name for name in (*names, *numbered) if name not in known)
            database.executemany(
                "INSERT INTO uploads (analysis, corpus, sha256, name, content) "
                "VALUES (?, ?, ?, ?, ?)",
                [(id, corpus, digest, name, content) for name, content in files],
            )
        return corpus

    def files(self, id: int, corpus: str) -> Files:
        with self._of(id) as database:
            query = (
                "SELECT name, content FROM uploads WHERE analysis = ? AND corpus = ? ORDER BY id"
            )
            return list(database.execute(query, (id, corpus)))

    def remove_corpus(self, id: int, corpus: str) -> None:
        texts = documents_in(self.files(id, corpus))
        with erasing(self._handle.folder, texts), self._of(id, writes=True) as database:
            database.execute("DELETE FROM uploads WHERE analysis = ? AND corpus = ?", (id, corpus))

    def taggings(self, id: int) -> dict[str, Tagging]:
        """The tags and notes, by the id of each row that has any."""
        with self._of(id) as database:
            rows = database.execute(
                "SELECT row, tags, note FROM taggings WHERE analysis = ?", (id,)
            )
            found = {row: Tagging(tuple(json.loads(tags)), note) for row, tags, note in rows}
        return {row: tagging for row, tagging in found.items() if any(tagging)}

    def tag(self, id: int, row: str, tags: Sequence[str]) -> None:
        cleaned = dict.fromkeys(filter(None, (" ".join(tag.split()) for tag in tags)))
        self._put(id, row, "tags", json.dumps(list(cleaned)))

    def note(self, id: int, row: str, note: str) -> None:
        self._put(id, row, "note", note)

    def _put(self, id: int, row: str, column: str, value: str) -> None:
        with self._of(id, writes=True) as database:
            database.execute(
                f"INSERT INTO taggings (analysis, row, {column}) VALUES (?, ?, ?) "
                f"ON CONFLICT DO UPDATE SET {column} = excluded.{column}",
                (id, row, value),
            )


def _choices(database: Connection, id: int) -> dict[str, Any]:
    (content,) = database.execute("SELECT choices FROM analyses WHERE id = ?", (id,)).fetchone()
    return dict(json.loads(content))


def _corpora(database: Connection, id: int) -> dict[str, str]:
    query = "SELECT corpus, sha256 FROM uploads WHERE analysis = ? GROUP BY corpus ORDER BY min(id)"
    return dict(database.execute(query, (id,)))
