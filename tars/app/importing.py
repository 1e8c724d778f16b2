"""Importing files into a persona. A file that cannot be read is skipped by name and reason, and the rest go on."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import UNSET, Struct, UnsetType

from tars.app.locking import is_locked
from tars.app.tars import Tars
from tars.app.tenants import create_for, persona_for
from tars.errors import AudioError, ConfigError, InputError, ModelError
from tars.importers.drafts import store_draft
from tars.importers.formats import read_file
from tars.importers.purged import purged_from
from tars.importers.recording import import_recording
from tars.importers.stores.finding import Stores
from tars.importers.stores.found import Store
from tars.importers.stores.writing import Account, Writer
from tars.importers.vault.reading import is_page, read_pages
from tars.importers.vault.storing import store_pages
from tars.memory.records import Memory, Turn
from tars.memory.space import Space
from tars.personas import DEFAULT_PERSONA, persona_names
from tars.recall.hits import SHORT_ID
from tars.speech.vocabulary import vocabulary_of
from tars.text import clip

WATCH_SECONDS = 1.0


class Skipped(Struct):
    path: str
    reason: str


class Purged(Skipped):
    """A file that was read, apart from what has been purged of it, or changed here since."""


class FromPages(Struct):
    """What the pages of a Markdown export held that was new."""

    added: int  # records of every kind
    revised: int


class Imported(Struct):
    episodes: list[str] = []  # those that gained turns
    turns: int = 0
    memories: int = 0
    skipped: list[Skipped] = []
    stores: list[Account] = []
    pages: FromPages | UnsetType = UNSET


class Version(Struct, frozen=True):
    path: Path
    size: int
    modified: int


def import_paths(tars: Tars, persona: str, paths: Sequence[Path], *, dry_run: bool = False) -> Imported:
    """Returns once extraction and indexing are done. With no persona, each of a store's tenants gets its own."""
    companion = tars.open(persona or DEFAULT_PERSONA)
    space, summary = companion.space, Imported()
    stores = Stores(paths)
    for store in stores.found:
        try:
            name = persona_for(tars.home, store, stores.found, persona)
            summary.memories += _import_store(tars, name, store, summary, dry_run)
        except (InputError, ConfigError) as error:
            summary.skipped.append(Skipped(str(store.path), str(error)))
    before = space.memories.count(statuses=None)
    files = [path for path in files_in(paths) if not stores.claim(path)]
    if pages := set(filter(is_page, files)):
        _import_pages(space, pages, summary, dry_run)
    for path in (each for each in files if each not in pages):
        try:
            added = _import_file(tars, space, path, dry_run)
        except (InputError, AudioError, ModelError) as error:
            summary.skipped.append(Skipped(str(path), str(error)))
        except OSError as error:
            summary.skipped.append(Skipped(str(path), f"Cannot read it: {error.strerror}."))
        else:
            summary.episodes += [id for id, turns in added if turns and id not in summary.episodes]
            summary.turns += sum(turns for _, turns in added)
            if purged := [id for episode, _ in added for id in purged_from(space, episode)]:
                named = clip(", ".join(id[:SHORT_ID] for id in purged), 25)
                summary.skipped.append(Purged(str(path), f"What was purged of it is left out: {named}."))
    if not dry_run:
        companion.settle()
    summary.memories += space.memories.count(statuses=None) - before
    return summary


def has_failed(summary: Imported, paths: Sequence[Path]) -> bool:
    """An import fails only if something was skipped, and no file or store could be read."""
    failures = sum(not isinstance(each, Purged) for each in summary.skipped)
    if not failures or any(each.added or each.updated or each.already_there for each in summary.stores):
        return False
    stores = Stores(paths)
    return failures >= sum(not stores.claim(path) for path in files_in(paths))


def watch_paths(tars: Tars, persona: str, paths: Sequence[Path], *, dry_run: bool = False) -> Iterator[Imported]:
    """Imports what is there, and then each file that is added or changed, once it has stopped changing."""
    tars.open(persona or DEFAULT_PERSONA)
    if absent := [path for path in paths if not path.exists()]:
        raise InputError(f"There is no {absent[0]} to watch: check the path.")
    imported: set[Version] = set()
    # Looking again, unlike a notification, also works on a network drive and shows when a copy has ended.
    before = _versions(paths)
    while True:
        time.sleep(WATCH_SECONDS)
        present = _versions(paths)
        if ready := (present & before) - imported:
            stores, changed = Stores(paths), sorted(version.path for version in ready)
            files = [path for path in changed if not stores.claim(path)]
            # A file of a store means nothing by itself.
            whole = [store.path for store in stores.found] if files != changed else []
            yield import_paths(tars, persona, [*whole, *files], dry_run=dry_run)
        imported, before = (imported | ready) & present, present


def _versions(paths: Sequence[Path]) -> set[Version]:
    versions = set()
    for path in files_in(paths):
        with suppress(OSError):  # it has just been moved away
            status = path.stat()
            versions.add(Version(path, status.st_size, status.st_mtime_ns))
    return versions


def _import_pages(space: Space, paths: set[Path], summary: Imported, dry_run: bool) -> None:
    pages, problems = read_pages(paths)
    stored = store_pages(space, pages, dry_run=dry_run)
    turns = [each for each in stored.added if isinstance(each, Turn)]
    summary.pages = FromPages(len(stored.added), stored.revised)
    summary.episodes += dict.fromkeys(turn.episode for turn in turns)
    summary.turns += len(turns)
    summary.memories += sum(isinstance(each, Memory) for each in stored.added) * dry_run
    summary.skipped += [Skipped(str(path), reason) for path, reason in problems.items()]
    summary.skipped += [Purged(str(path), reason) for path, reason in stored.passed_over.items()]


def _import_store(tars: Tars, name: str, store: Store, summary: Imported, dry_run: bool) -> int:
    """Returns how many memories the persona gained, or would."""
    is_new = name not in persona_names(tars.home)
    if is_new and not dry_run:
        create_for(tars.home, name, store)
    with ExitStack() as stack:
        if is_new and dry_run:
            space = stack.enter_context(closing(Space(Path(stack.enter_context(TemporaryDirectory()), name))))
        else:
            space = tars.open(name).space
        before = space.memories.count(statuses=None)
        writer = Writer(space, store, tars.config.user.speaker)
        writer.write(dry_run=dry_run)
        if not dry_run:
            tars.open(name).settle()
        gained = writer.memories if dry_run else space.memories.count(statuses=None) - before
    if store.character and store.character.had_password and not is_locked(tars.home, name):
        writer.account.notes.append(f"Its password is not kept: `tars persona lock {name}` encrypts the persona.")
    summary.stores.append(writer.account)
    summary.episodes += writer.turns
    summary.turns += sum(writer.turns.values())
    summary.skipped += [Skipped(f"{store.path}: {each.record}", each.reason) for each in writer.damage]
    return gained


def _import_file(tars: Tars, space: Space, path: Path, dry_run: bool) -> list[tuple[str, int]]:
    drafts = read_file(path, tars.config.user.speaker)
    if drafts is None:
        episode, turns = import_recording(
            space,
            path,
            tars.transcriber_for_files,
            tars.reporter,
            dry_run=dry_run,
            vocabulary=vocabulary_of(space, tars.config),
            voice_model=tars.voice_model,
            keeps_audio=tars.config.listen.keep_audio,
        )
        return [(episode.id, turns)] if episode else []
    return [store_draft(space, draft, dry_run=dry_run, user=tars.config.user) for draft in drafts]


def files_in(paths: Sequence[Path]) -> Iterator[Path]:
    """Of a folder, all but what is hidden and the lock files that Word leaves."""
    for path in paths:
        if path.is_dir():
            inside = (each for each in path.rglob("*") if each.is_file())
            yield from sorted(
                each
                for each in inside
                if not any(part.startswith((".", "~$")) for part in each.relative_to(path).parts)
            )
        else:
            yield path
