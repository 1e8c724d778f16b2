"""A BERT-style text encoder on CTranslate2."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tars.models.hardware import usable_cores

Vectors = NDArray[np.float32]

MAX_TOKENS = 256
TOKENS_PER_BATCH = 256  # larger ones are no quicker, and a query may have to wait for one
MOST_LANES = 4
STATES_KEPT = 192  # texts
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

        # A batch for each core. Threads that share a batch gain little, and on a busy machine spin while they wait.
        self._lanes = min(usable_cores(), MOST_LANES)
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1, inter_threads=self._lanes)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._keeping = threading.Lock()
        self._latest: dict[str, Encoded] = {}
        self._means: dict[str, Vectors] = {}

    def encode(self, texts: Sequence[str] | Sequence[tuple[str, str]]) -> Iterator[tuple[int, Encoded]]:
        """Each text's number and token states, in no set order."""
        tokens = [self._tokenizer.encode(*((text,) if isinstance(text, str) else text)) for text in texts]
        batches = list(_batches([len(each.ids) for each in tokens]))
        # A pool for each call, so that a query does not queue behind an import.
        with ThreadPoolExecutor(self._lanes, "encoder") as pool:
            outputs = pool.map(self._forward, ([tokens[number] for number in batch] for batch in batches))
            for batch, output in zip(batches, outputs, strict=True):
                yield from zip(batch, output, strict=True)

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

    def _forward(self, tokens: Sequence[Any]) -> list[Encoded]:
        ids, types = [each.ids for each in tokens], [each.type_ids for each in tokens]
        padded = np.array(self._model.forward_batch(ids, token_type_ids=types).last_hidden_state)
        return [Encoded(rows[: len(each)].copy(), each.offsets) for rows, each in zip(padded, tokens, strict=True)]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """The numbers of texts of like length, which waste least on padding."""
    batch: list[int] = []
    for number in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[number] > TOKENS_PER_BATCH:
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch
