"""The other names by which an object is found: earlier slugs and keys, and spellings met in imports."""

from django.db import models


class Alias(models.Model):
    class Kind(models.TextChoices):
        SLUG = "slug", "Earlier address"
        KEY = "key", "Earlier citation key"
        NAME = "name", "Spelling"
        ACRONYM = "acronym", "Acronym"
        ISSN = "issn", "ISSN"
        DBLP = "dblp", "dblp identifier"
        ORCID = "orcid", "ORCID iD"

    kind = models.CharField(max_length=10, choices=Kind)
    value = models.TextField(help_text="The form that is compared.")
    label = models.TextField(blank=True, help_text="The form that is shown.")

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["value"], name="%(class)s_value")]
        constraints = [
            models.UniqueConstraint(fields=["owner", "kind", "value"], name="%(class)s_once"),
            models.UniqueConstraint(fields=["value"], condition=models.Q(kind="slug"), name="%(class)s_one_target"),
        ]

    def __str__(self) -> str:
        return self.label or self.value


class PaperAlias(Alias):
    owner = models.ForeignKey("catalog.Paper", models.CASCADE, related_name="aliases", db_index=False)


class AuthorAlias(Alias):
    owner = models.ForeignKey("catalog.Author", models.CASCADE, related_name="aliases", db_index=False)


class VenueAlias(Alias):
    owner = models.ForeignKey("catalog.Venue", models.CASCADE, related_name="aliases", db_index=False)


class TopicAlias(Alias):
    owner = models.ForeignKey("catalog.Topic", models.CASCADE, related_name="aliases", db_index=False)


class ProjectAlias(Alias):
    owner = models.ForeignKey("catalog.Project", models.CASCADE, related_name="aliases", db_index=False)
