"""Uploaded files, each only while it is public, and the one stylesheet that depends on the catalogue."""

from contextlib import suppress

from csp.decorators import csp_exempt
from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from PIL import Image

from catalog.browsing.colours import accent_stylesheet
from catalog.browsing.paper_page.metadata import Signpost
from catalog.models import Attachment, Author, Paper, Project, SiteSettings
from catalog.store.pictures import UNREADABLE
from catalog.store.reading.pdfs import first_pages
from catalog.views.shortcuts import is_editor, moved, origin, public_object_or_404


# Some browsers hold their own PDF viewer to the policy.
@csp_exempt()  # type: ignore[arg-type]
@require_safe
def attachment(request: HttpRequest, slug: str, name: str) -> HttpResponseBase:
    if is_editor(request) and (own := Attachment.objects.filter(paper__slug=slug, name=name).first()):
        response = _served(own.file, "application/pdf", f"{name}.pdf")
        add_never_cache_headers(response)
        return response
    paper = public_object_or_404("papers", slug)
    found = get_object_or_404(Attachment.objects.public(), paper=paper.pk, name=name)
    if paper.slug != slug:
        return moved(request, paper.slug)
    response = _served(found.file, "application/pdf", f"{name}.pdf")
    response["Link"] = str(Signpost("collection", origin(request) + paper.get_absolute_url(), "text/html"))
    return response


@require_safe
def logo(request: HttpRequest) -> FileResponse:
    return _picture(SiteSettings.current().logo)


@require_safe
def photo(request: HttpRequest, slug: str) -> FileResponse:
    return _picture(get_object_or_404(Author.objects.public(), slug=slug).photo)


@require_safe
def paper_picture(request: HttpRequest, slug: str, extension: str) -> FileResponse:
    paper = get_object_or_404(Paper if is_editor(request) else Paper.objects.public(), slug=slug)
    return _picture(paper.picture or Paper(picture=first_pages([paper.pk]).get(paper.pk)).picture)


@require_safe
def project_picture(request: HttpRequest, slug: str, extension: str) -> FileResponse:
    return _picture(get_object_or_404(Project.objects.public(), slug=slug).picture)


def _picture(file: FieldFile) -> FileResponse:
    """Send a file as a picture, and without its file's name, which may hold a name that was replaced."""
    response = _served(file, "image/png", "picture")
    # By its content: a picture that was encoded anew has kept its name.
    with file.open("rb"), suppress(*UNREADABLE), Image.open(file) as picture:
        response["Content-Type"] = picture.get_format_mimetype() or "image/png"
    return response


def _served(file: FieldFile, media_type: str, name: str) -> FileResponse:
    if not file.name or not file.storage.exists(file.name):
        raise Http404
    return FileResponse(file.storage.open(file.name), content_type=media_type, filename=name)


@require_safe
@cache_control(public=True, max_age=600)
def accent(request: HttpRequest, colour: str) -> HttpResponse:
    """Send the accent's stylesheet and then the group's own styles, which are a template in the data folder."""
    return HttpResponse(accent_stylesheet(colour) + render_to_string("pubshelf.css"), content_type="text/css")
