"""What Crossref and OpenAlex have said about listed papers. None of it is part of the history."""

from django.db import models
from django.db.models.functions import Lower

from .papers import Paper


class Service(models.TextChoices):
    CROSSREF = "crossref", "Crossref"
    OPENALEX = "openalex", "OpenAlex"


class Enquiry(models.Model):
    """The latest round of questions to one service about listed papers, which can be stopped and resumed."""

    service = models.CharField(max_length=10, choices=Service, unique=True)
    papers = models.JSONField(default=list)  # Their ids, in the order in which they are asked about.
    asked = models.PositiveIntegerField(default=0)  # How many of them have their answer.
    run = models.PositiveIntegerField(default=0)  # Each start, stop and resumption raises it, which ends older tasks.
    is_stopped = models.BooleanField(default=False)  # By an editor.
    message = models.TextField(blank=True)  # Why it waits, or could not go on.
    updated_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "enquiries"

    def __str__(self) -> str:
        return self.get_service_display()

    @property
    def is_finished(self) -> bool:
        return self.asked >= len(self.papers)


class AboutPaper(models.Model):
    """Something that a service said about a paper. It outlives the paper's deletion, so that an undo finds it again."""

    paper = models.ForeignKey(Paper, models.DO_NOTHING, db_constraint=False, related_name="+")
    service = models.CharField(max_length=10, choices=Service)
    doi = models.TextField()  # In lower case.

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.doi


class FoundRecord(AboutPaper):
    """A service's record that may describe the paper, or its published version."""

    record = models.TextField()  # bibliography.record_json
    is_named = models.BooleanField(default=False)  # A preprint's server names this DOI as the published version's.
    grants = models.JSONField(default=list)  # Pairs of a funder and a grant number.


class CitationCountQuerySet(models.QuerySet["CitationCount"]):
    def current(self) -> "CitationCountQuerySet":
        """Return the counts whose paper still has the DOI that they were counted for."""
        return self.filter(doi=Lower("paper__doi"))


class CitationCount(AboutPaper):
    """How often a paper had been cited on one day, by one service's count."""

    count = models.PositiveIntegerField()
    counted_on = models.DateField()

    objects = CitationCountQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper"], name="one_citation_count")]
