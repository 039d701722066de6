"""The files that quality scores, panels and studies share: tasks, runs and judgments."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, ConfigDict, Field, StringConstraints, model_validator

from claimwiki.base.results import Model

MAX_TASKS = 1000
MAX_REPEATS = 20

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{64}$", to_lower=True)]
Amount = Annotated[float, Field(ge=0, le=1e12)]
Settings = dict[str, str | bool | int | float | None]
JudgeKind = Literal["human", "model"]


class Part(Model):
    """The docstring under each field is its description in the JSON Schema."""

    model_config = ConfigDict(use_attribute_docstrings=True, allow_inf_nan=False)


class File(Part):
    format: Literal[1] = 1
    """The version of this file's format."""


def require_distinct(what: str, values: Iterable[Hashable]) -> None:
    if repeated := [value for value, times in Counter(values).items() if times > 1]:
        raise ValueError(f"{what} {repeated[0]!r} is given twice")


def person(name: str) -> str:
    """The form in which names are compared."""
    return " ".join(name.casefold().split())


class Task(Part):
    """One question, and what a full answer to it has."""

    task: Name
    """Its id."""
    question: Text
    """What each system is asked."""
    reference: str = ""
    """The right answer, for judges."""
    points: dict[Name, Text] = {}
    """What a full answer covers, by id."""


class Suite(File):
    """suite.json: the tasks."""

    title: Name
    """What the tasks are about."""
    tasks: list[Task] = Field(min_length=1, max_length=MAX_TASKS)
    """Each task once."""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        require_distinct("task", (task.task for task in self.tasks))
        return self


class Attempt(Part):
    """What is said of a run when it is handed in."""

    task: Name
    """The id of a task in the suite."""
    system: Name
    """What did the research: an agent, a model, a workflow or a person."""
    repeat: int = Field(1, ge=1, le=MAX_REPEATS)
    """Which repeat of the task this is."""
    status: Literal["completed", "failed", "timed_out"]
    """Only a completed run is judged. The others stay in the count."""
    authors: list[Name] = []
    """Who wrote the report. They may not review it."""
    conditions: Settings = {}
    """What the systems share, such as budget or corpus. Runs that differ are not pooled."""
    settings: Settings = {}
    """The system's own, such as its model. Runs that differ are not pooled."""
    cost_usd: Amount | None = None
    """In US dollars. Null when unknown."""
    seconds: Amount | None = None
    """Time taken. Null when unknown."""


class Run(Attempt):
    """One system's attempt at one task."""

    run: Name
    """Its id."""
    report: Text | None = None
    """The report's path, inside the folder. A completed run has one."""
    report_sha256: Sha256 | None = None
    """The report's hash when it was handed in. A study needs it."""
    submitted: AwareDatetime | None = None
    """When it was handed in. A study needs it."""
    frozen_sha256: Sha256 | None = None
    """The hash that `evaluate freeze` gave before the run. A study needs it."""

    @model_validator(mode="after")
    def _has_report(self) -> Self:
        if self.status == "completed" and self.report is None:
            raise ValueError("a completed run needs a report")
        return self


class Runs(File):
    """runs.json: every attempt, failures too."""

    runs: list[Run] = []
    """In the order in which they were handed in."""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        require_distinct("run", (run.run for run in self.runs))
        return self


class Judge(Part):
    """Who judged or reviewed."""

    name: Name
    """A person's name, or a model's."""
    kind: JudgeKind
    """The scores of people and of models are never merged."""


class Citation(Part):
    """One source cited for a claim."""

    source: Text
    """Its URL or id."""
    supports: bool | None = None
    """Whether it bears out the claim. Null when not checked."""


class JudgedClaim(Part):
    """A statement in the report that needs a source."""

    text: Text
    """The statement."""
    citations: list[Citation] = []
    """Empty when the report cites nothing for it."""


class Judgment(Part):
    """One judge's view of one report."""

    run: Name
    """The id of a completed run."""
    report_sha256: Sha256
    """The hash of the report that was read. A judgment of other bytes is set aside."""
    judge: Judge
    """Who made it."""
    correct: bool | None = None
    """Whether the answer is right. Null when not judged."""
    points: dict[Name, bool | None] = {}
    """For each point of the task, whether the report covers it."""
    claims: list[JudgedClaim] | None = None
    """Every statement that needs a source. Null when citations were not judged."""
    note: str = ""
    """The judge's reasons."""


class Judgments(File):
    """judgments.json: what people or models made of the reports."""

    judgments: list[Judgment] = []
    """At most one for each judge and report."""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        keys = ((j.run, person(j.judge.name), j.report_sha256) for j in self.judgments)
        require_distinct("the judgment", keys)
        return self
