"""The e-mail that tells editors of new offers, and of what members propose."""

import logging

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

from catalog.bibliography.wording import counted
from catalog.models import Contribution, Offer, SiteSettings, User

from .results import last_results

logger = logging.getLogger(__name__)

_PAPERS_NAMED = 30


def send_digest(inbox_url: str) -> None:
    """E-mail editors the offers that no digest has named yet. If no mail gets out, the next sync tries again."""
    if not settings.EMAIL_HOST:
        return
    offers = list(Offer.objects.filter(is_announced=False).order_by("-year", "id"))
    proposed = list(Contribution.objects.for_inbox().filter(is_announced=False).select_related("user").order_by("id"))
    wanting = User.objects.filter(wants_digest=True, is_active=True, is_staff=True).exclude(email="")
    addresses = sorted({user.email for user in wanting if user.has_perm("catalog.change_offer")})
    if not (offers or proposed) or not addresses:
        return
    site = " ".join(SiteSettings.current().name.split()) or "Pubshelf"
    news = [counted(items, noun) for items, noun in ((offers, "paper"), (proposed, "proposal")) if items]
    subject = f"{site}: {' and '.join(news)} to accept or reject"
    context = {
        "offers": offers[:_PAPERS_NAMED],
        "more": len(offers[_PAPERS_NAMED:]),
        "proposed": proposed,
        "failed": [result for result in last_results() if result.subscription.error],
        "inbox_url": inbox_url,
    }
    body = render_to_string("admin/following/digest.txt", context)
    if sum(_send(subject, body, address) for address in addresses):
        Offer.objects.filter(pk__lte=max((offer.pk for offer in offers), default=0)).update(is_announced=True)
        Contribution.objects.filter(pk__in=[each.pk for each in proposed]).update(is_announced=True)


def _send(subject: str, body: str, address: str) -> int:
    try:
        return send_mail(subject, body, None, [address])
    except (OSError, ValueError) as error:  # SMTP raises OSError, and a malformed e-mail address ValueError.
        logger.warning("The digest could not be sent to %s: %s", address, error)
        return 0
