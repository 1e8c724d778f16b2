import pytest

from tests.machines import Machine


@pytest.fixture
def target(tmp_path):
    return tmp_path / "target"


@pytest.fixture
def machine(tmp_path, target, warnings, no_models):
    """Opens the home of that name."""
    opened = []

    def open_(name):
        opened.append(Machine(tmp_path / name, target, warnings))
        return opened[-1]

    yield open_
    for each in opened:
        each.tars.close()
