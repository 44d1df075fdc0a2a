from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    wants_digest = models.BooleanField(
        "send the inbox digest", default=False, help_text="An e-mail when followed sources offer new papers."
    )


class Submission(models.Model):
    """A form that was sent a moment ago and where it led, so that a double click acts once."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    location = models.TextField()
    at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.location
