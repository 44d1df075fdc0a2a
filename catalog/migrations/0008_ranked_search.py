"""The tables by which catalog.store.search ranks papers and finds people.

They have no models, since they are derived and so stay out of backups. They start empty, and without a version, so
the command that has migrated the catalogue goes on to fill them.
"""

from django.db import migrations

TABLES = {
    # For each stem, the number of public papers that have it, and as JSON its weight in each of them.
    "catalog_stem": "stem text PRIMARY KEY, papers integer NOT NULL, postings text NOT NULL",
    # The same weights by paper, which tell what to take out when the paper changes.
    "catalog_paper_stems": "paper_id bigint PRIMARY KEY, weights text NOT NULL",
    "catalog_word_form": "stem text NOT NULL, form text NOT NULL, PRIMARY KEY (stem, form)",
    "catalog_name_search": "author_id bigint PRIMARY KEY, words text NOT NULL",
    "catalog_search_version": "version text PRIMARY KEY",
}


class Migration(migrations.Migration):
    dependencies = [("catalog", "0007_group_pages")]
    operations = [
        migrations.RunSQL(f"CREATE TABLE {name} ({columns})", f"DROP TABLE {name}") for name, columns in TABLES.items()
    ]
