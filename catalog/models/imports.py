from django.conf import settings
from django.db import models
from django.utils import timezone

from .history import ChangeSet
from .provenance import Source


class ImportJob(models.Model):
    """An import on its way from upload through preview to the catalogue."""

    class State(models.TextChoices):
        PLANNING = "planning", "Being read"
        PREVIEW = "preview", "Waiting for you"
        APPLYING = "applying", "Being applied"
        APPLIED = "applied", "Applied"
        FAILED = "failed", "Failed"
        INTERRUPTED = "interrupted", "Interrupted"

    state = models.CharField(max_length=12, choices=State, default=State.PLANNING)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField("started", default=timezone.now)
    format = models.CharField(max_length=20, blank=True)
    encoding = models.CharField(max_length=40, blank=True)
    is_examples = models.BooleanField(default=False)
    identifiers = models.JSONField(default=list)  # DOIs and arXiv ids, until the answers are among its files.
    only_completes = models.BooleanField(default=False)  # The identifiers complete existing papers, and add none.
    choices = models.JSONField(default=dict)  # importing.choices.Choices
    report = models.JSONField(default=dict)  # importing.report, of the preview and then of the result.
    planned_state = models.CharField(max_length=100, blank=True)  # The catalogue's state when it was previewed.
    host = models.CharField(max_length=255, blank=True)  # Where it is being worked on; empty while it waits in line.
    stage = models.CharField(max_length=30, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)
    message = models.TextField(blank=True)
    change_set = models.OneToOneField(ChangeSet, models.SET_NULL, null=True, related_name="job")

    class Meta:
        verbose_name = "import"

    def __str__(self) -> str:
        return f"Import {self.pk}"

    def paper_ids(self) -> set[int]:
        """Return the ids of the papers that this import's records led to, including those it left unchanged."""
        return {row["paper"] for row in self.report["records"] if row.get("paper") and row["outcome"] != "skipped"}

    def file_names(self) -> str:
        names = [file.name for file in self.files.all()]
        if count := len(self.identifiers):
            names.append(self.identifiers[0] if count == 1 else f"{count:,} identifiers")
        return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "") or str(self)


class ImportFile(models.Model):
    job = models.ForeignKey(ImportJob, models.CASCADE, related_name="files")
    name = models.CharField(max_length=500)
    source_kind = models.CharField(max_length=10, choices=Source.Kind, default=Source.Kind.UPLOAD)
    file = models.FileField(upload_to="imports", max_length=200)
    # The file holds Readings that a service gave, as JSON, and not a bibliography to be recognised.
    holds_readings = models.BooleanField(default=False)
    is_from_site = models.BooleanField(default=False)  # See `PdfFile`.

    def __str__(self) -> str:
        return self.name
