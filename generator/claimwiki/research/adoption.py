"""Learning from the record what the private database does not yet know.

A fresh clone, a `git pull` and a reviewer's rewording all put claims in `content/` first. Reading
them from there is what lets a page be revised anywhere.
"""

from claimwiki.base.wiki import Wiki
from claimwiki.capture import sources
from claimwiki.record.entries import NoticeEntry, RevisionEntry
from claimwiki.record.models import Revision, SourceReview
from claimwiki.record.reader import Record
from claimwiki.research import evidence_rows as rows


def adopt(wiki: Wiki) -> None:
    """Take in the log entries that are new since the last call. Quick when there are none."""
    seen = wiki.db.execute("SELECT * FROM adopted_log").fetchone()
    if seen and seen["checkpoint"] == (wiki.content / "log" / "checkpoint").read_bytes():
        return
    record = Record(wiki.content)
    with wiki.transaction() as db:
        start = _resume_at(wiki, record)
        for _, entry in record.entries(start):
            if isinstance(entry, NoticeEntry):
                _adopt_notice(wiki, entry)
            elif isinstance(entry, RevisionEntry) and _is_readable(record, entry):
                _adopt_revision(wiki, record.revision(entry.page, entry.revision))
        db.execute("DELETE FROM adopted_log")
        db.execute(
            "INSERT INTO adopted_log VALUES (?, ?, ?)",
            (record.checkpoint, record.size, _entry_at(record, record.size - 1)),
        )


def _resume_at(wiki: Wiki, record: Record) -> int:
    seen = wiki.db.execute("SELECT * FROM adopted_log").fetchone()
    if seen and seen["last_entry"] == _entry_at(record, seen["size"] - 1):
        return int(seen["size"])
    # Another history has been checked out, so what was derived from the last one is void.
    wiki.db.execute("DELETE FROM published_evidence")
    wiki.db.execute("DELETE FROM dropped_observations")
    return 0


def _entry_at(record: Record, index: int) -> str | None:
    if not 0 <= index < record.size:
        return None
    return next(record.entries(index))[1].model_dump_json()


def _is_readable(record: Record, entry: RevisionEntry) -> bool:
    return entry.revision not in record.history(entry.page).redacted


def _adopt_revision(wiki: Wiki, revision: Revision) -> None:
    for source in revision.sources:
        facts = source.model_dump(exclude={"cited", "review", "bookmarks"})
        sources.store(wiki, sources.Source(status="ok", **facts))
        if source.review and rows.review(wiki, source.id) is None:
            rows.put_review(wiki, source.id, source.review)
    for claim in revision.claims:
        rows.put_claim(wiki, claim, revision.origin.by)
        wiki.db.executemany(
            "INSERT OR REPLACE INTO published_evidence VALUES (?, ?, ?, ?)",
            [
                (claim.id, quote.source, revision.page, revision.revision)
                for quote in claim.evidence
            ],
        )
    for conflict in revision.conflicts:
        rows.put_conflict(wiki, conflict)
    for observation in revision.observations:
        rows.put_observation(wiki, observation)
    wiki.db.executemany(
        "INSERT OR IGNORE INTO dropped_observations VALUES (?, ?)",
        [(revision.page, dropped.id) for dropped in revision.dropped_observations],
    )


def _adopt_notice(wiki: Wiki, notice: NoticeEntry) -> None:
    if notice.code == "claim_retracted" and not notice.cleared:
        retraction = rows.Retraction(reason=notice.detail, time=notice.time)
        rows.put_retraction(wiki, notice.claim, retraction)
    elif notice.code == "source_rejected" and notice.source:
        review = SourceReview(
            decision="accepted" if notice.cleared else "rejected",
            method="rule",
            by="a notice in the record",
            reason=notice.detail,
        )
        known = rows.review(wiki, notice.source)
        if known is None or known.decision != review.decision:
            rows.put_review(wiki, notice.source, review)
