"""Upload, preview, apply."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog import tasks
from catalog.bibliography.folding import fold_latin
from catalog.formats.reading import InputFile
from catalog.importing import jobs
from catalog.importing.choices import Action, Choices
from catalog.importing.inputs import store_inputs
from catalog.importing.plan import Batch, Outcome
from catalog.importing.report import Report
from catalog.models import Author, ImportFile, ImportJob

from .base import editor_of
from .import_forms import ChoicesForm, UploadForm
from .site import desk

State = ImportJob.State
ReportRow = dict[str, Any]

# Up to this size an import takes about a second, which is less than the wait for the worker.
MAX_BYTES_IN_REQUEST = 150_000
ROWS_PER_PAGE = 50

_TABS: dict[str, Callable[[ReportRow], object]] = {
    "all": lambda row: True,
    "failed": lambda row: row["outcome"] == Outcome.FAILED,
    "doubtful": lambda row: "candidate" in row,
    **{outcome.value: (lambda row, name=outcome: row["outcome"] == name) for outcome in Outcome},
    "with notes": lambda row: row["messages"] or "held" in row,
}
_URGENCY = [Outcome.FAILED, Outcome.UPDATED, Outcome.NEW, Outcome.SKIPPED, Outcome.REPEATED, Outcome.CONTAINER]


def start_import(
    request: HttpRequest, files: Iterable[InputFile] = (), answers: Iterable[Batch] = (), **options: Any
) -> HttpResponse:
    """Plan an import, and lead to its preview. `options` are fields of its job."""
    with transaction.atomic():
        job = ImportJob.objects.create(user=editor_of(request), **options)
        store_inputs(job, files, answers)
    return _set_to_work(job)


def _set_to_work(job: ImportJob, query: str = "") -> HttpResponse:
    if not job.identifiers and sum(stored.file.size for stored in job.files.all()) <= MAX_BYTES_IN_REQUEST:
        jobs.work_on(job.pk)
    else:
        tasks.work_on_import.enqueue(job.pk)
    return redirect(reverse("admin:import", args=[job.pk]) + query)


@desk.page("import/", "upload", "add_importjob")
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if not form.is_valid():
        return desk.render(request, "import/upload.html", "Import", form=form)
    options = {name: form.cleaned_data[name] for name in ("format", "encoding", "identifiers")}
    return start_import(request, form.input_files(), **options)


@desk.page("import/<int:pk>/", "import", "add_importjob")
def show_import(request: HttpRequest, pk: int) -> HttpResponse:
    jobs.mark_interrupted()
    job = get_object_or_404(ImportJob, pk=pk)
    if job.state not in (State.PREVIEW, State.APPLIED):
        return desk.render(request, "import/progress.html", "Import", job=job, is_under_way=job.state in jobs.UNDER_WAY)
    report, choices = Report.from_json(job.report), Choices.from_json(job.choices)
    form = ChoicesForm(request.POST or None, report, choices) if job.state == State.PREVIEW else None
    if request.method == "POST" and (form is None or form.is_valid()):
        return _answer(request, job, form.choices() if form else choices, choices)
    return desk.render(
        request,
        "import/report.html",
        "Preview" if form else "Imported",
        job=job,
        report=report,
        form=form,
        needs_members=not form and not Author.objects.filter(is_member=True).exists(),
        **_listing(request.GET, report, choices),
    )


def _answer(request: HttpRequest, job: ImportJob, chosen: Choices, previewed: Choices) -> HttpResponse:
    """Tabs and pages are buttons of the form too, so that no choice is lost on the way to another page."""
    query = QueryDict(request.POST.get("view", request.GET.urlencode()), mutable=True)
    if request.POST.get("q", "") != request.GET.get("q", ""):
        query.pop("page", None)
    query["q"] = request.POST.get("q", "")
    if "apply" in request.POST:
        if jobs.move(job, State.APPLYING, chosen):
            return _set_to_work(job)
    elif chosen != previewed and jobs.move(job, State.PLANNING, chosen):
        return _set_to_work(job, f"?{query.urlencode()}")
    return redirect(f"{request.path}?{query.urlencode()}")


def _listing(query: QueryDict, report: Report, choices: Choices) -> dict[str, Any]:
    rows = [row | {"number": number} for number, row in enumerate(report.records)]
    tab = query.get("show", "") if query.get("show") in _TABS else "all"
    words = fold_latin(query.get("q", "")).split()

    def is_sought(row: ReportRow) -> bool:
        text = " ".join(
            [*(row.get(name, "") for name in ("title", "byline", "details", "key", "file")), *row["messages"]]
        )
        return all(word in fold_latin(text) for word in words)

    shown = [row for row in rows if _TABS[tab](row) and (not words or is_sought(row))]
    shown.sort(key=lambda row: ((*_URGENCY, row["outcome"]).index(row["outcome"]), "candidate" not in row))
    page = Paginator(shown, ROWS_PER_PAGE).get_page(query.get("page"))
    for row in page:
        row["action"] = choices.actions.get(row["number"], "")
        row["options"] = _options(row)
    tabs = [(name, count) for name, holds in _TABS.items() if (count := sum(bool(holds(row)) for row in rows))]
    return {
        "page": page,
        "tabs": tabs,
        "tab": tab,
        "q": query.get("q", ""),
        "is_browsing": "show" in query or bool(words),
    }


def _options(row: ReportRow) -> list[tuple[str, str]]:
    if "title" not in row:
        return []
    if row["outcome"] in (Outcome.SKIPPED, Outcome.CONTAINER) and row["action"] != Action.LEAVE_OUT:
        return [("", "Do not list"), (Action.INCLUDE, "List it")]
    options = [("", "Import"), (Action.HIDE, "Import hidden"), (Action.LEAVE_OUT, "Leave out")]
    if "candidate" in row or row["action"] == Action.SAME:
        options[:1] = [
            ("", "Import, and decide later"),
            (Action.SAME, "Same paper"),
            (Action.DIFFERENT, "Different paper"),
        ]
    elif row["outcome"] in (Outcome.UPDATED, Outcome.REPEATED) and "is_known" not in row:
        options.append((Action.DIFFERENT, "Different paper"))
    return [*options, (Action.INCLUDE, "List it")] if row["action"] == Action.INCLUDE else options


@desk.page("import/<int:pk>/again/", "import-again", "add_importjob")
@require_POST
def run_again(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(ImportJob, pk=pk)
    return _set_to_work(job) if jobs.move(job, State.PLANNING) else redirect("admin:import", pk)


@desk.page("import/<int:pk>/discard/", "import-discard", "add_importjob")
@require_POST
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    if jobs.discard(pk):
        messages.success(request, "The import was discarded. Nothing was changed.")
    return redirect("admin:index")


@desk.page("import/file/<int:pk>/", "import-file", "view_importjob")
def download(request: HttpRequest, pk: int) -> HttpResponseBase:
    stored = get_object_or_404(ImportFile, pk=pk)
    name = f"{stored.name}.json" if stored.holds_readings else stored.name
    return FileResponse(
        stored.file.open("rb"), as_attachment=True, filename=name, content_type="application/octet-stream"
    )


@admin.register(ImportJob, site=desk)
class ImportAdmin(admin.ModelAdmin[ImportJob]):
    list_display = ("file_names", "state", "user", "created_at")
    ordering = ("-id",)
    list_per_page = 50

    def get_queryset(self, request: HttpRequest) -> QuerySet[ImportJob]:
        return super().get_queryset(request).defer("report").select_related("user").prefetch_related("files")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        jobs.mark_interrupted()
        return super().changelist_view(request, {"title": "Imports"})

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:upload")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        job = self.get_object(request, object_id) if self.has_view_permission(request) else None
        if job is None:
            raise PermissionDenied
        return redirect("admin:import", job.pk)
