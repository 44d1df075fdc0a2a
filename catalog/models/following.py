"""Sources that are checked every day, and what they offer. Neither is part of the catalogue or of its history."""

from django.db import models
from django.utils import timezone

from catalog.bibliography.identifiers import parse_orcid

from .people import Author


class Subscription(models.Model):
    """A followed source. Its member is whoever has its ORCID iD or dblp pid, a link that survives author merges."""

    class Kind(models.TextChoices):
        ORCID = "orcid", "ORCID"
        DBLP = "dblp", "dblp"
        OPENALEX = "openalex", "OpenAlex"
        ZOTERO = "zotero", "Zotero"
        FILE = "file", "File"

    kind = models.CharField(max_length=10, choices=Kind)
    address = models.CharField(max_length=2000)
    name = models.CharField(max_length=500, unique=True)  # The address without secrets. Its Source has this name too.
    is_trusted = models.BooleanField(
        "apply without asking", default=False, help_text="Its papers skip the inbox. The history has each import."
    )
    offers_all = models.BooleanField(
        "offer all papers", default=False, help_text="Also those from before a member joined, or after they left."
    )
    # Following gave the member this identifier, so it is taken away again if following was a mistake.
    gave_identifier = models.BooleanField(default=False)

    # These come from the last check that succeeded.
    state = models.JSONField(default=dict)  # services.contract.State
    readings = models.TextField(blank=True)  # All that it lists, so that planning again needs no request.
    size = models.PositiveIntegerField(default=0)
    warnings = models.JSONField(default=list)
    # These come from the last check, even if it failed.
    checked_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    applied = models.PositiveIntegerField(default=0)
    held_back = models.PositiveIntegerField(default=0)  # New papers from before joining or after leaving.

    class Meta:
        verbose_name = "followed source"

    def __str__(self) -> str:
        return self.name

    @property
    def author_column(self) -> str:
        """The column of Author that holds this kind of address, or "" if no author has it."""
        if self.kind == self.Kind.OPENALEX:
            return "orcid" if parse_orcid(self.address) else ""
        return {"orcid": "orcid", "dblp": "dblp_pid"}.get(self.kind, "")

    @property
    def alias_kind(self) -> str:
        """The kind of alias under which an author keeps this address after a merge."""
        return self.Kind.ORCID if self.kind == self.Kind.OPENALEX else self.kind

    @property
    def may_be_trusted(self) -> bool:
        """Whether its papers may skip the inbox. OpenAlex's may not, since its profiles mix namesakes."""
        return self.kind != self.Kind.OPENALEX

    def owner(self) -> Author | None:
        """Return the author who has its identifier, or else took it over in a merge."""
        if not self.author_column:
            return None
        return (
            Author.objects.filter(**{self.author_column: self.address}).first()
            or Author.objects.filter(aliases__kind=self.alias_kind, aliases__value=self.address).first()
        )


class Offer(models.Model):
    """A paper in the inbox, however many sources offer it."""

    class Kind(models.TextChoices):
        NEW = "new"
        PUBLISHED = "published"  # The published version of a listed preprint.
        UPDATED = "updated"

    kind = models.CharField(max_length=10, choices=Kind)
    subscriptions = models.ManyToManyField(Subscription, related_name="offers")
    fingerprints = models.JSONField()  # The fingerprints of the sources' records.
    token = models.CharField(max_length=32, unique=True)  # Changes with what is offered.
    row = models.JSONField()  # As importing.report describes a record.
    year = models.PositiveSmallIntegerField(default=0)
    planned_state = models.CharField(max_length=100)  # The catalogue's state for which it is known to hold.
    found_at = models.DateTimeField(default=timezone.now)
    is_announced = models.BooleanField(default=False)  # A digest has named it.

    def __str__(self) -> str:
        return str(self.row["title"])
