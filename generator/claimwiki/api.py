"""claimwiki from Python. This module is the whole public interface; all others are internal.

Results are the objects whose JSON the commands print. Every refusal is a `ClaimwikiError`.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from claimwiki.base.errors import ClaimwikiError, describe_invalid
from claimwiki.base.results import Listing
from claimwiki.base.wiki import Wiki
from claimwiki.capture.settings import FetchSettings
from claimwiki.drafting import hosted
from claimwiki.drafting.drafts import Draft
from claimwiki.drafting.keyless.drafter import draft_all
from claimwiki.drafting.keyless.report import DraftReport
from claimwiki.drafting.pages import PAGE_SHAPE, HostPage
from claimwiki.flow import creating, fetching, publishing, searching, verifying
from claimwiki.flow import run as running
from claimwiki.flow.fetching import FetchResult
from claimwiki.flow.publishing import PublishResult
from claimwiki.flow.run import RunResult
from claimwiki.flow.searching import SearchResults
from claimwiki.flow.verifying import Verification
from claimwiki.library import importing
from claimwiki.library.models import ImportResult, Selection
from claimwiki.record.entries import Approver
from claimwiki.record.models import Origin, SourceReview
from claimwiki.research import claims, reading, retractions
from claimwiki.research.claims import StoredClaim
from claimwiki.research.reading import SourceText
from claimwiki.research.retractions import Reviewed
from claimwiki.review import decisions, sheet
from claimwiki.review.decisions import Approved
from claimwiki.review.sheet import Sheet

__all__ = [
    "Approved",
    "ClaimwikiError",
    "Draft",
    "DraftReport",
    "FetchResult",
    "ImportResult",
    "Listing",
    "PublishResult",
    "Reviewed",
    "RunResult",
    "SearchResults",
    "Selection",
    "Sheet",
    "SourceText",
    "StoredClaim",
    "Verification",
    "Wiki",
    "accept_source",
    "add_claim",
    "approve",
    "draft",
    "draft_page",
    "fetch",
    "import_bookmarks",
    "init",
    "open_wiki",
    "publish",
    "read_source",
    "review",
    "run",
    "search",
    "verify",
]

_Path = str | PathLike[str]


def init(folder: _Path, *, title: str | None = None) -> Wiki:
    """Create a wiki and its signing key."""
    wiki = Wiki(folder)
    creating.init(wiki, title=title)
    return wiki


def open_wiki(folder: _Path | None = None) -> Wiki:
    """The wiki in `folder`, else in `CLAIMWIKI_DIR`, else the nearest one."""
    return Wiki.open(folder)


def run(
    wiki: Wiki,
    path: _Path,
    *,
    approve: str | None = None,
    model: bool = False,
    selection: Selection | None = None,
    allow_private: bool | None = None,
) -> RunResult:
    """Import, fetch and draft; then, if `approve` names someone, approve in bulk and publish."""
    return running.run(
        wiki,
        path,
        settings=FetchSettings.load(wiki, allow_private=allow_private),
        selection=selection,
        decide=None if approve is None else running.bulk_approval(approve, model=model),
    )


def import_bookmarks(
    wiki: Wiki, path: _Path, *, collection: str | None = None, complete: bool = False
) -> ImportResult:
    """Import or update a collection."""
    return importing.import_path(wiki, Path(path), collection=collection, complete=complete)


def fetch(
    wiki: Wiki,
    urls: Sequence[str] = (),
    *,
    selection: Selection | None = None,
    allow_private: bool | None = None,
) -> FetchResult:
    """Capture the URLs, or else the bookmarks that are not yet captured."""
    settings = FetchSettings.load(wiki, allow_private=allow_private)
    return fetching.fetch(wiki, urls=urls, selection=selection, settings=settings)


def read_source(wiki: Wiki, source: str) -> SourceText:
    """A source with its whole text."""
    return reading.show(wiki, source)


def accept_source(
    wiki: Wiki, source: str, *, by: str, model: bool = False, reason: str = ""
) -> Reviewed:
    """Accept a source, so that pages may cite it."""
    review = SourceReview(
        decision="accepted", method="model" if model else "human", by=by, reason=reason
    )
    return retractions.review_source(wiki, source, review)


def add_claim(
    wiki: Wiki, text: str, quotes: Sequence[tuple[str, str]], *, inferred: bool = False
) -> StoredClaim:
    """Record a claim. Each of `quotes` is a source's id and words from its text."""
    evidence = [claims.Quote(source=source, quote=quote) for source, quote in quotes]
    new = claims.NewClaim(text=text, evidence=evidence, basis="inferred" if inferred else "stated")
    return claims.add(wiki, new)


def draft(wiki: Wiki, *, selection: Selection | None = None) -> DraftReport:
    """Draft one page for each card or folder, with no model."""
    return draft_all(wiki, selection or Selection())


def draft_page(wiki: Wiki, page: Mapping[str, Any], *, by: str | None = None) -> Draft:
    """Draft a page given as `draft --from` takes it."""
    try:
        parsed = HostPage.model_validate(page)
    except ValidationError as error:
        message = f"The page is not valid: {describe_invalid(error)}."
        raise ClaimwikiError("invalid_page", message, PAGE_SHAPE) from None
    return hosted.draft_host_page(wiki, parsed, Origin(method="host", by=by))


def review(wiki: Wiki) -> Listing[Sheet]:
    """Each pending draft, with its warnings and all that it would make public."""
    return sheet.sheets(wiki)


def approve(
    wiki: Wiki, sha256s: Sequence[str], *, by: str, model: bool = False, note: str = ""
) -> Listing[Approved]:
    """Turn drafts into signed revisions. Several at once are recorded as a bulk approval."""
    approver = Approver(by=by, kind="model" if model else "human", bulk=False, note=note)
    return decisions.approve(wiki, sha256s, approver)


def publish(wiki: Wiki, *, full_text: bool = False) -> PublishResult:
    """Build, sign and verify the site."""
    return publishing.publish(wiki, full_text=full_text)


def verify(path: _Path, *, key: str | None = None) -> Verification:
    """Check a site, a record, a wiki or a bundle. A failed check is a result, not an error."""
    return verifying.verify(None, path, key=key)


def search(wiki: Wiki, query: str, *, limit: int = 10, offset: int = 0) -> SearchResults:
    """Search the current pages."""
    return searching.search(wiki, query, limit=limit, offset=offset)
