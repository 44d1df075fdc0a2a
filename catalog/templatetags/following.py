from typing import Any

from django import template

from catalog.following.inbox import is_stale
from catalog.following.results import last_results
from catalog.models import Contribution, Offer, Paper

register = template.Library()


@register.simple_tag
def inbox_count() -> int:
    return Offer.objects.count() + Contribution.objects.for_inbox().count()


@register.simple_tag
def inbox_badge() -> str:
    """Return the number of offers and proposals, or a dot where the catalogue has changed since they were counted."""
    return "•" if is_stale() else str(inbox_count() or "")


@register.simple_tag
def following_overview() -> dict[str, Any]:
    return {
        "results": last_results(),
        "dois": Paper.objects.exclude(doi="").count(),
        "has_papers": Paper.objects.exists(),
    }
