"""The workspace's SQLite file: opening, upgrading, copying and compacting it."""

import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import quote

from coref_core.errors import CorefError
from coref_core.support.files import (
    DRAFTS,
    is_special,
    make_private,
    remove_abandoned_drafts,
    replacing,
    write_atomically,
)
from coref_core.workspace.schema import CONVERSIONS, MIGRATIONS

FILE_NAME = "workspace.sqlite"
MODELS = "models"
"""The folder beside the file that holds the models that were trained in the workspace."""

_SAFETY_COPIES = "workspace.version-*.sqlite*"
_OWN_NAMES = (f"{FILE_NAME}*", _SAFETY_COPIES, MODELS, f"{DRAFTS}*")
_APPLICATION_ID = 0x43524653
_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR")
_RESCUE = (
    " If its disk is full or read-only, `corefscope backup` and `corefscope export` can still "
    "copy it to another."
)
_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"
_UPGRADE_MILLISECONDS = 3_600_000
_snapshots: dict[Path, str] = {}


@contextmanager
def transaction(folder: Path, *, writes: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection of its own, as pages run in many threads. Creates the file on first use."""
    path, copy = folder / FILE_NAME, _snapshots.get(folder)
    with _using(path):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _connect(copy or _address(path, "mode=rwc")) as connection:
            connection.execute(f"PRAGMA query_only = {bool(copy)}")
            _prepare(connection, path)
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection
            connection.execute("COMMIT")


@contextmanager
def snapshot(folder: Path) -> Iterator[None]:
    """Meanwhile, this process's transactions on `folder` read a copy in memory, and cannot write.

    So they all see one moment of the workspace, in the newest schema, and need no room on a disk.
    """
    address = f"file:{uuid.uuid4().hex}?mode=memory&cache=shared"
    with _connect(address) as copy:
        with _reading(folder / FILE_NAME) as connection:
            connection.backup(copy)
            copy.execute("PRAGMA temp_store = MEMORY")
            _upgrade(copy, _version(copy, folder / FILE_NAME))
        _snapshots[folder] = address
        try:
            yield
        finally:
            del _snapshots[folder]


def compact(folder: Path) -> None:
    """Leave nothing in the folder of the rows that have been deleted.

    They outlive a commit in free pages, in the write-ahead log and in the copies that were made
    before upgrades. A log that another connection is reading goes when the last one closes.
    """
    path = folder / FILE_NAME
    try:
        remove_abandoned_drafts(folder)
        for copy in folder.glob(_SAFETY_COPIES):
            copy.unlink(missing_ok=True)
        with _connect(_address(path, "mode=rw")) as connection:
            connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except (OSError, sqlite3.Error) as error:
        raise CorefError(
            f"It is deleted, but traces of it are left in {folder} ({error}). "
            "The next deletion will remove them."
        ) from None


def back_up(folder: Path, target: Path) -> None:
    """Copy the workspace in the version that it has, even from a read-only or full disk."""
    with _reading(folder / FILE_NAME) as connection:
        copy_to(connection, target)


def copy_to(connection: sqlite3.Connection, target: Path) -> None:
    """Replace `target` with a whole copy that only this account can read, or leave it as it was."""
    if is_special(target):
        write_atomically(target, connection.serialize())
        return
    with replacing(target, private=True) as draft:
        try:
            with _connect(_address(draft, "nolock=1")) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                connection.backup(copy)
        except sqlite3.OperationalError as error:
            raise CorefError(f"{target}: cannot be written ({error}).") from None


def _address(path: Path, options: str) -> str:
    # The path is quoted whole, as SQLite takes no host from a Windows share's URI.
    return f"file:{quote(os.fsencode(path), safe='')}?{options}"


def _connect(address: str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(address, timeout=10, isolation_level=None, uri=True))


@contextmanager
def _using(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        remedy = _RESCUE if _is_disk_fault(error) and os.access(path, os.R_OK) else ""
        raise CorefError(f"The workspace {path} cannot be used: {error}.{remedy}") from None


def _is_disk_fault(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(_DISK_FAULTS)


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that sees every commit, and works where nothing can be written."""
    with _using(path):
        if not path.is_file():
            raise CorefError(f"There is no workspace in {path.parent}.")
        with _connect(_address(path, "mode=rw")) as connection:
            try:
                connection.execute("BEGIN")
                _version(connection, path)
                _make_private(path.parent)
            except sqlite3.OperationalError as error:
                if not _is_disk_fault(error):
                    raise
            else:
                yield connection
                return
        with _connect(":memory:") as copy:
            _copy_without_locks(path, copy)
            yield copy


def _copy_without_locks(path: Path, copy: sqlite3.Connection) -> None:
    """Copy a workspace whose -shm file cannot be made, which means that nobody has it open.

    That file indexes the write-ahead log. In exclusive mode SQLite keeps the index in memory.
    `immutable` would pass over the commits in the log, so it serves only where there are none.
    """
    log, modified = Path(f"{path.resolve()}-wal"), path.stat().st_mtime_ns
    has_log = log.exists() and log.stat().st_size > 0
    options = f"mode=ro&vfs={_WITHOUT_LOCKS}" if has_log else "immutable=1"
    with _connect(_address(path, options)) as connection:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        _version(connection, path)
        connection.backup(copy)
    if path.stat().st_mtime_ns != modified:
        raise CorefError(f"The workspace {path} changed while it was being read. Try again.")


def _version(connection: sqlite3.Connection, path: Path) -> int:
    """The schema's version. Refuses a file that is not ours to open."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise CorefError(f"{path} is another program's database. Choose another workspace folder.")
    if version > len(MIGRATIONS):
        raise CorefError(
            f"{path} was made by a newer Corefscope (version {version}). Upgrade to open it."
        )
    return int(version)


def _make_private(folder: Path) -> None:
    """Close the workspace's files to other accounts, and its folder if that holds nothing else."""
    with suppress(OSError):
        paths = list(folder.iterdir())
        ours = [path for path in paths if any(fnmatch(path.name, name) for name in _OWN_NAMES)]
        for path in ours:
            make_private(path)
        if ours == paths:
            make_private(folder)


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    # One transaction, or the safety copy could be of what another process has just upgraded.
    connection.execute("BEGIN")
    version = _version(connection, path)
    _make_private(path.parent)
    if 0 < version < len(MIGRATIONS):
        try:
            copy_to(connection, path.with_name(f"workspace.version-{version}.sqlite"))
        except CorefError as error:
            cause = "The workspace is from an older release, and is copied before its upgrade."
            raise CorefError(f"{cause} {error}{_RESCUE}") from None
    connection.execute("COMMIT")
    # A commit returns only once it is on the disk.
    connection.execute("PRAGMA synchronous = FULL")
    _upgrade(connection, version)
    connection.execute("PRAGMA foreign_keys = ON")


def _upgrade(connection: sqlite3.Connection, version: int) -> None:
    """Bring the file to the newest version in one transaction: a failure changes nothing."""
    if version == len(MIGRATIONS):
        return
    # Another tab or process may be at it already, and a large workspace takes minutes.
    connection.execute(f"PRAGMA busy_timeout = {_UPGRADE_MILLISECONDS}")
    connection.execute("PRAGMA journal_mode = WAL")
    try:
        connection.executescript(f"BEGIN IMMEDIATE; {''.join(MIGRATIONS[version:])}")
        for reached, convert in CONVERSIONS.items():
            if version < reached:
                convert(connection)
        connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        connection.execute("COMMIT")
    except sqlite3.OperationalError:
        connection.rollback()
        if connection.execute("PRAGMA user_version").fetchone() != (len(MIGRATIONS),):
            raise
