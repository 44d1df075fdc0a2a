from django.db import models
from django.urls import reverse


class SavedReport(models.Model):
    """The choices of the report page under a name. Only editors see it."""

    name = models.CharField(max_length=200, unique=True)
    query = models.TextField("choices", blank=True, help_text="The address of the report page, with all choices made.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"{reverse('report')}?{self.query}"
