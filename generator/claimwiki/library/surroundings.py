"""What lies around a card on its canvas."""

from collections import defaultdict
from typing import Literal, NamedTuple

from claimwiki.library.models import Layout, Neighbour, NodeName

_Direction = Literal["to", "from", "both", "none"]
_REVERSED: dict[_Direction, _Direction] = {"to": "from", "from": "to"}


class Around(NamedTuple):
    title: str | None
    groups: list[NodeName]
    neighbours: list[Neighbour]


class Surroundings:
    """A copy shows the same bookmarks as its original, so its groups and edges count too."""

    def __init__(self, layout: Layout) -> None:
        self._nodes = {node.id: node for node in layout.nodes}
        self._known: dict[str, Around] = {}
        self._copies: dict[str, list[str]] = defaultdict(list)
        self._edges: dict[str, list[tuple[str, _Direction, str]]] = defaultdict(list)
        for node in layout.nodes:
            if node.copy_of:
                self._copies[node.copy_of].append(node.id)
        for edge in layout.edges:
            backwards = _REVERSED.get(edge.direction, edge.direction)
            self._edges[edge.start].append((edge.end, edge.direction, edge.label))
            self._edges[edge.end].append((edge.start, backwards, edge.label))

    def of(self, card: str) -> Around:
        if card not in self._nodes:
            return Around(None, [], [])
        if card not in self._known:
            nodes, views = self._nodes, [card, *self._copies[card]]
            groups = dict.fromkeys(group for view in views for group in nodes[view].groups)
            edges = dict.fromkeys(edge for view in views for edge in self._edges[view])
            self._known[card] = Around(
                nodes[card].title,
                [NodeName(id=group, title=nodes[group].title) for group in groups],
                [
                    Neighbour(
                        id=end,
                        title=nodes[end].title,
                        kind=nodes[end].kind,
                        direction=way,
                        label=label,
                    )
                    for end, way, label in edges
                ],
            )
        return self._known[card]
