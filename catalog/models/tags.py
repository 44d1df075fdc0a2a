"""The two ways to group papers across venues and people."""

from django.db import models


class Topic(models.Model):
    slug = models.SlugField(max_length=100, unique=True)
    name = models.CharField(max_length=200)
    is_hidden = models.BooleanField("hidden", default=False, help_text="For good: imports do not bring it back.")

    is_curated = models.BooleanField(default=False, editable=False)
    paper_count = models.PositiveIntegerField("papers", default=0, editable=False)  # Kept by the store.

    def __str__(self) -> str:
        return self.name


class Project(models.Model):
    slug = models.SlugField(max_length=100, unique=True)
    name = models.CharField(max_length=200)
    funder = models.CharField(max_length=200, blank=True)
    grant_number = models.CharField(max_length=100, blank=True)
    homepage = models.URLField("home page", blank=True)

    paper_count = models.PositiveIntegerField("papers", default=0, editable=False)  # Kept by the store.

    def __str__(self) -> str:
        return self.name
