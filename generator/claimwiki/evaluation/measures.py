"""What the judgments of one kind of judge say of one run."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal, get_args

from claimwiki.evaluation.files import JudgedClaim, JudgeKind, Judgment, Run, Task

Measure = Literal["correctness", "point_coverage", "citation_support", "citation_coverage"]
MEASURES: tuple[Measure, ...] = get_args(Measure)

Score = float | Literal["not_applicable"] | None
"""From 0 to 1, or None when it was not judged."""


def score(
    measure: Measure, task: Task, run: Run, judgments: Sequence[Judgment], kind: JudgeKind
) -> Score:
    """The mean over the judges of that kind. A failed run is wrong and covers nothing."""
    if measure == "point_coverage" and not task.points:
        return "not_applicable"
    if run.status != "completed":
        return "not_applicable" if measure == "citation_support" else 0.0
    views = [_view(measure, task, found) for found in judgments if found.judge.kind == kind]
    if numbers := [view for view in views if isinstance(view, float)]:
        return fmean(numbers)
    return "not_applicable" if "not_applicable" in views else None


def _view(measure: Measure, task: Task, judgment: Judgment) -> Score:
    if measure == "correctness":
        return _share([judgment.correct])
    if measure == "point_coverage":
        return _share(judgment.points.get(point) for point in task.points)
    if judgment.claims is None:
        return None
    if measure == "citation_support":
        return _share(cited.supports for claim in judgment.claims for cited in claim.citations)
    return _share(map(_is_supported, judgment.claims))


def _is_supported(claim: JudgedClaim) -> bool | None:
    verdicts = {citation.supports for citation in claim.citations}
    return True if True in verdicts else None if None in verdicts else False


def _share(verdicts: Iterable[bool | None]) -> Score:
    """Unknown while any verdict is: a judge who skips the hard ones must not raise the score."""
    given = list(verdicts)
    if not given:
        return "not_applicable"
    return None if None in given else given.count(True) / len(given)
