from typing import Any

from django.db import models
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Lower
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from catalog.bibliography.access import CLOSED
from catalog.bibliography.dates import MAX_YEAR, PartialDate
from catalog.bibliography.links import MAX_URL_CHARS, LinkKind
from catalog.bibliography.names import Order
from catalog.bibliography.record import PaperType, Status
from catalog.bibliography.richtext import RichText

from .pdf_contents import PdfContents
from .people import Author, NameParts
from .pictures import WithPicture
from .tags import Category, Project, Topic
from .venues import Venue

# In the order in which a list grouped by type shows them.
PAPER_TYPES = {
    PaperType.ARTICLE.value: _("Journal article"),
    PaperType.INPROCEEDINGS.value: _("Conference paper"),
    PaperType.PREPRINT.value: _("Preprint"),
    PaperType.BOOK.value: _("Book"),
    PaperType.INCOLLECTION.value: _("Book chapter"),
    PaperType.INBOOK.value: _("Part of a book"),
    PaperType.PROCEEDINGS.value: _("Proceedings"),
    PaperType.PHDTHESIS.value: _("PhD thesis"),
    PaperType.MASTERSTHESIS.value: _("Student thesis"),
    PaperType.THESIS.value: _("Thesis"),
    PaperType.TECHREPORT.value: _("Report"),
    PaperType.SOFTWARE.value: _("Software"),
    PaperType.DATASET.value: _("Data set"),
    PaperType.PATENT.value: _("Patent"),
    PaperType.MANUAL.value: _("Manual"),
    PaperType.BOOKLET.value: _("Booklet"),
    PaperType.UNPUBLISHED.value: _("Unpublished"),
    PaperType.MISC.value: _("Other"),
}
STATUSES = {
    Status.UNPUBLISHED.value: _("Unpublished"),
    Status.SUBMITTED.value: _("Submitted"),
    Status.ACCEPTED.value: _("Accepted"),
    Status.PUBLISHED.value: _("Published"),
    Status.RETRACTED.value: _("Retracted"),
}
LINK_KINDS = {
    LinkKind.WEB.value: _("Web page"),
    LinkKind.PDF.value: _("PDF"),
    LinkKind.CODE.value: _("Code"),
    LinkKind.DATA.value: _("Data"),
    LinkKind.SLIDES.value: _("Slides"),
    LinkKind.VIDEO.value: _("Video"),
    LinkKind.POSTER.value: _("Poster"),
    LinkKind.SUPPLEMENT.value: _("Supplement"),
    LinkKind.PROJECT.value: _("Project page"),
    LinkKind.SAME_AS.value: _("Same as (linked data)"),
    LinkKind.SEE_ALSO.value: _("See also (linked data)"),
}
ACCESS_STATUSES = {
    "diamond": _("Diamond open access"),
    "gold": _("Gold open access"),
    "hybrid": _("Hybrid open access"),
    "green": _("Green open access"),
    "bronze": _("Free to read at the publisher"),
    "open": _("Open access"),
    CLOSED: _("Not open at the publisher"),
}
ORDERS = {Order.KNOWN.value: "Known", Order.RESTORED.value: "From the dblp key", Order.UNCERTAIN.value: "Uncertain"}

REFEREED_TYPES = (PaperType.ARTICLE, PaperType.INPROCEEDINGS)
# The same rule as `Paper.is_refereed`, for queries.
IS_REFEREED = Q(refereed=True) | (
    Q(refereed=None, type__in=REFEREED_TYPES, is_poster=False)
    & ~Q(status=Status.SUBMITTED)
    & ~Q(venue__is_refereed=False)
    & ~Q(filed_under__is_refereed=False)
)
_TRAITS = ("refereed", "is_poster", "filed_under", "is_open")


class PaperQuerySet(models.QuerySet["Paper"]):
    def public(self) -> "PaperQuerySet":
        """Return the papers that are not hidden, which data exports and the API hold."""
        return self.filter(is_hidden=False)

    def listed(self) -> "PaperQuerySet":
        """Return the papers for lists, counts, charts and reports, where a published version replaces its preprint."""
        return self.filter(is_listed=True)


class Paper(WithPicture):
    """One publication, with its bibliographic fields and the source of each."""

    slug = models.SlugField(max_length=100, unique=True)
    key = models.CharField("citation key", max_length=200)
    type = models.CharField(max_length=20, choices=PAPER_TYPES, default=PaperType.ARTICLE.value)
    status = models.CharField(max_length=20, choices=STATUSES, default=Status.PUBLISHED.value)
    is_hidden = models.BooleanField("hidden", default=False, help_text="Only editors see a hidden paper.")

    title = models.TextField()  # RichText's markup, as is the abstract.
    title_text = models.TextField("title", editable=False)
    title_key = models.CharField(max_length=200, editable=False, db_index=True)  # Folded, to match and to sort.
    abstract = models.TextField(blank=True)

    year = models.PositiveSmallIntegerField(null=True, blank=True)
    month = models.PositiveSmallIntegerField(null=True, blank=True)
    day = models.PositiveSmallIntegerField(null=True, blank=True)
    sort_date = models.GeneratedField(  # YYYYMMDD, with zeros for what is unknown.
        expression=Coalesce("year", 0) * 10000 + Coalesce("month", 0) * 100 + Coalesce("day", 0),
        output_field=models.IntegerField(),
        db_persist=True,
    )

    author_order = models.CharField(max_length=10, choices=ORDERS, default=Order.KNOWN.value)
    editor_order = models.CharField(max_length=10, choices=ORDERS, default=Order.KNOWN.value)
    more_authors = models.BooleanField(default=False)  # The byline ends in "and others".
    more_editors = models.BooleanField(default=False)

    venue = models.ForeignKey(Venue, models.PROTECT, null=True, blank=True, related_name="papers")
    container = models.TextField("journal or book title", blank=True, help_text="As printed.")
    container_is_derived = models.BooleanField(default=False)
    venue_abbreviation = models.TextField(blank=True)
    series = models.TextField(blank=True)
    volume = models.TextField(blank=True)
    number = models.TextField(blank=True)
    pages = models.TextField(blank=True)
    chapter = models.TextField(blank=True)
    edition = models.TextField(blank=True)
    version = models.TextField(blank=True)
    publisher = models.TextField(blank=True)
    institution = models.TextField(blank=True)
    organization = models.TextField("organisation", blank=True)
    address = models.TextField("place", blank=True)
    genre = models.TextField("label", blank=True, help_text="In place of the type, such as “Bachelor's thesis”.")
    howpublished = models.TextField("how published", blank=True)
    language = models.TextField(blank=True)
    note = models.TextField(blank=True)
    award = models.TextField(blank=True)
    synopsis = models.TextField("one-sentence summary", blank=True)

    open_access = models.TextField(blank=True, choices=ACCESS_STATUSES)
    open_url = models.TextField("open copy", blank=True, help_text="Its address in a repository, or at the publisher.")
    licence = models.TextField(blank=True, help_text="Such as “CC BY 4.0”.")
    acceptance_rate = models.TextField(blank=True, help_text="Such as “24%”.")

    # None is unique: chapters carry their book's DOI, and a preprint shares ids with its published version.
    doi = models.TextField("DOI", blank=True)
    arxiv = models.TextField("arXiv id", blank=True, db_index=True)
    pmid = models.TextField("PubMed id", blank=True, db_index=True)
    dblp_key = models.TextField("dblp key", blank=True, db_index=True)
    isbn = models.TextField("ISBN", blank=True)
    issn = models.TextField("ISSN", blank=True)

    selected = models.BooleanField(default=False)
    refereed = models.BooleanField(null=True, blank=True, help_text="If unknown, it follows from the kind of work.")
    topics = models.ManyToManyField(Topic, blank=True, related_name="papers")
    projects = models.ManyToManyField(Project, blank=True, related_name="papers")
    category = models.ForeignKey(Category, models.SET_NULL, null=True, blank=True, related_name="papers")
    published_version = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="preprints")
    possible_duplicate = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")

    crossref = models.TextField(blank=True, editable=False)
    extras = models.JSONField(default=dict, blank=True)
    origins = models.JSONField(default=dict, editable=False)  # Field -> a Source's id, "manual" or "guessed".
    added_at = models.DateTimeField(default=timezone.now, editable=False)

    # The store keeps these up to date.
    is_listed = models.BooleanField(default=False, editable=False)
    is_open = models.BooleanField(default=False, editable=False)  # Attachments aside: see `has_open_access`.
    is_poster = models.BooleanField(default=False, editable=False)
    # This is its `category` or, if it was given none, the one whose rule it meets.
    filed_under = models.ForeignKey(
        Category, models.SET_NULL, null=True, editable=False, related_name="+", verbose_name="category"
    )
    updated_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = PaperQuerySet.as_manager()

    class Meta:
        indexes = [
            # The further columns let a page of a filtered list be picked without reading the wide rows.
            models.Index(
                fields=["-sort_date", "title_key", "id", "is_listed", "year", "type", "status", "venue", *_TRAITS],
                name="paper_newest",
            ),
            # Answers every count of a facet without reading the wide rows.
            models.Index(
                fields=["year", "type", "status", "venue", "sort_date", *_TRAITS, "selected", "is_listed"],
                name="paper_facets",
            ),
            models.Index(
                fields=["title_key", "-sort_date", "id", "is_listed", "year", "type", "status", "venue", *_TRAITS],
                condition=Q(is_listed=True),
                name="paper_by_title",
            ),
            models.Index(fields=["selected"], condition=Q(selected=True), name="paper_selected"),
            models.Index(Lower("doi"), name="paper_doi"),
        ]
        constraints = [
            models.UniqueConstraint(
                Lower("key"), name="paper_unique_key", violation_error_message="Another paper has this citation key."
            ),
            models.CheckConstraint(condition=~Q(title="") & ~Q(key="") & ~Q(slug=""), name="paper_is_named"),
            models.CheckConstraint(condition=Q(type__in=list(PAPER_TYPES)), name="paper_type"),
            models.CheckConstraint(condition=Q(status__in=list(STATUSES)), name="paper_status"),
            models.CheckConstraint(condition=Q(year__range=(1, MAX_YEAR)), name="paper_year"),
            models.CheckConstraint(
                condition=Q(month=None) | Q(month__range=(1, 12), year__isnull=False), name="paper_month_of_a_year"
            ),
            models.CheckConstraint(
                condition=Q(day=None) | Q(day__range=(1, 31), month__isnull=False), name="paper_day_of_a_month"
            ),
            models.CheckConstraint(
                condition=~Q(published_version=F("id")),
                name="paper_is_not_its_own_version",
                violation_error_message="A paper cannot be its own published version.",
            ),
        ]

    def __str__(self) -> str:
        return self.title_text

    def get_absolute_url(self) -> str:
        return reverse("paper", args=[self.slug])

    def get_picture_url(self) -> str:
        return reverse("paper-picture", args=[self.slug, self.picture_extension])

    @property
    def rich_title(self) -> RichText:
        return RichText(self.title)

    @property
    def date(self) -> PartialDate | None:
        return PartialDate(self.year, self.month, self.day) if self.year else None

    @property
    def is_refereed(self) -> bool:
        if self.refereed is not None:
            return self.refereed
        in_refereed_venue = self.venue is None or self.venue.is_refereed
        of_refereed_kind = not self.is_poster and (self.filed_under is None or self.filed_under.is_refereed)
        return (
            self.type in REFEREED_TYPES and self.status != Status.SUBMITTED and in_refereed_venue and of_refereed_kind
        )


class Authorship(NameParts):
    """A name as a paper prints it, and the Author whom it means.

    A paper counts for every author it has a row for. The editors of the volume that it appears in get no `author`.
    """

    class Role(models.TextChoices):
        AUTHOR = "author"
        EDITOR = "editor"
        CREDITED = "credited"  # A member whom the byline omits.

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="authorships", db_index=False)
    author = models.ForeignKey(Author, models.PROTECT, null=True, related_name="authorships", db_index=False)
    role = models.CharField(max_length=10, choices=Role, default=Role.AUTHOR)
    position = models.PositiveIntegerField()
    equal_contribution = models.BooleanField(default=False)
    is_inferred = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["author", "paper"], name="authorship_by_author")]
        constraints = [
            models.UniqueConstraint(fields=["paper", "role", "position"], name="authorship_position"),
            models.UniqueConstraint(fields=["paper", "author"], name="authorship_one_name_a_person"),
            models.CheckConstraint(
                condition=Q(role="editor") | Q(role__in=["author", "credited"], author__isnull=False),
                name="authorship_has_author",
            ),
        ]

    def __str__(self) -> str:
        return str(self.name)


class PaperLink(models.Model):
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="links", db_index=False)
    kind = models.CharField(max_length=20, choices=LINK_KINDS, default=LinkKind.WEB.value)
    url = models.CharField("address", max_length=MAX_URL_CHARS)
    position = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name = "link"
        constraints = [
            models.UniqueConstraint(fields=["paper", "position"], name="link_position"),
            models.CheckConstraint(
                condition=Q(url__startswith="http://") | Q(url__startswith="https://"), name="link_is_http"
            ),
        ]

    def __str__(self) -> str:
        return self.url


class AttachmentQuerySet(models.QuerySet["Attachment"]):
    def public(self) -> "AttachmentQuerySet":
        shown = self.filter(is_hidden=False, paper__is_hidden=False)
        return shown.exclude(embargo_until__gt=timezone.localdate())

    def public_contents(self, column: str) -> "models.QuerySet[Any, tuple[int, Any]]":
        """Return each public file's paper with a column of its PdfContents, which is None where the file is missing.

        A PDF goes on printing a name that its author has given up, so such a paper's is neither searched nor shown.
        """
        renamed = Authorship.objects.filter(author__in=Author.objects.filter(replaces_printed_name=True))
        contents = PdfContents.objects.filter(file_name=OuterRef("file")).values(column)
        return self.public().exclude(paper__in=renamed.values("paper")).values_list("paper", Subquery(contents))


class Attachment(models.Model):
    """An uploaded PDF. The file outlives its row, so that a deletion can be undone."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="attachments", db_index=False)
    file = models.FileField("PDF", upload_to="papers", max_length=200)
    name = models.SlugField(max_length=80, db_index=False, help_text="The last part of its address, before “.pdf”.")
    label = models.CharField(max_length=100, blank=True, help_text="Such as “Accepted manuscript”.")
    is_hidden = models.BooleanField("hidden", default=False)
    embargo_until = models.DateField("public from", null=True, blank=True)

    objects = AttachmentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "name"], name="attachment_name")]

    def __str__(self) -> str:
        return f"{self.name}.pdf"

    def get_absolute_url(self) -> str:
        return reverse("attachment", args=[self.paper.slug, self.name])


def has_open_access() -> Q:
    """Return the condition that a paper is open access today. Attachments are asked each time, since embargoes end."""
    files = Attachment.objects.public()
    of_preprints = files.filter(paper__published_version__isnull=False).values("paper__published_version")
    return Q(is_open=True) | Q(pk__in=files.values("paper")) | Q(pk__in=of_preprints)
