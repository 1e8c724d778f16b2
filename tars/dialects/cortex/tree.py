"""A persona's records, seen as Cortex's directories and files."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

import msgspec

from tars.dates import now
from tars.dialects.cortex import threads
from tars.dialects.cortex.files import File, document_file, document_place, id_in, memory_file, message_file
from tars.dialects.cortex.shapes import Entry, Layer, Listing, Text
from tars.dialects.cortex.threads import Thread
from tars.dialects.cortex.uris import (
    ABOUT_SESSION,
    ABSTRACT,
    DIMENSIONS,
    HIDDEN,
    OVERVIEW,
    SESSION,
    TIMELINE,
    Place,
    is_within,
    place_of,
)
from tars.errors import NotFoundError
from tars.importers.stores.cortex_names import uri
from tars.memory.records import ORDINARY_KINDS, Episode, Memory
from tars.memory.space import Space
from tars.text import clip, count_tokens

TOKENS: dict[Layer, int] = {"L0": 100, "L1": 2000}
MOST_QUOTED = 100


class Node(NamedTuple):
    place: Place
    modified: datetime
    file: File | None = None  # None for a directory
    children: int = 0


class Tree:
    """Made for one request, since it keeps what it has read."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._summaries: dict[tuple[Place, Layer], str] = {}
        self._newest_in: dict[Place, list[File]] = {}

    def file(self, place: Place) -> File | None:
        space = self._space
        for memory in filter(None, [space.memories.by_ref(uri(place)), space.memories.get(id_in(place))]):
            if memory.status != "forgotten" and memory.kind in ORDINARY_KINDS:
                # A repeat that was merged away still says what was written to it.
                shown = memory if memory.ref else space.memories.survivor(memory)
                return File(place, shown, shown.titled)
        files = [*self._documents(place), *(self._messages(place) if len(place) > 3 else ())]
        return next((file for file in files if file.place == place), None)

    def files(self, directory: Place) -> list[File]:
        """All below it, however deep."""
        return [*self._messages(directory), *self._memories(directory), *self._documents(directory)]

    def nodes(self, directory: Place, *, recursive: bool = False) -> list[Node]:
        """In the order of their names. A directory that is not there is empty."""
        nodes: dict[Place, Node] = {}
        children: dict[Place, set[str]] = defaultdict(set)
        for leaf in sorted(self._leaves(directory, recursive), key=lambda leaf: leaf.modified):
            for depth in range(len(directory) + 1, len(leaf.place) + 1):
                place = leaf.place[:depth]
                children[place[:-1]].add(place[-1])
                if recursive or depth == len(directory) + 1:
                    nodes[place] = leaf if place == leaf.place else Node(place, leaf.modified)
        return [nodes[place]._replace(children=len(children[place])) for place in sorted(nodes)]

    def listing(
        self, address: str, *, recursive: bool = False, abstracts: bool = False, counts: bool = False
    ) -> Listing:
        """With `counts`, a directory's size is how many entries it has."""
        entries = [
            Entry(
                uri(node.place),
                node.place[-1],
                is_directory=not node.file,
                size=len(node.file.content.encode()) if node.file else node.children * counts,
                modified=node.modified.astimezone(UTC),
                abstract_text=self._abstract(node) if abstracts else msgspec.UNSET,
            )
            for node in self.nodes(place_of(address), recursive=recursive)
        ]
        return Listing(address, len(entries), entries)

    def read(self, address: str, layer: Layer) -> Text:
        content = self._read(place_of(address), layer)
        return Text(address, content, layer, count_tokens(content))

    def summary(self, directory: Place, layer: Layer) -> str:
        """An episode's own layer. Until that is built, and for other directories, the newest lines that are in it."""
        key = (directory[:2] if directory[:1] == (SESSION,) else directory, layer)
        if key not in self._summaries:
            self._summaries[key] = _digest(self._lines(*key), layer)
        return self._summaries[key]

    def summary_of(self, file: File, layer: Layer) -> str:
        """Cortex gives a file its directory's layers. A document has its own."""
        if isinstance(file.record, Episode):
            return _layer_of(file.record, layer) or clip(file.text, TOKENS[layer])
        if isinstance(file.record, Memory):  # it leads, or in a full directory it would not be mentioned
            others = (each.gist for each in self._newest(file.place[:-1]) if each.record.id != file.record.id)
            return _digest([file.gist, *others], layer)
        return self.summary(file.place[:-1], layer)

    def _read(self, place: Place, layer: Layer) -> str:
        if file := self.file(place):
            return file.content if layer == "L2" else self.summary_of(file, layer)
        name = place[-1] if place else ""
        directory = place[:-1] if name in HIDDEN else place
        if name == ABOUT_SESSION and len(directory) == 2 and (found := self._threads(directory)):
            return msgspec.json.encode(threads.describe(self._space, found[0])).decode()
        if name == ABOUT_SESSION or (len(directory) > 1 and not self._leaves(directory, recursive=False)):
            raise NotFoundError(f"There is nothing at {uri(place)}: list its directory to see what is there.")
        is_short = name == ABSTRACT or (layer == "L0" and name != OVERVIEW)
        return self.summary(directory, "L0" if is_short else "L1")

    def _abstract(self, node: Node) -> str:
        return clip(node.file.gist, TOKENS["L0"]) if node.file else self.summary(node.place, "L0")

    def _lines(self, directory: Place, layer: Layer) -> list[str]:
        if directory == (SESSION,):
            latest = self._threads(directory)[::-1][:MOST_QUOTED]
            return [f"{each.name}: {self.summary((SESSION, each.name), 'L0')}" for each in latest]
        if not directory:
            return [line for name in DIMENSIONS if (line := self.summary((name,), "L0"))]
        built = [_layer_of(episode, layer) for thread in self._threads(directory) for episode in thread.episodes]
        return built[::-1] if built and all(built) else [file.gist for file in self._newest(directory)]

    def _newest(self, directory: Place) -> list[File]:
        if directory not in self._newest_in:
            files = (file for file in self.files(directory) if file.record.status != "archived")
            newest = heapq.nlargest(MOST_QUOTED, files, key=lambda file: file.record.time)
            self._newest_in[directory] = [file for file in newest if file.gist]
        return self._newest_in[directory]

    def _leaves(self, directory: Place, recursive: bool) -> list[Node]:
        """Files, and the directories that are there even when empty. Listing the threads reads none of them."""
        files = [*self._memories(directory), *self._documents(directory)]
        files += self._messages(directory) if recursive or len(directory) > 1 else []
        leaves = [Node(file.place, file.record.time, file) for file in files]
        for thread in self._threads(directory):
            leaves.append(Node((SESSION, thread.name, TIMELINE), threads.describe(self._space, thread).updated_at))
        leaves += [Node((name,), now()) for name in set(DIMENSIONS).difference(leaf.place[0] for leaf in leaves)]
        return [leaf for leaf in leaves if is_within(leaf.place, directory)]

    def _threads(self, directory: Place) -> list[Thread]:
        if directory[:1] not in ((), (SESSION,)):
            return []
        if len(directory) < 2:
            return threads.all_threads(self._space)
        return list(filter(None, [threads.find(self._space, directory[1])]))

    def _messages(self, directory: Place) -> Iterator[File]:
        for episode in (episode for thread in self._threads(directory) for episode in thread.episodes):
            for turn in self._space.episodes.turns(episode.id):
                if (
                    turn.searchable
                    and turn.visible
                    and is_within((file := message_file(turn, episode)).place, directory)
                ):
                    yield file

    def _memories(self, directory: Place) -> list[File]:
        if directory[:1] == (SESSION,):
            return []
        return [file for file in self._all_memories if is_within(file.place, directory)]

    def _documents(self, directory: Place) -> Iterator[File]:
        for episode in self._all_documents:
            if is_within(document_place(episode), directory):
                yield document_file(episode, self._space.episodes.turns(episode.id))

    @cached_property
    def _all_documents(self) -> list[Episode]:
        return self._space.episodes.recent(kind="document")

    @cached_property
    def _all_memories(self) -> list[File]:
        episodes = {episode.id: episode for episode in self._space.episodes.recent()}
        memories = self._space.memories.recent(kinds=ORDINARY_KINDS, statuses=("active", "done", "archived"))
        return [
            memory_file(each, episodes.get(each.episode or "")) for each in memories if each.ref or not each.merged_into
        ]


def _layer_of(episode: Episode, layer: Layer) -> str:
    return episode.abstract if layer == "L0" else episode.overview


def _digest(lines: list[str], layer: Layer) -> str:
    return clip((" " if layer == "L0" else "\n").join(lines), TOKENS[layer])
