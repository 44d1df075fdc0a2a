"""The two rows that describe the catalogue as a whole."""

import uuid
from typing import Self

from django.core.validators import FileExtensionValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from catalog import __version__

from .tags import MARKDOWN_HELP, Project, Topic
from .translations import WithTranslations

# Unknown fields that are no one's private notes, and that come back on every export.
ALWAYS_PUBLIC_FIELDS = frozenset({"interhash", "intrahash", "added-at", "collaboration", "primaryclass", "eprintclass"})


class SingleRow(models.Model):
    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)

    class Meta:
        abstract = True
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_%(class)s")]

    @classmethod
    def current(cls) -> Self:
        """Return the row. Until the first change, an unsaved one with the defaults stands in."""
        return next(iter(cls._default_manager.all()), None) or cls()


class Catalogue(SingleRow):
    revision = models.PositiveBigIntegerField(default=0)
    # Renewed by a restore, which may bring back an earlier revision number.
    instance = models.UUIDField(default=uuid.UUID(int=0))
    changed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Revision {self.revision}"

    @property
    def state(self) -> str:
        """Changes whenever anything public may have. It holds the date, since embargoes end."""
        return f"{self.instance.hex[:12]}-{self.revision}-{timezone.localdate():%Y%m%d}-{__version__}"


class SiteSettings(SingleRow, WithTranslations):
    TRANSLATED = ("name", "introduction", "home_url", "legal_notice_url", "privacy_url", "accessibility_url")

    class Front(models.TextChoices):
        LIST = "list", "The list of papers"
        OVERVIEW = "overview", "The overview"
        HOME = "home", "The group's home page"

    name = models.CharField("group's name", max_length=200, blank=True)
    introduction = models.TextField(
        blank=True, help_text=f"The overview has it all, and the list its first paragraph. {MARKDOWN_HELP}"
    )
    logo = models.ImageField(
        upload_to="site", blank=True, validators=[FileExtensionValidator(["png", "jpg", "jpeg", "webp", "gif"])]
    )
    accent_colour = models.CharField(
        max_length=7, default="#1f5f8b", validators=[RegexValidator(r"\A#[0-9a-fA-F]{6}\Z", "Write it as #1f5f8b.")]
    )
    home_url = models.URLField("group's home page", blank=True)
    legal_notice_url = models.URLField("legal notice", blank=True)
    privacy_url = models.URLField("privacy policy", blank=True)
    accessibility_url = models.URLField("accessibility statement", blank=True)
    name_leads_to = models.CharField(
        "the name in the header leads to", max_length=10, choices=Front, default=Front.LIST
    )
    lists_show_pictures = models.BooleanField("show papers' pictures in lists", default=False)
    lists_show_summaries = models.BooleanField("show one-sentence summaries in lists", default=False)
    shows_citation_counts = models.BooleanField(
        "show citation counts", default=False, help_text="From OpenAlex, which is then asked for them every week."
    )
    citation_style = models.CharField(
        max_length=200, default="apa", help_text="It comes first under “Cite”: apa, ieee, acm, or any CSL style's name."
    )
    members_changes_wait = models.BooleanField(
        "members' changes wait in the inbox",
        default=True,
        help_text="Otherwise what members change in their own profiles and papers is public at once.",
    )
    # What a group file says of papers that have not been imported yet: see importing.group.applying.
    awaited_papers = models.JSONField(default=dict, editable=False)
    public_fields = models.JSONField(default=list, blank=True)

    class Meta(SingleRow.Meta):
        verbose_name = verbose_name_plural = "site settings"

    def __str__(self) -> str:
        return "Site settings"

    @property
    def front_url(self) -> str:
        """Return where the group's name in the header leads."""
        if self.name_leads_to == self.Front.HOME and self.home_url:
            return self.home_url
        return reverse("overview" if self.name_leads_to == self.Front.OVERVIEW else "papers")

    @cached_property
    def has_projects(self) -> bool:
        return Project.objects.public().exists()

    @cached_property
    def has_topics(self) -> bool:
        return Topic.objects.filter(is_hidden=False, paper_count__gt=0).exists()

    @property
    def public_extras(self) -> frozenset[str]:
        return ALWAYS_PUBLIC_FIELDS.union(self.public_fields)
