"""Which notices still stand against a revision."""

import json

from claimwiki.record.entries import Notice, NoticeEntry
from claimwiki.record.history import History
from claimwiki.record.models import Revision


def subject(notice: Notice) -> str:
    """What a notice is about. A later notice on the same subject replaces or clears it."""
    return json.dumps([notice.page, notice.code, notice.claim, notice.source])


def open_notices(history: History, revision: Revision) -> list[NoticeEntry]:
    """Uncleared notices whose claim, and source if one is named, `revision` has."""
    if not history.notices:
        return []
    last = {subject(notice): notice for notice in history.notices}
    quoted = {claim.id: {quote.source for quote in claim.evidence} for claim in revision.claims}
    return [
        notice
        for notice in last.values()
        if not notice.cleared
        and notice.claim in quoted
        and (notice.source is None or notice.source in quoted[notice.claim])
    ]
