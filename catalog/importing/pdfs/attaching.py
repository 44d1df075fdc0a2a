"""Planning and writing the attachments of an import's PDFs."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from catalog.bibliography.record import Record
from catalog.bibliography.wording import field_label
from catalog.importing.choices import Action, Choices, Rules
from catalog.importing.existing import ExistingPapers
from catalog.importing.matching import PlannedPaper
from catalog.importing.plan import GivenPdf, Outcome, Plan, PlanRow
from catalog.models import Attachment, Paper, PdfContents, Source
from catalog.store.pdfs import free_names, store_pdf
from catalog.store.writing import Writer

from .finding import Found, PaperFinder
from .reading import SOURCE_NAME, record_of_name

_GUESSED_FIELDS = ("title", "authors", "abstract", "date", "doi", "arxiv")
_HOW_TO_ATTACH = "To attach it, name its paper in the preview, or name the file after the paper's citation key."


class PlannerSteps(NamedTuple):
    """The steps that a PDF's row shares with any other."""

    reason_to_skip: Callable[[PlanRow, Record, PlannedPaper | None], str]
    create: Callable[[PlanRow, Record], PlannedPaper]
    tag: Callable[[PlanRow, PlannedPaper], None]
    hide: Callable[[PlannedPaper], None]


class PdfPlanner:
    """The part of planning that places the rows of PDFs. It starts once the other rows have their papers."""

    def __init__(self, plan: Plan, choices: Choices, existing: ExistingPapers, steps: PlannerSteps) -> None:
        self._choices, self._existing, self._steps = choices, existing, steps
        self._papers = PaperFinder(existing.papers, plan.rows)
        self._deleted = PaperFinder(existing.deleted)
        skipped = (row.record for row in plan.rows if row.outcome == Outcome.SKIPPED and not row.paper)
        self._left_out = PaperFinder(PlannedPaper(record) for record in skipped if record)
        self._first_rows: dict[str, PlanRow] = {}  # By the file's digest.
        self._plan = plan

    def place(self, row: PlanRow, pdf: GivenPdf) -> None:
        """Decide what a PDF's row does: it is attached to a paper, makes one, is there already, is skipped or fails."""
        digest = pdf.file.digest
        first, named = self._first_rows.setdefault(digest, row), self._choices.papers_of_pdfs.get(digest)
        row.left_out_as = digest if digest in row.source.rules.left_out else ""
        # To leave out a PDF, or to ask for it, concerns this one file and not its paper's other rows.
        row.is_left_out, row.is_asked_for = row.action == Action.LEAVE_OUT, row.action == Action.INCLUDE
        if row.is_left_out:
            _skip(row, "Left out by an editor.")
        elif first is not row and first.paper:
            row.outcome, row.paper = Outcome.REPEATED, first.paper
            row.messages.append(f"It is the same file as {first.file}.")
        elif paper := self._existing.by_pdf.get(digest):
            row.outcome, row.paper = Outcome.UNCHANGED, paper
            row.messages.append("Its paper has this file already. Who may see it stays as it is.")
        elif named:
            self._attach_to_named(row, named)
        elif row.left_out_as and not row.is_asked_for:
            _skip(row, "An editor left this file out, or removed it from its paper. A preview can bring it in.")
        elif (found := self._find(row, pdf)) and found.is_certain:
            self._attach_to_found(row, found)
        else:
            self._propose(row, pdf, found)
        if row.action == Action.HIDE and row.paper and not row.paper.record.hidden:
            self._steps.hide(row.paper)
            row.outcome = Outcome.UPDATED if row.outcome == Outcome.UNCHANGED else row.outcome

    def _attach_to_named(self, row: PlanRow, named: str) -> None:
        if paper := self._papers.named(named):
            row.is_asked_for = True
            self._attach_to_found(row, Found(paper, "an editor"))
        else:
            row.outcome = Outcome.FAILED
            row.messages.append(f"No single paper has the citation key, DOI or title “{named}”. Correct or clear it.")

    def _attach_to_found(self, row: PlanRow, found: Found) -> None:
        row.outcome = Outcome.REPEATED if found.paper.id is None else Outcome.UPDATED
        row.messages.append(f"The PDF is attached to this paper, which was found by {found.reason}.")
        self._attach(row, found.paper)

    def _find(self, row: PlanRow, pdf: GivenPdf) -> Found | None:
        found = self._papers.find(pdf)
        if not _certain(found) and (earlier := self._existing.seen.get(row.fingerprint)):
            found = Found(self._existing.by_id[earlier[0].paper_id], "an earlier PDF with the same first page")
        if found and row.action in (Action.SAME, Action.DIFFERENT):
            row.candidate = found.paper
            return Found(found.paper, "an editor") if row.action == Action.SAME else None
        return found

    def _propose(self, row: PlanRow, pdf: GivenPdf, doubtful: Found | None) -> None:
        """Make a new paper of what the PDF seems to say, unless something speaks against that."""
        if row.record is None and not row.is_asked_for:
            row.outcome = Outcome.FAILED
            row.messages.append(f"{pdf.guess.problem} {_HOW_TO_ATTACH}")
            return
        record = row.record or record_of_name(pdf.file)
        deleted = self._existing.deleted_by_fingerprint.get(row.fingerprint) or _certain(self._deleted.find(pdf))
        if reason := self._steps.reason_to_skip(row, record, deleted) or self._reason_to_pass_over(row, pdf):
            _skip(row, reason)
            return
        if deleted and deleted.tombstone:
            self._plan.tombstones_to_remove.append(deleted.tombstone.pk)
        if doubtful:
            row.candidate = doubtful.paper
            row.messages.append(f"It may be a duplicate of “{doubtful.paper.record.title}”, but {doubtful.reason}.")
            if doubtful.paper.record.hidden:
                record = replace(record, hidden=True)
                row.messages.append("Hidden, since that paper is.")
        row.outcome = Outcome.NEW
        row.messages.append(_what_was_guessed(record) if row.record else f"{pdf.guess.problem} Its name is its title.")
        paper = self._steps.create(row, record)
        self._papers.add(paper)
        self._attach(row, paper)

    def _reason_to_pass_over(self, row: PlanRow, pdf: GivenPdf) -> str:
        if row.is_asked_for:
            return ""
        if _certain(self._left_out.find(pdf)):
            return "Left out, since the record of its paper is."
        if pdf.file.is_from_site:
            return "It belongs to none of the papers, and a site also holds other PDFs. A preview can list it."
        return ""

    def _attach(self, row: PlanRow, paper: PlannedPaper) -> None:
        row.paper, row.attaches = paper, True
        self._steps.tag(row, paper)


def _certain(found: Found | None) -> PlannedPaper | None:
    return found.paper if found and found.is_certain else None


def _skip(row: PlanRow, reason: str) -> None:
    row.outcome = Outcome.SKIPPED
    row.messages.append(reason)


def _what_was_guessed(record: Record) -> str:
    labels = ", ".join(field_label(name) for name in _GUESSED_FIELDS if getattr(record, name))
    return f"Its values are guessed from the PDF, and give way to any later record. It gave: {labels}."


def save_attachments(writer: Writer, rows: Sequence[PlanRow], *, are_public: bool) -> None:
    """Attach the PDFs of these rows to their papers, which have been saved."""
    for row in rows:
        if row.attaches and row.pdf and row.paper:
            writer.watch(Paper, [row.paper.saved_id])
            taken = set(Attachment.objects.filter(paper=row.paper.saved_id).values_list("name", flat=True))
            Attachment.objects.create(
                paper_id=row.paper.saved_id,
                file=store_pdf(row.pdf.file),
                name=next(free_names(taken)),
                is_hidden=not are_public,
            )


def keep_out_of_imports(writer: Writer, file_names: Collection[str]) -> None:
    """Remember the stored PDFs that an editor has taken off a paper, so that their folder does not bring them back."""
    if digests := set(PdfContents.objects.filter(file_name__in=file_names).values_list("digest", flat=True)):
        identity = {"kind": Source.Kind.PDF, "name": SOURCE_NAME}
        source = Source.objects.filter(**identity).first() or Source(**identity)
        source.rules = Rules(left_out=sorted(digests.union(Rules.from_json(source.rules).left_out))).to_json()
        writer.save(source)
