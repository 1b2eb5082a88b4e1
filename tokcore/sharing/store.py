"""Shares that do not fit in a link. Each file is kept once, and nothing is ever evicted."""

from __future__ import annotations

import math
import os
import secrets
import sqlite3
import zlib
from datetime import UTC, datetime
from pathlib import Path

from tokcore.errors import TokcoreError
from tokcore.report import Frozen
from tokcore.sharing import database
from tokcore.sharing.bundle import Bundle, digest_of
from tokcore.util.home import data_folder

LIMIT_VARIABLE = "TOKCORE_STORE_MB"
DEFAULT_LIMIT_MB = 2048

_LISTING = """
    SELECT id, created, page, SUM(size) FROM shares
    JOIN uses ON share = id JOIN files ON digest = file
    WHERE :id IS NULL OR id = :id GROUP BY id ORDER BY shares.rowid
"""


class StoredShare(Frozen):
    id: str
    created: datetime
    page: str
    size_bytes: int
    """Before compression, with files that other shares use too."""


class Store:
    def __init__(self, path: Path | None = None, limit_bytes: int | None = None) -> None:
        self.path = path or data_folder() / "shares.sqlite3"
        self.limit_bytes = _configured_limit() if limit_bytes is None else limit_bytes

    def add(self, page: str, bundle: Bundle) -> tuple[str, str]:
        """Keep a bundle. Gives its id, and the key that deletes it."""
        if not self.limit_bytes:
            raise TokcoreError(
                "This page does not fit in a link, and this server stores no shares. "
                "Use a shorter text and public tokenizers."
            )
        manifest = digest_of(bundle.manifest)
        files = {manifest: bundle.manifest, **bundle.files}
        # Compressed before the write lock is taken, so that a large share holds up no other.
        with database.reading(self.path) as db:
            missing = _missing(db, files)
        deflated = {digest: _deflate(files[digest]) for digest in missing}
        share_id, key = secrets.token_hex(16), secrets.token_hex(16)
        created = datetime.now(UTC).isoformat(timespec="seconds")
        with database.writing(self.path) as db:
            new = [
                (digest, len(files[digest]), deflated.get(digest) or _deflate(files[digest]))
                for digest in _missing(db, files)
            ]
            self._check_room(db, sum(len(data) for _, _, data in new))
            db.executemany("INSERT INTO files VALUES (?, ?, ?)", new)
            share = (share_id, created, page, manifest, digest_of(key.encode()))
            db.execute("INSERT INTO shares VALUES (?, ?, ?, ?, ?)", share)
            db.executemany("INSERT INTO uses VALUES (?, ?)", [(share_id, file) for file in files])
        return share_id, key

    def get(self, share_id: str) -> Bundle:
        with database.reading(self.path) as db:
            manifest, _ = _find(db, share_id)
            query = "SELECT digest, deflated FROM uses JOIN files ON digest = file WHERE share = ?"
            rows = db.execute(query, [share_id]).fetchall()
        files = {digest: _inflate(digest, data) for digest, data in rows}
        if manifest not in files:
            raise _damaged_share()
        return Bundle(files[manifest], files)

    def holds(self, share_id: str) -> bool:
        with database.reading(self.path) as db:
            return bool(db.execute("SELECT 1 FROM shares WHERE id = ?", [share_id]).fetchone())

    def owned(self, share_id: str, key: str) -> StoredShare:
        """The share, for whoever made it and so has its key."""
        with database.reading(self.path) as db:
            _, key_digest = _find(db, share_id)
        if not secrets.compare_digest(key_digest, digest_of(key.encode())):
            raise TokcoreError("This delete link is altered, so nothing was deleted.")
        if not (found := self.shares(share_id)):
            raise _damaged_share()
        return found[0]

    def delete(self, share_id: str, key: str) -> None:
        self.remove([self.owned(share_id, key).id])

    def remove(self, share_ids: list[str]) -> None:
        """For the operator. Removes all of these shares or none, with files that no other uses."""
        for share_id in share_ids:
            if not self.holds(share_id):
                raise TokcoreError(f"No share has the id {share_id}, so nothing was deleted.")
        with database.writing(self.path) as db:
            db.executemany("DELETE FROM shares WHERE id = ?", [[each] for each in share_ids])
            db.execute("DELETE FROM files WHERE digest NOT IN (SELECT file FROM uses)")

    def shares(self, only_id: str | None = None) -> list[StoredShare]:
        """Oldest first."""
        with database.reading(self.path) as db:
            rows = db.execute(_LISTING, {"id": only_id}).fetchall()
        return [
            StoredShare(**dict(zip(StoredShare.model_fields, row, strict=True))) for row in rows
        ]

    def used_bytes(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def back_up(self, target: Path) -> None:
        database.copy(self.path, target)

    def _check_room(self, db: sqlite3.Connection, needed: int) -> None:
        query = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
        used = db.execute(query).fetchone()[0]
        if used + needed > self.limit_bytes:
            raise TokcoreError(
                f"The share store is full: it holds {megabytes(used)} of "
                f"{megabytes(self.limit_bytes)}, and this share needs {megabytes(needed)}. "
                "Links made so far still work. Ask the operator to delete some shares or raise "
                f"{LIMIT_VARIABLE}."
            )


def megabytes(size: int) -> str:
    return f"{math.ceil(size / 2**20 * 100) / 100:,.2f}".rstrip("0").rstrip(".") + " MB"


def _configured_limit() -> int:
    setting = os.environ.get(LIMIT_VARIABLE, "").strip() or str(DEFAULT_LIMIT_MB)
    if not setting.isdecimal():
        raise TokcoreError(
            f"{LIMIT_VARIABLE} must be a whole number of megabytes, not {setting!r}."
        )
    return int(setting) * 2**20


def _find(db: sqlite3.Connection, share_id: str) -> tuple[str, str]:
    query = "SELECT manifest, key_digest FROM shares WHERE id = ?"
    found: tuple[str, str] | None = db.execute(query, [share_id]).fetchone()
    if found is None:
        raise TokcoreError(
            "This server does not know this link: the share was deleted or made on another "
            "server, or the link is altered."
        )
    return found


def _missing(db: sqlite3.Connection, files: dict[str, bytes]) -> list[str]:
    query = "SELECT 1 FROM files WHERE digest = ?"
    return [digest for digest in files if not db.execute(query, [digest]).fetchone()]


def _deflate(data: bytes) -> bytes:
    # The sharer waits for this, and higher levels gain little on vocabularies.
    return zlib.compress(data, 1)


def _inflate(digest: str, deflated: bytes) -> bytes:
    try:
        data = zlib.decompress(deflated)
    except zlib.error:
        raise _damaged_share() from None
    if digest_of(data) != digest:
        raise _damaged_share()
    return data


def _damaged_share() -> TokcoreError:
    return TokcoreError(
        "The stored copy of this share is damaged. Ask the operator to restore a backup."
    )
