"""Sets up an empty database straight from the models. Replaying every migration would take several seconds.

A test holds that both ways give the same tables and rows.
"""

from collections.abc import Iterable
from importlib import import_module

from django.apps import apps
from django.contrib.auth.models import Group, Permission
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

# The models on which the migrations give the group "Editors" every permission.
_FOR_EDITORS = """attachment author authoralias authorship catalogue category change changeset container dismissal
    importfile importjob offer paper paperalias paperlink project received sitesettings source subscription tombstone
    topic topicalias venue venuealias""".split()


def set_up_database(migrations: Iterable[tuple[str, str]]) -> None:
    """Make all tables in one transaction, and record these migrations as applied."""
    recorded = MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        editor.create_model(recorded)
        for model in apps.get_models():
            editor.create_model(model)
        # The search index has no models.
        import_module("catalog.migrations.0002_search_index").create(apps, editor)
        for operation in import_module("catalog.migrations.0008_ranked_search").Migration.operations:
            editor.execute(operation.sql)
        while editor.deferred_sql:  # PostgreSQL adds no constraint to a table that has checks pending.
            editor.execute(editor.deferred_sql.pop(0), None)
        recorded.objects.bulk_create(recorded(app=app, name=name) for app, name in sorted(migrations))
        emit_post_migrate_signal(0, False, connection.alias)  # It makes the content types and permissions.
        permissions = Permission.objects.filter(content_type__app_label="catalog")
        editors = Group.objects.create(name="Editors")
        editors.permissions.set(permissions.filter(content_type__model__in=_FOR_EDITORS))
