"""The history keeps its editors' names, rules name a member by slug, and a form that is sent twice is noticed."""

from collections.abc import Callable
from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def name_editors(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for user in apps.get_model("catalog", "User").objects.all():
        apps.get_model("catalog", "ChangeSet").objects.filter(user=user).update(user_name=user.username)


def doubt_unchecked_identifiers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """An identifier that no service has ever answered for is taken to have been typed into the source's form."""
    unanswered = apps.get_model("catalog", "Subscription").objects.filter(readings="").exclude(kind="file")
    unanswered.update(gave_identifier=True)


def name_members_by_slug(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A slug goes on leading to its person after a merge. The history has those of the authors who were merged away."""
    sources, changes, jobs = (apps.get_model("catalog", name).objects for name in ("Source", "Change", "ImportJob"))
    removed = changes.filter(model="author", after__isnull=True).values_list("object_id", "before")
    slugs = {id_: before["slug"] for id_, before in removed}
    slugs.update(apps.get_model("catalog", "Author").objects.values_list("id", "slug"))
    followed = set(sources.filter(kind="followed").values_list("id", flat=True))

    def rewrite(rows: Any, holders: Callable[[Any], list[Any]], source_id: Callable[[Any], int | None]) -> None:
        for row in rows:
            rules = [one["rules"] for one in holders(row) if one and "member" in (one.get("rules") or ())]
            for one in rules:
                # A followed source credits whoever has its identifier, and needs no rule for that.
                if (slug := slugs.get(one.pop("member"))) and source_id(row) not in followed:
                    one["member"] = slug
            if rules:
                row.save()

    rewrite(sources.all(), lambda source: [{"rules": source.rules}], lambda source: source.pk)
    rewrite(changes.filter(model="source"), lambda change: [change.before, change.after], lambda one: one.object_id)
    rewrite(jobs.exclude(state="applied"), lambda job: [job.choices, job.report], lambda job: None)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0003_editors")]
    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("fingerprint", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("location", models.TextField()),
                ("at", models.DateTimeField(auto_now=True)),
            ],
            options={"default_permissions": ()},
        ),
        migrations.AddField("changeset", "user_name", models.CharField(blank=True, max_length=150)),
        migrations.AddField("subscription", "gave_identifier", models.BooleanField(default=False)),
        migrations.RunPython(name_editors, migrations.RunPython.noop),
        migrations.RunPython(doubt_unchecked_identifiers, migrations.RunPython.noop),
        migrations.RunPython(name_members_by_slug, migrations.RunPython.noop),
    ]
