"""One small, valid input of each bookmark format, and of page prose, for the fuzzer to change."""

import json

import lz4.block

from fuzz.mutations import zipped
from support.canvas import Canvas, folder, link

URL, OTHER = "https://a.example/kettle?x=1#top", "https://b.example/水壶"
WHEN, DAY = 1767225600, "2026-01-01T00:00:00Z"

PROSE = [
    "The kettle costs $10.[^c1] It is **very *quick* `in use`**.[^c2][^c1]\n\n## 水壶\n很快。[^c2]",
    "- One.[^c1]\n  1. Two [shop](https://a.example/ 'x').[^c2]\n\n> Quoted &amp; <b>raw</b>.[^c1]",
    "| Shop | Price |\n| --- | --: |\n| A\\|B | $10[^c1] |\n\n```sh\nboil --now\n```\n[^c2]\n\n---",
]

_TEXTS = {
    "browser.html": f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8"><TITLE>Bookmarks</TITLE>
<DL><p><DT><H3 ADD_DATE="{WHEN}">Home &amp; garden</H3><DL><p>
<DT><A HREF="{URL}" ADD_DATE="{WHEN}" TAGS="a,b">Kettle</A><DD>A note
</DL><p><DT><A HREF="{OTHER}">水壶</A></DL><p>""",
    "pocket.html": f"""<!DOCTYPE html><html><head><title>Pocket Export</title></head><body>
<h1>Unread</h1><ul><li><a href="{URL}" time_added="{WHEN}" tags="a,b">Kettle</a></li></ul>""",
    "feeds.opml": f"""<?xml version="1.0" encoding="UTF-8"?><opml version="2.0"><body>
<outline text="Home"><outline text="Kettle" htmlUrl="{URL}" xmlUrl="{OTHER}"/>
</outline></body></opml>""",
    "pocket.csv": f"title,url,time_added,tags,status\nKettle,{URL},{WHEN},a|b,unread\n",
    "raindrop.csv": "id,title,note,excerpt,url,folder,tags,created,cover,highlights,favorite\n"
    f'1,Kettle,"A\nnote",,{URL},Home/Kitchen,"a, b",{DAY},,,false\n',
    "instapaper.csv": f"URL,Title,Selection,Folder,Timestamp,Tags\n"
    f'{URL},K,,Unread,{WHEN},"[""a""]"\n',
    "plain.csv": f"名称;网址\n水壶;{OTHER}\n",
    "notes.md": f"# Home\n\n- [Kettle]({URL} 'A')\n- <{OTHER}> and [more][1]\n\n[1]: {URL}\n",
    "list.txt": f"# A comment\n{URL}\n{OTHER} 水壶\n",
}
_FIREFOX = {
    "guid": "root________",
    "root": "placesRoot",
    "title": "",
    "typeCode": 2,
    "type": "text/x-moz-place-container",
    "children": [
        {"type": "text/x-moz-place", "typeCode": 1, "title": "K", "uri": URL, "tags": "a,b"}
        | {"dateAdded": WHEN * 10**6, "guid": "aaaaaaaaaaaa"}
    ],
}
_CHROME_LINK = {"type": "url", "name": "K", "url": URL, "date_added": "13400000000000000"}
_NODE = {"x": 0, "y": 0, "width": 9, "height": 9}
_VALUES = {
    "Bookmarks": {
        "version": 1,
        "roots": {"bookmark_bar": {"type": "folder", "name": "Bar", "children": [_CHROME_LINK]}},
    },
    "firefox.json": _FIREFOX,
    "pinboard.json": [
        {"href": URL, "description": "K", "extended": "A note", "time": DAY, "tags": "a b"}
    ],
    "linkwarden.json": {
        "collections": [
            {"id": 1, "name": "Home", "parentId": None, "links": []},
            {"id": 2, "name": "Kitchen", "parentId": 1}
            | {"links": [{"name": "K", "url": URL, "createdAt": DAY, "tags": [{"name": "a"}]}]},
        ]
    },
    "karakeep.json": {
        "lists": [{"id": "1", "name": "Home", "parentId": None, "type": "manual"}],
        "bookmarks": [
            {"createdAt": WHEN, "title": "K", "tags": ["a"], "note": "A note", "lists": ["1"]}
            | {"content": {"type": "link", "url": URL}}
        ],
    },
    "plain.canvas": {
        "nodes": [
            {"id": "a", "type": "link", "url": URL, **_NODE},
            {"id": "b", "type": "text", "text": f"See {OTHER}", **_NODE},
            {"id": "c", "type": "group", "label": "Home", **_NODE},
        ],
        "edges": [{"id": "e", "fromNode": "a", "toNode": "b", "label": "heats"}],
    },
}


def bookmark_files():
    """The name and bytes of each."""
    files = {name: text.encode() for name, text in _TEXTS.items()}
    files |= {name: json.dumps(value).encode() for name, value in _VALUES.items()}
    files["firefox.jsonlz4"] = b"mozLz40\0" + lz4.block.compress(files["firefox.json"])
    files["wide.html"] = _TEXTS["browser.html"].encode("utf-16")
    files["card.json"] = list(canvas_files().values())[1]
    files["garden.zip"] = zipped({f"garden/{name}": data for name, data in canvas_files().items()})
    return files


def canvas_files():
    canvas = Canvas()
    items = [link(URL, "Kettle", note="A note", tags=["a"]), folder("Shops", [OTHER])]
    first = canvas.card("Kitchen", items, description="About")
    second = canvas.permanent(items)
    canvas.group("Home", first, second)
    canvas.edge(first, canvas.copy(), "heats")
    canvas.text("A text")
    canvas.link_node(OTHER)
    return canvas.files()
