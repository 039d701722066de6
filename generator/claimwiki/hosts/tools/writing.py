"""The tools that take a page from draft to site."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, Field

from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.results import Model
from claimwiki.base.text import MAX_NAME, checked
from claimwiki.drafting import drafts, hosted
from claimwiki.drafting.drafts import Draft
from claimwiki.drafting.pages import HostPage
from claimwiki.flow import publishing
from claimwiki.hosts import replies
from claimwiki.hosts.desk import (
    Arguments,
    Batch,
    By,
    Desk,
    Fault,
    Filters,
    Offset,
    Tool,
    attempt,
    needed,
    parse,
)
from claimwiki.hosts.replies import Page
from claimwiki.record.entries import Approver
from claimwiki.record.models import Origin
from claimwiki.review import decisions, sheet
from claimwiki.review.sheet import Sheet

MAX_PAGES = 10
_ROW_CHARACTERS = 1200


class DraftArguments(Arguments, Filters):
    pages: Batch[HostPage] = Field([], max_length=MAX_PAGES)
    automatic: Literal["bookmarks", "stale"] | None = Field(
        None,
        description="Instead of `pages`, draft by rule with no model: a page for each selected "
        "card or folder whose pages are fetched, or the smallest fix for each stale page.",
    )
    by: By = None


class Drafted(Model):
    page: str | None = None
    revision: int | None = None
    sha256: str | None = None
    claims: int | None = None
    uncited: int | None = None
    error: Fault | None = None


class Drafts(Model):
    total: int
    items: list[Drafted]
    left: list[str] = []


def draft(desk: Desk, call: DraftArguments) -> Drafts:
    """Hand in pages as drafts. Nothing becomes public until a draft is approved.

    Put `[^CLAIM_ID]` after each sentence. Every section cites a claim, and a page has at most 24:
    split a larger topic into linked pages. To revise, `read` the page and give its number as
    `expected_revision`. A new draft replaces the page's pending one. Next: `review`.
    """
    if bool(call.pages) == bool(call.automatic):
        message = "Give either `pages` or `automatic`."
        raise ClaimwikiError("bad_arguments", message, "To write a page yourself, give `pages`.")
    if call.automatic:
        return _automatic(desk, call)
    wiki, by = desk.wiki, checked(call.by or desk.client, "name", MAX_NAME)

    def one(raw: object) -> Drafted:
        origin = Origin(method="host", by=by)
        return _drafted(hosted.draft_host_page(wiki, parse(HostPage, raw), origin))

    items = [attempt(Drafted, one, raw) for raw in call.pages]
    return Drafts(total=len(items), items=items)


def _automatic(desk: Desk, call: DraftArguments) -> Drafts:
    # The drafter's word lists would slow the server's start.
    from claimwiki.drafting.keyless.drafter import draft_all
    from claimwiki.drafting.stale import draft_stale

    if call.automatic == "stale":
        fixes = draft_stale(desk.wiki)
        made, left = fixes.items, [f"{each.page}: {each.detail}" for each in fixes.redo]
    else:
        report = draft_all(desk.wiki, call.selection(), progress=desk.progress)
        made, left = report.items, [f"{each.title}: {each.reason}" for each in report.skipped]
    return Drafts(total=len(made), items=[_drafted(each) for each in made], left=left)


def _drafted(made: Draft) -> Drafted:
    return Drafted(**made.model_dump(include={*Drafted.model_fields}))


class ReviewArguments(Arguments):
    draft: str | None = Field(None, description="Its SHA-256 or its page. Default: list drafts.")
    offset: Offset = 0


class Row(Model):
    """`about` is a claim's or a source's id, or a label. A long text goes on in further rows."""

    kind: Literal["claim", "quote", "sentence", "uncited", "conflict", "observation", "url", "fact"]
    about: str = ""
    text: str
    warnings: list[str] = []


class SheetPart(Page[Row]):
    page: str
    revision: int
    sha256: str
    title: str
    state: str
    warnings: int
    uncited: int
    flagged_urls: int


def review(desk: Desk, call: ReviewArguments) -> BaseModel:
    """Show all that a draft would make public, or list the drafts that wait or were sent back.

    Each claim comes with its quotes and the sentences that cite it, riskiest first. A warning
    points at words that the quote lacks: if it is right, draft again. Read every row.
    """
    if call.draft is None:
        waiting = drafts.pending(desk.wiki) + drafts.awaiting_rework(desk.wiki)
        return replies.paged(Page[Draft], waiting[call.offset :][:100], len(waiting), call.offset)
    found = sheet.sheet(desk.wiki, sheet.named(desk.wiki, call.draft).sha256)
    rows = [piece for row in _rows(found) for piece in _pieces(row)]
    head = found.model_dump(include=SheetPart.model_fields.keys() - Page.model_fields.keys())
    return replies.paged(
        SheetPart,
        rows[call.offset :],
        len(rows),
        call.offset,
        flagged_urls=len(found.flagged),
        **head,
    )


def _rows(found: Sheet) -> Iterator[Row]:
    for claim in found.checked:
        about = claim.id + (" (inferred)" if claim.basis == "inferred" else "")
        doubts = [warning.message for warning in claim.warnings]
        yield Row(kind="claim", about=about, text=claim.text, warnings=doubts)
        yield from (Row(kind="quote", about=e.source, text=e.quote) for e in claim.evidence)
        for sentence in claim.sentences:
            doubts = [warning.message for warning in sentence.warnings]
            yield Row(kind="sentence", text=sentence.text, warnings=doubts)
    yield from (Row(kind="uncited", text=text) for text in found.uncited_sentences)
    for conflict in found.draft.conflicts:
        state = f"Resolved: {conflict.resolution.reason}" if conflict.resolution else "Open."
        text = f"{' against '.join(conflict.claims)}. {conflict.note} {state}"
        yield Row(kind="conflict", about=conflict.id, text=text)
    for seen in found.draft.observations:
        text = f"{seen.stance}: {seen.excerpt} {seen.context}".strip()
        yield Row(kind="observation", about=seen.claim, text=text)
    for url in found.urls:
        flags = [sheet.FLAG_WORDS[flag] for flag in url.flags]
        yield Row(kind="url", about=url.role, text=f"{url.url} {url.detail}", warnings=flags)
    for label, words in sheet.other_public_facts(found.draft):
        yield Row(kind="fact", about=label, text=words)
    for dropped in found.changes.dropped if found.changes else ():
        yield Row(kind="fact", about="Claim dropped since the last revision", text=dropped.text)


def _pieces(row: Row) -> Iterator[Row]:
    """A sheet is never abridged, so no row may be larger than a reply."""
    for at in range(0, len(row.text), _ROW_CHARACTERS):
        text = row.text[at : at + _ROW_CHARACTERS]
        yield row.model_copy(update={"text": text, "warnings": [] if at else row.warnings})


class ApproveArguments(Arguments):
    drafts: list[str] = Field([], max_length=50, description="The SHA-256 of each that you read.")
    decision: Literal["approve", "reject"] = "approve"
    note: str = ""
    by: By = None


class Decided(Model):
    decision: str
    kind: Literal["model"]
    items: list[Drafted]


def approve(desk: Desk, call: ApproveArguments) -> Decided:
    """Sign drafts into the permanent public record, or reject them. Only when the user asks.

    It is recorded, and shown to readers, as a model's approval. It cannot be undone, and the owner
    may have turned it off: then the user decides with `claimwiki review --web`.
    """
    if not desk.settings.approve:
        raise ClaimwikiError(
            "approval_off",
            "The owner does not let an agent approve or reject drafts. They are kept.",
            "Give the user each draft's hash, for `claimwiki approve SHA256 --by NAME`.",
        )
    wiki, by = desk.wiki, call.by or desk.client
    names = list(dict.fromkeys(needed(call.drafts, "drafts", "the hashes that `review` showed")))
    approver = Approver(by=by, kind="model", bulk=len(names) > 1, note=call.note)

    def one(name: str) -> Drafted:
        if call.decision == "reject":
            return _drafted(decisions.reject(wiki, [name], by, call.note).items[0])
        done = decisions.approve(wiki, [name], approver).items[0]
        return Drafted(page=done.page, revision=done.revision, sha256=done.sha256)

    items = [attempt(Drafted, one, name) for name in names]
    return Decided(decision=call.decision, kind="model", items=items)


def publish(desk: Desk, call: Arguments) -> publishing.PublishResult:
    """Build, sign and verify the site in the wiki's site/ folder. Nothing is uploaded.

    A verdict other than `failed` shows that the record is intact, never that a claim is true.
    """
    return publishing.publish(desk.wiki, progress=desk.progress)


DRAFT = Tool(draft, DraftArguments, Drafts)
REVIEW = Tool(review, ReviewArguments, Page[Draft] | SheetPart, read_only=True)
APPROVE = Tool(approve, ApproveArguments, Decided, destructive=True, relays=False)
PUBLISH = Tool(publish, Arguments, publishing.PublishResult, relays=False)
