from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    wants_digest = models.BooleanField(
        "send the inbox digest", default=False, help_text="An e-mail when followed sources offer new papers."
    )
    # The member whose account it is. Not a foreign key: see store.successors.
    author_id = models.PositiveBigIntegerField(null=True, editable=False)
    invited_at = models.DateTimeField(null=True, editable=False)  # Set while an invitation's link is unused.
    may_use_sign_in = models.BooleanField(
        "may use the university's sign-in",
        default=False,
        help_text="Whoever first signs in there with this account's e-mail address gets the account.",
    )
    sign_in_subject = models.TextField(blank=True, editable=False)  # The provider's address, and its id for the person.

    class Meta:
        verbose_name, verbose_name_plural = _("user"), _("users")
        constraints = [
            models.UniqueConstraint(
                fields=["sign_in_subject"], condition=~models.Q(sign_in_subject=""), name="user_unique_subject"
            )
        ]


class Submission(models.Model):
    """A form that was sent a moment ago and where it led, so that a double click acts once."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    location = models.TextField()
    at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.location
