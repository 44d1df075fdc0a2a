"""The API's JSON. A paper comes from its public Record, so it tells no more than an export does."""

from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from catalog.bibliography.links import LinkKind
from catalog.bibliography.names import Byline, Name, Order
from catalog.bibliography.record import PaperType, Record, Status, text_fields_except
from catalog.models import Attachment, Author, Paper, Venue
from catalog.publishing.site_url import absolute_url


@dataclass(frozen=True, slots=True)
class PublicPaper:
    """A paper as the API shows it: its public Record, and its row for what a Record has no place for."""

    row: Paper
    record: Record
    files: list[Attachment]

    @property
    def slug(self) -> str:
        return self.row.slug

    @property
    def authors(self) -> list[dict[str, Any]]:
        return _byline(self.record.authors, self.record.placement.authors if self.record.placement else ())

    @property
    def editors(self) -> list[dict[str, Any]]:
        return _byline(self.record.editors, self.record.placement.editors if self.record.placement else ())

    @property
    def author_order_uncertain(self) -> bool:
        return self.record.authors.order == Order.UNCERTAIN

    @property
    def published_version(self) -> str | None:
        version = self.row.published_version
        return version.slug if version and not version.is_hidden else None


def _byline(byline: Byline, slugs: tuple[str, ...]) -> list[dict[str, Any]]:
    people = slugs if len(slugs) == len(byline) else [None] * len(byline)
    return [{"slug": slug, "name": name} for name, slug in zip(byline, people, strict=True)]


@extend_schema_field({"type": "string", "format": "uri"})
class UrlField(serializers.Field[Any, Any, str, Any]):
    """The absolute URL of a view that takes the object's slug."""

    def __init__(self, view_name: str, *arguments: str, **options: Any) -> None:
        super().__init__(source="slug", read_only=True, **options)
        self._view_name, self._arguments = view_name, arguments

    def to_representation(self, value: str) -> str:
        return absolute_url(reverse(self._view_name, args=[*self._arguments, value]), self.context["request"])


def _text(name: str, help_text: StrOrPromise | None = None) -> serializers.CharField:
    return serializers.CharField(source=f"record.{name}", allow_blank=True, help_text=help_text)


class NameSerializer(serializers.Serializer[Name]):
    slug = serializers.CharField(allow_null=True, help_text=_("Null for an editor of the volume that a paper is in."))
    name = serializers.CharField(help_text=_("As the paper prints it."))
    given = serializers.CharField(source="name.given", allow_blank=True)
    particle = serializers.CharField(source="name.particle", allow_blank=True)
    family = serializers.CharField(source="name.family")
    suffix = serializers.CharField(source="name.suffix", allow_blank=True)
    is_organisation = serializers.BooleanField(source="name.is_organisation")
    equal_contribution = serializers.BooleanField(source="name.equal_contribution")


class TagSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField()
    name = serializers.CharField()


class LinkSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField([kind.value for kind in LinkKind])
    url = serializers.CharField()


class FileSerializer(serializers.Serializer[Attachment]):
    url = serializers.SerializerMethodField()
    label = serializers.CharField(allow_blank=True)  # type: ignore[assignment]

    def get_url(self, file: Attachment) -> str:
        return absolute_url(file.get_absolute_url(), self.context["request"])


class PaperSerializer(serializers.Serializer[PublicPaper]):
    slug = serializers.CharField()
    url = UrlField("api-paper")
    html_url = UrlField("paper")
    rdf_url = UrlField("resource", "papers")
    key = _text("key", _("The citation key."))
    type = serializers.ChoiceField([type_.value for type_ in PaperType], source="record.type")
    status = serializers.ChoiceField([status.value for status in Status], source="record.status")
    title = _text("title", _("Plain text."))
    title_html = _text("title.as_html", _("Safe to put in a page. Formulas are MathML."))
    authors = NameSerializer(many=True)
    more_authors = serializers.BooleanField(source="record.authors.and_others", help_text=_("It ends in “et al.”"))
    author_order_uncertain = serializers.BooleanField()
    editors = NameSerializer(many=True)
    year = serializers.IntegerField(source="row.year", allow_null=True)
    month = serializers.IntegerField(source="row.month", allow_null=True)
    day = serializers.IntegerField(source="row.day", allow_null=True)
    venue = TagSerializer(source="row.venue", allow_null=True)
    container = _text("container", _("The journal or book title, as printed."))
    genre = _text("genre", _("A label in place of the type, such as “Bachelor's thesis”."))
    abstract = _text("abstract", _("Plain text."))
    selected = serializers.BooleanField(source="row.selected")
    refereed = serializers.BooleanField(source="row.is_refereed")
    published_version = serializers.CharField(allow_null=True, help_text=_("For a preprint, that paper's slug."))
    category = TagSerializer(source="row.filed_under", allow_null=True)
    topics = TagSerializer(source="row.topics", many=True)
    projects = TagSerializer(source="row.projects", many=True)
    links = LinkSerializer(source="record.links", many=True)
    files = FileSerializer(many=True)
    extras = serializers.DictField(
        source="record.extras", child=serializers.CharField(), help_text=_("Other fields that are public, as imported.")
    )

    def get_fields(self) -> dict[str, Any]:
        """Return the fields above, and one for each further text field of a Record."""
        declared = super().get_fields()
        return declared | {name: _text(name) for name in text_fields_except(*declared)}


class AuthorSerializer(serializers.ModelSerializer[Author]):
    url = UrlField("api-author")
    html_url = UrlField("author")
    rdf_url = UrlField("resource", "authors")
    name = serializers.CharField(read_only=True)
    homepage = serializers.CharField(read_only=True)

    class Meta:
        model = Author
        fields = read_only_fields = """slug url html_url rdf_url name given particle family suffix is_organisation orcid
            dblp_pid homepage is_member role paper_count""".split()
        extra_kwargs = {  # The model's own are for editors, and have no translation.
            "particle": {"help_text": _("Such as “van der”.")},
            "suffix": {"help_text": _("Such as “Jr.”")},
            "dblp_pid": {"help_text": _("Such as 12/3456.")},
            "is_member": {"help_text": _("Of the group, now or in the past.")},
            "role": {"help_text": _("Such as “PhD student”.")},
        }


class VenueSerializer(serializers.ModelSerializer[Venue]):
    url = UrlField("api-venue")
    html_url = UrlField("venue")
    rdf_url = UrlField("resource", "venues")
    parent = serializers.CharField(source="parent.slug", read_only=True, allow_null=True)  # type: ignore[assignment]
    homepage = serializers.CharField(read_only=True)

    class Meta:
        model = Venue
        fields = read_only_fields = "slug url html_url rdf_url name short_name kind parent homepage paper_count".split()
        extra_kwargs = {"short_name": {"help_text": _("Such as “ICPP”.")}}


class ProblemSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
