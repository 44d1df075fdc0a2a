"""Allow the type `thesis` and the status `unpublished`. No paper changes."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0005_categories_and_hidden_projects"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="paper",
            name="paper_type",
        ),
        migrations.RemoveConstraint(
            model_name="paper",
            name="paper_status",
        ),
        migrations.AlterField(
            model_name="paper",
            name="status",
            field=models.CharField(
                choices=[
                    ("unpublished", "Unpublished"),
                    ("submitted", "Submitted"),
                    ("accepted", "Accepted"),
                    ("published", "Published"),
                    ("retracted", "Retracted"),
                ],
                default="published",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="paper",
            name="type",
            field=models.CharField(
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
                    ("thesis", "Thesis"),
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
                            "thesis",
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
                condition=models.Q(("status__in", ["unpublished", "submitted", "accepted", "published", "retracted"])),
                name="paper_status",
            ),
        ),
    ]
