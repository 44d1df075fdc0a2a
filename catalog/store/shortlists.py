"""A short list of papers is quickest to work with by its ids, and a long one by scanning a narrow index."""

from catalog.models import Paper

from .prepared import prepared

ALWAYS_SHORT = 2000
SHORT_SHARE = 1 / 6  # Of the catalogue.

_last_id = prepared(lambda: Paper.objects.order_by("-id").values_list("id")[:1])


def short_list_limit() -> int:
    """The last id stands in for the number of papers, which would take a scan to count."""
    return max([ALWAYS_SHORT, *(int(id_ * SHORT_SHARE) for (id_,) in _last_id())])
