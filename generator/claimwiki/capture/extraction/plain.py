"""Reading Markdown and plain text."""

import re
import textwrap
from collections.abc import Iterator

from claimwiki.capture.extraction import layout, walls
from claimwiki.capture.extraction.layout import Block
from claimwiki.capture.extraction.models import Extracted

WIDEST_WRAP = 110
_FRONT_MATTER = re.compile(r"---\r?\n(\w[\w-]*:.{0,5000}?)\n---[ \t]*\r?\n", re.DOTALL)
_TITLE_FIELD = re.compile(r"""^title:[ \t]*["']?(.*?)["']?\r?$""", re.MULTILINE)
_ITEM = re.compile(r"\s*(?:[-*•+]|(\d{1,3})[.)])\s+(?=\S)")
_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_UNDERLINE = re.compile(r"\s*([=~*-])\1{2,}\s*")
_COLUMNS = re.compile(r"\S(?: {3,}|\t)\S|[{};]$")


def read_markdown(text: str, title: str) -> Extracted:
    from markdown_it import MarkdownIt

    from claimwiki.capture.extraction import blocks, markup

    if front := _FRONT_MATTER.match(text):
        title = field[1] if (field := _TITLE_FIELD.search(front[1])) else title
        text = text[front.end() :]
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    root, _ = markup.parse(f"<body>{page}")
    markup.simplify(root)
    return _document([p.block for p in blocks.cut(root) if not p.area.hidden], layout.line(title))


def read_plain(text: str) -> Extracted:
    lines = [line.rstrip() for line in text.splitlines()]
    widths = sorted(_width(line) for line in lines if line)
    wrap = widths[len(widths) * 19 // 20] if widths else 0
    groups = (group.strip("\n") for group in "\n".join(lines).split("\n\n"))
    found = [block for group in groups if group for block in _blocks(group.split("\n"), wrap)]
    return _document([block for block in found if block.text], "")


def read_data(text: str) -> Extracted:
    """JSON, XML or source code, as one block of code."""
    return _document([Block("code", layout.code(text))], "")


def _document(found: list[Block], title: str) -> Extracted:
    if found and not title:
        first = next((block for block in found[:3] if block.kind == "heading"), found[0])
        is_label = first.kind == "paragraph" and len(first.text) <= 100 and len(found) > 1
        title = first.text if first.kind == "heading" or is_label else ""
    return walls.judged(Extracted(title=title, text=layout.compose(found)))


def _blocks(lines: list[str], wrap: int) -> Iterator[Block]:
    if len(lines) > 1 and (rule := _UNDERLINE.fullmatch(lines[1])):
        yield Block("heading", layout.line(lines[0]), 1 if rule[1] == "=" else 2)
        lines = lines[2:]
    elif heading := _HEADING.fullmatch(lines[0]):
        yield Block("heading", layout.line(heading[2]), len(heading[1]))
        lines = lines[1:]
    if len(lines) > 1 and 2 * sum(bool(_COLUMNS.search(line)) for line in lines) > len(lines):
        yield Block("code", layout.code(textwrap.dedent("\n".join(lines))))
        return
    for text in _unwrapped([line for line in lines if not _UNDERLINE.fullmatch(line)], wrap):
        if item := _ITEM.match(text):
            marker = f"{item[1]}." if item[1] else "-"
            yield Block("item", layout.line(text[item.end() :]), marker=marker)
        else:
            yield Block("paragraph", layout.line(text))


def _unwrapped(lines: list[str], wrap: int) -> list[str]:
    """A line runs on if it stops mid-sentence, or where the next word would not have fitted."""
    joined: list[list[str]] = []
    for line in lines:
        if joined and not _ITEM.match(line):
            last, word = joined[-1][-1], line.split()[0]
            is_full = 40 <= wrap <= WIDEST_WRAP and _width(last) + min(len(word), 20) >= 0.85 * wrap
            if is_full or (word[0].islower() and last[-1] not in ".!?:"):
                joined[-1].append(line)
                continue
        joined.append([line])
    return ["\n".join(each) for each in joined]


def _width(line: str) -> int:
    """Columns on a terminal, where a Chinese character takes two."""
    return (len(line) + len(line.encode())) // 2
