"""What new turns do to the actions that are already noted."""

from collections.abc import Sequence

from tars.config import UserConfig
from tars.extract.closing import REACH, propose_closings
from tars.memory.records import Turn
from tars.memory.space import Space


def follow_up(space: Space, new: Sequence[Turn], user: UserConfig) -> None:
    """Call inside the transaction that files these turns' own notes, after they are filed. It uses no model."""
    if not new:
        return
    start = max(new[0].position - REACH, 0)
    # Read again, since some of them may have been forgotten meanwhile.
    turns = space.episodes.turns(new[0].episode, start, new[-1].position + 1 - start)
    first_new = sum(turn.position < new[0].position for turn in turns)
    propose_closings(space, turns, first_new, user)
