"""The layers that one person can reach."""

from sqlite3 import Connection
from typing import NamedTuple

from coref_core.errors import CorefError
from coref_core.workspace.team import AccessError, Member


class MissingLayerError(CorefError):
    """The layer has been deleted, or was never within this person's reach."""


class Entry(NamedTuple):
    """A layer. `source` is the imported layer under an edited one, and None for an imported one.

    The fields from `chosen` on are described in the schema.
    """

    id: int
    name: str
    document: int
    document_name: str
    tokens: int
    source: int | None
    file_name: str
    format: str
    mode: str
    model: str
    revision: int
    mentions: int
    reviewed: int
    member: int | None = None
    adjudicates: bool = False
    chosen: bool = False
    edits: int = 0
    recency: int = 0
    declared_finished: bool | None = None
    curated: bool = False
    continues: bool = False
    language: str = ""

    @property
    def state(self) -> tuple[int, int, str]:
        """Equal for as long as the layer gives the same document."""
        return self.id, self.revision, self.language

    @property
    def finished(self) -> bool:
        """Whether all mentions are reviewed or, if it began with none, the user has said so."""
        if self.declared_finished is None:
            return 0 < self.mentions == self.reviewed
        return bool(self.declared_finished)

    @property
    def status(self) -> str:
        return "finished" if self.finished else "in progress" if self.edits else "not started"


_ENTRIES = """
SELECT layers.id, layers.name, documents.id, documents.name, tokens, layers.source, files.name,
    format, layers.mode, layers.model, layers.revision, layers.mentions, layers.reviewed,
    layers.member, layers.adjudicates, layers.chosen, layers.edits, layers.recency,
    layers.declared_finished, layers.curated, layers.continues, documents.language
FROM layers JOIN documents ON documents.id = layers.document
JOIN layers AS imported ON imported.id = coalesce(layers.source, layers.id)
JOIN files ON files.id = imported.file
WHERE owner = :owner AND (:annotator IS NULL OR layers.member = :annotator)
"""


class Transaction(NamedTuple):
    """One transaction, and who is in it. `annotator` is None for whoever has the owner's rights."""

    database: Connection
    owner: str
    member: Member | None
    annotator: int | None

    def entries(self, rest: str, **values: object) -> list[Entry]:
        values |= {"owner": self.owner, "annotator": self.annotator}
        return [Entry(*row) for row in self.database.execute(f"{_ENTRIES} {rest}", values)]

    def layers_of(self, document: int) -> list[Entry]:
        return self.entries("AND documents.id = :document ORDER BY layers.id", document=document)

    def entry(self, id: int) -> Entry:
        for entry in self.entries("AND layers.id = :id", id=id):
            return entry
        raise MissingLayerError("That document is not in this workspace, or has been deleted.")

    def editable_entry(self, id: int) -> Entry:
        """A layer that this person may change. Any other is refused."""
        entry = self.entry(id)
        if entry.source is None:
            raise CorefError("An imported layer is never changed.")
        if entry.member != self.annotator:
            raise AccessError("Only its annotator can change that layer.")
        return entry


def make_latest(database: Connection, layer: int) -> None:
    """Give a layer the greatest `recency` among those of its document."""
    database.execute(
        "UPDATE layers SET recency = 1 + (SELECT max(recency) FROM layers AS other "
        "WHERE other.document = layers.document) WHERE id = ?",
        (layer,),
    )
