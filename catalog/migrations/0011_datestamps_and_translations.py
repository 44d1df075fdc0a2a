from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0010_open_access_and_reports"),
    ]

    operations = [
        migrations.CreateModel(
            name="Datestamp",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("changed_at", models.DateTimeField()),
                ("last_sets", models.TextField(blank=True)),
            ],
        ),
        migrations.RunSQL(
            "INSERT INTO catalog_datestamp (id, changed_at, last_sets) "
            "SELECT id, updated_at, '' FROM catalog_paper WHERE NOT is_hidden",
            migrations.RunSQL.noop,
        ),
        migrations.AddField(
            model_name="author",
            name="translations",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="category",
            name="translations",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="project",
            name="translations",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="translations",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="topic",
            name="translations",
            field=models.JSONField(default=dict, editable=False),
        ),
    ]
