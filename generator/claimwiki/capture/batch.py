"""One run of the fetcher. It has a thread and an event loop of its own, so any caller can wait."""

import asyncio
import contextlib
import queue
import threading
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from types import TracebackType
from typing import Self

from claimwiki.base.urls import identity
from claimwiki.base.wiki import Wiki
from claimwiki.capture import sources
from claimwiki.capture.attempts import Reading, conditions, is_unchanged
from claimwiki.capture.extraction.workers import Extractors, cores
from claimwiki.capture.failure import Unreadable
from claimwiki.capture.fetcher import Ways
from claimwiki.capture.recording import Attempt, record
from claimwiki.capture.settings import FetchSettings
from claimwiki.capture.sources import Source
from claimwiki.capture.web import client
from claimwiki.capture.web.guard import Resolver, system_resolver

PAGES_PER_WORKER = 16
"""Fewer pages than this do not repay starting another worker."""


class Batch:
    """Iterate to get each URL's source once it is stored. Leaving the block stops the run."""

    def __init__(
        self,
        wiki: Wiki,
        urls: Sequence[str],
        settings: FetchSettings,
        ways: Ways,
        resolver: Resolver | None,
    ) -> None:
        self._wiki = wiki
        self._urls = urls
        self._settings = settings
        self._ways = ways
        self._resolver = resolver or system_resolver
        self._workers = min(cores(), 1 + len(urls) // PAGES_PER_WORKER)
        self._results: queue.SimpleQueue[Source | BaseException | None] = queue.SimpleQueue()
        self._stop: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, name="claimwiki-fetch", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self._stop.set_result(None)
        self._thread.join()

    def __iter__(self) -> Iterator[Source]:
        while True:
            with contextlib.suppress(queue.Empty):
                # On Windows, Ctrl-C does not end a wait that has no timeout.
                result = self._results.get(timeout=0.5)
                if result is None:
                    return
                if isinstance(result, BaseException):
                    raise result
                yield result

    def _run(self) -> None:
        try:
            asyncio.run(self._until_stopped())
        except BaseException as error:
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            self._results.put(error)
        else:
            self._results.put(None)

    async def _until_stopped(self) -> None:
        work = asyncio.create_task(self._fetch_all())
        asyncio.wrap_future(self._stop).add_done_callback(lambda _: work.cancel())
        await work

    async def _fetch_all(self) -> None:
        by_host: defaultdict[str, deque[str]] = defaultdict(deque)
        for url in self._urls:
            by_host[identity(url).partition("//")[2].partition("/")[0]].append(url)
        with (
            ThreadPoolExecutor(self._workers) as threads,
            Extractors(self._settings.extraction_timeout) as extractors,
        ):
            self._reading = Reading(extractors, threads, 4 * self._workers)
            self._web = client.Web(
                self._settings, self._resolver, self._reading.room, self._ways.permits
            )
            try:
                async with asyncio.TaskGroup() as lanes:
                    # More lanes than requests, so that a host is not idle while its pages are read.
                    for lane in range(self._settings.per_host + 2 * self._workers):
                        for waiting in by_host.values():
                            if lane < len(waiting):
                                lanes.create_task(self._lane(waiting))
            finally:
                await self._web.close()

    async def _lane(self, waiting: deque[str]) -> None:
        while waiting:
            self._results.put(await self._fetch(waiting.popleft()))

    async def _fetch(self, url: str) -> Source:
        known = sources.captured(self._wiki, url) if self._ways.refresh else None
        try:
            reply = await self._web.get(client.parse(url), conditions=conditions(known))
            if known and is_unchanged(reply):
                return known
            attempt = await self._reading.attempt(reply)
        except Unreadable as failure:
            attempt = Attempt.failed(failure)
        return await asyncio.to_thread(record, self._wiki, url, attempt)
