"""A reviewer's edits. Each makes a new draft, with a new hash, in place of the one they read."""

from collections.abc import Callable

from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.wiki import Wiki
from claimwiki.drafting import builder, drafts
from claimwiki.drafting.drafts import Draft
from claimwiki.record.models import (
    Block,
    Claim,
    ItemList,
    Paragraph,
    Resolution,
    Revision,
    Section,
    Span,
    Table,
)
from claimwiki.research import claims, conflicts

Edit = Callable[[Span], Span | None]


def reword(wiki: Wiki, sha256: str, claim: str, text: str) -> Draft:
    """Give a claim new words, keeping its id and quotes.

    The prose follows: sentences that were the claim word for word, or else the one sentence that
    cites nothing but this claim.
    """
    with wiki.transaction():
        revision, old = _load(wiki, sha256, claim)
        new = old.model_copy(update={"text": claims.checked_text(text)})
        alone = [span for span in revision.spans() if span.claims == [claim]]
        following = [span for span in alone if span.text == old.text]
        following = following or (alone if len(alone) == 1 else [])
        if new == old and all(span.text == new.text for span in following):
            raise ClaimwikiError("unchanged", "Those are the same words.", "Change them first.")
        sentence = Span(text=new.text, claims=[claim])
        sections = _edited(revision, lambda span: sentence if span in following else span)
        versions = {each.id: each for each in revision.claims} | {claim: new}
        return _redraft(wiki, revision, sections=sections, claims=versions)


def drop(wiki: Wiki, sha256: str, claim: str, by: str, reason: str = "") -> Draft:
    """Take a claim off the page, with the sentences that cite nothing else.

    Dropping a side of an open conflict resolves the conflict, so it needs a `reason`.
    """

    def without(span: Span) -> Span | None:
        left = [each for each in span.claims if each != claim]
        return None if span.claims and not left else span.model_copy(update={"claims": left})

    with wiki.transaction():
        revision, _ = _load(wiki, sha256, claim)
        sections = _edited(revision, without)
        if not sections:
            message = "That is the page's last claim."
            raise ClaimwikiError("invalid_page", message, "Reject the draft instead.")
        for conflict in conflicts.among(wiki, [claim]):
            if conflict.resolution:
                continue
            if not reason.strip():
                message = f"Claim {claim} is one side of a conflict that is still open."
                hint = "Give a reason for dropping it. Readers will see it as the resolution."
                raise ClaimwikiError("open_conflict", message, hint)
            conflicts.resolve(wiki, conflict.id, Resolution(reason=reason, by=by))
        why = reason.strip() or f"Its claim was dropped at review by {by}."
        gone = {each.id: each.reason for each in revision.dropped_observations}
        gone |= {each.id: why for each in revision.observations if each.claim == claim}
        versions = {each.id: each for each in revision.claims if each.id != claim}
        return _redraft(wiki, revision, sections=sections, claims=versions, drop_observations=gone)


def _load(wiki: Wiki, sha256: str, claim: str) -> tuple[Revision, Claim]:
    revision = drafts.load(wiki, drafts.get_pending(wiki, sha256).sha256)
    for each in revision.claims:
        if each.id == claim:
            return revision, each
    message = f"The draft of {revision.page} has no claim {claim!r}."
    raise ClaimwikiError("unknown_claim", message, f"See `claimwiki review {revision.page}`.")


def _redraft(wiki: Wiki, revision: Revision, **changes: object) -> Draft:
    corrections = (revision.origin.corrections or 0) + 1
    origin = revision.origin.model_copy(update={"corrections": corrections})
    outline = builder.Outline.of(revision, origin=origin, show_set_aside=False, **changes)
    return drafts.save(wiki, builder.assemble(wiki, outline))


def _edited(revision: Revision, edit: Edit) -> list[Section]:
    """The sections with `edit` made to every sentence, less those left without a citation."""
    sections = (
        Section(
            heading=section.heading,
            blocks=[kept for block in section.blocks if (kept := _edited_block(block, edit))],
        )
        for section in revision.sections
    )
    return [section for section in sections if any(span.claims for span in section.spans())]


def _edited_block(block: Block, edit: Edit) -> Block | None:
    def line(spans: list[Span]) -> list[Span]:
        return [kept for span in spans if (kept := edit(span))]

    if isinstance(block, Paragraph):
        spans = line(block.spans)
        return Paragraph(type=block.type, spans=spans) if spans else None
    if isinstance(block, ItemList):
        items = [kept for item in block.items if (kept := line(item))]
        return ItemList(ordered=block.ordered, items=items) if items else None
    rows = [cells for row in block.rows if any(cells := [line(cell) for cell in row])]
    return Table(header=[line(cell) for cell in block.header], rows=rows) if rows else None
