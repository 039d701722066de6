"""`research outside`: deep research by OpenAI or Parallel."""

import math
from typing import Any

import click

from claimwiki.cli.command import command, paged
from claimwiki.cli.fetch_options import fetch_options
from claimwiki.cli.research_options import research_option
from claimwiki.cli.session import Session

_ACTION = click.Choice(["start", "poll", "attach", "cancel", "import", "list", "show", "fetch"])


@command(
    "research outside",
    example="claimwiki research outside start --service parallel\n"
    "claimwiki research outside poll --wait 600\n"
    "claimwiki research outside fetch",
)
@click.argument("action", type=_ACTION, default="list", metavar="ACTION")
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
    from claimwiki.cli.outside_actions import ACTIONS, Asked

    if math.isnan(options["wait"]):
        raise click.UsageError("--wait is not a number.")
    ACTIONS[action](session, Asked(**options))
