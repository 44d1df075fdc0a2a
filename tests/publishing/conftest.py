import pytest

from tests.publishing.awkward import AWKWARD


@pytest.fixture
def awkward(add_bibtex):
    return add_bibtex(AWKWARD)
