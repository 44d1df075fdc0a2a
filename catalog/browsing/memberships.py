"""Counting authors under `during_membership`, the one filter whose meaning changes with the authors chosen."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from catalog.models import Author
from catalog.store.aggregates import Joined, ids_in
from catalog.store.prepared import prepared

from .conditions import written_as_member
from .filters import PaperFilter
from .ties import PaperSet

_by_member = prepared(
    lambda: written_as_member(Author.objects.filter(is_member=True)).values_list("author").annotate(ids=Joined("paper"))
)


class MembershipCounts:
    """As a PaperSet for the author facet: each count is that of the list with this author chosen."""

    def __init__(self, chosen: PaperFilter, *, jointly: bool) -> None:
        (self._is_wanted,) = chosen.chosen["during_membership"]
        papers = chosen.without("during_membership", "" if jointly else "author")
        self._ids = set(ids_in(papers.aggregate(ids=Joined("id"))["ids"]))
        self._as_member = {author: set(ids_in(ids)) for author, ids in _by_member()}
        self._kept = [author.pk for author in chosen.chosen.get("author", ()) if jointly and author.is_member]

    def most_frequent(self, name: str, limit: int, among: Q) -> list[tuple[Any, int]]:
        members = list(Author.objects.filter(among, is_member=True))
        of_others = PaperSet(list(self._passing(self._ids, self._kept or self._as_member)))
        counts = dict(of_others.most_frequent(name, limit + len(members), among))
        theirs = PaperSet().by(members)
        for member in members:
            counts[member] = len(self._passing(self._ids & theirs.get(member.pk, set()), [*self._kept, member.pk]))
        return sorted((pair for pair in counts.items() if pair[1]), key=lambda pair: (-pair[1], pair[0].pk))[:limit]

    def _passing(self, ids: set[int], members: Iterable[int]) -> set[int]:
        outside = ids.difference(*(self._as_member.get(member, ()) for member in members))
        return ids - outside if self._is_wanted else outside
