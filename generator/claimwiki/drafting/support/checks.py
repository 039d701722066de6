"""Warnings that a claim says more than its quotes, and a score that ranks claims by risk."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from claimwiki.base.results import Model, Progress, no_progress
from claimwiki.base.text import shorten
from claimwiki.drafting.support import negation, units
from claimwiki.drafting.support.dates import Date, is_given, take_dates
from claimwiki.drafting.support.names import missing_names
from claimwiki.drafting.support.quantities import Quantity, gives, take_quantities
from claimwiki.drafting.support.settings import DEFAULT_MODEL
from claimwiki.drafting.support.words import content_terms, plain

Code = Literal[
    "number", "unit", "date", "name", "negation", "low_overlap", "other_language", "not_entailed"
]
Pair = tuple[str, Sequence[str]]
"""A claim's text, and its quotes."""

LOW_OVERLAP = 0.5
_PENALTIES: dict[Code, float] = {
    "number": 0.5,
    "unit": 0.5,
    "date": 0.5,
    "negation": 0.5,
    "name": 0.8,
}


class SupportWarning(Model):
    code: Code
    message: str


class Assessment(Model):
    """`score` orders claims, higher meaning better supported. It is not a probability."""

    score: float
    warnings: list[SupportWarning]


def warnings(claim_text: str, quotes: Sequence[str]) -> list[SupportWarning]:
    """What the claim has that its quotes lack. An empty list does not show that it is true."""
    return _compare(claim_text, quotes).warnings


def assess(
    pairs: Sequence[Pair],
    *,
    entailment: bool = False,
    model: str = DEFAULT_MODEL,
    progress: Progress = no_progress,
) -> list[Assessment]:
    """One assessment for each pair, in order."""
    return [_compare(claim, quotes) for claim, quotes in pairs]


class _Reading(NamedTuple):
    text: str
    dates: list[Date]
    quantities: list[Quantity]
    words: str
    """The text without its dates and quantities."""


def _read(text: str) -> _Reading:
    dates, rest = take_dates(text)
    quantities, words = take_quantities(rest)
    return _Reading(text, dates, quantities, words)


def _compare(claim_text: str, quotes: Sequence[str]) -> Assessment:
    text, quoted_texts = plain(claim_text), [plain(quote) for quote in quotes]
    if text in quoted_texts:
        return Assessment(score=1, warnings=[])
    claim, quoted = _read(text), _read(" | ".join(quoted_texts))
    found = [*_figure_warnings(claim, quoted), *_word_warnings(claim, quoted)]
    score = _overlap(claim, quoted)
    if score < LOW_OVERLAP:
        message = f"Only {score:.0%} of the claim's main words are in its quotes."
        found.append(SupportWarning(code="low_overlap", message=message))
    for code in {warning.code for warning in found}:
        score *= _PENALTIES.get(code, 1)
    return Assessment(score=round(score, 4), warnings=list(dict.fromkeys(found)))


def _overlap(claim: _Reading, quoted: _Reading) -> float:
    terms = set(content_terms(claim.words))
    return len(terms & set(content_terms(quoted.text))) / len(terms) if terms else 1


def _lacking(code: Code, what: str, written: str) -> SupportWarning:
    message = f"The quotes do not {what} “{shorten(written, 60)}”."
    return SupportWarning(code=code, message=message)


def _figure_warnings(claim: _Reading, quoted: _Reading) -> Iterator[SupportWarning]:
    parts = {part for date in quoted.dates for part in (date.year, date.day) if part}
    numbers = quoted.quantities + [Quantity(str(part), Decimal(part)) for part in sorted(parts)]
    years = {number.year for number in numbers if number.year}
    for date in claim.dates:
        if not is_given(date, quoted.dates, years):
            yield _lacking("date", "give the date", date.written)
    for claimed in claim.quantities:
        if claimed.is_firm:
            yield from _quantity_warning(claimed, numbers, quoted.text)


def _quantity_warning(
    claimed: Quantity, numbers: list[Quantity], quoted: str
) -> Iterator[SupportWarning]:
    same = [number for number in numbers if gives(number, claimed)]
    found_units = {number.unit for number in same}
    if not same and claimed.year:
        yield _lacking("date", "give the date", claimed.written)
    elif not same:
        yield _lacking("number", "give the number", claimed.written)
    elif claimed.unit and claimed.unit not in found_units:
        if None not in found_units or not units.mentions(quoted, claimed.unit):
            message = f"The claim has “{claimed.written}”, but the quotes “{same[0].written}”."
            yield SupportWarning(code="unit", message=message)


def _word_warnings(claim: _Reading, quoted: _Reading) -> Iterator[SupportWarning]:
    for name in missing_names(claim.words, quoted.text):
        yield _lacking("name", "mention", name)
    if word := negation.added_negation(claim.words, quoted.words):
        message = f"The claim denies something (“{word}”) that the quotes do not."
        yield SupportWarning(code="negation", message=message)
    elif word := negation.dropped_negation(claim.words, quoted.words):
        message = f"The quotes deny something (“{word}”) that the claim affirms."
        yield SupportWarning(code="negation", message=message)
