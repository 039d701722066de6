"""A review sheet as lines for the terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator

from claimwiki.base.text import count, one_line
from claimwiki.cli.changes import diff_lines
from claimwiki.cli.session import styled
from claimwiki.record.models import Revision
from claimwiki.review.sheet import (
    FLAG_WORDS,
    RESTORES_WORDS,
    ROLE_WORDS,
    CheckedClaim,
    Sheet,
    other_public_facts,
)


def sheet_lines(sheet: Sheet) -> Iterator[str]:
    revision = sheet.draft
    yield styled(f"━━ {sheet.title}", "cyan", bold=True)
    yield f"Page {sheet.page}, revision {sheet.revision}. Draft {sheet.sha256}"
    yield f"{_summary(sheet)}."
    if sheet.state != "pending":
        yield styled(
            f"This draft is no longer waiting: {sheet.state}. {sheet.note or ''}", "yellow"
        )
    if sheet.restores:
        yield styled(RESTORES_WORDS, "yellow")
    if sheet.corrected:
        yield from _part("Corrected at review", diff_lines(sheet.corrected))
    if sheet.changes:
        changes = list(diff_lines(sheet.changes)) or ["  None to the prose or the claims."]
        yield from _part("Changes from the last revision", changes)
    claims = (line for claim in sheet.checked for line in _claim(claim, revision))
    yield from _part("Claims, the riskiest first", claims)
    uncited = (
        line for text in sheet.uncited_sentences for line in _wrapped(text, "  - ", "yellow")
    )
    yield from _part("Sentences that cite nothing", uncited)
    yield from _part("Conflicts", _conflicts(revision))
    yield from _part("Observations, which are not support", _observations(revision))
    for role, heading in ROLE_WORDS.items():
        yield from _part(heading, _urls(sheet, role))
    facts = other_public_facts(revision)
    yield from _part("Also public", (x for n, v in facts for x in _wrapped(f"{n}: {v}", "  ")))
    yield ""


def _summary(sheet: Sheet) -> str:
    parts = [count(sheet.claims, "claim"), count(sheet.uncited, "uncited sentence")]
    parts += [count(sheet.warnings, "support warning"), count(len(sheet.flagged), "flagged URL")]
    if sheet.corrections is not None:
        parts.append(count(sheet.corrections, "correction"))
    return ", ".join(parts)


def _part(heading: str, lines: Iterable[str]) -> Iterator[str]:
    if body := list(lines):
        yield from ("", styled(heading, bold=True), *body)


def _wrapped(text: str, lead: str, colour: str | None = None) -> Iterator[str]:
    width = min(shutil.get_terminal_size().columns, 110)
    lines = textwrap.wrap(
        one_line(text),
        width,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return (styled(line, colour) for line in lines)


def _claim(claim: CheckedClaim, revision: Revision) -> Iterator[str]:
    addresses = {source.id: source.url for source in revision.sources}
    inferred = " (inferred)" if claim.basis == "inferred" else ""
    yield from _wrapped(claim.text + inferred, f"  {claim.id}  ")
    for evidence in claim.evidence:
        place = f", page {evidence.pdf_page}" if evidence.pdf_page else ""
        same = one_line(evidence.quote) == claim.text
        quote = "(word for word)" if same else f"“{evidence.quote}”"
        yield from _wrapped(f"{quote} {addresses[evidence.source]}{place}", "      quote: ", "blue")
    for warning in claim.warnings:
        yield from _wrapped(warning.message, "    warning: ", "yellow")
    for finding in claim.stale:
        yield from _wrapped(finding, "      stale: ", "yellow")
    for sentence in claim.sentences:
        yield from _wrapped(sentence.text, " in a table: " if sentence.row else "   in prose: ")
        if sentence.row:
            yield from _wrapped(sentence.row, "    its row: ")
        if others := [other for other in sentence.claims if other != claim.id]:
            yield from _wrapped(", ".join(others), " also cites: ")
        for warning in sentence.warnings:
            yield from _wrapped(warning.message, "    warning: ", "yellow")


def _conflicts(revision: Revision) -> Iterator[str]:
    for conflict in revision.conflicts:
        end = conflict.resolution
        state = f"Resolved by {end.by}: {end.reason}" if end else "Open."
        sides = " against ".join(conflict.claims)
        yield from _wrapped(f"{sides}. {conflict.note} {state}", f"  {conflict.id}  ")


def _observations(revision: Revision) -> Iterator[str]:
    for each in revision.observations:
        words = f"{each.stance}, on {each.claim}: “{each.excerpt}” {each.context}"
        yield from _wrapped(f"{words} ({each.by}, {each.observed})", f"  {each.id}  ")
    for dropped in revision.dropped_observations:
        yield from _wrapped(f"is dropped: {dropped.reason}", f"  {dropped.id}  ", "yellow")


def _urls(sheet: Sheet, role: str) -> Iterator[str]:
    for url in sheet.urls:
        if url.role == role:
            flags = "".join(f" [{FLAG_WORDS[flag]}]" for flag in url.flags)
            yield styled(f"  {url.url}{flags}  {one_line(url.detail)}", "yellow" if flags else None)
