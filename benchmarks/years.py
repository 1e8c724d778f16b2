"""Homes as large as years of use would make them, grown from a few real chats.

The seed is LoCoMo's first three chats, imported as any file is. A larger home tells them again and again, further back
in time and partly with other people, each turn with a sentence from another and now and then a new name. Their notes
and relations are copied with them. The vectors of these retellings are synthetic: blends of the seed's, with noise.
"""

import random
import shutil
from collections.abc import Sequence
from datetime import timedelta
from itertools import count
from pathlib import Path

import lancedb
import numpy as np
from msgspec.structs import replace

from tars.app.importing import import_paths
from tars.app.tars import Tars
from tars.home import Home
from tars.memory.graph import Relation
from tars.memory.records import Episode, Memory, Turn, derived_id
from tars.memory.space import Space
from tars.models.embedder import Embedder
from tars.models.encoder import Vectors, unit
from tars.models.lazy import Lazy
from tars.recall.entries import all_entries
from tars.recall.storage import INDEX_FOLDER
from tars.text import sentences

PERSONA = "tars"
SEED_CHATS = ("conv-26", "conv-30", "conv-41")
DAYS_BETWEEN_TELLINGS = 30
TURNS_PER_NEW_NAME = 8
NOISE = 0.5  # the length of the random part of a vector, beside 1 for the seed's
CHANGES_PER_BATCH = 20_000


def home_of(turns: int, data: Path, homes: Path) -> Path:
    """A home in `homes` with about that many turns. It is built only if it is not there."""
    seed, home, draft = homes / "seed", homes / str(turns), homes / "draft"
    if not seed.exists():
        shutil.rmtree(draft, ignore_errors=True)
        with Tars(Home(draft)) as tars:
            import_paths(tars, PERSONA, [data / "locomo" / f"{chat}.turns.jsonl" for chat in SEED_CHATS])
        draft.rename(seed)
    if not home.exists():
        shutil.rmtree(draft, ignore_errors=True)
        with Tars(Home(shutil.copytree(seed, draft))) as tars:
            _grow(tars, turns)
        draft.rename(home)
    return home


def _grow(tars: Tars, turns: int) -> None:
    embedder = Embedder(tars.shelf.embedder_name, lambda texts: teller.blend(texts))
    tars.shelf.embedder = Lazy(lambda: embedder, tars.reporter, "")
    companion = tars.open(PERSONA)
    space, index = companion.space, companion.index
    rows = lancedb.connect(space.folder / INDEX_FOLDER).open_table(index.vectors.name).to_arrow()
    vectors = dict(zip(rows["id"].to_pylist(), rows["vector"].to_numpy(), strict=True))
    teller = _Teller(space, {entry.text: vectors[entry.id] for entry in all_entries(space)})
    teller.tell_until(turns)
    for table in (index.keywords, index.vectors, index.vocabulary):
        table.CHANGES_PER_BATCH = CHANGES_PER_BATCH
    index.update()


class _Teller:
    def __init__(self, space: Space, vectors: dict[str, Vectors]) -> None:
        self._space = space
        self._vectors = vectors
        self._width = len(next(iter(vectors.values())))
        self._blends: dict[str, tuple[str, str]] = {}  # the two turns that each new one is made of
        self._dice, self._noise = random.Random(0), np.random.default_rng(0)
        self._episodes = [
            (episode, space.episodes.turns(episode.id), space.ledger.select(Memory, "WHERE episode = ?", episode.id))
            for episode in space.episodes.recent()
        ]
        self._turns = space.ledger.select(Turn)
        self._sentences = [(turn.text, turn.text[a:b]) for turn in self._turns for a, b in sentences(turn.text)]
        self._relations: dict[str | None, list[Relation]] = {}
        for relation in space.ledger.select(Relation):
            self._relations.setdefault(relation.memory, []).append(relation)

    def tell_until(self, wanted: int) -> None:
        told, speakers = len(self._turns), self._space.episodes.speakers()
        for telling in count(1):
            cast = {speaker: self._dice.choice([speaker, self._new_name()]) for speaker in speakers}
            with self._space.transaction():
                for episode, turns, memories in self._episodes:
                    if told >= wanted:
                        return
                    self._retell(telling, cast, episode, turns, memories)
                    told += len(turns)

    def blend(self, texts: Sequence[str]) -> Vectors:
        vectors = NOISE * unit(self._noise.standard_normal((len(texts), self._width), np.float32))
        for vector, text in zip(vectors, texts, strict=True):
            for share, part in zip((1, 0.6), self._blends.get(text, (text,)), strict=False):
                vector += share * self._vectors.get(part, 0)
        return unit(vectors)

    def _retell(
        self, telling: int, cast: dict[str, str], episode: Episode, turns: list[Turn], memories: list[Memory]
    ) -> None:
        space, ago = self._space, timedelta(telling * DAYS_BETWEEN_TELLINGS)

        def again(id: str | None) -> str | None:
            return id and derived_id(id, telling)

        space.ledger.put(replace(episode, id=again(episode.id), time=episode.time - ago))
        for turn in turns:
            other, sentence = self._dice.choice(self._sentences)
            aside = "" if self._dice.randrange(TURNS_PER_NEW_NAME) else f" Ask {self._new_name()}."
            self._blends[text := f"{turn.text} {sentence}{aside}"] = turn.text, other
            place = {"id": again(turn.id), "episode": again(turn.episode), "time": turn.time - ago}
            space.ledger.put(replace(turn, text=text, speaker=cast[turn.speaker], veils=(), **place))
        for old in memories:
            memory = replace(
                old,
                id=again(old.id),
                episode=again(old.episode),
                time=old.time - ago,
                date=old.date - ago,
                speaker=cast.get(old.speaker, ""),
                evidence=tuple(replace(span, turn=again(span.turn)) for span in old.evidence),
                superseded_by=again(old.superseded_by),
                merged_into=None,
            )
            space.links.add(memory.id, memory.evidence_turns)
            space.ledger.put(memory)
            for each in self._relations.get(old.id, []):
                space.graph.relate(cast.get(each.subject, each.subject), each.predicate, each.object, memory=memory.id)

    def _new_name(self) -> str:
        return "".join(self._dice.choice("bdfgklmnprstvz") + self._dice.choice("aeiou") for _ in range(3)).capitalize()
