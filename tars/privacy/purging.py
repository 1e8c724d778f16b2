"""Sweeping a persona's folder of what its ledger has purged. Every step can be repeated, so a crash loses none."""

from collections.abc import Callable, Sequence

from tars.audio.clips import erase_purged_audio
from tars.memory.backups import copying
from tars.memory.space import Space
from tars.recall.index import Index


def sweep(space: Space, index: Index, sweep_spool: Callable[[Space, str], None]) -> None:
    """`sweep_spool` is given the id of each recording that lost words."""
    with copying(space.folder):
        if not (unswept := space.purging.unswept()):
            return
        space.ledger.rows("VACUUM")  # `secure_delete` may miss a copy left by moving a row between pages
        space.backups.replace_all()
        index.sweep()
        for origin in _recordings(space, list(unswept.values())):
            sweep_spool(space, origin)  # first, since the kept sound is made from it
            erase_purged_audio(space, origin)
        space.purging.mark_swept(max(unswept))


def _recordings(space: Space, ids: Sequence[str]) -> set[str]:
    return {turn.origin for turn in space.episodes.turns_by_id(ids)} | set(filter(space.episodes.get, ids))
