import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.db.models.functions.comparison
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Container",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, unique=True)),
                ("record", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=100, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("funder", models.CharField(blank=True, max_length=200)),
                ("grant_number", models.CharField(blank=True, max_length=100)),
                ("homepage", models.URLField(blank=True, verbose_name="home page")),
                ("paper_count", models.PositiveIntegerField(default=0, editable=False, verbose_name="papers")),
            ],
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(choices=[("orcid", "ORCID"), ("dblp", "dblp"), ("file", "File")], max_length=10),
                ),
                ("address", models.CharField(max_length=2000)),
                ("name", models.CharField(max_length=500, unique=True)),
                (
                    "is_trusted",
                    models.BooleanField(
                        default=False,
                        help_text="Its papers skip the inbox. The history has each import.",
                        verbose_name="apply without asking",
                    ),
                ),
                (
                    "offers_all",
                    models.BooleanField(
                        default=False,
                        help_text="Also those from before a member joined, or after they left.",
                        verbose_name="offer all papers",
                    ),
                ),
                ("state", models.JSONField(default=dict)),
                ("readings", models.TextField(blank=True)),
                ("size", models.PositiveIntegerField(default=0)),
                ("warnings", models.JSONField(default=list)),
                ("checked_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("applied", models.PositiveIntegerField(default=0)),
                ("held_back", models.PositiveIntegerField(default=0)),
            ],
            options={
                "verbose_name": "followed source",
            },
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.CharField(choices=[("deleted", "Deleted"), ("rejected", "Rejected")], max_length=10)),
                ("record", models.TextField()),
                ("fingerprints", models.JSONField(default=list)),
                ("day", models.DateField()),
            ],
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=100, unique=True)),
                ("name", models.CharField(max_length=200)),
                (
                    "is_hidden",
                    models.BooleanField(
                        default=False, help_text="For good: imports do not bring it back.", verbose_name="hidden"
                    ),
                ),
                ("is_curated", models.BooleanField(default=False, editable=False)),
                ("paper_count", models.PositiveIntegerField(default=0, editable=False, verbose_name="papers")),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "wants_digest",
                    models.BooleanField(
                        default=False,
                        help_text="An e-mail when followed sources offer new papers.",
                        verbose_name="send the inbox digest",
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Author",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("family", models.TextField(verbose_name="family name")),
                ("given", models.TextField(blank=True, verbose_name="given names")),
                ("particle", models.TextField(blank=True, help_text="Such as “van der”.")),
                ("suffix", models.TextField(blank=True, help_text="Such as “Jr.”")),
                ("is_organisation", models.BooleanField(default=False)),
                ("slug", models.SlugField(max_length=100, unique=True)),
                ("name_key", models.TextField(editable=False)),
                ("family_key", models.TextField(db_index=True, editable=False)),
                ("sort_name", models.TextField(db_index=True, editable=False)),
                (
                    "former_name",
                    models.CharField(
                        blank=True, help_text="Shown beside the name.", max_length=200, verbose_name="also known as"
                    ),
                ),
                (
                    "replaces_printed_name",
                    models.BooleanField(
                        default=False,
                        help_text="Every public page, address and export shows this name in place of the one that a paper printed.",
                        verbose_name="use this name everywhere",
                    ),
                ),
                ("orcid", models.CharField(blank=True, max_length=19, verbose_name="ORCID iD")),
                (
                    "dblp_pid",
                    models.CharField(blank=True, help_text="Such as 12/3456.", max_length=100, verbose_name="dblp pid"),
                ),
                ("homonym", models.CharField(blank=True, editable=False, max_length=60)),
                ("homepage", models.URLField(blank=True, verbose_name="home page")),
                ("photo", models.ImageField(blank=True, upload_to="photos")),
                (
                    "is_member",
                    models.BooleanField(
                        default=False, help_text="Of the group, now or in the past.", verbose_name="member"
                    ),
                ),
                ("role", models.CharField(blank=True, help_text="Such as “PhD student”.", max_length=100)),
                ("joined", models.DateField(blank=True, null=True)),
                (
                    "left",
                    models.DateField(
                        blank=True, help_text="A member who has left is listed among the alumni.", null=True
                    ),
                ),
                ("is_curated", models.BooleanField(default=False, editable=False)),
                ("paper_count", models.PositiveIntegerField(default=0, editable=False, verbose_name="papers")),
                ("has_public_paper", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["-paper_count"], name="author_busiest"),
                    models.Index(
                        condition=models.Q(("is_member", True)), fields=["-paper_count"], name="author_members"
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("family", ""), _negated=True), name="author_has_name"),
                    models.CheckConstraint(
                        condition=models.Q(("left__gte", models.F("joined"))),
                        name="author_leaves_after_joining",
                        violation_error_message="A member cannot leave before joining.",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("orcid", ""), _negated=True),
                        fields=("orcid",),
                        name="author_unique_orcid",
                        violation_error_message="Another author has this identifier. Merge the two instead.",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("dblp_pid", ""), _negated=True),
                        fields=("dblp_pid",),
                        name="author_unique_dblp_pid",
                        violation_error_message="Another author has this identifier. Merge the two instead.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Catalogue",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("instance", models.UUIDField(default=uuid.UUID("00000000-0000-0000-0000-000000000000"))),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_catalogue")],
            },
        ),
        migrations.CreateModel(
            name="ChangeSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("import", "Import"),
                            ("edit", "Edit"),
                            ("merge", "Merge"),
                            ("split", "Split"),
                            ("deletion", "Deletion"),
                            ("undo", "Undo"),
                        ],
                        max_length=10,
                    ),
                ),
                ("summary", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="when")),
                ("created", models.JSONField(default=dict)),
                ("version", models.PositiveSmallIntegerField(default=1)),
                (
                    "undone_by",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undid",
                        to="catalog.changeset",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "change",
            },
        ),
        migrations.CreateModel(
            name="Dismissal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=30)),
                ("subject", models.CharField(max_length=100)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "subject"), name="dismissal_once")],
            },
        ),
        migrations.CreateModel(
            name="ImportJob",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("planning", "Being read"),
                            ("preview", "Waiting for you"),
                            ("applying", "Being applied"),
                            ("applied", "Applied"),
                            ("failed", "Failed"),
                            ("interrupted", "Interrupted"),
                        ],
                        default="planning",
                        max_length=12,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="started")),
                ("format", models.CharField(blank=True, max_length=20)),
                ("encoding", models.CharField(blank=True, max_length=40)),
                ("is_examples", models.BooleanField(default=False)),
                ("identifiers", models.JSONField(default=list)),
                ("only_completes", models.BooleanField(default=False)),
                ("choices", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                ("planned_state", models.CharField(blank=True, max_length=100)),
                ("host", models.CharField(blank=True, max_length=255)),
                ("stage", models.CharField(blank=True, max_length=30)),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("message", models.TextField(blank=True)),
                (
                    "change_set",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="job",
                        to="catalog.changeset",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "import",
            },
        ),
        migrations.CreateModel(
            name="ImportFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=500)),
                (
                    "source_kind",
                    models.CharField(
                        choices=[("upload", "Upload"), ("service", "Service"), ("followed", "Followed")],
                        default="upload",
                        max_length=10,
                    ),
                ),
                ("file", models.FileField(max_length=200, upload_to="imports")),
                ("holds_readings", models.BooleanField(default=False)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="catalog.importjob"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Paper",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=100, unique=True)),
                ("key", models.CharField(max_length=200, verbose_name="citation key")),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("article", "Journal article"),
                            ("inproceedings", "Conference paper"),
                            ("preprint", "Preprint"),
                            ("book", "Book"),
                            ("incollection", "Book chapter"),
                            ("inbook", "Part of a book"),
                            ("proceedings", "Proceedings"),
                            ("phdthesis", "PhD thesis"),
                            ("mastersthesis", "Student thesis"),
                            ("techreport", "Report"),
                            ("software", "Software"),
                            ("dataset", "Data set"),
                            ("patent", "Patent"),
                            ("manual", "Manual"),
                            ("booklet", "Booklet"),
                            ("unpublished", "Unpublished"),
                            ("misc", "Other"),
                        ],
                        default="article",
                        max_length=20,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("submitted", "Submitted"),
                            ("accepted", "Accepted"),
                            ("published", "Published"),
                            ("retracted", "Retracted"),
                        ],
                        default="published",
                        max_length=20,
                    ),
                ),
                (
                    "is_hidden",
                    models.BooleanField(
                        default=False, help_text="Only editors see a hidden paper.", verbose_name="hidden"
                    ),
                ),
                ("title", models.TextField()),
                ("title_text", models.TextField(editable=False, verbose_name="title")),
                ("title_key", models.CharField(db_index=True, editable=False, max_length=200)),
                ("abstract", models.TextField(blank=True)),
                ("year", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("month", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("day", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "sort_date",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.CombinedExpression(
                            django.db.models.expressions.CombinedExpression(
                                django.db.models.expressions.CombinedExpression(
                                    django.db.models.functions.comparison.Coalesce("year", 0), "*", models.Value(10000)
                                ),
                                "+",
                                django.db.models.expressions.CombinedExpression(
                                    django.db.models.functions.comparison.Coalesce("month", 0), "*", models.Value(100)
                                ),
                            ),
                            "+",
                            django.db.models.functions.comparison.Coalesce("day", 0),
                        ),
                        output_field=models.IntegerField(),
                    ),
                ),
                (
                    "author_order",
                    models.CharField(
                        choices=[("known", "Known"), ("restored", "From the dblp key"), ("uncertain", "Uncertain")],
                        default="known",
                        max_length=10,
                    ),
                ),
                (
                    "editor_order",
                    models.CharField(
                        choices=[("known", "Known"), ("restored", "From the dblp key"), ("uncertain", "Uncertain")],
                        default="known",
                        max_length=10,
                    ),
                ),
                ("more_authors", models.BooleanField(default=False)),
                ("more_editors", models.BooleanField(default=False)),
                (
                    "container",
                    models.TextField(blank=True, help_text="As printed.", verbose_name="journal or book title"),
                ),
                ("container_is_derived", models.BooleanField(default=False)),
                ("venue_abbreviation", models.TextField(blank=True)),
                ("series", models.TextField(blank=True)),
                ("volume", models.TextField(blank=True)),
                ("number", models.TextField(blank=True)),
                ("pages", models.TextField(blank=True)),
                ("chapter", models.TextField(blank=True)),
                ("edition", models.TextField(blank=True)),
                ("version", models.TextField(blank=True)),
                ("publisher", models.TextField(blank=True)),
                ("institution", models.TextField(blank=True)),
                ("organization", models.TextField(blank=True, verbose_name="organisation")),
                ("address", models.TextField(blank=True, verbose_name="place")),
                (
                    "genre",
                    models.TextField(
                        blank=True, help_text="In place of the type, such as “Bachelor's thesis”.", verbose_name="label"
                    ),
                ),
                ("howpublished", models.TextField(blank=True, verbose_name="how published")),
                ("language", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                ("award", models.TextField(blank=True)),
                ("doi", models.TextField(blank=True, verbose_name="DOI")),
                ("arxiv", models.TextField(blank=True, db_index=True, verbose_name="arXiv id")),
                ("pmid", models.TextField(blank=True, db_index=True, verbose_name="PubMed id")),
                ("dblp_key", models.TextField(blank=True, db_index=True, verbose_name="dblp key")),
                ("isbn", models.TextField(blank=True, verbose_name="ISBN")),
                ("issn", models.TextField(blank=True, verbose_name="ISSN")),
                ("selected", models.BooleanField(default=False)),
                (
                    "refereed",
                    models.BooleanField(blank=True, help_text="If unknown, it follows from type and venue.", null=True),
                ),
                ("crossref", models.TextField(blank=True, editable=False)),
                ("extras", models.JSONField(blank=True, default=dict)),
                ("origins", models.JSONField(default=dict, editable=False)),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("is_listed", models.BooleanField(default=False, editable=False)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "possible_duplicate",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.paper",
                    ),
                ),
                (
                    "published_version",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="preprints",
                        to="catalog.paper",
                    ),
                ),
                ("projects", models.ManyToManyField(blank=True, related_name="papers", to="catalog.project")),
                ("topics", models.ManyToManyField(blank=True, related_name="papers", to="catalog.topic")),
            ],
        ),
        migrations.CreateModel(
            name="SiteSettings",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="group's name")),
                (
                    "introduction",
                    models.TextField(blank=True, help_text="A few sentences of plain text above the list."),
                ),
                (
                    "logo",
                    models.ImageField(
                        blank=True,
                        upload_to="site",
                        validators=[
                            django.core.validators.FileExtensionValidator(["png", "jpg", "jpeg", "webp", "gif"])
                        ],
                    ),
                ),
                (
                    "accent_colour",
                    models.CharField(
                        default="#1f5f8b",
                        max_length=7,
                        validators=[
                            django.core.validators.RegexValidator("\\A#[0-9a-fA-F]{6}\\Z", "Write it as #1f5f8b.")
                        ],
                    ),
                ),
                ("home_url", models.URLField(blank=True, verbose_name="group's home page")),
                ("legal_notice_url", models.URLField(blank=True, verbose_name="legal notice")),
                ("privacy_url", models.URLField(blank=True, verbose_name="privacy policy")),
                ("accessibility_url", models.URLField(blank=True, verbose_name="accessibility statement")),
                ("public_fields", models.JSONField(blank=True, default=list)),
            ],
            options={
                "verbose_name": "site settings",
                "verbose_name_plural": "site settings",
                "abstract": False,
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_sitesettings")],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("upload", "Upload"), ("service", "Service"), ("followed", "Followed")],
                        default="upload",
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=500)),
                ("rules", models.JSONField(blank=True, default=dict)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "name"), name="source_name")],
            },
        ),
        migrations.CreateModel(
            name="Received",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(blank=True, db_index=True, max_length=200)),
                ("fingerprint", models.CharField(db_index=True, max_length=32)),
                ("record", models.TextField()),
                ("text", models.TextField(blank=True)),
                ("was_merged", models.BooleanField(default=False)),
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="received", to="catalog.paper"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="received", to="catalog.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("new", "New"), ("published", "Published"), ("updated", "Updated")], max_length=10
                    ),
                ),
                ("fingerprints", models.JSONField()),
                ("token", models.CharField(max_length=32, unique=True)),
                ("row", models.JSONField()),
                ("year", models.PositiveSmallIntegerField(default=0)),
                ("planned_state", models.CharField(max_length=100)),
                ("found_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_announced", models.BooleanField(default=False)),
                ("subscriptions", models.ManyToManyField(related_name="offers", to="catalog.subscription")),
            ],
        ),
        migrations.CreateModel(
            name="Venue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=100, unique=True)),
                ("name", models.TextField()),
                ("short_name", models.TextField(blank=True, help_text="Such as “ICPP”.")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("journal", "Journal"),
                            ("conference", "Conference"),
                            ("workshop", "Workshop"),
                            ("preprint-server", "Preprint server"),
                            ("book", "Book"),
                        ],
                        max_length=20,
                    ),
                ),
                ("homepage", models.URLField(blank=True, verbose_name="home page")),
                (
                    "is_refereed",
                    models.BooleanField(
                        default=True, help_text="The default for its articles and papers.", verbose_name="refereed"
                    ),
                ),
                ("is_curated", models.BooleanField(default=False, editable=False)),
                ("paper_count", models.PositiveIntegerField(default=0, editable=False, verbose_name="papers")),
                ("has_public_paper", models.BooleanField(default=False, editable=False)),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        help_text="A workshop's conference.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="workshops",
                        to="catalog.venue",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="paper",
            name="venue",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="papers",
                to="catalog.venue",
            ),
        ),
        migrations.CreateModel(
            name="VenueAlias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("slug", "Earlier address"),
                            ("key", "Earlier citation key"),
                            ("name", "Spelling"),
                            ("acronym", "Acronym"),
                            ("issn", "ISSN"),
                            ("dblp", "dblp identifier"),
                            ("orcid", "ORCID iD"),
                        ],
                        max_length=10,
                    ),
                ),
                ("value", models.TextField(help_text="The form that is compared.")),
                ("label", models.TextField(blank=True, help_text="The form that is shown.")),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="catalog.venue",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AuthorAlias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("slug", "Earlier address"),
                            ("key", "Earlier citation key"),
                            ("name", "Spelling"),
                            ("acronym", "Acronym"),
                            ("issn", "ISSN"),
                            ("dblp", "dblp identifier"),
                            ("orcid", "ORCID iD"),
                        ],
                        max_length=10,
                    ),
                ),
                ("value", models.TextField(help_text="The form that is compared.")),
                ("label", models.TextField(blank=True, help_text="The form that is shown.")),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="catalog.author",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["value"], name="authoralias_value")],
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "kind", "value"), name="authoralias_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "slug")), fields=("value",), name="authoralias_one_target"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.CharField(max_length=30)),
                ("object_id", models.PositiveBigIntegerField()),
                ("before", models.JSONField()),
                ("after", models.JSONField(null=True)),
                (
                    "change_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="catalog.changeset"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["model", "object_id"], name="change_of_object")],
            },
        ),
        migrations.CreateModel(
            name="Authorship",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("family", models.TextField(verbose_name="family name")),
                ("given", models.TextField(blank=True, verbose_name="given names")),
                ("particle", models.TextField(blank=True, help_text="Such as “van der”.")),
                ("suffix", models.TextField(blank=True, help_text="Such as “Jr.”")),
                ("is_organisation", models.BooleanField(default=False)),
                (
                    "role",
                    models.CharField(
                        choices=[("author", "Author"), ("editor", "Editor"), ("credited", "Credited")],
                        default="author",
                        max_length=10,
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("equal_contribution", models.BooleanField(default=False)),
                ("is_inferred", models.BooleanField(default=False)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="authorships",
                        to="catalog.author",
                    ),
                ),
                (
                    "paper",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="authorships",
                        to="catalog.paper",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["author", "paper"], name="authorship_by_author")],
                "constraints": [
                    models.UniqueConstraint(fields=("paper", "role", "position"), name="authorship_position"),
                    models.UniqueConstraint(fields=("paper", "author"), name="authorship_one_name_a_person"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("role", "editor"),
                            models.Q(("author__isnull", False), ("role__in", ["author", "credited"])),
                            _connector="OR",
                        ),
                        name="authorship_has_author",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.FileField(max_length=200, upload_to="papers", verbose_name="PDF")),
                (
                    "name",
                    models.SlugField(
                        db_index=False, help_text="The last part of its address, before “.pdf”.", max_length=80
                    ),
                ),
                ("label", models.CharField(blank=True, help_text="Such as “Accepted manuscript”.", max_length=100)),
                ("is_hidden", models.BooleanField(default=False, verbose_name="hidden")),
                ("embargo_until", models.DateField(blank=True, null=True, verbose_name="public from")),
                (
                    "paper",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="catalog.paper",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("paper", "name"), name="attachment_name")],
            },
        ),
        migrations.CreateModel(
            name="PaperAlias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("slug", "Earlier address"),
                            ("key", "Earlier citation key"),
                            ("name", "Spelling"),
                            ("acronym", "Acronym"),
                            ("issn", "ISSN"),
                            ("dblp", "dblp identifier"),
                            ("orcid", "ORCID iD"),
                        ],
                        max_length=10,
                    ),
                ),
                ("value", models.TextField(help_text="The form that is compared.")),
                ("label", models.TextField(blank=True, help_text="The form that is shown.")),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="catalog.paper",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["value"], name="paperalias_value")],
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "kind", "value"), name="paperalias_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "slug")), fields=("value",), name="paperalias_one_target"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PaperLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("web", "Web page"),
                            ("pdf", "PDF"),
                            ("code", "Code"),
                            ("data", "Data"),
                            ("slides", "Slides"),
                            ("video", "Video"),
                            ("poster", "Poster"),
                            ("supplement", "Supplement"),
                            ("project", "Project page"),
                            ("same_as", "Same as (linked data)"),
                            ("see_also", "See also (linked data)"),
                        ],
                        default="web",
                        max_length=20,
                    ),
                ),
                ("url", models.CharField(max_length=2000, verbose_name="address")),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "paper",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="catalog.paper",
                    ),
                ),
            ],
            options={
                "verbose_name": "link",
                "constraints": [
                    models.UniqueConstraint(fields=("paper", "position"), name="link_position"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("url__startswith", "http://"), ("url__startswith", "https://"), _connector="OR"
                        ),
                        name="link_is_http",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="TopicAlias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("slug", "Earlier address"),
                            ("key", "Earlier citation key"),
                            ("name", "Spelling"),
                            ("acronym", "Acronym"),
                            ("issn", "ISSN"),
                            ("dblp", "dblp identifier"),
                            ("orcid", "ORCID iD"),
                        ],
                        max_length=10,
                    ),
                ),
                ("value", models.TextField(help_text="The form that is compared.")),
                ("label", models.TextField(blank=True, help_text="The form that is shown.")),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="catalog.topic",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["value"], name="topicalias_value")],
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "kind", "value"), name="topicalias_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "slug")), fields=("value",), name="topicalias_one_target"
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="venue",
            constraint=models.CheckConstraint(condition=models.Q(("name", ""), _negated=True), name="venue_has_name"),
        ),
        migrations.AddConstraint(
            model_name="venue",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind__in", ["journal", "conference", "workshop", "preprint-server", "book"])),
                name="venue_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="venue",
            constraint=models.CheckConstraint(
                condition=models.Q(("parent", models.F("id")), _negated=True),
                name="venue_is_not_its_parent",
                violation_error_message="A venue cannot be its own parent.",
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                fields=["-sort_date", "title_key", "id", "is_listed", "year", "type", "status", "venue", "refereed"],
                name="paper_newest",
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                fields=["year", "type", "status", "venue", "sort_date", "refereed", "selected", "is_listed"],
                name="paper_facets",
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("is_listed", True)),
                fields=["title_key", "-sort_date", "id", "is_listed", "year", "type", "status", "venue", "refereed"],
                name="paper_by_title",
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(condition=models.Q(("selected", True)), fields=["selected"], name="paper_selected"),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(django.db.models.functions.text.Lower("doi"), name="paper_doi"),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("key"),
                name="paper_unique_key",
                violation_error_message="Another paper has this citation key.",
            ),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("title", ""), _negated=True),
                    models.Q(("key", ""), _negated=True),
                    models.Q(("slug", ""), _negated=True),
                ),
                name="paper_is_named",
            ),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "type__in",
                        [
                            "article",
                            "inproceedings",
                            "preprint",
                            "book",
                            "incollection",
                            "inbook",
                            "proceedings",
                            "phdthesis",
                            "mastersthesis",
                            "techreport",
                            "software",
                            "dataset",
                            "patent",
                            "manual",
                            "booklet",
                            "unpublished",
                            "misc",
                        ],
                    )
                ),
                name="paper_type",
            ),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["submitted", "accepted", "published", "retracted"])),
                name="paper_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.CheckConstraint(condition=models.Q(("year__range", (1, 2999))), name="paper_year"),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("month", None), models.Q(("month__range", (1, 12)), ("year__isnull", False)), _connector="OR"
                ),
                name="paper_month_of_a_year",
            ),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("day", None), models.Q(("day__range", (1, 31)), ("month__isnull", False)), _connector="OR"
                ),
                name="paper_day_of_a_month",
            ),
        ),
        migrations.AddConstraint(
            model_name="paper",
            constraint=models.CheckConstraint(
                condition=models.Q(("published_version", models.F("id")), _negated=True),
                name="paper_is_not_its_own_version",
                violation_error_message="A paper cannot be its own published version.",
            ),
        ),
        migrations.AddIndex(
            model_name="venuealias",
            index=models.Index(fields=["value"], name="venuealias_value"),
        ),
        migrations.AddConstraint(
            model_name="venuealias",
            constraint=models.UniqueConstraint(fields=("owner", "kind", "value"), name="venuealias_once"),
        ),
        migrations.AddConstraint(
            model_name="venuealias",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "slug")), fields=("value",), name="venuealias_one_target"
            ),
        ),
    ]
