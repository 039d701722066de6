"""Changes of mind about evidence, and the notices that they put on published pages.

The notice is written first. If the private change is then cut short, `adopt` makes it from the log.
"""

from typing import Literal

from claimwiki.base import clock
from claimwiki.base.results import Model
from claimwiki.base.text import MAX_NAME, MAX_REASON, checked
from claimwiki.base.wiki import Wiki
from claimwiki.capture import sources
from claimwiki.record import writer
from claimwiki.record.entries import Notice
from claimwiki.record.models import SourceReview
from claimwiki.record.reader import Record
from claimwiki.research import claims, reviews
from claimwiki.research import evidence_rows as rows
from claimwiki.research.adoption import adopt


class Retracted(Model):
    claim: str
    reason: str
    pages: list[str]
    """Published pages that now carry a notice."""


class Reviewed(SourceReview):
    source: str
    pages: list[str]
    """Published pages on which a notice was put, or cleared."""


def retract(wiki: Wiki, claim: str, reason: str, by: str | None = None) -> Retracted:
    """Take a claim back for good. The reason is public if the claim was published."""
    retraction = claims.get(wiki, claim).retracted or rows.Retraction(
        reason=checked(reason, "reason", MAX_REASON),
        by=by and checked(by, "name", MAX_NAME),
        time=clock.now(),
    )
    pages = _give_notice(wiki, "claim", claim, retraction.reason)
    rows.put_retraction(wiki, claim, retraction)
    return Retracted(claim=claim, reason=retraction.reason, pages=pages)


def review_source(wiki: Wiki, source: str, review: SourceReview) -> Reviewed:
    """Accept or reject a source. Only an `ok` one can be accepted."""
    review = review.model_copy(
        update={
            "by": checked(review.by, "name", MAX_NAME),
            "reason": checked(review.reason, "reason", MAX_REASON, required=False),
        }
    )
    was_rejected = reviews.rejection(wiki, source) is not None
    found = sources.get(wiki, source)
    accepted = review.decision == "accepted"
    if accepted and found.status != "ok":
        sources.quotable_text(wiki, found)  # Raises the refusal that explains the status.
    pages = []
    if was_rejected or not accepted:
        pages = _give_notice(wiki, "source", source, review.reason, cleared=accepted)
    rows.put_review(wiki, source, review)
    adopt(wiki)
    return Reviewed(source=source, pages=pages, **review.model_dump())


def _give_notice(
    wiki: Wiki, about: Literal["claim", "source"], name: str, detail: str, *, cleared: bool = False
) -> list[str]:
    uses = wiki.db.execute(
        f"SELECT page, claim, max(revision) AS revision FROM published_evidence WHERE {about} = ?"
        " GROUP BY page, claim ORDER BY page, claim",
        (name,),
    ).fetchall()
    if not uses:
        return []
    record = Record(wiki.content)
    notices = [
        Notice(
            **use,
            code="claim_retracted" if about == "claim" else "source_rejected",
            source=None if about == "claim" else name,
            detail=detail,
            cleared=cleared,
        )
        for use in uses
        if use["revision"] not in record.history(use["page"]).redacted
    ]
    writer.append_notices(wiki, notices)
    return sorted({notice.page for notice in notices})
