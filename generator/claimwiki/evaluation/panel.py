"""Panels: four reviews of the same bytes, and a disposition for each finding."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal, get_args

from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.files import read_input, read_model
from claimwiki.base.ids import sha256
from claimwiki.base.results import Listing, Model
from claimwiki.evaluation import packets
from claimwiki.evaluation.files import JudgeKind, Run, person
from claimwiki.evaluation.folder import MAX_FILE, Folder
from claimwiki.evaluation.panel_files import (
    DIMENSIONS,
    REVIEWS_NEEDED,
    Dimension,
    Disposition,
    Dispositions,
    Finding,
    Packet,
    PacketKey,
    Review,
)

Decided = Mapping[tuple[str, str, str], Disposition]


class Gap(Model):
    """Why a panel is incomplete."""

    code: str
    message: str


class Grades(Model):
    """One dimension. `not_assessed` is left out of the mean, never counted as 0."""

    mean: float | None
    least: int | None
    most: int | None
    assessed: int
    not_assessed: int


class PanelFinding(Finding):
    reviewer: str
    disposition: Disposition | None

    @property
    def fails_report(self) -> bool:
        dismissed = self.disposition is not None and self.disposition.decision == "dismissed"
        return self.severity == "critical" and not dismissed


class Panel(Model):
    """`verdict` is None while the panel is incomplete, unless a critical finding stands."""

    run: str
    task: str
    system: str
    packet: str | None
    status: Literal["complete", "incomplete"]
    verdict: Literal["critical_failure", "no_critical_failure"] | None
    reviews: int
    scores: dict[JudgeKind, dict[Dimension, Grades] | None]
    findings: list[PanelFinding]
    gaps: list[Gap]


class Panels(Listing[Panel]):
    failed_runs: list[str]
    """They have no report to review."""

    @property
    def passed(self) -> bool:
        return {panel.verdict for panel in self.items} == {"no_critical_failure"}


def tally(path: Path) -> Panels:
    """The panel of each completed run in the folder."""
    folder = Folder(path)
    folder.require_runs()
    key = folder.read_if_there("packet-key", PacketKey)
    decided = {d.key: d for d in folder.read_if_there("dispositions", Dispositions).dispositions}
    panels = [_panel(folder, key, folder.runs[run], decided) for run in folder.hashes]
    failed = [run for run in folder.runs if run not in folder.hashes]
    return Panels(total=len(panels), items=panels, failed_runs=failed)


def _panel(folder: Folder, key: PacketKey, run: Run, decided: Decided) -> Panel:
    packet = packets.current(folder, key, run.run)
    counted: list[Review] = []
    findings: list[PanelFinding] = []
    if packet is None:
        gaps = [_no_packet(key, run)]
    else:
        read, gaps = _read_reviews(folder, packet)
        counted, unfit = _eligible(read, run)
        # A review that does not count may still have seen something real in these bytes.
        findings = list(_findings(list(read.values()), packet, run, decided))
        gaps += [*unfit, *_shortfalls(counted, findings, packet, decided)]
    failed = any(finding.fails_report for finding in findings)
    return Panel(
        run=run.run,
        task=run.task,
        system=run.system,
        packet=packet.packet if packet else None,
        status="incomplete" if gaps else "complete",
        verdict="critical_failure" if failed else None if gaps else "no_critical_failure",
        reviews=len(counted),
        scores={kind: _scores(counted, kind) for kind in get_args(JudgeKind)},
        findings=findings,
        gaps=gaps,
    )


def _no_packet(key: PacketKey, run: Run) -> Gap:
    step = "Run `claimwiki evaluate packets`."
    if any(packet.run == run.run for packet in key.packets):
        message = f"The report or its task has changed since its packet was made. {step}"
        return Gap(code="other_version", message=message)
    return Gap(code="no_packet", message=f"It has no packet. {step}")


def _read_reviews(folder: Folder, packet: Packet) -> tuple[dict[str, Review], list[Gap]]:
    """The reviews of this packet's bytes, by file name."""
    reviews, gaps = {}, []
    shown = packets.packet_file(folder, packet)
    if shown.exists() and sha256(read_input(shown, 2 * MAX_FILE)) != packet.packet_sha256:
        gaps.append(Gap(code="other_version", message=f"{shown} was edited after it was made."))
    for file in sorted(packets.reviews_folder(folder, packet).glob("[!.]*")):
        try:
            review = read_model(file, Review, "")
        except ClaimwikiError as error:
            gaps.append(Gap(code="unreadable_review", message=error.message))
            continue
        if review.packet_sha256 == packet.packet_sha256:
            reviews[file.name] = review
        else:
            gaps.append(Gap(code="other_version", message=f"{file.name} reviews other bytes."))
    return reviews, gaps


def _is_author(name: str, run: Run) -> bool:
    return person(name) in map(person, [run.system, *run.authors])


def _eligible(reviews: Mapping[str, Review], run: Run) -> tuple[list[Review], list[Gap]]:
    counted: dict[str, Review] = {}
    gaps = []
    for file, review in reviews.items():
        name = review.reviewer.name
        if not review.finished:
            gaps.append(Gap(code="cut_off_review", message=f"{file} is not finished."))
        elif _is_author(name, run):
            gaps.append(Gap(code="author_review", message=f"{file}: {name} wrote the report."))
        elif counted.setdefault(person(name), review) is not review:
            gaps.append(Gap(code="repeated_reviewer", message=f"{file} is {name}'s second review."))
    return list(counted.values()), gaps


def _findings(
    reviews: Sequence[Review], packet: Packet, run: Run, decided: Decided
) -> Iterator[PanelFinding]:
    for review in reviews:
        name = review.reviewer.name
        for finding in review.findings:
            found = decided.get((packet.packet, person(name), finding.finding))
            waves_off = found and found.decision == "dismissed" and _is_author(found.by, run)
            if waves_off and finding.severity == "critical":
                found = None
            yield PanelFinding(**dict(finding), reviewer=name, disposition=found)


def _shortfalls(
    counted: Sequence[Review], findings: Sequence[PanelFinding], packet: Packet, decided: Decided
) -> Iterator[Gap]:
    if len(counted) < REVIEWS_NEEDED:
        message = f"{len(counted)} of {REVIEWS_NEEDED} reviews are in reviews/{packet.packet}/."
        yield Gap(code="missing_review", message=message)
    made = {(packet.packet, person(found.reviewer), found.finding): found for found in findings}
    for key, finding in made.items():
        if finding.disposition is None:
            state = "was dismissed by an author" if key in decided else "has no disposition"
            message = f"Finding {finding.finding} of {finding.reviewer} {state}."
            yield Gap(code="open_finding", message=message)
    for key, disposition in decided.items():
        if disposition.packet == packet.packet and key not in made:
            message = f"No review by {disposition.reviewer} has the finding {disposition.finding}."
            yield Gap(code="unknown_finding", message=message)


def _scores(reviews: Sequence[Review], kind: JudgeKind) -> dict[Dimension, Grades] | None:
    given = [dict(review.scores) for review in reviews if review.reviewer.kind == kind]
    return {name: _grades([s[name] for s in given]) for name in DIMENSIONS} if given else None


def _grades(given: Sequence[int | str]) -> Grades:
    numbers = [grade for grade in given if isinstance(grade, int)]
    return Grades(
        mean=fmean(numbers) if numbers else None,
        least=min(numbers, default=None),
        most=max(numbers, default=None),
        assessed=len(numbers),
        not_assessed=len(given) - len(numbers),
    )
