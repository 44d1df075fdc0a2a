from django import template
from django.db import DatabaseError

from catalog.models import SiteSettings

register = template.Library()


@register.simple_tag(takes_context=True)
def site_identity(context: template.Context) -> SiteSettings:
    """The page that tells of a broken database must render too."""
    try:
        return context.get("site") or SiteSettings.current()
    except DatabaseError:
        return SiteSettings()


@register.filter
def thousands(number: int) -> str:
    """As `intcomma`, which is too slow for the hundreds of counts on a page."""
    return f"{number:,}"
