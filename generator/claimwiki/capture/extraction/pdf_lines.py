"""A PDF's lines of text, with their places and type sizes."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from claimwiki.capture.extraction.layout import UNSPACED

_LINE = re.compile("[^\r\n\x02\ufffe]*[\x02\ufffe]|[^\r\n]+")
"""PDFium joins a hyphenated line to the next, and leaves one of two marks for the hyphen."""
_LOOKALIKES = re.compile("[\ufb00-\ufb06\u2e80-\u2fdf]")
"""Ligatures, and the radicals that some fonts give for Chinese characters."""
_SPACED_OUT = re.compile(f"[{UNSPACED}](?: [{UNSPACED}]){{3,}}")
"""PDFium takes the gaps of a justified Chinese line for spaces."""
_FIXED_FONT = re.compile(
    rb"mono|courier|consol|menlo|cmtt|sftt|typewriter|NimbusMon", re.IGNORECASE
)
_BOLD_FONT = re.compile(rb"bold|black|cmbx|sfbx|-medi", re.IGNORECASE)


@dataclass(slots=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    baseline: float
    """Points from the foot of the page."""
    size: float
    is_fixed: bool
    is_bold: bool
    cells: list[str]
    """The parts between wide gaps, as in a table's row."""
    columns: set[int]
    """Where each of those parts but the first begins, to the point."""


def read_lines(page: Any, number: int) -> list[Line]:
    textpage = page.get_textpage()
    try:
        return list(_lines(textpage, number))
    finally:
        textpage.close()


def _lines(textpage: Any, number: int) -> Iterator[Line]:
    whole = textpage.get_text_range(errors="replace")
    units = end = 0  # PDFium counts UTF-16 units.
    for found in _LINE.finditer(whole):
        if not (text := found[0].strip()):
            continue
        start = found.start() + found[0].index(text[0])
        first = units + _units(whole[end:start])
        units, end = first + _units(text), start + len(text)
        places = (first, (first + units) // 2 - (text[len(text) // 2] == " "), units - 1)
        samples = [pdfium.FPDFText_GetCharIndexFromTextIndex(textpage, at) for at in places]
        samples = [at for at in samples if at >= 0] or [0]
        fonts = [font for at in samples if (font := _font(textpage, at))] or [b""]
        size, middle = sorted((_size(textpage, at), at) for at in samples)[len(samples) // 2]
        left, right = _origin(textpage, samples[0])[0], _right(textpage, samples[-1])
        is_loose = right - left > 0.23 * size * (len(text) + len(text.encode()))
        gaps = _gaps(textpage, text, first, size) if is_loose else {}
        yield Line(
            _letters(text),
            number,
            left=left,
            right=right,
            cells=[_letters(text[a:b].strip()) for a, b in pairwise([0, *gaps, len(text)])],
            columns={round(x) for x in gaps.values()},
            baseline=_origin(textpage, middle)[1],
            size=size,
            is_fixed=all(map(_FIXED_FONT.search, fonts)),
            is_bold=all(map(_BOLD_FONT.search, fonts)),
        )


def _gaps(textpage: Any, text: str, first: int, size: float) -> dict[int, float]:
    """The spaces that are wider than a letter is tall, and where the text after each begins."""
    gaps = {}
    for space in re.finditer(r"(?<=\S) (?=\S)", text[:400]):
        at = pdfium.FPDFText_GetCharIndexFromTextIndex(
            textpage, first + _units(text[: space.start()])
        )
        if at > 0 and (x := _origin(textpage, at + 1)[0]) - _right(textpage, at - 1) > 1.05 * size:
            gaps[space.start()] = x
    return gaps


def _letters(text: str) -> str:
    text = _LOOKALIKES.sub(lambda odd: unicodedata.normalize("NFKC", odd[0]), text)
    text = _SPACED_OUT.sub(lambda run: run[0].replace(" ", ""), text)
    return text.replace("\x02", "-").replace("\ufffe", "-")


def _right(textpage: Any, at: int) -> float:
    box = pdfium.FS_RECTF()
    pdfium.FPDFText_GetLooseCharBox(textpage, at, box)
    return float(box.right)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def _font(textpage: Any, at: int) -> bytes:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(textpage, at, name, len(name), None)
    return name.value


def _size(textpage: Any, at: int) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(textpage, at, matrix)
    size: float = pdfium.FPDFText_GetFontSize(textpage, at) * math.hypot(matrix.c, matrix.d)
    return round(abs(size), 1) or 1


def _origin(textpage: Any, at: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(textpage, at, x, y)
    return x.value, y.value
