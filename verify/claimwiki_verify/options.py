"""The files and the key that the reader's options name. One that is unusable fails its check."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from claimwiki_verify import files, trust
from claimwiki_verify.files import Tree
from claimwiki_verify.notes import Checkpoint, Key
from claimwiki_verify.report import Report

_INNER_TEXT = re.compile(r"(.+)/[0-9a-f]{64}\.txt")


def key(text: str | None, report: Report) -> Key | None:
    with report.failing("log_signature", "--key"):
        return None if text is None else trust.read_key(text)
    return None


def checkpoints(paths: list[Path], report: Report) -> list[tuple[str, Checkpoint]]:
    found = []
    for path in paths:
        with report.failing("log_continuity", str(path)):
            found.append((str(path), trust.read_checkpoint(path)))
    return found


def source_trees(folders: Sequence[Path], report: Report) -> list[Tree]:
    """Each folder, at any depth, that holds source texts."""
    trees = []
    for folder in folders:
        with report.failing("quote_integrity", str(folder)):
            tree = files.from_folder(folder, f"{folder}{os.sep}")
            inner = {found[1] for name in tree.sizes if (found := _INNER_TEXT.fullmatch(name))}
            trees += [tree, *map(tree.within, sorted(inner))]
    return trees


def has_content(path: Path) -> bool:
    return os.path.isfile(path) and path.stat().st_size > 0  # noqa: PTH113 - this one never raises


def save_checkpoint(path: Path, checkpoint: bytes, report: Report, *, compared: bool) -> None:
    """The file holds the old checkpoint or the new one, whatever happens."""
    if compared and report.status("log_continuity") != "pass":
        report.warn("not_saved", f"{path} was left as it is, as the log could not be compared.")
        return
    scratch = Path(f"{path}.{os.getpid()}.tmp")
    try:
        if path.exists() and not path.is_file():
            raise OSError(0, "it is not a regular file")
        with scratch.open("wb") as file:
            file.write(checkpoint)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        with suppress(OSError):
            scratch.unlink()
        report.fail("log_continuity", str(path), f"cannot be written: {error.strerror}")
