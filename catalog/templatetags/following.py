from typing import Any

from django import template

from catalog.following.results import last_results
from catalog.models import Offer, Paper

register = template.Library()


@register.simple_tag
def inbox_count() -> int:
    return Offer.objects.count()


@register.simple_tag
def following_overview() -> dict[str, Any]:
    return {"results": last_results(), "dois": Paper.objects.exclude(doi="").count()}
