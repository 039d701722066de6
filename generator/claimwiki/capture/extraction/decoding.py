"""Finding a page's encoding, when its header, its `<meta>` and its bytes may all disagree."""

import codecs
import re

_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LABEL = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?\s*([\w.:-]{1,30})""", re.IGNORECASE)
_DECLARATION = re.compile(rb"<!--.{0,2000}?-->|(<(?:meta|\?xml)\s[^>]{0,500})", re.I | re.S)
_AS_BROWSERS_READ = {
    "cp1252": "ascii iso8859-1",
    "gb18030": "gb2312 gbk x-gbk",
    "cp950": "big5 x-x-big5 cn-big5",
    "cp932": "shift_jis x-sjis windows-31j",
    "cp949": "euc_kr windows-949",
    "cp1254": "iso8859-9",
    "cp874": "tis-620 iso8859-11 windows-874",
    "iso8859-8": "iso-8859-8-i",
}
"""Pages use the whole of a larger encoding under the name of a smaller one."""
_WIDER = {name: wide for wide, names in _AS_BROWSERS_READ.items() for name in names.split()}
_WEB_ENCODING = re.compile(r"cp(125\d|866|874|932|949|950)|iso8859-|koi8|euc_|gb|big5|mac-|iso2022")
_EAST_ASIAN = {
    "gb18030": ("gb2312", b"\xa1\xa1", b"\xa3\xfe", b"\xb0\xa1", b"\xd7\xf9"),
    "cp950": ("big5", b"\xa1\x40", b"\xa2\xfe", b"\xa4\x40", b"\xc6\x7e"),
    "big5hkscs": ("big5", b"\xa1\x40", b"\xa2\xfe", b"\xa4\x40", b"\xc6\x7e"),
    "cp932": ("shift_jis", b"\x81\x40", b"\x83\x96", b"\x88\x9f", b"\x98\x72"),
    "euc_jp": ("euc_jp", b"\xa1\xa1", b"\xa5\xf6", b"\xb0\xa1", b"\xcf\xd3"),
    "cp949": ("euc_kr", b"\xa1\xa1", b"\xa3\xfe", b"\xb0\xa1", b"\xc8\xfe"),
}
"""Where each national standard puts its punctuation and kana, then its everyday characters."""
_FOREIGN_RUN = re.compile(r"[^\x00-\x7f]+")
_SAMPLE = 4000


def decode(data: bytes, content_type: str = "", *, markup: bool = True) -> str:
    """The text. A declared encoding is believed only where the bytes make sense in it."""
    for bom, name in _BOMS:
        if data.startswith(bom):
            return data.decode(name, "replace")
    declared = _declared(data[:65536] if markup else b"", content_type)
    if "iso2022_jp" in declared and data.isascii():
        return data.decode("iso2022_jp", "replace")
    if data[1:8:2] == bytes(4) and all(data[:8:2]):
        return data.decode("utf-16-le", "replace")
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    # Other encodings seldom make valid UTF-8 by chance, so a few bad bytes among good are damage.
    if not damaged or _foreign_count(text) > 4 * damaged:
        return text
    return data.decode(_best(data, declared), "replace")


def _declared(head: bytes, content_type: str) -> list[str]:
    places = [content_type.encode(errors="replace"), *_DECLARATION.findall(head)]
    labels = (found[1].decode().lower() for place in places if (found := _LABEL.search(place)))
    return list(dict.fromkeys(filter(None, map(_codec, labels))))


def _codec(label: str) -> str | None:
    try:
        name = _WIDER.get(label) or codecs.lookup(label).name
    except LookupError:
        return None
    name = _WIDER.get(name, name)
    return name if _WEB_ENCODING.match(name) else None


def _best(data: bytes, declared: list[str]) -> str:
    # Servers say Latin-1 when nobody told them anything, so any other label is worth more.
    labelled = sorted(declared, key="cp1252".__eq__)
    sense = {
        name: _sense(data, name) for name in dict.fromkeys([*labelled, *_EAST_ASIAN, "cp1252"])
    }
    best = max(sense, key=lambda name: sense[name] + (0.15 if name in labelled else 0))
    if sense[best] >= 0.7:
        return best
    from charset_normalizer import from_bytes

    guess = from_bytes(data).best()
    usable = [name for name in labelled if sense[name] > 0.3]
    return next(iter(usable), None) or (guess and _codec(guess.encoding)) or best


def _sense(data: bytes, name: str) -> float:
    """The share of the non-ASCII characters that look like writing when read as `name`."""
    runs = _FOREIGN_RUN.findall(data.decode(name, "replace"))[:_SAMPLE]
    if name in _EAST_ASIAN:
        # An accented letter and its neighbour can pass for one Chinese character, but a lone one.
        good = sum(
            _is_everyday(each, name) * min(1, len(run) / 2) for run in runs for each in run[:200]
        )
    elif "é".encode(name, "ignore") and not "яαאا".encode(name, "ignore"):
        # A Latin script has its accented letters among plain ones.
        good = sum(len(run) for run in runs if len(run.strip()) <= 3 and _is_sound(run))
    else:
        good = 0.85 * sum(len(run[:200]) for run in runs if _is_sound(run) and _is_cased(run))
    return good / (sum(len(run[:200]) for run in runs) or 1)


def _is_everyday(character: str, name: str) -> bool:
    standard, *edges = _EAST_ASIAN[name]
    code = character.encode(standard, "ignore")
    return len(code) == 2 and (edges[0] <= code <= edges[1] or edges[2] <= code <= edges[3])


def _is_sound(run: str) -> bool:
    return not any(each == "\ufffd" or "\x80" <= each <= "\x9f" for each in run)


def _is_cased(word: str) -> bool:
    return word.isupper() or word[1:] == word[1:].lower()


def _foreign_count(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
