"""Reading what a member puts into the box: a PDF, a DOI, an arXiv id or one entry of a bibliography."""

from contextlib import suppress
from typing import NamedTuple

from django.utils.translation import gettext as _
from msgspec.structs import replace

from catalog.bibliography.folding import tidy, without_controls
from catalog.bibliography.identifiers import find_doi, parse_arxiv_id
from catalog.bibliography.record import Record
from catalog.bibliography.richtext import RichText, escape
from catalog.bibliography.titles import title_key, titles_plainly_differ
from catalog.curation.errors import RefusedError
from catalog.formats.contract import Reading
from catalog.formats.pdf.files import PdfFile
from catalog.formats.reading import InputFile, read_files
from catalog.importing.inputs import PASTED_TEXT, Inputs
from catalog.importing.lookups import looked_up
from catalog.importing.pasting import split_pasted
from catalog.importing.planning import plan_import
from catalog.models import Author, Paper

from .changes import NO_PAPER, values_of, without_identifiers
from .matching import papers_identified_by
from .ownership import owns
from .papers import as_member_sees


class Found(NamedTuple):
    record: Record
    is_guess: bool = False  # It was read off a PDF's first page.
    paper: Paper | None = None  # The paper that it was found to be. It may be hidden from the member.
    warning: str = ""


def read_text(text: str, member: Author) -> Found:
    """Return the one paper that pasted text describes, or raise RefusedError."""
    entries, identifiers = split_pasted(text)
    batches = Inputs([InputFile(PASTED_TEXT, entries.encode())]).read() if entries.strip() else []
    readings = [reading for batch in batches for reading in batch.readings if not reading.is_container]
    if len(readings) + len(identifiers) > 1:
        raise RefusedError(_("Add one paper at a time. An editor can import a whole list."))
    if identifiers:
        return _look_up_or_find_listed(identifiers[0], member)
    complaint = _("This is no DOI, arXiv id or BibTeX entry that can be read.")
    if not _is_bibliography(text):  # The reader's own advice is for editors.
        raise RefusedError(" ".join([complaint, _("If it is a title, press “Type it in instead”.")]))
    return Found(without_identifiers(_record_in(readings, complaint)))


def start_by_hand(text: str, blank: Record) -> Record:
    """Return a blank record with the identifier or the title that stands in the box. Nothing is looked up."""
    record = replace(blank, **_identifiers_in(text))
    if record.doi or record.arxiv or "://" in text or _is_bibliography(text):
        return record
    return replace(record, title=RichText(escape(tidy(without_controls(" ".join(text.split()))))))


def _is_bibliography(text: str) -> bool:
    return any(file.format for file in read_files([InputFile(PASTED_TEXT, text.encode())]))


def _identifiers_in(text: str) -> dict[str, str]:
    return {"doi": find_doi(text), "arxiv": parse_arxiv_id(text)}


def _look_up_or_find_listed(identifier: str, member: Author) -> Found:
    """Return the services' record or, if they have none, a paper with this identifier that the member may see."""
    try:
        return look_up(identifier)
    except RefusedError:
        papers = papers_identified_by(_identifiers_in(identifier)).order_by("id")
        own = next((paper for paper in papers if owns(member, paper.pk)), None)
        if (paper := own or papers.public().first()) is None:
            raise
        return Found(as_member_sees(paper), paper=paper, warning=_("The look-up found nothing."))


def look_up(identifier: str) -> Found:
    """Return what the services know of a DOI or an arXiv id, or raise RefusedError."""
    (batch,) = looked_up([identifier])
    return Found(_record_in(batch.readings, _("The look-up found nothing.")))


def read_pdf(file: PdfFile) -> Found:
    """Return a PDF's record: as looked up by its identifier, or else as guessed from its first page, or else empty."""
    batches = Inputs([file]).read()
    (row,) = plan_import(batches).rows
    paper = Paper.objects.get(pk=row.paper.id) if row.paper and row.paper.id else None
    if (guess := row.reading.record) is None:
        return Found(NO_PAPER, is_guess=True, paper=paper)
    headings = row.pdf.guess.headings if row.pdf else ()
    # The identifier may be that of the whole book, or of a cited work.
    if identifier := guess.doi or guess.arxiv:
        with suppress(RefusedError):  # A new paper's DOI is often not registered yet.
            record = look_up(identifier).record
            if not titles_plainly_differ(record, guess) or title_key(record) in headings:
                return Found(replace(record, abstract=record.abstract or guess.abstract), paper=paper)
    return Found(without_identifiers(Record(**values_of(guess))), is_guess=True, paper=paper)


def _record_in(readings: list[Reading], complaint: str) -> Record:
    """Return the first record, with only the fields that a member may set."""
    for reading in readings:
        if reading.record:
            return Record(**values_of(reading.record), key=reading.record.key)
    raise RefusedError(" ".join([complaint, *(message for reading in readings for message in reading.messages)]))
