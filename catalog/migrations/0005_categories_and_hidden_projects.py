"""Categories of papers, and projects that can be hidden and merged."""

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def share_permissions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Let every group do with categories what it may do with projects."""
    content_types, permissions = apps.get_model("contenttypes", "ContentType"), apps.get_model("auth", "Permission")
    content_type, _ = content_types.objects.get_or_create(app_label="catalog", model="category")
    for action in ("add", "change", "delete", "view"):
        permission, _ = permissions.objects.get_or_create(
            content_type=content_type, codename=f"{action}_category", defaults={"name": f"Can {action} category"}
        )
        for group in apps.get_model("auth", "Group").objects.filter(permissions__codename=f"{action}_project"):
            group.permissions.add(permission)


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0004_lasting_pointers"),
    ]

    operations = [
        migrations.CreateModel(
            name="Category",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=100, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("paper_count", models.PositiveIntegerField(default=0, editable=False, verbose_name="papers")),
            ],
            options={
                "verbose_name_plural": "categories",
            },
        ),
        migrations.AddField(
            model_name="project",
            name="is_hidden",
            field=models.BooleanField(
                default=False, help_text="For good: imports do not bring it back.", verbose_name="hidden"
            ),
        ),
        migrations.AddField(
            model_name="paper",
            name="category",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="papers",
                to="catalog.category",
            ),
        ),
        migrations.CreateModel(
            name="ProjectAlias",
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
                        to="catalog.project",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["value"], name="projectalias_value")],
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "kind", "value"), name="projectalias_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "slug")), fields=("value",), name="projectalias_one_target"
                    ),
                ],
            },
        ),
        migrations.RunPython(share_permissions, migrations.RunPython.noop),
    ]
