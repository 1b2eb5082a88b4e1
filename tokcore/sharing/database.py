"""The store's SQLite file: its schema, its transactions, and its failures in plain words."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tokcore.errors import TokcoreError
from tokcore.sharing.versions import too_new
from tokcore.util.output import staged_file

# Step n takes the schema from version n to n + 1. Append; never change a step.
MIGRATIONS = [
    (
        """CREATE TABLE files (
            digest TEXT PRIMARY KEY, size INTEGER NOT NULL, deflated BLOB NOT NULL)""",
        """CREATE TABLE shares (
            id TEXT PRIMARY KEY, created TEXT NOT NULL, page TEXT NOT NULL,
            manifest TEXT NOT NULL, key_digest TEXT NOT NULL)""",
        """CREATE TABLE uses (
            share TEXT NOT NULL REFERENCES shares ON DELETE CASCADE,
            file TEXT NOT NULL REFERENCES files, PRIMARY KEY (share, file)) WITHOUT ROWID""",
        "CREATE INDEX uses_by_file ON uses (file)",
    ),
]

_WAIT_SECONDS = 60
# SQLite makes waiting writers poll, so one of many can starve; threads queue here instead.
_WRITER = threading.Lock()

# No write-ahead log: it would keep deleted text, and cannot be read on a read-only disk.
_SETTINGS = """
    PRAGMA foreign_keys = ON;
    PRAGMA synchronous = EXTRA;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
"""

_CAUSES = {
    sqlite3.SQLITE_FULL: "the server's disk is full",
    sqlite3.SQLITE_READONLY: "the server's disk is read-only",
    sqlite3.SQLITE_CANTOPEN: "the server's disk is read-only or full, or access is denied",
    sqlite3.SQLITE_IOERR: "the server's disk failed or is full",
    sqlite3.SQLITE_BUSY: "it is busy; try again",
    sqlite3.SQLITE_CORRUPT: "its file is damaged; restore a backup",
    sqlite3.SQLITE_NOTADB: "its file is damaged; restore a backup",
}


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, which is on disk when the block ends, or leaves no trace."""
    with _WRITER, _explained("The share store cannot be written, and was not changed"):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
        with _connected(path) as database:
            if not _version(database):
                # Lets a deletion give its space back. It can only be set on an empty file.
                database.execute("PRAGMA auto_vacuum = FULL")
            database.execute("BEGIN IMMEDIATE")
            _migrate(database)
            yield database
            database.execute("COMMIT")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view. A store that was never written reads as empty, and is not created."""
    with _explained("The share store cannot be read"):
        if path.exists():
            with _connected(path) as database:
                database.execute("BEGIN")
                if _version(database):
                    _migrate(database)
                    yield database
                    return
        with _connected(":memory:") as database:
            _migrate(database)
            yield database


def copy(path: Path, target: Path) -> None:
    """A consistent copy, even while the server writes. It appears whole or not at all."""
    if not path.exists():
        raise TokcoreError(f"There is no share store at {path} yet; is TOKCORE_HOME set?")
    if target.exists():
        raise TokcoreError(f"{target} exists already; give a new file name.")
    with (
        _explained(f"{target} cannot be written"),
        staged_file(target, mode=0o600) as draft,
        _connected(path) as database,
        _connected(draft) as duplicate,
    ):
        database.backup(duplicate)


@contextmanager
def _connected(path: Path | str) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
        database.executescript(_SETTINGS)
        yield database


def _version(database: sqlite3.Connection) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise too_new("The share store")
    return version


def _migrate(database: sqlite3.Connection) -> None:
    for version in range(_version(database), len(MIGRATIONS)):
        for statement in MIGRATIONS[version]:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {version + 1}")


@contextmanager
def _explained(message: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error))
        raise TokcoreError(f"{message}: {cause}.") from error
    except OSError as error:
        raise TokcoreError(f"{message}: {str(error.strerror).lower()}.") from error
