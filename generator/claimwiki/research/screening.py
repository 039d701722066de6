"""An agent's review of a source. It counts towards coverage, so it is not taken on trust."""

from collections.abc import Iterable
from typing import Literal

from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.text import MAX_REASON, checked, shorten
from claimwiki.base.wiki import Wiki
from claimwiki.capture import sources
from claimwiki.record.models import SourceReview
from claimwiki.research import coverage, retractions, reviews
from claimwiki.research.retractions import Reviewed


def note_shown(wiki: Wiki, shown: Iterable[str]) -> None:
    """Some text of these sources is being sent to an agent."""
    query = "INSERT OR IGNORE INTO shown_sources (source) VALUES (?)"
    wiki.db.executemany(query, [(source,) for source in set(shown)])


def review(
    wiki: Wiki, source: str, decision: Literal["accepted", "rejected"], reason: str, by: str
) -> Reviewed:
    """Record a model's review. Raises `reviewed_by_person` or `source_not_read`."""
    reason = checked(reason, "reason", MAX_REASON)
    earlier = reviews.get(wiki, source)
    if earlier and earlier.method == "human":
        if earlier.decision == decision:
            return Reviewed(source=source, pages=[], **dict(earlier))
        message = f"{earlier.by} {earlier.decision} source {source}. {earlier.reason}"
        raise ClaimwikiError(
            "reviewed_by_person",
            shorten(message, 300),
            "A model cannot overturn a person's review. Tell the user why you disagree.",
        )
    shown = wiki.db.execute("SELECT 1 FROM shown_sources WHERE source = ?", (source,)).fetchone()
    if not shown and coverage.text_is_here(wiki, sources.get(wiki, source)):
        raise ClaimwikiError(
            "source_not_read",
            f"None of the text of source {source} has been read.",
            "`read` it, or a passage of it, before you review it.",
        )
    verdict = SourceReview(decision=decision, method="model", by=by, reason=reason)
    return retractions.review_source(wiki, source, verdict)
