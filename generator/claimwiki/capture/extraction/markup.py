"""Parsing HTML, and taking out what a reader never sees as text."""

import re
from typing import Any, TypeAlias

from lxml import etree, html

Element: TypeAlias = Any
"""An lxml element. lxml ships no types."""

BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "caption",
        "center",
        "dd",
        "details",
        "dialog",
        "dir",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hgroup",
        "hr",
        "html",
        "legend",
        "li",
        "listing",
        "main",
        "menu",
        "nav",
        "noscript",
        "ol",
        "p",
        "pre",
        "search",
        "section",
        "summary",
        "table",
        "tbody",
        "td",
        "tfoot",
        "th",
        "thead",
        "tr",
        "ul",
        "xmp",
    ]
)
_NOT_TEXT = [
    "applet",
    "audio",
    "canvas",
    "datalist",
    "embed",
    "head",
    "iframe",
    "img",
    "input",
    "link",
    "map",
    "meta",
    "noembed",
    "noframes",
    "object",
    "rp",
    "rt",
    "script",
    "select",
    "style",
    "svg",
    "textarea",
    "title",
    "video",
]
_STRUCK_OUT = ("del", "s", "strike")
_STYLING = [
    "abbr",
    "acronym",
    "b",
    "bdi",
    "big",
    "cite",
    "code",
    "dfn",
    "em",
    "font",
    "i",
    "ins",
    "kbd",
    "mark",
    "nobr",
    "q",
    "ruby",
    "samp",
    "small",
    "span",
    "strong",
    "sub",
    "sup",
    "tt",
    "u",
    "var",
    "wbr",
]
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_OFF_SCREEN = re.compile(r"sr-only|visually-?hidden|screen-?reader|editsection|linenos?\b")
_PERMALINKS = frozenset({"¶", "§", "#", "🔗", "↩", "↩︎", "↑", "^", "[source]", "[edit]", "[编辑]"})
_NOTE_MARK = re.compile(r"\s*(\[?\w{0,5} ?\d{1,3}\]?|\[\w\]|[*†‡]+)\s*")
_RAISED = str.maketrans("0123456789+-−()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿ")
_MAYBE_HIDDEN = etree.XPath("(//@hidden | //@style)/..")


def parse(text: str) -> tuple[Element, bool]:
    """The page's root, and whether the parser read all of it."""
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    # lxml.html picks each element's class in Python, which takes a quarter of all our time.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    # Browsers read on after a stray </html>; libxml2 does not.
    root = etree.fromstring(_EARLY_END.sub("", text).encode(errors="replace"), parser)
    if root is None:
        return html.Element("html"), True
    return root, not parser.error_log.filter_from_fatals()


def is_hidden(element: Element) -> bool:
    if element.get("hidden") not in (None, "until-found"):
        return True
    style = element.get("style")
    return bool(style and _HIDING_STYLE.search(style))


def simplify(root: Element) -> None:
    """Leave only blocks, links and line breaks, with each sentence's words as they are shown."""
    _rescue_from_head(root)
    for formula in root.iter("math"):
        _replace(formula, formula.get("alttext") or formula.findtext(".//annotation"))
    etree.strip_elements(root, *_NOT_TEXT, "annotation", *_STRUCK_OUT, with_tail=False)
    for element in [found for found in _unseen(root) if found.getparent() is not None]:
        element.drop_tree()
    for quotation in root.iter("q"):
        _replace(quotation, f"“{quotation.text_content()}”")
    for raised in root.iter("sup"):
        _replace(raised, _superscript(raised))
    etree.strip_tags(root, *_STYLING)


def _rescue_from_head(root: Element) -> None:
    """libxml2 leaves `<main>` and other newer elements in a head that was not closed."""
    head = root.find("head")
    for element in reversed(head if head is not None else ()):
        if element.tag not in (*_NOT_TEXT, "base", "noscript", "template"):
            head.addnext(element)


def _unseen(root: Element) -> list[Element]:
    found = [each for each in _MAYBE_HIDDEN(root) if is_hidden(each) and _is_inline(each)]
    found += (each for each in root.iter("button", "label") if _is_control(each))
    found += (each for each in root.iter("template") if each.get("shadowrootmode") is None)
    found += (link for link in root.iter("a") if _is_mark(link))
    names = root.xpath("//span/@class | //td/@class")
    off_screen = {name for name in set(names) if _OFF_SCREEN.search(name)}
    found += (name.getparent() for name in names if name in off_screen)
    return found


def _is_inline(element: Element) -> bool:
    return element.tag not in BLOCKS and next(element.iter(*BLOCKS), None) is None


def _is_control(element: Element) -> bool:
    """A button that is neither the question of a folded answer nor a word of a sentence."""
    parent = element.getparent()
    if parent is None or parent.tag in ("p", "dt", "summary", "h1", "h2", "h3", "h4", "h5", "h6"):
        return False
    return element.get("aria-expanded") is None and _is_inline(element)


def _is_mark(link: Element) -> bool:
    """A link that is a heading's permalink, or the number of a footnote."""
    text = link.text_content() if len(link) else link.text or ""
    if len(text) > 14:
        return False
    if text.strip() in _PERMALINKS:
        return "#" in link.get("href", "") or len(text.strip()) > 2
    if "#" not in link.get("href", "") or not _NOTE_MARK.fullmatch(text):
        return False
    raised = link.getparent().tag == "sup" or link.find("sup") is not None
    return raised or link.get("role") == "doc-noteref" or "footnote-ref" in link.get("class", "")


def _superscript(element: Element) -> str:
    """Keep a power from reading as part of its base: 10³ is not 103."""
    text: str = element.text_content()
    if text.strip() in ("", "[]", ",", "[,]"):  # All that is left of a footnote's number.
        return ""
    raised = text.translate(_RAISED)
    return raised if set(text.strip()).isdisjoint(raised.strip()) else text


def _replace(element: Element, text: str | None) -> None:
    if text is not None:
        element[:] = []
        element.text = text
