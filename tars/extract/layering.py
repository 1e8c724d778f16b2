"""Keeping an episode's layers up to date. The slow part runs first, and returns the step that stores its result."""

from collections.abc import Callable
from contextlib import suppress

from tars.errors import InputError
from tars.extract.layers.contents import (
    Basis,
    Contents,
    Layers,
    as_overview,
    contents_of,
    note_sections,
    notes_of,
    sections_in,
)
from tars.extract.layers.summary import summarised
from tars.extract.llm.narration import narrated
from tars.extract.llm.template import PLAIN, template_of
from tars.memory.records import Episode, Turn
from tars.memory.space import Space
from tars.models.llm import Llm

# An episode that is still going on is read again only once it has grown by this share, so that all the readings
# together cost a fixed multiple of one. In between, only its lists of notes are renewed.
GROWTH = 0.1
# So that a change of template does not pay for every meeting there ever was.
REWRITTEN_MEETINGS = 5

Store = Callable[[], None]


def summarise(space: Space, episode: Episode) -> Store:
    basis, length = Basis.of(episode), space.episodes.length(episode.id)
    if not episode.closed and not basis.template and basis.length <= length < int(basis.length * (1 + GROWTH)):
        return lambda: _renew_lists(space, episode.id)
    contents = contents_of(space, episode)
    if contents.digest == basis.digest:
        return lambda: None
    return _store(space, contents, summarised(contents), Basis(contents.digest, length))


def narrate(space: Space, llm: Llm, episode: Episode) -> Store:
    contents = contents_of(space, episode)
    if not contents.turns:
        return lambda: None
    template = template_of(space) if episode.kind == "meeting" else PLAIN
    layers = narrated(space, llm, contents, template)
    if not layers.title:
        local = summarised(contents)
        layers = layers._replace(title=local.title, topics=layers.topics or local.topics)
    return _store(space, contents, layers, Basis(contents.digest, space.episodes.length(episode.id), template.digest))


def follow_template(space: Space) -> None:
    """Has the latest meetings written up again, if they followed another template than today's."""
    with suppress(InputError):  # one that cannot be read is reported by the next write-up
        for episode in space.episodes.recent(kind="meeting", limit=REWRITTEN_MEETINGS):
            followed = Basis.of(episode).template
            if followed and followed != template_of(space).digest and not space.jobs.is_waiting("narrate", episode.id):
                with space.transaction():
                    space.jobs.queue("narrate", episode.id)


def _store(space: Space, contents: Contents, layers: Layers, basis: Basis) -> Store:
    def store() -> None:
        # If anything was forgotten meanwhile, these may hold it. That has queued them to be built again.
        if contents_of(space, contents.episode).digest == basis.digest:
            space.episodes.set_layers(contents.episode.id, layers.abstract, as_overview(layers.sections), str(basis))
            space.episodes.set_heading(contents.episode.id, layers.title, layers.topics)

    return store


def _renew_lists(space: Space, episode_id: str) -> None:
    episode = space.episodes.require(episode_id)
    if episode.layers_from:
        memos = [
            turn
            for turn in space.ledger.select(Turn, "WHERE episode = ? AND is_memo ORDER BY position", episode.id)
            if turn.current
        ]
        lists = note_sections(Contents(episode, memos, notes_of(space, episode)))
        sections = {"Summary": sections_in(episode.overview).get("Summary", []), **lists}
        space.episodes.set_layers(episode.id, episode.abstract, as_overview(sections), episode.layers_from)
