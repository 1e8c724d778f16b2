import json
import subprocess
import sys

import pytest

HIT = {"id", "type", "text", "speaker", "ref", "date", "kind", "status", "score", "episode", "evidence"}
MEMORY = {
    "id",
    "kind",
    "text",
    "status",
    "date",
    "owner",
    "due",
    "tags",
    "pinned",
    "importance",
    "superseded_by",
    "evidence",
}
EPISODE = {"id", "kind", "title", "time", "abstract", "overview", "turns", "memories"}


def test_a_memory_is_stored_found_forgotten_and_restored(cli):
    memory = cli("remember", "Ines keeps bees", "--tag", "family", "--date", "2026-03-02", "--pin", "--json")
    assert memory.keys() >= MEMORY
    assert (memory["tags"], memory["date"], memory["pinned"]) == (["family"], "2026-03-02", True)
    found = cli("recall", "bees", "--json")
    assert found["hits"][0].keys() >= HIT
    assert found["context"] == "- 2026-03-02 fact: Ines keeps bees"
    assert cli("recall", "bees", "-p", "coach", "--json") == {"hits": [], "context": ""}

    cli("forget", memory["id"][:6])
    assert (cli("list", "--json"), cli("recall", "bees", "--json")["hits"]) == ([], [])
    assert [each["status"] for each in cli("list", "--all", "--json")] == ["forgotten"]
    cli("restore", memory["id"][:6])
    assert cli("reindex", "--json") == {"records": 1, "embedded": True}
    assert cli("show", memory["id"], "--json") == memory


def test_asking_is_remembered_as_an_episode(cli):
    assert "Noted" in cli("ask", "I live in Tartu")
    reply = cli("ask", "Where do I live?", "--json")
    assert "Tartu" in reply["answer"]
    (episode,) = cli("list", "--type", "episode", "--json")
    assert episode.keys() >= EPISODE
    assert reply["citations"][0]["evidence"] == [episode["turns"][0]["id"]]
    assert cli("show", episode["id"], "--layer", "0", "--json")["turns"] == []


def test_a_new_persona_is_listed_and_usable(cli):
    cli("persona", "new", "chef", "--description", "Cooks")
    assert "chef" in [each["name"] for each in cli("persona", "list", "--json")]
    assert "Noted" in cli("ask", "I'm vegan", "-p", "chef")


def test_recall_answers_a_line_for_each_line(cli, command):
    cli("remember", "Ines keeps bees")
    lines = command("recall", "-", "--json", input="bees\n\n养蜂\n").stdout.splitlines()
    assert [len(json.loads(line)["hits"]) for line in lines] == [1, 0, 1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["recall", "x", "-p", "../x"], "cannot be a persona's name"),
        (["remember", "x", "--kind", "rumour"], "no kind 'rumour'"),
        (["remember", "x", "--date", "01/02/2024"], "could mean"),
        (["show", "abc"], "has the id 'abc'"),
        (["import", "absent.wav"], "No such file"),
        (["-p", "coach", "list"], "after the command's name"),
        ([], "needs a terminal"),
    ],
)
def test_a_failure_is_one_sentence_on_standard_error(no_models, command, arguments, cause):
    done = command(*arguments, check=False)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert cause in done.stderr


def test_doctor_names_what_is_missing_and_fails_on_what_is_broken(no_models, user_folder, command, home):
    assert "tars models fetch" in command("doctor").stdout
    home.agents.mkdir()
    (home.agents / "odd.toml").write_text("prompt = 3")
    done = command("doctor", "--json", check=False)
    problems = [each["detail"] for each in json.loads(done.stdout) if each["state"] == "problem"]
    assert (done.returncode, ["odd.toml" in detail for detail in problems]) == (1, [True])


WATCHED = """
import sys
sys.addaudithook(lambda event, args: event == "socket.getaddrinfo" and print("host", args[0], file=sys.stderr))
from tars.cli.commands import app
app(sys.argv[1:], standalone_mode=False)
print("modules", *sys.modules, file=sys.stderr)
"""


def watch(*arguments):
    """The hosts that a command looks up and the modules that it imports."""
    lines = subprocess.run(
        [sys.executable, "-c", WATCHED, *arguments], capture_output=True, text=True, check=True
    ).stderr
    words = [line.split() for line in lines.splitlines() if line]
    return ({word for line in words if line[0] == label for word in line[1:]} for label in ("host", "modules"))


def test_help_imports_nothing_heavy():
    _, modules = watch("--help")
    assert not modules & {"litellm", "lancedb", "numpy", "textual", "mcp", "faster_whisper"}


def test_with_a_local_model_nothing_leaves_the_machine_and_recall_skips_litellm(cli, home, provider):
    cli("remember", "Ines keeps bees")
    home.config.write_text(provider.settings())
    hosts, modules = watch("recall", "bees")
    assert (hosts, "lancedb" in modules, "litellm" in modules) == (set(), True, False)
    hosts, _ = watch("ask", "Who keeps bees?")
    assert hosts == {"127.0.0.1"}


def test_a_wrong_command_line_gets_one_sentence(command):
    done = command("recall", "bees", "--type", "bee", check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("Invalid value for '--type': 'bee' is not one of")
    assert done.stderr.endswith(": see `tars recall --help`.\n")
    assert done.stderr.count("\n") == 1
