"""One command's view of the terminal: its wiki, its output, its progress bar."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.wiki import Wiki

if TYPE_CHECKING:
    from pydantic import BaseModel

    from claimwiki.base.results import Progress

Lines = str | Iterable[str]

# Fetched text could otherwise move the cursor or reorder what a reviewer reads.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Styled(str):
    """A line that `styled` has already made safe, and coloured."""


def styled(line: str, colour: str | None = None, *, bold: bool = False) -> Styled:
    """A whole line in colour, unless NO_COLOR is set."""
    safe = _inert(line)
    if os.environ.get("NO_COLOR"):
        return Styled(safe)
    return Styled(click.style(safe, fg=colour, bold=bold or None))


def table(rows: Iterable[Sequence[object]]) -> list[str]:
    """Rows as aligned lines. Chinese characters count as two columns."""
    from rich.cells import cell_len

    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True)).rstrip()
        for row in cells
    ]


class Session:
    """Results go to standard output; progress, remarks and errors in words go to standard error."""

    def __init__(self, folder: str | None, *, as_json: bool) -> None:
        self.folder = folder
        self.as_json = as_json

    @cached_property
    def wiki(self) -> Wiki:
        """Raises `no_wiki`."""
        return Wiki.open(self.folder)

    @property
    def wiki_if_any(self) -> Wiki | None:
        wiki = Wiki.locate(self.folder)
        return wiki if wiki.exists else None

    @property
    def interactive(self) -> bool:
        return not self.as_json and sys.stdin.isatty() and sys.stdout.isatty()

    def show(
        self, result: BaseModel | Mapping[str, Any], text: Lines | Callable[[], Lines]
    ) -> None:
        """Print the command's result: as JSON under `--json`, else as `text`."""
        if self.as_json:
            data = result if isinstance(result, Mapping) else result.model_dump(mode="json")
            click.echo(json.dumps(data, ensure_ascii=False))
        else:
            _echo(text() if callable(text) else text, err=False)

    def say(self, text: Lines) -> None:
        """A remark that is not the result."""
        _echo(text, err=True)

    def refuse(self, error: ClaimwikiError) -> None:
        if self.as_json:
            self.show({"error": error.as_json()}, "")
        else:
            lead = "\n" if error.code == "interrupted" else "Error: "
            self.say([styled(lead + error.message, "red"), error.hint])

    @contextmanager
    def progress(self, label: str) -> Iterator[Progress]:
        """A progress bar, where standard error is a terminal."""
        if not sys.stderr.isatty():
            yield lambda done, total: None
            return
        from rich import progress
        from rich.console import Console

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(),
        )
        with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(label, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)


def _inert(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def _echo(text: Lines, *, err: bool) -> None:
    lines = ([text] if text else []) if isinstance(text, str) else text
    for line in lines:
        click.echo(line if isinstance(line, Styled) else _inert(line), err=err)
