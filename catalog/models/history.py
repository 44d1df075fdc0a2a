from django.conf import settings
from django.db import models
from django.utils import timezone

JOURNAL_VERSION = 1


class ChangeSet(models.Model):
    """One write to the catalogue: who, when and what."""

    class Kind(models.TextChoices):
        IMPORT = "import"
        EDIT = "edit"
        MERGE = "merge"
        SPLIT = "split"
        DELETION = "deletion"
        UNDO = "undo"

    kind = models.CharField(max_length=10, choices=Kind)
    summary = models.TextField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    user_name = models.CharField(max_length=150, blank=True)  # Outlasts the account.
    at = models.DateTimeField("when", default=timezone.now)
    undone_by = models.OneToOneField("self", models.PROTECT, null=True, related_name="undid")
    created = models.JSONField(default=dict)  # Model name -> the ids of its new rows.
    version = models.PositiveSmallIntegerField(default=JOURNAL_VERSION)  # The format of `created` and of its Changes.

    class Meta:
        verbose_name = "change"

    def __str__(self) -> str:
        return f"#{self.pk} {self.summary}"

    @property
    def is_redo(self) -> bool:
        undone = getattr(self, "undid", None)
        return undone is not None and undone.kind == self.Kind.UNDO

    @property
    def who(self) -> str:
        """The editor's name, or "" for the command line and the server."""
        return str(self.user or (self.user_name and f"{self.user_name} (account deleted)"))


class Change(models.Model):
    """The fields of one object that a change set altered. For a deleted object, `before` holds all of them."""

    change_set = models.ForeignKey(ChangeSet, models.CASCADE, related_name="changes")
    model = models.CharField(max_length=30)
    object_id = models.PositiveBigIntegerField()
    before = models.JSONField()
    after = models.JSONField(null=True)

    class Meta:
        indexes = [models.Index(fields=["model", "object_id"], name="change_of_object")]

    def __str__(self) -> str:
        return f"{self.model} {self.object_id}"
