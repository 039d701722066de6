"""`init`, `run` and `demo`."""

import click

from claimwiki.base.wiki import Wiki
from claimwiki.cli.command import command
from claimwiki.cli.session import Session


@command("init", example="claimwiki init my-wiki")
@click.argument("folder", required=False)
def init(session: Session, folder: str | None) -> None:
    """Create a wiki and its signing key."""
    import importlib.util

    wiki = Wiki(folder or session.folder or ".")
    key = ""
    if importlib.util.find_spec("claimwiki.record.writer"):  # WIP
        from claimwiki.record import writer

        key = writer.create(wiki)
    else:
        (wiki.content / "log").mkdir(parents=True)
    if importlib.util.find_spec("claimwiki.site.scaffold"):  # WIP
        from claimwiki.site import scaffold

        scaffold.write_config(wiki, title=wiki.root.name)
    session.show({"key": key}, key)
