from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from catalog.bibliography.series import VenueKind

VENUE_KINDS = {
    VenueKind.JOURNAL.value: _("Journal"),
    VenueKind.CONFERENCE.value: _("Conference"),
    VenueKind.WORKSHOP.value: _("Workshop"),
    VenueKind.PREPRINT_SERVER.value: _("Preprint server"),
    VenueKind.BOOK.value: _("Book"),
}


class VenueQuerySet(models.QuerySet["Venue"]):
    def public(self) -> "VenueQuerySet":
        return self.filter(has_public_paper=True)


class Venue(models.Model):
    """A series, such as a journal or a conference through the years. Each paper keeps its container title."""

    slug = models.SlugField(max_length=100, unique=True)
    name = models.TextField()
    short_name = models.TextField(blank=True, help_text="Such as “ICPP”.")
    kind = models.CharField(max_length=20, choices=VENUE_KINDS)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="workshops", help_text="A workshop's conference."
    )
    homepage = models.URLField("home page", blank=True)
    is_refereed = models.BooleanField("refereed", default=True, help_text="The default for its articles and papers.")

    is_curated = models.BooleanField(default=False, editable=False)
    # The store keeps these up to date. Workshop papers do not count for their conference, but make it public.
    paper_count = models.PositiveIntegerField("papers", default=0, editable=False)
    has_public_paper = models.BooleanField(default=False, editable=False)

    objects = VenueQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=~models.Q(name=""), name="venue_has_name"),
            models.CheckConstraint(condition=models.Q(kind__in=list(VENUE_KINDS)), name="venue_kind"),
            models.CheckConstraint(
                condition=~models.Q(parent=models.F("id")),
                name="venue_is_not_its_parent",
                violation_error_message="A venue cannot be its own parent.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.short_name})" if self.short_name not in ("", self.name) else self.name

    def get_absolute_url(self) -> str:
        return reverse("venue", args=[self.slug])

    @property
    def label(self) -> str:
        """The short name if there is one, else the name, for lists where room is short."""
        return self.short_name or self.name
