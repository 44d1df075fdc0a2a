"""What a paper's own page shows."""

from datetime import date
from typing import NamedTuple

from django.utils.formats import date_format, number_format
from django.utils.functional import cached_property
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from catalog.bibliography.names import Order
from catalog.bibliography.record import PaperType, text_fields_except
from catalog.bibliography.wording import field_label
from catalog.browsing.display.highlighting import paragraphs
from catalog.browsing.display.links import LabelledLink, identifiers, links_of, place_of, public_files
from catalog.browsing.display.names import LinkedName, NameLinker
from catalog.formats.table import WRITABLE
from catalog.models import Author, Authorship, CitationCount, Paper, Project, SiteSettings, Topic
from catalog.models.papers import ACCESS_STATUSES, PAPER_TYPES
from catalog.store.reading.pdfs import first_pages
from catalog.store.reading.records import public_papers
from catalog.store.search import Query

from .related import Mention, other_versions, related_papers

MAX_WHOLE_BYLINE = 40
# These are all that the page reads of the Paper itself. The rest comes as a Record.
PAGE_FIELDS = """slug status is_hidden title_text year filed_under picture picture_text published_version venue__slug
    venue__name venue__short_name""".split()
_LISTED_FIELDS = text_fields_except(
    *"container genre award synopsis doi arxiv pmid dblp_key open_access open_url".split()
)
# A field that is not named here has the label that editors see, which is not translated.
_LABELS = {
    "series": _("Series"), "volume": _("Volume"), "number": _("Number"), "pages": _("Pages"), "chapter": _("Chapter"),
    "edition": _("Edition"), "version": _("Version"), "publisher": _("Publisher"), "institution": _("Institution"),
    "organization": _("Organisation"), "address": _("Place"), "howpublished": _("How published"),
    "language": _("Language"), "note": _("Note"), "venue_abbreviation": _("Venue in short"),
    "licence": _("Licence"), "acceptance_rate": _("Acceptance rate"),
}  # fmt: skip


class Fact(NamedTuple):
    label: object
    value: str
    url: str = ""


class PaperDetails:
    """What the template of a paper's page asks for. Each part is worked out when it is asked for."""

    def __init__(self, paper: Paper, site: SiteSettings) -> None:
        self.paper, self.url = paper, paper.get_absolute_url()
        self._shows_citation_counts = site.shows_citation_counts
        (self._loaded,) = public_papers([paper.pk], site)
        self.record = self._loaded.record
        self._linker = NameLinker(Query())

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
        # Translators: These are formats of Django's `date` filter: j is the day, F the month's name, and Y the year.
        form = pgettext("date", "j F Y") if when.day else pgettext("date", "F Y")
        return date_format(date(when.year, when.month, when.day or 1), form)

    @cached_property
    def names(self) -> list[LinkedName]:
        return self._linker.linked(self._loaded.people)

    @cached_property
    def folded_names(self) -> list[LinkedName]:
        """Return the notable names of a byline that is too long to show at once, and otherwise none."""
        return self._linker.folded(self._loaded) if len(self.names) > MAX_WHOLE_BYLINE else []

    @property
    def has_equal_contributions(self) -> bool:
        return any(name.equal_contribution for name in self.record.creators)

    @property
    def is_order_uncertain(self) -> bool:
        return self.record.creators.order == Order.UNCERTAIN

    @cached_property
    def credited(self) -> list[Author]:
        credited = Author.objects.filter(authorships__paper=self.paper, authorships__role=Authorship.Role.CREDITED)
        return list(credited.order_by("sort_name"))

    @cached_property
    def files(self) -> list[LabelledLink]:
        return public_files([self.paper.pk])[self.paper.pk]

    @cached_property
    def illustrated(self) -> Paper | None:
        """Return what shows the paper's picture or else the first page of its public PDF, if it has either."""
        if self.paper.picture:
            return self.paper
        first_page = first_pages([self.paper.pk] if self.files else []).get(self.paper.pk)
        return (
            Paper(slug=self.paper.slug, picture=first_page, picture_text=str(_("First page of the PDF")))
            if first_page
            else None
        )

    @cached_property
    def links(self) -> list[LabelledLink]:
        """Return the paper's links. Several with one label are told apart by their hosts."""
        links = links_of(self.record, self.files)
        labels = [link.label for link in links]
        return [
            LabelledLink(f"{label} ({host})" if labels.count(label) > 1 and (host := _host(url)) else label, url)
            for label, url in links
        ]

    @cached_property
    def topics(self) -> list[Topic]:
        topics = (topic.translated for topic in self.paper.topics.filter(is_hidden=False))
        return sorted(topics, key=lambda topic: topic.name.casefold())

    @cached_property
    def projects(self) -> list[Project]:
        return [project.translated for project in self.paper.projects.public().order_by("name")]

    @cached_property
    def versions(self) -> list[Mention]:
        return other_versions(self.paper)

    @cached_property
    def published_version(self) -> Mention | None:
        return next((other for other in self.versions if other.id == self.paper.published_version_id), None)

    @cached_property
    def related(self) -> list[Mention]:
        return related_papers(self.paper, self.record.abstract, [other.id for other in self.versions])

    def facts(self) -> list[Fact]:
        """Return the rows of the table that gives the full record."""
        record = self.record
        facts = [
            Fact(_("Type"), self.kind),
            Fact(_("Category"), self.paper.filed_under.translated.name if self.paper.filed_under else ""),
            Fact(_("Journal") if record.type == PaperType.ARTICLE else _("Published in"), record.container),
            Fact(_("Editors"), "" if self.names and not record.authors else str(record.editors)),
            Fact(_("Date"), self.date),
            *(Fact(_LABELS.get(name, field_label(name)), getattr(record, name)) for name in _LISTED_FIELDS),
            Fact(_("Access"), str(ACCESS_STATUSES.get(record.open_access, ""))),
            Fact(_("Open copy"), record.open_url, record.open_url),
            *map(Fact._make, identifiers(record)),
            Fact(_("Citations"), self._citations()),
            Fact(_("Citation key"), record.key),
            *(Fact(name, value) for name, value in record.extras.items()),
        ]
        return [fact for fact in facts if fact.value]

    def _citations(self) -> str:
        """Return the citation count with its source and date, if there is one and the site shows them."""
        counted = self._shows_citation_counts and CitationCount.objects.current().filter(paper=self.paper).first()
        if not counted:
            return ""
        number = number_format(counted.count, force_grouping=True)
        return f"{number} ({counted.get_service_display()}, {date_format(counted.counted_on)})"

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
