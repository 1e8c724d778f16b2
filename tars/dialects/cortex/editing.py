"""Writing and deleting files. Nothing is lost by either: a memory keeps its history, and the rest is forgotten."""

import re

from msgspec.structs import replace

from tars.dialects.base import Context
from tars.dialects.cortex import threads
from tars.dialects.cortex.files import ENDING, File, unframed
from tars.dialects.cortex.tree import Tree
from tars.dialects.cortex.uris import AGENT, HIDDEN, SESSION, TIMELINE, USER, Place, place_of
from tars.errors import InputError, NotFoundError
from tars.importers.stores.cortex_names import kind_of, uri
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_MEMORY, MAX_TURN, accept
from tars.memory.records import Episode, Memory, Turn
from tars.memory.space import Space

# Only where nothing but the blank line is lost, so that a document reads back as it was written.
_BETWEEN_PARAGRAPHS = re.compile(r"(?<=\S)\n\n(?=\S)")
MOST_PASSAGES = 500


def write(context: Context, address: str, content: str) -> str:
    """Returns its URI."""
    space, place = context.space, place_of(address)
    text = accept(content, "The file", MAX_TURN)
    metadata = {ENDING: content[len(content.rstrip()) :]}
    with space.transaction():
        before = _replaced(Tree(space), place)
        if before and isinstance(before.record, Memory):
            _rewrite(context, before.record, text, metadata)
        elif not before and place[0] in (USER, AGENT) and len(text) <= MAX_MEMORY:
            space.memories.remember(text, kind=kind_of(place), source=context.source, ref=uri(place), metadata=metadata)
        elif not before or before.text != text:
            if before:
                space.forgetting.forget(before.record)
            episode = space.episodes.start(
                "document", title=place[-1], source=context.source, ref=uri(place), metadata=metadata
            )
            user = context.tools.config.user.speaker
            passages = _BETWEEN_PARAGRAPHS.split(text, MOST_PASSAGES)
            space.episodes.append(episode.id, [NewTurn(passage, user) for passage in passages])
            space.episodes.close(episode.id)
    return uri(place)


def delete(space: Space, address: str) -> None:
    place = place_of(address)
    if len(place) < 2:
        raise InputError(f"{uri(place)} is too much to forget at once: name a directory or a file in it.")
    with space.transaction():
        records = _records_at(space, place)
        if not records:
            raise NotFoundError(f"There is nothing at {uri(place)}: list its directory to see what is there.")
        for record in records:
            space.forgetting.forget(record)


def _replaced(tree: Tree, place: Place) -> File | None:
    if len(place) < 2 or place[-1] in HIDDEN:
        raise InputError(f"{uri(place)} is kept by TARS itself: write to a file such as cortex://resources/notes.md.")
    if place[0] == SESSION and (len(place) == 2 or place[2] == TIMELINE):
        raise InputError("A thread's timeline cannot be written as files: add a message to the thread instead.")
    if file := tree.file(place):
        return file
    if tree.nodes(place) or any(tree.file(place[:depth]) for depth in range(2, len(place))):
        raise InputError(f"{uri(place)} is a directory, or inside a file: choose another path.")
    return None


def _rewrite(context: Context, memory: Memory, text: str, metadata: dict[str, str]) -> None:
    life, is_verbatim = context.space.life, ENDING in memory.metadata
    if memory.status in ("superseded", "archived"):
        life.reinstate(memory.id, source=context.source)
    revised = life.revise(memory.id, text=text if is_verbatim else unframed(text), source=context.source)
    if is_verbatim and revised.metadata != metadata:
        context.space.memories.put(replace(revised, metadata=metadata))


def _records_at(space: Space, place: Place) -> list[Turn | Memory | Episode]:
    tree = Tree(space)
    if file := tree.file(place):
        return [file.record]
    records = [file.record for file in tree.files(place)]
    if place[0] == SESSION and len(place) == 2 and (thread := threads.find(space, place[1])):
        # As episodes, so that one `restore` brings a thread back.
        return [*thread.episodes, *(record for record in records if not isinstance(record, Turn))]
    return records
