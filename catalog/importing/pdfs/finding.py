"""Finding the paper that a PDF belongs to. What it seems to say is only a guess, so a record's rules do not serve."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import fuzz, process

from catalog.bibliography import differences, sameness, titles
from catalog.bibliography.folding import folded_letters
from catalog.bibliography.identifiers import find_arxiv_id, find_doi
from catalog.bibliography.record import Record
from catalog.bibliography.richtext import RichText, escape
from catalog.bibliography.titles import Likeness
from catalog.formats.pdf.reading import Guess
from catalog.formats.sites.layout import is_bundle
from catalog.importing.matching import PlannedPaper
from catalog.importing.plan import GivenPdf, PlanRow
from catalog.models import Paper

from .reading import record_of_name

MIN_TELLING_LETTERS = 20  # A shorter title may be a mere heading on the page.
NEAR_TITLE_SCORE = 85

_FILE_FIELDS = ("pdf", "file", "paperurl", "url_pdf")
_PDF_NAME = re.compile(r"[^/\\:;{}]+?\.pdf\b", re.IGNORECASE)


class Found(NamedTuple):
    """A paper, and a clause that says what leads to it. If that is not enough, an editor is asked."""

    paper: PlannedPaper
    reason: str
    is_certain: bool = True


def candidate_ids(pdfs: Sequence[GivenPdf], chosen: Iterable[str]) -> set[int]:
    """Return the ids of the papers whose title, key or file's name may fit a PDF, or that an editor has named."""
    papers = list(Paper.objects.only("key", "doi", "title_key", "extras"))
    title_keys = [paper.title_key for paper in papers]
    wanted, names = set[str](), {_file_name(pdf) for pdf in pdfs}
    for pdf in pdfs:
        wanted |= _title_keys(pdf) | _near_keys(pdf.guess, title_keys)
    labels = {*map(_label_of, chosen), *(folded_letters(name.removesuffix(".pdf")) for name in names)} - {""}
    return {
        paper.pk
        for paper in papers
        if paper.title_key in wanted
        or not labels.isdisjoint(map(folded_letters, (paper.key, paper.doi, paper.title_key)))
        or not names.isdisjoint(_names_in(paper.extras.get(field, "") for field in _FILE_FIELDS))
    }


class PaperFinder:
    """An index of papers by all that may lead from a PDF to them."""

    def __init__(self, papers: Iterable[PlannedPaper], rows: Iterable[PlanRow] = ()) -> None:
        self._by_identifier: dict[sameness.Identifier, list[PlannedPaper]] = defaultdict(list)
        self._by_title: dict[str, list[PlannedPaper]] = defaultdict(list)
        self._by_label: dict[str, list[PlannedPaper]] = defaultdict(list)  # By the folded citation key or DOI.
        self._by_file: dict[str, set[PlannedPaper]] = defaultdict(set)
        self._by_folder: dict[PurePosixPath, PlannedPaper] = {}  # A Hugo site has a folder for each paper.
        self._in_this_import = set()
        for paper in papers:
            self.add(paper)
        for row in rows:
            if row.paper and row.record:
                self._in_this_import.add(row.paper)
                self._add_file_names(row.paper, row.record)
                if is_bundle(page := PurePosixPath(row.file)) and page.parent.name:
                    self._by_folder[page.parent] = row.paper

    def add(self, paper: PlannedPaper) -> None:
        record = paper.record
        for identifier in sameness.identifiers_of(record):
            self._by_identifier[identifier].append(paper)
        self._by_title[titles.unmarked_key(record.title)].append(paper)
        for label in {folded_letters(record.key), folded_letters(record.doi)} - {""}:
            self._by_label[label].append(paper)
        self._add_file_names(paper, record)

    def _add_file_names(self, paper: PlannedPaper, record: Record) -> None:
        places = [*(record.extras.get(field, "") for field in _FILE_FIELDS), *(link.url for link in record.links)]
        for name in _names_in(places):
            self._by_file[name].add(paper)

    def named(self, text: str) -> PlannedPaper | None:
        """Return the one paper with this citation key, DOI or title."""
        return _only(self._by_label.get(_label_of(text)) or self._by_title.get(_key_of(text), ()))

    def find(self, pdf: GivenPdf) -> Found | None:
        """Return the paper that the PDF's first pages or its name lead to, or else one that it may belong to."""
        clues = [self._by_its_identifier(pdf.guess), self._by_its_title(pdf), self._by_its_name(pdf)]
        found = [clue for clue in clues if clue]
        return next((clue for clue in found if clue.is_certain), found[0] if found else None)

    def _by_its_identifier(self, guess: Guess) -> Found | None:
        for name, value in sameness.identifiers_of(guess.record) if guess.record else ():
            # Chapters carry their book's DOI, so the pages must also show the paper's title or its first author.
            papers = self._by_identifier.get((name, value), [])
            fitting = [paper for paper in papers if _prints_title(guess, paper.record)]
            if fitting or (len(papers) == 1 and _prints_first_author(guess, papers[0].record)):
                return Found(_closest(guess, fitting or papers), f"its {differences.IDENTIFIER_LABELS[name]}")
            if len(papers) == 1:
                return Found(papers[0], "their titles differ", is_certain=False)
        return None

    def _by_its_title(self, pdf: GivenPdf) -> Found | None:
        guess, keys = pdf.guess, _title_keys(pdf)
        near = _near_keys(guess, list(self._by_title))
        papers = [paper for key in sorted(keys | near) for paper in self._by_title.get(key, ())]
        doubts = {paper: _doubt(guess, paper.record, keys) for paper in papers}
        if certain := [paper for paper, doubt in doubts.items() if not doubt]:
            return Found(_closest(guess, certain), "its title")
        alike = (
            paper for paper in papers if guess.record and not titles.titles_plainly_differ(guess.record, paper.record)
        )
        return next((Found(paper, doubts[paper], is_certain=False) for paper in alike), None)

    def _by_its_name(self, pdf: GivenPdf) -> Found | None:
        name = _file_name(pdf)
        placed = _only(self._by_file.get(name, ())) or self._by_folder.get(PurePosixPath(pdf.file.name).parent)
        paper = placed or _only(self._by_label.get(folded_letters(name.removesuffix(".pdf")), ()))
        if paper and (pdf.guess.record is None or placed in self._in_this_import):
            return Found(paper, "the file's name")
        if paper and _prints_first_author(pdf.guess, paper.record):
            return Found(paper, "their titles differ", is_certain=False)
        return None


def _doubt(guess: Guess, record: Record, printed_keys: set[str]) -> str:
    """Return why a paper with a title like the PDF's may be another work, or "" if it is the PDF's."""
    key = titles.unmarked_key(record.title)
    is_telling = len(key) >= MIN_TELLING_LETTERS and not titles.is_stock_title(record.title)
    if guess.record is None:
        return "" if is_telling else "many pieces have such a title"
    is_title = titles.likeness(guess.record, record) >= Likeness.MISSPELT or lacks_subtitle(guess.record, record)
    # A line may be only the start of the title, which then is another one.
    is_heading = is_telling and key in printed_keys and key not in titles.title_key(guess.record)
    if not (is_title or is_heading):
        return "their titles differ slightly"
    if have_other_dois(guess.record, record):
        return "they differ in DOI"
    if titles.is_stock_title(record.title) and guess.record.year != record.year:
        return "many pieces have such a title"
    lacks_authors = is_title and (not record.creators or (is_telling and not guess.record.authors))
    is_signed = any(folded_letters(name.family) in guess.letters for name in record.creators.names[:3])
    return "" if is_signed or lacks_authors else "their authors differ"


def have_other_dois(one: Record, other: Record) -> bool:
    """Tell whether both records have a publisher's DOI, and not the same."""
    dois = {record.doi.lower() for record in (one, other) if record.doi and not differences.is_preprint(record)}
    return len({doi for doi in dois if not find_arxiv_id(doi)}) > 1


def lacks_subtitle(one: Record, other: Record) -> bool:
    """Tell whether one title is the other up to its colon or dash."""
    return _main_key(one) == titles.title_key(other) or _main_key(other) == titles.title_key(one)


def _main_key(record: Record) -> str:
    return _key_of(re.split(r"[:?] | [-–—] |—", record.title.as_plain())[0])


def _label_of(typed: str) -> str:
    """Return the folded form of what an editor has typed. A DOI is often pasted with its resolver."""
    return folded_letters(find_doi(typed) or typed)


def _key_of(text: str) -> str:
    return titles.unmarked_key(RichText(escape(text)))


def _title_keys(pdf: GivenPdf) -> set[str]:
    """Return the keys of all that may be a PDF's title. Reference managers name a file “Author - Year - Title”."""
    if record := pdf.guess.record:
        return {*pdf.guess.headings, titles.unmarked_key(record.title), _main_key(record)}
    return {*pdf.guess.headings, _key_of(record_of_name(pdf.file).title.as_plain().rpartition(" - ")[2])}


def _near_keys(guess: Guess, keys: Sequence[str]) -> set[str]:
    """Return the title keys that are like that of the guess, or that go on where it ends."""
    if guess.record is None:
        return set()
    own = titles.unmarked_key(guess.record.title)
    near = process.extract(own, keys, scorer=fuzz.ratio, score_cutoff=NEAR_TITLE_SCORE, limit=10)
    return {key for key, _score, _index in near} | {key for key in keys if key.startswith(own)}


def _prints_title(guess: Guess, record: Record) -> bool:
    is_alike = guess.record is not None and not titles.titles_plainly_differ(guess.record, record)
    return is_alike or titles.unmarked_key(record.title) in guess.headings


def _prints_first_author(guess: Guess, record: Record) -> bool:
    return any(folded_letters(name.family) in guess.letters for name in record.authors.names[:1])


def _closest(guess: Guess, papers: Sequence[PlannedPaper]) -> PlannedPaper:
    """Return the likeliest of several versions of a work, such as a preprint and a conference's and a journal's."""
    own = guess.record

    def distance(paper: PlannedPaper) -> tuple[float, ...]:
        record = paper.record
        years = abs(own.year - record.year) if own and own.year and record.year else 1
        is_other_kind = differences.is_preprint(record) != bool(own and differences.is_preprint(own))
        is_retitled = own is not None and titles.title_key(own) != titles.title_key(record)
        return record.hidden, is_other_kind, is_retitled, years

    return min(papers, key=distance)


def _only(papers: Iterable[PlannedPaper]) -> PlannedPaper | None:
    distinct = set(papers)
    return distinct.pop() if len(distinct) == 1 else None


def _file_name(pdf: GivenPdf) -> str:
    return PurePosixPath(pdf.file.name).name.lower()


def _names_in(places: Iterable[str]) -> set[str]:
    """Return the names of the PDFs in paths, in URLs, and in the `file` fields of Zotero and JabRef."""
    return {name.strip().lower() for place in places for name in _PDF_NAME.findall(unquote(place)[:2000])}
