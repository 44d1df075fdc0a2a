import pytest

from catalog.services.client import Client
from tests.services.mock_server import MockServer


@pytest.fixture
def server():
    with MockServer() as mock:
        yield mock


@pytest.fixture
def http(server):
    return Client(server.settings())
