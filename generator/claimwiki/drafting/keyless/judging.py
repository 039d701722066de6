"""What a sentence is worth on its own, and the faults that it can have in any language."""

import re
from dataclasses import dataclass
from enum import IntEnum


class Grade(IntEnum):
    LAST_RESORT = 0
    """No verb was found in it, or no subject."""
    LEANING = 1
    """A whole sentence that may lean on those before it."""
    SOUND = 2


@dataclass(frozen=True)
class Verdict:
    merit: float
    """About 0 for an ordinary sentence."""
    grade: Grade
    defines: bool = False


_CODE = re.compile(
    r"[{}|\\`¶§©®™►»«→←↑•·\ufffd\t]|://|www\.|\w@\w|[=!<>:]=|=>|->|::|&&|\*\*|</?\w+>|&\w+;|>>>"
    r"|\$[({A-Za-z]|\s[=<>#*]\s|\.\.|…|\(\s*[,;]?\s+\)|\s\(\)|\s[,;.](?:\s|$)|[\"“]\s*[\"”]"
)
_SYMBOL = re.compile(r"[][()<>=/*#_+~^@\"“”（）]")
_PAIRS = tuple(zip("([“（「《【", ")]”）」》】", strict=True))


def is_broken(text: str) -> bool:
    """Whether the text holds code or markup, has lost a piece, or was cut inside brackets."""
    return (
        _CODE.search(text) is not None
        or text.count('"') % 2 == 1
        or any(text.count(left) != text.count(right) for left, right in _PAIRS)
    )


def clutter(text: str) -> float:
    """What brackets, quotation marks and symbols cost the reader. A few are free."""
    return max(0, len(_SYMBOL.findall(text.replace("()", ""))) - 2) * 0.15


def length_merit(words: int) -> float:
    """Short sentences say little, and long ones say several things."""
    return -0.12 * max(0, 11 - words) - 0.05 * max(0, words - 30)
