"""Bylines as a page shows them: linked names, and long ones folded. `pages/byline.html` writes them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString

from catalog.browsing.urls import url_maker
from catalog.models import Author
from catalog.store.reading.records import LoadedPaper, Person
from catalog.store.search import Part, Query

from .highlighting import highlighted

MAX_UNFOLDED = 10
LEADING_NAMES = 5  # A folded byline starts with these. It goes on with up to as many members and names searched for.


class LinkedName(NamedTuple):
    html: SafeString
    url: str
    is_member: bool
    is_equal_contributor: bool
    follows_gap: bool  # The names before it were folded away.


class NameLinker:
    """The maker of a page's bylines. A fold keeps the names that the query matches, and the `wanted` authors."""

    def __init__(self, query: Query, wanted: Collection[Author] = (), origin: str = "") -> None:
        self._query = query
        self._wanted = {author.slug for author in wanted}
        self._url = url_maker("author", origin)

    def linked(self, people: Sequence[Person]) -> list[LinkedName]:
        positions = {person.position for person in people}
        return [
            LinkedName(
                highlighted(str(person.name), self._query, Part.AUTHOR),
                self._url(person.slug),
                person.is_member,
                person.name.equal_contribution,
                follows_gap=person.position > 0 and person.position - 1 not in positions,
            )
            for person in people
        ]

    def folded(self, paper: LoadedPaper) -> list[LinkedName]:
        """Return a short byline whole, and of a long one the first names and the notable later ones."""
        if paper.people_count <= MAX_UNFOLDED:
            return self.linked(paper.people)
        leading, later = paper.people[:LEADING_NAMES], paper.people[LEADING_NAMES:]
        notable = dict.fromkeys([*filter(self._is_sought, later), *(person for person in later if person.is_member)])
        return self.linked(leading + sorted(list(notable)[:LEADING_NAMES], key=lambda person: person.position))

    def _is_sought(self, person: Person) -> bool:
        return person.slug in self._wanted or bool(self._query.spans(str(person.name), Part.AUTHOR))
