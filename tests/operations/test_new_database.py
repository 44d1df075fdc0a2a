from tests.processes import EXAMPLES, Installation

DESCRIBE = """
from django.db import connection

look = connection.introspection
with connection.cursor() as cursor:
    for table in look.table_names():
        print(table)
        if not table.startswith("catalog_search"):  # Django cannot describe SQLite's virtual tables.
            for column in look.get_table_description(cursor, table):
                print(table, column.name, column.type_code, column.null_ok, column.default)
            for rule in look.get_constraints(cursor, table).values():
                print(table, sorted(rule.items()))
    cursor.execute("SELECT app, name FROM django_migrations")
    print(*cursor.fetchall(), sep="\\n")
print(*Permission.objects.values_list("content_type__app_label", "codename", "name"), sep="\\n")
print(*Group.objects.values_list("name", "permissions__codename"), sep="\\n")
"""


def test_a_new_database_is_what_the_migrations_make(tmp_path):
    migrated, new = Installation.with_catalogue(tmp_path / "migrated"), Installation(tmp_path / "new")
    new.run("import", EXAMPLES[0])
    assert set(new.python(DESCRIBE).splitlines()) == set(migrated.python(DESCRIBE).splitlines())
