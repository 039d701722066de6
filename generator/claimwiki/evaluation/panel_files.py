"""The files of a panel: the key to the packets, the reviews, and what became of each finding."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, StringConstraints, model_validator

from claimwiki.evaluation.files import (
    File,
    Judge,
    Name,
    Part,
    Sha256,
    Text,
    person,
    require_distinct,
)

REVIEWS_NEEDED = 4

Dimension = Literal[
    "task_fidelity", "evidence_discipline", "synthesis", "counter_evidence", "usefulness"
]
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
Grade = Annotated[int, Field(ge=0, le=4, strict=True)] | Literal["not_assessed"]
PacketId = Annotated[str, StringConstraints(pattern=r"^p-[0-9a-f]{8}$")]
Severity = Literal["critical", "major", "minor"]
Decision = Literal["accepted", "dismissed"]


class Packet(Part):
    """Which run a packet shows."""

    packet: PacketId
    """Its id, drawn at random."""
    run: Name
    """The run whose report it holds."""
    question_sha256: Sha256
    """Of the task's question."""
    report_sha256: Sha256
    """Of the report before names were hidden."""
    packet_sha256: Sha256
    """Of packet.md, which is what reviewers read."""
    hidden: int
    """How many times a name was hidden in it."""


class PacketKey(File):
    """packet-key.json, written by `evaluate packets`. Keep it from the reviewers."""

    packets: list[Packet] = []
    """Every packet made, those of earlier versions too."""


class Scores(Part):
    """From 0 (fails outright) to 4 (nothing to correct), or `not_assessed`."""

    task_fidelity: Grade
    """Does it answer the question that was asked, within its limits?"""
    evidence_discipline: Grade
    """Does each statement rest on a source that says so, with inference marked as such?"""
    synthesis: Grade
    """Does it weigh and connect its sources, rather than list them?"""
    counter_evidence: Grade
    """Does it seek and show what speaks against its answer?"""
    usefulness: Grade
    """Could the person who asked act on it?"""


class Finding(Part):
    """One fault that a reviewer found."""

    finding: Name
    """Its id within the review."""
    dimension: Dimension
    """Which score it bears on."""
    severity: Severity
    """`critical`: the report must not be relied on, whatever its other merits."""
    text: Text
    """What is wrong, and where."""


class Review(File):
    """reviews/PACKET/NAME.json: one reviewer's view of one packet."""

    packet_sha256: Sha256
    """Of the packet.md that was read."""
    reviewer: Judge
    """No author of the report."""
    scores: Scores
    """A 0 needs a critical finding on that dimension."""
    findings: list[Finding] = []
    """Each will need a disposition."""
    finished: bool
    """True once the packet was read to its end and the review is whole."""

    @model_validator(mode="after")
    def _zeros_are_explained(self) -> Self:
        require_distinct("finding", (finding.finding for finding in self.findings))
        critical = {found.dimension for found in self.findings if found.severity == "critical"}
        for dimension, grade in self.scores:
            if grade == 0 and dimension not in critical:
                raise ValueError(f"a 0 for {dimension} needs a critical finding on it")
        return self


class Disposition(Part):
    """What was decided about one finding."""

    packet: PacketId
    """The packet that was reviewed."""
    reviewer: Name
    """Who made the finding."""
    finding: Name
    """Its id in that review."""
    decision: Decision
    """`accepted`: the fault is real. A repaired report needs a new panel."""
    evidence: Text
    """What shows it: a quote, a source, a check that was made."""
    by: Name
    """Who decided. An author may not dismiss a critical finding."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.packet, person(self.reviewer), self.finding


class Dispositions(File):
    """dispositions.json: an answer to every finding."""

    dispositions: list[Disposition] = []
    """One for each finding."""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        require_distinct("the disposition of", (found.key for found in self.dispositions))
        return self
