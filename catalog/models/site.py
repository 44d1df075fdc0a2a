"""The two rows that describe the catalogue as a whole."""

import uuid
from typing import Self

from django.core.validators import FileExtensionValidator, RegexValidator
from django.db import models
from django.utils import timezone

from catalog import __version__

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
        return cls._default_manager.first() or cls()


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


class SiteSettings(SingleRow):
    name = models.CharField("group's name", max_length=200, blank=True)
    introduction = models.TextField(blank=True, help_text="A few sentences of plain text above the list.")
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
    public_fields = models.JSONField(default=list, blank=True)

    class Meta(SingleRow.Meta):
        verbose_name = verbose_name_plural = "site settings"

    def __str__(self) -> str:
        return "Site settings"

    @property
    def public_extras(self) -> frozenset[str]:
        return ALWAYS_PUBLIC_FIELDS.union(self.public_fields)
