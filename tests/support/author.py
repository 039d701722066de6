"""A host that writes pages through the command line."""

import json
from itertools import count

from support.web import article

KETTLE = "The small kettle costs $10 in every shop."
BOIL = "It boils a litre of water in four minutes."
FILLER = "This page was written for a test, and it describes a kettle that nobody has ever made."


class Author:
    def __init__(self, cli):
        self.cli = cli
        self._numbers = count(1)

    def file(self, text, suffix):
        path = self.cli.folder.parent / f"input-{next(self._numbers)}{suffix}"
        path.write_text(text, encoding="utf-8")
        return path

    def source(self, *paragraphs, url=None, accept=True):
        """Add a saved page, and return its source's id."""
        path = self.file(article("Kettles", *(paragraphs or (KETTLE, BOIL)), FILLER), ".html")
        added = self.cli("source", "add", path, "--url", url or f"https://{path.stem}.example/")
        assert added["status"] == "ok", added
        if accept:
            self.cli("source", "accept", added["source"], "--by", "tester")
        return added["source"]

    def claim(self, quote=KETTLE, text=None, source=None):
        """Record a claim, on a source of its own unless one is given."""
        source = source or self.source(quote)
        words = ("--text", text or quote, "--source", source, "--quote", quote)
        return self.cli("claim", "add", *words)["claim"]

    def page(self, text, page="kettles", **fields):
        """The file for a page of one section."""
        sections = [{"heading": "Price", "text": text}]
        given = {"page": page, "title": (page or "").capitalize(), "sections": sections} | fields
        return self.file(json.dumps(given), ".json")

    def draft(self, text, page="kettles", **fields):
        """Draft a page, and return the draft's hash."""
        made = self.cli("draft", "--from", self.page(text, page, **fields))
        return made["items"][0]["sha256"]

    def refused(self, text, page="kettles", **fields):
        return self.cli.refused("draft", "--from", self.page(text, page, **fields))

    def approve(self, text, page="kettles", **fields):
        """Draft and approve a page, and return the revision as it is stored."""
        done = self.cli("approve", self.draft(text, page, **fields), "--by", "tester")["items"][0]
        return self.stored(done["page"], done["revision"])

    def sheet(self, name):
        return self.cli("review", name)["items"][0]

    def stored(self, page, revision):
        path = self.cli.folder / "content" / "pages" / page / f"{revision}.json"
        return json.loads(path.read_bytes())

    def log(self):
        lines = (self.cli.folder / "content" / "log" / "entries.jsonl").read_bytes().splitlines()
        return [json.loads(line) for line in lines]
