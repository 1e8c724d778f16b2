import json
import re

import pytest

from tars.exporters.markdown import notes_markdown
from tars.extract.layering import follow_template
from tars.extract.llm.template import template_of
from tars.memory.episodes import NewTurn
from tars.memory.space import Space
from tars.text import count_tokens
from tests.helpers import PLANNING, meet, tell, texts


def answer(*notes):
    return json.dumps({"memories": list(notes), "abstract": "A talk.", "summary": "They talked."})


TARTU = {"kind": "fact", "text": "The user's home is Tartu, Estonia.", "turn": 0, "quote": "i live in  TARTU"}


@pytest.mark.parametrize(
    "wrapping", ["%s", "Here {you} go:\n```json\n%s\n```\nAnything else?", '<think>{"memories": []}</think>%s']
)
def test_a_checked_note_replaces_the_local_one(open_tars, provider, wrapping):
    provider.background = wrapping % answer(TARTU)
    companion = open_tars(provider.settings()).open("tars")
    tell(companion, "I live in Tartu, by the way.")
    (memory,) = companion.space.memories.recent(statuses=None)
    assert (memory.text, memory.source, memory.attribute) == (TARTU["text"], "model", "home")


def test_a_quote_that_is_not_there_drops_the_note(open_tars, provider):
    provider.reply = "You owe your uncle money."
    provider.background = answer(
        {"kind": "fact", "text": "The user has a yacht.", "turn": 0, "quote": "I own a yacht"},
        {"kind": "fact", "text": "The user owes money.", "turn": 1, "quote": "You owe your uncle money"},
        {"kind": "fact", "text": "The user is vague.", "turn": 0, "quote": "e"},
    )
    companion = open_tars(provider.settings()).open("tars")
    companion.chat().ask("Hello there")
    companion.settle()
    assert len(provider.background_calls) == 1
    assert companion.space.memories.recent(statuses=None) == []


@pytest.mark.parametrize(
    "broken", ['{"memories": [{"kind": "fact", "te', "Nothing to note!", '{"memories": ["Tartu"]}']
)
def test_broken_output_is_reported_and_the_turns_stay_queued(open_tars, provider, warnings, broken):
    provider.background = broken
    companion = open_tars(provider.settings()).open("tars")
    episode = tell(companion, "I live in Tartu.")
    assert texts(companion.space.memories.recent()) == "The user lives in Tartu."
    assert "model's notes" in warnings.messages[0]
    assert companion.space.jobs.is_waiting("refine", episode.id)

    provider.background = answer(TARTU)
    companion.settle()
    assert texts(companion.space.memories.recent()) == "The user lives in Tartu."  # it backs off
    companion.space.ledger.rows("UPDATE jobs SET not_before = 0")
    companion.settle()
    assert texts(companion.space.memories.recent()) == TARTU["text"]


def test_a_long_meeting_goes_to_a_small_window_in_parts(no_models, open_tars, provider):
    def find_codes(request):
        found = re.findall(r"^(\d+) \w+: .*?(plan \w+ it is)", request["messages"][1]["content"], re.MULTILINE)
        return answer(
            *({"kind": "decision", "text": f"Chosen: {quote}", "turn": turn, "quote": quote} for turn, quote in found)
        )

    provider.background = find_codes
    filler = ["Olek: " + "the figures were much as before and nobody had anything to add " * 13] * 40
    monologue = "Olek: " + "and so it went on " * 900 + "plan beta it is " + "and on " * 100
    companion = open_tars(provider.settings("context_window = 4096")).open("tars")
    meet(companion, "Mira: plan alpha it is", *filler, monologue, *filler, "Mira: plan gamma it is")
    for request in provider.background_calls:
        assert sum(count_tokens(message["content"]) for message in request["messages"]) + request["max_tokens"] <= 4096
    chosen = {memory.text for memory in companion.space.memories.recent() if memory.source == "model"}
    assert chosen == {f"Chosen: plan {name} it is" for name in ("alpha", "beta", "gamma")}


def test_the_model_can_replace_a_known_memory_and_add_relations(open_tars, provider):
    companion = open_tars(provider.settings()).open("tars")
    provider.background = answer(TARTU)
    tell(companion, "I live in Tartu.", when="2026-03-01T09:00")
    relations = [["User", "lives_in", "Riga"], ["User", "owes", "Boris"], "nonsense"]
    note = {
        "kind": "fact",
        "text": "The user lives in Riga.",
        "quote": "Riga it is",
        "replaces": "K1",
        "relations": relations,
    }
    provider.background = answer(note)
    tell(companion, "Well, Riga it is then", when="2026-06-01T09:00")
    assert any(f"K1: {TARTU['text']}" in call["messages"][1]["content"] for call in provider.background_calls)
    assert texts(companion.space.memories.recent()) == note["text"]
    assert [(each.predicate, each.object) for each in companion.space.graph.around(["User"])] == [("lives_in", "Riga")]


def test_the_model_writes_the_layers_and_no_request_is_made_twice(open_tars, provider):
    provider.background = json.dumps(
        {"memories": [], "abstract": "A word on a move.", "summary": "They live in Tartu."}
    )
    companion = open_tars(provider.settings()).open("tars")
    episode = tell(companion, "I live in Tartu.")
    assert (episode.abstract, episode.overview.splitlines()[1]) == ("A word on a move.", "They live in Tartu.")
    calls = len(provider.background_calls)
    companion.space.ledger.rows("UPDATE jobs SET position = 0, requested = requested + 1")
    companion.settle()
    assert (len(provider.background_calls), companion.space.episodes.require(episode.id)) == (calls, episode)


def test_a_provider_that_refuses_schemas_is_asked_without_one_from_then_on(open_tars, provider):
    provider.takes_schemas, provider.background = False, answer(TARTU)
    companion = open_tars(provider.settings()).open("tars")
    tell(companion, "I live in Tartu.")
    assert texts(companion.space.memories.recent()) == TARTU["text"]
    assert ["response_format" in call for call in provider.background_calls] == [True, False, False]


WRITE_UP = {
    "memories": [],
    "title": "Party planning",
    "topics": ["venue", "cake"],
    "abstract": "They planned a party.",
    "summary": "The party is on.",
    "discussion": ["The boathouse is *cheaper*.", "It has a kitchen."],
    "risks": "Rain.",
}


def test_the_write_up_follows_the_template_and_its_changes(no_models, open_tars, provider):
    provider.background = json.dumps(WRITE_UP)
    tars = open_tars(provider.settings())
    companion = tars.open("tars")
    space, id = companion.space, companion.space.episodes.start("meeting").id
    said = [NewTurn(*line.split(": ")[::-1]) for line in PLANNING]
    space.episodes.append(id, [*said, NewTurn("Mind the deposit", "Mira", is_memo=True)])
    space.episodes.close(id)
    companion.settle()
    assert "Memos:\n- Mind the deposit" in provider.background_calls[-1]["messages"][1]["content"]
    notes = notes_markdown(space, space.episodes.require(id))
    assert notes.startswith("# Party planning\n")
    assert "Topics: venue, cake\n\n## Summary\n\nThe party is on.\n\n## Discussion\n\n- The boathouse is \\*" in notes

    (tars.home.root / "notes-template.md").write_text("Be {terse}.\n# actions\n## Risks\nWhat may go wrong?\n")
    follow_template(space)
    companion.settle()
    instructions = provider.background_calls[-1]["messages"][0]["content"]
    assert ("Be {terse}." in instructions, '"risks": "What may go wrong?"' in instructions) == (True, True)
    notes = notes_markdown(space, space.episodes.require(id))
    assert re.findall("^## (.*)", notes, re.MULTILINE) == ["Actions", "Risks"]
    assert "- [ ] **Olek** will send the invitations" in notes


def test_a_long_template_fits_the_window_and_a_useless_answer_leaves_the_local_notes(no_models, open_tars, provider):
    provider.background = json.dumps(WRITE_UP)
    tars = open_tars(provider.settings("context_window = 4096"))
    companion = tars.open("tars")
    (tars.home.root / "notes-template.md").write_text("## Budget\n" + "Say a great deal. " * 5000)
    episode = meet(companion, *PLANNING)
    request = provider.background_calls[-1]
    assert sum(count_tokens(message["content"]) for message in request["messages"]) + request["max_tokens"] <= 4096
    assert "Actions\n- Olek will send" in episode.overview


def test_a_projects_template_cannot_link_to_another_file(tmp_path):
    space = Space(tmp_path / ".tars" / "spaces" / "tars")
    (private := tmp_path / "private.md").write_text("## Private\nwords")
    (tmp_path / ".tars" / "notes-template.md").symlink_to(private)
    assert list(template_of(space).written) == ["Summary", "Discussion"]
    space.close()
