"""Full-text search."""

from collections.abc import Collection


def refresh_index(paper_ids: Collection[int]) -> None:
    """Index these papers as they now are. An id may be that of a deleted or hidden paper."""
