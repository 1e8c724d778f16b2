import re
from datetime import date
from unittest.mock import ANY

import pytest
import yaml
from msgspec.structs import replace

from tars.errors import InputError
from tars.exporters.vault.folder import export_folder
from tars.importers.vault.reading import read_pages
from tars.importers.vault.storing import store_pages
from tars.memory.episodes import NewTurn
from tars.memory.records import Memory, Span, new_id
from tars.memory.space import Space

pytestmark = pytest.mark.usefixtures("no_models")

AWKWARD = '../../CON: "x" [[y]](z)\n---\nid: 1\n<!-- tars:turns {"id": "0"} --> <\\!-- tars:\n```\n> 周五'


def note(space, turn, words, **fields):
    at = turn.text.index(words)
    evidence = (Span(turn.id, at, at + len(words)),)
    fields = {"time": turn.time, "date": turn.time.date(), "episode": turn.episode, "kind": "fact"} | fields
    return space.memories.put(Memory(id=new_id(), text=words, evidence=evidence, **fields))


@pytest.fixture
def known(space):
    meeting = space.episodes.start("meeting", title="Plan: a/b")
    said = ["My locker is 58. Ines keeps bees.", "We ship on Friday.", AWKWARD]
    turns = space.episodes.append(meeting.id, [NewTurn(text, speaker="Pri*ya <x>") for text in said])
    space.jobs.resume("extract", meeting.id, 3)
    space.ledger.rows("UPDATE jobs SET finished = requested")
    records = {
        "locker": note(space, turns[0], "My locker is 58."),
        "bees": note(space, turns[0], "Ines keeps bees.", tags=("no", "12e4", "a: b")),
        "friday": note(space, turns[1], "We ship on Friday.", kind="decision"),
        "monday": space.memories.remember("We ship on Monday.", kind="decision", date=date(2026, 3, 2)),
        "awkward": space.memories.remember(AWKWARD, scope="x\n---"),
        "feeling": space.memories.remember("Uneasy about Zora", kind="feeling"),
    }
    space.graph.relate("Ines", "keeps", "Bees --> ]", memory=records["bees"].id)
    space.graph.relate(records["monday"].id, "follows", turns[1].id)
    space.graph.observe("Zora", records["feeling"].id)
    space.graph.observe("Ines", records["bees"].id)
    space.comments.add(records["bees"].id, AWKWARD)
    space.reminders.add("Pay rent")
    space.life.invalidate(records["friday"].id, records["monday"].id)
    space.forgetting.forget(records["locker"])
    return {name: space.memories.get(memory.id) for name, memory in records.items()}


@pytest.fixture
def folder(space, known, tmp_path):
    export_folder(space, tmp_path / "vault")
    return tmp_path / "vault"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.md")}


def edit(folder, pattern, *swaps):
    [path] = folder.glob(pattern)
    text = path.read_text()
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new, 1)
    path.write_text(text)
    return path


def bring(space, folder):
    pages, problems = read_pages(folder.rglob("*.md"))
    assert not problems
    return store_pages(space, pages)


def test_the_folder_is_linked_and_portable_and_holds_nothing_hidden(folder):
    pages = contents(folder)
    assert not re.search("locker|Zora|Uneasy", repr(pages))
    for name, text in pages.items():
        assert re.fullmatch(r"[\w/-]+\.md", name) and yaml.safe_load(text.split("\n---\n")[0])["tars"]
        for target, block in re.findall(r"(?<!\\)\]\(([^)]+\.md)#?(\^\w+)?\)", text):
            assert block in ((folder / name).parent / target).read_text()
        assert name == "index.md" or f"]({name})" in pages["index.md"]


def test_it_comes_back_whole_even_from_windows_and_a_repeat_adds_nothing(space, known, folder, home, tmp_path):
    exported = contents(folder)
    for name, text in exported.items():
        (folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert bring(space, folder) == ([], 0, {}) and export_folder(space, folder)[1:] == (0, 0, [])
    other = Space(home.space("coach"), "tars")
    bring(other, folder)
    assert bring(other, folder) == ([], 0, {})
    for name in ("friday", "monday", "awkward"):
        assert other.memories.get(known[name].id) == known[name]
    turns = other.episodes.turns(known["bees"].episode)
    assert [turn.current for turn in turns] == ["… Ines keeps bees.", "", AWKWARD]
    export_folder(other, tmp_path / "again")
    assert contents(tmp_path / "again") == exported
    other.forgetting.forget(other.memories.get(known["bees"].id))
    assert not other.graph.around(["Ines"]) and not other.episodes.turns(known["bees"].episode)[0].visible
    other.close()


def test_edits_are_taken_up_and_an_old_page_undoes_nothing(space, known, folder):
    bees = edit(folder, "memories/facts/ines*", ("\nInes keeps bees.", "\nInes keeps wasps."), ("- 'no'", "- 2024"))
    edit(folder, "meetings/*", ("> We ship on Friday", "> We sail on Friday"), ("title: 'Plan: a/b'", "title: Plans"))
    space.life.pin(known["bees"].id)
    space.life.revise(known["monday"].id, text="We ship on Tuesday.")
    space.forgetting.forget(known["awkward"])
    space.memories.put(replace(known["friday"], text="As an extractor now words it."))
    assert bring(space, folder).revised == 3
    after = space.memories.get(known["bees"].id)
    assert (after.text, after.tags[0], after.pinned) == ("Ines keeps wasps.", "2024", True)
    assert space.episodes.require(after.episode).title == "Plans"
    assert space.episodes.turns(after.episode)[1].text == "We sail on Friday."
    space.life.revise(after.id, text="Ines keeps hornets.")
    assert bring(space, folder) == ([], 0, {bees: ANY})
    assert space.memories.get(known["monday"].id).text == "We ship on Tuesday."
    assert space.memories.get(known["awkward"].id).status == "forgotten"
    export_folder(space, folder)
    assert not bees.exists() and not list(folder.glob("memories/facts/con*"))


def test_exporting_again_loses_no_edit_and_no_other_file(space, known, folder, tmp_path):
    mine = folder / "memories/facts/mine.md"
    mine.write_text("---\ntags: [x]\n---\nMine")
    edited = edit(folder, "memories/decisions/*monday*", ("status: active", "status: done"))
    damaged = edit(folder, "reminders/*", ("id:", "id: [\n"))
    before = contents(folder)
    assert export_folder(space, folder).kept == [edited, damaged] and contents(folder) == before
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/index.md").write_text("Mine")
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked/meetings").symlink_to(tmp_path / "taken")
    for name in ("taken", "linked"):
        with pytest.raises(InputError, match="in the way"):
            export_folder(space, tmp_path / name)
    assert contents(tmp_path / "taken") == {"index.md": "Mine"}


def test_the_commands(cli, known, tmp_path):
    folder = tmp_path / "vault"
    cli("export", "--format", "md", "-o", folder)
    damaged = edit(folder, "memories/decisions/*monday*", ("kind: decision", "kind: self"))
    planned = cli("import", folder, "-p", "coach", "--dry-run", "--json")
    assert (planned["turns"], planned["memories"]) == (3, 3)
    assert [each["path"] for each in planned["skipped"]] == [str(damaged)]
    assert cli("import", folder, "-p", "coach", "--json") == planned
    assert "Nothing new" in cli("import", folder, "-p", "coach")
