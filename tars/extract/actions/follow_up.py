"""What new turns do to the actions that are already noted."""

from collections.abc import Sequence

from tars.config import UserConfig
from tars.extract.actions.amendments import amend_actions
from tars.extract.actions.closings import REACH, propose_closings
from tars.memory.records import Turn
from tars.memory.space import Space


def follow_up(space: Space, new: Sequence[Turn], user: UserConfig) -> None:
    """Call inside the transaction that files these turns' own notes, after they are filed. It uses no model."""
    if not new:
        return
    episode, first = space.episodes.require(new[0].episode), new[0].position
    if episode.kind == "meeting" and episode.closed:
        # A finished meeting's notes may all be filed with its last turns, so it is gone through then.
        if new[-1].position + 1 < space.episodes.length(episode.id):
            return
        first = 0
    start = max(first - REACH, 0)
    # Read again, since some of them may have been forgotten meanwhile.
    turns = space.episodes.turns(episode.id, start, new[-1].position + 1 - start)
    first_new = sum(turn.position < first for turn in turns)
    if episode.kind == "meeting":
        amend_actions(space, turns, first_new)
    propose_closings(space, turns, first_new, user)
