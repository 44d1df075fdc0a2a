"""Finding the authors' names among the lines round a title, and telling them from affiliations."""

import re
from collections.abc import Sequence

from catalog.bibliography.folding import folded_letters

from .abstracts import starts_abstract
from .lines import RAISED, UNKNOWN, Line, Page

MAX_LINES_BEFORE_NAMES = 7

_PARTICLES = set("van von der den de del della di da do dos das du la le ten ter bin ibn al el y af zu".split())
# Any sign parts names, since an envelope or an ORCID's logo may be drawn by any character.
_SEPARATOR = re.compile(r"[^\w\s.'’`´¨\u0300-\u036f-]|\b(?:and|AND|und)\b|\d+")
# These stand among names, and are passed over.
_ADDITION = re.compile(
    r"\((?:[^()]*)\)|\[[^\[\]]*\]|^(?:by|authors?)\b:?|\b(?:(?:Life |Senior |Student |Graduate )*(?:Member|Fellow),? ?"
    r"(?:IEEE|ACM|OSA|SPIE|AIAA|ASCE)|Prof\.|Dr\.|Sir\b)|\bet al\b\.?",
    re.IGNORECASE,
)
_DEGREE = re.compile(
    r"(?:(?:Ph\.? ?D|M\.?D|[MB]\.?Sc?|M\.?P\.?H|[MB]\.?A|R\.?N|D\.?Phil|MBBS|F[AR][A-Z]{1,3}"
    r"|IEEE|Jr|I[Dd]|III?)\.? ?)++|[a-z]|\W*"
)
_WORD_OF_A_NAME = re.compile(r"(?:[a-z]{1,2}['’-])?[^\W\d_]+(?:(?:\.?-|['’.])[^\W\d_]+)*\.?")
_NOT_A_PERSON = re.compile(
    r"\b(?:univ|institu|istitut|depart|dept\b|dipart|facult|fakult|school|college|laborato|labs?\b|cent(?:er|re|ro)\b"
    r"|academ|research|scien|technolog|technische|engineer|informati[ck]|comput|mathemat|physics|chemistry|biolog"
    r"|medic|hospital|division|foundation|society|association|corporation|company|inc\b|ltd\b|gmbh|group\b|national"
    r"|international|politec|polytec|hochschule|[eé]cole|observator|museum|campus|street\b|avenue|road\b|google"
    r"|microsoft|facebook|deepmind|amazon|nvidia|inria|cnrs|carnegie mellon|eth z|max.planck|united (?:states|kingdom)"
    r"|new (?:york|zealand)|hong kong|los angeles|san (?:diego|francisco|jose)|mountain view|journal|proceedings"
    r"|conference|workshop|volume|article|paper\b|abstract|introduction|keywords?\b|received|accepted|published"
    r"|submitted|correspond|copyright|open access|e-?mail|editor|report\b|thesis|supervis|version|anonymous|systems?\b"
    r"|learning|analysis|models?\b|networks?\b|data\b|study\b|review\b|approach|studies|contents|author"
    r"|(?:the|of|for|with|from)\b(?![.-])|(?:janu|febru)ary|(?:septem|octo|novem|decem)ber|p\. ?o\. box)",
    re.IGNORECASE,
)
_ACRONYM = re.compile(r"\b(?:TU|UC|KU|ETH|MIT|IBM|EPFL|KTH|RWTH|USA|UK|AI)\b")
_DATE = re.compile(r"\b(?:19|20)\d\d\b")


def names_near(title: Sequence[Line], page: Page) -> list[str]:
    """Return the authors' names, which follow the title or, in a few journals, stand just above it."""
    if lines := lines_from_names(title, page):
        return _names_from(lines, page)
    return next((names_in(line.parted) for line in page.above(title[0])[:1] if line.size < title[0].size), [])


def lines_from_names(title: Sequence[Line], page: Page) -> list[Line]:
    """Return the lines from the first that holds names, if one does so close under the title, up to the abstract."""
    left, right = min(line.left for line in title), max(line.right for line in title)
    lower = [line for line in page.lines if line.baseline > title[-1].baseline + title[-1].size / 2]
    # Small type beside the title is a side bar, which may name editors and reviewers.
    lower = [line for line in lower if (left < line.right and line.left < right) or line.size > 0.85 * page.usual_size]
    lower = lower[: next((index for index, line in enumerate(lower) if starts_abstract(line)), len(lower))]
    with_names = (index for index, line in enumerate(lower[:MAX_LINES_BEFORE_NAMES]) if has_names(line, page))
    lines = lower[next(with_names, len(lower)) :]
    return lines[1:] if len(lines) > 1 and _is_subtitle(lines[0], lines[1]) else lines


def _is_subtitle(line: Line, following: Line) -> bool:
    """Tell whether a line that looks like one name stands over the real names, which are set in another way."""
    is_bare = len(_parts(line.parted)) == 1 and not re.search(rf"[{RAISED}.*∗†,]", line.parted)
    is_set_apart = following.baseline > line.baseline + line.size / 2 and following.font != line.font
    has_marks = RAISED in following.parted and not following.parted.startswith(RAISED)
    looks_signed = has_marks or following.size >= line.size or len(names_in(following.parted)) > 2
    return is_bare and is_set_apart and looks_signed and bool(names_in(following.parted))


def has_names(line: Line, page: Page) -> bool:
    """Tell whether a line starts with a name. A subtitle can look like one, but its words come again in the text."""
    names = names_in(line.parted)
    return bool(names) and not page.common_words.issuperset(names[0].lower().replace("-", " ").split())


def _names_from(lines: Sequence[Line], page: Page) -> list[str]:
    """Return the names in the first of these lines, and in the further ones that are set like it."""
    first, *others = lines
    texts, previous = [first.parted], first
    has_met_affiliation = False
    for line in others:
        if line.baseline - previous.baseline > 9 * first.size or _is_prose(line):
            break
        if not line.has_size_of(first) or (line.font != first.font and not _is_open(texts[-1], previous, line)):
            continue
        above = next(iter(page.above(line)), line)
        is_beside = line.baseline - previous.baseline < 1
        starts_block = line.baseline - above.baseline > 1.7 * line.size
        may_be_names = is_beside or (not line.parted.startswith(RAISED) and (starts_block or not has_met_affiliation))
        if _is_open(texts[-1], previous, line) and not _NOT_A_PERSON.search(texts[-1] + line.text):
            texts[-1] += line.parted if texts[-1].endswith("-") else _joint(texts[-1], line) + line.parted
        elif may_be_names and has_names(line, page):
            texts.append(line.parted)
        else:
            has_met_affiliation = True
            continue
        previous = line
    return list(dict.fromkeys(name for text in texts for name in names_in(text)))


def _is_open(text: str, previous: Line, line: Line) -> bool:
    """Tell whether a line goes on with a list of names that the line before it has left unfinished."""
    is_next = previous.size / 2 < line.baseline - previous.baseline < 2.2 * line.size and line.overlaps(previous)
    ends_open = text.rstrip(RAISED).endswith((",", " and", "&", "·", "-")) or line.text.startswith(("and ", "& "))
    may_go_on = is_next and not line.parted.startswith(RAISED)
    return may_go_on and (ends_open or (line.font == previous.font and _ends_within_name(text, line)))


def _ends_within_name(text: str, line: Line) -> bool:
    """Tell whether a list of several names breaks off within one, which the next line completes."""
    *whole, last = _parts(text)
    if not whole or len(names_in(text)) < len(whole) or text.endswith(RAISED):
        return False
    has_more = RAISED in line.parted or any(map(_is_name, _parts(line.parted)[1:]))
    return not _is_name(last) or (has_more and not names_in(line.parted))


def _joint(text: str, line: Line) -> str:
    """Return what stands between two lines of names: a comma, unless one name runs over both."""
    return ", " if _is_name(_parts(text)[-1]) and names_in(line.parted) else " "


def _is_prose(line: Line) -> bool:
    return sum(word.islower() and len(word) > 3 for word in line.text.split()) > 5


def _parts(text: str) -> list[str]:
    parts = (" ".join(part.split()) for part in _SEPARATOR.split(_ADDITION.sub(" ", text.replace(UNKNOWN, ""))))
    return [part for part in parts if not _DEGREE.fullmatch(part)] or [""]


def names_in(text: str) -> list[str]:
    """Return the names with which a text starts. They end where something else follows, such as an affiliation."""
    if "@" in text:
        text = re.sub(r"\S*@.*", "", text)
    parts, names = _parts(text), []
    if _DATE.search(text) and len(parts) < 3:
        return []
    for part in parts:
        # ACM's journals print a name in capitals, and its affiliation after a comma.
        if not _is_name(part) or (parts[0].isupper() and not part.isupper()):
            break
        names.append(_retyped(part))
    return names


def _is_name(text: str) -> bool:
    words = text.split()
    if not 2 <= len(words) + bool(re.search(r"\.\w\w", text)) <= 6 or _NOT_A_PERSON.search(text):
        return False
    if _ACRONYM.search(text) and not text.isupper():
        return False
    is_shaped = all(_WORD_OF_A_NAME.fullmatch(word) and (not word.islower() or word in _PARTICLES) for word in words)
    return is_shaped and not words[-1].islower() and any(len(word.strip(".")) > 1 for word in words)


def _retyped(name: str) -> str:
    """Return a name with spaces after its initials, and without a final full stop or words in capitals."""
    name = re.sub(r"(?<=\w\w)\.$", "", re.sub(r"\.(?=\w)", ". ", name))
    words = name.split()
    for index, word in enumerate(words):
        if word.isupper() and index and word.lower() in _PARTICLES and index < len(words) - 1:
            words[index] = word.lower()
        elif word.isupper() and (len(word) > 3 or name.isupper()):
            words[index] = re.sub(r"^Mc\w", lambda found: f"Mc{found[0][-1].upper()}", word.title())
    return " ".join(words)


def names_in_metadata(text: str, page: Page) -> list[str]:
    """Return the names that the metadata gives, if the page prints them. Otherwise they may be a typesetter's."""
    names, printed = names_in(text), folded_letters(page.text)
    return names if all(folded_letters(name.split()[-1]) in printed for name in names) else []
