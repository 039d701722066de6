"""Whether an English sentence stands alone and says something."""

import re

from claimwiki.drafting.keyless import verbs
from claimwiki.drafting.keyless.judging import Grade, Setting, Verdict
from claimwiki.drafting.keyless.words import FUNCTION_WORDS, keywords, overlap, stem, word_set

# A sentence that opens with one of these continues another, or talks to the reader.
_BAD_OPENERS = word_set("""
    it it's its they they're their them he he's she she's his her this these those that that's such
    here here's there's i i'm i've i'd i'll we we're we've we'll our my let let's
    however but and or nor so yet thus therefore hence then also too moreover furthermore further
    additionally besides meanwhile otherwise instead likewise similarly conversely alternatively
    consequently accordingly nevertheless nonetheless still again finally lastly first firstly
    second secondly third next now later afterwards earlier previously else rather indeed plus
    anyway unfortunately fortunately luckily sadly obviously clearly actually basically specifically
    essentially eventually ultimately notably importantly interestingly even just well yes oh okay
    another other others both either neither same which what why how whereas e.g. i.e. note notice
    see please click tap thanks thank welcome sorry consider suppose imagine remember assume maybe
    except perhaps warning caution tip todo
""")
_POINTS_ELSEWHERE = re.compile(
    r"""\b(?:this|these|here|those(?!\ (?:who|that|which|with|of|in)\b)|such(?!\ (?:as|that)\b)
    |that(?=[.,])|moreover|furthermore|time\ of\ writing
    |however|therefore|thus(?=,)|hence|likewise|on\ the\ other\ hand|in\ (?:addition|contrast)(?=,)
    |(?:above|below)(?!\ (?:(?:the|a|an|zero|sea|freezing|ground|about)\b|[-−$\d]))
    |the\ (?:following|preceding|previous|foregoing|above|next\ (?:section|step))
    |the\ former(?=[.,]|\ (?:is|was|has|are|case|one|\w+s\ (?:an?|the)))|the\ latter
    |as\ (?:follows|before|usual|always|shown|seen|noted|mentioned|described|discussed|explained)
    |as\ a\ result(?=,)|aforementioned
    |(?:described|discussed|mentioned|shown|explained)\ (?:in|later|earlier)
    |(?:in|at|for|of|to|by|with|from|on|after|since|do|does|doing|than)\ that\b|do(?:es|ing)?\ so\b
    |(?:figure|fig\.|table|section|chapter|listing|appendix|example|step|page)\ [a-z]?\.?\d+
    |(?:for|the|an|our)\ examples?\ (?:shows?|uses?)|in\ the\ example|^for\ (?:example|instance)
    |^in\ (?:other\ words|particular|fact|short|summary|turn|(?:any|either|both|each|all)\ \w+)
    |^the\ (?:chapter|section|tutorial|article|post)
    |^(?:of\ course|after\ all|at\ the\ same\ time)|[(;,]\ ?see|see\ also|refer\ to\ the)\b""",
    re.VERBOSE,
)
_FIRST_PERSON = re.compile(r"\b(?:I(?![/.-])|[Ww]e|[Oo]ur|us|[Mm]y|me)\b")
_BOILERPLATE = re.compile(
    r"""\b(?:copyright\ (?:\(c\)|\d|by|holder|notice)|all\ rights\ reserved|licensed\ under
    |(?:distributed|released|available)\ under\ the|permission\ is\ hereby|warrant(?:y|ies)\ of
    |without\ (?:any\ )?warranty|trademarks?\ of|terms\ (?:of\ (?:use|service)|and\ conditions)
    |privacy\ (?:policy|notice)|(?:site|website)\ uses\ cookies|(?:accept|of)\ (?:all\ )?cookies
    |newsletter|subscribe\ (?:to|now|for|today)|(?:sign|log)\ (?:up|in)\ (?:to|for|now|or)
    |click|enable\ javascript|javascript\ (?:is|must\ be)\ (?:dis|en|req)\w+|your\ browser
    |your\ (?:email|inbox|comment)|(?:read|learn|find\ out)\ more|more\ (?:information|details?)
    |further\ (?:information|details|reading)|for\ details|additional\ information|please
    |last\ (?:updated|modified|edited|reviewed)|(?:posted|filed)\ (?:by|in|on|under)|affiliate\ link
    |advertisement|getty\ images|(?:photo|image)\ (?:by|credit)|contributed\ (?:to|by)
    |(?:on|via)\ (?:twitter|facebook|instagram)|request\ for\ comment|declined\ to\ comment
    |(?:new|changed|added|removed)\ in\ version|deprecated\ since|part\ of\ the\ \w+\(\d\)\ suite
    |(?:is|are)\ (?:documented|described|listed|covered|discussed|explained)
    |can\ be\ found\ (?:at|in\ the)
    |available\ (?:at|from|on)\ .{0,40}\b(?:site|page|website)|(?:complete|full)\ list\ of
    |(?:contains?|has|provides?|gives?)\ .{0,30}\b(?:discussion|coverage|introduction|overview)
    |has\ (?:been\ )?moved\ to
    |(?:mailing\ list|bug\ reports?|table\ of\ contents|source\ code:))""",
    re.VERBOSE,
)
_LEANS = re.compile(
    r"""\b(?:also(?!\ (?:known|called))|(?:too|as\ well|there)[.,]|instead(?!\ of)|again|still|then
    |itself\ (?:is|can|has)|the\ same(?!\ name|.*\ as\ )|the\ same(?=[,.])|similar(?!\ to)
    |shown|additional|respectively|otherwise|special\ case(?!\ of)
    |the\ (?:other|two|three|rest|given|passed|named|specified|new|old|original|second|third)
    |elsewhere|later(?<!\ or\ later)(?<!\ and\ later)|earlier(?!\ than)|though\.
    |subsequently|either\ (?!.*\ or\ )\w+
    |as\ in(?=\ )|would|yesterday|today|tomorrow|tonight|now
    |(?:last|next)\ (?:week|month|year)
    |more\ in-depth|^(?:optional|like|similar|an\ alternative|\w+\ other|get))(?!\w)""",
    re.VERBOSE,
)
_DATED = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|ago|weekend|last night|recently|currently)\b"
)
_DEFINES = re.compile(
    r"(?:is|are|was|were) (?:an?|the|one of|(?:\w+ly )?(?:used|designed|intended) (?:to|for|as))\b"
    r"|(?:refers? to|means|stands for|consists? of|provides?|implements?|defines?|lets|allows?"
    r"|enables?|creates?|contains|stores|represents|offers)\b"
)
_OPENS_A_CLAUSE = word_set("""
    if when whenever while unless once since because although though after before until as in on at
    for with without by to from under during unlike like despite according between within among
    given using starting beginning depending prior due upon over through where whether regardless
""")
_CONDITIONS = word_set("if when whenever unless once after before until where given whether")
_QUANTIFIERS = word_set("the each every all some any no one two three several most many only")

# `The function` is some function that the page spoke of before, even on a page about functions.
_EMPTY_NOUNS = frozenset(
    map(
        stem,
        word_set("""
        function method module class object option argument parameter value result default command
        routine interface file name type flag field variable setting list string number output
        input code program script example section document page article post author idea problem
        reason answer difference solution approach process way thing point case goal purpose rest
        company study report first second third last new old same following return format syntax
        tool algorithm view table column data system user version feature change issue error test
        form mode protocol
        """),
    )
)
_NAME = re.compile(r"[A-Z]|\w[._]\w|\w\(\)|^--?\w|[a-z]\d")
_OPENS_AN_OBJECT = word_set("a an the all any that whether if to by when how true false")
_PRONOUN = re.compile(r"\b(?:it|its|they|their|them|he|his|him|she|her)\b")
_BARE_DEFINITE = re.compile(r"\bthe ([a-z]+)(?:[.,]|$| (?:is|has|was|will|can)\b)")
_DEFINITE = re.compile(r"\bthe ([a-z]+)")
_PARAMETER = re.compile(
    r"\b(?:[Tt]he|An?) [A-Z] (?:value|parameter|argument|of)\b|\([A-Z](?:,[A-Z])+\)"
    r"|\b(?:buffer|connection|database|[Aa]rgument|[Pp]arameter) (?:[A-Z]|[a-z][A-Z]\w+)\b"
    r"|^The (?:first|second|third|fourth|last|final) (?:argument|parameter)"
    r"|^N |\[\w+\d\d\]"
)
_FULL_NAME = re.compile(r"[a-z,] [A-Z][a-z]+ ([A-Z][a-z]+)\b")
_NARRATES = re.compile(r"\d| [A-Z][a-z]")
_VAGUE = re.compile(
    r"\b(?:important|interesting|justified|stunning|amazing|awesome|great|nice|various|several"
    r"|flexibility|many changes"
    r"|advantages|a (?:number|variety|lot) of|of course|naturally|basic forms|things|somewhat)\b"
)
_MINUTIAE = re.compile(
    r"\b(?:keyword argument|(?:is|are) (?:returned|raised|ignored)|equivalent to|identical to"
    r"|value returned|(?:true|false) return|return value|if successful|on success|null"
    r"|errors? codes?|compile-time|deprecated)\b| --?[a-z]"
)
_SUMMARY_LINE = re.compile(r"(\S+(?: \S+){0,4}) [-–—] (\w\S*(?: \S+){2,})")


def judge(text: str, setting: Setting) -> Verdict | None:
    """None for a sentence that must not be used."""
    words = verbs.words_of(text)
    lower = text.lower().replace("’", "'")
    if len(words) < 3 or not _is_whole(text, words, setting) or _BOILERPLATE.search(lower):
        return None
    main = _main_clause(text, words)
    if main is None or _dangles(lower, words, main) or _FIRST_PERSON.search(text):
        return _excused(text, lower, words, setting)
    verb = verbs.first_verb(main)
    if verb is None or _is_instruction(main, verb):
        return Verdict(-2, Grade.LAST_RESORT) if len(words) >= 4 and setting.is_short else None
    subject = frozenset(keywords(" ".join(main[:verb])))
    merit, sound = _judge_subject(main[:verb], subject, setting)
    defines = sound and main is words and bool(_DEFINES.match(" ".join(main[verb:])))
    narrates = not verbs.is_base(main[verb]) and _NARRATES.search(" ".join(main[: verb + 4]))
    may_lack_a_verb = verbs.is_doubtful(main, verb) and not narrates
    if _PARAMETER.search(text) or (may_lack_a_verb and main[0] in ("A", "An")):
        return Verdict(merit - 1.5, Grade.LAST_RESORT)
    doubts = [
        may_lack_a_verb,
        _LEANS.search(lower),
        _PRONOUN.search(" ".join(main[: min(verb, 3)])),
        main is not words and words[0].lower() in _CONDITIONS,
        setting.explains and (subject.isdisjoint(setting.named) or text[0].islower()),
        main[0].removesuffix("'s").rstrip("'") in setting.surnames,
        not text.rstrip("\"”’')").endswith("."),
    ]
    strangers = set(map(stem, _DEFINITE.findall(lower))) - setting.named - setting.frequent
    merit += (
        0.4 * setting.opens_paragraph
        + 1.0 * (defines and len(subject) <= 3 and overlap(subject, setting.heading) > 0.5)
        - 0.4 * (main is not words)
        - 0.8 * sum(map(bool, doubts))
        - 0.2 * len(strangers)
        - 0.6 * _names_nothing(lower)
        - 0.5 * setting.explains
        - 0.7 * bool(_DATED.search(lower))
        - 0.8 * bool(_VAGUE.search(lower))
        - 0.7
        * (bool(setting.surnames) and not setting.opens_page and not re.search(r"\d{4}", text))
        - 1.0 * bool(_MINUTIAE.search(lower))
        - 0.5 * bool(re.search(r"\byour?\b", lower))
    )
    grade = Grade.SOUND if sound and not any(doubts) else Grade.LEANING
    return Verdict(merit, grade, defines, subject)


def surnames(text: str) -> frozenset[str]:
    """In a report of what people said, the names that mean little without their first names."""
    return frozenset(_FULL_NAME.findall(text) if text.count(" said") > 1 else ())


def summary_line(text: str, setting: Setting) -> Verdict | None:
    """A manual page's `name - what it does`, which says much without being a sentence."""
    parts = _SUMMARY_LINE.fullmatch(text)
    name = frozenset(keywords(parts[1])) if parts else frozenset()
    if not (parts and name and name <= setting.named) or _POINTS_ELSEWHERE.search(text.lower()):
        return None
    said = parts[2].split()
    tells = verbs.is_base(said[0].lower()) or verbs.is_inflected(said[0].lower()) or len(said) > 3
    tells = tells and said[0] not in ("How", "What", "Why")
    return Verdict(0, Grade.SUMMARY if tells else Grade.LEANING, tells, name)


def _dangles(lower: str, words: list[str], main: list[str]) -> bool:
    openers = {words[0].lower(), main[0].lower()}
    return not openers.isdisjoint(_BAD_OPENERS) or _POINTS_ELSEWHERE.search(lower) is not None


def _excused(text: str, lower: str, words: list[str], setting: Setting) -> Verdict | None:
    """A page's first `This` can only mean its title, and its `we` its authors."""
    first = words[0].lower()
    speaks_of_itself = setting.opens_page and first in ("this", "these")
    speaks_for_itself = first in ("we", "our", "i", "my") and not _POINTS_ELSEWHERE.search(lower)
    if text.endswith(".") and (speaks_of_itself or speaks_for_itself):
        return Verdict(-2.5, Grade.LAST_RESORT)
    return None


def _is_whole(text: str, words: list[str], setting: Setting) -> bool:
    first = words[0]
    named = _NAME.search(first) or not setting.named.isdisjoint(keywords(first))
    label = re.match(r"[^,]{1,30}: ", text)
    capitals = sum(word[0].isupper() for word in words)
    last = text.rstrip("\"”’')")[-1:]
    return (
        (last == "." or (setting.opens_page and (last == "!" or last.isalnum())))
        and (text[0].isupper() or text[0].isdigit() or (text[0].isalpha() and bool(named)))
        and (capitals < 0.7 * len(words) or (len(words) < 6 and last == "."))
        and (
            label is None
            or (label[0].count(" ") > 1 and set() < set(keywords(label[0])) < setting.title)
        )
    )


def _main_clause(text: str, words: list[str]) -> list[str] | None:
    """The words after an opening phrase such as `In 1889,`. None if that phrase dangles."""
    first = words[0].lower()
    opening, comma, rest = text.partition(", ")
    adverb = first.endswith("ly") and opening == words[0]
    if not (comma and (adverb or first in _OPENS_A_CLAUSE)):
        return words
    if _PRONOUN.search(opening) or _names_nothing(opening):
        return None
    return verbs.words_of(rest) or None


def _names_nothing(text: str) -> bool:
    """Whether the text speaks of `the module` or `the tool`, and does not say which."""
    return not _EMPTY_NOUNS.isdisjoint(map(stem, _BARE_DEFINITE.findall(text)))


def _is_instruction(words: list[str], verb: int) -> bool:
    """`Return the sum.` and `Returns the sum.` both leave out what does so."""
    first = words[0].lower()
    if first in verbs.AUXILIARIES or first in ("always", "never", "be"):
        return True
    if words[1] in ("a", "an", "the") and first not in FUNCTION_WORDS:
        return not first.endswith("ing") or words[verb] not in verbs.AUXILIARIES
    if not (verbs.is_base(first) or verbs.is_inflected(first) or first.endswith("ed")):
        return False
    if verbs.is_inflected(first) and words[verb] not in verbs.AUXILIARIES:
        return verb > 1 or verbs.is_inflected(words[verb]) or verbs.is_doubtful(words, verb)
    return verb > 4 or not _OPENS_AN_OBJECT.isdisjoint(words[1:verb])


def _judge_subject(
    words: list[str], subject: frozenset[str], setting: Setting
) -> tuple[float, bool]:
    """Its merit, and whether a reader who has not seen the page knows what is meant."""
    first = words[0].lower()
    if first in _OPENS_A_CLAUSE or first in ("there", "you") or len(words) > 14:
        return -0.8, False
    is_the_title = setting.title and setting.title <= subject and len(words) > 2
    nouns = subject if is_the_title else subject - _EMPTY_NOUNS
    named = any(_NAME.search(word[at == 0 :]) for at, word in enumerate(words))
    merit = 0.3 * named - 0.08 * max(0, len(words) - 4)
    if "of the" in " ".join(words[1:3]) and first in _QUANTIFIERS and not named:
        return merit - 0.5, False
    is_a_name = len(words) > 1 and words[1].istitle() and words[-1][0].isupper()
    if first in _QUANTIFIERS and not (is_a_name or setting.opens_page or nouns & setting.topic):
        # `The tower` needs its name, unless the reader has it from the title of our page.
        whole_title = 2 * len(nouns & setting.title) > len(setting.title) or named
        known = bool(nouns & setting.title) and (whole_title or setting.opens_paragraph)
        return (merit + 0.3 + 0.7 * whole_title, True) if known else (merit - 0.8, False)
    # `custom_plans` on a page about custom scans is one of its many small parts.
    if len(words) == 1 and words[0].islower() and not subject <= setting.named | setting.heading:
        return merit - 0.5, False
    if nouns & setting.named or (nouns and nouns <= setting.heading):
        return merit + 1.0, True
    if not nouns:
        return merit - 0.8, False
    general = bool(nouns & (setting.frequent | setting.heading))
    known = named or general or setting.opens_page
    return (merit + 0.3 * general, True) if known else (merit - 0.4, False)
