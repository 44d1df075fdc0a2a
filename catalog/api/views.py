from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.core.validators import slug_re
from django.db.models import Prefetch, prefetch_related_objects
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.exceptions import NotFound
from rest_framework.filters import BaseFilterBackend
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from catalog.browsing.lookups import by_slug
from catalog.models import Attachment, Author, Paper, Project, SiteSettings, Topic, Venue
from catalog.store.reading.records import public_papers
from catalog.views.heavy_requests import in_pieces

from .filtering import NameFilter, PaperFilters
from .paging import Paging
from .serializers import AuthorSerializer, PaperSerializer, ProblemSerializer, PublicPaper, VenueSerializer

_END_OF_RESULTS = b"]}"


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


def _documented(serializer: Any, plural: str, singular: StrOrPromise, description: StrOrPromise) -> Any:
    listed = {200: serializer(many=True), 400: ProblemSerializer, 404: ProblemSerializer}
    return extend_schema_view(
        list=extend_schema(summary=plural, description=description, responses=listed),
        retrieve=extend_schema(
            summary=singular, description=description, responses={200: serializer, 404: ProblemSerializer}
        ),
    )


@_documented(
    PaperSerializer,
    "List papers",
    _("One paper"),
    _("Public papers. A preprint and its published version are both here."),
)
class Papers(PublicViewSet):
    queryset = Paper.objects.public()
    serializer_class = PaperSerializer

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Any:
        rows = self.paginate_queryset(self.filter_queryset(self.get_queryset())) or []
        return in_pieces(request, self._page_as_json(rows), JSONRenderer.media_type)

    def _page_as_json(self, rows: Sequence[Paper]) -> Iterator[bytes]:
        """Yield the page paper by paper, since each may have thousands of authors."""
        render, serializer = JSONRenderer().render, self.get_serializer()
        yield render(self.get_paginated_response([]).data).removesuffix(_END_OF_RESULTS)
        for index, paper in enumerate(_public(rows)):
            yield (b"," if index else b"") + render(serializer.to_representation(paper))
        yield _END_OF_RESULTS

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        for paper in _public([self.get_object()]):
            return Response(self.get_serializer(paper).data)
        raise NotFound


def _public(rows: Sequence[Paper]) -> Iterator[PublicPaper]:
    topics = Prefetch("topics", Topic.objects.filter(is_hidden=False).order_by("slug"))
    projects = Prefetch("projects", Project.objects.public().order_by("slug"))
    prefetch_related_objects(rows, "venue", "filed_under", "published_version", topics, projects)
    files = defaultdict(list)
    for file in Attachment.objects.public().filter(paper__in=rows).select_related("paper").order_by("id"):
        files[file.paper_id].append(file)
    by_id = {row.pk: row for row in rows}
    for paper in public_papers(by_id, SiteSettings.current()):
        if not paper.record.hidden:  # It may have been hidden while earlier ones were sent.
            yield PublicPaper(by_id[paper.id], paper.record, files[paper.id])


@_documented(
    AuthorSerializer,
    "List authors",
    _("One author"),
    _("People and organisations, by name. With filters, those who wrote the papers that match."),
)
class Authors(PublicViewSet):
    queryset = Author.objects.public().order_by("sort_name", "id")
    serializer_class = AuthorSerializer
    filter_backends = [PaperFilters, NameFilter]


@_documented(
    VenueSerializer,
    "List venues",
    _("One venue"),
    _("Journals, conferences and other series. With filters, those of the papers that match."),
)
class Venues(PublicViewSet):
    queryset = Venue.objects.public().select_related("parent").order_by("slug")
    serializer_class = VenueSerializer
    filter_backends = [PaperFilters, NameFilter]
