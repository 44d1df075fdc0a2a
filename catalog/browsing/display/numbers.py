"""Numbers as the active language writes them."""

from django.utils.formats import number_format


def thousands(number: int) -> str:
    """Return a count such as 1,733 or 1.733. Most of the hundreds on a page are small, and need no look-up."""
    return str(number) if number < 1000 else number_format(number, force_grouping=True)
