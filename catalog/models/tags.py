"""The ways to group papers across venues and people: by subject, by project, and by the group's own kinds of work."""

from copy import copy
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from .pictures import WithPicture
from .translations import WithTranslations
from .venues import VENUE_KINDS

MARKDOWN_HELP = "Markdown works here: *italics*, **bold**, [links](https://example.org) and lists."
# The names of the usual categories, which a group need not translate itself.
USUAL_CATEGORY_NAMES = (
    gettext_noop("Journal article"),
    gettext_noop("Conference paper"),
    gettext_noop("Workshop paper"),
    gettext_noop("Poster"),
    gettext_noop("Magazine article"),
    gettext_noop("Preprint"),
    gettext_noop("Book chapter"),
    gettext_noop("PhD thesis"),
    gettext_noop("Master's thesis"),
    gettext_noop("Bachelor's thesis"),
    gettext_noop("Report"),
    gettext_noop("Software"),
)


class Theme(WithTranslations):
    """A topic or project: it has a page, and the overview can feature it."""

    description = models.TextField(blank=True, help_text=MARKDOWN_HELP)
    is_featured = models.BooleanField("featured", default=False, help_text="The overview shows it as a research theme.")

    class Meta:
        abstract = True


class TopicQuerySet(models.QuerySet["Topic"]):
    def public(self) -> "TopicQuerySet":
        """Return the topics that visitors may know. One that only hidden papers have must not give them away."""
        uses = self.model.papers.through.objects.filter(topic=models.OuterRef("pk"), paper__is_hidden=False)
        return self.filter(models.Exists(uses), is_hidden=False)


class ProjectQuerySet(models.QuerySet["Project"]):
    def public(self) -> "ProjectQuerySet":
        return self.filter(is_hidden=False)


class CategoryQuerySet(models.QuerySet["Category"]):
    def public(self) -> "CategoryQuerySet":
        """Return the categories that visitors may know, which is all of them."""
        return self.all()

    def in_order(self) -> "CategoryQuerySet":
        return self.order_by(models.F("position").asc(nulls_last=True), "id")


class Topic(Theme):
    TRANSLATED = ("name", "description")

    slug = models.SlugField(max_length=100, unique=True)
    name = models.CharField(max_length=200)
    is_hidden = models.BooleanField("hidden", default=False, help_text="For good: imports do not bring it back.")

    is_curated = models.BooleanField(default=False, editable=False)
    paper_count = models.PositiveIntegerField("papers", default=0, editable=False)  # Kept by the store.

    objects = TopicQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("topic", args=[self.slug])


class Project(Theme, WithPicture):
    TRANSLATED = ("name", "description", "funder", "picture_text")

    slug = models.SlugField(max_length=100, unique=True)
    name = models.CharField(max_length=200)
    funder = models.CharField(max_length=200, blank=True)
    grant_number = models.CharField(max_length=100, blank=True)
    homepage = models.URLField("home page", blank=True)
    first_year = models.PositiveSmallIntegerField(null=True, blank=True)
    last_year = models.PositiveSmallIntegerField(null=True, blank=True)
    is_hidden = models.BooleanField("hidden", default=False, help_text="For good: imports do not bring it back.")

    paper_count = models.PositiveIntegerField("papers", default=0, editable=False)  # Kept by the store.

    objects = ProjectQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(last_year__gte=models.F("first_year")),
                name="project_ends_after_starting",
                violation_error_message="A project cannot end before it starts.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])

    def get_picture_url(self) -> str:
        return reverse("project-picture", args=[self.slug, self.picture_extension])


class Category(WithTranslations):
    """A kind of work in the group's own terms, such as "Workshop paper" or "Poster". A paper has at most one."""

    TRANSLATED = ("name",)

    slug = models.SlugField(max_length=100, unique=True)
    name = models.CharField(max_length=200)
    position = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Lists and reports keep this order. Categories without one come last."
    )
    is_refereed = models.BooleanField(
        "may be refereed", default=True, help_text="Without it, its papers are not refereed unless one says so itself."
    )

    # The rule takes in the papers that were given no category, and that meet each part of it that is filled in.
    rule_types = models.JSONField("types", default=list, blank=True)
    rule_venue_kind = models.CharField("kind of venue", max_length=20, choices=VENUE_KINDS, blank=True)
    rule_words = models.CharField(
        "words",
        max_length=200,
        blank=True,
        help_text="Such as “demo, bachelor*”. One must stand in the label, note, journal or book title.",
    )

    paper_count = models.PositiveIntegerField("papers", default=0, editable=False)  # Kept by the store.

    objects = CategoryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "categories"

    def __str__(self) -> str:
        return self.name

    @property
    def translated(self) -> Self:
        """The category as a page shows it. A usual name that the group has not translated gets Pubshelf's word."""
        shown = copy(super().translated)
        if shown.name == self.name and self.name in USUAL_CATEGORY_NAMES:
            shown.name = gettext(self.name)
        return shown

    @property
    def has_rule(self) -> bool:
        return bool(self.rule_types or self.rule_venue_kind or self.rule_words)
