"""Finding the bookmarks that match a query, as slots. The query has no syntax: it is all text."""

import io
import re
import sqlite3
from itertools import chain, compress
from unicodedata import normalize

from claimwiki.base.errors import ClaimwikiError
from claimwiki.library import filters, index
from claimwiki.library.filters import LISTED
from claimwiki.library.index import SLOT_BITS, words

QUERY_CHARACTERS = 10_000
_RANKED = 2_000
"""Scoring costs more than matching, and says little once a query matches this many."""
_WEIGHTS = "8, 2, 3, 5, 2"  # title, url, folder, tags, note
_WORD = re.compile(r"[^\W_]+")


def find(
    db: sqlite3.Connection, query: str, allowed: list[list[int]], chosen: list[int]
) -> list[int]:
    """The slots that match every term, best first.

    A term with punctuation, such as `C++`, is looked for as it is written. If nothing holds it so,
    its words alone are tried.
    """
    if len(query) > QUERY_CHARACTERS:
        message = f"The query is longer than the limit of {QUERY_CHARACTERS:,} characters."
        raise ClaimwikiError("too_large", message, "Search for a few words.")
    terms = list(dict.fromkeys(query.encode(errors="replace").decode().replace("\0", " ").split()))
    match = " ".join(dict.fromkeys(filter(None, map(_phrase, terms))))
    matches = [filters.slots(db, "bookmark_words(?)", match, key="rowid")] if match else []
    candidates = filters.common(db, allowed + matches, chosen)
    literal = [term for term in terms if not term.isalnum()]
    found = _holding(db, literal, candidates) if literal else []
    if not found and (match or not literal):
        found = list(chain(*candidates.values()))
    telling = matches and 1 < len(found) <= _RANKED and len(matches[0]) <= 10 * _RANKED
    return _ranked(db, match, found) if telling else found


def _phrase(term: str) -> str:
    """The term's words in a row. The last may be the start of a longer word."""
    parts = _WORD.findall(words(normalize("NFKC", term)))
    if not parts:
        return ""
    unfinished = len(parts[-1]) > 2 and term[-1].isalnum()
    return f'"{" ".join(parts)}"' + ("*" if unfinished else "")


def _holding(
    db: sqlite3.Connection, terms: list[str], candidates: dict[int, list[int]]
) -> list[int]:
    """The candidates in which every term is written, whatever the case of its ASCII letters."""
    wanted = [words(term).strip().encode().lower() for term in terms]
    has_letters = any(term.islower() for term in wanted)
    found = []
    for tree, slots in candidates.items():
        data = index.texts(db, tree).lower() if has_letters else index.texts(db, tree)
        if all(term in data for term in wanted):
            lines = io.BytesIO(data).readlines()  # Several times quicker than `split`.
            for term in wanted:
                if len(slots) < len(lines):
                    held = [lines[slot - (tree << SLOT_BITS)] for slot in slots]
                else:
                    held = lines
                slots = list(compress(slots, map(re.compile(re.escape(term)).search, held)))
            found += slots
    return found


def _ranked(db: sqlite3.Connection, match: str, found: list[int]) -> list[int]:
    # The `+` keeps SQLite from running the text query again for each slot.
    rows = db.execute(
        f"SELECT rowid, bm25(bookmark_words, {_WEIGHTS}) FROM bookmark_words(?)"
        f" WHERE +rowid IN {LISTED}",
        (match, filters.listed(found)),
    )
    return sorted(found, key=dict(rows).__getitem__)
