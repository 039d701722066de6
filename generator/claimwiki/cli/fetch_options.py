"""The options of every command that fetches."""

import functools
from collections.abc import Callable
from typing import Any

import click

_OPTIONS = {
    "allow_private": click.option(
        "--allow-private",
        is_flag=True,
        default=None,
        help="Also fetch loopback and private addresses.",
    ),
    "per_host": click.option(
        "--per-host",
        type=click.IntRange(1, 64),
        metavar="N",
        help="Send one host at most N requests at a time. Default: 2.",
    ),
    "delay": click.option(
        "--delay",
        type=click.FloatRange(0, 600),
        metavar="SECONDS",
        help="Wait this long between requests to one host. Default: 0.5.",
    ),
    "timeout": click.option(
        "--timeout",
        type=click.FloatRange(0, 3600, min_open=True),
        metavar="SECONDS",
        help="Give up on a request after this long. Default: 30.",
    ),
    "ignore_robots": click.option(
        "--ignore-robots",
        is_flag=True,
        default=None,
        help="Fetch pages that robots.txt asks robots to leave.",
    ),
}


def fetch_options(function: Callable[..., None]) -> Callable[..., None]:
    """Pass the options as `fetch_flags`, for `FetchSettings.load(wiki, **fetch_flags)`."""

    @functools.wraps(function)
    def gather(*args: Any, **params: Any) -> None:
        flags = {name: params.pop(name) for name in _OPTIONS}
        function(*args, fetch_flags=flags, **params)

    for option in reversed(_OPTIONS.values()):
        option(gather)
    return gather
