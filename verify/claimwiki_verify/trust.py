"""What the reader knew beforehand, and whether a log agrees with it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import NamedTuple

from claimwiki_verify import formats, strict
from claimwiki_verify.faults import Fault
from claimwiki_verify.log import CHECKPOINT, ENTRIES, KEY, Log
from claimwiki_verify.notes import MAX_NOTE, Checkpoint, Key
from claimwiki_verify.report import Report, count

CLOCK_SLACK = timedelta(days=1)
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks", "": "days"}


class Trust(NamedTuple):
    key: Key | None = None
    """Must be one of the log's keys."""
    own_key: Key | None = None
    """Counts as `key` if it is one of the log's keys. Otherwise the log is someone else's."""
    kept: Sequence[tuple[str, Checkpoint]] = ()
    """Earlier checkpoints, and the files that they came from."""
    max_age: timedelta | None = None


def read_key(text: str) -> Key:
    """A verifier key, or the name of a file that holds one. Raises `Fault`."""
    text = text.strip()
    try:
        return Key.parse(text)
    except Fault as not_a_key:
        try:
            saved = _read_small(Path(text))
        except Fault:
            raise not_a_key from None
    return Key.parse(strict.decode(saved).lstrip("\ufeff").strip())


def read_checkpoint(path: Path) -> Checkpoint:
    """Raises `Fault`."""
    return Checkpoint.parse(_read_small(path))


def read_age(text: str) -> timedelta:
    """Such as `90m`, `12h`, `30d` or `8w`. A bare number is days. Raises `ValueError`."""
    if not (parts := re.fullmatch(r"([0-9]{1,7}(?:\.[0-9]{1,9})?)([smhdw]?)", text.strip())):
        raise ValueError("give a number and one of s, m, h, d or w, such as 30d")
    return timedelta(**{_UNITS[parts[2]]: float(parts[1])})


def check_key(log: Log, trust: Trust, report: Report) -> None:
    """A key vouches for the keys that it handed the log to, and for those it took it from."""
    known = trust.key or trust.own_key
    report.trusted = known in log.keys
    if trust.key and not report.trusted:
        problem = f"the log's key is {log.keys[-1]}, and {trust.key} never signed it"
        report.fail("log_signature", log.prefix + KEY, problem)
    elif known and not report.trusted:
        report.warn("other_key", "This was not signed by your own wiki's key.")
    elif known and known != log.keys[-1]:
        report.warn(
            "key_rotated",
            f"Your key has handed the log to {log.keys[-1]}. Confirm the new key with its owner "
            "and use it from now on: a thief of the old one could forge such a handover.",
        )


def check_continuity(log: Log, trust: Trust, report: Report) -> None:
    shown = []
    for file, kept in trust.kept:
        with report.failing("log_continuity", log.prefix + CHECKPOINT):
            _require_extends(log, kept, file, report)
            shown.append(f"The log extends the {count(kept.size, 'entry', 'entries')} in {file}.")
    if trust.max_age is not None:
        with report.failing("log_continuity", log.prefix + ENTRIES):
            _require_fresh(log.last_time, trust.max_age)
            shown.append(f"Its newest entry, of {log.last_time}, is recent enough.")
    if trust.kept:
        report.done("log_continuity", " ".join(shown))
    else:
        shown.append("Without --since, a rewritten or rolled-back history would not be noticed.")
        report.not_applicable("log_continuity", " ".join(shown))


def _require_extends(log: Log, kept: Checkpoint, file: str, report: Report) -> None:
    size = log.checkpoint.size
    if kept.origin != log.checkpoint.origin:
        raise Fault(f"is of another log than {file}")
    if size < kept.size:
        raise Fault(f"was rolled back: it has {size:,} entries, and {file} has {kept.size:,}")
    if log.roots.get(kept.size, kept.root) != kept.root:
        raise Fault(f"was rewritten: its first {kept.size:,} entries are not those of {file}")
    if not any(map(kept.signed_by, log.keys)):
        raise Fault(f"has no key that signed {file}")
    if kept.size not in log.roots:
        why = f"Too little of the log is here to compare it with {file}."
        report.undone("log_continuity", why=why)


def _require_fresh(last_time: str | None, max_age: timedelta) -> None:
    if last_time is None:
        raise Fault("has no entry, so nothing shows that it is newer than --max-age")
    age = datetime.now(timezone.utc) - formats.moment(last_time)
    if age > max_age:
        raise Fault(f"may be frozen: its newest entry, of {last_time}, is older than --max-age")
    if age < -CLOCK_SLACK:
        raise Fault(f"has its newest entry in the future ({last_time}), so its age is unknown")


def _read_small(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_NOTE)
    except (OSError, ValueError) as error:
        raise Fault(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
