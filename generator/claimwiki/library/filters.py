"""Which bookmarks a `Selection` leaves. An unknown name is refused, with the choices."""

import sqlite3
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from pydantic_core import from_json, to_json

from claimwiki.library import store
from claimwiki.library.index import SLOT_BITS, route
from claimwiki.library.models import Node, Selection
from claimwiki.library.names import folded

LISTED = "(SELECT value FROM json_each(?))"
"""Takes one parameter from `listed`, so that no list is too long for SQLite."""
_EVERY = "bookmarks INDEXED BY bookmarks_by_folder"  # Small, and nearly in order.


class Place(NamedTuple):
    collection: str
    card: str


def listed(values: Iterable[object]) -> str:
    return to_json(list(values)).decode()


def trees(db: sqlite3.Connection) -> dict[int, Place]:
    """Every indexed tree by its id, in collection order."""
    rows = db.execute(
        "SELECT t.id, collection, card FROM bookmark_trees t"
        " JOIN collections c ON c.id = collection ORDER BY c.rowid, position"
    )
    return {tree: Place(collection, card) for tree, collection, card in rows}


def chosen_trees(
    db: sqlite3.Connection, selection: Selection, every: dict[int, Place]
) -> list[int]:
    """The trees that the collection, cards and group leave."""
    if selection.collection is None:
        collections = [stored.id for stored in store.collections(db)]
    else:
        collections = [store.find(db, selection.collection).id]
    chosen = [tree for tree, place in every.items() if place.collection in collections]
    if not selection.cards and selection.group is None:
        return chosen
    nodes = [(name, node) for name in collections for node in store.layout(db, name).nodes]
    holders = [(name, node) for name, node in nodes if node.kind in ("card", "copy", "link")]
    if selection.cards:
        cards = _shown(pair for name in selection.cards for pair in _named("card", name, holders))
        chosen = [tree for tree in chosen if every[tree] in cards]
    if selection.group is not None:
        frames = [(name, node) for name, node in nodes if node.kind == "group"]
        groups = {(name, node.id) for name, node in _named("group", selection.group, frames)}
        cards = _shown((c, n) for c, n in holders if any((c, g) in groups for g in n.groups))
        chosen = [tree for tree in chosen if every[tree] in cards]
    return chosen


def allowed_slots(
    db: sqlite3.Connection, selection: Selection, chosen: list[int]
) -> list[list[int]]:
    """The slots that the folder allows, and those that the tag allows, where these are given."""
    found = []
    if selection.folder is not None:
        folders = listed(_folders(db, selection.folder, set(chosen)))
        found.append(slots(db, f"bookmarks WHERE folder IN {LISTED}", folders))
    if selection.tag is not None:
        found.append(slots(db, "bookmark_tags WHERE tag = ?", folded(selection.tag)))
    return found


def slots(db: sqlite3.Connection, source: str, *parameters: object, key: str = "slot") -> list[int]:
    """A column of numbers. One JSON array reaches Python several times faster than rows do."""
    sql = f"SELECT json_group_array({key}) FROM {source}"
    found: list[int] = from_json(db.execute(sql, parameters).fetchone()[0])
    return found


def common(
    db: sqlite3.Connection, allowed: list[list[int]], chosen: list[int]
) -> dict[int, list[int]]:
    """The slots that every list allows, for each of the `chosen` trees that has any."""
    found, *others = sorted(allowed, key=len) or [slots(db, _EVERY)]
    for other in others:
        found = list(filter(set(found).__contains__, other))
    found = sorted(found)
    by_tree = {}
    for tree in chosen:
        start, end = (bisect_left(found, edge << SLOT_BITS) for edge in (tree, tree + 1))
        if start < end:
            by_tree[tree] = found[start:end]
    return by_tree


def _named(kind: str, name: str, nodes: list[tuple[str, Node]]) -> list[tuple[str, Node]]:
    found = [(c, node) for c, node in nodes if name in (node.id, node.alias)]
    wanted = folded(name)
    found = found or [
        (c, node)
        for c, node in nodes
        if wanted and wanted in map(folded, (node.label, node.title, f"{node.label} {node.title}"))
    ]
    if not found:
        raise store.unknown(kind, name, (node.title or node.id for _, node in nodes))
    return found


def _shown(nodes: Iterable[tuple[str, Node]]) -> set[Place]:
    """A copy card shows the bookmarks of its original."""
    return {Place(collection, node.copy_of or node.id) for collection, node in nodes}


def _folders(db: sqlite3.Connection, name: str, chosen: set[int]) -> list[int]:
    matching = slots(db, "bookmark_folders WHERE instr(route, ?)", route([name.strip().strip("/")]))
    if found := [slot for slot in matching if slot >> SLOT_BITS in chosen]:
        return found
    rows = db.execute("SELECT slot, path FROM bookmark_folders")
    paths = ("/".join(from_json(path)) for slot, path in rows if slot >> SLOT_BITS in chosen)
    raise store.unknown("folder", name, paths)
