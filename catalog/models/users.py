from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    wants_digest = models.BooleanField(
        "send the inbox digest", default=False, help_text="An e-mail when followed sources offer new papers."
    )
