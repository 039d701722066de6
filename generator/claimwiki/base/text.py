"""Words and sentences, in English and Chinese."""

import re
from collections.abc import Iterator
from typing import Literal

from claimwiki.base.errors import ClaimwikiError

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
"""Scripts written without spaces between words, as the inside of a character class."""

MAX_NAME = 200
MAX_REASON = 2000

_RUN = re.compile(rf"([{CJK}]+)|[^\W_{CJK}]+")
_SPACED_WORD = re.compile(r"[^\W_]+")
_CJK_CHARACTER = re.compile(f"[{CJK}]")
_UNFIT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_SENTENCE_END = re.compile(
    r"""[。！？]+[”’」』）)]*|(?<![.!?])[.!?]+["'”’)\]]*(?=\s+(?![a-z\s])|\s*$)|\n"""
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|vs|cf|approx|Mr|Mrs|Ms|Dr|Prof|St|No|Fig|Vol|Inc|Ltd|U\.S|U\.K|et al"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|(?<!\S)[A-Z])\.$"
)


def has_cjk(text: str) -> bool:
    return not text.isascii() and _CJK_CHARACTER.search(text) is not None


def language(text: str) -> Literal["en", "zh"]:
    """`zh` when Chinese carries more of the text than spaced words do, else `en`."""
    characters = words = 0
    for run in _RUN.finditer(text):
        characters += len(run[1] or "")
        words += not run[1]
    return "zh" if characters > words else "en"


def terms(text: str) -> list[str]:
    """Lower-case words, with Chinese cut into overlapping pairs of characters."""
    if not has_cjk(text):
        return _SPACED_WORD.findall(text.casefold())
    found: list[str] = []
    for run in _RUN.finditer(text.casefold()):
        if (chinese := run[1]) and len(chinese) > 1:
            found += (chinese[at : at + 2] for at in range(len(chinese) - 1))
        else:
            found.append(run[0])
    return found


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, width: int) -> str:
    """`text` on one line of at most `width` characters."""
    line = one_line(text)
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def count(number: int, noun: str, plural: str | None = None) -> str:
    """For messages: `1 page`, `2 pages`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, without the space around it. A line break ends one."""
    start = 0
    for mark in _SENTENCE_END.finditer(text):
        if mark[0] == "." and _ABBREVIATION.search(text, max(start, mark.end() - 8), mark.end()):
            continue
        yield from _trimmed(text, start, mark.end())
        start = mark.end()
    yield from _trimmed(text, start, len(text))


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    piece = text[start:end]
    if piece.strip():
        yield end - len(piece.lstrip()), start + len(piece.rstrip())


def checked(value: str, what: str, limit: int, *, required: bool = True) -> str:
    """Someone's words, trimmed and fit to be stored. Raises `invalid_text`."""
    words = value.strip()
    if required and not words:
        raise ClaimwikiError("invalid_text", f"The {what} is empty.", f"Give the {what}.")
    if len(words) > limit:
        message = f"The {what} has {len(words):,} characters; the limit is {limit:,}."
        raise ClaimwikiError("invalid_text", message, "Shorten it.")
    if unfit := _UNFIT.search(words):
        message = f"The {what} holds U+{ord(unfit[0]):04X}, which is not text."
        raise ClaimwikiError("invalid_text", message, "Remove it, and give the text as UTF-8.")
    return words
