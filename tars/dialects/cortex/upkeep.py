"""Building layers and indexing on request. The worker does both unasked, so these mostly wait for it and count."""

from tars.dialects.base import Context
from tars.dialects.cortex import threads
from tars.dialects.cortex.shapes import Command, Indexed, Summarised
from tars.memory.records import Episode
from tars.memory.space import Space
from tars.text import plural


def build_layers(space: Space, thread: str = "") -> Summarised:
    with space.transaction():
        episodes = _worth_layers(space, thread)
        for episode in episodes:
            if not episode.layers_from:
                space.jobs.queue("summarise", episode.id)
    ids = [episode.id for episode in episodes]
    problem = threads.await_jobs(space, ids, threads.COMMIT_SECONDS)
    built = sum(bool(episode.layers_from) for episode in space.ledger.get_many(Episode, ids))
    message = f"Layers are up to date for {built:,} of {plural(len(ids), 'thread')}. {problem}".strip()
    return Summarised(message, len(ids), built, len(ids) - built)


def update_index(context: Context, thread: str = "") -> Indexed:
    """A file without a vector counts as an error, though it is found by keyword."""
    space, index = context.space, context.companion.index
    turns = [turn for episode in _episodes(space, thread) for turn in space.episodes.turns(episode.id) if turn.visible]
    memories = [] if thread else space.memories.recent()
    wanted = {turn.id for turn in turns if turn.searchable} | {memory.id for memory in memories}
    written = space.ledger.head()
    index.update(context.tools.patience)
    behind = space.ledger.changes(index.vectors.cursor().seq, limit=-1)
    failed = len(wanted.intersection(change.record for change in behind if change.seq <= written))
    total, done = len(turns) + len(memories), len(wanted) - failed
    aside = f" Until the embedder is ready, {failed:,} are found by keyword only." if failed else ""
    return Indexed(f"Indexed {done:,} of {plural(total, 'file')}.{aside}", total, done, total - len(wanted), failed)


def maintain(context: Context, command: Command) -> tuple[bool, str]:
    """Whether it fully succeeded, and what it did."""
    if command == "prune":
        context.companion.index.sweep()
        return True, "The index now holds nothing that is gone from the memory."
    if command == "reindex":
        indexed = update_index(context)
        return not indexed.error_files, indexed.message
    built = build_layers(context.space)
    return not built.failed, built.message


def preview(context: Context, command: Command) -> str:
    index = context.companion.index
    if command == "prune":
        return f"Would check the index's {plural(index.keywords.size(), 'row')} against the memory."
    if command == "reindex":
        return f"Would index {plural(index.vectors.behind(), 'change')}."
    lacking = [episode for episode in _worth_layers(context.space, "") if not episode.layers_from]
    return f"Would build layers for {plural(len(lacking), 'thread')}."


def _worth_layers(space: Space, thread: str) -> list[Episode]:
    return [episode for episode in _episodes(space, thread) if space.episodes.count_visible(episode.id)]


def _episodes(space: Space, thread: str) -> list[Episode]:
    return threads.require(space, thread).episodes if thread else space.episodes.recent()
