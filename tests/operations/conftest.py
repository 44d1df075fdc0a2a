import pytest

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
