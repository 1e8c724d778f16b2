import pytest
from msgspec.structs import replace

from tars.capture.scribe import Equipment
from tars.config import load_config
from tars.errors import ModelError
from tars.models.lazy import Lazy
from tars.report import Reporter


def no_voice_model():
    raise ModelError("There is no speaker model.")


@pytest.fixture
def equipment(home, transcriber):
    """Ada's, with any of the settings under [listen]."""

    def make(model=transcriber, voices=no_voice_model, **settings):
        config = load_config(home)
        config = replace(config, listen=replace(config.listen, **settings), user=replace(config.user, name="Ada"))
        return Equipment(model, Lazy(voices, Reporter(), ""), config)

    return make
