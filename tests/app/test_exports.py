import json
from datetime import timedelta

import pytest

from tars.app.exports import import_persona, whole_persona
from tars.dates import now
from tars.errors import InputError
from tars.exporters.persona import export_persona
from tars.memory.closings import Closing
from tars.memory.comments import Comment
from tars.memory.episodes import NewTurn
from tars.memory.records import Memory, new_id
from tars.memory.reminders import Reminder
from tars.memory.scratchpad import Jotting
from tars.memory.tables import RECORDS
from tars.memory.voices import Print
from tars.personas import create_persona, load_persona, persona_names
from tests.helpers import note, purge

pytestmark = pytest.mark.usefixtures("no_models")


@pytest.fixture
def chef(open_tars, home):
    """A persona with every kind of record."""
    create_persona(home, "chef", prompt="Cook.\nWell.", humour=60, reads=["tars"])
    space = open_tars().open("chef").space
    episode = space.episodes.start("meeting", title="Menu 菜单")
    said = ["We serve soup. The safe is 4711.", "I live in Porto.", "The code is swordfish.", "I'll buy leeks."]
    turns = space.episodes.append(episode.id, [NewTurn(text, "Mira") for text in said])
    soup, safe = note(space, turns[0], "We serve soup."), note(space, turns[0], "The safe is 4711.")
    porto, code, leeks = (note(space, turn, turn.text) for turn in turns[1:])
    space.forgetting.forget(safe)
    space.truth.supersede(porto.id, space.memories.remember("I live in Ghent."))
    space.truth.doubt(soup, leeks)
    space.graph.relate("Mira", "cooks", "Soup", memory=soup.id)
    space.graph.observe("Mira", soup.id)
    space.rooms.write("plans", "Not sure yet", unlocks=now() + timedelta(days=3))
    space.reflections.add(new_id(), "audit", [])
    space.ledger.put(Comment(id=new_id(), memory=soup.id, text="Leek", time=now()))
    space.ledger.put(Reminder(id=new_id(), text="Order bread", time=now()))
    space.ledger.put(Jotting(id=new_id(), text="Salt\u0085", time=now()))
    space.ledger.put(Closing(id=new_id(), action=leeks.id, turn=turns[3].id, start=0, end=4, time=now()))
    space.voices.add(episode.id, [Print("Mira", "model", b"\x00\xff", 9.5, is_named=True)])
    space.strength.renew([soup.id])
    purge(space, code)
    space.jobs.mark_read(episode.id, len(turns))
    return space


def exported(tars, name, path):
    path.write_text(export_persona(whole_persona(tars, name)), encoding="utf-8")
    return path


def test_all_of_a_persona_comes_back_the_same(chef, open_tars, cli, home, tmp_path):
    tars, path = open_tars(), tmp_path / "chef.json"
    cli("export", "-p", "chef", "-o", path)
    first = path.read_text(encoding="utf-8")
    document = json.loads(first)
    assert cli("export", "-p", "chef") == first
    assert path.stat().st_mode & 0o077 == 0
    assert [table for table, rows in document["records"].items() if rows] == list(RECORDS)
    assert all(document.values())
    assert "swordfish" not in first

    cli("persona", "delete", "chef", "--yes")
    assert cli("import", path, "--dry-run", "--json")["turns"] == 4
    assert "chef" not in persona_names(home)
    assert not home.space("chef").exists()
    assert import_persona(tars, path).summary.skipped == []
    assert exported(tars, "chef", tmp_path / "again.json").read_text(encoding="utf-8") == first
    assert cli("import", path, "--json") == {"episodes": [], "turns": 0, "memories": 0, "skipped": [], "stores": []}
    assert len(cli("list", "--all", "-p", "chef", "--json")) == len(document["records"]["memories"])

    import_persona(tars, path, "coach")
    assert load_persona(home, "coach").humour is None
    assert tars.open("coach").space.memories.count(None) == len(document["records"]["memories"])
    assert (
        "by itself"
        in cli("import", path, tmp_path / "again.json", home.agents, "--dry-run", "--json")["skipped"][0]["reason"]
    )


def test_an_import_only_adds_to_a_persona_that_has_moved_on(chef, open_tars, tmp_path):
    tars = open_tars()
    import_persona(tars, exported(tars, "chef", tmp_path / "early.json"), "twin")
    there, here = tars.open("chef").space, tars.open("twin").space
    soup, leeks, ghent = (
        here.ledger.select(Memory, "WHERE instr(text, ?)", word)[0] for word in ("soup", "leeks", "Ghent")
    )
    there.truth.supersede(ghent.id, there.memories.remember("I live in Oslo."))
    quoting = [NewTurn("Leeks, you said.", role="assistant", quotes=[leeks.id]), NewTurn("Hello")]
    quoting.append(NewTurn("Soup, you said.", role="assistant", quotes=[soup.id]))
    chat = there.episodes.start("chat")
    there.episodes.append(chat.id, quoting)
    here.forgetting.forget(leeks)
    purge(here, soup)

    skipped = import_persona(tars, exported(tars, "chef", tmp_path / "late.json"), "twin").summary.skipped
    assert [memory.text for memory in here.memories.recent()] == ["I live in Oslo."]
    assert [turn.visible for turn in here.episodes.turns(chat.id)] == ["", "Hello", ""]
    assert (soup.id in skipped[0].reason, leeks.id in skipped[1].reason) == (True, True)
    assert b"oup" not in here.ledger.path.read_bytes()

    import_persona(tars, exported(tars, "twin", tmp_path / "back.json"), "chef")
    assert there.memories.require(soup.id) == soup


def test_a_damaged_or_newer_export_writes_nothing(chef, open_tars, home, tmp_path):
    tars = open_tars()
    path = exported(tars, "chef", tmp_path / "chef.json")
    text = path.read_text(encoding="utf-8")
    episode = json.loads(text)["records"]["episodes"][0]["id"]
    for broken, reason in [
        (text[: len(text) // 2], "damaged"),
        (text.replace('"version": 1', '"version": 2'), "newer TARS"),
        (text.replace('"schema": ', '"schema": 9'), "newer TARS"),
        (text.replace('"undone":false', '"undone":"x"'), r"damaged \(reflections"),
        (text.replace(episode, "../../x"), "no id"),
        (text.replace(f'"id":"{episode}"', f'"id":"{new_id()}"'), "episode of turn"),
        (text.replace('"position":0', f'"position":{2**64}'), "out of range"),
        (text.replace('"before":{"id"', '"before":{"di"'), "missing key"),
        (text.replace('"layers_from":"', '"layers_from":":x'), "layers"),
        (text.replace("humour = 60", "humour = 600"), "0 to 100"),
    ]:
        path.write_text(broken, encoding="utf-8")
        with pytest.raises(InputError, match=reason):
            import_persona(tars, path, "twin")
    assert "twin" not in persona_names(home)
    assert not home.space("twin").exists()
