"""What a paper's own page shows."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils.formats import date_format
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from catalog.bibliography.names import Order
from catalog.bibliography.record import PaperType
from catalog.formats.table import WRITABLE
from catalog.models import Attachment, Author, Authorship, Paper, Project, SiteSettings, Topic, Venue
from catalog.models.papers import PAPER_TYPES
from catalog.store.prepared import IDS, VALUE, prepared, prepared_things
from catalog.store.records import public_record
from catalog.store.search import Query

from .addresses import url_pattern
from .bylines import BylineWriter, Credit, Credits
from .entries import place_of
from .marking import paragraphs
from .outlinks import Outlink, identifiers, outlinks, public_files
from .related import Mention, other_versions, related_papers
from .slugs import by_slug

MAX_WHOLE_BYLINE = 40

_FACTS = {
    "series": _("Series"), "volume": _("Volume"), "number": _("Number"), "pages": _("Pages"), "chapter": _("Chapter"),
    "edition": _("Edition"), "version": _("Version"), "publisher": _("Publisher"), "institution": _("Institution"),
    "organization": _("Organisation"), "address": _("Place"), "howpublished": _("How published"),
    "language": _("Language"), "note": _("Note"), "isbn": "ISBN", "issn": "ISSN",
}  # fmt: skip


_ties = prepared(
    lambda: (
        Authorship.objects.filter(paper__in=IDS, author__isnull=False)
        .order_by("role", "position")
        .values_list("author_id", "role", "author__slug", "author__is_member")
    )
)
_topics = prepared(lambda: Topic.objects.filter(papers__in=IDS, is_hidden=False).values_list("id", "slug", "name"))
_projects = prepared(
    lambda: (
        Project.objects.filter(papers__in=IDS)
        .order_by("name")
        .values_list("slug", "name", "funder", "grant_number", "homepage")
    )
)
_surroundings = prepared(
    lambda: Paper.objects.filter(pk__in=IDS).values_list(
        Exists(Attachment.objects.filter(paper=OuterRef("pk"))),
        Exists(Paper.projects.through.objects.filter(paper=OuterRef("pk"))),
        Exists(Paper.objects.filter(published_version=OuterRef("pk"))),
        *("venue__slug", "venue__name", "venue__short_name"),
    )
)
_paper = prepared_things(
    lambda: Paper.objects.public().filter(slug=VALUE),
    *("slug", "status", "title_text", "year", "venue", "published_version"),  # The rest comes as a Record.
)


def paper_at(slug: str) -> Paper | None:
    """By its present slug or an earlier one."""
    return next(iter(_paper(value=slug)), None) or by_slug(Paper.objects.public(), [slug]).get(slug)


class PaperDetails:
    def __init__(self, paper: Paper, site: SiteSettings) -> None:
        self.paper = paper
        self.url = url_pattern("paper").format(paper.slug)
        self.record = public_record(paper.pk, site)
        self._bylines = BylineWriter(Query())
        # Most papers have no files, projects or preprints. One query says so, in place of three.
        self._has_files, self._has_projects, self._has_preprints, slug, name, short_name = _surroundings([paper.pk])[0]
        self.venue = Venue(pk=paper.venue_id, slug=slug, name=name, short_name=short_name) if slug else None

    @property
    def title(self) -> SafeString:
        return mark_safe(self.record.title.as_html())

    @property
    def abstract(self) -> list[SafeString]:
        return paragraphs(self.record.abstract)

    @property
    def place(self) -> str:
        return place_of(self.record)

    @property
    def kind(self) -> str:
        return self.record.genre or str(PAPER_TYPES[self.record.type])

    @cached_property
    def date(self) -> str:
        when = self.record.date
        if when is None or when.month is None:
            return str(self.record.year or "")
        return date_format(date(when.year, when.month, when.day or 1), "j F Y" if when.day else "F Y")

    @cached_property
    def _ties(self) -> list[tuple[Any, ...]]:
        return _ties([self.paper.pk])

    @cached_property
    def credits(self) -> Credits:
        are_editors = not self.record.authors
        role = Authorship.Role.EDITOR if are_editors else Authorship.Role.AUTHOR
        names = self.record.editors if are_editors else self.record.authors
        ties = [tie[2:] for tie in self._ties if tie[1] == role]
        people = [Credit(index, name, *tie) for index, (name, tie) in enumerate(zip(names, ties, strict=False))]
        return Credits(people, len(people), are_editors)

    @cached_property
    def byline(self) -> SafeString:
        return self._bylines.whole(self.credits.people)

    @cached_property
    def folded_byline(self) -> SafeString | None:
        return self._bylines.folded(self.credits)[0] if self.credits.total > MAX_WHOLE_BYLINE else None

    @property
    def has_equal_contributions(self) -> bool:
        return any(name.equal_contribution for name in self.record.creators)

    @property
    def is_order_uncertain(self) -> bool:
        return self.record.creators.order == Order.UNCERTAIN

    @cached_property
    def credited(self) -> list[Author]:
        ids = [tie[0] for tie in self._ties if tie[1] == Authorship.Role.CREDITED]
        return ids and list(Author.objects.filter(pk__in=ids).order_by("sort_name"))

    @cached_property
    def files(self) -> list[Outlink]:
        return public_files([self.paper.pk])[self.paper.pk] if self._has_files else []

    @cached_property
    def links(self) -> list[Outlink]:
        """Several of one kind are told apart by their hosts."""
        links = outlinks(self.record, self.files)
        labels = [link.label for link in links]
        return [
            Outlink(f"{label} ({host})", url)
            if labels.count(label) > 1 and (host := _host(url))
            else Outlink(label, url)
            for label, url in links
        ]

    @cached_property
    def topics(self) -> list[tuple[Any, ...]]:
        return sorted(_topics([self.paper.pk]) if self.record.keywords else (), key=lambda topic: topic[2].casefold())

    @cached_property
    def projects(self) -> list[tuple[Any, ...]]:
        return _projects([self.paper.pk]) if self._has_projects else []

    @cached_property
    def versions(self) -> list[Mention]:
        return other_versions(self.paper) if self._has_preprints or self.paper.published_version_id else []

    @cached_property
    def published_version(self) -> Mention | None:
        return next((other for other in self.versions if other.id == self.paper.published_version_id), None)

    @cached_property
    def related(self) -> list[Mention]:
        members_first = sorted(self._ties, key=lambda tie: not tie[3])
        authors, topics = [tie[0] for tie in members_first], [topic[0] for topic in self.topics]
        return related_papers(self.paper, authors, topics, [other.id for other in self.versions])

    def facts(self) -> Iterator[tuple[object, str, str]]:
        """The full record: a label, a value and maybe an address."""
        record = self.record
        yield _("Type"), self.kind, ""
        rows = [
            (_("Journal") if record.type == PaperType.ARTICLE else _("Published in"), record.container),
            (_("Editors"), "" if self.credits.are_editors and self.credits.total else str(record.editors)),
            (_("Date"), self.date),
            *((label, getattr(record, name)) for name, label in _FACTS.items()),
        ]
        yield from ((label, value, "") for label, value in rows if value)
        yield from identifiers(record)
        yield _("Citation key"), record.key, ""
        yield from ((name, value, "") for name, value in record.extras.items())

    @property
    def bibtex(self) -> str:
        return self._written("bibtex")

    @property
    def endnote(self) -> str:
        return self._written("endnote")

    def _written(self, format_name: str) -> str:
        write = WRITABLE[format_name].write
        assert write is not None
        return "".join(map(str, write([self.record]))).strip()


def _host(url: str) -> str:
    return url.partition("://")[2].partition("/")[0].removeprefix("www.")
