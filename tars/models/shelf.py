"""The text models that all of a process's personas share. None is loaded until it is asked for."""

from tars.config import Config
from tars.models.catalog import DEFAULT_EMBEDDER, RERANKER, encoder_model
from tars.models.embedder import Embedder, is_remote, remote_embedder
from tars.models.encoder import Encoder
from tars.models.lazy import Lazy
from tars.models.llm import Llm
from tars.models.reranker import Reranker
from tars.models.store import ModelStore
from tars.report import Reporter


class Shelf:
    def __init__(self, config: Config, store: ModelStore, reporter: Reporter) -> None:
        self._embedding = config.embedding
        self._store = store
        self._llm_config, self.llm = config.llm, Llm(config.llm)
        self.embedder_name = config.embedding.model
        self.embedder = Lazy(self._load_embedder, reporter, "Until then, text is stored and found by keyword.")
        # The local extractor was trained on this encoder, whichever one the user searches with.
        shared = self.embedder_name == DEFAULT_EMBEDDER
        without = "" if shared else "Until then, notes are taken from the wording alone."
        self.encoder = Lazy(lambda: self._load_encoder(DEFAULT_EMBEDDER), reporter, without)
        self.reranker = Lazy(lambda: Reranker(store.fetch(RERANKER)), reporter, "Until then, --deep ranks as usual.")

    def configure(self, config: Config) -> None:
        if config.llm != self._llm_config:
            self._llm_config, self.llm = config.llm, Llm(config.llm)

    def _load_embedder(self) -> Embedder:
        if is_remote(self._embedding):
            return remote_embedder(self._embedding)
        name = self.embedder_name
        return Embedder(name, (self.encoder.require() if name == DEFAULT_EMBEDDER else self._load_encoder(name)).embed)

    def _load_encoder(self, name: str) -> Encoder:
        return Encoder(self._store.fetch(encoder_model(name, "search")))
