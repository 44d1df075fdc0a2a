"""The page on which a member adds a paper, or changes one of their own."""

import dataclasses
from http import HTTPStatus
from typing import NamedTuple

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from msgspec.structs import replace

from catalog.bibliography.differences import are_versions
from catalog.bibliography.names import Byline
from catalog.bibliography.record import PaperType, Record
from catalog.bibliography.titles import title_key
from catalog.browsing.lookups import by_slug
from catalog.curation.errors import RefusedError
from catalog.members import box
from catalog.members.changes import NO_PAPER, PaperChange
from catalog.members.contributing import changes_wait, delete_proposals, no_other_writer, submit
from catalog.members.ownership import own_papers, owns
from catalog.members.papers import as_member_sees, completed
from catalog.members.pdfs import as_upload, store_upload
from catalog.models import Author, Contribution, Paper
from catalog.store.successors import object_or_successor

from .access import account_of, member_page, proposal_is_gone, refusal, render_member_page, say_what_happened
from .claims import show_claim
from .forms import joined_notes
from .paper_form import PaperForm

Kind = Contribution.Kind


class Opening(NamedTuple):
    """What a paper's form opens with."""

    draft: PaperChange
    pdf: "UploadedFile[bytes] | None" = None
    note: str = ""
    replaces: int | None = None  # The id of an earlier contribution that it continues.


def blank_paper(member: Author) -> Record:
    return replace(NO_PAPER, type=PaperType.ARTICLE, authors=Byline((member.name,)))


def opening_of(request: HttpRequest, paper: Paper) -> Opening:
    """Return a paper as it is, with the change that the member has waiting for it, if there is one."""
    waiting = account_of(request).contributions.waiting().filter(kind=Kind.EDIT, paper_id=paper.pk).first()
    stored = as_member_sees(paper)
    return _continued(waiting, stored) if waiting else Opening(PaperChange(stored, stored))


def opening_of_proposed(request: HttpRequest, record: Record) -> Opening | None:
    """Return the new paper of this title that the member has waiting, if there is one."""
    waiting = (_continued(each, None) for each in account_of(request).contributions.waiting().filter(kind=Kind.NEW))
    same = (opening for opening in waiting if title_key(opening.draft.after) == title_key(record))
    return next((opening for opening in same if not are_versions(opening.draft.after, record)), None)


def _continued(earlier: Contribution, stored: Record | None) -> Opening:
    draft = PaperChange.from_json(earlier.values)
    if stored:
        draft = dataclasses.replace(draft, before=stored, after=replace(stored, **draft.fields.wanted))
    return Opening(draft, as_upload(earlier), earlier.note, earlier.pk)


def show_paper_form(
    request: HttpRequest, member: Author, paper: Paper | None, opening: Opening, notice: str = ""
) -> HttpResponse:
    form = PaperForm(member, paper, opening.draft)
    form.replaces, form.initial["note_to_editors"] = opening.replaces, opening.note
    form.remember_draft()
    form.keep_upload("pdf", opening.pdf)
    return _render(request, form, notice=notice)


def _render(request: HttpRequest, form: PaperForm, status: int = HTTPStatus.OK, **context: str) -> HttpResponse:
    return render_member_page(request, "paper", status, form=form, waits=changes_wait(account_of(request)), **context)


@member_page
def new_paper(request: HttpRequest, member: Author) -> HttpResponse:
    if request.method == "POST":
        return _receive(request, member, None)
    return show_paper_form(request, member, None, Opening(PaperChange(after=blank_paper(member))))


@member_page
def edit_paper(request: HttpRequest, member: Author, slug: str) -> HttpResponse:
    paper = by_slug(own_papers(member), [slug]).get(slug)
    if request.method == "POST":
        return _receive(request, member, paper) if paper else _show_unsaved(request, member, slug)
    if paper:
        return show_paper_form(request, member, paper, opening_of(request, paper))
    if public := by_slug(Paper.objects.public(), [slug]).get(slug):
        return render_member_page(request, "not_yours", HTTPStatus.FORBIDDEN, paper=public)
    raise Http404


@member_page
def reopen(request: HttpRequest, member: Author, pk: int) -> HttpResponse:
    """Show the form of a waiting or declined contribution again, so that nothing has to be typed twice."""
    earlier = account_of(request).contributions.filter(pk=pk, kind__in=(Kind.NEW, Kind.EDIT, Kind.CLAIM)).first()
    if earlier is None:
        return proposal_is_gone(request)
    if earlier.kind == Kind.NEW:
        return show_paper_form(request, member, None, _continued(earlier, None))
    paper = object_or_successor(Paper, earlier.paper_id)
    if paper and earlier.kind == Kind.EDIT and owns(member, paper.pk):
        return show_paper_form(request, member, paper, _continued(earlier, as_member_sees(paper)))
    if paper and earlier.kind == Kind.CLAIM and not paper.is_hidden:
        return show_claim(request, paper)
    return refusal(request, _("This paper is no longer among yours."), HTTPStatus.NOT_FOUND)


def _show_unsaved(request: HttpRequest, member: Author, slug: str) -> HttpResponse:
    """Refuse a form whose paper is not the member's, or is gone, and give back what was typed."""
    form = PaperForm(member, None, PaperChange(), request.POST, request.FILES)
    form.add_error(None, _("This paper is not among yours, so nothing was saved. An editor may have changed that."))
    return _render(request, form, HTTPStatus.FORBIDDEN, refused_slug=slug)


def _receive(request: HttpRequest, member: Author, paper: Paper | None) -> HttpResponse:
    stored = as_member_sees(paper) if paper else NO_PAPER
    form = PaperForm(member, paper, PaperChange(stored, stored), request.POST, request.FILES)
    if "look-up" in request.POST:
        return _fill_from_identifier(request, form)
    with no_other_writer():
        if paper and not owns(member, paper.pk):
            return _show_unsaved(request, member, paper.slug)
        if not form.is_ready() or _ask_about_newer_version(request, form):
            return _render(request, form)
        _save(request, form)
    for doubt in form.fields["authors"].doubts:  # type: ignore[attr-defined]
        messages.warning(request, doubt)
    return redirect("member-home")


def _ask_about_newer_version(request: HttpRequest, form: PaperForm) -> bool:
    """Add an error and return True if another tab has replaced the form's proposal. Sending again replaces that one."""
    if not form.replaces or account_of(request).contributions.filter(pk=form.replaces).exists():
        return False
    later = opening_of(request, form.paper) if form.paper else opening_of_proposed(request, form.draft.after)
    if later is None or later.replaces is None:
        return False
    form.replaces = later.replaces
    form.remember_draft()
    form.add_error(None, _("You have sent another version since you opened this form. Send again to replace it."))
    return True


def _fill_from_identifier(request: HttpRequest, form: PaperForm) -> HttpResponse:
    """Show the form again with what its DOI or arXiv id adds. Nothing is saved yet."""
    if not form.is_valid():
        return _render(request, form)
    draft, data = form.change(), form.cleaned_data
    try:
        if not (identifier := data["doi"] or data["arxiv"]):
            raise RefusedError(_("Type the DOI first."))
        draft = completed(form.paper, draft, box.look_up(identifier).record)
    except RefusedError as error:
        form.add_error("doi", str(error))
        return _render(request, form)
    notice = _("The form now has what the look-up found. Nothing is saved yet.")
    opening = Opening(draft, data["pdf"], data["note_to_editors"], form.replaces)
    return show_paper_form(request, form.member, form.paper, opening, notice)


def _save(request: HttpRequest, form: PaperForm) -> None:
    account, paper, change = account_of(request), form.paper, form.change()
    pdf, note, replaced = form.cleaned_data["pdf"], form.cleaned_data["note_to_editors"], [form.replaces]
    if form.twin and form.is_twin:
        paper, earlier = form.twin, opening_of(request, form.twin)
        draft = completed(paper, earlier.draft, change.after)
        change = dataclasses.replace(draft, is_pdf_public=change.is_pdf_public) if pdf else draft
        pdf, replaced = pdf or earlier.pdf, [*replaced, earlier.replaces]
        note = joined_notes(earlier.note, note)
    continued = account.contributions.filter(pk__in=filter(None, replaced))
    delete_proposals(continued.exclude(is_accepted=True, answer__undone_by=None))
    if not (change.fields.wanted or change.public_pdfs or pdf or note):
        messages.info(request, _("Nothing was changed."))
        return
    contribution = Contribution(
        kind=Kind.EDIT if paper else Kind.NEW,
        user=account,
        title=str(paper or change.after.title.as_plain()),
        paper_id=paper.pk if paper else None,
        values=change.to_json(),
        pdf=store_upload(pdf),
        note=note,
    )
    say_what_happened(request, is_done=submit(contribution, form.member))
