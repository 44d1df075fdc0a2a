"""The pages on which an import is uploaded, previewed and applied."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog import tasks
from catalog.formats.reading import ImportTooLargeError
from catalog.importing import jobs
from catalog.importing.choices import Choices
from catalog.importing.inputs import GivenFile, store_inputs
from catalog.importing.lookups import failed_identifiers
from catalog.importing.plan import Batch, Outcome
from catalog.importing.report import Report
from catalog.importing.unpacking import Unpacked
from catalog.models import Author, ImportFile, ImportJob, Paper

from .base import editor_of
from .import_choices import ChoicesForm, Shown
from .import_forms import UploadForm, unpack_uploads
from .import_rows import listing
from .site import admin_site

State = ImportJob.State

# Up to this size an import takes a few seconds, which is about the wait for the worker.
MAX_BYTES_IN_REQUEST = 750_000


def start_import(
    request: HttpRequest, files: Iterable[GivenFile] = (), answers: Iterable[Batch] = (), **options: Any
) -> HttpResponse:
    """Create an import job with `options` as its fields, start it, and redirect to its page."""
    with transaction.atomic():
        job = ImportJob.objects.create(user=editor_of(request), **options)
        store_inputs(job, files, answers)
    return _run_or_enqueue(job)


def _run_or_enqueue(job: ImportJob, then: str = "") -> HttpResponse:
    """Run a small job within the request, or else queue it, and redirect to `then` or the job's page."""
    job.refresh_from_db(fields=["identifiers"])
    if not job.identifiers and sum(stored.file.size for stored in job.files.all()) <= MAX_BYTES_IN_REQUEST:
        jobs.work_on(job.pk)
    else:
        tasks.work_on_import.enqueue(job.pk)
    return redirect(then or reverse("admin:import", args=[job.pk]))


@admin_site.page("import/", "upload", "add_importjob")
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if not form.is_valid():
        return admin_site.render(request, "import/upload.html", "Import", form=form)
    options = {name: form.cleaned_data[name] for name in ("format", "encoding", "identifiers")}
    _say_what_was_left(request, form.unpacked)
    return start_import(request, form.input_files(), **options)


@admin_site.page("import/<int:pk>/", "import", "add_importjob")
def show_import(request: HttpRequest, pk: int) -> HttpResponse:
    jobs.mark_interrupted()
    job = ImportJob.objects.filter(pk=pk).first()
    if job is None:
        messages.warning(request, "That import has been discarded.")
        return redirect("admin:index")
    if request.method == "POST" and job.report:
        return _answer(request, job, Report.from_json(job.report))
    if job.state not in (State.PREVIEW, State.APPLIED):
        return admin_site.render(
            request, "import/progress.html", "Import", job=job, is_under_way=job.state in jobs.UNDER_WAY
        )
    return _show_report(request, job, Report.from_json(job.report))


def _show_report(request: HttpRequest, job: ImportJob, report: Report, sent: ChoicesForm | None = None) -> HttpResponse:
    form = None if job.state == State.APPLIED else ChoicesForm(None, job, report)
    if form and sent:
        form.show_mistakes_of(sent)
    has_changed_papers = (
        report.counts[Outcome.NEW] or report.counts[Outcome.UPDATED] or report.hidden_gone or report.has_group_changes
    )
    choices = Choices.from_json(job.choices)
    return admin_site.render(
        request,
        "import/report.html",
        "Preview" if form else "Imported" if has_changed_papers else "No paper was added or changed",
        job=job,
        report=report,
        form=form,
        has_unplanned_choices=choices != Choices.from_json(report.choices),
        failed_identifiers=failed_identifiers(report),
        needs_members=not form and not Author.objects.filter(is_member=True).exists(),
        **listing(request.GET, report, choices),
    )


def _answer(request: HttpRequest, job: ImportJob, report: Report) -> HttpResponse:
    """Save what the editor changed, and then do what the button says. Tabs and pages are buttons of the form too."""
    form = ChoicesForm(request.POST, job, report)
    overwritten = form.rows_chosen_elsewhere(Choices.from_json(job.choices))
    is_open = jobs.choose(job, form.change)
    if overwritten and is_open:
        messages.warning(request, f"Your choice replaces one from another page, for: {'; '.join(overwritten)}.")
    if "save" in request.POST:  # The page's script sends each choice as it is made.
        mistakes = (f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        mistake = next(mistakes, "") if is_open else "This import has been applied in the meantime."
        return JsonResponse({"shown": form.shown_afterwards().signed(), "mistake": mistake})
    here = f"{request.path}?{_next_query_string(request)}"
    if not is_open:
        if "shown" in request.POST and form.shown_afterwards().choices != Shown.of(job, report).choices:
            messages.warning(request, "This import had been applied already, with other choices than your page had.")
        return redirect(here)
    if form.errors:
        return _show_report(request, job, report, form)
    if ("add" in request.POST or request.FILES) and _add_files(request, job):
        return _run_or_enqueue(job)
    if "retry" in request.POST and jobs.move(job, State.PLANNING, identifiers=failed_identifiers(report)):
        return _run_or_enqueue(job)
    if "look_up" in request.POST and jobs.move(job, State.PLANNING, identifiers=report.identifiers_to_look_up):
        return _run_or_enqueue(job)
    if "apply" in request.POST:
        if obstacle := _obstacle(job, report, form):
            messages.warning(request, obstacle)
        elif jobs.move(job, State.APPLYING):
            return _run_or_enqueue(job)
    if Choices.from_json(job.choices) != Choices.from_json(report.choices) and jobs.move(job, State.PLANNING):
        return _run_or_enqueue(job, here)
    return redirect(here)


def _add_files(request: HttpRequest, job: ImportJob) -> bool:
    """Add the uploaded files to the import, and tell whether it gained any. Say why if it did not."""
    names = set(job.files.values_list("name", flat=True))
    if "files" not in request.FILES:
        messages.warning(request, "Choose the file first.")
    try:
        unpacked = unpack_uploads(request.FILES.getlist("files"))
        _say_what_was_left(request, unpacked)
        for file in [file for file in unpacked.files if file.name in names][:10]:
            messages.warning(request, f"This import has a file called {file.name} already, so that one was not added.")
        return bool(new := [file for file in unpacked.files if file.name not in names]) and jobs.add_files(job, new)
    except ImportTooLargeError as error:
        messages.error(request, str(error))
        return False


def _say_what_was_left(request: HttpRequest, unpacked: Unpacked) -> None:
    for warning in unpacked.warnings():
        messages.warning(request, warning)
    for name, note in unpacked.notes.items():
        messages.info(request, f"{name}: {note}")


def _next_query_string(request: HttpRequest) -> str:
    query = QueryDict(request.POST.get("view", request.GET.urlencode()), mutable=True)
    if request.POST.get("q", "") != request.GET.get("q", ""):
        query.pop("page", None)
    query["q"] = request.POST.get("q", "")
    return query.urlencode()


def _obstacle(job: ImportJob, report: Report, form: ChoicesForm) -> str:
    """Return the reason why the import cannot be applied yet, or "" if it can."""
    if not report.has_anything_to_apply:
        return "Nothing here can be imported."
    if form.shown_afterwards() != Shown.of(job, report):
        return "This preview had changed on another page, so nothing has been applied yet. Here it is as it stands."
    answered = Choices.from_json(job.choices).is_copy
    unanswered = [asked for asked in report.questions if asked["needs_answer"] and asked["file"] not in answered]
    return (
        f"First say whether {unanswered[0]['file']} is a later copy of {unanswered[0]['earlier']}."
        if unanswered
        else ""
    )


@admin_site.page("import/<int:pk>/retry/", "import-retry", "add_importjob")
@require_POST
def retry_look_ups(request: HttpRequest, pk: int) -> HttpResponse:
    """Start a new import of the identifiers that failed in one that has been applied."""
    job = get_object_or_404(ImportJob, pk=pk, state=State.APPLIED)
    identifiers = failed_identifiers(Report.from_json(job.report))
    return start_import(request, identifiers=identifiers, only_completes=job.only_completes)


@admin_site.page("import/<int:pk>/again/", "import-again", "add_importjob")
@require_POST
def run_again(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(ImportJob, pk=pk)
    return _run_or_enqueue(job) if jobs.move(job, State.PLANNING) else redirect("admin:import", pk)


@admin_site.page("import/<int:pk>/discard/", "import-discard", "add_importjob")
@require_POST
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    if jobs.discard(pk):
        messages.success(request, "The import was discarded. Nothing was changed.")
    return redirect("admin:index")


@admin_site.page("import/file/<int:pk>/", "import-file", "view_importjob")
def download(request: HttpRequest, pk: int) -> HttpResponseBase:
    stored = get_object_or_404(ImportFile, pk=pk)
    name = f"{stored.name}.json" if stored.holds_readings else stored.name
    return FileResponse(
        stored.file.open("rb"), as_attachment=True, filename=name, content_type="application/octet-stream"
    )


@admin.register(ImportJob, site=admin_site)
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


@admin.action(description="Complete from their DOIs", permissions=["change"])
def complete(model_admin: Any, request: HttpRequest, ticked: QuerySet[Paper]) -> HttpResponse | None:
    if not request.user.has_perm("catalog.add_importjob"):
        raise PermissionDenied
    dois = {doi.lower(): doi for doi in ticked.exclude(doi="").values_list("doi", flat=True)}
    if not dois:
        messages.warning(request, "None of these papers has a DOI.")
        return None
    return start_import(request, identifiers=list(dois.values()), only_completes=True)


@admin_site.page("following/complete/", "complete-all", "change_paper")
@require_POST
def complete_all(request: HttpRequest) -> HttpResponse:
    return complete(None, request, Paper.objects.order_by("id")) or redirect("admin:index")
