"""What people type round a name that is no part of it: titles, degrees, life dates, affiliations and footnote marks."""

import re
from bisect import bisect_right
from collections.abc import Callable

Note = Callable[[str], None]

ORGANISATION = re.compile(
    r"\b(?:Collaborations?|Consortium|Group|Team|Committee|Institute|University|Society|Association|Organi[sz]ation"
    r"|Project|Foundation|Council|Agency|Department|Ministry|Laboratory|Cent(?:er|re)|Network|Initiative|Forum"
    r"|Commission|Investigators|Contributors|Developers|Corporation|Inc|Ltd|GmbH)\b",
    re.IGNORECASE,
)
# These degrees could also be a person's initials, so the rest of the byline must decide.
DOUBTFUL_DEGREES = frozenset("MD MA MS BA BS DO JD RN RD MPH MBA DDS DMD DVM MHS MSN MSW BSN MPP MFA LLM".split())

_DEGREE = (
    r"(?:Ph\.? ?[Dd]|PHD|[DM]\.?Phil|[BMD]\.?Sc|Sc\.?[DM]|[BM]\.?Eng|Ed\.?D|Psy\.?D|Pharm\.?D|Dr\.?PH|MB ?BS|MB ?ChB"
    r"|[FM]RCP\w{0,5}|FRCS\w{0,3}|FAC[CPS]|FAAN|Esq)\.?"
)
_ANY_DEGREE = "|".join([_DEGREE, *(r"\.?".join(letters) + r"\.?" for letters in sorted(DOUBTFUL_DEGREES))])
_TITLE = (
    r"(?:(?:Univ\.-|Assoc\. |Asst\. )?Prof(?:essor)?\b\.?|Dr\b\.?(?:-Ing\.| (?:rer\. ?nat|med|phil|habil|h\. ?c)\.)*"
    r"|Dipl\.-\w+\.|Mrs?\b\.?|Ms\b\.?|Sir(?= \w+\.? \w))"
)
_LEADING_TITLES = re.compile(rf"^(?:{_TITLE} ?)+(?<=[ .])(?=\w)", re.IGNORECASE)
_YEAR = r"(?:ca?\. ?|approximately )?(?:1\d|20)\d\d\??"
_LIFE_DATES = rf"(?:{_YEAR} ?[-–] ?(?:{_YEAR}|\.{{4}})?|[-–]{_YEAR}|(?:b\.|d\.|fl\.|born|died) ?{_YEAR})"
_ROLE = r"(?:[Ee]ditors?|[Aa]uthor|eds?\.|Eds\.|Hrsg\.|[Tt]ranslator|[Cc]ompiler)"
_END = r"(?=\s*(?:[,;，；&]|$)|\s+and\s)"
_FOOTNOTE = r"(?:[§¶‖^#✉⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉ]|\|\||<sup>[\w, ]{1,20}</sup>)"

# Each row has a pattern and whether its text is worth a word to the editor. They apply in this order.
_ADDITIONS = [
    # Life dates and roles close a library catalogue's heading.
    (re.compile(rf",? ?(?<![\w-]){_LIFE_DATES}\.?{_END}"), True),
    (re.compile(rf", ?{_ROLE}\.?{_END}"), False),
    # An address comes with a byline that is copied from a paper or a package's metadata.
    (re.compile(r" ?<?(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+>?"), True),
    # Footnote marks, of which al-folio has several. The ones for equal contribution are read with the name.
    (re.compile(rf"{_FOOTNOTE}(?:,?{_FOOTNOTE}|(?<=\^)\{{?[\d,]*\d\}}?)*|(?<=[a-z])&(?=[,*]|$| and )"), False),
    # The numbers of affiliations. dblp's number for a namesake has four digits.
    (re.compile(r"(?<=[^\W\dA-Z_]) ?\d{1,2}(?:, ?\d{1,2})*(?:,(?=[*†‡]))?(?=[\s,;*†‡]|$)"), False),
    # A degree that cannot be initials shows those beside it to be degrees too.
    (
        re.compile(
            rf"(?<=[^\W_])(?:(?<=[a-z])(?:,? (?:{_ANY_DEGREE})){{1,4}}?|\.?+)(?:, ?| ){_DEGREE}"
            rf"(?:(?:, ?|[ /])(?:{_ANY_DEGREE})){{0,6}}{_END}"
        ),
        True,
    ),
    (re.compile(rf"(?:^|(?<=[,;] )|(?<= and ))(?:{_TITLE} ?)+(?=[^\W\d_a-z])(?<=[ .])"), True),
]
_HINT = re.compile(r"[^A-Za-zÀ-ž ,.;'’{}-]|\b(?:Dr|Prof|Dipl|Mr|Ms|Sir|[Ee]d|[Aa]uthor|Hrsg|[Tt]ransl|[Cc]ompil|Esq)")
_HAS_DEGREE = re.compile(rf"\b{_DEGREE}")
_BRACKETS = re.compile(r" ?[(\[（]((?:[^()\[\]（）]|\([^()]{0,100}\)){1,300}+)[)\]）]")
_NICKNAME = re.compile(r"[^\W\d_][^\W\d_A-Z]+(?:-\w+)?")
_ROLE_IN_BRACKETS = re.compile(rf"{_ROLE}|[Ee]ds|ed|[Rr]ed|Hg|[Pp]resenter|[Ss]peaker|[Cc]hair|[Aa]dvis[eo]r")
_SEPARATOR = re.compile(r"[,;]| and | & ")
_GROUP = re.compile(r"(?<!\^)(\{(?:[^{}]|\{[^{}]*\})*+\})")


def without_additions(text: str, note: Note | None = None) -> str:
    """Return a name or a list of names with nothing else in it. Text in braces and organisations stay as they are."""
    if not _HINT.search(text) and not has_degree(text):
        return text
    text = without_affiliations(text, note)
    if ORGANISATION.search(text) and not _SEPARATOR.search(text):
        return text
    for pattern, is_reported in _ADDITIONS:
        text = _without(pattern, text, note if is_reported else None)
    return text


def has_degree(text: str) -> bool:
    """Tell whether the text has a degree that cannot be initials."""
    return bool(_HAS_DEGREE.search(text))


def without_affiliations(text: str, note: Note | None = None) -> str:
    """Return the names without the remarks in brackets after them, whose commas and `and`s would part the list."""
    return _without(_BRACKETS, text, note, _is_remark) if re.search(r"[(\[（]", text) else text


def left_out(text: str) -> str:
    """Return the message that tells the editor of a text that was taken off a name."""
    return f"“{text.strip(' .,')[:80]}” was not taken as part of a name."


def _is_remark(brackets: re.Match[str]) -> bool:
    text, inner = brackets.string, brackets[1].strip()
    before, after = text[max(0, brackets.start() - 200) : brackets.start()], text[brackets.end() : brackets.end() + 5]
    name = re.split(r";| and | & ", before)[-1]
    if not name.strip() or ORGANISATION.search(name.rpartition(",")[2].rpartition(")")[2]):  # `Tide Society (TS)`.
        return False
    if _ROLE_IN_BRACKETS.fullmatch(inner):
        return True
    if brackets[0][0] != " " and inner.islower():  # `L[eslie] Aamport` spells out an initial.
        return False
    # `Xin (Luna) Dong` and `Dong, Xin (Luna)` are printed with a second given name.
    is_among_given = (after[:1] == " " and after[1:2].isupper()) or bool(re.fullmatch(r"\s*[^\s,]+, [^,]+", name))
    return not (is_among_given and _NICKNAME.fullmatch(inner))


def _without(
    pattern: re.Pattern[str], text: str, note: Note | None, applies: Callable[[re.Match[str]], bool] | None = None
) -> str:
    if not pattern.search(text):
        return text
    braces = [edge for group in _GROUP.finditer(text) for edge in (group.start() + 1, group.end())]

    def removed(found: re.Match[str]) -> str:
        is_in_braces = bisect_right(braces, found.start()) % 2
        if is_in_braces or (applies and not applies(found)):
            return found[0]
        if note:
            note(left_out(found[0]))
        # The full stop before a degree belongs to an initial or a suffix.
        return "." if found[0].startswith(".") else ""

    return pattern.sub(removed, text)


def without_titles(sought: str) -> str:
    """Return what someone typed to find a person, without titles such as "Prof. Dr." before the name."""
    return _LEADING_TITLES.sub("", sought.strip())
