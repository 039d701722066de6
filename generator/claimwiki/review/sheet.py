"""What a reviewer is shown: each claim beside its quotes, and all else that will become public."""

from collections.abc import Sequence
from typing import Literal

from claimwiki.base import urls
from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.results import Listing, Model, listing
from claimwiki.base.wiki import Wiki
from claimwiki.drafting import advice, drafts
from claimwiki.drafting.drafts import Draft
from claimwiki.drafting.support import checks
from claimwiki.drafting.support.checks import Assessment, SupportWarning
from claimwiki.drafting.support.settings import SupportSettings
from claimwiki.record import diff, reader
from claimwiki.record.models import Claim, Revision
from claimwiki.research.quotes import CONTEXT

Flag = Literal["private_address", "possible_token"]
FLAG_WORDS: dict[Flag, str] = {
    "private_address": "private address",
    "possible_token": "may hold a token",
}
ROLE_WORDS = {
    "cited": "Cited",
    "read": "Read, not cited",
    "unread": "Could not be read",
    "observation": "Observed, not archived",
}


class Sentence(Model):
    """Prose that cites a claim in words other than the claim's own."""

    text: str
    warnings: list[SupportWarning]


class CheckedClaim(Claim):
    """`score` ranks claims by risk. Having no warnings does not show that a claim is true."""

    score: float
    warnings: list[SupportWarning]
    sentences: list[Sentence]
    conflicts: list[str]
    """The open conflicts of which it is a side."""

    @property
    def warning_count(self) -> int:
        return len(self.warnings) + sum(len(sentence.warnings) for sentence in self.sentences)


class PublicUrl(Model):
    url: str
    role: Literal["cited", "read", "unread", "observation"]
    detail: str
    """A source's title, or why a page could not be read."""
    flags: list[Flag]


class Sheet(Draft):
    checked: list[CheckedClaim]
    """The riskiest first."""
    warnings: int
    uncited_sentences: list[str]
    urls: list[PublicUrl]
    changes: diff.Diff | None
    """From the page's last revision, if it has one."""
    draft: Revision
    """Everything that approval makes public."""

    @property
    def flagged(self) -> list[PublicUrl]:
        return [url for url in self.urls if url.flags]


def sheets(
    wiki: Wiki, names: Sequence[str] = (), *, limit: int | None = None, offset: int = 0
) -> Listing[Sheet]:
    """The sheets of the named drafts or pages, or else of all pending drafts."""
    chosen = [named(wiki, name) for name in names] or drafts.pending(wiki)
    part = listing(chosen, limit, offset)
    return Listing(total=part.total, items=[sheet(wiki, draft.sha256) for draft in part.items])


def named(wiki: Wiki, name: str) -> Draft:
    """The draft with this hash, or the newest draft of the page with this id."""
    if draft := drafts.find(wiki, name) or drafts.newest(wiki, name):
        return draft
    message = f"No draft has the hash or the page {name!r}."
    raise ClaimwikiError("unknown_draft", message, "`claimwiki review` shows the drafts.")


def sheet(wiki: Wiki, sha256: str) -> Sheet:
    draft = drafts.get(wiki, sha256)
    revision = drafts.load(wiki, draft.sha256)
    checked = _checked_claims(revision, SupportSettings.load(wiki))
    last = reader.latest(wiki, draft.page)
    follows = last is not None and last.revision + 1 == revision.revision
    return Sheet(
        **dict(draft),
        checked=sorted(checked, key=lambda c: (-c.warning_count, not c.conflicts, c.score)),
        warnings=sum(claim.warning_count for claim in checked),
        uncited_sentences=[span.text for span in revision.spans() if not span.claims],
        urls=public_urls(revision),
        changes=diff.compare(last, revision) if follows else None,
        draft=revision,
    )


def public_urls(revision: Revision) -> list[PublicUrl]:
    rows = [(s.url, "cited" if s.cited else "read", s.title) for s in revision.sources]
    rows += [(each.url, "unread", f"{each.status}: {each.reason}") for each in revision.unread]
    rows += [(each.url, "observation", f"seen by {each.by}") for each in revision.observations]
    return [
        PublicUrl.model_validate({"url": url, "role": role, "detail": detail, "flags": _flags(url)})
        for url, role, detail in dict.fromkeys(rows)
    ]


def _flags(url: str) -> list[Flag]:
    found: dict[Flag, bool] = {
        "private_address": urls.looks_private(url),
        "possible_token": urls.looks_secret(url),
    }
    return [flag for flag, holds in found.items() if holds]


def _checked_claims(revision: Revision, settings: SupportSettings) -> list[CheckedClaim]:
    """Check each claim, and each sentence that cites it: the sentence is what readers will read."""
    texts = {claim.id: claim.text for claim in revision.claims}
    evidence = {claim.id: claim.evidence for claim in revision.claims}
    sources = {source.id: source for source in revision.sources}
    reworded = [
        span
        for span in revision.spans()
        if span.claims and span.text not in (texts[claim] for claim in span.claims)
    ]
    statements = [(claim.text, claim.evidence) for claim in revision.claims]
    statements += [(s.text, [e for claim in s.claims for e in evidence[claim]]) for s in reworded]
    verdicts = checks.assess(
        [(text, [each.quote for each in quoted]) for text, quoted in statements],
        subjects=[advice.subject(sources[e.source] for e in quoted) for _, quoted in statements],
        entailment=settings.entailment,
        model=settings.model,
    )
    of_spans = list(zip(reworded, verdicts[len(revision.claims) :], strict=True))

    def checked(claim: Claim, own: Assessment) -> CheckedClaim:
        citing = [(span, verdict) for span, verdict in of_spans if claim.id in span.claims]
        return CheckedClaim(
            **dict(claim),
            score=min([own.score, *(verdict.score for _, verdict in citing)]),
            warnings=own.warnings,
            sentences=[Sentence(text=span.text, warnings=v.warnings) for span, v in citing],
            conflicts=[
                c.id for c in revision.conflicts if claim.id in c.claims and not c.resolution
            ],
        )

    return [checked(claim, own) for claim, own in zip(revision.claims, verdicts, strict=False)]


def other_public_facts(revision: Revision) -> list[tuple[str, str]]:
    """The words in a draft that are neither prose, evidence nor a URL, each with a label."""
    origin, scope, place = revision.origin, revision.scope, revision.place
    reviews = (source.review for source in revision.sources if source.review)
    facts: dict[str, Sequence[str | None]] = {
        "Headings": [section.heading for section in revision.sections],
        "Table labels": [
            span.text
            for section in revision.sections
            for block in section.blocks
            if block.type == "table"
            for cell in block.header
            for span in cell
        ],
        "Change note": [revision.change_note],
        "Written by": [origin.method, origin.by, origin.model],
        "Customised prompts": [prompt.name for prompt in origin.prompts if prompt.customised],
        "Links": [f"{link.relation} → {link.page}".strip() for link in revision.links],
        "Collection, card and folder": [scope.collection, scope.card, *scope.folder]
        if scope
        else [],
        "Canvas groups": [group.label for group in place.groups] if place else [],
        "Source reviews": [f"{r.decision} by {r.by} {r.reason}".strip() for r in reviews],
        "Context": [f"up to {CONTEXT} characters of the source on each side of every quote"],
    }
    joined = {name: "; ".join(dict.fromkeys(filter(None, words))) for name, words in facts.items()}
    return [(name, words) for name, words in joined.items() if words]
