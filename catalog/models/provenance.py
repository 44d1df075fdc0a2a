"""Where the catalogue's values came from, and what editors have turned down."""

from django.db import models

from .papers import Paper


class Source(models.Model):
    """An uploaded file, a service or a followed source that records came from."""

    class Kind(models.TextChoices):
        UPLOAD = "upload"
        SERVICE = "service"
        FOLLOWED = "followed"
        PDF = "pdf", "PDF"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.UPLOAD)
    name = models.CharField(max_length=500)
    rules = models.JSONField(default=dict, blank=True)  # What the editor chose last time: importing.choices.Rules.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "name"], name="source_name")]

    def __str__(self) -> str:
        return self.name


class Received(models.Model):
    """A record that a source gave for a paper, in its latest form."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="received")
    source = models.ForeignKey(Source, models.PROTECT, related_name="received")
    key = models.CharField(max_length=200, blank=True, db_index=True)
    fingerprint = models.CharField(max_length=32, db_index=True)
    record = models.TextField()  # bibliography.record_json
    text = models.TextField(blank=True)
    was_merged = models.BooleanField(default=False)  # It first made a paper that an editor merged into this one.

    def __str__(self) -> str:
        return self.key


class Container(models.Model):
    """A volume that is not listed, but lends its fields to the entries of later imports that crossref it."""

    key = models.CharField(max_length=200, unique=True)  # In lower case.
    record = models.TextField()

    def __str__(self) -> str:
        return self.key


class Tombstone(models.Model):
    """A paper that was deleted or rejected, remembered so that no import brings it back unasked."""

    class Reason(models.TextChoices):
        DELETED = "deleted"
        REJECTED = "rejected"

    reason = models.CharField(max_length=10, choices=Reason)
    record = models.TextField()
    fingerprints = models.JSONField(default=list)
    day = models.DateField()

    def __str__(self) -> str:
        return f"{self.reason} on {self.day}"


class Dismissal(models.Model):
    """An editor's lasting answer that a finding is no fault, such as that two authors are different people."""

    kind = models.CharField(max_length=30)
    subject = models.CharField(max_length=100)  # The ids concerned, ascending, joined by colons.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="dismissal_once")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
