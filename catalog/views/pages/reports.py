"""The report page. Every button of its form comes back here, and is sent on to the address that it stands for."""

from http import HTTPStatus
from typing import TYPE_CHECKING

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from catalog.models import SavedReport
from catalog.publishing.exports import BY_EXTENSION, Kind
from catalog.views.shortcuts import is_editor, origin, render_page

if TYPE_CHECKING:
    from catalog.publishing.reports.page import ReportPage


@require_safe
def report(request: HttpRequest) -> HttpResponse:
    return report_page(request)


def report_page(request: HttpRequest, refusal: str = "") -> HttpResponse:
    """Show the page. With the `refusal` of an export, it stands in for that file."""
    from catalog.publishing.reports.form import ReportForm  # CSL takes a while to load.
    from catalog.publishing.reports.page import ReportPage

    page = ReportPage(request.GET, origin(request))
    if not refusal and (target := _target(request, page)):
        return HttpResponseRedirect(target)
    page.prepare(refusal)
    saved = SavedReport.objects.order_by("name") if is_editor(request) else ()
    response = render_page(
        request, "pages/report.html", reverse("report"), page=page, form=ReportForm(page), saved=saved
    )
    response.status_code = HTTPStatus.BAD_REQUEST if refusal else HTTPStatus.OK
    return response


def _target(request: HttpRequest, page: "ReportPage") -> str:
    """Return the address that the pressed button leads to, or nothing if the page has something to say first."""
    if preset := request.GET.get("switch"):
        return str(page.url_for_preset(preset))
    if period := request.GET.get("period"):
        return str(page.url_for_period(period))
    if page.problems:
        return ""
    if "save" in request.GET:
        return reverse("admin:catalog_savedreport_add", query={"query": page.url.query.removeprefix("?")})
    format_ = BY_EXTENSION.get(request.GET.get("download", ""))
    if format_ is None or (format_.kind == Kind.REPORT and page.parts):
        return ""
    return str(page.url.at(reverse("export", args=[format_.extension])))
