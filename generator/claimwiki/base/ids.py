"""Hashes, and short ids derived from what they name."""

import base64
import hashlib
import json


def sha256(data: bytes | str) -> str:
    """Hex SHA-256. Text is hashed as UTF-8."""
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


def short_id(prefix: str, *parts: object) -> str:
    """`prefix` and ten letters or digits that follow from `parts`.

    Clones of a wiki share no counter, so ids come from content: 50 bits keep two clones from
    giving one id to different things.
    """
    digest = hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()
    return prefix + base64.b32encode(digest)[:10].decode().lower()
