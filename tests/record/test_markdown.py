from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from claimwiki.record import markdown, reader
from claimwiki.record.models import Mark, Paragraph, Section, Span
from support import records

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>#|!&~-+=.:1 a炉", "&amp;", "<script>", "[^1]", "http://x.example", "\n"]
MARKUP = st.lists(st.sampled_from(PIECES), min_size=1).map("".join)


def kinds(text):
    tokens = PARSER.parse(text)
    return {each.type for token in tokens for each in (token, *(token.children or ()))}


@given(MARKUP)
@example("1. item")
@example("1) item")
@example("---")
def test_escaped_text_reads_back_as_itself(text):
    tokens = PARSER.parse(markdown.escape(text))
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    assert {child.type for child in inline} <= {"text"}
    assert "".join(child.content for child in inline) == " ".join(text.split())


@given(
    MARKUP, st.sampled_from(["code", "strong", "emphasis"]), st.integers(0, 9), st.integers(0, 9)
)
def test_no_text_or_style_of_a_revision_becomes_html_or_an_image(text, style, start, length):
    text += "<img src=x> ![a](b)"
    made = records.revision(sentences=[text], title=text, change_note=text)
    marks = [Mark(style=style, start=at, end=at + length) for at in (start, start + length)]
    span = Span(text=text, claims=[made.claims[0].id], marks=marks)
    blocks = [Paragraph(spans=[span, span]), Paragraph(type="code", spans=[span])]
    source = made.sources[0].model_copy(update={"title": text, "url": f"https://x.example/{text}"})
    changes = {"sections": [Section(heading=text, blocks=blocks)], "sources": [source]}
    found = kinds(markdown.render(made.model_copy(update=changes)))
    assert not found & {"html_inline", "html_block", "image"}


def test_a_page_shows_its_prose_quotes_and_what_stands_against_it(tmp_path):
    wiki = records.new_wiki(tmp_path)
    records.varied(wiki)
    text = markdown.render(reader.current(wiki, "kettles"))
    assert "The **small** kettle costs $10.[^1] Prices vary. *(uncited)*" in text
    assert "| Shop |\n| --- |\n| The small kettle costs $12.[^3] |" in text
    assert "- Open: “The small kettle costs $10.”[^1] against" in text
    assert "- `kettles` links to `stoves`" in text
    assert "(contradicts): “Mine was $15.”" in text
    assert "[^2]: It boils a litre of water in four minutes.\n\n    > It boils" in text


def test_only_a_web_address_is_a_link():
    made = records.revision(sentences=["One."])
    source = made.sources[0].model_copy(update={"url": "javascript:alert(1)"})
    assert "](" not in markdown.render(made.model_copy(update={"sources": [source]}))
