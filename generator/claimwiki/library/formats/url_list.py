"""Plain lists: one URL on a line, as `URL`, `URL | Title`, `URL # note` or `Title: URL`."""

import re

from claimwiki.library.contents import TOP, Entry
from claimwiki.library.formats import bare_urls
from claimwiki.library.formats.reading import Reading

FORMAT = "url-list"

_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]{0,30}://|(?:mailto|about|place|magnet|data|tel|urn|view-source):)\S+"
    r"|(?:javascript:)\S.*",
    re.IGNORECASE,
)
_HOST_ONLY = re.compile(r"www\.[\w-]+\.[\w.-]+(?:[/?]\S*)?(?!\S)", re.IGNORECASE)
_COMMENT = re.compile(r"(?<!\S)#")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,6}[.)、])\s+")
_PADDING = " \t\u00a0\u3000|-–—:：,，;；。\"'<>“”"


def matches(text: str) -> bool:
    """A list has a URL on some line, or holds nothing but comments."""
    lines = [line for line in map(str.strip, text.split("\n", 1000)) if line[:1] not in ("", "#")]
    if not lines or any(_ADDRESS.match(line) or _HOST_ONLY.match(line) for line in lines):
        return True
    return any(bare_urls.find(text))


def read(text: str, reading: Reading) -> None:
    reading.begin()
    for number, whole in enumerate(text.split("\n"), 1):
        line, *comment = _COMMENT.split(whole.strip().strip("\ufeff\u200b"), 1)
        if not (line := line.strip()):
            continue
        found = _links(line[bullet.end() :] if (bullet := _BULLET.match(line)) else line)
        for url, title in found:
            reading.add(Entry(TOP, url, title, note="".join(comment).strip()))
        if not found:
            reading.warn(f"line {number}", f"no URL in '{line[:40]}'; left out.")


def _links(line: str) -> list[tuple[str, str]]:
    """Each URL on a line, with its title."""
    if address := _ADDRESS.match(line) or _HOST_ONLY.match(line):
        url, rest = address[0], line[address.end() :].strip()
        # A URL that starts its line is taken whole: only a list's own separators are dropped.
        url = url if url.lower().startswith("javascript:") else url.rstrip(",;，；。")
        first = ("https://" + url if address.re is _HOST_ONLY else url), rest.lstrip(_PADDING)
        others = rest.replace(",", " ").split()
        if others and all(map(_ADDRESS.fullmatch, others)):
            return [(first[0], ""), *((other, "") for other in rest.replace(", ", " ").split())]
        return [first]
    spans = list(bare_urls.find(line))
    starts = [0, *(end for _, end in spans)]
    return [
        (line[start:end], line[before:start].strip(_PADDING + "(（"))
        for before, (start, end) in zip(starts, spans, strict=False)
    ]
