"""Telling what a document is, and reading it."""

from claimwiki.capture.extraction.models import Document, Extracted


def extract(document: Document) -> Extracted:
    if b"%PDF-" in document.data[:1024]:
        import pypdfium2

        text, starts = "", []
        for page in pypdfium2.PdfDocument(document.data):
            text += "\n\n" if text else ""
            starts.append(len(text))
            text += " ".join(page.get_textpage().get_text_range().split())
        return Extracted(text=text, page_starts=starts)
    import trafilatura

    tree = trafilatura.load_html(document.data)
    title = "" if tree is None else tree.findtext(".//title") or ""
    found = trafilatura.extract(document.data, include_comments=False)
    if not found:
        return Extracted("empty", "no text on the page")
    return Extracted(title=title, text=found.replace("\n", "\n\n"))
