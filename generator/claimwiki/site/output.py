"""Writing a site's files, and taking over those of the previous build that have not changed."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from claimwiki.base.ids import sha256

File = tuple[str, bytes]
"""A path within the site, and its bytes."""


def stamp(path: str | Path, *, follow: bool = False) -> str:
    """What tells, without reading a file, that it is as it was. Empty when it is missing."""
    try:
        status = os.stat(path, follow_symlinks=follow)  # noqa: PTH116 - pathlib is slow here
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ino}"


def stamps(folder: Path, *, follow: bool = False) -> dict[str, str]:
    """The `stamp` of every file under `folder`, by relative path. `follow` follows symlinks."""
    found = {}
    waiting = [(str(folder), "")] if folder.is_dir() else []
    while waiting:
        place, prefix = waiting.pop()
        with os.scandir(place) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=follow):
                    waiting.append((entry.path, f"{prefix}{entry.name}/"))
                else:
                    found[prefix + entry.name] = stamp(entry.path, follow=follow)
    return found


@dataclass
class Built:
    """What one build wrote."""

    hashes: dict[str, str] = field(default_factory=dict)
    stamps: dict[str, str] = field(default_factory=dict)
    parts: dict[str, list[str]] = field(default_factory=dict)
    """For the hash of all that a part of the site was made from, its files."""


class Output:
    """The folder that a build fills. `before` describes the site in `previous`."""

    def __init__(self, folder: Path, previous: Path | None = None, before: Built | None = None):
        self.folder = folder
        self.built = Built()
        self.reused = False
        self._previous = previous
        self._before = before or Built()
        self._folders: set[str] = set()

    def add(self, path: str, data: bytes) -> None:
        digest = sha256(data)
        if not (self._before.hashes.get(path) == digest and self._take(path)):
            with open(self._place(path), "wb") as file:  # noqa: PTH123 - pathlib is slow here
                file.write(data)
        self.built.hashes[path] = digest

    def part(self, inputs: str, make: Callable[[], Iterable[File]]) -> None:
        """Add the files of `make`. It is not called if the last build had the same `inputs`."""
        key = sha256(inputs)
        paths = self._before.parts.get(key)
        if paths is None or not all(map(self._intact, paths)) or not all(map(self._take, paths)):
            paths = []
            for path, data in make():
                if path not in self.built.hashes:
                    self.add(path, data)
                paths.append(path)
        self.built.parts[key] = paths

    def adopt(self, path: str) -> None:
        """Count a file that MkDocs wrote as part of the site."""
        self.built.hashes[path] = sha256((self.folder / path).read_bytes())

    def _intact(self, path: str) -> bool:
        return self._before.stamps.get(path) == stamp(f"{self._previous}/{path}")

    def _take(self, path: str) -> bool:
        """Link the previous site's file into this one. Not every file system can."""
        if not self._intact(path):
            return False
        try:
            os.link(f"{self._previous}/{path}", self._place(path))
        except OSError:
            return False
        self.built.hashes[path] = self._before.hashes[path]
        self.reused = True
        return True

    def _place(self, path: str) -> str:
        folder = path.rpartition("/")[0]
        if folder not in self._folders:
            os.makedirs(f"{self.folder}/{folder}", exist_ok=True)  # noqa: PTH103
            self._folders.add(folder)
        return f"{self.folder}/{path}"
