"""A claim together with all that is known about it."""

from claimwiki.base.results import Listing, listing
from claimwiki.base.wiki import Wiki
from claimwiki.capture import sources
from claimwiki.record.models import Conflict, Observation
from claimwiki.research import claims, conflicts, investigations, observations
from claimwiki.research.claims import StoredClaim


class Entry(StoredClaim):
    claim: str
    fallen: str | None
    """Why it can no longer be cited."""
    conflicts: list[Conflict]
    observations: list[Observation]


def entry(wiki: Wiki, claim: StoredClaim) -> Entry:
    return Entry(
        **dict(claim),
        claim=claim.id,
        fallen=claims.why_fallen(wiki, claim),
        conflicts=conflicts.among(wiki, [claim.id]),
        observations=observations.of_claim(wiki, claim.id),
    )


def entries(
    wiki: Wiki,
    research: str | None = None,
    source: str | None = None,
    *,
    limit: int | None = None,
    offset: int = 0,
) -> Listing[Entry]:
    """Raises `unknown_research` or `unknown_source`, rather than listing nothing."""
    part = listing(claims.select(wiki, research, source), limit, offset)
    if research:
        investigations.get(wiki, research)
    if source:
        sources.get(wiki, source)
    return Listing(total=part.total, items=[entry(wiki, claim) for claim in part.items])
