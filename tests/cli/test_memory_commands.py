import io
import shlex
import subprocess
import sys

import pytest

from tars.errors import InputError

pytestmark = pytest.mark.usefixtures("no_models")


def test_revise_review_reflect_and_stats(cli, space):
    id = cli("remember", "Ines keeps bees", "--tag", "farm", "--json")["id"]
    revised = cli("revise", id[:6], "--text", "Ines keeps goats", "--pin", "--comment", "Since May", "--json")
    assert (revised["text"], revised["pinned"], revised["comments"][0]["text"]) == (
        "Ines keeps goats",
        True,
        "Since May",
    )
    assert revised["history"][0]["before"] == {"text": "Ines keeps bees"}
    with pytest.raises(InputError, match="choose from active, archived, confirmed, done"):
        cli("revise", id, "--status", "finished")
    space.truth.doubt(space.find(id), space.memories.remember("Ines keeps sheep"))
    (pair,) = cli("review", "--json")
    assert cli("review", pair["id"], "both", "--json")["text"] == pair["newer"]["text"]
    assert [cli("reflect", *more, "--json")["applied"] for more in ([], ["--confirm"], ["undo"])] == [False, True, True]
    assert cli("tags", "--json") == [{"tag": "farm", "count": 1}]
    assert cli("stats", "--json")["kinds"] == {"fact": 2}
    assert "2 fact" in cli("stats")
    assert cli("recall", "goats", "--explain", "--json")["hits"][0]["why"]
    assert "\n    score " in cli("recall", "goats", "--explain")


def test_entities_relations_and_reminders(cli):
    ana = cli("entity", "Ana Reis", "--type", "person", "--alias", "Nita", "--observe", "Plays the cello", "--json")
    assert [each["text"] for each in ana["observations"]] == ["Ana Reis: Plays the cello"]
    cli("relate", "nita", "works at", "Mill", "--since", "2020-01-01", "--until", "2023-01-01")
    cli("relate", "Mill", "is in", "Porto")
    walked = cli("graph", "Nita", "--as-of", "2021-01-01", "--json")
    assert [(each["hop"], each["object"]) for each in walked] == [(1, "Mill"), (2, "Porto")]
    assert "At other times:" in cli("entity", "nita")
    cli("forget", "tars://entities/Porto")
    assert {each["name"] for each in cli("entity", "--json")} & {"Mill", "Porto"} == {"Mill"}
    reminder = cli("remind", "Tune the cello", "--json")
    assert cli("list", "--type", "reminder", "--json") == [reminder] == [cli("show", reminder["id"], "--json")]
    assert "Tune the cello" in cli("briefing", "--json")["text"]


def test_a_journal_entry_that_the_editor_fails_on_is_kept(cli, monkeypatch):
    def editor(code):
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", f"import sys; {code}"]))

    editor("open(sys.argv[1], 'a').write('A long day. '); sys.exit(1)")
    with pytest.raises(InputError, match="journal-draft"):
        cli("journal")
    editor("open(sys.argv[1], 'a').write('Then rain.')")
    episode = cli("journal", "--scope", "home", "--json")
    assert (episode["kind"], episode["scope"]) == ("journal", "home")
    assert [turn["text"] for turn in episode["turns"]] == ["A long day. Then rain."]


def test_a_project_reads_the_users_memory_only_when_asked(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("TARS_HOME")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "user")
    (project := tmp_path / "project").mkdir()
    monkeypatch.chdir(project)
    own = cli("remember", "Ines keeps bees", "--pin", "--json")
    assert cli("init") == cli("init") == f"{project / '.tars'}\n"
    cli("remember", "The bees module is slow")
    assert "Ines" not in cli("recall", "bees") + cli("briefing")
    hits = cli("recall", "bees", "--with-global", "--json")["hits"]
    assert {hit["persona"] for hit in hits} == {"tars", "global tars"}
    assert "Ines" in cli("briefing", "--with-global")
    assert cli("show", own["id"], "--with-global", "--json")["text"] == own["text"]
    (project / ".tars" / "token").write_text("x")
    subprocess.run(["git", "init", "-q"], check=True)
    assert subprocess.check_output(["git", "status", "--short", "-uall"], text=True) == "?? .tars/.gitignore\n"


def test_text_may_begin_with_a_dash(no_models, cli):
    memory = cli("remember", "- help with the phone", "--tag", "-5", "--json")
    assert (memory["text"], memory["tags"]) == ("- help with the phone", ["-5"])
    assert cli("recall", "--json", "-5 phone")["hits"][0]["id"] == memory["id"]


def test_an_import_fails_only_if_no_file_could_be_read(no_models, command, tmp_path):
    good, bad = tmp_path / "good.jsonl", tmp_path / "bad.jsonl"
    good.write_text('{"text": "Hello"}')
    bad.write_text("{")
    runs = [(good, bad), (good, bad), (bad,)]
    assert [command("import", *paths, check=False).returncode for paths in runs] == [0, 0, 1]


def test_a_piped_journal_entry_is_read_only_up_to_the_limit(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", piped := io.StringIO("word " * 100_000))
    with pytest.raises(InputError, match="limit of 100,000 characters"):
        cli("journal", "-")
    assert piped.read() and cli("list", "--type", "episode", "--json") == []
