"""Where a user's documents and edits are kept. Pages reach data only through a `Workspace`."""

import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from platformdirs import user_data_path

from coref_core import formats
from coref_core.data.document import Document
from coref_core.errors import CorefError
from coref_core.formats.io import inception
from coref_core.formats.io.archive import members
from coref_core.formats.reading import Reading
from coref_core.layers.layer import Changes, Layer
from coref_core.schemes.file import from_toml
from coref_core.schemes.scheme import Scheme
from coref_core.workspace import identities, imports, layers, readings, team
from coref_core.workspace.analyses import Analyses
from coref_core.workspace.changes import from_json, to_json
from coref_core.workspace.database import transaction
from coref_core.workspace.deletion import MAYBE_CACHED, erasing
from coref_core.workspace.entries import NEXT_RECENCY, Entry, Transaction
from coref_core.workspace.quota import Quota
from coref_core.workspace.team import AccessError, Member

LOCAL_USER = "local"


class ConflictError(CorefError):
    """The layer or the scheme has been edited elsewhere since it was read."""


class Edit(NamedTuple):
    """One step in a layer's history, of the `kind` start, edit, undo or redo.

    `origin` names the request that it came from, so that none counts twice.
    """

    kind: str
    label: str
    changes: Changes
    origin: str = ""


def new_origin() -> str:
    """For an edit that no browser named. Its origin then still tells one history from another."""
    return secrets.token_hex(6)


def default_folder() -> Path:
    return user_data_path("corefscope")


@dataclass(frozen=True)
class Workspace:
    """A handle that knows whose it is, and reaches nobody else's documents.

    With a `session`, it is a member's, and every call checks that they are still signed in.
    A lead has the owner's rights. An annotator has only the layers that are assigned to them.
    """

    folder: Path
    owner: str = LOCAL_USER
    session: str | None = field(default=None, repr=False)
    quota: Quota | None = None

    @contextmanager
    def _open(self, *, writes: bool = False, leads: bool = False) -> Iterator[Transaction]:
        with transaction(self.folder, writes=writes) as database:
            member = None if self.session is None else team.signed_in(database, self.session)
            annotator = member.id if member and not member.lead else None
            if leads and annotator:
                raise AccessError("Only the lead can do that.")
            yield Transaction(database, self.owner, member, annotator)
            if writes and self.quota:
                self.quota.check_layers(*database.execute("SELECT count(*) FROM layers").fetchone())

    @property
    def analyses(self) -> Analyses:
        return Analyses(self._open, self.quota, self.folder)

    def identity(self) -> str:
        """A random name that the workspace keeps for life, and passes to its backups."""
        with self._open() as tx:
            return str(tx.database.execute("SELECT identity FROM workspace").fetchone()[0])

    def member(self) -> Member | None:
        with self._open() as tx:
            return tx.member

    def leads(self) -> bool:
        with self._open() as tx:
            return tx.annotator is None

    def can_edit(self, entry: Entry) -> bool:
        """Not even the lead edits an annotator's layer."""
        with self._open() as tx:
            return entry.source is not None and entry.member == tx.annotator

    def team(self) -> list[Member]:
        with self._open(leads=True) as tx:
            return team.listed(tx.database, "ORDER BY name")

    def preferences(self) -> str:
        """What the holder last stored of their settings, or "" if nothing."""
        with self._open() as tx:
            found = tx.database.execute(
                "SELECT content FROM preferences WHERE owner = ? AND member = ?",
                (self.owner, tx.member.id if tx.member else 0),
            ).fetchone()
        return str(found[0]) if found else ""

    def store_preferences(self, content: str) -> None:
        with self._open(writes=True) as tx:
            tx.database.execute(
                "INSERT OR REPLACE INTO preferences VALUES (?, ?, ?)",
                (self.owner, tx.member.id if tx.member else 0, content),
            )

    def scheme(self) -> Scheme:
        """What the team annotates to: the plain scheme, until a lead sets another."""
        return from_toml(self.scheme_text())

    def scheme_text(self) -> str:
        """The scheme's TOML as it was typed, or "" if none has been set."""
        with self._open() as tx:
            return _scheme_text(tx)

    def set_scheme(self, text: str, *, replacing: str | None = None) -> None:
        """Store a scheme's TOML, if it reads. No layer changes.

        With `replacing`, the stored text must still be that one.
        """
        with self._open(writes=True, leads=True) as tx:
            from_toml(text)
            if replacing is not None and _scheme_text(tx) not in (replacing, text):
                raise ConflictError("The scheme has been changed elsewhere since you began.")
            tx.database.execute("INSERT OR REPLACE INTO schemes VALUES (?, ?)", (self.owner, text))

    def identities(self) -> list[str]:
        """The corpus-wide ids in the layers that the holder may see, in alphabetical order."""
        with self._open() as tx:
            return identities.in_use(tx)

    def layers_by_identity(self) -> dict[str, list[int]]:
        """For each of `identities`, the layers that use it."""
        with self._open() as tx:
            return identities.layers_by_identity(tx)

    def _admit(self, files: list[tuple[str, bytes]]) -> None:
        with self._open(leads=True):
            if self.quota:
                self.quota.check_files(files)

    def _read(self, content: bytes, name: str, format: str | None) -> list[Document]:
        documents = formats.from_bytes(content, name, format)
        if self.quota:
            self.quota.check_documents(documents)
        return documents

    def add(
        self, name: str, content: bytes, format: str | None = None, layer: str = ""
    ) -> list[int]:
        """Store a file, if it reads, and give the ids of its layers. A repeat adds nothing."""
        self._admit([(name, content)])
        documents = self._read(content, name, format)
        with self._open(writes=True, leads=True) as tx:
            return imports.store(tx.database, self.owner, name, content, documents, layer)

    def add_all(
        self,
        files: Iterable[tuple[str, bytes]],
        format: str | None = None,
        layer: str = "",
        warnings: list[str] | None = None,
    ) -> tuple[list[int], list[str]]:
        """Files and zips of them. Gives the layers that were stored and the faults of the rest."""
        added: list[int] = []
        faults: list[str] = []
        read = []
        self._admit(files := list(files))
        try:
            wanted = Reading.parse(format).annotator
        except CorefError as error:
            return [], [str(error)]
        for file in members(files, faults, warnings):
            for name, content, annotator in inception.separate(*file, wanted):
                try:
                    documents = self._read(content, name, format)
                except CorefError as error:
                    faults.append(str(error))
                else:
                    title = f"{layer} {annotator}".strip()
                    read.append((Path(name).name, content, documents, title))
        if warnings is not None:
            warnings += [w for _, _, documents, _ in read for d in documents for w in d.warnings]
        # Reading comes first, so that a long import does not hold up an annotator's saves.
        with self._open(writes=True, leads=True) as tx:
            for name, content, documents, title in read:
                added += imports.store(tx.database, self.owner, name, content, documents, title)
        return added, faults

    def entries(self) -> list[Entry]:
        """In the order in which they were added."""
        with self._open() as tx:
            return tx.entries("ORDER BY documents.id, layers.id")

    def layers_of(self, document: int) -> list[Entry]:
        with self._open() as tx:
            return tx.layers_of(document)

    def entry(self, id: int) -> Entry:
        with self._open() as tx:
            return tx.entry(id)

    def imported(self, id: int) -> Document:
        """The file under a layer, as it came. An annotator gets only its text."""
        with self._open() as tx:
            layer, file, digest = tx.database.execute(
                "SELECT layers.id, file, sha256 FROM layers JOIN files ON files.id = file "
                "WHERE layers.id = ?",
                (tx.entry(id).source or id,),
            ).fetchone()
        document = readings.document_of(self.folder, layer, file, digest)
        return document if tx.annotator is None else bare(document)

    def document(self, id: int) -> Document:
        """With the layer's own coreference."""
        history, imported = self.history(id), self.imported(id)
        return replayed(history).document(imported) if history else imported

    def start_layer(
        self,
        source: int,
        start: Document | Layer,
        *,
        mode: str,
        model: str = "general",
        name: str = "corrected",
        member: int | None = None,
        settings: str = "",
    ) -> int:
        """An editable layer over an imported one, holding the coreference of `start`.

        With a `member`, it is assigned to that annotator. `settings` is the settings file that
        `start` answers to, against which later changes of settings are measured.
        """
        layer = start if isinstance(start, Layer) else Layer.of(start)
        if not layer.adjudication and not layer.revisions:  # Another layer's copy has its tokens.
            for (kind, offset), value in replayed(self.history(source)).revisions.items():
                layer.put_revision(kind, offset, value)
        continues = member is None and (
            bool(layer.adjudication) or layer.groups() == Layer.of(self.document(source)).groups()
        )
        with self._open(writes=True, leads=True) as tx:
            database, under = tx.database, tx.entry(source)
            (id,) = database.execute(
                "INSERT INTO layers (document, name, source, mode, model, mentions, reviewed, "
                "member, adjudicates, declared_finished, start_settings, continues) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                (
                    under.document,
                    imports.free_name(database, under.document, name),
                    under.source or source,
                    *(mode, model, len(layer.mentions), layer.reviewed),
                    *(member, bool(layer.adjudication)),
                    None if layer.mentions or layer.adjudication else False,
                    settings,
                    continues and (under.source is None or under.continues),
                ),
            ).fetchone()
            if layer.adjudication:  # It may need no edit to be finished.
                database.execute(f"UPDATE layers SET recency = {NEXT_RECENCY} WHERE id = ?", (id,))
            _insert_edit(database, id, 0, Edit("start", "", layer.take_changes(), new_origin()))
            identities.index(database, id, identities.in_layer(layer))
        return int(id)

    def start_settings(self, id: int) -> str:
        with self._open() as tx:
            query = "SELECT start_settings FROM layers WHERE id = ?"
            return str(tx.database.execute(query, (tx.entry(id).id,)).fetchone()[0])

    def history(self, id: int, since: int = 0) -> list[Edit]:
        """The edits from revision `since` on. Revision 0 is the layer's first state."""
        with self._open() as tx:
            tx.entry(id)
            rows = tx.database.execute(
                "SELECT kind, label, changes, origin FROM edits "
                "WHERE layer = ? AND revision >= ? ORDER BY revision",
                (id, since),
            )
            return [
                Edit(kind, label, from_json(changes), origin)
                for kind, label, changes, origin in rows
            ]

    def append(self, id: int, revision: int, edit: Edit, layer: Layer, standing: int) -> None:
        """Add the edit that follows `revision`. It is on the disk when this returns.

        `layer` is the state after it, in which `standing` edits have not been undone.
        """
        if self.quota:
            self.quota.check_edits(revision + 1)
        with self._open(writes=True) as tx:
            if tx.own_entry(id).revision != revision:
                raise ConflictError("This document has been edited in another tab.")
            _insert_edit(tx.database, id, revision + 1, edit)
            if identities.is_touched(layer, edit.changes):
                identities.index(tx.database, id, identities.in_layer(layer))
            tx.database.execute(
                "UPDATE layers SET revision = ?, mentions = ?, reviewed = ?, edits = ?, "
                f"recency = {NEXT_RECENCY} WHERE id = ?",
                (revision + 1, len(layer.mentions), layer.reviewed, standing, id),
            )

    def declare_finished(self, id: int, finished: bool) -> None:
        """For a layer that began without mentions, where no count can tell."""
        with self._open(writes=True) as tx:
            if tx.own_entry(id).declared_finished is not None:
                query = "UPDATE layers SET declared_finished = ? WHERE id = ?"
                tx.database.execute(query, (finished, id))

    def choose_main(self, document: int, id: int | None) -> None:
        """Make a layer its document's main one. None leaves that to the default again."""
        with self._open(writes=True, leads=True) as tx:
            layers.choose_main(tx, document, id)

    def rename_layer(self, id: int, name: str) -> None:
        with self._open(writes=True, leads=True) as tx:
            layers.rename(tx, id, name)

    def remove_layer(self, id: int) -> None:
        """Delete a layer and its edits for good. A document goes with its last layer."""
        others = [e for e in self.layers_of(self.entry(id).document) if e.id != id]
        texts = self._long_texts([] if others else [self.entry(id).document])
        with erasing(self.folder, texts), self._open(writes=True, leads=True) as tx:
            layers.remove(tx, id)

    def remember(self, id: int, *, mode: str, model: str) -> None:
        with self._open(writes=True) as tx:
            tx.own_entry(id)
            tx.database.execute(
                "UPDATE layers SET mode = ?, model = ? WHERE id = ?", (mode, model, id)
            )

    def withdraw(self, id: int) -> None:
        """Take back an assignment on which no work has been done."""
        with self._open(writes=True, leads=True) as tx:
            entry = tx.entry(id)
            if entry.member is None or entry.revision:
                raise CorefError("Only an assignment without edits can be withdrawn.")
            tx.database.execute("DELETE FROM layers WHERE id = ?", (id,))

    def remove(self, documents: Iterable[int]) -> None:
        """Delete documents and all their layers for good. A file goes with its last document."""
        documents = list(documents)
        texts = self._long_texts(documents)
        with erasing(self.folder, texts), self._open(writes=True, leads=True) as tx:
            layers.remove_documents(tx, documents)

    def _long_texts(self, documents: Collection[int]) -> Iterator[Document]:
        """The imports of those of `documents` that may be in the disk cache."""
        for entry in self.entries():
            if entry.document in documents and entry.source is None and entry.tokens > MAYBE_CACHED:
                with suppress(CorefError):  # One that does not read can still be deleted.
                    yield self.imported(entry.id)

    def backup(self) -> bytes:
        """The whole file, so it is for the local user and the lead alone."""
        if self.owner != LOCAL_USER:
            raise CorefError("Only the workspace's owner can back it up.")
        with self._open(leads=True) as tx:
            return tx.database.serialize()


def bare(document: Document, *, mentions: bool = False) -> Document:
    """Without its entities, and without the lines, attributes and warnings that give them away."""
    kept = [replace(m, attributes=()) for m in document.mentions] if mentions else []
    return document.with_mentions(
        kept,
        None,
        scores=None,
        must_link=(),
        cannot_link=(),
        warnings=(),
        links=(),
        attributions=(),
        source=None,
    )


def replayed(history: Iterable[Edit]) -> Layer:
    layer = Layer()
    for edit in history:
        layer.apply(edit.changes)
    layer.take_changes()
    return layer


def _scheme_text(tx: Transaction) -> str:
    query = "SELECT content FROM schemes WHERE owner = ?"
    found = tx.database.execute(query, (tx.owner,)).fetchone()
    return str(found[0]) if found else ""


def _insert_edit(database: Connection, layer: int, revision: int, edit: Edit) -> None:
    database.execute(
        "INSERT INTO edits (layer, revision, kind, label, changes, origin) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (layer, revision, edit.kind, edit.label, to_json(edit.changes), edit.origin),
    )
