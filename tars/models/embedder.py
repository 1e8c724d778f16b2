"""Text to vectors, with a local encoder or through litellm."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from tars.config import EmbeddingConfig
from tars.models.encoder import Vectors, unit
from tars.models.provider import Endpoint, import_litellm
from tars.text import clip

# A hub name and a litellm name both look like "a/b". These are litellm's, known without the seconds its import takes.
_PROVIDERS = (
    "azure azure_ai bedrock cohere databricks deepinfra fireworks_ai gemini hosted_vllm huggingface infinity jina_ai "
    "litellm_proxy llamafile lm_studio mistral nebius nvidia_nim ollama openai openai_like openrouter together_ai "
    "vertex_ai voyage watsonx xinference"
).split()
_UNRELATED = ("When is the invoice due?", "Otters hold hands in their sleep.", "The kettle needs descaling again.")
_ASSORTED_WORDS = (
    "table run happy river money child green slowly music doctor idea bread window travel broken morning "
    "teach engine rule friend carry sharp paper game"
).split()
TEXTS_PER_REQUEST = 64
TOKENS_PER_TEXT = 500


class Embedder:
    def __init__(self, name: str, embed: Callable[[Sequence[str]], Vectors]) -> None:
        self._embed = embed
        # The E5 family was trained with these words in front.
        self._query_prefix, self._text_prefix = ("query: ", "passage: ") if "e5-" in name.lower() else ("", "")

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._embed([self._text_prefix + clip(text, TOKENS_PER_TEXT) for text in texts])

    def embed_query(self, query: str) -> Vectors:
        vector: Vectors = self._embed([self._query_prefix + clip(query, TOKENS_PER_TEXT)])[0]
        return vector

    def embed_words(self, words: Sequence[str]) -> Vectors:
        """Less what all lone words have in common, so that only their meaning is compared."""
        return unit(self.embed(words) - self._average_word)

    def likeness(self, cosine: float) -> float:
        """A cosine on a scale that every model shares: about 0 for unrelated texts, 1 for the same text."""
        return (cosine - self._floor) / max(1 - self._floor, 1e-3)

    @cached_property
    def _average_word(self) -> Vectors:
        average: Vectors = self.embed(_ASSORTED_WORDS).mean(axis=0)
        return average

    @cached_property
    def _floor(self) -> float:
        vectors = self.embed(_UNRELATED)
        return max(float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean()), 0.0)


def is_remote(config: EmbeddingConfig) -> bool:
    if config.model.startswith((".", "/", "~")) or Path(config.model).is_dir():
        return False
    return bool(config.api_base) or config.model.count("/") != 1 or config.model.partition("/")[0] in _PROVIDERS


def remote_embedder(config: EmbeddingConfig) -> Embedder:
    endpoint = Endpoint("embedding", config.model, config.api_base, config.api_key)
    litellm = import_litellm()

    def embed(texts: Sequence[str]) -> Vectors:
        vectors = []
        with endpoint.calling() as arguments:
            for at in range(0, len(texts), TEXTS_PER_REQUEST):
                response = litellm.embedding(input=list(texts[at : at + TEXTS_PER_REQUEST]), timeout=30, **arguments)
                vectors += [item["embedding"] for item in sorted(response.data, key=lambda item: item["index"])]
            if len(vectors) != len(texts):
                raise ValueError(f"{len(vectors)} vectors came for {len(texts)} texts")
            return unit(np.array(vectors, dtype=np.float32).reshape(len(texts), -1))

    return Embedder(config.model, embed)
