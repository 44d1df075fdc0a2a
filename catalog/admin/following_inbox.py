"""The inbox page, and the form that subscribes to its e-mail digest."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from catalog.following import inbox
from catalog.following.results import last_results
from catalog.members.offers import tell_members
from catalog.members.ownership import member_of
from catalog.members.reviewing import review_of
from catalog.models import Catalogue, Contribution, ImportJob, Offer, Subscription, User
from catalog.store.locks import exclusively

from .base import announce, editor_of, ids_in
from .following import is_checking
from .imports import start_import
from .site import admin_site

OFFERS_PER_PAGE = 50


class DigestForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ("wants_digest", "email")
        labels = {"wants_digest": "Send me an e-mail when there are new offers", "email": "To"}

    def clean(self) -> None:
        if self.cleaned_data.get("wants_digest") and self.cleaned_data.get("email") == "":
            raise forms.ValidationError("Give the address that the digest is to go to.")


@admin_site.page("inbox/", "inbox", "change_offer")
def show_inbox(request: HttpRequest) -> HttpResponse:
    source = next(iter(ids_in([request.GET.get("source", "")])), None)
    offers = Offer.objects.filter(subscriptions=source) if source else Offer.objects.all()
    with exclusively("inbox"):  # The lock keeps a double click from answering twice.
        inbox.refill_if_stale()
        if request.method == "POST":
            return _answer(request, offers) or redirect(request.get_full_path())
    results = last_results()
    labels = {result.subscription.pk: result.label for result in results}
    listed = offers.order_by("-year", "id").prefetch_related(Prefetch("subscriptions", Subscription.objects.only("id")))
    page = Paginator(listed, OFFERS_PER_PAGE).get_page(request.GET.get("page"))
    waiting = Contribution.objects.waiting().select_related("user").order_by("id")
    proposed = waiting.for_inbox()
    return admin_site.render(
        request,
        "following/inbox.html",
        "Inbox",
        page=page,
        offers=[(offer, [labels.get(followed.pk, "") for followed in offer.subscriptions.all()]) for offer in page],
        reviews=[review_of(contribution) for contribution in proposed[:OFFERS_PER_PAGE]],
        proposed=proposed.count(),
        opinions=[(each, member_of(each.user) or each.user) for each in waiting.exclude(offer_token="")],
        latest=offers.aggregate(latest=Max("id"))["latest"],
        results=results,
        failures=[result for result in results if result.subscription.error],
        source=source,
        is_checking=is_checking(),
        digest_form=DigestForm(instance=editor_of(request)) if settings.EMAIL_HOST else None,
    )


def _answer(request: HttpRequest, offers: QuerySet[Offer]) -> HttpResponse | None:
    """Accept or reject the offers that the pressed button names. Return a redirect if that starts an import job.

    A button's value is an offer's id. For "all" it is the latest id shown, so that no unseen offer is answered.
    """
    for button in ("accept", "same", "reject", "accept-all", "reject-all"):
        for pk in ids_in([request.POST.get(button, "")]):
            chosen = list(offers.filter(pk__lte=pk) if button.endswith("-all") else offers.filter(pk=pk))
            if not chosen:
                messages.warning(request, "That offer has been answered already, or has changed.")
            elif button.startswith("reject"):
                announce(request, rejection := inbox.reject(chosen, editor_of(request)))
                tell_members(chosen, rejection, is_taken=False)
            elif len(chosen) > OFFERS_PER_PAGE:
                return _accept_as_job(request, chosen)
            else:
                announce(request, taking := inbox.accept(chosen, editor_of(request), as_candidate=button == "same"))
                tell_members(chosen, taking, is_taken=True)
    return None


def _accept_as_job(request: HttpRequest, offers: list[Offer]) -> HttpResponse:
    """Accept many offers as an import job, which skips the preview and has a page for its progress."""
    state = Catalogue.current().state
    return start_import(request, answers=inbox.hand_over(offers), state=ImportJob.State.APPLYING, planned_state=state)


@admin_site.page("inbox/digest/", "digest", "change_offer")
@require_POST
def choose_digest(request: HttpRequest) -> HttpResponse:
    form = DigestForm(request.POST, instance=editor_of(request))
    if form.is_valid():
        user = form.save()
        messages.success(request, f"The digest goes to {user.email}." if user.wants_digest else "You get no digest.")
    for errors in form.errors.values():
        messages.error(request, " ".join(map(str, errors)))
    return redirect("admin:inbox")
