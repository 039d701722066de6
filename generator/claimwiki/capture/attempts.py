"""Asking a site for one page, and reading what it sent."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http import HTTPStatus

from claimwiki.base import urls
from claimwiki.capture.extraction.models import Document, Extracted, type_by_name
from claimwiki.capture.extraction.workers import Extractors
from claimwiki.capture.recording import Attempt
from claimwiki.capture.sources import Source
from claimwiki.capture.web.replies import Reply

_SECRET_HEADERS = ("cookie", "auth", "token", "session", "csrf")


class Reading:
    """The queue of pages that wait for a worker. While it is full, no new request starts."""

    def __init__(self, extractors: Extractors, threads: ThreadPoolExecutor, capacity: int) -> None:
        self._extractors = extractors
        self._threads = threads
        self._free = capacity
        self._room = asyncio.Event()
        self._room.set()

    async def room(self) -> None:
        await self._room.wait()

    async def extract(self, document: Document) -> Extracted:
        self._free -= 1
        if self._free <= 0:
            self._room.clear()
        try:
            job = self._threads.submit(self._extractors.extract, document)
            return await asyncio.wrap_future(job)
        finally:
            self._free += 1
            if self._free > 0:
                self._room.set()

    async def attempt(self, reply: Reply) -> Attempt:
        """What a reply amounts to."""
        document = Document(reply.body, _content_type(reply))
        if refusal := reply.refusal():
            attempt = replace(Attempt.failed(refusal), document=document)
        else:
            attempt = Attempt(await self.extract(document), document)
        headers = {
            name: urls.without_credentials(value)
            for name, value in reply.headers.items()
            if not any(word in name for word in _SECRET_HEADERS)
        }
        return replace(
            attempt, http_status=reply.status, headers=headers, redirects=reply.redirects
        )


def conditions(known: Source | None) -> dict[str, dict[str, str]]:
    """The headers that ask a server whether `known` is still its page."""
    if known is None or known.via != "direct":
        return {}
    names = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
    headers = {ask: known.headers[had] for had, ask in names.items() if had in known.headers}
    return {urls.identity(known.final_url): {k: v for k, v in headers.items() if v.isascii()}}


def is_unchanged(reply: Reply) -> bool:
    return reply.status == HTTPStatus.NOT_MODIFIED


def _content_type(reply: Reply) -> str:
    declared = next(reversed(reply.headers.get_list("content-type")), "")
    kind, semicolon, parameters = declared.partition(";")
    named = type_by_name(reply.url.path)
    vague = kind.strip().lower() in ("", "text/plain", "application/octet-stream")
    return named + semicolon + parameters if vague and named == "text/markdown" else declared
