"""One sync of one persona: read the files that are new, write what no file holds, remove the files that may go."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from msgspec import Struct

from tars.encryption import Key
from tars.errors import LockedError
from tars.memory.erasure import Tombstone
from tars.memory.space import Space
from tars.report import Reporter
from tars.sync.journal import File, Journal
from tars.sync.merging import Merging
from tars.sync.parcels import MOST_BYTES, MOST_ENTRIES, Entry, Label, Parcel, checksum, label_of, name_for, pack, unpack
from tars.sync.target import Target
from tars.text import plural

MOST_SMALL_FILES = 24
SMALL_BYTES = 256 * 1024


class Synced(Struct):
    pulled: int = 0  # records that changed here
    pushed: int = 0  # records written to the target
    conflicts: int = 0  # edits that lost to another machine's
    waiting: int = 0  # files that are incomplete, or need others that have not come

    def __str__(self) -> str:
        parts = [f"{plural(self.pulled, 'record')} in", f"{self.pushed:,} out"]
        parts += [plural(self.conflicts, "conflict")] * bool(self.conflicts)
        parts += [f"{plural(self.waiting, 'file')} not complete yet"] * bool(self.waiting)
        return ", ".join(parts)


class Exchange:
    """For use by one process at a time."""

    def __init__(self, space: Space, target: Target, reporter: Reporter) -> None:
        self._space = space
        self._target = target
        self._reporter = reporter
        self.journal = Journal(space.ledger)
        self.synced = Synced()
        self._sizes = target.sizes(space.name)
        self._labels = {name: label for name in sorted(self._sizes) if (label := label_of(name))}
        self._check_lock()
        self.journal.drop([name for name in self.journal.files() if name not in self._labels])
        if not space.key or any(label.is_sealed for label in self._labels.values()):
            self.journal.note_sealed(bool(space.key))

    def pull(self, take_settings: Callable[[dict[str, Any]], None]) -> None:
        """All of it or none. `take_settings` is called if the persona's settings have changed."""
        if parcels := self._new_parcels():
            with self._space.transaction():
                before = self.journal.settings()
                merged = Merging(self._space, self.journal).run(parcels)
                for name, _, entries in parcels:
                    self.journal.note_file(name, File(self._sizes[name], len(entries), name not in merged.waiting))
                if (settings := self.journal.settings()) and settings != before:
                    take_settings(settings)
            self.synced.pulled, self.synced.conflicts = merged.written, merged.conflicts
        self.synced.waiting = len(self._labels.keys() - self._with_copies(self._merged()))

    def push(self) -> None:
        """A file is removed only once all that it held of value is in another."""
        space, journal = self._space, self.journal
        journal.stamp()
        purges, merged = journal.purges(), self._merged()
        unsafe = [name for name in merged if self._is_unsafe(self._labels[name], purges)]
        damaged = [name for name, file in merged.items() if file.size != self._sizes[name]]
        spent = {*unsafe, *damaged, *self._sparse(merged)}
        if spent:
            journal.release(spent)
        for entries, content in pack(journal.entries(journal.unsent()), space.key):
            name = name_for(content, space.ledger.next_clock(), space.ledger.device, purges, is_sealed=bool(space.key))
            self._target.write(space.name, name, content)
            journal.note_sent(name, len(content), entries)
            self.synced.pushed += len(entries)
        journal.note_sealed(bool(space.key))
        if unsafe:
            self._target.remove_unfinished(space.name)
        for name in self._with_copies(spent):
            self._target.remove(space.name, name)
        journal.drop(list(spent))

    def _check_lock(self) -> None:
        if not self._space.key and any(label.is_sealed for label in self._labels.values()):
            name = self._space.name
            raise LockedError(
                f"{name} is locked in {self._target.address} and not here: run `tars persona lock {name}` with the "
                "same passphrase, or sync it with another target."
            )

    def _new_parcels(self) -> list[Parcel]:
        """Anyone can write a plain file, so a locked persona takes them only in its first sync, which replaces them."""
        new = sorted(self._labels.keys() - self._merged().keys())
        plain = [name for name in new if self._space.key and not self._labels[name].is_sealed]
        parcels = self._parcels(name for name in new if name not in plain)
        if plain and self.journal.is_sealed():
            self._reporter.warn(
                f"{self._space.name} is locked, so it takes nothing from {plural(len(plain), 'unencrypted file')} in "
                f"{self._target.address}: run `tars sync` on your other machines, and remove any that are left."
            )
        elif plain:
            parcels += self._without_purges(self._parcels(plain))
        return parcels

    def _parcels(self, names: Iterable[str]) -> list[Parcel]:
        read = ((name, self._read(name, self._labels[name])) for name in names)
        return [Parcel(name, self._labels[name].purges, entries) for name, entries in read if entries is not None]

    def _without_purges(self, parcels: list[Parcel]) -> list[Parcel]:
        """Those of what is still here. Their machine sends them again, encrypted, once it is locked too."""
        space, records = self._space, [entry.record for parcel in parcels for entry in parcel.entries]
        new = [each for each in records if isinstance(each, Tombstone) and not space.tombstones.has(each.id)]
        if not (held := {each.id for each in space.purging.records(each.record for each in new)}):
            return parcels
        self._reporter.warn(
            f"{space.name} is locked, so a purge in an unencrypted file was not applied: run `tars sync` on the "
            "machine that made it, then here."
        )
        left_out = held | {each.id for each in new if each.record in held}
        return [
            parcel._replace(entries=[each for each in parcel.entries if each.record.id not in left_out])
            for parcel in parcels
        ]

    def _read(self, name: str, label: Label) -> list[Entry] | None:
        try:
            if self._sizes[name] > MOST_BYTES:
                raise ValueError(f"it is over {MOST_BYTES >> 20} MiB")
            content = self._target.read(self._space.name, name)
            if checksum(content) != label.checksum:
                return None
            return unpack(_unsealed(content, self._space.key, self._space.name) if label.is_sealed else content)
        except ValueError as error:
            self._reporter.warn(f"The sync file {name} is left out, since it cannot be used ({error}): remove it.")
            return None

    def _merged(self) -> dict[str, File]:
        return {name: file for name, file in self.journal.files().items() if file.is_merged}

    def _with_copies(self, names: Collection[str]) -> list[str]:
        """A copy of a file that has been read holds nothing new, even if it is cut short."""
        stems = {name.partition(self._labels[name].checksum)[0] for name in names}
        return [name for name, label in self._labels.items() if name.partition(label.checksum)[0] in stems]

    def _is_unsafe(self, label: Label, purges: str) -> bool:
        """It may hold what has been purged since, or is plain though the persona has been locked since."""
        return label.purges != purges or (bool(self._space.key) and not label.is_sealed)

    def _sparse(self, files: dict[str, File]) -> list[str]:
        """Those to fold into fewer, once there are many small ones or most of the entries are out of date."""
        small = [name for name, file in files.items() if file.entries < MOST_ENTRIES / 2 and file.size < SMALL_BYTES]
        if sum(file.entries for file in files.values()) > 2 * self.journal.size() + MOST_ENTRIES:
            return [name for name, file in files.items() if 2 * self.journal.held_by(name) <= file.entries]
        return small if len(small) > MOST_SMALL_FILES else []


def sealed_sample(target: Target, persona: str) -> bytes | None:
    """The smallest whole file that is encrypted, to try a passphrase on."""
    for name, size in sorted(target.sizes(persona).items(), key=lambda each: each[1]):
        if not (label := label_of(name)) or not label.is_sealed or size > MOST_BYTES:
            continue
        if checksum(content := target.read(persona, name)) == label.checksum:
            return content
    return None


def _unsealed(content: bytes, key: Key | None, persona: str) -> bytes:
    try:
        return key.unseal(content) if key else content
    except LockedError as error:
        raise LockedError(
            f"{persona} was locked with another passphrase on another machine: lock it with the same one on both."
        ) from error
