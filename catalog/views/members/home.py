"""A member's own page, and its buttons."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from catalog.following.inbox import refill_if_stale
from catalog.members.contributing import delete_proposals
from catalog.members.gaps import papers_with_gaps
from catalog.members.offers import answer_offer, own_offers, own_sources
from catalog.models import Author, Contribution, Paper, User
from catalog.store.locks import exclusively
from catalog.store.successors import object_or_successor

from .access import account_of, member_page, proposal_is_gone, render_member_page, say_what_happened
from .adding import BoxForm
from .paper_form import FIELD_LABELS

ANSWERS_SHOWN = 10


class Sent(NamedTuple):
    """A contribution as its member sees it."""

    contribution: Contribution
    is_waiting: bool
    paper: Paper | None  # Only a public one.


def _sent(account: User) -> list[Sent]:
    """Return all of an account's waiting contributions, and then the latest of the others."""
    contributions = account.contributions.defer("values").order_by("-id")
    waiting = list(contributions.waiting())
    answered = contributions.exclude(pk__in=[each.pk for each in waiting])[:ANSWERS_SHOWN]
    found = [(each, object_or_successor(Paper, each.paper_id)) for each in (*waiting, *answered)]
    return [Sent(each, each in waiting, None if paper is None or paper.is_hidden else paper) for each, paper in found]


@member_page
@require_safe
def home(request: HttpRequest, member: Author) -> HttpResponse:
    sources, sent = own_sources(member), _sent(account_of(request))
    if sources:
        with exclusively("inbox"):
            refill_if_stale()
    passed_on = {each.contribution.offer_token for each in sent if each.is_waiting}
    offers = [
        (own.offer, [(FIELD_LABELS[name], value) for name, value in own.news if name in FIELD_LABELS])
        for own in own_offers(member)
        if own.offer.token not in passed_on
    ]
    return render_member_page(
        request, "home", member=member, box=BoxForm(), sent=sent, sources=sources, offers=offers,
        papers=papers_with_gaps(member),
    )  # fmt: skip


@member_page
@require_POST
def answer(request: HttpRequest, member: Author, token: str) -> HttpResponse:
    with exclusively("inbox"):
        refill_if_stale()
        if own := next((own for own in own_offers(member) if own.offer.token == token), None):
            is_done = answer_offer(own, account_of(request), is_wanted="wanted" in request.POST)
            say_what_happened(request, is_done=is_done)
        else:
            messages.warning(request, _("That offer has been answered already, or has changed."))
    return redirect("member-home")


@member_page
@require_POST
def withdraw(request: HttpRequest, member: Author, pk: int) -> HttpResponse:
    contributions = account_of(request).contributions
    if not contributions.filter(pk=pk).exists():
        return proposal_is_gone(request)
    is_withdrawn = delete_proposals(contributions.waiting().filter(pk=pk))
    messages.info(request, _("That is withdrawn.") if is_withdrawn else _("An editor has answered that already."))
    return redirect("member-home")
