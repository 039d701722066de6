"""Finding the bookmarks that match a query, as slots. The query has no syntax: it is all text."""

import re
import sqlite3
from unicodedata import normalize

from claimwiki.base.errors import ClaimwikiError
from claimwiki.library import filters
from claimwiki.library.filters import Condition
from claimwiki.library.index import words

QUERY_CHARACTERS = 10_000
_RANKED = 3_000
"""Scoring costs more than matching, and says little once a query matches this many."""
_WEIGHTS = "8, 2, 3, 5, 2"  # title, url, folder, tags, note
_WORD = re.compile(r"[^\W_]+")
_HOLDS = (
    "EXISTS (SELECT 1 FROM bookmarks b WHERE b.slot = {slot} AND (b.url || ' ' || b.title || ' '"
    " || b.tags || ' ' || b.note || ' ' || (SELECT route FROM bookmark_folders f"
    " WHERE f.slot = b.folder)) LIKE ? ESCAPE '\\')"
)


def find(
    db: sqlite3.Connection, query: str, found: list[Condition], limit: int | None, offset: int
) -> tuple[int, list[int]]:
    """How many match every term, and one page of them.

    A term with punctuation, such as `C++`, is looked for as it is written. If nothing holds it so,
    its words alone are tried.
    """
    if len(query) > QUERY_CHARACTERS:
        message = f"The query is longer than the limit of {QUERY_CHARACTERS:,} characters."
        raise ClaimwikiError("too_large", message, "Search for a few words.")
    terms = list(dict.fromkeys(query.encode(errors="replace").decode().replace("\0", " ").split()))
    match = " ".join(filter(None, map(_phrase, terms)))
    literal = [Condition(_HOLDS, _pattern(term)) for term in terms if not term.isalnum()][:20]
    total, slots = _page(db, match, found + literal, limit, offset)
    if not total and literal and match:
        return _page(db, match, found, limit, offset)
    return total, slots


def _phrase(term: str) -> str:
    """The term's words in a row. The last may be the start of a longer word."""
    parts = _WORD.findall(words(normalize("NFKC", term)))
    if not parts:
        return ""
    unfinished = len(parts[-1]) > 2 and term[-1].isalnum()
    return f'"{" ".join(parts)}"' + ("*" if unfinished else "")


def _pattern(term: str) -> str:
    return "%" + re.sub(r"[%_\\]", r"\\\g<0>", term) + "%"


def _page(
    db: sqlite3.Connection, match: str, found: list[Condition], limit: int | None, offset: int
) -> tuple[int, list[int]]:
    if match:
        # The `+` keeps SQLite from running the text query again for each slot in a filter.
        matching = Condition("bookmark_words MATCH ?", match)
        table, (sql, parameters) = "bookmark_words", filters.where([matching, *found], "+w.rowid")
    else:
        table, (sql, parameters) = "bookmarks", filters.where(found, "w.rowid")
    source = f"FROM {table} w WHERE {sql}"
    total = db.execute(f"SELECT count(*) {source}", parameters).fetchone()[0]
    if total <= offset:
        return total, []
    order = f"bm25(bookmark_words, {_WEIGHTS}), " if match and total <= _RANKED else ""
    rows = db.execute(
        f"SELECT w.rowid {source} ORDER BY {order}w.rowid LIMIT ? OFFSET ?",
        [*parameters, total if limit is None else min(limit, total - offset), offset],
    )
    return total, [slot for (slot,) in rows]
