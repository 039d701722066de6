"""`review`, `approve` and `reject`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import click

from claimwiki.base.results import Listing
from claimwiki.base.text import count
from claimwiki.base.wiki import Wiki
from claimwiki.cli.command import command, paged
from claimwiki.cli.session import Session, styled
from claimwiki.cli.sheets import sheet_lines, short
from claimwiki.drafting import drafts
from claimwiki.drafting.drafts import Draft
from claimwiki.record import writer
from claimwiki.record.entries import Approver
from claimwiki.review import corrections, decisions, sheet
from claimwiki.review.decisions import Approved

_NOTHING_WAITS = "No drafts are waiting. `claimwiki status` says what to do next."
_CHOICES = "[y] approve  [n] reject  [s] skip  [a] approve all that remain  [w] browser  [q] quit"


@command("review", example="claimwiki review --web")
@click.argument("names", metavar="[SHA256 | PAGE]...", nargs=-1)
@click.option("--web", is_flag=True, help="Review, correct and approve in a browser.")
@click.option("--ask", is_flag=True, help="Ask for a decision after each draft.")
@click.option("--by", metavar="NAME", help="The reviewer, with --web or --ask.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="With --web. Default: any.")
@click.option("--no-open", is_flag=True, help="With --web, only print the address.")
@paged
def review(
    session: Session,
    names: tuple[str, ...],
    web: bool,
    ask: bool,
    by: str | None,
    port: int,
    no_open: bool,
    limit: int | None,
    offset: int,
) -> None:
    """Show each draft's claims beside their quotes, and all that will become public.

    To correct a draft, use --web, `review reword` or `review drop`.
    """
    if web:
        _serve(session, session.wiki, by, port, open_browser=not no_open)
    elif ask:
        waiting = [sheet.named(session.wiki, name) for name in names] or drafts.pending(
            session.wiki
        )
        ask_about(session, session.wiki, waiting, by)
        session.show({"pending": len(drafts.pending(session.wiki))}, "Next: `claimwiki publish`.")
    else:
        found = sheet.sheets(session.wiki, names, limit=limit, offset=offset)
        session.show(found, lambda: _review_lines(found))


@command("review reword", example='claimwiki review reword 3f9a1c07b2de c5rt3hd2nyb --text "..."')
@click.argument("sha256")
@click.argument("claim")
@click.option("--text", required=True, help="The claim's new words.")
def reword(session: Session, sha256: str, claim: str, text: str) -> None:
    """Reword one claim of a draft. This makes a new draft, with a new hash."""
    _show_corrected(session, corrections.reword(session.wiki, sha256, claim, text))


@command("review drop", example='claimwiki review drop 3f9a1c07b2de c5rt3hd2nyb --by "$USER"')
@click.argument("sha256")
@click.argument("claim")
@click.option("--by", required=True, metavar="NAME", help="The reviewer.")
@click.option("--reason", default="", help="Needed, and public, if the claim is in a conflict.")
def drop(session: Session, sha256: str, claim: str, by: str, reason: str) -> None:
    """Take one claim off a draft. This makes a new draft, with a new hash."""
    _show_corrected(session, corrections.drop(session.wiki, sha256, claim, by, reason))


@command("approve", example='claimwiki approve 3f9a1c07b2de --by "$USER"')
@click.argument("sha256s", metavar="[SHA256]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every pending draft, as a bulk approval.")
@click.option("--by", required=True, metavar="NAME", help="Who approves. Readers see it.")
@click.option("--model", is_flag=True, help="The approver is a model.")
@click.option("--note", default="", help="A public remark.")
def approve(
    session: Session, sha256s: tuple[str, ...], everything: bool, by: str, model: bool, note: str
) -> None:
    """Turn drafts into signed revisions, named by the hash of the bytes that were read."""
    hashes = _chosen(session, sha256s, everything)
    approver = Approver(by=by, kind="model" if model else "human", bulk=everything, note=note)
    done = decisions.approve(session.wiki, hashes, approver)
    lines = [*_approved_lines(done.items), "Next: `claimwiki publish`."]
    session.show(done, lines if done.items else _NOTHING_WAITS)


@command(
    "reject", example='claimwiki reject 3f9a1c07b2de --by "$USER" --rework --note "Add prices"'
)
@click.argument("sha256s", metavar="[SHA256]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every pending draft.")
@click.option("--by", required=True, metavar="NAME", help="Who rejects.")
@click.option("--note", "--reason", "note", default="", help="Why. It stays private.")
@click.option("--rework", is_flag=True, help="Send it back to its author, with the note.")
def reject(
    session: Session, sha256s: tuple[str, ...], everything: bool, by: str, note: str, rework: bool
) -> None:
    """Turn drafts down. Nothing becomes public."""
    hashes = _chosen(session, sha256s, everything)
    done = decisions.reject(session.wiki, hashes, by, note, rework=rework)
    verb = "Sent back" if rework else "Rejected"
    lines = [f"{verb} the draft of {draft.page}." for draft in done.items]
    session.show(done, lines or _NOTHING_WAITS)


def _approved_lines(approved: Sequence[Approved]) -> Iterator[str]:
    yield from (f"Approved {each.page}, revision {each.revision}." for each in approved[:20])
    if len(approved) > 20:
        yield f"Approved {len(approved) - 20:,} more."
    yield from flag_lines(list(dict.fromkeys(url.url for each in approved for url in each.flagged)))


def flag_lines(flagged: Sequence[str]) -> Iterator[str]:
    if flagged:
        yield styled(
            f"The record now has {count(len(flagged), 'URL')} with a private address or what may "
            f"be a token, such as {flagged[0]}. Look before you share it.",
            "yellow",
        )


def ask_about(session: Session, wiki: Wiki, waiting: Sequence[Draft], by: str | None) -> None:
    """Show each draft and ask. Every decision is stored as soon as it is made."""
    if waiting:
        writer.require_key(wiki)
    for at, draft in enumerate(waiting):
        session.say(sheet_lines(sheet.sheet(wiki, draft.sha256)))
        session.say(f"Draft {at + 1} of {len(waiting)}. {_CHOICES}")
        keys = click.Choice(list("ynsawq"), case_sensitive=False)
        choice = click.prompt("Decision", type=keys, show_choices=False, err=True)
        if choice == "w":
            _serve(session, wiki, by, 0, open_browser=True)
        if choice in "wq":
            return
        if choice == "s":
            continue
        by = by or click.prompt("Your name, as readers will see it", err=True)
        assert by is not None
        if choice == "n":
            decisions.reject(wiki, [draft.sha256], by)
            continue
        hashes = [each.sha256 for each in (waiting[at:] if choice == "a" else [draft])]
        done = decisions.approve(wiki, hashes, Approver(by=by, kind="human", bulk=False))
        session.say(f"Approved {count(done.total, 'page')}.")
        if choice == "a":
            return


def _serve(session: Session, wiki: Wiki, by: str | None, port: int, *, open_browser: bool) -> None:
    import webbrowser

    from claimwiki.review.web import ReviewServer

    with ReviewServer(wiki, by=by, port=port) as server, suppress(KeyboardInterrupt):
        session.show(
            {"url": server.url}, f"Review at {server.url}\nPress Ctrl-C when you are done."
        )
        if open_browser and session.interactive:
            webbrowser.open(server.url)
        server.serve_forever()


def _chosen(session: Session, sha256s: Sequence[str], everything: bool) -> Sequence[str]:
    if bool(sha256s) == everything:
        raise click.UsageError("Name the drafts by their hashes, or give --all.")
    return sha256s or [draft.sha256 for draft in drafts.pending(session.wiki)]


def _review_lines(found: Listing[sheet.Sheet]) -> Iterator[str]:
    for each in found.items:
        yield from sheet_lines(each)
    if waiting := [each for each in found.items if each.state == "pending"]:
        yield f"Approve one with `claimwiki approve {short(waiting[0].sha256)} --by NAME`,"
        yield "all with `claimwiki approve --all --by NAME`, or use `claimwiki review --web`."
    elif not found.items:
        yield _NOTHING_WAITS


def _show_corrected(session: Session, draft: Draft) -> None:
    session.show(draft, f"The draft of {draft.page} is now {draft.sha256}.")
