"""From the first pages of a PDF to a guessed Record, and to the clues by which its paper can be found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from catalog.bibliography.byline_parsing import byline_of
from catalog.bibliography.folding import folded_letters, tidy
from catalog.bibliography.record import Record
from catalog.bibliography.richtext import RichText, escape
from catalog.bibliography.titles import unmarked_key
from catalog.formats.contract import UnreadableFileError
from catalog.formats.draft import Draft, read_record

from .abstracts import abstract_of
from .authors import names_in_metadata, names_near
from .identifiers import own_arxiv_id, own_doi, year_of
from .lines import RAISED, UNKNOWN, Page, page_of
from .process import PdfProcess
from .titles import MAX_LINES, Title, likeliest_title, subtitle_of, title_text

MIN_LETTERS = 20
MAX_HEADING_STARTS = 25

# Publishers and repositories put a sheet with such words before a paper.
_COVER_SHEET = re.compile(
    r"to cite this|cite this (?:article|version)|citation for (?:the )?published|terms (?:and|&) conditions|hal id"
    r"|see discussions, stats|general rights|take.?down policy|downloaded from|repository|stable url|please cite"
    r"|(?:accepted|author'?s?) (?:manuscript|version)|journal pre-proof|you may also like|document version",
    re.IGNORECASE,
)
_SIGN = re.compile(r"[^\w\s.,·…-]")  # A table of contents is mostly dots, so those do not count.
_SCANNED = "This PDF has no text on its first pages, so it is probably a scan."


@dataclass(frozen=True, slots=True)
class Guess:
    """What the first pages of a PDF seem to say. Without a record, `problem` gives the cause."""

    record: Record | None = None
    problem: str = ""
    headings: frozenset[str] = frozenset()  # The title keys of all that may be its title, in case the guess is wrong.
    letters: str = ""  # The folded text of the first pages, in which to look for an author's name.


def guess_paper(process: PdfProcess, data: bytes) -> Guess:
    """Read the first pages of a PDF, and guess its title, authors, abstract, year and identifiers."""
    try:
        front = process.front(data)
    except UnreadableFileError as error:
        return Guess(problem=str(error))
    pages = [page_of(page) for page in front.pages]
    metadata = {name: tidy(value) for name, value in front.metadata.items()}
    text = "\n".join(page.text for page in pages)
    headings = frozenset({_title_key(metadata["Title"]), *(key for page in pages for key in _headings(page))} - {""})
    letters = sum(map(str.isalpha, text))
    title = _title(pages, metadata["Title"])
    if letters < MIN_LETTERS:
        return Guess(problem=_SCANNED, headings=headings)
    if letters < len(_SIGN.findall(text)):
        return Guess(problem="The fonts of this PDF do not say which letters they draw.", headings=headings)
    record = title and read_record(partial(_fill, pages, title, metadata), line=None, text="").record
    problem = "" if record else "No title was found on the first pages of this PDF."
    return Guess(record, problem, headings, folded_letters(text))


def _title(pages: Sequence[Page], stated: str) -> Title | None:
    """Return the title on the first page, or that on the second if the first is a cover sheet."""
    titles = [title for page in pages if (title := likeliest_title(page, stated))]
    if len(titles) < 2:
        return next(iter(titles), None)
    first, second = titles
    stands_out = second.has_authors and second.lines[0].size > 1.1 * second.page.usual_size
    is_repeated = len(second.key) > 15 and second.key[:60] in folded_letters(first.page.text)
    is_cover = bool(_COVER_SHEET.search(first.page.text)) and len(first.page.text) < len(second.page.text)
    is_better = is_repeated or (second.score > first.score and (is_cover or not first.has_authors))
    return second if stands_out and is_better else first


def _fill(pages: Sequence[Page], title: Title, metadata: dict[str, str], draft: Draft) -> None:
    page, context = title.page, "\n".join(page.text for page in pages)
    lines = [*title.lines, *subtitle_of(title)]
    text, whole = title_text(lines, metadata["Title"], context), _title_key(metadata["Title"])
    has_subtitle = whole != _title_key(text) and whole.startswith(_title_key(text)) and whole in _headings(page)
    draft.title = RichText(escape(metadata["Title"] if has_subtitle else text))
    printed, stated = names_near(lines, page), names_in_metadata(metadata["Author"], page)
    draft.authors = byline_of(printed or stated)
    draft.abstract = RichText(escape(abstract_of(page, lines[-1], context).replace(UNKNOWN, "")))
    arxiv_id = own_arxiv_id(pages)
    draft.set("arxiv", arxiv_id)
    draft.set("doi", own_doi(pages, title.key, " ".join(metadata[name] for name in ("doi", "Subject", "Title"))))
    draft.set_date(year_of(page, arxiv_id) or year_of(pages[0], ""))


def _title_key(text: str) -> str:
    return unmarked_key(RichText(escape(text))) if text else ""


def _headings(page: Page) -> set[str]:
    """Return the title keys of each run of lines, one under the other, that starts in the page's first lines."""
    keys = set()
    for first in (line for line in page.lines[:MAX_HEADING_STARTS] if line.size >= page.usual_size):
        text = ""
        for line in (first, *page.below(first)[:MAX_LINES]):
            text += " " + line.marked.replace(RAISED, "")
            keys.add(_title_key(text))
    return keys
