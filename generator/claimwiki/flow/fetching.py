"""`fetch`: choosing the URLs, and summing up what became of them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from claimwiki.base.results import Model, Progress, no_progress
from claimwiki.base.urls import identity
from claimwiki.base.wiki import Wiki
from claimwiki.capture.fetcher import Ways, fetch_each
from claimwiki.capture.settings import FetchSettings
from claimwiki.capture.sources import Source, Status
from claimwiki.library.models import Selection


class Fetched(Model):
    url: str
    source: str
    status: Status
    reason: str | None
    title: str
    via: str
    archived: str | None
    truncated: bool
    reused: bool
    """Whether this is an earlier result, for which nothing was asked now."""

    @classmethod
    def of(cls, source: Source, *, reused: bool = False) -> "Fetched":
        shared = source.model_dump(include=cls.model_fields.keys() & Source.model_fields.keys())
        return cls(source=source.id, reused=reused, **shared)


class FetchResult(Model):
    total: int
    items: list[Fetched]
    """One for each distinct URL."""
    counts: dict[Status, int]
    reused: int


def fetch(
    wiki: Wiki,
    *,
    urls: Sequence[str] = (),
    from_path: Path | None = None,
    selection: Selection | None = None,
    settings: FetchSettings,
    refresh: bool = False,
    retry: bool = False,
    render: bool = False,
    wayback: bool = False,
    reader: str | None = None,
    progress: Progress = no_progress,
) -> FetchResult:
    """Capture `urls`, those in `from_path` and those of `selection`; or else every bookmark's.

    Naming a URL that could not be read asks for it again, as `retry` does.
    """
    wanted = _wanted(wiki, urls, from_path, selection or Selection())
    only_named = bool(urls) and len(wanted) == len(urls)
    ways = Ways(
        refresh=refresh,
        retry=retry or only_named,
        render=render,
        render_all=render and refresh,
        wayback=wayback,
        reader=reader,
    )
    found: dict[str, Fetched] = {}

    def keep(source: Source, asked: bool) -> None:
        found[identity(source.url)] = Fetched.of(source, reused=not asked)

    fetch_each(wiki, wanted, settings, ways, keep, progress=progress)
    items = [found[key] for key in dict.fromkeys(map(identity, wanted))]
    counts = Counter(item.status for item in items)
    return FetchResult(
        total=len(items),
        items=items,
        counts={status: counts[status] for status in get_args(Status)},
        reused=sum(item.reused for item in items),
    )


def _wanted(
    wiki: Wiki, urls: Sequence[str], from_path: Path | None, selection: Selection
) -> list[str]:
    wanted = list(urls)
    if from_path is not None:
        from claimwiki.library.importing import read_urls

        wanted += read_urls(from_path)
    if selection != Selection() or not (urls or from_path):
        from claimwiki.library.collections import refresh_live
        from claimwiki.library.queries import select

        refresh_live(wiki)
        wanted += (bookmark.url for bookmark in select(wiki, selection))
    return wanted
