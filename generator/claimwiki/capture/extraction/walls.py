"""Telling a page from what stands in for it: a not-found page, a captcha, a login or consent wall.

Sizes are in UTF-8 bytes, which weigh a Chinese character about as much as it says.
"""

import re
from dataclasses import dataclass, replace

from claimwiki.base.text import sentences
from claimwiki.capture.extraction.models import Extracted
from claimwiki.capture.extraction.wall_phrases import (
    EXPLAINING,
    LOGIN,
    NOT_FOUND,
    OUTAGE,
    WALLS,
    Wall,
)

LONGEST_WALL = 6000
SENTENCE = 30
"""Anything shorter is a label or a button."""
_TITLE_PARTS = re.compile(
    r"\s+[-–—·•:/]+\s+|\s*[|_｜»]\s*|(?<=[^\x00-\x7f])[-–—]+|[-–—]+(?=[^\x00-\x7f])"
)
_CODE = re.compile(r"^```$.*?^```$", re.MULTILINE | re.DOTALL)
_TEASER_END = re.compile(r"(?:剩余|还有) ?\d+ ?%.{0,6}(?:未读|内容)")


@dataclass(frozen=True)
class _Words:
    headlines: list[str]
    sentences: list[str]


def judged(page: Extracted, *, around: str = "", signs: frozenset[Wall] = frozenset()) -> Extracted:
    """The page with its honest status.

    `around` is the text that was not taken for content, and `signs` the walls that the markup
    hints at, as a password field does.
    """
    if len(page.text.encode()) <= LONGEST_WALL:
        own = _words(page.title, page.text)
        wall = next((wall for wall in WALLS if _stands(wall, own, wall in signs)), None)
        if wall is None and not any(map(_says_something, own.sentences)):
            # With no content to speak of, the message may be in a dialog or a form.
            whole = _words(page.title, f"{page.text}\n{around[:LONGEST_WALL]}")
            bare = len(page.text.encode()) < 4 * SENTENCE
            found = (w for w in WALLS if bare and (w in signs or _stands(w, whole, hinted=False)))
            wall = next(found, None)
        if wall:
            return Extracted(wall.status, wall.reason, page.title, transient=wall is OUTAGE)
    if not any(character.isalnum() for character in page.text):
        return Extracted("empty", "no text on the page", page.title)
    return replace(page, truncated=True) if _ends_at_paywall(page.text) else page


def _words(title: str, text: str) -> _Words:
    lines = _CODE.sub("", text).casefold().replace("’", "'").splitlines()
    lines = [line for line in lines if line]
    headings = [line.lstrip("# ") for line in lines if line.startswith("#")]
    title = title.casefold().replace("’", "'")
    prose = "\n".join(line.lstrip("- ") for line in lines if not line.startswith("#"))
    said = [prose[start:end] for start, end in sentences(prose)]
    return _Words([title, *_TITLE_PARTS.split(title), *headings[:2], *lines[:1]], said)


def _stands(wall: Wall, words: _Words, hinted: bool) -> bool:
    """The more a page says that it is a wall, the more else it may say and still be one."""
    headline = any(len(line) < 200 and wall.headline.fullmatch(line) for line in words.headlines)
    stating = [s for s in (*words.headlines, *words.sentences) if wall.statement.match(s[:400])]
    prose = [s for s in words.sentences if _is_sentence(s) and s not in stating]
    other = sum(len(s.encode()) for s in prose if EXPLAINING.search(s) or not wall.topic.search(s))
    total = sum(len(s.encode()) for s in prose)
    if stating and (headline or hinted):
        return other < (1500 if wall is NOT_FOUND else 500)
    if stating:
        return other < 60 and total < 1500
    if any(map(EXPLAINING.search, prose)):
        return False
    return headline and other < (300 if hinted or wall is NOT_FOUND else 60) and total < 1000


def _is_sentence(text: str) -> bool:
    return len(text.encode()) >= SENTENCE


def _says_something(text: str) -> bool:
    is_notice = text.startswith(("©", "copyright"))
    return not is_notice and (len(text.encode()) >= 2 * SENTENCE or text[-1] in ".。!！")


def _ends_at_paywall(text: str) -> bool:
    """Whether an article breaks off at a request to log in or pay."""
    last = _words("", text[-600:])
    said = (*last.headlines, *last.sentences)
    return any(LOGIN.statement.match(each) or _TEASER_END.search(each) for each in said)
