"""Draw keyless claims at random from real pages, for labelling. docs/drafting.md has the method.

    python -m benchmarks.keyless_sample FOLDER [--pool N] [--skip N] [--also TITLE=FOLDER]...

A hash of its name puts each page in one pool. Pool 0 is for tuning; read the others only to
measure. `--also` adds cards of the HTML files in a folder. The drafts stay
in FOLDER, which is a wiki.
"""

import argparse
import gzip
import html
import json
import random
from pathlib import Path

from claimwiki.base.ids import sha256
from claimwiki.base.wiki import Wiki
from claimwiki.capture import sources
from claimwiki.capture.saved import add_saved
from claimwiki.drafting import drafts
from claimwiki.drafting.keyless.drafter import draft_all
from claimwiki.library.importing import import_path
from claimwiki.library.models import Selection
from claimwiki.record import writer
from support.needs import DEBIAN_DOCS, SAMPLES

POOLS = 4
CARD = 10
CARDS_PER_FOLDER = 2
TITLES = {
    "python": "Python",
    "sqlite": "SQLite",
    "postgresql": "PostgreSQL",
    "git": "Git",
    "debian-zh": "Debian 参考手册",
}


def _pooled(names, pool, pools):
    return [name for name in sorted(names, key=sha256) if int(sha256(name), 16) % pools == pool]


def _in_cards(title, folder, pages, skip):
    pages = pages[skip:]
    site = f"https://{sha256(title)[:8]}.example"
    for at in range(0, min(len(pages), CARD * CARDS_PER_FOLDER), CARD):
        card = {f"{site}/{page}": (folder / page).read_bytes() for page in pages[at : at + CARD]}
        yield f"{title} {at // CARD + 1}", card


def _pages(folder):
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*.html")]


def cards(pool, also, skip):
    """Each card's title, and its pages' URLs and bytes. No page is passed over for being poor.

    The Chinese manual and the web pages are few, so they are divided between pools 0 and 1 alone.
    """
    for name, folder in DEBIAN_DOCS.items():
        pages = _pooled(_pages(folder), pool, 2 if name == "debian-zh" else POOLS)
        yield from _in_cards(TITLES[name], folder, pages, skip)
    for title, _, folder in (each.partition("=") for each in also):
        yield from _in_cards(title, Path(folder), _pooled(_pages(Path(folder)), pool, POOLS), skip)
    web = SAMPLES / "web-pages"
    if web.is_dir():
        facts = json.loads((web / "ground-truth.json").read_text(encoding="utf-8"))
        names = _pooled([n for n in facts if facts[n]["language"] in ("en", "zh")], pool, 2)[skip:]
        for number in range(2):
            own = (facts[name] for name in names[number::2])
            card = {each["url"]: gzip.decompress((web / each["file"]).read_bytes()) for each in own}
            yield f"Reading {number + 1}", card


def build(folder, pool, also, skip):
    """A wiki in which the pool's cards are imported and their pages captured."""
    wiki = Wiki(folder)
    if not wiki.exists:
        writer.create(wiki)
    lines = ["<!DOCTYPE NETSCAPE-Bookmark-file-1><DL>"]
    for title, pages in cards(pool, also, skip):
        links = "".join(f'<DT><A HREF="{html.escape(url)}">page</A>' for url in pages)
        lines.append(f"<DT><H3>{title}</H3><DL>{links}</DL>")
        for url, data in pages.items():
            if sources.latest(wiki, url) is None:
                add_saved(wiki, data, url, name="page.html", retrieved="2026-01-01T00:00:00Z")
    bookmarks = wiki.private_folder() / "sample.html"
    bookmarks.write_text("\n".join([*lines, "</DL>"]), encoding="utf-8")
    import_path(wiki, bookmarks)
    return wiki


def main():
    parser = argparse.ArgumentParser(description="Draw keyless claims for labelling.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pool", type=int, choices=range(POOLS), default=1)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--also", action="append", default=[], metavar="TITLE=FOLDER")
    parser.add_argument("--skip", type=int, default=0, help="pages of each folder already read")
    arguments = parser.parse_args()
    wiki = build(arguments.folder, arguments.pool, arguments.also, arguments.skip)
    pages = [drafts.load(wiki, draft.sha256) for draft in draft_all(wiki, Selection()).items]
    claims = [(page.title, claim.text) for page in pages for claim in page.claims]
    read = [source for page in pages for source in page.sources]
    print(f"{len(claims)} claims cite {sum(s.cited for s in read)} of {len(read)} readable pages.")
    drawn = random.Random(arguments.seed).sample(claims, min(arguments.count, len(claims)))
    for number, (title, text) in enumerate(drawn, 1):
        print(f"{number}\t{title}\t{text}")


if __name__ == "__main__":
    main()
