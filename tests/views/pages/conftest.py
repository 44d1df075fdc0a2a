import pytest

from tests.shelf import fill


@pytest.fixture
def shelf(add_bibtex):
    fill(add_bibtex)
