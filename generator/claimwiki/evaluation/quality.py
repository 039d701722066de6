"""Quality: what judges made of each system's reports, and what the reports cost."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import fsum
from pathlib import Path
from statistics import fmean
from typing import get_args

from claimwiki.base.results import Model
from claimwiki.evaluation import measures
from claimwiki.evaluation.files import JudgeKind, Judgment, Run, Settings
from claimwiki.evaluation.folder import Folder, SetAside
from claimwiki.evaluation.measures import MEASURES, Measure, Score


class Share(Model):
    """A mean over tasks, each task being the mean of its repeats.

    `value` is None until every task is run and judged. It will then lie from `least` to `most`.
    """

    value: float | None
    least: float | None
    most: float | None
    scored_runs: int
    unjudged_runs: int


class Spending(Model):
    """Failed runs count. `total` and `mean` are None while any run's amount is unknown."""

    total: float | None
    mean: float | None
    known_total: float | None
    unknown_runs: int


class Group(Model):
    """The runs of one system that share their conditions and settings."""

    system: str
    conditions: Settings
    settings: Settings
    runs: int
    failed_runs: int
    tasks: int
    missing_tasks: list[str]
    scores: dict[JudgeKind, dict[Measure, Share] | None]
    """None for a kind of judge that judged none of these runs."""
    cost_usd: Spending
    seconds: Spending


class Quality(Model):
    suite: str
    tasks: int
    groups: list[Group]
    set_aside: list[SetAside]


def score(path: Path) -> Quality:
    """Score the runs in a folder that holds suite.json, runs.json and judgments.json."""
    folder = Folder(path)
    folder.require_runs()
    judgments, set_aside = folder.judgments()
    alike: dict[str, list[Run]] = defaultdict(list)
    for run in folder.runs.values():
        alike[json.dumps([run.system, run.conditions, run.settings], sort_keys=True)].append(run)
    return Quality(
        suite=folder.suite.title,
        tasks=len(folder.tasks),
        groups=[_group(folder, runs, judgments) for runs in alike.values()],
        set_aside=set_aside,
    )


def _group(folder: Folder, runs: list[Run], judgments: Mapping[str, list[Judgment]]) -> Group:
    tried = {run.task for run in runs}
    missing = [task for task in folder.tasks if task not in tried]
    kinds = {judgment.judge.kind for run in runs for judgment in judgments[run.run]}

    def share(measure: Measure, kind: JudgeKind) -> Share:
        by_task: dict[str, list[Score]] = defaultdict(list)
        for run in runs:
            task = folder.tasks[run.task]
            by_task[run.task].append(measures.score(measure, task, run, judgments[run.run], kind))
        unrun = [t for t in missing if measure != "point_coverage" or folder.tasks[t].points]
        return _share(list(by_task.values()), len(unrun))

    return Group(
        system=runs[0].system,
        conditions=runs[0].conditions,
        settings=runs[0].settings,
        runs=len(runs),
        failed_runs=sum(run.status != "completed" for run in runs),
        tasks=len(tried),
        missing_tasks=missing,
        scores={
            kind: {measure: share(measure, kind) for measure in MEASURES} if kind in kinds else None
            for kind in get_args(JudgeKind)
        },
        cost_usd=_spending([run.cost_usd for run in runs]),
        seconds=_spending([run.seconds for run in runs]),
    )


def _share(by_task: list[list[Score]], unrun_tasks: int) -> Share:
    tasks = [[s for s in scores if not isinstance(s, str)] for scores in by_task]
    every = [found for scores in tasks for found in scores]

    def mean(unknown: float) -> float | None:
        means = [fmean(unknown if s is None else s for s in scores) for scores in tasks if scores]
        means += [unknown] * unrun_tasks
        return fmean(means) if means else None

    return Share(
        value=None if unrun_tasks or None in every else mean(0),
        least=mean(0),
        most=mean(1),
        scored_runs=len(every) - every.count(None),
        unjudged_runs=every.count(None),
    )


def _spending(amounts: Sequence[float | None]) -> Spending:
    known = [amount for amount in amounts if amount is not None]
    unknown = len(amounts) - len(known)
    return Spending(
        total=None if unknown else fsum(known),
        mean=None if unknown else fmean(known),
        known_total=fsum(known) if known else None,
        unknown_runs=unknown,
    )
