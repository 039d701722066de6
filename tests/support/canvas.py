"""Writes Bookmark Canvas packages as the extension exports them.

    canvas = Canvas("garden")
    seeds = canvas.card("Seeds", [link("https://a.example/", "A", note="private", tags=["veg"]),
                                  folder("Shops", ["https://b.example/"])], description="private")
    soil = canvas.card("Soil", ["https://c.example/"])
    canvas.group("Spring", seeds, soil)
    canvas.edge(seeds, soil, "grow in")
    path = canvas.write(tmp_path)  # tmp_path / "garden"

Each method returns the new node's id. Nodes lie in a row, so group only ones made in a row.
"""

import hashlib
import json
import re
import zipfile

_ENDS = {
    "to": {},
    "from": {"fromEnd": "arrow", "toEnd": "none"},
    "both": {"fromEnd": "arrow"},
    "none": {"toEnd": "none"},
}


def link(url, title=None, *, note="", tags=(), **more):
    """A bookmark. A bare URL in a list of items means the same."""
    return _item("bookmark", url if title is None else title, url, [], note, tags) | more


def folder(title, items=(), *, note="", tags=(), **more):
    return _item("folder", title, "", list(items), note, tags) | more


def _item(kind, title, url, children, note, tags):
    item = {"title": title, "url": url, "type": kind, "children": children}
    if note:
        item |= {"note": note, "noteColor": "orange"}
    if tags:
        item["tags"] = [{"color": "blue", "text": tag} for tag in tags]
    return item


class Canvas:
    def __init__(self, name="garden"):
        self.name = name
        self.nodes = []
        self.edges = []
        self.sections = {}
        """Section files by their path in the package."""

    def card(self, title, items=(), *, description="", label=None, color=None):
        label = label or f"A-{sum('items' in section for section in self.sections.values()) + 1}"
        card = f"temp-section-{label}"
        section = {"schemaVersion": 2, "sectionType": "temporary", "id": card, "label": label}
        section |= {"title": title, "tempKind": "regular", "descriptionMd": description}
        section["items"] = _identified(items, "tempId", card)
        name = re.sub(r'[<>:"/\\|?*#\x00-\x1f]', "_", f"{label} {title}")[:40]
        return self._section(card, f"Temporary/General Chain/{name}.json", section, color)

    def permanent(self, items=(), *, title="Permanent Bookmarks", description=""):
        """The browser's own tree, whose tags and notes are stored apart from its nodes."""
        identities = []
        children = [_permanent(item, identities) for item in _identified(items, "syncId", "")]
        section = {"schemaVersion": 3, "sectionType": "permanent", "slot": "A", "title": title}
        section |= {"descriptionMd": description, "fileRole": "primary", "identityMap": identities}
        section["tree"] = {"title": "", "id": "syncId_20260801_hash_root", "children": children}
        return self._section("permanent-section", "Permanent/A-PermanentBookmarks.json", section)

    def copy(self, slot="B", *, description=""):
        """A second view of the permanent card."""
        section = {"schemaVersion": 2, "sectionType": "permanent", "slot": slot}
        section |= {"fileRole": "copy-anchor", "anchorOnly": True, "descriptionMd": description}
        section["copyId"] = f"permanent-copy-{slot}"
        section["inheritFrom"] = f"{self.name}/Permanent/A-PermanentBookmarks.json"
        node = f"permanent-section-copy-{section['copyId']}"
        return self._section(node, f"Permanent/{slot}-PermanentBookmarks.json", section)

    def text(self, text):
        return self._node(f"md-node-{len(self.nodes) + 1}", type="text", text=text)

    def link_node(self, url):
        return self._node(f"link-{len(self.nodes) + 1}", type="link", url=url)

    def group(self, label, *members):
        inside = [node for node in self.nodes if node["id"] in members]
        x, y = (min(node[axis] for node in inside) - 10 for axis in "xy")
        width = max(node["x"] + node["width"] for node in inside) + 10 - x
        height = max(node["y"] + node["height"] for node in inside) + 10 - y
        box = {"x": x, "y": y, "width": width, "height": height}
        return self._node(f"card-group-{len(self.nodes) + 1}", type="group", label=label, **box)

    def edge(self, start, end, label="", direction="to"):
        edge = {"id": f"edge-{start}-{end}", "fromNode": start, "toNode": end, **_ENDS[direction]}
        self.edges.append(edge | ({"label": label} if label else {}))
        return edge["id"]

    def files(self):
        """Every file's bytes, by its path in the package."""
        documents = {f"{self.name}.canvas": {"nodes": self.nodes, "edges": self.edges}}
        return {
            name: json.dumps(document, ensure_ascii=False, indent=2).encode()
            for name, document in (documents | self.sections).items()
        }

    def write(self, parent):
        """Write the folder `parent / name`, in place of any canvas that was written there."""
        root = parent / self.name
        for old in [*root.glob("Permanent/*.json"), *root.glob("Temporary/*/*.json")]:
            old.unlink()
        for name, data in self.files().items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data)
        return root

    def write_zip(self, parent):
        path = parent / f"{self.name}.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in self.files().items():
                archive.writestr(f"{self.name}/{name}", data)
        return path

    def _section(self, node, path, section, color=None):
        self.sections[path] = {"format": "bookmark-canvas-section", **section}
        colored = {"color": color} if color else {}
        return self._node(node, type="file", file=f"{self.name}/{path}", **colored)

    def _node(self, node, **fields):
        box = {"x": 500 * len(self.nodes), "y": 0, "width": 400, "height": 300}
        self.nodes.append({"id": node, **box, **fields})
        return node


def _identified(items, prefix, place):
    """Give each item an id that follows from its place and URL, so that it survives edits."""
    done = []
    for item in items:
        item = link(item) if isinstance(item, str) else item
        where = f"{place}/{item['url'] or item['title']}"
        name = f"{prefix}_20260801_hash_{hashlib.sha256(where.encode()).hexdigest()[:7]}"
        children = _identified(item["children"], prefix, where)
        done.append({"id": name, **item, "children": children})
    return done


def _permanent(item, identities):
    node = dict(item)
    if metadata := {key: node.pop(key) for key in ("note", "noteColor", "tags") if key in node}:
        identities.append({"syncId": node["id"], **metadata})
    if node.pop("type") == "bookmark":
        del node["children"]
    else:
        del node["url"]
        node["children"] = [_permanent(child, identities) for child in node["children"]]
    return node
