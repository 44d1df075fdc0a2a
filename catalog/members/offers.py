"""The inbox's offers from a member's own followed sources, and the member's answers to them."""

from collections.abc import Sequence
from typing import NamedTuple

from catalog.bibliography.wording import field_label
from catalog.following import inbox
from catalog.models import Author, ChangeSet, Contribution, Offer, Paper, Subscription, User

from .changes import PAPER_FIELDS
from .contributing import changes_wait
from .ownership import own_papers

_LABELS = {field_label(name): name for name in PAPER_FIELDS if name not in ("authors", "editors")}


class OwnOffer(NamedTuple):
    """An offer, with what its member may know of it."""

    offer: Offer
    news: list[tuple[str, str]]  # For a listed paper: each field's name, and its new value.
    is_all_theirs: bool  # Accepting it touches no paper of anyone else.
    is_only_theirs: bool  # Nobody else's source offers it.


def own_sources(member: Author) -> list[Subscription]:
    personal = Subscription.objects.exclude(kind=Subscription.Kind.FILE).only("kind", "address", "name")
    return [source for source in personal.order_by("id") if source.owner() == member]


def own_offers(member: Author) -> list[OwnOffer]:
    """Return the offers of a member's sources, except those that would show them someone else's hidden paper."""
    sources = {source.pk for source in own_sources(member)}
    own = set(own_papers(member).values_list("id", flat=True))
    offered = Offer.subscriptions.through.objects.values_list("offer_id", flat=True)
    shared = set(offered.exclude(subscription__in=sources))
    hidden = set(Paper.objects.filter(is_hidden=True).values_list("id", flat=True)) - own
    found = []
    for offer in Offer.objects.filter(pk__in=offered.filter(subscription__in=sources)).order_by("-year", "id"):
        row = offer.row
        if row["paper"] not in hidden and (row["paper"] or not row.get("is_hidden")):
            news = [(_LABELS[label], new) for label, _, new in row.get("changes", ()) if label in _LABELS]
            touched = {row["paper"], *(row[other]["paper"] for other in ("candidate", "preprint") if other in row)}
            found.append(OwnOffer(offer, news, touched - {None} <= own, offer.pk not in shared))
    return found


def answer_offer(own: OwnOffer, user: User, *, is_wanted: bool) -> bool:
    """Accept or reject an offer, or tell the editors to. Tell whether it was done. Hold the inbox's lock."""
    offer = own.offer
    user.contributions.filter(offer_token=offer.token).delete()
    # A rejection keeps the work out for the whole group, and only an editor can tell whether two papers are one.
    may_decide = own.is_all_theirs and ("candidate" not in offer.row if is_wanted else own.is_only_theirs)
    if changes_wait(user) or not may_decide:
        kind = Contribution.Kind.WANTED_OFFER if is_wanted else Contribution.Kind.UNWANTED_OFFER
        user.contributions.create(kind=kind, title=str(offer), offer_token=offer.token)
        return False
    change_set = inbox.accept([offer], user) if is_wanted else inbox.reject([offer], user)
    tell_members([offer], change_set, is_taken=is_wanted)
    return True


def tell_members(offers: Sequence[Offer], answer: ChangeSet, *, is_taken: bool) -> None:
    """Note the answer to these offers on what members have said about them."""
    tokens = {offer.token for offer in offers}
    for contribution in Contribution.objects.exclude(offer_token=""):
        if contribution.offer_token in tokens:
            contribution.answer = answer
            contribution.is_accepted = is_taken == (contribution.kind == Contribution.Kind.WANTED_OFFER)
            contribution.save()
