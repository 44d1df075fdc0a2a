from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.core.validators import slug_re
from django.db.models import Prefetch, prefetch_related_objects
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.exceptions import NotFound
from rest_framework.filters import BaseFilterBackend
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from catalog.browsing.lookups import by_slug
from catalog.models import Attachment, Author, Paper, Project, Topic, Venue
from catalog.store.reading.records import public_records

from .filtering import NameFilter, PaperFilters
from .paging import Paging
from .serializers import AuthorSerializer, PaperSerializer, ProblemSerializer, PublicPaper, VenueSerializer


class AlwaysJson(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class PublicViewSet(ReadOnlyModelViewSet[Any]):
    lookup_field = "slug"
    filter_backends: list[type[BaseFilterBackend]] = [PaperFilters]
    pagination_class = Paging
    content_negotiation_class = AlwaysJson

    def get_object(self) -> Any:
        """Return the object with the slug, which may be an earlier one."""
        slug = self.kwargs["slug"]
        for obj in by_slug(self.get_queryset(), [slug] if slug_re.match(slug) else []).values():
            return obj
        raise NotFound


def _documented(serializer: Any, plural: str, singular: str) -> Any:
    listed = {200: serializer(many=True), 400: ProblemSerializer, 404: ProblemSerializer}
    return extend_schema_view(
        list=extend_schema(summary=plural, responses=listed),
        retrieve=extend_schema(summary=singular, responses={200: serializer, 404: ProblemSerializer}),
    )


@_documented(PaperSerializer, "List papers", "One paper")
class Papers(PublicViewSet):
    """Public papers. A preprint and its published version are both here."""

    queryset = Paper.objects.public()
    serializer_class = PaperSerializer

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return _public(super().paginate_queryset(queryset) or [])

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        for paper in _public([self.get_object()]):
            return Response(self.get_serializer(paper).data)
        raise NotFound


def _public(rows: Sequence[Paper]) -> list[PublicPaper]:
    topics = Prefetch("topics", Topic.objects.filter(is_hidden=False).order_by("slug"))
    projects = Prefetch("projects", Project.objects.public().order_by("slug"))
    prefetch_related_objects(rows, "venue", "filed_under", "published_version", topics, projects)
    files = defaultdict(list)
    for file in Attachment.objects.public().filter(paper__in=rows).select_related("paper").order_by("id"):
        files[file.paper_id].append(file)
    chosen = Paper.objects.public().filter(pk__in=[row.pk for row in rows])
    records = {record.placement.paper: record for record in public_records(chosen) if record.placement}
    return [PublicPaper(row, records[row.slug], files[row.pk]) for row in rows if row.slug in records]


@_documented(AuthorSerializer, "List authors", "One author")
class Authors(PublicViewSet):
    """People and organisations, by name. With filters, those who wrote the papers that match."""

    queryset = Author.objects.public().order_by("sort_name", "id")
    serializer_class = AuthorSerializer
    filter_backends = [PaperFilters, NameFilter]


@_documented(VenueSerializer, "List venues", "One venue")
class Venues(PublicViewSet):
    """Journals, conferences and other series. With filters, those of the papers that match."""

    queryset = Venue.objects.public().select_related("parent").order_by("slug")
    serializer_class = VenueSerializer
    filter_backends = [PaperFilters, NameFilter]
