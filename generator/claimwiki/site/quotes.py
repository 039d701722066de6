"""The addresses of sources, and links that lead to a quote on the live page."""

import re
from urllib.parse import quote

from claimwiki.record.models import Evidence

_HOST = re.compile(r"https?://(?:[^/\\?#]*@)?(?:www\.)?(\[[^\]]*\]|[^/\\?#:]*)", re.IGNORECASE)
_WHOLE = 300
_END = 40
# Source text marks headings, list items, table cells and code. The live page has no such marks.
_BLOCK_EDGE = re.compile(r"\n|(?:^|(?<=\n))(?:#{1,6} |- |\d+\. |```\S*|\| )| \|(?: |$)", re.M)
# A browser matches whole words only, and Chinese has no spaces to cut at.
_BREAK = r"[\s，。；：、]"
_FIRST_WORDS = re.compile(rf".{{{_END},}}?(?={_BREAK})")


def quote_link(url: str, evidence: Evidence) -> str:
    """`url` with a text fragment, or with the page number for a PDF."""
    url = url.strip()
    if evidence.pdf_page:
        return url if "#" in url else f"{url}#page={evidence.pdf_page}"
    blocks = [" ".join(b.split()) for b in _BLOCK_EDGE.split(evidence.quote) if b.strip()]
    if not blocks or ":~:" in url:
        return url
    terms = blocks
    if len(blocks) > 1 or len(blocks[0]) > _WHOLE:
        terms = [_first_words(blocks[0]), _first_words(blocks[-1][::-1])[::-1]]
        if len(blocks) == 1 and sum(map(len, terms)) >= len(blocks[0]):
            terms = blocks
    directive = ",".join(quote(term, safe="").replace("-", "%2D") for term in terms)
    return f"{url}{'' if '#' in url else '#'}:~:text={directive}"


def host(url: str) -> str:
    """The site that a web address names, as a reader would say it."""
    found = _HOST.match(url)
    return found[1].lower() if found else ""


def _first_words(text: str) -> str:
    found = _FIRST_WORDS.match(text)
    return found[0].strip() if found else text
