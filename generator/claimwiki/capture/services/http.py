"""The one way to call a JSON service.

Nothing is tried twice unless the caller asks, no redirect is followed (it would carry the key to
another host), and the key is taken out of whatever comes back.
"""

import functools
import json
import math
import re
import ssl
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from claimwiki import __version__
from claimwiki.base import text, urls
from claimwiki.base.errors import describe_invalid
from claimwiki.base.files import MEGABYTE
from claimwiki.capture.services import errors

MAX_REPLY = 64 * MEGABYTE
CONNECT_SECONDS = 10
LONGEST_WAIT = 60
"""A service that asks for a longer pause than this is not tried again."""

_BILLING = re.compile(r"insufficient_quota|billing|credit|spend", re.IGNORECASE)
_KEY = re.compile(r"[!-~]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL)
_BY_STATUS: dict[int, type[errors.ServiceError]] = {
    401: errors.KeyRefused,
    402: errors.OutOfCredit,
    408: errors.Unavailable,
    429: errors.RateLimited,
    432: errors.OutOfCredit,
    433: errors.OutOfCredit,
}


class Wire(BaseModel):
    """Part of a service's reply. Unknown keys are ignored, and null reads as absent."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        if isinstance(data, dict):
            return {name: value for name, value in data.items() if value is not None}
        return data


W = TypeVar("W", bound=Wire)


@dataclass(frozen=True)
class Reply:
    service: str
    raw: bytes
    data: dict[str, Any]

    def parse(self, shape: type[W]) -> W:
        """Raises `BadReply`, or the error that the service put inside its 200."""
        try:
            return shape.model_validate(self.data)
        except ValidationError as error:
            self.raise_inner_error()
            raise errors.BadReply(self.service, describe_invalid(error), raw=self.raw) from None

    def raise_inner_error(self) -> None:
        if inner := self.data.get("error") or self.data.get("detail"):
            code = inner.get("code") if isinstance(inner, dict) else None
            kind = _kind(code if isinstance(code, int) else 200, self.data)
            raise kind(self.service, _said(self.data), raw=self.raw)


@dataclass(frozen=True)
class Endpoint:
    """A service's address, and how to prove who calls."""

    service: str
    base: str
    timeout: float
    key: str | None = field(default=None, repr=False)
    key_header: str | None = None
    """The header that carries the key. None means `Authorization: Bearer`."""
    headers: Mapping[str, str] = field(default_factory=dict)

    def get(self, path: str, params: Mapping[str, str] | None = None, *, retries: int = 0) -> Reply:
        """Raises a `ServiceError`."""
        return self._call("GET", path, params, None, retries)

    def post(self, path: str, body: Mapping[str, Any], *, retries: int = 0) -> Reply:
        """Raises a `ServiceError`. One whose outcome is unknown is never tried again."""
        return self._call("POST", path, None, json.dumps(body).encode(), retries)

    def _call(
        self,
        method: str,
        path: str,
        params: Mapping[str, str] | None,
        body: bytes | None,
        retries: int,
    ) -> Reply:
        attempt = 0
        while True:
            try:
                return self._read(*self._exchange(method, path, params, body))
            except errors.ServiceError as error:
                if attempt >= retries or (wait := pause_before_retry(error, attempt)) is None:
                    raise
            time.sleep(wait)
            attempt += 1

    def _exchange(
        self, method: str, path: str, params: Mapping[str, str] | None, body: bytes | None
    ) -> tuple[httpx.Response, bytes]:
        deadline = time.monotonic() + self.timeout
        received = bytearray()
        try:
            with (
                self._client() as client,
                client.stream(method, self.base + path, params=params, content=body) as response,
            ):
                for chunk in response.iter_bytes():
                    received += chunk
                    if len(received) > MAX_REPLY:
                        raise errors.BadReply(self.service, f"over {MAX_REPLY // MEGABYTE} MB")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("too slow")
        except _NOT_SENT as error:
            detail = f"{urls.without_credentials(self.base)}: {self._safe(str(error))}"
            raise errors.Unreachable(self.service, detail) from None
        except httpx.TimeoutException:
            raise errors.OutcomeUnknown(self.service, f"{self.timeout:g} s passed") from None
        except httpx.HTTPError:
            raise errors.OutcomeUnknown(self.service, "the connection broke") from None
        return response, bytes(received)

    def _client(self) -> httpx.Client:
        headers = {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": f"claimwiki/{__version__}",
            **self.headers,
            **self._key_header(),
        }
        try:
            return httpx.Client(
                headers=headers,
                timeout=httpx.Timeout(self.timeout, connect=min(self.timeout, CONNECT_SECONDS)),
                verify=_certificates() if self.base.lower().startswith("https") else _no_tls(),
                # A proxy cannot reach this machine's own servers, and should not see their text.
                trust_env=not urls.looks_private(self.base),
            )
        except (ImportError, ValueError):
            detail = "the proxy in the environment is not an http:// or https:// one"
            raise errors.Unreachable(self.service, detail) from None

    def _key_header(self) -> dict[str, str]:
        if not self.key:
            return {}
        if not is_key(self.key):
            raise errors.KeyRefused(self.service, "it has a space or an odd character; not sent")
        if self.key_header:
            return {self.key_header: self.key}
        return {"Authorization": f"Bearer {self.key}"}

    def _read(self, response: httpx.Response, raw: bytes) -> Reply:
        # A placeholder such as "none" or "ollama" is no secret, and is a word in real text.
        if self.key and len(self.key) >= 12:
            raw = raw.replace(self.key.encode(), b"[key]")
        data = _json_object(raw)
        if response.is_success:
            if data is None:
                raise errors.BadReply(self.service, "it is not a JSON object", raw=raw)
            return Reply(self.service, raw, data)
        moved = "the address redirects elsewhere" if response.is_redirect else ""
        raise _kind(response.status_code, data or {})(
            self.service,
            moved or self._safe(_said(data or {})),
            status=response.status_code,
            raw=raw,
            retry_after=_retry_after(response.headers, data or {}),
        )

    def _safe(self, words: str) -> str:
        return urls.without_credentials(words.replace(self.key, "[key]") if self.key else words)


def is_key(key: str) -> bool:
    """Whether a header can carry this text."""
    return _KEY.fullmatch(key) is not None


def pause_before_retry(error: errors.ServiceError, attempt: int) -> float | None:
    """Seconds to wait after the failure of try `attempt` (from 0). None: do not try again."""
    wait = min(0.5 * 2.0**attempt, 8) if error.retry_after is None else error.retry_after
    return wait if error.transient and wait <= LONGEST_WAIT else None


@functools.cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@functools.cache
def _no_tls() -> ssl.SSLContext:
    """Trusts nobody. It spares a plain-HTTP call the loading of every root certificate."""
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _json_object(raw: bytes) -> dict[str, Any] | None:
    try:
        data = json.loads(raw.decode("utf-8-sig", "replace"))
        if _SURROGATE_ESCAPE.search(raw):  # Text cut in the middle of an emoji cannot be stored.
            data = json.loads(_SURROGATE.sub("\ufffd", json.dumps(data, ensure_ascii=False)))
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def _kind(status: int, data: dict[str, Any]) -> type[errors.ServiceError]:
    inner = data.get("error")
    inner = inner if isinstance(inner, dict) else {}
    labels = f"{inner.get('code')} {inner.get('type')} {data.get('tag')}"
    if _BILLING.search(labels) or "credit balance" in str(inner.get("message")):
        return errors.OutOfCredit
    if "retry_after_seconds" in inner:
        return errors.RateLimited
    return _BY_STATUS.get(status, errors.Unavailable if status >= 500 else errors.ServiceError)


def _said(data: object) -> str:
    """The service's own words for an error. Each service nests them differently."""
    for _ in range(3):
        if isinstance(data, dict):
            names = ("readableMessage", "message", "error", "detail")
            data = next((data[name] for name in names if data.get(name)), "")
    return text.shorten(data, 300) if isinstance(data, str) else ""


def _retry_after(headers: httpx.Headers, data: dict[str, Any]) -> float | None:
    inner = data.get("error")
    in_body = inner.get("retry_after_seconds") if isinstance(inner, dict) else None
    if (milliseconds := _number(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    asked = headers.get("retry-after", in_body)
    if asked is None or (seconds := _number(asked)) is not None:
        return None if asked is None else seconds
    try:
        return max(0, (parsedate_to_datetime(str(asked)) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None


def _number(value: object) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return max(0, number) if math.isfinite(number) else None
