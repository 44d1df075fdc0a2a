"""Citation strings in any style. Only what is clear is taken from them."""

import re
from dataclasses import dataclass, field

from rapidfuzz.fuzz import partial_ratio_alignment

from catalog.bibliography.byline_parsing import split_byline
from catalog.bibliography.name_parsing import PARTICLES, is_initials, names_organisation

from ..type_names import names_meeting
from .markup import as_names, as_plain
from .venues import MAX_LINE_CHARS, YEAR, Venue, parse_venue

_SAME_TITLE = 85  # Of 100. A citation often differs from the title in a word or a typing mistake.
_QUOTED = re.compile(r'["“]\s*(?P<title>[^"“”]{10,500}?)[,.]?\s*["”]')
_YEAR_AFTER_NAMES = rf"[ ,(]+(?P<year>{YEAR})[a-z]?(?:, [A-Za-z]+(?: \d+)?)?\)?"
_AUTHOR_YEAR = re.compile(rf"(?P<names>[^\d]+?){_YEAR_AFTER_NAMES}[.,:]? (?P<rest>.+)")
_SENTENCE = re.compile(r"(?P<title>(?:[^.?!]|[.?!](?! )){15,}[?!]?)\.?(?: (?P<rest>.*)|$)")
# "J. Phys. A" looks like a name, so without a title only these forms show where the names end.
_INVERTED_NAME = r"[^\W\d][^\d,.;:]{1,30}, (?:[A-Z]\.[ -]?)+"
_LEADING_NAMES = re.compile(
    r"[^\d:]+? et al\b\.?"
    rf"|[^\d:]+?, (?:(?:and|&) )?{_INVERTED_NAME}(?![,A-Z]\.|,? (?:[A-Z]\.|and |& |{_INVERTED_NAME}))"
)
_FIRST_SENTENCE = re.compile(r".+?(?:(?<=[^\W\d]{2})\.(?= )|$)")
_KIND_OF_DOCUMENT = re.compile(
    r"^\[[A-Z/]{1,5}\](?://)?"
)  # The Chinese standard puts `[J]` or `[C]//` after the title.
_OMISSION = re.compile(r",? *(?:…|\.\.\.)")
_NOT_A_NAME = re.compile(
    r"[\d:@/]|\b(?:journal|letters|reviews?|transactions|press|science|nature|research|systems|your name|arxiv)\b", re.I
)
_JOINING_WORDS = frozenset({*PARTICLES, "et", "al", "al.", "others", "y", "e"})


@dataclass(slots=True)
class Citation:
    """The clear parts of a citation string. `unclear` has the words before the title that are no list of names."""

    title: str = ""
    authors: str = ""
    venue: Venue = field(default_factory=Venue)
    unclear: str = ""


def parse_citation(written: str, title: str, *, has_authors: bool) -> Citation:
    """Split a citation into its parts. The paper's title, if it is known, shows where the names end."""
    if len(written) > MAX_LINE_CHARS:
        return Citation(unclear=written)
    text = as_plain(as_names(written))
    if span := _title_span(text, title):
        start, end = span
        before, title, after = text[:start], text[start:end], text[end:]
    elif quoted := _QUOTED.search(text):
        before, title, after = text[: quoted.start()], quoted["title"], text[quoted.end() :]
    elif (dated := _AUTHOR_YEAR.fullmatch(text)) and lists_people(dated["names"]):
        before, after = text[: dated.start("rest")], dated["rest"]
        # What follows is the title, if the paper has none yet, or a title in other words if a venue comes after it.
        if (sentence := _SENTENCE.fullmatch(after)) and (sentence["rest"] or not title):
            title, after = sentence["title"], sentence["rest"] or ""
    elif names := _leading_names(text, has_authors=has_authors):
        before, after = names, text[len(names) :]
    else:
        return Citation(venue=parse_venue(written))
    after = _KIND_OF_DOCUMENT.sub("", after).lstrip(" .,:;?!\"”’'")
    citation = Citation(title, venue=parse_venue(_with_italics(after, written)))
    before = before.strip(" ,:;\"“‘'")
    if dated := re.search(rf"(?:{_YEAR_AFTER_NAMES})[.,: ]*$", f" {before}"):
        before, citation.venue.year = f" {before}"[: dated.start()].strip(), dated["year"]
    listed = _without_omission(re.sub(r"(?:(?<=\w\w)(?<!\bal)|(?<=\.) ?)\.$", "", before))
    if looks_like_names(listed):
        citation.authors = listed
    else:
        citation.unclear = before
    return citation


def looks_like_names(text: str) -> bool:
    """Tell whether the text could be a list of people, and nothing else."""
    if not text or len(text) > MAX_LINE_CHARS or _NOT_A_NAME.search(text) or names_meeting(text):
        return False
    names = [name for name in split_byline(text, typed=True) if not names_organisation(name)]
    for words in (re.findall(r"[^\s,]+", name) for name in names):
        if len(words) > 7 or any(word.islower() and word not in _JOINING_WORDS for word in words):
            return False
    return bool(re.search(r"\w", text))


def lists_people(text: str) -> bool:
    """Tell whether the text is plainly names, and not a venue in capitalised words such as `Tidal Studies`."""
    has_initials = any(is_initials(word) for word in text.split()[1:]) and "," in text
    parts = re.split(r", ?(?:and )?| and ", text)
    are_whole_names = ("," in text or len(parts) > 2) and all(" " in part.strip() for part in parts)
    is_plain = has_initials or "et al" in text or (are_whole_names and not names_organisation(text))
    return is_plain and looks_like_names(_without_omission(text))


def _leading_names(text: str, *, has_authors: bool) -> str:
    """Return the names that open a citation which has no title, or an empty string."""
    if (names := _LEADING_NAMES.match(text)) and looks_like_names(names[0]):
        return names[0]
    sentence = None if has_authors else _FIRST_SENTENCE.match(text)
    return sentence[0] if sentence and lists_people(sentence[0].rstrip(".")) else ""


def _title_span(text: str, title: str) -> tuple[int, int] | None:
    wanted, searched = (re.sub(r"[A-Z]+", lambda word: word[0].lower(), each) for each in (title.rstrip("."), text))
    if not wanted or len(wanted) > len(text):
        return None
    if exact := re.search(rf"(?<!\w){re.escape(wanted)}(?!\w)", searched):
        # A short title can be a word of the venue's name, so it must stand apart.
        stands_apart = not re.search(r"\w $", text[: exact.start()]) or len(wanted) > 30
        return exact.span() if stands_apart else None
    found = partial_ratio_alignment(wanted[:500], searched, score_cutoff=_SAME_TITLE) if len(wanted) > 20 else None
    if found is None:
        return None
    # The match may be a few letters off, so its ends move to the nearest punctuation.
    starts = [0, *(mark.end() for mark in re.finditer(r'[.,:)] ["“]?|["“]', text))]
    ends = [*(mark.start() for mark in re.finditer(r'[.,?!"”]| \(', text)), len(text)]
    start = min(starts, key=lambda position: abs(position - found.dest_start))
    end = min(ends, key=lambda position: abs(position - found.dest_end))
    return (start, end) if start < end else None


def _with_italics(venue: str, written: str) -> str:
    """Give the venue's name back the italics that it was written in, since they show where it ends."""
    for italic in re.finditer(r"<(?:i|em)>([^<>]+)</|[*_]([^*_]+)[*_]", written):
        name = as_plain(italic[1] or italic[2])
        if name and venue.removeprefix("In ").startswith(name):
            return venue.replace(name, f"<i>{name}</i>", 1)
    return venue


def _without_omission(names: str) -> str:
    """Return the names before an ellipsis, and `et al.` The last author's place after it is unknown."""
    first, *omitted = _OMISSION.split(names)
    return f"{first}, et al." if omitted else names
