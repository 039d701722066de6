"""CSV as services write it and as spreadsheets save it again."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from claimwiki.base.errors import ClaimwikiError
from claimwiki.library import limits
from claimwiki.library.contents import numbered
from claimwiki.library.formats.dates import Sheet
from claimwiki.library.formats.reading import Reading

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30
URL_HEADERS = ("url", "link", "href", "uri", "address", "网址", "链接")
_HOLDS_URL = re.compile(r"\w://")

Row = dict[str, str]


class Table(NamedTuple):
    """`columns` are in lower case, with `_` for spaces. The column of addresses is `url`."""

    columns: list[str]
    separator: str
    body: str
    header_line: int

    def rows(self, reading: Reading) -> Iterator[tuple[str, Row]]:
        """Each row that holds something, with a name for it in messages."""
        width, reading.sheet = len(self.columns), Sheet.of(self.body)
        for line, cells in self._records(reading):
            cells = [cell.strip() for cell in cells]
            if not any(cells) or cells == ["```"]:
                continue
            row = dict(zip(self.columns, cells, strict=False))
            url = row.setdefault("url", "")
            if url.lower() in URL_HEADERS:  # Files pasted together repeat their header.
                continue
            if any(cells[width:]):
                reading.warn(line, "more cells than the header has; check its quotation marks.")
                row["overflow"] = self.separator.join(cells[width:])
            if not url or (" " in url and ":" not in url) or not re.search("[:.]", url):
                reading.warn(line, f"no URL in the row that starts '{cells[0][:40]}'; left out.")
                continue
            yield line, row

    def _records(self, reading: Reading) -> Iterator[tuple[str, list[str]]]:
        csv.field_size_limit(limits.BYTES)
        # A line after the last: if it lands in a cell, a quotation mark was never closed.
        source = io.StringIO(self.body + "\n\x00")
        records = csv.reader(source, delimiter=self.separator, skipinitialspace=True)
        read = 0
        for cells in records:
            line, read = f"line {self.header_line + read + 1}", records.line_num
            if cells == ["\x00"]:
                return
            if cells and cells[-1].endswith("\x00"):
                raise ClaimwikiError(
                    "invalid_file",
                    f"In {reading.name}, a quotation mark on {line} is never closed.",
                    "If the file is still being written, wait. Otherwise correct that line.",
                )
            yield line, cells


def find(text: str) -> Table | None:
    """The table whose header names a URL column. Titles may stand above the header."""
    start = 0
    for number in range(1, _HEADER_WITHIN + 1):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        line, start = text[start:end], end + 1
        if len(line) > 5_000 or _HOLDS_URL.search(line):
            continue
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            if separator == "|" and line.lstrip().startswith("|"):
                continue  # A Markdown table.
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [re.sub(r"[\s_-]+", "_", cell.strip().lower()) for cell in cells]
            address = next((name for name in URL_HEADERS if name in names), None)
            if address and len(names) > 1:
                names[names.index(address)] = "url"
                return Table(list(numbered(names)), separator, text[start:], number)
    return None
