"""Waiting for a call that cannot be interrupted, without making Ctrl-C wait for it too."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_background(call: Callable[..., T], *args: object) -> asyncio.Future[T]:
    """As `asyncio.to_thread`, but on a thread that nobody waits for at exit."""
    answer: Future[T] = Future()

    def run() -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(call(*args))
            except Exception as error:
                answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(answer)
