from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.bibliography.names import Name

from .tags import MARKDOWN_HELP
from .translations import WithTranslations


class NameParts(models.Model):
    family = models.TextField("family name")
    given = models.TextField("given names", blank=True)
    particle = models.TextField(blank=True, help_text="Such as “van der”.")
    suffix = models.TextField(blank=True, help_text="Such as “Jr.”")
    is_organisation = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def name(self) -> Name:
        return Name(self.family, self.given, self.particle, self.suffix, self.is_organisation)


class AuthorQuerySet(models.QuerySet["Author"]):
    def public(self) -> "AuthorQuerySet":
        """Return the members and the authors of public papers. Anyone else would give a hidden paper away."""
        return self.filter(models.Q(has_public_paper=True) | models.Q(is_member=True))

    def members(self) -> "AuthorQuerySet":
        """Return the present and former members in the order that the editor set."""
        return self.filter(is_member=True).order_by(models.F("position").asc(nulls_last=True), "sort_name", "id")


class Author(NameParts, WithTranslations):
    """A person or an organisation. What a paper prints is in its Authorship."""

    TRANSLATED = ("role", "bio")

    slug = models.SlugField(max_length=100, unique=True)
    name_key = models.TextField(editable=False)
    family_key = models.TextField(editable=False, db_index=True)
    sort_name = models.TextField(editable=False, db_index=True)

    former_name = models.CharField("also known as", max_length=200, blank=True, help_text="Shown beside the name.")
    replaces_printed_name = models.BooleanField(
        "use this name everywhere",
        default=False,
        help_text="Every public page, address and export shows this name in place of the one that a paper printed.",
    )
    orcid = models.CharField("ORCID iD", max_length=19, blank=True)
    dblp_pid = models.CharField("dblp pid", max_length=100, blank=True, help_text="Such as 12/3456.")
    homonym = models.CharField(max_length=60, blank=True, editable=False)
    homepage = models.URLField("home page", blank=True)
    photo = models.ImageField(upload_to="photos", blank=True)

    is_member = models.BooleanField("member", default=False, help_text="Of the group, now or in the past.")
    role = models.CharField(max_length=100, blank=True, help_text="Such as “PhD student”.")
    joined = models.DateField(null=True, blank=True)
    left = models.DateField(null=True, blank=True, help_text="A member who has left is listed among the alumni.")
    position = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Members stand in this order, the head as 1. Those without one follow by name."
    )
    bio = models.TextField(blank=True, help_text=MARKDOWN_HELP)
    links = models.JSONField(default=list, blank=True)  # Pairs of a label and a URL.
    selection = models.JSONField(default=list, blank=True)  # The slugs of the papers that their page opens with.

    # An editor has curated this author: imports do not rename it, and it stays when it has no papers.
    is_curated = models.BooleanField(default=False, editable=False)
    # The store keeps these up to date.
    paper_count = models.PositiveIntegerField("papers", default=0, editable=False)
    has_public_paper = models.BooleanField(default=False, editable=False)

    objects = AuthorQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["-paper_count"], name="author_busiest"),
            models.Index(fields=["-paper_count"], condition=models.Q(is_member=True), name="author_members"),
        ]
        constraints = [
            models.CheckConstraint(condition=~models.Q(family=""), name="author_has_name"),
            models.CheckConstraint(
                condition=models.Q(left__gte=models.F("joined")),
                name="author_leaves_after_joining",
                violation_error_message="A member cannot leave before joining.",
            ),
            *(
                models.UniqueConstraint(
                    fields=[name],
                    condition=~models.Q(**{name: ""}),
                    name=f"author_unique_{name}",
                    violation_error_message="Another author has this identifier. Merge the two instead.",
                )
                for name in ("orcid", "dblp_pid")
            ),
        ]

    def __str__(self) -> str:
        return str(self.name)

    def get_absolute_url(self) -> str:
        return reverse("author", args=[self.slug])

    @property
    def is_alumnus(self) -> bool:
        return self.is_member and self.left is not None and self.left < timezone.localdate()
