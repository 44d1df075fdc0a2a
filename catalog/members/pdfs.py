"""The PDF that comes with a member's change."""

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.curation.errors import RefusedError
from catalog.formats.pdf.files import PdfFile
from catalog.models import Attachment, Contribution, Paper, PdfContents
from catalog.store.pdfs import free_names, store_pdf, stored_name
from catalog.store.writing import Writer


def pdf_of(upload: "File[bytes]") -> PdfFile:
    upload.seek(0)
    return PdfFile.of(upload.name or "", upload.read())


def store_upload(upload: "File[bytes] | None") -> str:
    """Store an uploaded PDF and return its name in the storage, or "" if there is none."""
    return store_pdf(pdf_of(upload)) if upload else ""


def as_upload(contribution: Contribution) -> SimpleUploadedFile | None:
    """Return a contribution's PDF as if it had just been chosen, for a form that continues the contribution."""
    if not (contribution.pdf.name and default_storage.exists(contribution.pdf.name)):
        return None
    with contribution.pdf.open("rb") as file:
        return SimpleUploadedFile("paper.pdf", file.read())


def attach(writer: Writer, paper: Paper, name: str, *, is_public: bool) -> None:
    """Attach a stored PDF to a paper. If the paper has this file already, at most make it public."""
    if not default_storage.exists(name):
        raise RefusedError("The PDF is lost. Decline the proposal, and ask its member to send the file again.")
    writer.watch(Paper, [paper.pk])
    attached = list(paper.attachments.all())
    # A file that was uploaded on the admin's form has another name than the same file has here.
    read = PdfContents.objects.filter(file_name__in=[pdf.file.name for pdf in attached]).only("file_name", "digest")
    names = {name, *(contents.file_name for contents in read if stored_name(contents.digest) == name)}
    same = [pdf.pk for pdf in attached if pdf.file.name in names]
    if not same:
        free = next(free_names({pdf.name for pdf in attached}))
        Attachment.objects.create(paper=paper, file=name, name=free, is_hidden=not is_public)
    elif is_public:
        Attachment.objects.filter(pk__in=same).update(is_hidden=False)
