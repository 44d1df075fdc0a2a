import os
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.auth.models import Group
from django.utils import translation

import catalog
from catalog.formats.reading import InputFile
from catalog.importing.running import import_files
from catalog.store import search
from tests import postgres

EXAMPLES = sorted((Path(catalog.__file__).parent / "examples").glob("*.txt"))
DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


@pytest.fixture(autouse=True)
def empty_search_index(request):
    """Empties the search index before a test, since Django's flush leaves an earlier test's papers in it."""
    if request.node.get_closest_marker("django_db") or DATABASE_FIXTURES & set(request.fixturenames):
        request.getfixturevalue("db")
        search.empty_index()


@pytest.fixture
def add_bibtex(db):
    """Imports text, in any format, and gives the report."""

    def add(text, name="papers.bib"):
        return import_files([InputFile(name, text.encode())])

    return add


@pytest.fixture
def samples(db):
    return import_files([InputFile(path.name, path.read_bytes()) for path in EXAMPLES])


@pytest.fixture
def editor(django_user_model):
    user = django_user_model.objects.create_user("editor", password="a long enough password", is_staff=True)
    if not Group.objects.filter(name="Editors").exists():  # A test with real transactions empties every table.
        import_module("catalog.migrations.0003_editors").create_editors(apps, None)
    user.groups.add(Group.objects.get(name="Editors"))
    return user


@pytest.fixture
def editor_client(client, editor):
    client.force_login(editor, backend="django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture(autouse=True)
def first_language():
    """A request leaves its language active."""
    yield
    translation.deactivate()


@pytest.fixture
def bilingual(settings):
    """The site is in English, and in German under /de/."""
    settings.FURTHER_LANGUAGES = {"de": "de"}
    settings.ROOT_URLCONF = settings.ROOT_URLCONF  # Setting it makes Django forget the URLs that it has worked out.


@pytest.fixture
def postgres_url():
    """Of a new, empty database."""
    if not (server_url := os.environ.get("TEST_DATABASE_URL")):
        pytest.skip("`make test-postgres` runs this one")
    with postgres.database(server_url) as url:
        yield url
