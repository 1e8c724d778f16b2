"""A BERT-style text encoder on CTranslate2."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

MAX_TOKENS = 256
TOKENS_PER_BATCH = 1024
STATES_KEPT = 128  # texts
MEANS_KEPT = 10_000


class Encoded(NamedTuple):
    states: Vectors  # a row for each token, the special ones included
    offsets: list[tuple[int, int]]  # each token's characters in the text


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


class Encoder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._model = ctranslate2.Encoder(str(folder), compute_type="int8")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._keeping = threading.Lock()
        self._latest: dict[str, Encoded] = {}
        self._means: dict[str, Vectors] = {}

    def encode(self, texts: Sequence[str] | Sequence[tuple[str, str]]) -> Iterator[tuple[int, Encoded]]:
        """Each text's number and token states, shortest first: texts of like length waste least on padding."""
        tokens = [self._tokenizer.encode(*((text,) if isinstance(text, str) else text)) for text in texts]
        order = sorted(range(len(tokens)), key=lambda number: len(tokens[number].ids))
        while order:
            size = 1
            while size < len(order) and (size + 1) * len(tokens[order[size]].ids) <= TOKENS_PER_BATCH:
                size += 1
            batch, order = order[:size], order[size:]
            output = self._model.forward_batch(
                [tokens[number].ids for number in batch], token_type_ids=[tokens[number].type_ids for number in batch]
            )
            for number, states in zip(batch, np.array(output.last_hidden_state), strict=True):
                yield number, Encoded(states[: len(tokens[number].ids)].copy(), tokens[number].offsets)

    def read(self, texts: Sequence[str]) -> list[Encoded]:
        """Each text's token states. Reading or embedding it again soon after costs nothing.

        So one pass over a turn serves the extractor, the judge of its notes and the index, which follow one another.
        """
        found = {text: encoded for text in texts if (encoded := self._latest.get(text))}
        new = [text for text in dict.fromkeys(texts) if text not in found]
        found |= {new[number]: encoded for number, encoded in self.encode(new)}
        with self._keeping:
            if len(self._means) > MEANS_KEPT:
                self._means.clear()
            self._means.update((text, found[text].states.mean(axis=0)) for text in new)
            self._latest = dict([*self._latest.items(), *((text, found[text]) for text in new)][-STATES_KEPT:])
        return [found[text] for text in texts]

    def embed(self, texts: Sequence[str]) -> Vectors:
        means = {text: mean for text in texts if (mean := self._means.pop(text, None)) is not None}
        new = [text for text in dict.fromkeys(texts) if text not in means]
        means |= {new[number]: encoded.states.mean(axis=0) for number, encoded in self.encode(new)}
        return unit(np.stack([means[text] for text in texts]))
