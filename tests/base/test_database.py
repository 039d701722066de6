import sqlite3
from contextlib import closing

import pytest

from claimwiki.base import database


def migrations(tmp_path, monkeypatch, *scripts):
    folders = [tmp_path / f"{number:04}" for number in range(1, len(scripts) + 1)]
    for folder, script in zip(folders, scripts, strict=True):
        folder.mkdir(exist_ok=True)
        (folder / "all.sql").write_text(script, encoding="utf-8")
    monkeypatch.setattr(database, "MIGRATIONS", folders)


FIRST = "CREATE TABLE t (a);\nINSERT INTO t VALUES (1);\n"


def test_an_older_database_is_migrated_and_keeps_its_rows(tmp_path, monkeypatch):
    migrations(tmp_path, monkeypatch, FIRST)
    database.connect(tmp_path / "db").close()
    migrations(tmp_path, monkeypatch, FIRST, "ALTER TABLE t ADD b DEFAULT 2;\n")
    with closing(database.connect(tmp_path / "db")) as db:
        assert [tuple(row) for row in db.execute("SELECT * FROM t")] == [(1, 2)]


def test_a_migration_that_fails_changes_nothing(tmp_path, monkeypatch):
    migrations(tmp_path, monkeypatch, FIRST)
    database.connect(tmp_path / "db").close()
    migrations(tmp_path, monkeypatch, FIRST, "DELETE FROM t;\nSELECT * FROM absent;\n")
    with pytest.raises(database.ClaimwikiError):
        database.connect(tmp_path / "db")
    migrations(tmp_path, monkeypatch, FIRST)
    with closing(database.connect(tmp_path / "db")) as db:
        assert db.execute("SELECT count(*) FROM t").fetchone()[0] == 1


def test_a_newer_database_is_refused_untouched(cli, wiki):
    with closing(sqlite3.connect(wiki.database_path)) as db:
        db.execute("PRAGMA user_version = 999")
    before = wiki.database_path.read_bytes()
    assert cli.refused("bookmarks")["code"] == "newer_format"
    assert wiki.database_path.read_bytes() == before


def test_an_inner_transaction_can_fail_alone(wiki):
    wiki.db.execute("CREATE TABLE t (a)")
    with wiki.transaction() as db:
        db.execute("INSERT INTO t VALUES (1)")
        with pytest.raises(KeyError), wiki.transaction():
            db.execute("INSERT INTO t VALUES (2)")
            raise KeyError
    assert [row["a"] for row in wiki.db.execute("SELECT a FROM t")] == [1]
