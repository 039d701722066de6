"""How pages and queries become Whoosh terms: stemmed English, and Chinese by pairs."""

import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

# Whoosh 2.7.4 has string escapes that Python 3.12 warns of whenever it compiles a module.
warnings.filterwarnings("ignore", category=SyntaxWarning, module=".*whoosh")

from whoosh import analysis, qparser, query  # noqa: E402
from whoosh.lang.porter2 import stem  # noqa: E402
from whoosh.support.charset import accent_map  # noqa: E402

from claimwiki.base.text import CJK  # noqa: E402

FIELDS = ("title", "text", "claim", "quote", "source")
MAX_WORD = 64

_RUN = re.compile(rf"([{CJK}]+)|[^\W_{CJK}]+(?:\+\+|#(?!\w))?")
_CHINESE = re.compile(f"[{CJK}]{{3,}}")


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    folded = word.casefold().translate(accent_map)[:MAX_WORD]
    return str(stem(folded)) if folded.isascii() and folded.isalpha() else folded


def terms(text: str, *, asking: bool = False) -> Iterator[tuple[str, int, int, int]]:
    """Each term with its position, and its start and end in `text`.

    A Chinese character is indexed both alone and with the next one, so that words of any length
    are found without a dictionary. A query needs only the pairs.
    """
    position = 0
    runs = list(_RUN.finditer(text))
    for run in runs:
        start, end = run.span()
        if not run[1]:
            yield _stem(run[0]), position, start, end
            position += 1
            continue
        for at in range(start, end):
            is_last = at + 1 == end
            if not asking or (is_last and (at == start or run is not runs[-1])):
                yield text[at], position, at, at + 1
            if not is_last:
                yield text[at : at + 2], position, at, at + 2
            position += 1


class Words(analysis.Tokenizer):  # type: ignore[misc]
    def __call__(
        self, value: str, positions: bool = False, chars: bool = False, mode: str = "", **more: Any
    ) -> Iterator[Any]:
        token = analysis.Token(positions, chars, mode=mode, **more)
        token.stopped, token.boost = False, 1.0
        for token.text, token.pos, token.startchar, token.endchar in terms(
            value, asking=mode == "query"
        ):
            yield token


class Parser(qparser.QueryParser):  # type: ignore[misc]
    """Words, "phrases", field:word, OR, NOT and brackets. Other punctuation is spacing."""

    def __init__(self, schema: Any) -> None:
        plugins = [
            qparser.FieldsPlugin(expr=f"(?<![^ (])(?P<text>{'|'.join(FIELDS)}):"),
            qparser.PhrasePlugin(expr='["“](?P<text>[^"“”]*)["”](?P<slop>(?!))?'),
            qparser.OperatorsPlugin(AndNot=None, AndMaybe=None, Require=None),
            qparser.GroupPlugin(),
        ]
        super().__init__("text", schema, plugins=plugins)

    def parse(self, text: str, *args: Any, **options: Any) -> Any:
        try:
            return super().parse(text, *args, **options)
        except (IndexError, qparser.QueryParserError):
            # Whoosh trips over an operator with nothing to act on. In lower case it is a word.
            return super().parse(text.lower(), *args, **options)

    def term_query(self, fieldname: str, text: str, *args: Any, **options: Any) -> Any:
        """Unquoted Chinese may be several words: each character must be in a pair that matches."""
        if not _CHINESE.fullmatch(text):
            return super().term_query(fieldname, text, *args, **options)
        pairs = [query.Term(fieldname, text[at : at + 2]) for at in range(len(text) - 1)]
        middle = [query.Or(pairs[at : at + 2]) for at in range(1, len(pairs) - 2)]
        return query.And([pairs[0], *middle, pairs[-1]])
