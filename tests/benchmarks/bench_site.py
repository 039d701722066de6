"""Building, verifying and searching a site, beside stock MkDocs and Material.

Each page has 12 sentences, and each sentence its own claim and source. Words are made up, and as
unevenly common as a language's are.
"""

import random
import shutil
import sys
import tempfile
from itertools import accumulate

from benchmarks.measure import Row, claimwiki, process
from claimwiki.record import writer
from claimwiki.site import scaffold
from support import records
from support.web import serving_folder

SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvz" for vowel in "aeiou"]
STOCK = "site_name: Stock\ntheme: {name: material}\nmarkdown_extensions: [footnotes]\n"


def vocabulary(size=30_000):
    chance = random.Random(0)
    words = (
        "".join(chance.choices(SYLLABLES, k=2 + rank.bit_length() // 6)) for rank in range(size)
    )
    return list(words), list(accumulate(1 / rank for rank in range(1, size + 1)))


def made_wiki(folder, pages):
    wiki, chance = records.new_wiki(folder), random.Random(1)
    scaffold.write_config(wiki, title="Benchmark")
    words, weights = vocabulary()

    def text(length):
        return " ".join(chance.choices(words, cum_weights=weights, k=length)).capitalize()

    for start in range(0, pages, 500):
        drafts = [
            records.revision(
                f"page-{number}",
                [f"{text(20)}." for _ in range(12)],
                title=text(3),
                links=sorted({f"page-{chance.randrange(number)}" for _ in range(3) if number}),
            ).to_bytes()
            for number in range(start, min(start + 500, pages))
        ]
        writer.append_revisions(wiki, drafts, records.BULK)
    return wiki


def publish(wiki):
    return claimwiki("publish", "--no-verify", "--wiki", wiki.root)


def cold(wiki):
    """An earlier build is moved away: file systems are slow for a while after many deletions."""
    for folder in (wiki.site, wiki.private / "publish"):
        if folder.exists():
            shutil.move(folder, tempfile.mkdtemp(dir=wiki.root.parent))
    return publish(wiki)


def stock(wiki, folder):
    """The seconds that stock MkDocs takes over the record's Markdown, and its search index's KB."""
    (folder / "docs").mkdir(parents=True)
    for file in wiki.content.glob("pages/*/1.md"):
        shutil.copy(file, folder / "docs" / f"{file.parent.name}.md")
    (folder / "mkdocs.yml").write_text(STOCK, encoding="utf-8")
    build = "from mkdocs.__main__ import cli; cli()"
    seconds, _ = process(sys.executable, "-c", build, "build", "--quiet", cwd=folder)
    return seconds, (folder / "site/search/search_index.json").stat().st_size / 1000


def first_search(wiki, chromium):
    """The KB, uncompressed, of the search script and of all that one query makes it load."""
    from playwright.sync_api import sync_playwright

    words, _ = vocabulary()
    with serving_folder(wiki.site) as base, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        asked = []
        page.on("request", lambda request: asked.append(request.url.removeprefix(f"{base}/")))
        page.goto(f"{base}/wiki/search/?q={words[0]}+{words[40]}+{words[300]}")
        page.wait_for_selector(".cw-results li")
    loaded = [path for path in asked if path.endswith(".js") and "search" in path]
    return sum((wiki.site / path).stat().st_size for path in loaded) / 1000


def run(scratch, quick):
    pages = 50 if quick else 1000
    size = f"{pages:,} pages"
    wiki = made_wiki(scratch / "wiki", pages)
    built, memory = min(cold(wiki) for _ in range(2))
    unchanged = min(publish(wiki)[0] for _ in range(3))
    verifier = (sys.executable, "-I", "-S", wiki.site / "verify.pyz", wiki.site)
    verified = min(process(*verifier)[0] for _ in range(2))
    theirs, their_index = stock(wiki, scratch / "stock")
    baseline = "stock MkDocs and Material"
    yield Row(f"Cold publish, {size}", built, baseline, theirs, "s", "speedup", 10)
    yield Row(f"Unchanged publish, {size}", unchanged, "cold publish", built, "s", "ratio", 0.2)
    yield Row(f"Verify the site, {size}", verified, "cold publish", built, "s", "ratio", 1)
    if chromium := shutil.which("chromium"):
        loaded = first_search(wiki, chromium)
        yield Row(
            f"First search, {size}", loaded, "Material's index", their_index, "KB", "value", 300
        )
    seconds, peak = cold(made_wiki(scratch / "large", pages * 10))
    large = f"{pages * 10:,} pages"
    yield Row(f"Cold publish, {large}", seconds, size, built, "s", "ratio", 12)
    yield Row(f"Memory to publish {large}", peak, size, memory, "MB", "value", 1000)
