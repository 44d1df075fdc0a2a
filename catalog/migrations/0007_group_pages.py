"""What the overview and the pages of members, projects and topics show."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0006_unstated_degree_and_unpublished"),
    ]

    operations = [
        migrations.AddField(
            model_name="author",
            name="bio",
            field=models.TextField(
                blank=True,
                help_text="Markdown works here: *italics*, **bold**, [links](https://example.org) and lists.",
            ),
        ),
        migrations.AddField(
            model_name="author",
            name="links",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="author",
            name="position",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Members stand in this order, the head as 1. Those without one follow by name.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="author",
            name="selection",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="paper",
            name="picture",
            field=models.ImageField(blank=True, upload_to="pictures"),
        ),
        migrations.AddField(
            model_name="paper",
            name="picture_text",
            field=models.CharField(
                blank=True,
                help_text="For those who cannot see it.",
                max_length=300,
                verbose_name="what the picture shows",
            ),
        ),
        migrations.AddField(
            model_name="paper",
            name="synopsis",
            field=models.TextField(blank=True, verbose_name="one-sentence summary"),
        ),
        migrations.AddField(
            model_name="project",
            name="description",
            field=models.TextField(
                blank=True,
                help_text="Markdown works here: *italics*, **bold**, [links](https://example.org) and lists.",
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="first_year",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="is_featured",
            field=models.BooleanField(
                default=False, help_text="The overview shows it as a research theme.", verbose_name="featured"
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="last_year",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="picture",
            field=models.ImageField(blank=True, upload_to="pictures"),
        ),
        migrations.AddField(
            model_name="project",
            name="picture_text",
            field=models.CharField(
                blank=True,
                help_text="For those who cannot see it.",
                max_length=300,
                verbose_name="what the picture shows",
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="awaited_papers",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="citation_style",
            field=models.CharField(
                default="apa",
                help_text="It comes first under “Cite”: apa, ieee, acm, or any CSL style's name.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="lists_show_pictures",
            field=models.BooleanField(default=False, verbose_name="show papers' pictures in lists"),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="lists_show_summaries",
            field=models.BooleanField(default=False, verbose_name="show one-sentence summaries in lists"),
        ),
        migrations.AddField(
            model_name="sitesettings",
            name="name_leads_to",
            field=models.CharField(
                choices=[
                    ("list", "The list of papers"),
                    ("overview", "The overview"),
                    ("home", "The group's home page"),
                ],
                default="list",
                max_length=10,
                verbose_name="the name in the header leads to",
            ),
        ),
        migrations.AddField(
            model_name="topic",
            name="description",
            field=models.TextField(
                blank=True,
                help_text="Markdown works here: *italics*, **bold**, [links](https://example.org) and lists.",
            ),
        ),
        migrations.AddField(
            model_name="topic",
            name="is_featured",
            field=models.BooleanField(
                default=False, help_text="The overview shows it as a research theme.", verbose_name="featured"
            ),
        ),
        migrations.AlterField(
            model_name="sitesettings",
            name="introduction",
            field=models.TextField(
                blank=True,
                help_text="The overview has it all, and the list its first paragraph. Markdown works here: *italics*, **bold**, [links](https://example.org) and lists.",
            ),
        ),
        migrations.AddConstraint(
            model_name="project",
            constraint=models.CheckConstraint(
                condition=models.Q(("last_year__gte", models.F("first_year"))),
                name="project_ends_after_starting",
                violation_error_message="A project cannot end before it starts.",
            ),
        ),
    ]
