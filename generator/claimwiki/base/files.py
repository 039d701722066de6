"""Reading users' files, and writing ours so that a crash leaves the old bytes or the new."""

import codecs
import os
import secrets
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from claimwiki.base.errors import ClaimwikiError, describe_invalid

M = TypeVar("M", bound=BaseModel)

MEGABYTE = 1024 * 1024


def write_atomic(path: Path, data: bytes, *, sync: bool = True, private: bool = False) -> None:
    """Replace `path` in one step. `sync` also survives a power cut; `private` sets mode 0600."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(8)}.tmp")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    try:
        with os.fdopen(os.open(scratch, flags, 0o600 if private else 0o666), "wb") as file:
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        scratch.replace(path)
    except BaseException:
        scratch.unlink(missing_ok=True)
        raise
    if sync:
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Make a folder's entries durable. Windows has no such call, and needs none."""
    if os.name == "nt":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def read_input(path: Path, limit: int) -> bytes:
    """The bytes of a file that the user named. Raises `not_found`, `not_a_file` or `too_large`."""
    if not path.exists():
        raise ClaimwikiError("not_found", f"There is no file at {path}.", "Check the path.")
    if path.is_dir():
        raise ClaimwikiError("not_a_file", f"{path} is a folder.", "Name a file inside it.")
    if path.stat().st_size <= limit:
        with path.open("rb") as file:
            data = file.read(limit + 1)  # A pipe reports no size.
        if len(data) <= limit:
            return data
    raise ClaimwikiError(
        "too_large",
        f"{path} is larger than the limit of {limit / MEGABYTE:g} MB.",
        "Split it into smaller files.",
    )


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, if a BOM shows it or, without one, NULs in every second byte do."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if abs(even - odd) > max(1, len(data[:400]) / 5):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def decode_saved(data: bytes, name: str) -> str:
    """Text as an editor saved it: UTF-8 with or without a BOM, UTF-16, UTF-32 or GBK."""
    wide = wide_encoding(data)
    for encoding in (wide,) if wide else ("utf-8-sig", "gb18030"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise ClaimwikiError("bad_encoding", f"{name} is not readable text.", "Save it as UTF-8.")


def read_model(path: Path, model: type[M], hint: str, limit: int = 16 * MEGABYTE) -> M:
    """A JSON file that the user wrote, checked against `model`. Raises `invalid_file`."""
    text = decode_saved(read_input(path, limit), str(path))
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        message = f"{path} is not valid: {describe_invalid(error)}."
        raise ClaimwikiError("invalid_file", message, hint) from None
