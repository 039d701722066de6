"""Valid revisions and records, made without the stages before the record."""

from claimwiki.base.ids import sha256, short_id
from claimwiki.base.wiki import Wiki
from claimwiki.record import custody, reader, removal, writer
from claimwiki.record.entries import Approver, Notice
from claimwiki.record.models import (
    Claim,
    Conflict,
    Evidence,
    ItemList,
    Link,
    Mark,
    Observation,
    Origin,
    Paragraph,
    Revision,
    Section,
    SourceEntry,
    SourceReview,
    Span,
    Table,
    Unread,
)

TESTER = Approver(by="tester", kind="human", bulk=False)
BULK = Approver(by="tester", kind="human", bulk=True)
ACCEPTED = SourceReview(decision="accepted", method="human", by="tester")
SENTENCES = ("The small kettle costs $10.", "It boils a litre of water in four minutes.")
CONTEXT = 120
_FILLER = "This made-up page was written for a test, and says nothing that is true of the world. "


def new_wiki(folder):
    """A wiki with an empty record and its key, and nothing else."""
    wiki = Wiki(folder)
    writer.create(wiki)
    return wiki


def source_text(sentence):
    """The whole text of the source that `revision` quotes for this sentence."""
    return f"{_FILLER * 2}{sentence} {_FILLER * 2}\n"


def cite(sentence):
    """A claim that quotes `sentence`, and its source."""
    text, source = source_text(sentence), short_id("s", sentence)
    start = len(_FILLER) * 2
    end = start + len(sentence)
    evidence = Evidence(
        source=source,
        quote=sentence,
        start=start,
        end=end,
        before=text[start - CONTEXT : start],
        after=text[end : end + CONTEXT],
    )
    entry = SourceEntry(
        id=source,
        url=f"https://sources.example/{source}",
        title=f"Source {source}",
        retrieved="2026-01-02T03:04:05Z",
        text_sha256=sha256(text),
        cited=True,
        review=ACCEPTED,
    )
    return Claim(id=short_id("c", sentence), text=sentence, evidence=[evidence]), entry


def revision(page="kettles", sentences=SENTENCES, *, after=None, links=(), **fields):
    """A page on which each sentence is a claim with its own source. `after` is the one before.

    `links` are page ids or `Link`s. Other keywords set fields of the `Revision`.
    """
    claims, sources = zip(*map(cite, sentences), strict=True)
    spans = [Span(text=claim.text, claims=[claim.id]) for claim in claims]
    defaults = {
        "page": page,
        "revision": after.revision + 1 if after else 1,
        "parent": sha256(after.to_bytes()) if after else None,
        "title": page.replace("-", " ").capitalize(),
        "language": "en",
        "change_note": "Revised" if after else "First version",
        "origin": Origin(method="host", by="tester"),
        "sections": [
            Section(heading=f"Part {at // 4 + 1}", blocks=[Paragraph(spans=spans[at : at + 4])])
            for at in range(0, len(spans), 4)
        ],
        "links": [Link(page=link) if isinstance(link, str) else link for link in links],
        "claims": list(claims),
        "sources": list(sources),
    }
    return Revision(**{**defaults, **fields})


def approve(wiki, *revisions, approver=TESTER):
    """Append these revisions in one write, and return their log entries."""
    return writer.append_revisions(wiki, [made.to_bytes() for made in revisions], approver)


def add(wiki, page="kettles", sentences=SENTENCES, **fields):
    """Approve the page's next revision, and return it."""
    head = reader.head(wiki, page)
    place = {"revision": head.revision + 1, "parent": head.sha256} if head else {}
    made = revision(page, sentences, **{**place, **fields})
    approve(wiki, made)
    return made


def keep_texts(folder, *revisions):
    """Write the source texts of `revision`s into `folder`, as `<text_sha256>.txt`."""
    folder.mkdir(parents=True, exist_ok=True)
    for claim in (claim for made in revisions for claim in made.claims):
        text = source_text(claim.evidence[0].quote)
        (folder / f"{sha256(text)}.txt").write_bytes(text.encode())


def fill(wiki, pages, *, revisions=1, claims=12):
    """Add `pages` linked pages, `page-0` and on, of `revisions` revisions each."""
    drafts = []
    for index in range(pages):
        made = None
        for number in range(revisions):
            sentences = [
                f"Kettle {index} of series {claim} boils {number + 1} litres of water "
                f"in {claim + 2} minutes, and then switches itself off."
                for claim in range(claims)
            ]
            links = [f"page-{index - 1}"] if index else []
            made = revision(f"page-{index}", sentences, after=made, links=links)
            drafts.append(made.to_bytes())
        if len(drafts) >= 500 or index == pages - 1:
            writer.append_revisions(wiki, drafts, BULK)
            drafts = []


def varied(wiki):
    """Fill a wiki with every kind of block and of log entry, and share one source's text.

    `kettles` has two revisions, a conflict, an observation and a notice; `stoves` is in Chinese;
    `pans` is withdrawn; revision 1 of `secrets` is redacted; and the key was rotated once.
    """
    add(wiki, "stoves", ["炉子烧开一升水需要四分钟。"], title="炉子", language="zh")
    first = _disputed(revision("kettles", [*SENTENCES, "The small kettle costs $12."]))
    approve(wiki, first)
    add(wiki, "pans", ["A pan has no spout."])
    custody.rotate(wiki)
    add(wiki, "secrets", ["The door code is 4711."])
    removal.redact(wiki, "secrets", "It held a code.", "tester")
    removal.withdraw(wiki, "pans", "Out of date.", "tester")
    claim = first.claims[0]
    gone = {"code": "source_gone", "claim": claim.id, "source": claim.evidence[0].source}
    writer.append_notices(wiki, [Notice(page="kettles", revision=1, detail="HTTP 404", **gone)])
    writer.append_heartbeat(wiki)
    texts = [claim.text for claim in first.claims]
    approve(wiki, _disputed(revision("kettles", texts, after=first, links=["stoves", "lids"])))
    keep_texts(wiki.content / "sources", revision(sentences=SENTENCES[:1]))


def _disputed(made):
    """`made`, whose first and third claims disagree, laid out in every kind of block."""
    one, two, three = (Span(text=claim.text, claims=[claim.id]) for claim in made.claims)
    styled = one.model_copy(update={"marks": [Mark(style="strong", start=4, end=9)]})
    blocks = [
        Paragraph(spans=[styled, Span(text="Prices vary.")]),
        ItemList(items=[[two]]),
        Table(header=[[Span(text="Shop")]], rows=[[[three]]]),
        Paragraph(type="code", spans=[two]),
    ]
    seen = Observation(
        id="o1",
        claim=made.claims[0].id,
        stance="contradicts",
        url="https://forum.example/1",
        excerpt="Mine was $15.",
        by="tester",
        observed="2026-01-02T03:04:05Z",
    )
    changes = {
        "sections": [Section(heading="Price", blocks=blocks)],
        "conflicts": [Conflict(id="x1", claims=[*one.claims, *three.claims], note="Two prices")],
        "observations": [seen],
        "unread": [Unread(url="https://gone.example/", status="gone", reason="HTTP 404")],
    }
    return made.model_copy(update=changes)
