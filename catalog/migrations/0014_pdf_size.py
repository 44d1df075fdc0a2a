from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0013_enquiries_and_keys"),
    ]

    operations = [
        migrations.AddField(
            model_name="pdfcontents",
            name="size",
            field=models.PositiveBigIntegerField(default=0),
        ),
    ]
