"""Bylines as HTML: linked names, members marked, and long ones folded."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from catalog.bibliography.names import Name
from catalog.models import Author, Authorship
from catalog.store.author_index import NAME_PARTS
from catalog.store.prepared import IDS, prepared
from catalog.store.search import Part, Query

from .addresses import url_pattern
from .marking import marked

MAX_UNFOLDED = 10
LEADING_NAMES = 5  # What a folded byline starts with. It goes on with up to as many members and names searched for.
MAX_LOADED = 40


@dataclass(slots=True, eq=False)
class Credit:
    position: int
    name: Name
    slug: str
    is_member: bool


@dataclass(slots=True)
class Credits:
    """Whose work a paper is. Of a very long byline, it may hold only the start and the members."""

    people: list[Credit] = field(default_factory=list)
    total: int = 0
    are_editors: bool = False


def _printed(papers: Any) -> "QuerySet[Authorship, Any]":
    rows = Authorship.objects.filter(paper__in=papers, author__isnull=False).exclude(role=Authorship.Role.CREDITED)
    columns = (
        "paper_id",
        "role",
        "position",
        "author_id",
        "author__slug",
        "author__is_member",
        "author__replaces_printed_name",
    )
    return rows.order_by("paper_id", "role", "position").values_list(*columns, *NAME_PARTS, "equal_contribution")


_leading = prepared(lambda: _printed(IDS).filter(position__lt=MAX_LOADED))
_own_names = prepared(lambda: Author.objects.filter(pk__in=IDS).values_list("id", *NAME_PARTS))


def load_credits(paper_ids: Collection[int], wanted: Collection[Author] = ()) -> dict[int, Credits]:
    """Fifty papers with 3,000 authors each must not mean 150,000 rows."""
    loaded, totals = _leading(paper_ids), {}
    if long := {row[0] for row in loaded if row[2] == MAX_LOADED - 1}:
        notable = Author.objects.filter(Q(is_member=True) | Q(pk__in=[author.pk for author in wanted]))
        loaded += _printed(long).filter(position__gte=MAX_LOADED, author__in=notable)
        counts = Authorship.objects.filter(paper_id__in=long).values_list("paper_id", "role").annotate(Count("id"))
        totals = {(paper, role): count for paper, role, count in counts}
    new_names = {id_: parts for id_, *parts in _own_names({row[3] for row in loaded if row[6]})}
    credits: dict[int, Credits] = defaultdict(Credits)
    for paper, role, position, author, slug, is_member, _is_replaced, *parts, is_equal in loaded:
        these, is_editor = credits[paper], role == "editor"
        if not these.people or these.are_editors == is_editor:  # Authors come first, and leave no room for editors.
            name = Name(*[*new_names.get(author, parts), is_equal])
            these.people.append(Credit(position, name, slug, is_member))
            these.total, these.are_editors = totals.get((paper, role), len(these.people)), is_editor
    return credits


class BylineWriter:
    def __init__(self, query: Query, wanted: Collection[Author] = (), origin: str = "", target: str = "") -> None:
        self._query = query
        self._wanted = {author.slug for author in wanted}
        self._link = f'<a href="{escape(origin + url_pattern("author"))}"{target}>{{}}</a>'
        self._equal = f'<abbr title="{escape(_("Equal contribution"))}">*</abbr>'

    def whole(self, people: Sequence[Credit]) -> SafeString:
        return mark_safe(", ".join(self._linked(person, self._name(person)) for person in people))

    def folded(self, credits: Credits) -> tuple[SafeString, int]:
        """Also gives how many names it leaves out."""
        if credits.total <= MAX_UNFOLDED:
            return self.whole(credits.people), 0
        names = {person.position: self._name(person) for person in credits.people}
        later = credits.people[LEADING_NAMES:]
        sought = [person for person in later if person.slug in self._wanted or "<mark>" in names[person.position]]
        notable = list(dict.fromkeys([*sought, *(person for person in later if person.is_member)]))[:LEADING_NAMES]
        pieces, expected = [], 0
        shown = sorted([*credits.people[:LEADING_NAMES], *notable], key=lambda person: person.position)
        for person in shown:
            pieces.append("… " * (person.position != expected) + self._linked(person, names[person.position]))
            expected = person.position + 1
        return mark_safe(", ".join(pieces)), credits.total - len(shown)

    def _name(self, person: Credit) -> str:
        return marked(str(person.name), self._query, Part.AUTHOR)

    def _linked(self, person: Credit, name: str) -> str:
        link = self._link.format(person.slug, f"<b>{name}</b>" if person.is_member else name)
        return link + self._equal if person.name.equal_contribution else link
