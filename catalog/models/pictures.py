"""What papers and projects share to have a picture."""

import re

from django.db import models


class WithPicture(models.Model):
    picture = models.ImageField(upload_to="pictures", blank=True)
    picture_text = models.CharField(
        "what the picture shows", max_length=300, blank=True, help_text="For those who cannot see it."
    )

    class Meta:
        abstract = True

    @property
    def picture_size(self) -> tuple[int, int]:
        """Return the width and height, which the file's name holds so that a page need not open the file."""
        found = re.search(r"-(\d+)x(\d+)", self.picture.name or "")
        return (int(found[1]), int(found[2])) if found else (self.picture.width, self.picture.height)

    @property
    def picture_extension(self) -> str:
        return (self.picture.name or "").rpartition(".")[2]
