import os

import pytest

from tests import postgres
from tests.processes import Installation


@pytest.fixture
def shelf(tmp_path):
    return Installation.with_catalogue(tmp_path / "shelf")


@pytest.fixture
def data_folder(settings, tmp_path):
    """For a test in this process that looks at the files."""
    settings.DATA_DIR = tmp_path / "data"
    settings.BACKUP_DIR, settings.MEDIA_ROOT = settings.DATA_DIR / "backups", settings.DATA_DIR / "files"
    settings.DATA_DIR.mkdir()
    return settings.DATA_DIR


@pytest.fixture
def postgres_url():
    """Of a new, empty database."""
    if not (server_url := os.environ.get("TEST_DATABASE_URL")):
        pytest.skip("`make test-postgres` runs this one")
    with postgres.database(server_url) as url:
        yield url
