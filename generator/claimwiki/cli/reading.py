"""`claimwiki source passages`: reading many sources in little space."""

from collections.abc import Iterator
from typing import Any

import click

from claimwiki.base.text import count
from claimwiki.cli.command import command
from claimwiki.cli.session import Session, styled
from claimwiki.research import passages


@command("source passages", example='claimwiki source passages "How long does it take to boil?"')
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@click.option("--research", metavar="ID", help="Search this investigation's sources. Default: all.")
@click.option("--source", "sources", multiple=True, metavar="ID", help="Only this one. Repeatable.")
@click.option("--each-source", is_flag=True, help="Show only the best passage of each source.")
@click.option("--limit", type=click.IntRange(0), default=8, metavar="N", help="Show N. Default: 8.")
@click.option("--offset", type=click.IntRange(0), default=0, metavar="N", help="Skip N passages.")
def find(session: Session, words: tuple[str, ...], **view: Any) -> None:
    """Show the passages that best match a question. Each can be quoted as it stands."""
    result = passages.find(session.wiki, " ".join(words), **view)
    session.show(result, _describe(result))


def _describe(result: passages.Passages) -> Iterator[str]:
    for item in result.items:
        page = f", page {item.pdf_page}" if item.pdf_page else ""
        place = " > ".join(filter(None, [item.title or item.url, item.heading]))
        yield styled(f"{item.source} {item.start}-{item.end}{page}  {place}", bold=True)
        yield from (f"  | {line}" for line in item.text.splitlines() if line)
    if result.total and result.unmatched:
        yield f"Nothing matches in: {' '.join(result.unmatched)}"
    if result.total:
        yield f"{len(result.items)} of {count(result.total, 'passage')}. | marks fetched text."
    elif result.searched:
        yield f"Nothing in {count(result.searched, 'source')} matches. Try their own words."
    else:
        yield "No source has text yet. Run `claimwiki fetch`."
