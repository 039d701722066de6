"""Checking the private database, rebuilding its indexes, and replacing it when it is corrupt."""

import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json

from claimwiki.base import database
from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.wiki import Wiki
from claimwiki.library import index, store
from claimwiki.record import recovery

_SIDE_FILES = ("", "-wal", "-shm")
_CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_WORDS = "bookmark_words"
_BOOKMARK_INDEX = "bookmark"
"""Every table whose name begins so is derived from the collections."""
_UNREADABLE = (sqlite3.DatabaseError, ValueError, TypeError)
"""What a missing or damaged version of a collection gives."""


class Salvage(NamedTuple):
    folder: Path
    rows: int
    damaged_tables: list[str]


def corruption(wiki: Wiki) -> str | None:
    """What SQLite finds wrong, or None. Raises `newer_format`, and `database_error` when busy."""
    try:
        found = [str(row[0]) for row in wiki.db.execute("PRAGMA integrity_check(20)")]
        missing = _schema_tables() - set(_tables(wiki.db))
    except (ClaimwikiError, sqlite3.DatabaseError) as error:
        cause = error.__cause__ if isinstance(error, ClaimwikiError) else error
        if not _is_corruption(cause):
            raise
        return str(cause)
    if missing:
        return f"table {min(missing)} is missing"
    # A newer SQLite looks into the bookmark index too, and that can be rebuilt in place.
    faults = [line for line in found if line != "ok" and "fts5" not in line.lower()]
    if faults:
        return faults[0].splitlines()[-1]
    garbled = (t for t in _tables(wiki.db) if not t.startswith(_WORDS) and _is_garbled(wiki.db, t))
    return next((f"a row of {table} is garbled" for table in garbled), None)


def replace(wiki: Wiki) -> Salvage:
    """Set the database aside, whole, and make a new one from each row that can still be read."""
    wiki.close()
    # The side files need not exist, and go whenever the last other connection closes.
    old = [Path(f"{wiki.database_path}{end}") for end in _SIDE_FILES]
    with tempfile.TemporaryDirectory(dir=wiki.private) as scratch:
        # SQLite writes to what it opens, and what is set aside must stay as it was found.
        for path in reversed(old):
            with suppress(FileNotFoundError):
                shutil.copyfile(path, Path(scratch, path.name))
        fresh = Path(scratch, "fresh")
        rows, damaged = _salvage(Path(scratch, wiki.database_path.name), fresh)
        folder = recovery.aside_folder(wiki)
        folder.mkdir(parents=True)
        for path in old:
            with suppress(FileNotFoundError):
                path.replace(folder / path.name)
        fresh.replace(wiki.database_path)
    return Salvage(folder, rows, damaged)


def bookmarks_are_indexed(wiki: Wiki) -> bool:
    """Whether the index is sound, and holds each collection's latest version."""
    with wiki.transaction() as db:
        try:
            db.execute(f"INSERT INTO {_WORDS} ({_WORDS}) VALUES ('integrity-check')")
            sizes = {
                db.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in ("bookmarks", _WORDS)
            }
            held = {
                tuple(r) for r in db.execute("SELECT collection, card, sha256 FROM bookmark_trees")
            }
            names = [stored.id for stored in store.collections(db)]
            wanted = {(n, *tree) for n in names for tree in store.manifest(db, n).trees.items()}
            trees = (tree for name in names for tree in store.contents(db, name).trees.values())
            return held == wanted and sizes == {sum(len(tree.entries) for tree in trees)}
        except _UNREADABLE:
            return False


def reindex_bookmarks(wiki: Wiki) -> list[str]:
    """Make the index again. Returns the collections whose latest version cannot be read."""
    unreadable = []
    with wiki.transaction() as db:
        (definition,) = db.execute(
            "SELECT sql FROM sqlite_master WHERE name = ?", (_WORDS,)
        ).fetchone()
        db.execute(f"DROP TABLE {_WORDS}")
        for table in _tables(db):
            if table.startswith(_BOOKMARK_INDEX):
                db.execute(f"DELETE FROM {table}")
        db.execute(definition)
        for stored in store.collections(db):
            try:
                trees, hashes = (
                    store.contents(db, stored.id).trees,
                    store.manifest(db, stored.id).trees,
                )
            except _UNREADABLE:
                unreadable.append(stored.id)
            else:
                index.update(db, stored.id, trees, hashes)
    return unreadable


def _is_corruption(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _CORRUPT


def _is_garbled(db: sqlite3.Connection, table: str) -> bool:
    """SQLite checks how rows are laid out, and not what they hold."""
    try:
        rows = db.execute(f"SELECT * FROM {table}")
        return not all(map(_is_sound, rows))
    except sqlite3.OperationalError as error:
        if "decode" not in str(error):
            raise
        return True


def _is_sound(row: sqlite3.Row) -> bool:
    try:
        for name, value in dict(row).items():
            if isinstance(value, str) and (data := value.encode()) and name == "body":
                from_json(data)
    except ValueError:
        return False
    return True


def _tables(db: sqlite3.Connection) -> list[str]:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in db.execute(query)]


def _schema_tables() -> set[str]:
    with closing(database.connect(Path(":memory:"))) as db:
        return set(_tables(db))


def _salvage(old: Path, new: Path) -> tuple[int, list[str]]:
    damaged = []
    with closing(sqlite3.connect(old)) as source, closing(database.connect(new)) as target:
        source.row_factory = sqlite3.Row
        source.text_factory = lambda data: data.decode(errors="surrogateescape")
        with suppress(sqlite3.DatabaseError):
            source.execute("PRAGMA writable_schema = ON")  # Also opens a file that was cut short.
        target.execute("PRAGMA foreign_keys = OFF")
        with database.transaction(target):
            derived = (_BOOKMARK_INDEX, "adopted_log")
            kept = [table for table in _tables(target) if not table.startswith(derived)]
            for table in kept:
                if not _copy(source, target, table):
                    damaged.append(table)
            target.execute(
                "DELETE FROM collections"
                " WHERE id NOT IN (SELECT collection FROM collection_versions)"
            )
            while orphans := target.execute("PRAGMA foreign_key_check").fetchall():
                for table, rowid, *_ in orphans:
                    target.execute(f"DELETE FROM {table} WHERE rowid = ?", (rowid,))
            rows = sum(target.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in kept)
    return rows, damaged


def _copy(source: sqlite3.Connection, target: sqlite3.Connection, table: str) -> bool:
    """Copy what can be read of a table, and say whether that was all of it."""
    columns = [f'"{row["name"]}"' for row in target.execute(f"PRAGMA table_info({table})")]
    names, marks = ", ".join(columns), ", ".join("?" * len(columns))
    insert, whole = f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({marks})", True
    # Damage stops a scan, so the rows beyond it are reached from the other end.
    for order in ("", "ORDER BY rowid DESC"):
        with suppress(sqlite3.DatabaseError):
            for row in source.execute(f"SELECT {names} FROM {table} NOT INDEXED {order}"):
                if _is_sound(row):
                    target.execute(insert, tuple(row))
                else:
                    whole = False
            return whole
        whole = False
    return False
