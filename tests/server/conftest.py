import pytest

from tars.server.http import HttpServer


@pytest.fixture
def server(tars, no_models):
    server = HttpServer(tars, port=0)
    yield server
    server.stop()
