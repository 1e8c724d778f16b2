import sys
from pathlib import Path

import pytest

from tars.app.locking import is_locked, lock_persona
from tars.errors import InputError, InUseError
from tars.personas import load_persona, persona_names

pytestmark = pytest.mark.usefixtures("no_models")


def test_a_persona_is_made_edited_copied_deleted_and_brought_back(cli, home, open_tars, monkeypatch):
    made = cli("persona", "new", "chef", "--humour", "0", "--reads", "tars,coach", "--model", "a/b", "--json")
    assert (made["humour"], made["reads"], made["model"]) == (0, ["tars", "coach"], "a/b")
    cli("persona", "edit", "chef", "--brevity", "90", "--model", "", "--reads", "")
    path = home.agents / "chef.toml"
    text = path.read_text()
    assert ("# Personas whose" in text, "model" in text, "reads = []" in text) == (True, False, True)
    for option, value in [
        ("--humour", "101"),
        ("--honesty", "x"),
        ("--colour", "red"),
        ("--reads", "nobody"),
        ("--prompt", ""),
    ]:
        with pytest.raises(InputError, match=f"(?i){option[2:]}|nobody"):
            cli("persona", "edit", "chef", option, value)
    assert path.read_text() == text
    monkeypatch.setenv("VISUAL", f"{sys.executable} -c \"import sys; open(sys.argv[1], 'a').write('honesty = 95')\"")
    chef = cli("persona", "edit", "chef", "--json")
    assert (chef["humour"], chef["honesty"], chef["brevity"]) == (0, 95, 90)

    tars = open_tars()
    memory = tars.open("chef").space.memories.remember("The stock needs salt.")
    assert cli("persona", "copy", "chef", "cook", "--json") == chef | {"name": "cook", "title": "Cook"}
    cli("persona", "copy", "chef", "baker", "--with-memory")
    assert [len(cli("list", "-p", name, "--json")) for name in ("cook", "baker")] == [0, 1]

    cli("persona", "edit", "coach", "--reads", "chef,scribe")
    with pytest.raises(InputError, match="--yes"):
        cli("persona", "delete", "chef")
    monkeypatch.setattr("tars.memory.folder.SECONDS_TO_WAIT_FOR_OTHERS", 0)
    with pytest.raises(InUseError):
        cli("persona", "delete", "chef", "--yes")
    tars.close()
    export = Path(cli("persona", "delete", "chef", "--yes").strip())
    assert ("chef" in persona_names(home), home.space("chef").exists()) == (False, False)
    assert load_persona(home, "coach").reads == ("scribe",)
    cli("import", export)
    assert load_persona(home, "chef").honesty == 95
    assert cli("list", "-p", "chef", "--json")[0]["id"] == memory.id

    export = cli("persona", "delete", "coach", "--yes", "--json")["export"]
    assert load_persona(home, "coach").reads == ()
    cli("import", export)
    assert load_persona(home, "coach").reads == ("scribe",)


def test_a_locked_persona_leaves_no_plain_export_unasked(cli, home, open_tars, warnings):
    earlier = Path(cli("persona", "delete", "coach", "--yes").strip())
    tars = open_tars()
    tars.open("coach").space.memories.remember("The gift is a telescope.")
    lock_persona(tars, "coach", "correct horse")
    assert any(str(earlier) in message for message in warnings.messages)
    with pytest.raises(InputError, match="not be encrypted"):
        cli("persona", "delete", "coach", "--yes")
    assert cli("persona", "delete", "coach", "--yes", "--no-export", "--json")["export"] is None
    assert (is_locked(home, "coach"), list(home.exports.glob("*.json"))) == (False, [earlier])
