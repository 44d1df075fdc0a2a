"""The table of catalog.store.search, which has no model since each database keeps it in its own way."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

CREATE = {
    "sqlite": [
        # The `ascii` tokenizer parts the finished words at their spaces, and changes nothing else.
        """CREATE VIRTUAL TABLE catalog_search
           USING fts5(title, venue, author, rest, tokenize = "ascii tokenchars '+#'", columnsize = 0)""",
        "CREATE VIRTUAL TABLE catalog_search_words USING fts5vocab(catalog_search, row)",
    ],
    "postgresql": [
        "CREATE TABLE catalog_search (paper_id bigint PRIMARY KEY, words tsvector NOT NULL)",
        "CREATE INDEX catalog_search_by_word ON catalog_search USING gin (words)",
    ],
}


def create(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in CREATE[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    schema_editor.execute("DROP TABLE IF EXISTS catalog_search_words")
    schema_editor.execute("DROP TABLE catalog_search")


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
