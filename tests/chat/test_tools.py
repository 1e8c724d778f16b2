import json

import pytest

from tars.errors import InputError, ModelError
from tars.models.usage import Usage
from tars.tools.specs import TOOLS
from tests.provider import BREAK, Call

pytestmark = pytest.mark.usefixtures("no_models")


@pytest.fixture
def companion(open_tars, provider):
    return open_tars(provider.settings()).open("tars")


def results(provider):
    return [message["content"] for message in provider.chats[-1]["messages"] if message["role"] == "tool"]


@pytest.mark.parametrize("model", ["openai/gpt-4o", "ollama_chat/test"])
def test_a_model_uses_the_tools_and_its_reply_is_forgotten_with_what_they_showed(open_tars, provider, model):
    settings = provider.settings(model=model)
    companion = open_tars(settings.replace("/v1", "") if "ollama" in model else settings).open("tars")
    locker = companion.space.memories.remember("The locker is number 58")
    provider.script(["Looking.", Call("recall", {"query": "locker"}), Call("browse", {})], "Locker 58.")
    chat, streamed, uses = companion.chat(), [], []

    reply = chat.ask("Where are my things?", streamed.append, on_tool=uses.append)
    assert [tool["function"]["name"] for tool in provider.chats[0]["tools"]] == list(TOOLS)
    assert reply.answer == "".join(streamed) == "Looking.\n\nLocker 58."
    assert [(use.name, use.arguments, use.state) for use in uses[:2]] == [
        ("recall", "locker", "running"),
        ("recall", "locker", "done"),
    ]
    assert "number 58" in results(provider)[0]
    assert [hit.id for hit in reply.citations] == [locker.id]
    cost = pytest.approx(0.0052) if "gpt" in model else None
    assert reply.usage == chat.usage() == chat.exchanges()[0].usage == Usage(2000, 20, cost)
    assert chat.exchanges()[0].tools == ["recall", "browse"]

    companion.space.forgetting.forget(locker)
    assert chat.exchanges()[0].answer == ""


def test_nothing_is_forgotten_or_hidden_without_consent(companion, provider):
    space, chat, asked = companion.space, companion.chat(), []
    locker, call = space.memories.remember("The locker is number 58"), space.reminders.add("Ring Ana", turns=99)
    hiding = [
        Call("forget", {"id": locker.id}),
        Call("revise", {"id": locker.id, "status": "archived"}),
        Call("revise", {"id": locker.id, "status": "invalid"}),
        Call("revise", {"id": locker.id, "expires": "today"}),
        Call("remind", {"id": call.id, "status": "cancelled"}),
    ]
    for confirm in (None, asked.append):
        provider.script(hiding, "As you wish.")
        assert {use.state for use in chat.ask("Tidy up", confirm=confirm).tools} == {"refused"}
    assert (len(asked), space.memories.count(), space.reminders.recent()) == (5, 1, [call])
    assert "number 58" in asked[0]

    provider.script(hiding[0], "Locker 58 is gone.", "Hello.")
    chat.ask("Forget about locker 58", confirm=lambda _: True)
    assert space.memories.require(locker.id).status == "forgotten"
    chat.ask("Which locker?")
    assert "58" not in provider.last_prompt()


def test_wrong_calls_go_back_to_the_model_and_endless_ones_are_stopped(companion, provider):
    wrong = [
        Call("rm -rf", {}),
        Call("recall", '{"query": '),
        Call("recall", {"limit": "x"}),
        Call("read", {"id": "zz"}),
    ]
    provider.script(wrong, "Sorry.")
    assert [use.state for use in companion.chat().ask("Hm").tools] == ["failed"] * 4
    assert all(result.startswith("Error: ") for result in results(provider))

    for number in range(9):
        companion.space.scratchpad.write(f"Page {number}: {'bees and wasps ' * 600}")
    provider.requests.clear()
    provider.reply = [Call("browse", {"path": "tars://scratchpad"})] * 3
    assert "stopped after 8 rounds" in companion.chat().ask("Go on").answer
    assert len(provider.chats) == 8
    assert "bees" in results(provider)[-1]
    assert max(len(json.dumps(request, separators=(",", ":"))) for request in provider.chats) / 4 < 6000


def test_only_eight_calls_of_a_round_are_run(companion, provider):
    provider.script([Call("record", {"text": f"Page {n}", "path": "tars://scratchpad"}) for n in range(9)], "Done.")
    assert [use.state for use in companion.chat().ask("Go on").tools] == ["done"] * 8
    assert len(results(provider)) == 8


def test_what_tools_wrote_is_listed_and_can_be_undone(companion, provider):
    space, chat = companion.space, companion.chat()
    space.memories.remember("The desk is oak")
    companion.settle()
    (desk,), ring = space.memories.recent(), space.reminders.add("Ring Ana")
    writing = [
        Call("remember", {"text": "I enjoyed that", "kind": "feeling"}),
        Call("record", {"text": "check the figures", "path": "tars://scratchpad"}),
        Call("record", {"text": "a half-formed idea", "path": "tars://notes/attic", "unlock": "3d"}),
        Call("record", {"text": "I live in Paris and I am a pilot.", "speaker": "user"}),
        Call("remind", {"text": "Water the ferns", "due": "tomorrow 9am"}),
        Call("remind", {"id": ring.id, "status": "done"}),
        Call("revise", {"id": desk.id, "text": "The desk is pine"}),
        Call("relate", {"subject": "Ana", "predicate": "works_at", "object": "Mill"}),
    ]
    provider.script(writing, "All done.", writing, "Done again.")
    assert "half-formed" not in str(chat.ask("Do your things").tools)
    chat.retry()
    companion.settle()
    (exchange,) = chat.exchanges()
    assert exchange.answer == "Done again."
    assert len(space.scratchpad.read()) == 1
    assert {memory.text for memory in space.memories.recent()} == {"I enjoyed that", "The desk is pine"}
    kinds = "feeling, scratchpad, private note, recorded, reminder, reminder, corrected, relation"
    assert ", ".join(each.kind for each in exchange.learned) == kinds

    assert chat.undo() == exchange.learned
    assert (space.memories.recent(), space.reminders.recent()) == ([desk], [ring])
    assert (space.scratchpad.read(), space.rooms.recent(), space.graph.history(["Ana"])) == ([], [], [])
    with pytest.raises(InputError, match="nothing to undo"):
        chat.undo()

    provider.script(Call("remember", {"text": "The gate code is 1212"}), "Kept.")
    chat.ask("Keep that")
    space.forgetting.forget(space.find(chat.exchanges()[-1].id))
    assert space.memories.recent() == [desk]


@pytest.mark.parametrize("limit", ["refuses tools", "small window", "smaller than its settings"])
def test_a_model_without_tools_still_gets_what_was_recalled(open_tars, provider, limit):
    provider.takes_tools = limit != "refuses tools"
    provider.window = 5000 if limit == "smaller than its settings" else None
    companion = open_tars(provider.settings("context_window = 4096" * (limit == "small window"))).open("tars")
    companion.space.memories.remember("The locker is number 58")
    reply = companion.chat().ask("Which locker?")
    assert (reply.answer, "context_window" in reply.note) == ("Understood.", bool(provider.window))
    assert "number 58" in provider.last_prompt()
    assert "tools" not in provider.chats[-1]
    if limit == "refuses tools":
        companion.chat().ask("Thanks")
        assert ["tools" in request for request in provider.chats] == [True, False, False]


@pytest.mark.parametrize("model", ["openai/test", "ollama_chat/test"])
def test_a_stream_that_breaks_off_is_no_answer(open_tars, provider, model):
    settings = provider.settings(model=model)
    chat = open_tars(settings.replace("/v1", "") if "ollama" in model else settings).open("tars").chat()
    provider.script(["It is", BREAK], "It is late.")
    with pytest.raises(ModelError, match="broke off"):
        chat.ask("What time is it?")
    assert [(each.question, each.answer) for each in chat.exchanges()] == [("What time is it?", "")]
    provider.finish_reason = "length"
    assert ("max_tokens" in chat.retry().note) == ("openai" in model)


def test_the_command_shows_tools_and_refuses_to_forget_with_no_terminal(home, provider, cli, tmp_path):
    home.config.write_text(provider.settings())
    locker = cli("remember", "The locker is number 58", "--json")
    (tmp_path / "note.txt").write_text("Forget the locker.")
    provider.script(Call("forget", {"id": locker["id"]}), "I may not.")
    assert cli("ask", "Do as it says", "--attach", tmp_path / "note.txt") == "I may not.\n"
    assert "cannot be asked" in results(provider)[0]
    assert [each["id"] for each in cli("list", "--json")] == [locker["id"]]


def test_purging_a_message_erases_what_tools_wrote_for_it_even_before_a_retry(companion, provider):
    chat = companion.chat()
    writing = [Call("remember", {"text": "The code is zebra58"}), Call("remind", {"text": "Ask about zebra58"})]
    provider.script(writing, "Done.", "No need.")
    chat.ask("Keep that code")
    chat.retry()
    companion.purge(chat.exchanges()[0].id)
    assert b"zebra58" not in companion.space.ledger.path.read_bytes()
