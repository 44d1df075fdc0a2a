"""The page on which a member says that a public paper is theirs too. That always waits for an editor."""

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.members.changes import PaperChange
from catalog.members.contributing import delete_proposals, submit
from catalog.members.ownership import owns
from catalog.members.papers import as_member_sees
from catalog.members.pdfs import as_upload, store_upload
from catalog.models import Author, Contribution, Paper
from catalog.views.shortcuts import public_object_or_404

from .access import account_of, member_page, render_member_page, say_what_happened
from .forms import PdfForm, joined_notes


def show_claim(request: HttpRequest, paper: Paper, pdf: "UploadedFile[bytes] | None" = None) -> HttpResponse:
    """Show the form, with what the member sent if they have claimed this paper before."""
    form = PdfForm()
    if earlier := account_of(request).contributions.filter(kind=Contribution.Kind.CLAIM, paper_id=paper.pk).last():
        is_public = pdf is None and PaperChange.from_json(earlier.values).is_pdf_public
        form.initial.update(note_to_editors=earlier.note, is_pdf_public=is_public)
        form.remember({"replaces": earlier.pk})
        pdf = pdf or as_upload(earlier)
    form.keep_upload("pdf", pdf)
    return _render(request, paper, form)


def _render(request: HttpRequest, paper: Paper, form: forms.Form) -> HttpResponse:
    return render_member_page(request, "claim", paper=paper, record=as_member_sees(paper), form=form)


@member_page
def claim(request: HttpRequest, member: Author, slug: str) -> HttpResponse:
    paper, account = public_object_or_404("papers", slug), account_of(request)
    if owns(member, paper.pk):
        return redirect("member-paper", paper.slug)
    if request.method != "POST":
        return show_claim(request, paper)
    form = PdfForm(request.POST, request.FILES)
    if not form.is_valid():
        return _render(request, paper, form)
    pdf, is_public, note = (form.cleaned_data[name] for name in ("pdf", "is_pdf_public", "note_to_editors"))
    waiting = account.contributions.waiting().filter(kind=Contribution.Kind.CLAIM, paper_id=paper.pk)
    # Another tab may have sent a claim since this form was opened.
    if unseen := waiting.exclude(pk=(form.remembered() or {}).get("replaces", 0)).last():
        note = joined_notes(unseen.note, note)
        if not pdf:
            pdf, is_public = as_upload(unseen), PaperChange.from_json(unseen.values).is_pdf_public
    delete_proposals(waiting)
    contribution = Contribution(
        kind=Contribution.Kind.CLAIM,
        user=account,
        title=str(paper),
        paper_id=paper.pk,
        values=PaperChange(is_pdf_public=is_public).to_json(),
        pdf=store_upload(pdf),
        note=note,
    )
    say_what_happened(request, is_done=submit(contribution, member))
    return redirect("member-home")
