"""Whether a page's HTML shows its revision: all of it, in order, and nothing else.

A page is read as a strict subset of HTML, so that this reading and a browser's cannot differ. The
site's own words (navigation, labels, dates, notices) stand in *remarks*. Whatever stands outside
them must be what `_expected` derives from the revision. docs/publishing.md has the rules.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from itertools import zip_longest
from typing import Any, NamedTuple

Item = tuple[str, str]
"""One thing that a page shows: `text`, `link`, `anchor`, or a `tag` that gives it structure."""

_DOCTYPE = "<!doctype html>"
_TAG = re.compile(r'(/?)([a-z][a-z0-9]*)((?: [a-z][a-z-]*(?:="[^"]*")?)*)')
_ATTRIBUTE = re.compile(r'([a-z-]+)(?:="([^"]*)")?')
_TAGS = re.compile(r"<([^<>]*)>")
_TITLE = re.compile(r"<title\b(?:>([^<]*)</title>)?")
_INLINE_SCRIPT = re.compile(r"<script\b[^>]*>(?!</script>)")
_LOCAL = re.compile(r"(?![ /]{2})[^:#\\\x00-\x1f]*(#.*)?", re.DOTALL)
_WEB = re.compile(r"https?://[^\s/?#]", re.IGNORECASE)
_POINTER = re.compile(r"^page=\d+$|:~:.*", re.DOTALL)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_VOID = _names("meta link input img br")
_REMARKS = _names("title meta link script header footer aside small")
_PLACES = {"section": "prose", **dict.fromkeys(_REMARKS, "remark")}
_STYLES = _names("code strong em")
_LAYOUT = _names("a div span sup ul ol li h2 h3") | _STYLES
_IN_REMARK = _LAYOUT | _REMARKS | _VOID | _names("nav form button time dl dt dd")
_IN_PROSE = _names("h2 p pre ul ol li table thead tbody tr th td")
_IN_RECORD = _LAYOUT | _names("html head body main article section h1 p blockquote mark")
_ON_RECORD = _names("id href lang dir rel aria-label data-part data-mark")
_ON_REMARK = _ON_RECORD | _names(
    "class title role charset name content type src defer async alt action placeholder datetime"
    " hidden aria-live aria-current aria-hidden data-page data-revision"
)
_ON_BODY = _names("dir data-md-color-scheme data-md-color-primary data-md-color-accent")


class _Unreadable(Exception):
    """The page steps outside the subset."""


class _Tag(NamedTuple):
    closes: bool
    name: str
    items: tuple[Item, ...]


def page_faults(html: str, revision: dict[str, Any]) -> list[str]:
    """How the page differs from a well-formed revision. Empty when it shows exactly that."""
    try:
        shown = _read(html)
    except _Unreadable as error:
        return [str(error)]
    faults = []
    titles = [unescape(title) for title in _TITLE.findall(html)]
    if len(titles) != 1 or not titles[0].startswith(revision["title"] + " · "):
        faults.append("its <title> is not the revision's title")
    expected = [(kind, value.strip()) for kind, value in _expected(revision) if value.strip()]
    if shown != expected:
        found, wanted = next(pair for pair in zip_longest(shown, expected) if pair[0] != pair[1])
        faults.append(
            f"it shows {_told(found, wanted)} where the revision has {_told(wanted, found)}"
        )
    return faults


def is_link(url: str) -> bool:
    """Only a web address is ever a link. Anything else is shown as text."""
    return _WEB.match(url) is not None


def _told(item: Item | None, other: Item | None) -> str:
    if item is None:
        return "nothing more"
    kind, value = item
    pairs = enumerate(zip_longest(value, other[1] if other else ""))
    start = max(0, next((at for at, (a, b) in pairs if a != b), 0) - 40)
    return f"the {kind} {'…' * bool(start) + value[start : start + 100]!r}"


# What the page shows.


def _read(html: str) -> list[Item]:
    """What the page shows outside its remarks."""
    if not html.startswith(_DOCTYPE + "\n<html"):
        raise _Unreadable(f"it does not start with {_DOCTYPE}")
    pieces = _TAGS.split(html[len(_DOCTYPE) :])
    if html.count("<") != len(pieces) // 2 + 1 or _INLINE_SCRIPT.search(html):
        raise _Unreadable("it has a comment, an inline script, or a tag that is not closed")
    shown: list[Item] = []
    opened: list[tuple[str, str]] = []  # Each open element, and the place that it stands in.
    place, text = "record", ""
    for source, following in zip(pieces[1::2], pieces[2::2]):
        closes, name, items = _tag(source, place)
        if text and name not in _STYLES:
            if text := unescape(text).strip():
                shown.append(("text", text))
            text = ""
        if closes:
            inner, place = opened.pop() if opened else ("", place)
            if inner != name:
                raise _Unreadable(f"its </{name}> does not close the element before it")
        elif name not in _VOID:
            opened.append((name, place))
            if place == "record":
                place = _PLACES.get(name, place)
        shown += items
        if place != "remark":
            text += following
    if opened or text.strip():
        raise _Unreadable("it does not end with </html>")
    return shown


@lru_cache(maxsize=4096)
def _tag(source: str, place: str) -> _Tag:
    """Read one tag that stands in the `prose`, in a `remark`, or elsewhere in the `record`."""
    if (match := _TAG.fullmatch(source)) is None:
        raise _Unreadable(f"it has the unexpected markup <{source[:60]}>")
    closes, name = bool(match[1]), match[2]
    pairs = _ATTRIBUTE.findall(match[3])
    attributes = {key: unescape(value) for key, value in pairs}
    remark = place == "remark" or (place == "record" and name in _REMARKS)
    elements = _IN_REMARK if remark else _IN_RECORD if place == "record" else _IN_PROSE | _LAYOUT
    if name not in elements and not closes:
        raise _Unreadable(f"it has a <{name}> where none belongs")
    allowed = _ON_REMARK if remark else _ON_BODY if name == "body" else _ON_RECORD
    if len(pairs) != len(attributes) or not attributes.keys() <= allowed:
        raise _Unreadable(f"its <{source[:60]}> has an attribute that is not allowed")
    return _Tag(closes, name, tuple(_items(name, closes, attributes, place, remark)))


def _items(
    name: str, closes: bool, attributes: dict[str, str], place: str, remark: bool
) -> Iterator[Item]:
    if name in ("article", "h1", "section", "mark") or (place == "prose" and name in _IN_PROSE):
        yield "tag", f"</{name}>" if closes else f"<{name}>"
    if attributes.get("id", "").startswith("claim-"):
        yield "anchor", attributes["id"]
    if "href" in attributes and not remark:
        yield _link(attributes["href"])
    elif remark:
        for url in (attributes.get(key, "") for key in ("href", "src", "action")):
            names_itself = name == "link" and attributes.get("rel") == "canonical"
            if not (names_itself or _LOCAL.fullmatch(url)):
                raise _Unreadable(f"it refers to {url[:80]!r}, which is outside the site")


def _link(url: str) -> Item:
    """A link, less the part that only scrolls to a PDF page or highlights the quote."""
    address, _, fragment = url.strip().partition("#")
    return "link", f"{address}#{_POINTER.sub('', fragment)}".removesuffix("#")


# What the revision has.


def _expected(revision: dict[str, Any]) -> list[Item]:
    numbers = {claim: str(at) for at, claim in enumerate(_claim_order(revision), 1)}
    claims = {claim["id"]: claim for claim in revision["claims"]}
    sources = {source["id"]: source for source in revision["sources"]}
    prose = [item for section in revision["sections"] for item in _section(section, numbers)]
    items = _within("h1", [("text", revision["title"])]) + _within("section", prose)
    for conflict in revision.get("conflicts", ()):
        items.append(("text", conflict.get("note", "")))
        for side in (claim for claim in conflict["claims"] if claim in claims):
            items += [*_marker(side, numbers), ("text", claims[side]["text"])]
        items.append(("text", (conflict.get("resolution") or {}).get("reason", "")))
    for claim in (claims[name] for name in numbers if name in claims):
        items += _footnote(claim, sources)
        for seen in revision.get("observations", ()):
            if seen["claim"] == claim["id"]:
                items += [("link", "#mark-observation"), ("text", seen["excerpt"])]
                items += [("text", seen.get("context", "")), *_address(seen["url"])]
    for source in sorted(sources.values(), key=lambda source: not source["cited"]):
        items += _address(source["url"], source["title"])
    for unread in revision.get("unread", ()):
        items += [*_address(unread["url"]), ("text", unread["reason"])]
    return _within("article", items)


def _claim_order(revision: dict[str, Any]) -> list[str]:
    """Claim ids as they are numbered: by first citation, then those that no sentence cites."""
    cited = [
        claim
        for section in revision["sections"]
        for block in section["blocks"]
        for cell in _cells(block)
        for span in cell
        for claim in span["claims"]
    ]
    return list(dict.fromkeys(cited + [claim["id"] for claim in revision["claims"]]))


def _within(name: str, items: list[Item]) -> list[Item]:
    return [("tag", f"<{name}>"), *items, ("tag", f"</{name}>")]


def _cells(block: dict[str, Any]) -> list[Any]:
    if block["type"] == "table":
        return [cell for row in (block["header"], *block["rows"]) for cell in row]
    return list(block["items"]) if block["type"] == "list" else [block["spans"]]


def _section(section: dict[str, Any], numbers: dict[str, str]) -> list[Item]:
    def each(name: str, cells: list[Any]) -> list[Item]:
        return [i for cell in cells for i in _within(name, _spans(cell, numbers, name != "th"))]

    items = _within("h2", [("text", section["heading"])]) if section["heading"] else []
    for block in section["blocks"]:
        if block["type"] == "table":
            head = _within("thead", _within("tr", each("th", block["header"])))
            rows = [item for row in block["rows"] for item in _within("tr", each("td", row))]
            items += _within("table", head + _within("tbody", rows))
        elif block["type"] == "list":
            items += _within("ol" if block.get("ordered") else "ul", each("li", block["items"]))
        else:
            items += each("pre" if block["type"] == "code" else "p", [block["spans"]])
    return items


def _spans(spans: list[Any], numbers: dict[str, str], needs_claim: bool) -> list[Item]:
    items: list[Item] = []
    for span in spans:
        items.append(("text", span["text"]))
        for claim in span["claims"]:
            items += _marker(claim, numbers)
        if needs_claim and not span["claims"]:
            items.append(("link", "#mark-uncited"))
    return items


def _marker(claim: str, numbers: dict[str, str]) -> list[Item]:
    return [("link", f"#claim-{claim}"), ("text", numbers[claim])]


def _footnote(claim: dict[str, Any], sources: dict[str, Any]) -> list[Item]:
    items = [("anchor", f"claim-{claim['id']}")]
    if all(claim["text"] != evidence["quote"] for evidence in claim["evidence"]):
        items.append(("text", claim["text"]))
    if claim.get("basis") == "inferred":
        items.append(("link", "#mark-inferred"))
    for evidence in claim["evidence"]:
        source = sources.get(evidence["source"], {"url": "", "title": ""})
        items.append(("text", evidence.get("before", "")))
        items += _within("mark", [("text", evidence["quote"])])
        items += [("text", evidence.get("after", "")), *_address(source["url"], source["title"])]
    return items


def _address(url: str, title: str = "") -> list[Item]:
    name = ("text", title.strip() or url)
    return [_link(url), name] if is_link(url) else [name]
