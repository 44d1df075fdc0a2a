"""The one description of a publication that every reader makes and every writer takes."""

from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct, field
from msgspec.structs import fields

from .dates import PartialDate
from .identifiers import parse_dblp_key
from .links import Link, LinkKind, web_addresses
from .names import Byline
from .richtext import RichText


class PaperType(StrEnum):
    ARTICLE = "article"
    INPROCEEDINGS = "inproceedings"
    PREPRINT = "preprint"
    BOOK = "book"
    INCOLLECTION = "incollection"
    INBOOK = "inbook"
    PROCEEDINGS = "proceedings"
    PHDTHESIS = "phdthesis"
    MASTERSTHESIS = "mastersthesis"
    THESIS = "thesis"  # Its degree is not stated.
    TECHREPORT = "techreport"
    SOFTWARE = "software"
    DATASET = "dataset"
    PATENT = "patent"
    MANUAL = "manual"
    BOOKLET = "booklet"
    UNPUBLISHED = "unpublished"
    MISC = "misc"


PART_TYPES = frozenset({PaperType.INPROCEEDINGS, PaperType.INCOLLECTION, PaperType.INBOOK})
VOLUME_TYPES = frozenset({PaperType.BOOK, PaperType.PROCEEDINGS})
THESIS_TYPES = frozenset({PaperType.PHDTHESIS, PaperType.MASTERSTHESIS, PaperType.THESIS})


class Status(StrEnum):
    UNPUBLISHED = "unpublished"
    SUBMITTED = "submitted"
    ACCEPTED = "accepted"
    PUBLISHED = "published"
    RETRACTED = "retracted"


FORTHCOMING = (Status.UNPUBLISHED, Status.SUBMITTED, Status.ACCEPTED)


class Standing(Struct, frozen=True, kw_only=True):
    """What a report asks about a paper that follows from the catalogue around it, and not from its record alone."""

    projects: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    is_refereed: bool = False
    category: str = ""
    is_open: bool | None = None  # None is "unknown".
    open_copy: str = ""


class Placement(Struct, frozen=True):
    """The slugs of an exported record's paper, people and venue in the catalogue."""

    paper: str
    authors: tuple[str, ...] = ()
    editors: tuple[str, ...] = ()  # Only an edited volume's editors are people of the catalogue.
    venue: str | None = None
    credited: tuple[str, ...] = ()  # Members whom the byline omits.
    standing: Standing = Standing()  # It is only loaded for reports and spreadsheets.


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A publication as plain values, with no tie to the database or to a file format."""

    title: RichText
    type: PaperType = PaperType.MISC
    key: str = ""
    authors: Byline = Byline()
    editors: Byline = Byline()
    date: PartialDate | None = None
    status: Status = Status.PUBLISHED

    container: str = ""  # The journal or book title, as printed.
    container_is_derived: bool = False  # Made from a dblp slug, so that any printed one is better.
    venue_abbreviation: str = ""
    series: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    chapter: str = ""
    edition: str = ""
    version: str = ""
    publisher: str = ""
    institution: str = ""  # A thesis's school, or a report's issuer.
    organization: str = ""
    address: str = ""
    genre: str = ""  # BibTeX's `type`: "Bachelor's thesis", "Deliverable".
    howpublished: str = ""
    language: str = ""
    note: str = ""
    award: str = ""
    synopsis: str = ""  # One sentence for visitors on what the paper is about.
    abstract: RichText = RichText()

    open_access: str = ""  # One of `access.OPEN_STATUSES`, or "closed". It is empty where nobody has said.
    open_url: str = ""  # Where the paper can be read free of charge.
    licence: str = ""  # Such as "CC BY 4.0".
    acceptance_rate: str = ""  # Such as "34%".

    doi: str = ""
    arxiv: str = ""
    pmid: str = ""
    dblp_key: str = ""
    isbn: str = ""
    issn: str = ""

    links: tuple[Link, ...] = ()
    keywords: tuple[str, ...] = ()
    selected: bool = False
    hidden: bool = False
    crossref: str = ""  # The key of a parent that was not there to inherit from.
    extras: Mapping[str, str] = field(default_factory=dict)  # Unknown fields, verbatim. Private by default.

    placement: Placement | None = None

    @property
    def year(self) -> int | None:
        return self.date.year if self.date else None

    @property
    def creators(self) -> Byline:
        """Return the authors or, for an edited volume, the editors."""
        return self.authors if self.authors.names or self.type in PART_TYPES else self.editors

    @property
    def standing(self) -> Standing:
        return self.placement.standing if self.placement else Standing()

    @property
    def likely_dblp_key(self) -> str:
        return self.dblp_key or parse_dblp_key(self.key)

    def url(self, kind: LinkKind = LinkKind.WEB) -> str:
        if kind == LinkKind.WEB:
            return next(iter(web_addresses(self.links)), "")
        return next((link.url for link in self.links if link.kind == kind), "")


# The fields that hold one line of plain text. The store, the form, the page, the API and the formats all go by this.
TEXT_FIELDS = tuple(each.name for each in fields(Record) if each.type is str and each.name not in ("key", "crossref"))


def text_fields_except(*names: str) -> list[str]:
    """Return the text fields that a caller does not treat in its own way, so that a new field is never forgotten."""
    return [name for name in TEXT_FIELDS if name not in names]
