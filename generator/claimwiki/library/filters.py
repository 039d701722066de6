"""Turning a `Selection` into SQL. A name that matches nothing is refused, with the choices."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from pydantic_core import from_json, to_json

from claimwiki.library import store
from claimwiki.library.index import SLOT_BITS, route
from claimwiki.library.models import Node, Selection
from claimwiki.library.names import folded

LISTED = "(SELECT value FROM json_each(?))"
"""Takes one parameter from `listed`, so that no list is too long for SQLite."""


class Condition(NamedTuple):
    """SQL in which `{slot}` stands for the bookmark's slot."""

    sql: str
    parameter: object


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


def conditions(db: sqlite3.Connection, selection: Selection, chosen: list[int]) -> list[Condition]:
    """What the folder and the tag ask of a bookmark in the `chosen` trees."""
    found = []
    if selection.folder is not None:
        folders = listed(_folders(db, selection.folder, chosen))
        found.append(
            Condition(f"{{slot}} IN (SELECT slot FROM bookmarks WHERE folder IN {LISTED})", folders)
        )
    if selection.tag is not None:
        sql = "{slot} IN (SELECT slot FROM bookmark_tags WHERE tag = ?)"
        found.append(Condition(sql, folded(selection.tag)))
    return found


def within(chosen: list[int]) -> Condition:
    return Condition(f"{{slot}} >> {SLOT_BITS} IN {LISTED}", listed(chosen))


def where(found: Iterable[Condition], slot: str) -> tuple[str, list[object]]:
    found = list(found)
    sql = " AND ".join(condition.sql.format(slot=slot) for condition in found)
    return sql or "1", [condition.parameter for condition in found]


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


def _folders(db: sqlite3.Connection, name: str, chosen: list[int]) -> list[int]:
    scope, parameters = where([within(chosen)], "slot")
    sql = f"SELECT slot FROM bookmark_folders WHERE instr(route, ?) AND {scope}"
    found = [slot for (slot,) in db.execute(sql, [route([name.strip().strip("/")]), *parameters])]
    if not found:
        paths = db.execute(f"SELECT path FROM bookmark_folders WHERE {scope}", parameters)
        raise store.unknown("folder", name, ("/".join(from_json(path)) for (path,) in paths))
    return found
