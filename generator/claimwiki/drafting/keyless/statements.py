"""What a sentence states, in a form in which two sentences can be compared."""

import re
from dataclasses import dataclass
from functools import lru_cache

from claimwiki.base.text import CJK
from claimwiki.drafting.keyless import verbs
from claimwiki.drafting.keyless.words import CHINESE_RUN, FUNCTION_WORDS, stem, word_set

_MONTHS = (
    "January|February|March|April|May|June|July|August|September|October|November|December"
    r"|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_SMALL_NUMBERS = {
    word: str(value)
    for value, word in enumerate(
        [
            "two",
            "three",
            "four",
            "five",
            "six",
            "seven",
            "eight",
            "nine",
            "ten",
            "eleven",
            "twelve",
        ],
        start=2,
    )
}
_CHINESE_DIGITS = dict(zip("一二两三四五六七八九", (1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_CHINESE_UNIT = (
    "小时|分钟|毫秒|公里|千米|厘米|毫米|平方米|公斤|千克|毫升|美元|欧元|摄氏度|个月|字节"
    "|[元米克升瓦秒天周年岁度人次倍吨页层位名座条台种个]"
)
_TOKEN = re.compile(
    rf"""(?P<date>\d{{4}}-\d\d-\d\d
        |\d{{4}}\ ?年(?:\ ?\d{{1,2}}\ ?月(?:\ ?\d{{1,2}}\ ?日)?)?
        |\d{{1,2}}\ ?月(?:\ ?\d{{1,2}}\ ?日)?
        |(?:{_DAY}\ )?(?:{_MONTHS})(?:\ {_DAY}\b)?,?\ \d{{4}}|{_DAY}\ (?:{_MONTHS})
        |(?:{_MONTHS})\ {_DAY}\b|(?:(?<=\b[Ii]n\ )|(?<=\b[Ss]ince\ ))(?:1\d|20)\d\d\b(?!\ ?%))
    |(?P<currency>[$€£¥])?(?P<number>(?:(?<!\w)[-−])?\d+(?:,\d{{3}})*(?:\.\d+)*
        |(?:{"|".join(_SMALL_NUMBERS)})\b
        |[二两三四五六七八九十][一二三四五六七八九十]*(?={_CHINESE_UNIT}))
        \ ?(?P<scale>thousand|million|billion|万|亿)?
        (?:[ -]?(?P<unit>%|°\ ?[CF]|{_CHINESE_UNIT}|[A-Za-z]+\b))?
    |(?P<word>[{CJK}]|[^\W{CJK}]+(?:(?:['.]|-(?=\d))[^\W{CJK}]+)*[+\#]*)
    |(?P<pause>[,;，；])""",
    re.VERBOSE,
)
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "万": 1e4, "亿": 1e8}
_NEGATIONS = word_set("not no never none neither nor without cannot 不 没 无 未 非 勿")
_ATTRIBUTION = re.compile(r"^(?:According to [^,]+, |(?:据|根据)[^，]{1,20}，)")

# Words whose absence does not change what is stated. `may`, `all` and `before` are not among them.
_FILLER = word_set("""
    a an the is are was were be been has have had do does did of in on at for that which it its and
    also about around approximately roughly nearly some just currently now first originally
    officially stands measures total 的 了 是 为 有 在 于 约 达 共 这 款 其 也 和 与
""")
_SYNONYMS = {
    stem(word): group[0]
    for group in map(
        str.split,
        (
            "cost price priced sells sold retails",
            "height tall high",
            "length long",
            "weight weigh",
            "hold capacity",
            "founded established",
            "released launched",
            "completed finished",
            "metre meter m",
            "kilometre kilometer km",
            "litre liter l",
            "kilogram kg",
            "watt w",
            "minute min",
            "% percent",
            "$ dollar usd",
        ),
    )
    for word in group
}
_CHINESE_SYNONYMS = re.compile("(售价|价格|定价)|(高度)|(创立|创建|创办)|大约")
_NOT_A_UNIT = _FILLER | word_set("or to by with from as when if than per but after before")


@dataclass(frozen=True)
class Figure:
    """A number with its unit, or a date."""

    unit: str
    value: frozenset[str]
    """A date's parts stand apart, so that `1889` is found within `31 March 1889`."""
    written: str
    before: frozenset[str]
    """The sentence's words up to it."""
    after: frozenset[str]
    """The words from it to the end of its clause."""


@dataclass(frozen=True)
class Statement:
    words: tuple[str, ...]
    """Those that carry meaning, in order. Chinese goes by single characters."""
    subject: frozenset[str]
    figures: tuple[Figure, ...]
    negations: int

    @property
    def values(self) -> tuple[tuple[str, frozenset[str]], ...]:
        return tuple((figure.unit, figure.value) for figure in self.figures)


@lru_cache(maxsize=4096)
def statement(sentence: str) -> Statement:
    text = _ATTRIBUTION.sub("", sentence.replace("’", "'"))
    text = _CHINESE_SYNONYMS.sub(lambda word: " 价高成"[word.lastindex or 0].strip(), text)
    said: list[str] = []
    places: list[tuple[re.Match[str], int]] = []
    pauses: list[int] = []
    negations = 0
    for token in _TOKEN.finditer(text):
        if token["pause"]:
            pauses.append(len(said))
        elif token["number"] and _names_a_version(token):
            said += [token["number"], *(_meaning(token["unit"]) if token["unit"] else [])]
        elif not token["word"]:
            places.append((token, len(said)))
            said += _meaning(token["unit"]) if token["unit"] and not _unit(token) else []
        elif (word := token["word"].lower()) in _NEGATIONS or word.endswith("n't"):
            negations += 1
            said += ["can"] if word.startswith("can") else []
        else:
            said += _meaning(word)
            pauses += [len(said)] if word == "and" else []
    figures = tuple(_figure(token, said, at, pauses) for token, at in places)
    return Statement(tuple(said), _subject(text, said), figures, negations)


def _names_a_version(token: re.Match[str]) -> bool:
    """The 3 of `Python 3 supports threads` is part of a name, not a figure."""
    before = re.search(r"\b[A-Z]\w* $", token.string[max(0, token.start() - 30) : token.start()])
    name = before[0].strip().lower() if before and token[0][0].isdigit() else "the"
    return name not in FUNCTION_WORDS and name not in _FILLER


def _meaning(word: str) -> list[str]:
    word = word.lower().removesuffix("'s")
    return [] if word in _FILLER else [_SYNONYMS.get(stem(word), stem(word))]


def _subject(text: str, said: list[str]) -> frozenset[str]:
    found = verbs.words_of(text)
    verb = None if CHINESE_RUN.search(text) else verbs.first_verb(found)
    if verb is None:
        return frozenset(said[:4])
    opening = _TOKEN.finditer(" ".join(found[:verb]))
    return frozenset(word for token in opening if token["word"] for word in _meaning(token["word"]))


def _unit(token: re.Match[str]) -> str:
    """Empty for a bare number. The word after a price, or a word such as `or`, is no unit."""
    unit = (token["unit"] or "").lower().replace(" ", "")
    return "" if token["currency"] or unit in _NOT_A_UNIT else "".join(_meaning(unit))


def _figure(token: re.Match[str], said: list[str], at: int, pauses: list[int]) -> Figure:
    end = next((pause for pause in pauses if pause >= at), len(said))
    around = frozenset(said[:at]), frozenset(said[at:end])
    if token["date"]:
        return Figure("date", _date_parts(token["date"]), token["date"], *around)
    unit = _unit(token)
    last = token.end("unit") if unit else max(token.end("number"), token.end("scale"))
    written = token.string[token.start() : last]
    return Figure(token["currency"] or unit, frozenset([_number(token)]), written, *around)


def _number(token: re.Match[str]) -> str:
    digits = _SMALL_NUMBERS.get(token["number"], token["number"]).replace(",", "").replace("−", "-")
    if CHINESE_RUN.match(digits):
        tens, ten, ones = digits.rpartition("十")
        return str(10 * _CHINESE_DIGITS.get(tens, int(bool(ten))) + _CHINESE_DIGITS.get(ones, 0))
    if digits.count(".") > 1 or not (token["currency"] or token["scale"] or _unit(token)):
        return digits  # Version 3.10 is not version 3.1.
    return f"{float(digits) * _SCALES.get(token['scale'], 1):.15g}"


def _date_parts(date: str) -> frozenset[str]:
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    small = [number for number in numbers if number < 100]
    if month := re.search("[A-Z][a-z]{2}", date):
        small.insert(0, [name[:3] for name in _MONTHS.split("|")].index(month[0]) + 1)
    years = [f"year {number}" for number in numbers if number >= 100]
    return frozenset(
        years + [f"{part} {n}" for part, n in zip(("month", "day"), small, strict=False)]
    )
