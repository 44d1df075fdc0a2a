"""The box that takes a PDF, a DOI, an arXiv id or an entry, and leads to the form that fits it."""

import dataclasses

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from catalog.bibliography.record import PaperType, Status
from catalog.curation.errors import RefusedError
from catalog.members import box
from catalog.members.changes import PaperChange
from catalog.members.matching import find_match
from catalog.members.ownership import owns
from catalog.members.papers import completed
from catalog.members.pdfs import pdf_of
from catalog.models import Author

from .access import member_page, render_member_page
from .claims import show_claim
from .forms import PdfField
from .papers import Opening, blank_paper, opening_of, opening_of_proposed, show_paper_form

MAX_PASTED_CHARS = 500_000  # A collaboration's entry has thousands of names.


class BoxForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("A DOI, an arXiv id or a BibTeX entry"),
        required=False,
        max_length=MAX_PASTED_CHARS,
        widget=forms.Textarea({"rows": 2, "autocapitalize": "off", "spellcheck": "false"}),
    )
    pdf = PdfField(label=gettext_lazy("Or drop the PDF here"))


@member_page
def add(request: HttpRequest, member: Author) -> HttpResponse:
    form = BoxForm(request.POST, request.FILES) if request.method == "POST" else BoxForm()
    if form.is_valid():
        text, pdf = form.cleaned_data["text"], form.cleaned_data["pdf"]
        if "by-hand" in request.POST:
            record = box.start_by_hand(text, blank_paper(member))
            return show_paper_form(request, member, None, Opening(PaperChange(after=record), pdf))
        try:
            return _form_for(request, member, _read(member, text, pdf), pdf)
        except RefusedError as error:
            form.add_error("text", str(error))
    return render_member_page(request, "add", box=form)


def _read(member: Author, text: str, pdf: "UploadedFile[bytes] | None") -> box.Found:
    if text:
        return box.read_text(text, member)
    if pdf:
        return box.read_pdf(pdf_of(pdf))
    raise RefusedError(_("Paste something, or choose a PDF."))


def _form_for(
    request: HttpRequest, member: Author, found: box.Found, pdf: "UploadedFile[bytes] | None"
) -> HttpResponse:
    """Show the form of the member's own paper, or of a claim to another's, or of a new paper."""
    if found.warning:
        messages.warning(request, found.warning)
    record = found.record
    paper = found.paper or (find_match(record, member).same if record.title else None)
    own = paper if paper and owns(member, paper.pk) else None
    if opening := opening_of(request, own) if own else opening_of_proposed(request, record):
        draft = completed(own, opening.draft, record, is_guess=found.is_guess)
        if pdf:  # What was said of an earlier PDF does not hold for this one.
            opening, draft = opening._replace(pdf=pdf), dataclasses.replace(draft, is_pdf_public=False)
        notice = _("You have this paper already. Saving updates it.")
        return show_paper_form(request, member, own, opening._replace(draft=draft), notice)
    # Another's hidden paper is not let on about: the record is taken as new, and then waits for an editor.
    if paper and not paper.is_hidden:
        return show_claim(request, paper, pdf)
    if not found.is_guess:
        return show_paper_form(request, member, None, Opening(PaperChange(after=record), pdf))
    if not record.title:
        notice = _("Nothing could be read from this PDF. It will be attached to what you type here.")
        return show_paper_form(request, member, None, Opening(PaperChange(after=blank_paper(member)), pdf), notice)
    if record.type == PaperType.MISC:
        record = replace(record, type=PaperType.ARTICLE, status=record.status if record.doi else Status.ACCEPTED)
    notice = _("These values are guessed from the PDF’s first page. Please check them.")
    return show_paper_form(request, member, None, Opening(PaperChange(after=record, is_guess=True), pdf), notice)
