from django.db import models


class PdfContents(models.Model):
    """What was read from a stored PDF. It never changes, and visitors reach it only through a public Attachment."""

    file_name = models.CharField(max_length=200, unique=True)  # As in `Attachment.file`.
    digest = models.CharField(max_length=64, db_index=True)  # The file's SHA-256.
    size = models.PositiveBigIntegerField(default=0)  # In bytes.
    text = models.TextField(blank=True)
    first_page = models.ImageField(upload_to="pictures", blank=True)

    def __str__(self) -> str:
        return self.file_name
