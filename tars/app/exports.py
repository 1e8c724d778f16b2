"""Taking a whole persona out, and bringing one back."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from tars import personas
from tars.app.importing import Imported, Skipped
from tars.app.tars import Tars
from tars.files import parse_toml
from tars.home import Home
from tars.importers.persona import Export, read_export
from tars.memory.records import Episode, Memory, Turn
from tars.memory.restoring import Outcome, restore
from tars.memory.snapshot import take_snapshot
from tars.memory.space import Space
from tars.text import plural

MOST_NAMED = 10


class Restored(NamedTuple):
    name: str
    summary: Imported
    records: int  # of every kind
    takes_settings: bool
    dry_run: bool

    def __str__(self) -> str:
        turns, memories = self.summary.turns, self.summary.memories
        counts = {"turn": turns, "memory": memories, "other record": self.records - turns - memories}
        parts = ["the character"] * self.takes_settings
        parts += [plural(count, noun) for noun, count in counts.items() if count]
        if not parts:
            return f"Nothing new to add to {self.name}"
        return f"{'Would add' if self.dry_run else 'Added'} to {self.name}: {', '.join(parts)}"


def whole_persona(tars: Tars, name: str) -> Export:
    """Also of one whose file is broken."""
    settings = personas.persona_text(tars.home, name)
    with closing(tars.open_space(tars.home, name)) as space:
        return Export(name, settings, take_snapshot(space))


def import_persona(tars: Tars, path: Path, name: str = "", *, dry_run: bool = False) -> Restored:
    """Into the persona that the export names, unless another is given. One that does not exist is made."""
    export = read_export(path)
    name = personas.check_name(name or export.name)
    settings = _settings(tars.home, name, export)
    if settings:
        personas.check_settings(tars.home, name, settings)
    with _space(tars, name, dry_run) as space, space.transaction(dry_run=dry_run):
        outcome = restore(space, export.snapshot)
        if settings and not dry_run:
            personas.save_persona(tars.home, name, settings)
    added = outcome.written
    turns = [each for each in added if isinstance(each, Turn)]
    episodes = [each.id for each in added if isinstance(each, Episode)] + [turn.episode for turn in turns]
    summary = Imported(
        episodes=list(dict.fromkeys(episodes)),
        turns=len(turns),
        memories=sum(isinstance(each, Memory) for each in added),
        skipped=[Skipped(str(path), reason) for reason in _left_out(outcome)],
    )
    return Restored(name, summary, len(added), bool(settings), dry_run)


def _settings(home: Home, name: str, export: Export) -> str:
    """The file to write, if any. A character that the user has shaped here is never replaced."""
    names = personas.persona_names(home)
    if name in names:
        is_reset = name == export.name and not personas.own_file(home, name).exists()
        if not (is_reset or personas.is_blank(home, name)):
            return ""
    try:
        reads = parse_toml(export.settings).get("reads")
    except ValueError:  # it was broken when it was exported, and the memory matters more
        return "" if name in names else personas.blank(name.capitalize())
    changes: dict[str, object] = {} if name == export.name else {"name": None, "title": name.capitalize()}
    if isinstance(reads, list):
        changes["reads"] = [each for each in reads if each in names]
    text = personas.changed(export.settings, changes)
    return "" if name in names and text == personas.persona_text(home, name) else text


@contextmanager
def _space(tars: Tars, name: str, dry_run: bool) -> Iterator[Space]:
    """A dry run leaves no empty memory behind."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch)) if dry_run and not tars.home.space(name).exists() else tars.home
        with closing(tars.open_space(home, name)) as space:
            yield space


def _left_out(outcome: Outcome) -> Iterator[str]:
    if outcome.purged:
        yield f"Purged here, or made from what was: {_named(outcome.purged)}."
    if outcome.kept:
        yield f"Different here, and left as they are: {_named(outcome.kept)}."


def _named(ids: list[str]) -> str:
    return ", ".join(ids[:MOST_NAMED]) + f" and {len(ids) - MOST_NAMED:,} more" * (len(ids) > MOST_NAMED)
