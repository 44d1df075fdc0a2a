"""The page on the ways to publish, which also builds the site as a zip."""

from datetime import UTC, datetime

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.validators import URLValidator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django_tasks import TaskResultStatus
from django_tasks.exceptions import TaskResultDoesNotExist

from catalog import tasks
from catalog.building.launching import zip_path
from catalog.models import Catalogue

from .site import admin_site


class BuildForm(forms.Form):
    base_url = forms.URLField(
        label="Where the site will be",
        required=False,
        validators=[URLValidator(["https", "http"])],
        help_text="Such as https://example.org/papers/. Feeds, the sitemap and search engines need it.",
    )


@admin_site.page("publish/", "publish", "change_sitesettings")
def publish(request: HttpRequest) -> HttpResponse:
    form = BuildForm(request.POST or None, initial={"base_url": request.session.get("build_url", "")})
    if form.is_valid():
        request.session["build_url"] = url = form.cleaned_data["base_url"]
        request.session["build"] = tasks.build_site_zip.enqueue(url).id
        return redirect(request.path)
    is_building, failure = _progress(request)
    built_at = datetime.fromtimestamp(zip_path().stat().st_mtime, UTC) if zip_path().exists() else None
    return admin_site.render(
        request,
        "publish.html",
        "Publish",
        form=form,
        base_url=settings.BASE_URL,
        is_building=is_building,
        failure=failure,
        built_at=built_at,
        is_outdated=built_at and Catalogue.objects.filter(changed_at__gt=built_at).exists(),
    )


def _progress(request: HttpRequest) -> tuple[bool, str]:
    """Return whether this editor's build is under way, and why it failed if it did."""
    try:
        result = tasks.build_site_zip.get_result(request.session["build"])
    except (KeyError, TaskResultDoesNotExist):
        return False, ""
    if not result.is_finished:
        return True, ""
    del request.session["build"]
    has_returned = result.status == TaskResultStatus.SUCCESSFUL
    return False, str(result.return_value) if has_returned else "The server's log says why."


@admin_site.page("publish/site.zip", "site-zip", "change_sitesettings")
def download(request: HttpRequest) -> HttpResponseBase:
    if not zip_path().exists():
        messages.warning(request, "The site has not been built yet.")
        return redirect("admin:publish")
    return FileResponse(zip_path().open("rb"), as_attachment=True)
