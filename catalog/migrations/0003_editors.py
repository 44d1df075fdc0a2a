"""The ready-made "Editors" group: import and curate, but not manage users."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def create_editors(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    content_types, permissions = apps.get_model("contenttypes", "ContentType"), apps.get_model("auth", "Permission")
    editors, _ = apps.get_model("auth", "Group").objects.get_or_create(name="Editors")
    # Django makes permissions only after the last migration, and leaves alone those that are there.
    for model in apps.get_app_config("catalog").get_models():
        options = model._meta
        if options.model_name != "user":
            content_type, _ = content_types.objects.get_or_create(app_label="catalog", model=options.model_name)
            for action in options.default_permissions:
                permission, _ = permissions.objects.get_or_create(
                    content_type=content_type,
                    codename=f"{action}_{options.model_name}",
                    defaults={"name": f"Can {action} {options.verbose_name_raw}"},
                )
                editors.permissions.add(permission)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0002_search_index"), ("contenttypes", "0002_remove_content_type_name")]
    operations = [migrations.RunPython(create_editors, migrations.RunPython.noop)]
