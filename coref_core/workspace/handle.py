"""Who holds a workspace, and the transactions in which their rights are checked."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from coref_core.errors import CorefError
from coref_core.workspace import team
from coref_core.workspace.database import transaction
from coref_core.workspace.entries import Entry, Transaction
from coref_core.workspace.quota import Quota
from coref_core.workspace.team import AccessError, Member

LOCAL_USER = "local"


class ConflictError(CorefError):
    """The layer or the scheme has been edited elsewhere since it was read."""


@dataclass(frozen=True)
class Handle:
    """One person's access to the workspace in `folder`. It reaches nobody else's documents.

    With a `session`, it is a member's, and every transaction checks that they are still signed in.
    A lead has the owner's rights. An annotator has only the layers that are assigned to them.
    """

    folder: Path
    owner: str = LOCAL_USER
    session: str | None = field(default=None, repr=False)
    quota: Quota | None = None

    @contextmanager
    def open(self, *, writes: bool = False, leads: bool = False) -> Iterator[Transaction]:
        """A transaction, for this package's use. With `leads`, an annotator is refused."""
        with transaction(self.folder, writes=writes) as database:
            member = None if self.session is None else team.signed_in(database, self.session)
            annotator = member.id if member and not member.lead else None
            if leads and annotator:
                raise AccessError("Only the lead can do that.")
            yield Transaction(database, self.owner, member, annotator)
            if writes and self.quota:
                self.quota.check_layers(*database.execute("SELECT count(*) FROM layers").fetchone())

    def member(self) -> Member | None:
        """Who is signed in. None for the owner."""
        with self.open() as tx:
            return tx.member

    def leads(self) -> bool:
        """Whether the holder has the owner's rights."""
        with self.open() as tx:
            return tx.annotator is None

    def can_edit(self, entry: Entry) -> bool:
        """Nobody edits an import, and only its annotator edits an assignment."""
        with self.open() as tx:
            return entry.source is not None and entry.member == tx.annotator

    def team(self) -> list[Member]:
        with self.open(leads=True) as tx:
            return team.listed(tx.database, "ORDER BY name")
