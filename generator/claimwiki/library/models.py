"""What the library gives to the stages after it."""

from typing import Literal

from claimwiki.base.results import Model
from claimwiki.record.models import Box


class Bookmark(Model):
    """One instance of a URL. `tags` and `note` are private."""

    id: str
    collection: str
    url: str
    title: str
    folder: list[str]
    """The folders from its card, or from the top of its file, down to the bookmark."""
    tags: list[str]
    note: str
    added: str | None
    card: str | None
    """The id of the node that holds it, on a canvas."""


class Node(Model):
    """Something on a canvas. `text` is private: a card's description, or a text node's content."""

    id: str
    kind: Literal["card", "copy", "text", "group", "link", "file"]
    title: str
    label: str = ""
    text: str = ""
    box: Box | None = None
    groups: list[str] = []
    """The ids of the groups that contain it, outermost first."""
    copy_of: str | None = None


class Edge(Model):
    """With direction `to` the arrow points at `end`, and with `from` at `start`."""

    id: str
    start: str
    end: str
    direction: Literal["to", "from", "both", "none"]
    label: str = ""


class Layout(Model):
    """A collection's canvas. Both lists are empty for a plain bookmark file."""

    nodes: list[Node]
    edges: list[Edge]


class Selection(Model):
    """Which bookmarks are meant. Every filter that is given must hold."""

    collection: str | None = None
    cards: list[str] = []
    """Any of these, each named by its id, label or title."""
    group: str | None = None
    folder: str | None = None
    """A folder's name, or a path with `/` between names. Subfolders are included."""
    tag: str | None = None
