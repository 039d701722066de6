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
from claimwiki.library.index import SLOT_BITS, url_hash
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
        slots = searching.find(db, "", filters.allowed_slots(db, selection, chosen), chosen)
        return [Bookmark(**_fields(row, places)) for row in _rows(db, slots)]


def layout(wiki: Wiki, collection: str) -> Layout:
    """Raises `unknown_collection`."""
    shared = store.layout(wiki.db, store.find(wiki.db, collection).id)
    return Layout(nodes=list(shared.nodes), edges=list(shared.edges))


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
        slots = searching.find(
            db, query or "", filters.allowed_slots(db, selection, chosen), chosen
        )
        page = _rows(db, slots[offset : None if limit is None else offset + limit])
        behind = [
            Behind(collection=stored.id, reason=stored.following.behind)
            for stored in store.collections(db)
            if stored.following.behind
        ]
        return Hits(total=len(slots), items=_hits(db, page, places), behind=behind)


def with_urls(wiki: Wiki, urls: Iterable[str]) -> dict[str, list[Bookmark]]:
    """Every instance of these URLs, by `base.urls.identity`. A URL with none has no key."""
    found = defaultdict(list)
    with _one_view(wiki) as db:
        places = filters.trees(db)
        for row in _rows_with_urls(db, urls):
            found[identity(row["url"])].append(Bookmark(**_fields(row, places)))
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


def _rows(db: sqlite3.Connection, slots: list[int]) -> list[sqlite3.Row]:
    found = db.execute(f"{_ROWS} WHERE b.slot IN {LISTED}", (filters.listed(slots),))
    rows = {row["slot"]: row for row in found}
    return [rows[slot] for slot in slots]


def _rows_with_urls(db: sqlite3.Connection, urls: Iterable[str]) -> list[sqlite3.Row]:
    wanted = set(urls)
    sql = f"{_ROWS} WHERE url_hash IN {LISTED} ORDER BY b.slot"
    rows = db.execute(sql, (filters.listed(map(url_hash, wanted)),))
    identities = set(map(identity, wanted))
    return [row for row in rows if row["url"] in wanted or identity(row["url"]) in identities]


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
        "added": clock.stamp(datetime.fromtimestamp(row["added"], UTC)) if row["added"] else None,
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
