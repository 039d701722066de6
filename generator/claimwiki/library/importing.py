"""Importing a file or folder as a collection, or as its next version."""

import sqlite3
from pathlib import Path
from typing import Literal

from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.text import one_line
from claimwiki.base.wiki import Wiki
from claimwiki.library import git, inputs, matching, merging, names, store
from claimwiki.library.contents import Contents
from claimwiki.library.formats import recognition
from claimwiki.library.formats.reading import Reading
from claimwiki.library.inputs import Input
from claimwiki.library.models import Changes, Counts, ImportResult, KeptFile
from claimwiki.library.store import Following, Stored


def read_urls(path: Path) -> list[str]:
    """The URL of every bookmark in a file or folder, in order. Raises as `import_path` would."""
    return [entry.url for entry in inputs.load(_absolute(path)).read().contents.entries()]


def read_urls_in(data: bytes, name: str = "bookmarks") -> list[str]:
    """As `read_urls`, for the bytes of one file."""
    return [entry.url for entry in recognition.read_file(data, name).contents.entries()]


def import_path(
    wiki: Wiki,
    path: Path,
    *,
    collection: str | None = None,
    live: bool | None = None,
    complete: bool = False,
) -> ImportResult:
    """Create or update a collection. A refusal changes nothing.

    `live` of None keeps a collection as it is, and makes a new one live if it is a folder under
    git. `complete` says that the export is whole, so that what it lacks is removed.
    """
    source = inputs.load(_absolute(path))
    named = matching.named(wiki.db, collection) if collection is not None else None
    if repeated := _repeat(wiki, source, named, live):
        return repeated
    reading = source.read()
    if complete and reading.cut_short:
        raise ClaimwikiError(
            "cut_short",
            f"{reading.name} is empty or cut short, so it cannot be a complete export.",
            "Export it again, or import it without --complete.",
        )
    with wiki.transaction() as db:
        choice = matching.Choice(named) if named else matching.choose(db, source.path, reading)
        before = next((s for s in store.collections(db) if s.id == choice.collection), None)
        if before and before.live and before.path == source.path and live is not False:
            _refuse_during_git(source.path)
        stored = _settled(before, choice.collection, source, reading, live)
        if collection is not None and not before:
            stored = stored._replace(title=one_line(inputs.printable(collection)))
        result = apply(db, before, stored, source, reading, complete=complete)
    remarks = [choice.remark] if choice.remark else []
    if stored.live and stored.path != source.path:
        remarks.append(
            f"{stored.id} still follows {inputs.printable(str(stored.path))}, whose next change"
            " wins over this import. Use --snapshot to stop that, or --live to follow this path."
        )
    return result.model_copy(update={"warnings": remarks + result.warnings})


def apply(
    db: sqlite3.Connection,
    before: Stored | None,
    stored: Stored,
    source: Input,
    reading: Reading,
    *,
    complete: bool = False,
    cause: Literal["import", "sync"] = "import",
) -> ImportResult:
    """Make what was read the collection's next version, unless nothing at all is new."""
    old, new = store.contents(db, stored.id) if before else Contents(), reading.contents
    files = [
        KeptFile(name=name, sha256=store.keep(db, data, source.hashes[name]), size=len(data))
        for name, data in source.files.items()
        if name not in reading.ignored
    ]
    following = Following(files=[f.name for f in files], nodes=[*new.nodes], edges=[*new.edges])
    followed = bool(before and before.live and stored.live and before.path == source.path)
    seen = stored.following
    # Only a sync knows that a missing file's grace has run out.
    vanished = set(seen.files) - source.files.keys()
    trusted = followed and not reading.cut_short and (cause == "sync" or not vanished)
    if complete or not before:
        state = new
    elif trusted:
        state = merging.merge(
            old,
            new,
            reading.name,
            drop_nodes={*seen.nodes},
            drop_edges={*seen.edges},
            whole_file=True,
        )
    else:
        state = merging.merge(old, new, reading.name)
        if followed:
            following = seen.model_copy(update=_union(seen, following) | {"signature": None})
    if stored.path == source.path:
        stored = stored._replace(following=following if stored.live else Following())
    store.save(db, stored)
    changes = merging.compare(old, state)
    version = store.version(db, stored.id) if before else None
    if version is None or state != old or _hashes(files) != _hashes(version.files):
        version = store.add_version(
            db,
            stored.id,
            state,
            changes,
            cause=cause,
            format=reading.format,
            files=files,
            warnings=reading.warnings,
        )
    result = ImportResult(
        **{name: getattr(version, name) for name in Counts.model_fields},
        **dict(changes),
        collection=stored.id,
        title=stored.title,
        version=version.version,
        live=stored.live,
        created=not before,
        unchanged=bool(before) and state == old,
        missing=version.instances - new.count_bookmarks(),
        warnings=reading.warnings,
    )
    # With something kept back, the same bytes have more to do under --complete or once followed.
    settled = state is new or state == new
    fingerprint = source.fingerprint if settled and not reading.cut_short else None
    store.save(db, stored._replace(fingerprint=fingerprint, last_import=result.model_dump_json()))
    return result


def _absolute(path: Path) -> Path:
    try:
        return Path(path).expanduser().resolve()
    except (RuntimeError, ValueError):  # A loop of links, an unknown `~user`, or a NUL.
        raise ClaimwikiError(
            "not_found", f"There is no file or folder at {path}.", "Check the path."
        ) from None


def _repeat(wiki: Wiki, source: Input, named: str | None, live: bool | None) -> ImportResult | None:
    """The answer to importing the same bytes from the same path again, without parsing them."""
    same = [
        stored
        for stored in store.collections(wiki.db)
        if (stored.path, stored.fingerprint) == (source.path, source.fingerprint)
        and named in (None, stored.id)
        and live in (None, stored.live)
    ]
    if not same or not same[0].last_import:
        return None
    nothing = {**dict(Changes()), "created": False, "unchanged": True}
    return ImportResult.model_validate_json(same[0].last_import).model_copy(update=nothing)


def _refuse_during_git(path: Path) -> None:
    if reason := git.operation(path):
        raise ClaimwikiError(
            "git_busy",
            f"{path} cannot be read now: {reason}.",
            "Let git finish, or use --snapshot to take the files as they are.",
        )


def _settled(
    before: Stored | None, collection: str, source: Input, reading: Reading, live: bool | None
) -> Stored:
    """The collection's row after this import: whether it is live, and what it follows."""
    title = names.title_of(reading.title)
    if before is None:
        under_git = source.path.is_dir() and git.repository(source.path) is not None
        return Stored(
            collection, title, names.slug(title), source.path, under_git if live is None else live
        )
    if live is None and before.live and before.path.exists():
        return before
    if live is None:
        live = before.live and source.path.is_dir()
    return before._replace(path=source.path, live=live)


def _union(first: Following, second: Following) -> dict[str, object]:
    return {
        name: list(dict.fromkeys(getattr(first, name) + getattr(second, name)))
        for name in ("files", "nodes", "edges")
    }


def _hashes(files: list[KeptFile]) -> set[str]:
    return {file.sha256 for file in files}
