"""Finding a paper's title: large type near the top that is no journal's name, and that authors follow."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from catalog.bibliography.folding import folded_letters

from .abstracts import starts_abstract
from .authors import has_names, lines_from_names, names_in
from .lines import RAISED, UNKNOWN, Line, Page
from .prose import is_in_capitals, joined, without_capitals

MAX_LINES, MAX_CHARS = 6, 400
MAX_BLOCKS_WEIGHED = 25

# What a publisher prints over a title, on a line of its own.
_LABEL = re.compile(
    r"(?:(?:original|research|review|regular|full|length|short|brief|technical|invited|open|access|special|issue"
    r"|articles?|papers?|reports?|letters?|communications?|notes?|contribution|investigation|perspective|preprint"
    r"|accepted|author|manuscript|nih|hhs|public|draft|chapter|info|check for updates|\d++)\W*+)++",
    re.IGNORECASE,
)
_NO_TITLE = re.compile(
    r"^(?:the )?(?:(?:\w+ ){0,2}journal (?:of|on|for)|proceedings of|(?:ieee|acm) transactions|lecture notes in"
    r"|annals of|arxiv:|university of|department of|published (?:as|in)|to (?:appear|cite))"
    r"|^this is (?:an?|the) .*\b(?:version|manuscript|reprint|copy|article)\b"
    r"|https?://|www\.|\bissn\b|\bdoi\b|©|\w@\w|\bvol(?:\.|ume) ?\d|manuscript no|contents lists|downloaded from"
    r"|research (?:online|explorer|portal|archive)|repository$|(?:\buniversity|\bjournal|\bletters)$",
    re.IGNORECASE,
)
_OPEN_END = re.compile(r"(?:[:–—-]|\b(?:of|for|and|in|on|with|the|to|from|via|using))$", re.IGNORECASE)
_FOOTNOTE_MARKS = f"{RAISED}*∗⋆†‡§☆★✩{UNKNOWN} "


class Title(NamedTuple):
    """Lines that may be the title, with a score that can be compared with that of another page's."""

    lines: list[Line]
    page: Page
    score: float
    has_authors: bool

    @property
    def key(self) -> str:
        return _key(self.lines)


def likeliest_title(page: Page, stated: str) -> Title | None:
    """Return the page's likeliest title. `stated` is the title in the metadata, which is wrong in many files."""
    blocks = sorted(_blocks(page), key=lambda block: -block[0].size)[:MAX_BLOCKS_WEIGHED]
    return max((_weighed(block, page, stated) for block in blocks), key=lambda title: title.score, default=None)


def _key(lines: Sequence[Line]) -> str:
    return folded_letters(" ".join(line.marked.replace(RAISED, "") for line in lines))


def _blocks(page: Page) -> Iterator[list[Line]]:
    """Yield the runs of lines that are set alike, one under the other, and that are short enough for a title."""
    taken: set[Line] = set()
    for first in page.lines:
        if first in taken or _LABEL.fullmatch(first.text) or starts_abstract(first):
            continue
        block = [first]
        for line in page.below(first):
            if line.size < 0.75 * first.size and line.baseline - block[-1].baseline < first.size:
                continue  # This is part of a formula, or a note beside the title.
            if not _continues(block, line, page):
                break
            block.append(line)
        taken.update(block)
        if len(block) <= MAX_LINES and sum(map(str.isalpha, _key(block))) >= 4 and len(_key(block)) <= MAX_CHARS:
            yield block


def _continues(block: Sequence[Line], line: Line, page: Page) -> bool:
    last = block[-1]
    gap = (line.baseline - last.baseline) / last.size
    if not line.has_size_of(last) or gap > 2.4 or starts_abstract(line):
        return False
    if _OPEN_END.search(last.text):
        return True
    if len(block) > 1 and gap > 1.3 * (block[1].baseline - block[0].baseline) / last.size:
        return False
    # Where a title is hardly larger than the names under it, only its font or a gap sets it off.
    has_other_font = line.font != block[0].font
    is_set_off = line.size < 1.5 * page.usual_size and (has_other_font or gap > 1.7)
    return not (is_set_off and (has_names(line, page) or (has_other_font and gap > 1.7)))


def _has_authors(block: Sequence[Line], page: Page) -> bool:
    """Tell whether names follow the lines, with at most a subtitle between. Under a banner, the title comes first."""
    names = lines_from_names(block, page)
    if not names:
        return False
    between = [line for line in page.below(block[-1]) if line.baseline < names[0].baseline - names[0].size]
    large = [line for line in between if line.size > 1.1 * names[0].size and len(line.text.split()) > 2]
    return not large or (large[0].size < block[0].size and large[0].baseline - block[-1].baseline < 2 * block[0].size)


def _weighed(block: list[Line], page: Page, stated: str) -> Title:
    text, key = " ".join(line.text for line in block), _key(block)
    words, has_authors = len(text.split()), _has_authors(block, page)
    neighbours = " ".join(line.text for line in (*page.above(block[0])[:1], *page.below(block[-1])[:1])).lower()
    # A journal's name comes again with a volume or a year.
    is_journal = words < 9 and any(
        re.match(rf"{re.escape(key)}(?:vol(?:ume)?)?\d{{3}}", folded_letters(line.text)) for line in page.lines
    )
    clues = (
        (has_authors, 1.5),
        (len(key) >= 10 and fuzz.ratio(key, folded_letters(stated)) >= 90, 1.5),
        (_NO_TITLE.search(text), 0.35),
        (is_journal or re.search("journal homepage|contents lists available", neighbours), 0.4),
        (words == 1 and text.isascii(), 0.4),
        (words == 2, 0.65),
        (words == 3, 0.85),
        (len(names_in(block[0].marked)) > 1 and "," in text, 0.6),
        (text[0].islower() and text.islower(), 0.7),
        (block[0].size < 0.95 * page.usual_size, 0.6),
        (block[0].baseline > 0.55 * page.height, 0.5),
    )
    # A banner may be of any size, so type counts for no more once it is plainly large.
    score = min(block[0].size, 18 + block[0].size / 20)
    for applies, factor in clues:
        score *= factor if applies else 1
    return Title(block, page, score, has_authors)


def subtitle_of(title: Title) -> list[Line]:
    """Return the lines in smaller type that complete a title which ends in a colon or a dash."""
    lower = title.page.below(title.lines[-1])
    if not (lower and title.lines[-1].text.endswith((":", "–", "—"))) or names_in(lower[0].marked):
        return []
    block = lower[:1]
    for line in lower[1:MAX_LINES]:
        if not _continues(block, line, title.page) or names_in(line.marked):
            break
        block.append(line)
    return block


def title_text(lines: Sequence[Line], stated: str, context: str) -> str:
    """Return a title as its author typed it. The metadata's is taken where it only mends the printed one."""
    *upper, last = lines
    ending = last.marked.rstrip(_FOOTNOTE_MARKS) if last.marked.count(RAISED) < 2 else last.text.rstrip(_FOOTNOTE_MARKS)
    text = joined([*(line.text for line in upper), last.text if RAISED in ending else ending], context)
    text = re.sub(r"^OPEN (?=\S*[a-z]|A )", "", text)  # Nature's journals print this beside the title.
    is_stated = folded_letters(text) == folded_letters(stated)
    lacks_letters = UNKNOWN in text and fuzz.ratio(folded_letters(text), folded_letters(stated)) >= 90
    if lacks_letters or (is_stated and is_in_capitals(text)):
        text = stated
    text = text.replace(UNKNOWN, "")
    return without_capitals(text, context) if is_in_capitals(text) else text
