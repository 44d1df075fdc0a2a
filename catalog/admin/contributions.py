"""An editor's answers to what members propose. The inbox page shows the proposals."""

from django.contrib import messages
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from catalog.bibliography.folding import without_controls
from catalog.importing.choices import Action
from catalog.members import contributing
from catalog.members.changes import FieldChanges
from catalog.members.reviewing import review_of
from catalog.models import Contribution

from .base import attempt, editor_of
from .site import admin_site


@admin_site.page("inbox/proposals/<int:pk>/", "answer-proposal", "change_offer")
@require_POST
def answer_proposal(request: HttpRequest, pk: int) -> HttpResponse:
    editor, reply = editor_of(request), without_controls(request.POST.get("reply", "")).strip()
    with contributing.no_other_writer():
        contribution = Contribution.objects.for_inbox().filter(pk=pk).first()
        if contribution is None:
            messages.warning(request, "That proposal has been answered already, or its member has replaced it.")
        elif "decline" in request.POST:
            attempt(request, lambda: contributing.decline(contribution, editor, reply))
        else:
            # Should it not be accepted now, the inbox shows the reply again.
            Contribution.objects.filter(pk=pk).update(reply=reply)
            review = review_of(contribution)
            action = Action.SAME if "same" in request.POST else Action.DIFFERENT if review.similar else None
            if review.token == request.POST.get("shown"):
                attempt(request, lambda: contributing.accept(contribution, editor, reply, action))
            else:
                messages.warning(request, "The catalogue has changed meanwhile. Look at that proposal again.")
    return redirect("admin:inbox")


@admin_site.page("inbox/proposals/<int:pk>/upload", "proposal-upload", "change_offer")
@require_safe
def proposal_upload(request: HttpRequest, pk: int) -> FileResponse:
    """Send the PDF or the photo that comes with a proposal."""
    contribution = get_object_or_404(Contribution, pk=pk)
    name = contribution.pdf.name
    if contribution.kind == Contribution.Kind.PROFILE:
        name = FieldChanges.from_json(contribution.values).wanted.get("photo")
    if not (name and default_storage.exists(name)):
        raise Http404
    return FileResponse(default_storage.open(name), as_attachment=bool(contribution.pdf), filename=name)
