"""The geometry of a collection's map: its approved cards, their groups, and the edges between."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from claimwiki.record.models import Box, Link
from claimwiki.site.catalog import Summary

Point = complex
Curve = tuple[Point, Point, Point, Point]
"""A cubic Bézier curve."""

# JSON Canvas names six colours by number, and leaves their exact values to the application.
_PRESETS = {
    "1": "#c4453c",
    "2": "#d07a2c",
    "3": "#c2a028",
    "4": "#4b9460",
    "5": "#3b95a3",
    "6": "#8467bd",
}
_HEX = re.compile(r"#(?:[0-9a-fA-F]{3}){1,2}")
_LEGIBLE_CARD = 124
"""The width in pixels below which a card's title cannot be read."""
_MAX_WIDTH = 20_000
_SIDES = (1, 1j, -1, -1j)
_STEPS = 24
_MAX_ROUTED = 200
"""With more cards than this, edges take the direct way, to keep builds quick."""


class Placed(NamedTuple):
    """A box or a point, in percent of the map."""

    left: float
    top: float
    width: float = 0
    height: float = 0
    label: str = ""
    colour: str | None = None


class Edge(NamedTuple):
    start: Summary
    end: Summary
    line: str
    heads: list[str]
    """SVG paths, as `line` is."""
    middle: Placed


class Map:
    """`legible` is the least width in pixels at which the map can be read."""

    def __init__(self, cards: list[tuple[Summary, Box]]) -> None:
        groups = {g.id: g for page, _ in cards if page.place for g in page.place.groups}
        self._boxes = [box for _, box in cards]
        boxes = self._boxes + [group.box for group in groups.values()]
        self._unit = max(median(box.width for _, box in cards), 1)
        margin = round(self._unit / 4)
        self._origin = complex(min(b.x for b in boxes) - margin, min(b.y for b in boxes) - margin)
        self.width = max(round(max(b.x + b.width for b in boxes) + margin - self._origin.real), 1)
        self.height = max(round(max(b.y + b.height for b in boxes) + margin - self._origin.imag), 1)
        self.legible = min(round(self.width * _LEGIBLE_CARD / self._unit), _MAX_WIDTH)
        outer_first = sorted(groups.values(), key=lambda group: -group.box.width * group.box.height)
        self.groups = [self._placed(group.box, group.label) for group in outer_first]
        in_reading_order = sorted(cards, key=lambda card: (card[1].y, card[1].x))
        self.cards = [(self._placed(box), page) for page, box in in_reading_order]
        self.edges = list(self._edges({page.page: (page, box) for page, box in cards}))

    def _placed(self, box: Box, label: str = "") -> Placed:
        colour = box.color if _HEX.fullmatch(box.color or "") else _PRESETS.get(box.color or "")
        corner = self._percent(complex(box.x, box.y) - self._origin)
        return Placed(*corner, *self._percent(complex(box.width, box.height)), label, colour)

    def _percent(self, point: Point) -> tuple[float, float]:
        return round(100 * point.real / self.width, 3), round(100 * point.imag / self.height, 3)

    def _edges(self, cards: dict[str, tuple[Summary, Box]]) -> Iterator[Edge]:
        """Both ends of a canvas edge may hold a link for it. It is drawn once."""
        pairs: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(dict)
        for page, _ in cards.values():
            for link in page.links:
                if link.page in cards and link.page != page.page:
                    pair = min(page.page, link.page), max(page.page, link.page)
                    pairs[pair].setdefault(link.relation, set()).update(_targets(page.page, link))
        for (first, second), relations in pairs.items():
            label = " · ".join(filter(None, relations))
            yield self._edge(cards[first], cards[second], label, set().union(*relations.values()))

    def _edge(
        self, one: tuple[Summary, Box], other: tuple[Summary, Box], label: str, targets: set[str]
    ) -> Edge:
        outward = _facing(one[1], other[1])
        curve = self._curve(one[1], outward, other[1], -outward)
        # A line that passes under a third card would seem to end there.
        if len(self._boxes) <= _MAX_ROUTED and self._crossings(curve):
            ways = (self._curve(one[1], a, other[1], b) for a in _SIDES for b in _SIDES)
            curve = min(ways, key=lambda way: (self._crossings(way), _length(way)))
        start, leaving, arriving, end = (point - self._origin for point in curve)
        line = f"M{_xy(start)}C{_xy(leaving)} {_xy(arriving)} {_xy(end)}"
        tips = ((one[0].page, start, leaving - start), (other[0].page, end, arriving - end))
        heads = [self._head(tip, back / abs(back)) for page, tip, back in tips if page in targets]
        middle = Placed(*self._percent(_along(curve, 0.5) - self._origin), label=label)
        return Edge(one[0], other[0], line, heads, middle)

    def _curve(self, one: Box, leaving: Point, other: Box, arriving: Point) -> Curve:
        """A curve that meets these sides of the two boxes at right angles."""
        start, end = _side(one, leaving), _side(other, arriving)

        def reach(outward: Point, way: Point) -> Point:
            least = self._unit / (8 if leaving == -arriving else 4)
            return outward * max((way / outward).real / 2, least)

        return start, start + reach(leaving, end - start), end + reach(arriving, start - end), end

    def _crossings(self, curve: Curve) -> int:
        left, right = min(p.real for p in curve), max(p.real for p in curve)
        top, bottom = min(p.imag for p in curve), max(p.imag for p in curve)
        near = [
            box
            for box in self._boxes
            if left - box.width < box.x < right and top - box.height < box.y < bottom
        ]
        points = [_along(curve, step / _STEPS) for step in range(1, _STEPS)]
        return sum(
            any(0 < p.real - box.x < box.width and 0 < p.imag - box.y < box.height for p in points)
            for box in near
        )

    def _head(self, tip: Point, back: Point) -> str:
        back *= self._unit / 26
        return f"M{_xy(tip)}L{_xy(tip + back * (1 + 0.45j))} {_xy(tip + back * (1 - 0.45j))}Z"


def maps(pages: Iterable[Summary]) -> dict[str, Map]:
    """A map for each collection that has placed pages. A card shows its overview, not its parts."""
    cards: dict[str, dict[tuple[int, ...], tuple[Summary, Box]]] = defaultdict(dict)
    for page in sorted(pages, key=lambda page: page.part_of is not None):
        if page.place:
            box = page.place.box
            cards[page.collection].setdefault((box.x, box.y, box.width, box.height), (page, box))
    return {name: Map(list(placed.values())) for name, placed in sorted(cards.items())}


def _targets(page: str, link: Link) -> set[str]:
    """The ends that get an arrowhead."""
    ends = {"to": {link.page}, "from": {page}, "both": {page, link.page}}
    return ends.get(link.direction, set())


def _centre(box: Box) -> Point:
    return complex(box.x + box.width / 2, box.y + box.height / 2)


def _facing(box: Box, other: Box) -> Point:
    """The unit vector of the side of `box` across which the gap to `other` is widest."""
    apart = _centre(other) - _centre(box)
    across = abs(apart.real) - (box.width + other.width) / 2
    down = abs(apart.imag) - (box.height + other.height) / 2
    return math.copysign(1, apart.real) if across >= down else 1j * math.copysign(1, apart.imag)


def _side(box: Box, outward: Point) -> Point:
    return _centre(box) + complex(outward.real * box.width, outward.imag * box.height) / 2


def _along(curve: Curve, t: float) -> Point:
    a, b, c, d = curve
    return (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d


def _length(curve: Curve) -> float:
    return sum(abs(end - start) for start, end in pairwise(curve))


def _xy(point: Point) -> str:
    return f"{point.real:.0f} {point.imag:.0f}"
