"""The encoder whose vectors the heads read."""

from tars.models.catalog import EMBEDDER
from tars.models.encoder import Encoder
from tars.models.store import ModelStore
from tars.report import Reporter


def load_encoder() -> Encoder:
    return Encoder(ModelStore(Reporter()).fetch(EMBEDDER))
