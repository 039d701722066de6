"""`research outside`: deep research by OpenAI or Parallel."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from claimwiki.cli.command import command, paged
from claimwiki.cli.fetch_options import fetch_options
from claimwiki.cli.research_options import research_option
from claimwiki.cli.session import Session, styled, table

if TYPE_CHECKING:
    from claimwiki.research.outside import Report, RunStatus


@dataclass(frozen=True)
class _Asked:
    target: str | None
    research: str | None
    service: str | None
    question: str | None
    operation: str | None
    again: bool
    run: str | None
    wait: float
    limit: int | None
    offset: int
    fetch_flags: dict[str, object]

    def required_service(self) -> str:
        if self.service is None:
            raise click.UsageError("Name the service: --service openai, or --service parallel.")
        return self.service.lower()

    def required_target(self, what: str) -> str:
        if self.target is None:
            raise click.UsageError(f"Name {what}.")
        return self.target


def _start(session: Session, asked: _Asked) -> None:
    from claimwiki.research import outside

    status = outside.start(
        session.wiki,
        asked.research,
        asked.required_service(),
        asked.question or asked.target,
        operation=asked.operation,
        again=asked.again,
    )
    if asked.wait and status.state == "running":
        session.say(f"Started run {status.run}. It goes on if you stop waiting.")
        status = outside.poll(session.wiki, status.research, status.run, wait=asked.wait)
    _show_status(session, status)


def _poll(session: Session, asked: _Asked) -> None:
    from claimwiki.research import outside

    run = asked.target or asked.run
    _show_status(session, outside.poll(session.wiki, asked.research, run, wait=asked.wait))


def _attach(session: Session, asked: _Asked) -> None:
    from claimwiki.research import outside

    service, remote = asked.required_service(), asked.required_target("the run's id at its service")
    status = outside.attach(session.wiki, asked.research, service, remote, run=asked.run)
    _show_status(
        session,
        outside.poll(session.wiki, status.research, status.run, wait=asked.wait)
        if asked.wait
        else status,
    )


def _cancel(session: Session, asked: _Asked) -> None:
    from claimwiki.research import outside

    _show_status(session, outside.cancel(session.wiki, asked.research, asked.target or asked.run))


def _import(session: Session, asked: _Asked) -> None:
    from claimwiki.base.files import MEGABYTE, decode_saved, read_input
    from claimwiki.research import outside

    path = Path(asked.required_target("the report's file. A run's own report is kept by `poll`"))
    report = decode_saved(read_input(path, 16 * MEGABYTE), str(path))
    status = outside.import_report(session.wiki, asked.research, report, service=asked.service)
    _show_status(session, status)


def _list(session: Session, asked: _Asked) -> None:
    from claimwiki.research import outside

    runs = outside.list_runs(session.wiki, asked.research, asked.limit, asked.offset)
    rows = [(run.run, run.service, run.state, run.started, run.reason or "") for run in runs.items]
    session.show(runs, table(rows) or "This investigation has no outside runs.")


def _show(session: Session, asked: _Asked) -> None:
    from claimwiki.research import outside

    run = asked.target or asked.run
    report = outside.read_report(
        session.wiki, asked.research, run, limit=asked.limit, offset=asked.offset
    )
    session.show(report, _report_lines(report))


def _fetch(session: Session, asked: _Asked) -> None:
    from claimwiki.capture.settings import FetchSettings
    from claimwiki.research import gathering, outside, outside_runs

    wiki = session.wiki
    run = asked.target or asked.run
    research = asked.research or outside_runs.research_of(wiki, run)
    urls = outside.cited_urls(wiki, research, run)
    settings = FetchSettings.load(wiki, **asked.fetch_flags)
    with session.progress("Fetching") as progress:
        result = gathering.fetch(
            wiki, research, urls, settings, operation=asked.operation, progress=progress
        )
    rows = [(item.source or "-", item.status, item.url, item.reason or "") for item in result.items]
    session.show(result, [*table(rows), *([result.stopped["message"]] if result.stopped else [])])


_ACTIONS: dict[str, Callable[[Session, _Asked], None]] = {
    "start": _start,
    "poll": _poll,
    "attach": _attach,
    "cancel": _cancel,
    "import": _import,
    "list": _list,
    "show": _show,
    "fetch": _fetch,
}


@command(
    "research outside",
    example="claimwiki research outside start --service parallel\n"
    "claimwiki research outside poll --wait 600\n"
    "claimwiki research outside fetch",
)
@click.argument("action", type=click.Choice(list(_ACTIONS)), default="list", metavar="ACTION")
@click.argument("target", required=False)
@research_option
@click.option("--service", metavar="NAME", help="openai or parallel; for import, any name.")
@click.option("--question", help="What to ask. Default: the investigation's questions.")
@click.option("--operation", metavar="ID", help="Repeating an id returns its first result.")
@click.option("--again", is_flag=True, help="Pay for a new run of an order already given.")
@click.option("--run", metavar="RUN", help="For attach: the run whose start was lost.")
@click.option(
    "--wait",
    type=click.FloatRange(0, 86_400),
    default=0,
    metavar="SECONDS",
    help="Keep polling for this long.",
)
@paged
@fetch_options
def outside_command(session: Session, action: str, **options: Any) -> None:
    """Have OpenAI or Parallel research a question.

    \b
    start        Order one paid run. Only the question and the domain limits are sent.
    poll [RUN]   Ask how a run is doing, and keep its report once it has one.
    attach ID    Follow a run that already exists at the service.
    cancel [RUN] Stop a run (OpenAI only).
    import FILE  Keep a finished report: Markdown, text, or a saved JSON reply.
    list         List the runs, as last seen.
    show [RUN]   Print a report, and which of the pages that it cites are captured.
    fetch [RUN]  Capture those pages. They can be quoted; the report cannot.

    RUN defaults to the newest one.
    """
    _ACTIONS[action](session, _Asked(**options))


def _show_status(session: Session, status: RunStatus) -> None:
    because = f" ({status.reason.rstrip('.')})" if status.reason else ""
    session.show(
        status, [f"Run {status.run} at {status.service}: {status.state}{because}.", status.next]
    )


def _report_lines(report: Report) -> Iterator[str]:
    yield styled(f"Secondary evidence from {report.service}. It cannot be quoted.", "yellow")
    if report.state != "completed":
        yield styled(f"The run is {report.state}: {report.reason or 'no reason given'}", "yellow")
    yield from ("", report.text, "", f"Pages cited: {report.cited}")
    yield from table((page.source or "-", page.status, page.url) for page in report.citations.items)
