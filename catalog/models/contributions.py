"""Members' changes that wait for an editor, and the answers to them."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from .following import Offer
from .history import ChangeSet


class ContributionQuerySet(models.QuerySet["Contribution"]):
    def waiting(self) -> "ContributionQuerySet":
        """Return those without an answer in force. One about an offer waits only as long as the offer does."""
        unanswered = self.filter(Q(answer=None) | Q(answer__undone_by__isnull=False))
        return unanswered.filter(Q(offer_token="") | Q(offer_token__in=Offer.objects.values("token")))

    def for_inbox(self) -> "ContributionQuerySet":
        """Return the waiting ones that need a row of their own. The others stand beside their offer."""
        return self.waiting().filter(offer_token="")


class Contribution(models.Model):
    """A change that a member wants. It is saved only if it has to wait, and is no part of the catalogue."""

    class Kind(models.TextChoices):
        NEW = "new", "New paper"
        EDIT = "edit", "Change"
        CLAIM = "claim", "Claim"  # The member says that they wrote a paper that is not linked to them.
        PROFILE = "profile", "Profile"
        WANTED_OFFER = "wanted-offer"
        UNWANTED_OFFER = "unwanted-offer"

    kind = models.CharField(max_length=20, choices=Kind)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="contributions")
    title = models.TextField(blank=True)  # The paper's, as the member knew it.
    paper_id = models.PositiveBigIntegerField(null=True)  # Not a foreign key: see store.successors.
    offer_token = models.CharField(max_length=32, blank=True)
    values = models.JSONField(default=dict)  # A PaperChange or FieldChanges of members.changes.
    pdf = models.FileField(upload_to="papers", max_length=200, blank=True)
    note = models.TextField(blank=True)  # From the member to the editors.
    sent_at = models.DateTimeField(default=timezone.now)
    is_announced = models.BooleanField(default=False)  # A digest has named it.

    answer = models.ForeignKey(ChangeSet, models.SET_NULL, null=True, related_name="+")
    is_accepted = models.BooleanField(default=False)
    reply = models.TextField(blank=True)  # From the editor to the member.

    objects = ContributionQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.title or self.get_kind_display()
