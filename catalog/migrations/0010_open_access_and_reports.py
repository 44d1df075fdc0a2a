"""Add open access, the order and rules of categories, and saved reports. No paper changes."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0009_members_accounts"),
    ]

    operations = [
        migrations.CreateModel(
            name="SavedReport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                (
                    "query",
                    models.TextField(
                        blank=True,
                        help_text="The address of the report page, with all choices made.",
                        verbose_name="choices",
                    ),
                ),
            ],
        ),
        migrations.RemoveIndex(
            model_name="paper",
            name="paper_newest",
        ),
        migrations.RemoveIndex(
            model_name="paper",
            name="paper_facets",
        ),
        migrations.RemoveIndex(
            model_name="paper",
            name="paper_by_title",
        ),
        migrations.AddField(
            model_name="category",
            name="is_refereed",
            field=models.BooleanField(
                default=True,
                help_text="Without it, its papers are not refereed unless one says so itself.",
                verbose_name="may be refereed",
            ),
        ),
        migrations.AddField(
            model_name="category",
            name="position",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Lists and reports keep this order. Categories without one come last.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="category",
            name="rule_types",
            field=models.JSONField(blank=True, default=list, verbose_name="types"),
        ),
        migrations.AddField(
            model_name="category",
            name="rule_venue_kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("journal", "Journal"),
                    ("conference", "Conference"),
                    ("workshop", "Workshop"),
                    ("preprint-server", "Preprint server"),
                    ("book", "Book"),
                ],
                max_length=20,
                verbose_name="kind of venue",
            ),
        ),
        migrations.AddField(
            model_name="category",
            name="rule_words",
            field=models.CharField(
                blank=True,
                help_text="Such as “demo, bachelor*”. One must stand in the label, note, journal or book title.",
                max_length=200,
                verbose_name="words",
            ),
        ),
        migrations.AddField(
            model_name="paper",
            name="acceptance_rate",
            field=models.TextField(blank=True, help_text="Such as “24%”."),
        ),
        migrations.AddField(
            model_name="paper",
            name="filed_under",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="catalog.category",
                verbose_name="category",
            ),
        ),
        migrations.AddField(
            model_name="paper",
            name="is_open",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="paper",
            name="is_poster",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="paper",
            name="licence",
            field=models.TextField(blank=True, help_text="Such as “CC BY 4.0”."),
        ),
        migrations.AddField(
            model_name="paper",
            name="open_access",
            field=models.TextField(
                blank=True,
                choices=[
                    ("diamond", "Diamond open access"),
                    ("gold", "Gold open access"),
                    ("hybrid", "Hybrid open access"),
                    ("green", "Green open access"),
                    ("bronze", "Free to read at the publisher"),
                    ("open", "Open access"),
                    ("closed", "Not open at the publisher"),
                ],
            ),
        ),
        migrations.AddField(
            model_name="paper",
            name="open_url",
            field=models.TextField(
                blank=True, help_text="Its address in a repository, or at the publisher.", verbose_name="open copy"
            ),
        ),
        migrations.AlterField(
            model_name="paper",
            name="refereed",
            field=models.BooleanField(blank=True, help_text="If unknown, it follows from the kind of work.", null=True),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                fields=[
                    "-sort_date",
                    "title_key",
                    "id",
                    "is_listed",
                    "year",
                    "type",
                    "status",
                    "venue",
                    "refereed",
                    "is_poster",
                    "filed_under",
                    "is_open",
                ],
                name="paper_newest",
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                fields=[
                    "year",
                    "type",
                    "status",
                    "venue",
                    "sort_date",
                    "refereed",
                    "is_poster",
                    "filed_under",
                    "is_open",
                    "selected",
                    "is_listed",
                ],
                name="paper_facets",
            ),
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(
                condition=models.Q(("is_listed", True)),
                fields=[
                    "title_key",
                    "-sort_date",
                    "id",
                    "is_listed",
                    "year",
                    "type",
                    "status",
                    "venue",
                    "refereed",
                    "is_poster",
                    "filed_under",
                    "is_open",
                ],
                name="paper_by_title",
            ),
        ),
    ]
