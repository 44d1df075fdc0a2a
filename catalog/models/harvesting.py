from django.db import models


class Datestamp(models.Model):
    """When a paper last changed for harvesters. Each paper that has ever been public has one, which outlives it."""

    id = models.BigIntegerField(primary_key=True)  # The paper's, under which an undo also brings it back.
    changed_at = models.DateTimeField()
    last_sets = models.TextField(blank=True)  # The sets that it was in when it was withdrawn, parted by spaces.

    def __str__(self) -> str:
        return f"Paper {self.pk} at {self.changed_at}"
