import pytest

from claimwiki.capture.extraction.documents import extract
from claimwiki.capture.extraction.models import Document
from support.pdfs import column, pdf


def framed(number, lines):
    return [("Harbour Board report", 72, 760, 9), *lines, (str(number), 300, 40, 9)]


REPORT = pdf(
    framed(
        1,
        [
            ("Tides at Ness", 72, 725, 18),
            *column(
                "The water at the quay rises for six hours, and the measure-",
                "ments of it are taken by a gauge that is kept in a well-",
                "lit hut on the pier.",
                "",
                "The hut is well-lit because the keeper reads the gauge at",
                "night as well, and the book that holds the readings goes",
            ),
        ],
    ),
    framed(2, column("back a hundred years.", "", "• Spring tides", "• Neap tides")),
    framed(
        3,
        [
            *column("The ranges follow."),
            ("Ness", 72, 660, 11),
            ("4 m", 200, 660, 11),
            ("Wick", 72, 646, 11),
            ("3 m", 200, 646, 11),
        ],
    ),
)


def test_paragraphs_are_rejoined_without_running_heads():
    read = extract(Document(REPORT))
    assert read.title == "Tides at Ness"
    assert read.text.split("\n\n") == [
        "# Tides at Ness",
        "The water at the quay rises for six hours, and the measurements of it are taken by a gauge"
        " that is kept in a well-lit hut on the pier.",
        "The hut is well-lit because the keeper reads the gauge at night as well, and the book that"
        " holds the readings goes back a hundred years.",
        "- Spring tides\n- Neap tides",
        "The ranges follow.",
        "| Ness | 4 m |\n| Wick | 3 m |",
    ]


def test_each_page_has_its_start_even_inside_a_paragraph():
    read = extract(Document(REPORT))
    assert [read.text[at : at + 6] for at in read.page_starts] == ["# Tide", "back a", "The ra"]


def test_a_paragraph_with_a_wider_leading_stays_whole():
    close = ["The water at the quay rises for six hours and falls for"] * 4 + ["as long."]
    wide = ["The keeper of the gauge writes each reading down in", "Ink, and the board signs it."]
    page = column(*close) + [(text, 72, 600 - 19 * row, 11) for row, text in enumerate(wide)]
    assert extract(Document(pdf(page))).text.split("\n\n") == [" ".join(close), " ".join(wide)]


def test_a_blank_page_keeps_its_number():
    read = extract(Document(pdf(column("Page 1 says ebb."), [], column("Page 3 says ebb."))))
    assert read.text == "Page 1 says ebb.\n\nPage 3 says ebb."
    assert read.page_starts == [0, 18, 18]


@pytest.mark.parametrize("kind", ["text/html", "text/plain", "image/png", ""])
def test_the_bytes_decide_that_it_is_a_pdf(kind):
    read = extract(Document(pdf(column("Low water is at noon."), title="Tide table"), kind))
    assert (read.title, read.text, read.page_starts) == ("Tide table", "Low water is at noon.", [0])


def test_a_page_that_is_called_a_pdf_or_speaks_of_one_is_a_page():
    html = b"<html><body><p>Such a file starts with %PDF-1.7 and a new line.</p></body></html>"
    assert extract(Document(html, "application/pdf")).text.startswith("Such a file")


@pytest.mark.parametrize(
    ("data", "status", "word"),
    [
        (pdf(None, None), "empty", "scan"),
        (pdf(column("Secret."), locked=True), "blocked", "locked"),
        (b"%PDF-1.4\nnothing follows", "failed", "damaged"),
    ],
    ids=["scanned", "locked", "damaged"],
)
def test_a_pdf_that_cannot_be_read_says_why(data, status, word):
    read = extract(Document(data))
    assert read.status == status and word in read.reason


def test_a_pdf_that_is_mostly_scans_is_marked_as_cut_off():
    assert extract(Document(pdf(column("Only the cover has text."), None, None))).truncated
    assert not extract(Document(pdf(column("Text."), column("More."), None))).truncated
