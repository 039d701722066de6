"""Reading bookmarks and canvases. Nothing here touches the network or the user's files."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any

from pydantic_core import from_json

from claimwiki.base import clock
from claimwiki.base.ids import sha256
from claimwiki.base.urls import identity
from claimwiki.base.wiki import Wiki
from claimwiki.library import filters, searching, store
from claimwiki.library.filters import LISTED, Place
from claimwiki.library.index import SLOT_BITS
from claimwiki.library.models import Behind, Bookmark, Hit, Hits, Layout, Nearby, Selection
from claimwiki.library.surroundings import Surroundings

_ROWS = "SELECT b.*, f.path FROM bookmarks b JOIN bookmark_folders f ON f.slot = b.folder"
_NEARBY = (
    "SELECT url, title FROM bookmarks WHERE slot IN ("
    " (SELECT max(slot) FROM bookmarks WHERE folder = :folder AND slot < :slot),"
    " (SELECT min(slot) FROM bookmarks WHERE folder = :folder AND slot > :slot)) ORDER BY slot"
)


def select(wiki: Wiki, selection: Selection | None = None) -> list[Bookmark]:
    """In collection order. Raises `unknown_collection`, `_card`, `_group` or `_folder`."""
    selection = selection or Selection()
    with _one_view(wiki) as db:
        places = filters.trees(db)
        chosen = filters.chosen_trees(db, selection, places)
        sql, parameters = filters.where(filters.conditions(db, selection, chosen), "b.slot")
        rows = db.execute(
            "SELECT b.*, f.path FROM json_each(?) t CROSS JOIN bookmarks b"
            f" ON b.slot BETWEEN t.value << {SLOT_BITS} AND ((t.value + 1) << {SLOT_BITS}) - 1"
            f" JOIN bookmark_folders f ON f.slot = b.folder WHERE {sql} ORDER BY t.key, b.slot",
            [filters.listed(chosen), *parameters],
        )
        return [Bookmark(**_fields(row, places)) for row in rows]


def layout(wiki: Wiki, collection: str) -> Layout:
    """Raises `unknown_collection`."""
    return store.layout(wiki.db, store.find(wiki.db, collection).id)


def search(
    wiki: Wiki,
    query: str | None = None,
    selection: Selection | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Hits:
    """The bookmarks that hold every word of `query`, best first. With no query, all of them."""
    selection = selection or Selection()
    with _one_view(wiki) as db:
        places = filters.trees(db)
        chosen = filters.chosen_trees(db, selection, places)
        found = filters.conditions(db, selection, chosen)
        if len(chosen) < len(places):
            found.insert(0, filters.within(chosen))
        total, slots = searching.find(db, query or "", found, limit, offset)
        page = db.execute(f"{_ROWS} WHERE b.slot IN {LISTED}", (filters.listed(slots),))
        rows = {row["slot"]: row for row in page}
        behind = [
            Behind(collection=stored.id, reason=stored.following.behind)
            for stored in store.collections(db)
            if stored.following.behind
        ]
        return Hits(total=total, items=_hits(db, [rows[s] for s in slots], places), behind=behind)


def with_urls(wiki: Wiki, urls: Iterable[str]) -> dict[str, list[Bookmark]]:
    """Every instance of these URLs, by `base.urls.identity`. A URL with none has no key."""
    found = defaultdict(list)
    with _one_view(wiki) as db:
        places = filters.trees(db)
        for row in _rows_with_urls(db, urls):
            found[row["url_identity"] or row["url"]].append(Bookmark(**_fields(row, places)))
    return dict(found)


def context(wiki: Wiki, bookmarks: Sequence[Bookmark]) -> list[Hit]:
    """Each bookmark with its card, groups and neighbours. One since removed is left out."""
    with _one_view(wiki) as db:
        places = filters.trees(db)
        found = _rows_with_urls(db, (bookmark.url for bookmark in bookmarks))
        rows = {_id(row, places): row for row in found}
        return _hits(db, [rows[b.id] for b in bookmarks if b.id in rows], places)


@contextmanager
def _one_view(wiki: Wiki) -> Iterator[sqlite3.Connection]:
    """Reads that all see the same version, even while `watch` writes the next."""
    db = wiki.db
    db.execute("SAVEPOINT one_view")
    try:
        yield db
    finally:
        if db.in_transaction:
            db.execute("RELEASE one_view")


def _rows_with_urls(db: sqlite3.Connection, urls: Iterable[str]) -> list[sqlite3.Row]:
    wanted = filters.listed({identity(url).encode(errors="replace").decode() for url in urls})
    sql = f"{_ROWS} WHERE coalesce(url_identity, url) IN {LISTED} ORDER BY b.slot"
    return db.execute(sql, (wanted,)).fetchall()


def _id(row: sqlite3.Row, places: dict[int, Place]) -> str:
    return "b" + sha256("\0".join((*places[row["slot"] >> SLOT_BITS], row["key"])))[:14]


def _fields(row: sqlite3.Row, places: dict[int, Place]) -> dict[str, Any]:
    collection, card = places[row["slot"] >> SLOT_BITS]
    return {
        "id": _id(row, places),
        "collection": collection,
        "url": row["url"],
        "title": row["title"],
        "folder": from_json(row["path"]),
        "tags": row["tags"].split("\n") if row["tags"] else [],
        "note": row["note"],
        "added": row["added"] and clock.stamp(datetime.fromtimestamp(row["added"], UTC)),
        "card": card or None,
    }


def _hits(db: sqlite3.Connection, rows: list[sqlite3.Row], places: dict[int, Place]) -> list[Hit]:
    canvas = cache(lambda collection: Surroundings(store.layout(db, collection)))
    hits = []
    for row in rows:
        collection, card = places[row["slot"] >> SLOT_BITS]
        title, groups, neighbours = canvas(collection).of(card)
        nearby = db.execute(_NEARBY, {"folder": row["folder"], "slot": row["slot"]})
        hits.append(
            Hit(
                **_fields(row, places),
                card_title=title,
                groups=groups,
                neighbours=neighbours,
                nearby=[Nearby(url=url, title=name) for url, name in nearby],
                extra=from_json(row["extra"] or "{}"),
            )
        )
    return hits
