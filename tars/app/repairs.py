"""`doctor --fix`: mending what can be mended, and saying what was done. Nothing that was stored is deleted."""

import shutil
import stat
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial

from tars.app import backups
from tars.app.companion import Companion
from tars.app.health import Finding, has_memory, ledger_damage, model_damage
from tars.app.listening import finish_leftovers
from tars.app.tars import Tars
from tars.capture.spool import spools
from tars.dates import now
from tars.errors import TarsError
from tars.memory.backups import BACKUPS_FOLDER, Backup, copying
from tars.memory.space import Space
from tars.models.catalog import models_in_use
from tars.models.store import Model
from tars.personas import persona_names
from tars.recall.storage import INDEX_FOLDER
from tars.text import plural

Consent = Callable[[str, Backup], bool]  # whether this persona may go back to this backup

# A meeting that another process is just starting has no spool yet either.
TIME_TO_START = timedelta(minutes=1)


def repair(tars: Tars, consents: Consent) -> list[Finding]:
    steps = [(f"model for {each.purpose}", partial(_model, tars, each)) for each in models_in_use(tars.config)]
    steps += [(f"persona {name}", partial(_persona, tars, name, consents)) for name in persona_names(tars.home)]
    findings = []
    for label, step in steps:
        try:
            for done in step():
                findings.append(Finding(label, "fixed", done))
        except (TarsError, OSError) as error:
            findings.append(Finding(label, "problem", f"Not repaired. {error}"))
    return findings


def _model(tars: Tars, model: Model) -> Iterator[str]:
    if model_damage(tars, model):
        tars.store.fetch(model, again=True)
        yield f"Fetched {model.name} again."


def _persona(tars: Tars, name: str, consents: Consent) -> Iterator[str]:
    yield from _permissions(tars, name)
    if not (has_memory(tars, name) and tars.can_open(name)):
        return
    if ledger_damage(tars, name):
        if not consents(name, backup := backups.choose(tars, name)):
            return
        yield str(backups.restore(tars, name, backup))
    companion = tars.open(name)
    yield from _leftovers(tars, companion)
    yield from _backups(tars, companion.space)
    yield from _index_and_jobs(companion)


def _permissions(tars: Tars, name: str) -> Iterator[str]:
    """All is open to its owner. Others are shut out, but for locks and the index, which libraries create."""
    folder, mended = tars.home.space(name), 0
    waiting = [folder] if folder.is_dir() else []
    while waiting:
        path = waiting.pop()
        mode = stat.S_IMODE(path.stat().st_mode)
        own = 0o700 if path.is_dir() else 0o600
        is_libraries = path.suffix == ".lock" or path.is_relative_to(folder / INDEX_FOLDER)
        if (wanted := mode | own if is_libraries else own) != mode:
            path.chmod(wanted)
            mended += path.stat().st_mode & 0o777 != mode  # some file systems have no modes
        if path.is_dir():
            waiting += [each for each in path.iterdir() if not each.is_symlink()]
    if mended:
        yield f"Set the permissions of {plural(mended, 'file')}."


def _leftovers(tars: Tars, companion: Companion) -> Iterator[str]:
    space = companion.space
    with copying(space.folder):
        for path in (space.folder / BACKUPS_FOLDER).glob("*.part"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
            yield f"Removed {path}, a copy that a crash cut short."
    for episode in finish_leftovers(tars, companion):
        yield f"Transcribed the rest of {episode.title}."
    recorded = {spool.episode_id for spool in spools(space)}
    for episode in space.episodes.recent(kind="meeting"):
        is_left = episode.source == "listen" and not episode.closed and episode.id not in recorded
        if is_left and abs(now() - episode.time) > TIME_TO_START:
            yield f"Ended {space.episodes.close(episode.id).title}, whose sound is gone."


def _backups(tars: Tars, space: Space) -> Iterator[str]:
    with copying(space.folder):
        damaged = backups.damaged_backups(tars, space.name)
        for path in damaged:
            yield f"Set a damaged backup aside as {path.rename(path.with_suffix('.damaged'))}."
        if damaged:
            yield f"Made the backup {space.backups.make('manual').path}."


def _index_and_jobs(companion: Companion) -> Iterator[str]:
    index, jobs = companion.index, companion.space.jobs
    for table in (damaged := index.damaged()):
        table.drop()
    was_behind, waiting = not companion.space.key and index.keywords.behind(), len(jobs.waiting())
    jobs.retry_now()
    companion.settle()
    if was_behind and not index.keywords.behind():
        yield "Rebuilt the index." if damaged else "Brought the index up to date."
    elif damaged and not any(table.behind() for table in damaged):
        yield "Rebuilt the damaged part of the index."
    if (done := waiting - len(jobs.waiting())) > 0:
        yield f"Ran {plural(done, 'waiting job')}."
