"""A canvas of 200 real pages in ten cards, from Debian's documentation on loopback."""

import random
from contextlib import ExitStack, contextmanager

from support.canvas import Canvas, link
from support.needs import DEBIAN_DOCS
from support.web import serving_folder

# Title, documentation set, file pattern, number of bookmarks.
CARDS = [
    ("Python tutorial", "python", "tutorial/*.html", 10),
    ("Python how-tos", "python", "howto/*.html", 19),
    ("Asynchronous Python", "python", "library/asyncio*.html", 16),
    ("SQL in SQLite", "sqlite", "lang_*.html", 22),
    ("The SQLite C interface", "sqlite", "c3ref/*.html", 30),
    ("PostgreSQL data types", "postgresql", "datatype-*.html", 17),
    ("PostgreSQL tables", "postgresql", "ddl-*.html", 14),
    ("PostgreSQL commands", "postgresql", "sql-create*.html", 30),
    ("Git commands", "git", "git-*.html", 30),
    ("Debian 参考手册", "debian-zh", "ch*.zh-cn.html", 12),
]
PRIVATE = {"note": "a-private-note", "tag": "a-private-tag", "description": "a-private-description"}


@contextmanager
def serving_docs():
    """Serve each set from its own port, and yield their base URLs by name."""
    with ExitStack() as stack:
        yield {name: stack.enter_context(serving_folder(at)) for name, at in DEBIAN_DOCS.items()}


def real_canvas(bases):
    chance = random.Random(1)
    canvas = Canvas("manuals")
    cards = []
    for title, name, pattern, number in CARDS:
        folder = DEBIAN_DOCS[name]
        pages = sorted(chance.sample(sorted(folder.glob(pattern)), number))
        urls = [f"{bases[name]}/{page.relative_to(folder).as_posix()}" for page in pages]
        items = [link(url, note=PRIVATE["note"], tags=[PRIVATE["tag"]]) for url in urls]
        cards.append(canvas.card(title, items, description=PRIVATE["description"]))
    for number, node in enumerate(canvas.nodes):
        column, row = divmod(number, 3) if number < 3 else divmod(number + (number > 4), 3)
        node.update(x=700 * column, y=400 * row)
    for label, members in {
        "Python": cards[:3],
        "SQLite": cards[3:5],
        "PostgreSQL": cards[5:8],
    }.items():
        canvas.group(label, *members)
    canvas.edge(cards[0], cards[1], "leads to")
    canvas.edge(cards[0], cards[3], "stores data in")
    canvas.edge(cards[3], cards[7], "compared with", "both")
    canvas.edge(cards[8], cards[9], "packaged in")
    return canvas
