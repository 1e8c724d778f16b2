"""Finding stores among the paths that were given, and the table of readers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tars.errors import InputError
from tars.importers.stores import aimemo, cortex, mnemosyne, ombre, openclaw, reference
from tars.importers.stores.found import Store

# The first that finds a store at a path has it.
READERS: tuple[Callable[[Path], Iterable[Store]], ...] = (
    ombre.find,
    aimemo.find,
    mnemosyne.find,
    cortex.find,
    openclaw.find,
    reference.find,
)

# The hidden folders that are looked into without being named.
_HOMES = {".aimemo", ".mnemosyne", ".openclaw", ".cortex"}


class Stores:
    """The stores at or under some paths, and the files that are theirs."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.found: list[Store] = []
        self._claimed: set[Path] = set()
        for path in paths:
            self._search(path)

    def claim(self, path: Path) -> bool:
        return not self._claimed.isdisjoint((path := path.absolute(), *path.parents))

    def _search(self, path: Path) -> None:
        if self.claim(path):
            return
        with suppress(OSError, InputError):  # importing it as a file then says what is wrong
            found = next(filter(None, (list(find(path)) for find in READERS)), [])
            for store in [each for each in found if not all(map(self.claim, each.claims or [each.path]))]:
                self.found.append(store)
                self._claimed |= {each.absolute() for each in store.claims or [store.path]}
            for child in _children(path):
                self._search(child)


def _children(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        is_hidden = path.name.startswith(".") and path.name not in _HOMES
        if not is_hidden and not path.is_symlink() and (path.is_dir() or path.is_file()):
            yield path
