import json
import re
from itertools import count

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

_ZOTERO_ITEMS = re.compile(
    r"api\.zotero\.org/(?:groups|users)/\d+/(?:collections/\w+/|publications/)?items(?:/top)?/?(?:\?|$)"
)
# The columns that can hold the name of a followed source.
_NAMED_IN = {
    "Source": ["name"],
    "Subscription": ["name"],
    "ChangeSet": ["summary"],
    "Change": ["before", "after"],
    "ImportFile": ["name"],
    "ImportJob": ["report", "choices", "message"],
    "Offer": ["row"],
}


def take_keys_out_of_names(apps: Apps, schema_editor: object) -> None:
    """Rename the followed sources that show a `key=`, also in the history, and follow Zotero's through its API."""
    subscriptions = apps.get_model("catalog", "Subscription").objects
    sources = apps.get_model("catalog", "Source").objects.filter(kind="followed")
    names = {*subscriptions.values_list("name", flat=True), *sources.values_list("name", flat=True)}
    names.update(
        apps.get_model("catalog", "ImportFile").objects.filter(source_kind="followed").values_list("name", flat=True)
    )
    # The longest go first, since one name may be the start of another.
    for old in sorted(names, key=lambda name: (-len(name), name)):
        path, _, query = old.partition("?")
        parameters = query.split("&")
        kept = [parameter for parameter in parameters if not parameter.lower().startswith("key=")]
        if kept != parameters:
            new = bare = f"{path}?{'&'.join(kept)}" if kept else path
            numbers = count(2)
            while new in names:
                new = f"{bare} ({next(numbers)})"
            names.add(new)
            _rename(apps, old, new)
    for subscription in subscriptions.filter(kind="file").only("name"):
        if _ZOTERO_ITEMS.match(subscription.name):
            subscriptions.filter(pk=subscription.pk).update(kind="zotero", state={})


def _rename(apps: Apps, old: str, new: str) -> None:
    for model, columns in _NAMED_IN.items():
        rows = apps.get_model("catalog", model).objects
        for column in columns:
            for pk, value in list(rows.filter(**{f"{column}__icontains": old}).values_list("pk", column)):
                rows.filter(pk=pk).update(**{column: json.loads(json.dumps(value).replace(old, new))})


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0012_pdf_contents"),
    ]

    operations = [
        migrations.CreateModel(
            name="Enquiry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "service",
                    models.CharField(
                        choices=[("crossref", "Crossref"), ("openalex", "OpenAlex")], max_length=10, unique=True
                    ),
                ),
                ("papers", models.JSONField(default=list)),
                ("asked", models.PositiveIntegerField(default=0)),
                ("run", models.PositiveIntegerField(default=0)),
                ("is_stopped", models.BooleanField(default=False)),
                ("message", models.TextField(blank=True)),
                ("updated_at", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name_plural": "enquiries",
            },
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="shows_citation_counts",
            field=models.BooleanField(
                default=False,
                help_text="From OpenAlex, which is then asked for them every week.",
                verbose_name="show citation counts",
            ),
        ),
        migrations.AlterField(
            model_name="subscription",
            name="kind",
            field=models.CharField(
                choices=[
                    ("orcid", "ORCID"),
                    ("dblp", "dblp"),
                    ("openalex", "OpenAlex"),
                    ("zotero", "Zotero"),
                    ("file", "File"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="FoundRecord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "service",
                    models.CharField(choices=[("crossref", "Crossref"), ("openalex", "OpenAlex")], max_length=10),
                ),
                ("doi", models.TextField()),
                ("record", models.TextField()),
                ("is_named", models.BooleanField(default=False)),
                ("grants", models.JSONField(default=list)),
                (
                    "paper",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="catalog.paper",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="CitationCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "service",
                    models.CharField(choices=[("crossref", "Crossref"), ("openalex", "OpenAlex")], max_length=10),
                ),
                ("doi", models.TextField()),
                ("count", models.PositiveIntegerField()),
                ("counted_on", models.DateField()),
                (
                    "paper",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="catalog.paper",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("paper",), name="one_citation_count")],
            },
        ),
        migrations.RunPython(take_keys_out_of_names, migrations.RunPython.noop),
    ]
