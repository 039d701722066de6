"""Whether an English sentence stands alone and says something."""

import re

from claimwiki.drafting.keyless import verbs
from claimwiki.drafting.keyless.judging import Grade, Verdict
from claimwiki.drafting.keyless.words import keywords, stem, word_set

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
    perhaps warning caution tip todo
""")
_POINTS_ELSEWHERE = re.compile(
    r"""\b(?:this|these|here|those(?!\ (?:who|that|which|with|of|in)\b)|such(?!\ (?:as|that)\b)
    |however|therefore|thus(?=,)|hence|likewise|on\ the\ other\ hand|in\ (?:addition|contrast),
    |(?:above|below)(?!\ (?:(?:the|a|an|zero|sea|freezing|ground|about)\b|[-−$\d]))
    |the\ (?:following|preceding|previous|foregoing|latter|former|above|next\ (?:section|step))
    |as\ (?:follows|before|usual|shown|seen|noted|mentioned|described|discussed|explained)
    |as\ a\ result,|aforementioned
    |(?:described|discussed|mentioned|shown|explained)\ (?:in|later|earlier)
    |(?:in|at|for|of|to|by|with|from|on|after|since|do|does|doing|than)\ that\b|do(?:es|ing)?\ so\b
    |(?:figure|fig\.|table|section|chapter|listing|appendix|example|step|page)\ [a-z]?\.?\d
    |(?:for|the|an|our)\ examples?\ (?:shows?|uses?)|in\ the\ example|^for\ (?:example|instance)
    |^in\ (?:other\ words|particular|fact|short|summary|turn|(?:any|either|both|each|all)\ \w+)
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
    |(?:mailing\ list|bug\ reports?|table\ of\ contents|source\ code:))""",
    re.VERBOSE,
)
_LEANS = re.compile(
    r"\b(?:also(?! (?:known|called))|too[.,]|as well[.,]|instead(?! of)|again|the other|another"
    r"|the same(?!.* as )|the (?:two|three|rest|given|specified|new|old|original|second)|still"
    r"|then|similar(?! to)|additional|respectively|otherwise|either case|there[.,])(?!\w)"
)
_DATED = re.compile(
    r"\b(?:yesterday|today|tomorrow|tonight|(?:last|next) (?:night|week|month|year|season)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|ago|recently|now|currently)\b"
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
        view table column data system user version feature change issue error test form mode
        """),
    )
)
_NAME = re.compile(r"[A-Z]|\w[._]\w|\w\(\)|^--?\w|[a-z]\d")
_SUMMARY_LINE = re.compile(r"(\S+(?: \S+){0,4}) [-–—] (\w+(?: \S+){2,})")


def judge(text: str, subject: frozenset[str], opens_paragraph: bool) -> Verdict | None:
    """None for a sentence that must not be used. `subject` holds the keywords of its page."""
    words = verbs.words_of(text)
    lower = text.lower().replace("’", "'")
    if len(words) < 3 or not _is_whole(text, words, subject) or _is_unusable(text, lower, words):
        return None
    main = _main_clause(text, words)
    if main is None or main[0].lower() in _BAD_OPENERS:
        return None
    verb = verbs.first_verb(main)
    if _is_instruction(main, verb):
        logs_a_change = main[0].endswith("ed") or main[0] in ("Fix", "Fixes")
        return None if logs_a_change else Verdict(-2, Grade.LAST_RESORT)
    if verb is None:
        return Verdict(-2, Grade.LAST_RESORT) if len(words) >= 4 else None
    merit, sound = _judge_subject(main[:verb], subject)
    defines = sound and main is words and bool(_DEFINES.match(" ".join(main[verb:])))
    leans = _LEANS.search(lower) is not None
    conditional = main is not words and words[0].lower() in _CONDITIONS
    merit += (
        0.4 * opens_paragraph
        - 0.4 * (main is not words)
        - 0.8 * conditional
        - 1.0 * leans
        - 0.7 * bool(_DATED.search(lower))
        - 0.5 * bool(re.search(r"\byour?\b", lower))
    )
    sound = sound and not leans and not conditional
    return Verdict(merit, Grade.SOUND if sound else Grade.LEANING, defines)


def summary_line(text: str, subject: frozenset[str]) -> Verdict | None:
    """A manual page's `name - what it does`, which is whole without a verb or a full stop."""
    parts = _SUMMARY_LINE.fullmatch(text)
    named = set(keywords(parts[1])) if parts else set()
    if named and named <= subject and not _POINTS_ELSEWHERE.search(text.lower()):
        return Verdict(0.5, Grade.SOUND, defines=True)
    return None


def _is_whole(text: str, words: list[str], subject: frozenset[str]) -> bool:
    first = words[0]
    named = _NAME.search(first) or not subject.isdisjoint(keywords(first))
    capitals = sum(word[0].isupper() for word in words)
    return (
        text.rstrip("\"”’')").endswith(".")
        and (text[0].isupper() or text[0].isdigit() or (text[0].isalpha() and bool(named)))
        and (capitals < 0.7 * len(words) or len(words) < 6)
        and not re.match(r"[^,]{1,25}: ", text)
    )


def _is_unusable(text: str, lower: str, words: list[str]) -> bool:
    return bool(
        words[0].lower() in _BAD_OPENERS
        or _FIRST_PERSON.search(text)
        or _POINTS_ELSEWHERE.search(lower)
        or _BOILERPLATE.search(lower)
    )


def _main_clause(text: str, words: list[str]) -> list[str] | None:
    """The words after an opening phrase such as `In 1889,`. None if that phrase dangles."""
    first = words[0].lower()
    opening, comma, rest = text.partition(", ")
    adverb = first.endswith("ly") and opening == words[0]
    if not (comma and (adverb or first in _OPENS_A_CLAUSE)):
        return words
    if re.search(r"\b(?:it|its|they|their|them|he|his|she|her)\b", opening):
        return None
    return verbs.words_of(rest) or None


def _is_instruction(words: list[str], verb: int | None) -> bool:
    """`Return the sum.` and `Returns the sum.` both leave out what does so."""
    first = words[0].lower()
    if first in verbs.AUXILIARIES or first in ("always", "never", "be"):
        return True
    if not (verbs.is_base(first) or verbs.is_inflected(first) or first.endswith("ed")):
        return False
    return verb is None or verb > 3 or any(word in _OBJECT_WORDS for word in words[1:verb])


_OBJECT_WORDS = word_set("a an the all any that whether if to by when how true false")


def _judge_subject(words: list[str], subject: frozenset[str]) -> tuple[float, bool]:
    """Its merit, and whether a reader who has not seen the page knows what is meant."""
    first = words[0].lower()
    if first in _OPENS_A_CLAUSE or first in ("there", "you") or len(words) > 14:
        return -0.8, False
    nouns = set(keywords(" ".join(words))) - _EMPTY_NOUNS
    on_subject = bool(nouns & subject)
    named = any(_NAME.search(word[at == 0 :]) for at, word in enumerate(words))
    if on_subject:
        return 1.0 + 0.3 * named, True
    if first in _QUANTIFIERS or not nouns:
        return (-0.3, False) if named else (-1.0, False)
    return (0.0, True) if named else (-0.4, False)
