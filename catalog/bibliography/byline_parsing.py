"""Lists of names, as exporters write them and as people type them.

Braces hold words together, as in BibTeX. Any TeX has been decoded before.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .folding import tidy
from .name_additions import (
    DOUBTFUL_DEGREES,
    ORGANISATION,
    Note,
    has_degree,
    left_out,
    without_additions,
    without_affiliations,
)
from .name_parsing import (
    COMMA,
    GENERATION_WORDS,
    PARTICLES,
    SHORT_FAMILIES,
    SPACE,
    SUFFIX,
    is_initials,
    parse_name,
    plain_name,
    refuse_long,
    spaced_initials,
    split_outside_braces,
)
from .names import CJK, Byline, Name

AND = re.compile(r"(?:and|AND|And)(?<!\S...)(?!\S)")

_OTHERS = re.compile(
    r"(?:^|[\s,]+)(?:et\.? al\.?|u\. ?a\.|и др\.?|…|\.\.\.)$|^(?:and )?others\.?$|[,，、 ]?等$", re.IGNORECASE
)
_LIST_MARK = re.compile(rf"[;；؛、]|\s[&＆·•|/]\s|(?<={CJK.pattern}{{2}})，(?={CJK.pattern}{{2}})")
_SEMICOLON = re.compile(r"[;；؛]")
# "And" in German, French, Dutch, the Nordic languages, Russian, Greek, Indonesian and Turkish.
_FOREIGN_AND = re.compile(r" (?:und|et|en|och|og|и|και|dan|ve) ")
# In Spanish, Catalan, Polish, Portuguese and Italian it also joins one person's family names, as BibTeX assumes.
_ANY_FOREIGN_AND = re.compile(rf"{_FOREIGN_AND.pattern}| [yie] ")
_CAPITALS_AT_END = re.compile(r"(.+?)(,? )((?:[A-Z]\.?){2,3})")
_LIKE_A_WORD = re.compile(r"NG|[A-Z]*[AEIOUY][A-Z]*")


def parse_byline(text: str, *, typed: bool = False, note: Note | None = None) -> Byline:
    """Parse names joined by `and`, semicolons, line breaks or commas. `note` is called with each assumption made.

    With `typed`, as in a spreadsheet, `Ilka Marsland, Hugh Drummelow` is two people and not one.
    """
    return byline_of(split_byline(text, typed=typed, note=note), note)


def split_byline(text: str, *, typed: bool = False, note: Note | None = None) -> list[str]:
    """Return a text for each name of the list."""
    lines = [without_affiliations(tidy(line), note) for line in (text.splitlines() if typed else [text])]
    return _split_parts([part for line in lines for part in split_outside_braces(line, AND)], typed, note)


def plain_byline(text: str) -> Byline | None:
    """Return the Byline of names joined by `and` if all are plain, as `plain_names` defines it, or else None."""
    return plain_names(" ".join(text.split()).split(" and "))


def plain_names(texts: Iterable[str]) -> Byline | None:
    """Return the Byline if every name is as plain as `Marsland, Ilka M.`, or else None. This is the fast path."""
    names = tuple(map(plain_name, texts))
    return Byline(names) if all(names) else None  # type: ignore[arg-type]


def byline_from_parts(parts: list[str], note: Note | None = None) -> Byline:
    """Return the Byline of a list already split at its `and`s. A part may still hold several names."""
    return byline_of(_split_parts(parts, False, note), note)


def byline_of(texts: Iterable[str], note: Note | None = None) -> Byline:
    """Return the Byline of texts that each hold one name, or `others`."""
    names, and_others = [], False
    for text in _in_the_lists_style(list(texts), note):
        name, has_others = _name_or_others(text)
        and_others |= has_others
        if name:
            names.append(name)
    return Byline(tuple(names), and_others and bool(names))


@lru_cache(maxsize=65536)
def _name_or_others(text: str) -> tuple[Name | None, bool]:
    refuse_long(text)
    if plain := plain_name(text):
        return plain, False
    text, others = _OTHERS.subn("", tidy(text))
    return parse_name(text), bool(others) or text in ("{others}", "{et al.}")


def _split_parts(parts: list[str], typed: bool, note: Note | None) -> list[str]:
    has_semicolons = bool(_SEMICOLON.search("".join(parts)))
    gives_degrees = has_degree(" ".join(parts))
    parts = [piece for part in parts for piece in ([part] if plain_name(part) else _split_at_marks(part, typed, note))]
    if gives_degrees:
        parts = [_without_doubtful_degrees(part, note) for part in parts]
    with_commas = sum("," in part for part in parts)
    # In "Ann Lee, Bo Wu and Cy Day" the comma separates people, since "Cy Day" shows that given names come first.
    is_list = not has_semicolons and with_commas == 1 and "," in parts[0] and (len(parts) == 2 or typed)
    is_list = is_list and not parts[-1].startswith("{") and " " in parts[-1]
    texts: list[str] = []
    for part in parts:
        people = _people_between_commas(part, is_list)
        if len(people) > 1 and note and (not typed or part.count(",") == 1):
            advice = " If that is one person, put braces round the family name." if len(people) == 2 else ""
            note(f"The commas in “{part[:80]}” were read as separating {len(people)} names.{advice}")
        texts += people
    return texts


def _without_doubtful_degrees(part: str, note: Note | None) -> str:
    """Take `RN` and its like for degrees wherever they follow a whole name, as is safe in a list with other degrees."""
    kept: list[str] = []
    for piece in split_outside_braces(part, COMMA):
        if not (kept and _is_doubtful_degree(piece) and _looks_whole(kept[-1])):
            kept.append(piece)
        elif note:
            note(left_out(piece))
    return ", ".join(kept)


def _split_at_marks(part: str, typed: bool, note: Note | None) -> list[str]:
    """Split at every mark and word that parts names, other than the comma, and clean the pieces."""
    is_organisation = ORGANISATION.search(part) and not _SEMICOLON.search(part)
    if is_organisation:
        return [without_additions(part, note)]
    pieces = [without_additions(piece, note) for piece in split_outside_braces(part, _LIST_MARK)]
    word = _ANY_FOREIGN_AND if typed else _FOREIGN_AND
    return [names for piece in pieces for names in _split_at_foreign_and(piece, word)]


def _split_at_foreign_and(text: str, word: re.Pattern[str]) -> list[str]:
    """Split at each such word that has a whole name on either side."""
    pieces, start = [], 0
    for found in word.finditer(text):
        left, right = text[start : found.start()][-200:].rstrip(","), word.split(text[found.end() :][:200], 1)[0]
        last, first = left.rpartition(",")[2].strip(), right.partition(",")[0].strip()
        are_inverted = "," in left and "," in right and (is_initials(last) or bool(_FOREIGN_AND.match(found[0])))
        are_whole = all(_is_one_person(name) for name in (last, _OTHERS.sub("", first)))
        if (are_inverted or are_whole) and left.count("{") == left.count("}") and not right[:1].isdigit():
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]


def _is_one_person(text: str) -> bool:
    has_other_words = any(word.islower() and word not in PARTICLES for word in text.split())
    return (_looks_whole(text) or _ends_in_initials(text)) and not has_other_words


def _looks_whole(text: str) -> bool:
    """Tell whether the text looks like a full name, given name first, and not like a part such as `van Dyke`."""
    words = split_outside_braces(text, SPACE)
    return len(words) > 1 and words[0].lower() not in PARTICLES and not is_initials(words[-1])


def _ends_in_initials(text: str) -> bool:
    first, _, last = text.rstrip("*†‡").rpartition(" ")
    return bool(first) and is_initials(last) and not is_initials(first) and not SUFFIX.fullmatch(last)


def _ends_in_capital_word(text: str) -> bool:
    """Tell whether a name ends in capitals that could be a family name or a degree, as `Kin Wai NG` does."""
    found = _CAPITALS_AT_END.fullmatch(text)
    if found is None or not _ends_in_initials(text):
        return False
    return bool(_LIKE_A_WORD.fullmatch(found[3])) or found[3] in DOUBTFUL_DEGREES


def _is_doubtful_degree(text: str) -> bool:
    return text.replace(".", "") in DOUBTFUL_DEGREES


@lru_cache(maxsize=65536)
def _people_between_commas(part: str, is_list: bool) -> tuple[str, ...]:
    if not COMMA.search(part) or plain_name(part):
        return (part,)
    pieces = split_outside_braces(part, COMMA)
    et_al = (pieces.pop(),) if len(pieces) > 1 and _OTHERS.fullmatch(pieces[-1]) else ()
    # Each group is a piece of a name, with the suffixes and degrees that follow it.
    groups: list[list[str]] = []
    follows_whole_names = len(pieces) > 2 and all(_looks_whole(p) or _is_doubtful_degree(p) for p in pieces)
    for piece in pieces:
        is_degree = _is_doubtful_degree(piece) and (follows_whole_names or (len(pieces) == 3 and len(groups) == 2))
        if groups and (SUFFIX.fullmatch(piece) or is_degree):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    people, start = [], 0
    for size in _pieces_per_name([group[0] for group in groups], is_list or bool(et_al)):
        if person := [piece for group in groups[start : start + size] for piece in group]:
            people.append(", ".join(person))
        start += size
    return (*people, *et_al)


def _pieces_per_name(pieces: list[str], is_list: bool) -> list[int]:
    """Return how many of the pieces between commas each name takes."""
    count = len(pieces)
    singly, in_pairs, as_one = [1] * count, [2] * count, [count]
    if count < 2:
        return as_one
    if all(map(_ends_in_initials, pieces)):  # "Marsland I, Drummelow HK"
        return singly
    if all(CJK.match(piece) and len(piece) > 1 for piece in pieces):
        return singly if count > 2 else as_one
    whole = [_looks_whole(piece) or _ends_in_capital_word(piece) for piece in pieces]
    if count == 2:
        has_initial = any(is_initials(word) and "." in word for word in pieces[0].split()[:-1])
        return singly if all(whole) and (is_list or has_initial) else as_one
    if not whole[1] and all(whole[2:]) and pieces[1] not in GENERATION_WORDS:
        if not whole[0] or is_initials(pieces[1].split()[-1]):  # "Marsland, I. R., H. Drummelow, L. Vashtani"
            return [2, *singly]
    elif not whole[0] and all(whole[1:]) and count > 3:  # "Marsland, Ilka Rose, Hugh Drummelow, Leila Vashtani"
        return [2, *singly]
    if sum(whole) > 0.75 * count or (count % 2 and all(" " in piece for piece in pieces)):
        return singly
    if count % 2 == 0:  # "Marsland, I., Drummelow, H."
        return in_pairs
    return singly if count > 3 else as_one


def _in_the_lists_style(texts: Sequence[str], note: Note | None) -> Sequence[str]:
    """Settle the capitals that end a name, by how the list's other names are written.

    They are initials in `Marsland IR`, a family name in `Kin Wai NG`, and a degree in `Leila Vashtani MD`.
    """
    if not any(text.rstrip(".")[-1:].isupper() and _CAPITALS_AT_END.fullmatch(text) for text in texts):
        return texts
    votes = [_given_name_leads(text) for text in texts]
    total = sum(votes)
    return [_settled(text, total - vote, note) for text, vote in zip(texts, votes, strict=True)]


def _given_name_leads(text: str) -> int:
    """Return 1 for a name that shows given names to come first, -1 for one that shows the opposite, or else 0."""
    if text.startswith("{") or ORGANISATION.search(text) or _OTHERS.search(text):
        return 0
    capitals = _CAPITALS_AT_END.fullmatch(text)
    after_commas = text.split(", ")[1:]
    if len(after_commas) > 1 and all(map(_is_doubtful_degree, after_commas)):
        return 1
    if capitals and _is_doubtful_degree(capitals[3]) and _looks_whole(capitals[1]):
        return 0
    if capitals and capitals[2] == " " and capitals[3] in SHORT_FAMILIES:
        return 0
    return -1 if "," in text or _ends_in_initials(text) else int(_looks_whole(text))


def _settled(text: str, lead_of_given: int, note: Note | None) -> str:
    """Rewrite one name so that it reads in only one way. `lead_of_given` sums the other names' votes."""
    found = _CAPITALS_AT_END.fullmatch(text)
    if found is None or SUFFIX.fullmatch(found[3]) or ORGANISATION.search(text):
        return text
    name, gap, capitals = found.groups()
    if _is_doubtful_degree(capitals) and _is_complete(name, gap, capitals, lead_of_given):
        if note:
            note(left_out(capitals))
        return _settled(name, lead_of_given, note)
    if "," in text or "." in capitals:
        return text
    if lead_of_given > 0 and _LIKE_A_WORD.fullmatch(capitals):
        return f"{name} {{{capitals}}}"
    return f"{name}, {spaced_initials(capitals)}" if lead_of_given < 0 and capitals in SHORT_FAMILIES else text


def _is_complete(name: str, gap: str, capitals: str, lead_of_given: int) -> bool:
    """Tell whether a name needs no initials, so that the capitals after it must be a degree."""
    if "," in name:  # "Vashtani, Leila, MD" has its given name, and "Vashtani, Leila MD" may have three.
        return gap == ", " and (_looks_whole(name.partition(",")[0]) or not SUFFIX.fullmatch(name.rpartition(", ")[2]))
    if not _looks_whole(name):
        return False
    if lead_of_given > 0 or any(map(is_initials, name.split())):
        return True
    # Alone, "Arrieta Valdemoro, M.D." and "Arrieta Valdemoro MA" are more likely a compound family name.
    return lead_of_given == 0 and capitals in ("MD", "MPH", "MBA", "DDS", "DVM")
