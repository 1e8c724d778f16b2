"""Finishing the meetings whose sound a crash, or the want of a model, left in the spool."""

from tars.capture.scribe import Equipment, Scribe
from tars.capture.spool import Spool, spools
from tars.errors import TarsError
from tars.memory.records import Episode
from tars.memory.space import Space
from tars.report import Reporter


def finish_spools(space: Space, equipment: Equipment, reporter: Reporter) -> list[Episode]:
    """The episodes that were finished. With nothing left over, no model is loaded."""
    finished = []
    for spool in spools(space):
        try:
            if spool.claim() and (episode := _finish(space, spool, equipment, reporter)):
                finished.append(episode)
        except TarsError as error:
            reporter.warn(f"{error} The sound of an earlier meeting is kept until then.")
        finally:
            spool.release()
    return finished


def _finish(space: Space, spool: Spool, equipment: Equipment, reporter: Reporter) -> Episode | None:
    episode = space.episodes.get(spool.episode_id)
    if not episode:
        spool.remove()
        return None
    if episode.status == "forgotten":  # it may yet be restored
        return None
    scribe = Scribe(space, spool, equipment, lambda event: None)
    task, total = f"Finishing {episode.title}", int(spool.seconds()) + 1
    try:
        while scribe.step(is_whole=True):
            reporter.progress(task, int(min(map(scribe.seconds_read, spool.speakers))), total)
        return scribe.finish()
    finally:
        reporter.progress(task, total, total)
