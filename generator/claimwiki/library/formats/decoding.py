"""From bytes to text, and from text to JSON, with nothing left that SQLite cannot store."""

import codecs
import json
import re
from contextlib import suppress

from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.files import wide_encoding
from claimwiki.library.formats.reading import Reading

_DECLARED = re.compile(rb"""<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)=["']?([\w-]+)""", re.I)
_DECLARABLE = re.compile(r"big5|shift.jis|euc-(jp|kr)|koi8-r|windows-125[013-8]|iso-8859-[2-9]")
_GUESSABLE = ["gb18030", "big5", "cp932", "euc_kr", "cp1251", "cp1252"]
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_SAMPLE = 1_000_000
_WRAPPING = re.compile(r"(?:\s*+(?://|#|```)[^\n]*+\n|\s*+/\*[^*]*+\*/)++")
_SUSPECT_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(u0000|ud[89a-f][0-9a-f]{2}))", re.IGNORECASE)


def decode(data: bytes, reading: Reading) -> str:
    """Text with `\\n` line ends. A doubtful encoding is a warning."""
    text = _decode(data, reading).lstrip("\ufeff").rstrip("\x00\x1a")
    if "\r" in text:
        # linkding ends its lines with LF then CR, and a careless CSV writer with CR CR LF.
        text = re.sub(r"\r\r?\n|\n\r(?![\r\n])|\r", "\n", text)
    return text.replace("\x00", "\ufffd")


def _decode(data: bytes, reading: Reading) -> str:
    encoding = wide_encoding(data) or "utf-8"
    with suppress(UnicodeDecodeError):
        return data.decode(encoding)
    if encoding == "utf-8" and not _mostly_utf8(data[:_SAMPLE]):
        encoding, sure = _legacy_encoding(data[:_SAMPLE])
        if not sure:
            reading.warn("", f"not UTF-8; read as {encoding}. If titles look wrong, save as UTF-8.")
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    reading.warn("", f"some bytes are not valid {encoding}, and were replaced with \ufffd.")
    return data.decode(encoding, errors="replace")


def _mostly_utf8(sample: bytes) -> bool:
    text = sample.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    return sample.startswith(codecs.BOM_UTF8) or text.count("\ufffd") * 4 < beyond_ascii


def _legacy_encoding(sample: bytes) -> tuple[str, bool]:
    """The encoding, and whether that is more than a guess."""
    declared = _DECLARED.search(sample[:2000])
    if declared and _DECLARABLE.fullmatch(name := declared[1].decode().lower()):
        with suppress(LookupError):
            return codecs.lookup(name).name, True
    # Western accents stand alone between ASCII letters; everyday Chinese takes two high bytes.
    runs = _HIGH_RUN.findall(sample)
    high = sum(map(len, runs))
    if sum(len(run) == 1 for run in runs) * 2 > high:
        return "cp1252", False
    everyday = sample.decode("gb18030", errors="ignore").encode("gb2312", errors="ignore")
    if sum(map(len, _HIGH_RUN.findall(everyday))) >= 0.85 * high:
        return "gb18030", True
    from charset_normalizer import from_bytes

    guess = from_bytes(sample, cp_isolation=_GUESSABLE, preemptive_behaviour=False).best()
    return (guess.encoding if guess else "cp1252"), False


def unwrapped(text: str) -> str:
    """Without the comment lines or the code fence around pasted JSON. Lines keep their numbers."""
    wrapping = _WRAPPING.match(text)
    if not wrapping:
        return text
    inside = text[wrapping.end() :].rstrip().removesuffix("```")
    return "\n" * wrapping[0].count("\n") + inside


def load_json(text: str, name: str) -> object:
    """Raises `invalid_json`. A NUL or half a surrogate pair becomes U+FFFD."""
    text = unwrapped(text)
    if _SUSPECT_ESCAPE.search(text):
        text = _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], text)
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        before, at = text[: error.pos].rstrip()[-1:], text[error.pos : error.pos + 1]
        fault = error.msg.removesuffix(" at")
        if before == "," and at in ("]", "}"):
            fault = f"A comma stands before the closing {at}"
        problem = f"{fault} at line {error.lineno}, column {error.colno}"
    except ValueError:
        problem = "a number has thousands of digits"
    raise ClaimwikiError(
        "invalid_json",
        f"{name} is not valid JSON: {problem}.",
        "If it is still being written, wait. Otherwise correct it, or export it again.",
    )
