"""The few statistics that evaluations need."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from statistics import fmean, stdev

CONFIDENCE = 0.95


def roc_auc(positives: Sequence[float], negatives: Sequence[float]) -> float | None:
    """The chance that a positive outscores a negative; a tie counts half."""
    if not positives or not negatives:
        return None
    ranked = sorted(negatives)
    beaten = sum(bisect_left(ranked, score) + bisect_right(ranked, score) for score in positives)
    return beaten / 2 / len(positives) / len(negatives)


def auc_interval(auc: float, positives: int, negatives: int) -> tuple[float, float] | None:
    """A 95% interval from Hanley and McNeil's standard error. None when that is zero."""
    variance = (
        auc * (1 - auc)
        + (positives - 1) * (auc / (2 - auc) - auc**2)
        + (negatives - 1) * (2 * auc**2 / (1 + auc) - auc**2)
    ) / (positives * negatives)
    margin = 1.96 * math.sqrt(max(0, variance))
    return (max(0, auc - margin), min(1, auc + margin)) if margin else None


def mean_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Student's 95% interval. None when the values do not vary: it would claim certainty."""
    if len(values) < 2 or (spread := stdev(values)) < 1e-9:
        return None
    margin = _critical_t(len(values) - 1) * spread / math.sqrt(len(values))
    return fmean(values) - margin, fmean(values) + margin


def sign_test(wins: int, losses: int) -> float | None:
    """The exact two-sided chance of so uneven a split, were each side as likely as the other."""
    if not (trials := wins + losses):
        return None
    tail = sum(math.comb(trials, fewer) for fewer in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << trials))


def _critical_t(freedom: int) -> float:
    low, high = 0.0, 16.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, freedom) < CONFIDENCE else (low, middle)
    return high


def _within(t: float, freedom: int) -> float:
    """P(|T| < t), by the finite series that holds for whole degrees of freedom."""
    angle = math.atan(t / math.sqrt(freedom))
    odd = freedom % 2
    term, series = math.cos(angle) ** odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return 2 / math.pi * (angle + series) if odd else series
