import json
import re
import shutil
import threading
from contextlib import closing, suppress
from datetime import timedelta
from random import Random

import lancedb
import numpy as np
import pytest
from msgspec.structs import replace

from tars.app.importing import import_paths
from tars.audio.kept import keep_audio, path_of, read_audio
from tars.audio.samples import RATE
from tars.capture.spool import Spool
from tars.dates import now
from tars.encryption import Key
from tars.errors import InputError, NotFoundError
from tars.extract.llm.calls import Task, ask
from tars.memory.correcting import reword
from tars.memory.database import connect
from tars.memory.episodes import NewTurn
from tars.memory.records import Memory, Span, Turn, new_id
from tars.memory.space import Space
from tars.memory.tables import LOCAL_TABLES, RECORDS
from tars.memory.tape import open_tape
from tars.memory.voices import Print
from tars.privacy.locking import lock
from tars.recall.embedded import VECTORS_FILE
from tars.recall.index import Index
from tars.tools import specs
from tests.helpers import texts


def traces(home, *markers):
    """The files, and the versions of LanceDB tables, that hold any of these in any case."""
    held = {str(path): path.read_bytes() for path in home.root.rglob("*") if path.is_file()}
    for path in home.root.rglob("*.lance"):
        if path.is_dir():  # its files may be compressed
            table = lancedb.connect(path.parent).open_table(path.stem)
            for version in table.list_versions():
                table.checkout(version["version"])
                rows = table.to_arrow()
                rows = rows.select([name for name in rows.column_names if name != "vector"])
                held[f"{path}@{version['version']}"] = str(rows.to_pylist()).encode()
    return [name for name, content in held.items() if any(each.encode() in content.lower() for each in markers)]


def note(space, turn, words, **fields):
    start = turn.text.index(words)
    evidence = (Span(turn.id, start, start + len(words)),)
    said = {"time": now(), "date": now().date(), "episode": turn.episode, "evidence": evidence}
    return space.memories.put(Memory(id=new_id(), kind="fact", text=words, **said, **fields))


def test_a_purged_memory_is_in_no_file_and_the_rest_of_its_turn_stays(open_tars, home):
    tars = open_tars()
    scribe, reader = tars.open("scribe"), tars.open("tars")
    space, tools = scribe.space, scribe.tools("test")
    chat = space.episodes.start("chat")
    said = NewTurn("I am allergic to quokkaberies and 鼗鼓. I live in Ghent.", "User", "user")
    [turn] = space.episodes.append(chat.id, [said])
    turn = reword(space, turn.id, turn.text.replace("beries", "berries"), reader="local")
    secret, other = note(space, turn, "I am allergic to quokkaberries and 鼗鼓."), note(space, turn, "I live in Ghent.")
    space.episodes.append(chat.id, [NewTurn("No quokkaberries, then.", "Scribe", "assistant", quotes=[secret.id])])
    space.episodes.append(chat.id, [NewTurn("Thanks.", "User", "user")])
    space.episodes.close(chat.id)
    older = space.memories.remember("My boiler is serviced in May.")
    space.truth.supersede(older.id, secret)
    space.truth.strengthen(secret.id, space.memories.remember("Quokkaberries give me a rash.", tags=["quokka"]))
    space.graph.relate("User", "avoids", "Quokkaberry", memory=secret.id)
    space.graph.observe("Quokkaberry", secret.id)
    space.comments.add(secret.id, "Also quokkaberry jam.")
    space.life.revise(secret.id, text="I am very allergic to quokkaberries and 鼗鼓.")
    space.truth.doubt(secret, other)
    scribe.settle()
    tools.reflect(specs.Reflect("consolidate", confirm=True))
    space.ledger.rows("INSERT INTO model_answers VALUES ('a', 'quokka')")
    space.links.add("a", [turn.id])
    space.ledger.rows("UPDATE jobs SET error = 'Could not read quokka'")
    assert "quokkaberries" in reader.chat().ask("What am I allergic to?").answer
    (backups := space.folder / "backups").mkdir(exist_ok=True)
    for name in ("monday", "tuesday"):
        space.ledger.copy_to(backups / f"{name}.sqlite")
    shutil.copytree(space.folder / "index" / "keywords-1.lance", space.folder / "index" / "keywords-0.lance")
    space.forgetting.forget(space.memories.require(secret.id))
    scribe.settle()
    elsewhere = Index(space, tars.shelf, tars.reporter)
    assert elsewhere.keywords.size()
    before = " ".join(traces(home, "quokk"))
    assert all(part in before for part in ("tars/ledger", "scribe/ledger", "monday", "keywords-1", "vocabulary"))
    assert traces(home, "鼗鼓")

    planned = scribe.purge(secret.id[:8], dry_run=True)
    assert (planned.erased["memories"], planned.erased["turns"], planned.shortened) == (3, 1, 1)
    assert "allergic" in " ".join(planned.preview)
    assert scribe.purge(secret.id[:8]).erased == planned.erased
    assert not traces(home, "quokk", "鼗")

    space.jobs.rewind(chat.id, 0)
    scribe.settle()
    assert not traces(home, "quokk", "鼗")
    assert space.find(turn.id).visible == "… I live in Ghent."
    [span] = space.memories.require(other.id).evidence
    assert space.find(turn.id).text[span.start : span.end] == "I live in Ghent."
    assert (space.find(older.id).status, space.find(older.id).superseded_by) == ("superseded", None)
    assert "Ghent" in texts(tools.recall(specs.Recall("Where do I live?")).hits)
    assert elsewhere.keywords.size() == scribe.index.keywords.size()
    assert not scribe.index.vectors.behind()
    assert len(list(backups.iterdir())) == 1
    assert not tars.reporter.messages
    assert space.graph.relate("User", "likes", "Quokkaberry") in space.graph.around(["quokkaberry"])


def test_every_kind_of_record_is_purged_by_the_command(cli, home, space, no_models):
    memory = space.memories.remember("Water the ferns.")
    episode = space.episodes.start("meeting", title="Xylo talks", scope="xylo")
    turns = space.episodes.append(episode.id, [NewTurn("Buy xylo.", "Xylo"), NewTurn("Sell xylo.", "Xylo")])
    note(space, turns[1], "Sell xylo.")
    space.voices.add(episode.id, [Print("Xylo", "model", b"xylo", 3)])
    space.rooms.write("diary", "Xylo again.", unlocks=now() + timedelta(days=1))
    space.rooms.forget("diary")
    space.scratchpad.write("Xylo, cleared.")
    space.scratchpad.clear()
    space.graph.entities.describe("Xylo Ltd")
    space.graph.relate("Xylo Ltd", "owns", "Xylo Farm")
    space.graph.entities.describe("Ines")
    records = [
        turns[0],
        episode,
        space.comments.add(memory.id, "Xylo has the key."),
        space.reminders.add("Call Xylo."),
        space.scratchpad.write("Xylo"),
        space.graph.relate("Ines", "knows", "Xylo Junior"),
    ]
    with pytest.raises(InputError, match=r"1 episode, 2 turns, 1 memory for good: add --yes"):
        cli("forget", episode.id, "--purge")
    paths = ["tars://notes/diary", "tars://entities/xylo ltd", "tars://scratchpad"]
    for place in [*(record.id for record in records), *paths]:
        assert b"xylo" in space.ledger.path.read_bytes().lower()
        assert cli("forget", place, "--purge", "--yes", "--json")["erased"]
    for record in records:
        space.ledger.put(record)
        with pytest.raises(NotFoundError):
            cli("restore", record.id)
    assert not traces(home, "xylo")
    assert cli("list", "--type", "episode", "--all", "--json") == []
    assert [each["id"] for each in cli("list", "--all", "--json")] == [memory.id]
    assert space.graph.entity("Ines")


@pytest.mark.parametrize("name", ["talk.txt", "notes.md"])
def test_importing_again_leaves_out_what_was_purged(open_tars, home, tmp_path, no_models, name):
    tars, path = open_tars(), tmp_path / name
    companion, space = tars.open("tars"), tars.open("tars").space
    lead = ["Ana: ", "Ben: "] * 3 if name == "talk.txt" else ["# Plans\n\n", *["## More\n\n"] * 5]

    def imported(*lines):
        path.write_text("\n\n".join(map("".join, zip(lead, lines, strict=False))))
        return import_paths(tars, "tars", [path])

    lines = ["Welcome to all of you.", "The code is zebrine. It is new.", "Mine is zebrine too.", "Good to know."]
    [id] = imported(*lines).episodes
    turns = space.episodes.turns(id)
    companion.purge(note(space, turns[1], "The code is zebrine.").id)
    companion.purge(turns[2].id)
    again = imported(*lines)
    assert again.turns == 0
    assert all(word in again.skipped[0].reason for word in ("purged", turns[1].id[:8], turns[2].id[:8]))
    longer = imported(*lines, "One more thing.")
    assert (longer.episodes, longer.turns) == ([id], 1)
    assert not traces(home, "zebrin")

    companion.purge(id)
    assert id[:8] in imported(*lines, "One more thing.", "And another.").skipped[0].reason
    assert not traces(home, "zebrin", "welcome")
    assert imported(lines[0], "This is another day.", "So it is, I see.").turns == 3


def test_a_purge_that_crashed_is_finished_at_the_next_start(open_tars, home, no_models):
    companion = open_tars().open("tars")
    memory = companion.space.memories.remember("The safe opens with vorpaline.")
    companion.settle()
    companion.space.purging.apply(companion.space.purging.plan([memory]))
    assert traces(home, "vorpal")
    assert not open_tars().open("tars").space.purging.unswept()
    assert not traces(home, "vorpal")


def test_work_under_way_cannot_write_the_words_back(open_tars, home, no_models, monkeypatch):
    tars = open_tars()
    companion, space = tars.open("tars"), tars.open("tars").space
    [question] = space.episodes.append(space.episodes.start("chat").id, [NewTurn("Is it gyrewick?", "User", "user")])
    reading, purged = threading.Event(), threading.Event()
    index = Index(space, tars.shelf, tars.reporter)
    make_rows = index.keywords._rows
    monkeypatch.setattr(index.keywords, "_rows", lambda each: (reading.set(), purged.wait(), make_rows(each))[-1])
    (indexer := threading.Thread(target=index.keywords.catch_up, args=[0.5])).start()
    reading.wait()

    class Model:
        extraction_model = "slow"

        def complete(self, *_):
            companion.purge(question.id)
            return '"gyrewick"'

    [job] = space.jobs.waiting()
    try:
        assert ask(space, Model(), Task("", {}, json.loads), question.text, [question]) == "gyrewick"
    finally:
        purged.set()
        indexer.join()
    space.episodes.append(question.episode, [NewTurn("Yes, gyrewick.", "TARS", "assistant")])
    space.jobs.retry_later(job, "Cannot read gyrewick.")
    assert not traces(home, "gyrew")


def test_purged_words_are_silenced_in_kept_sound_and_the_spool(open_tars, no_models):
    companion = open_tars().open("tars")
    space = companion.space
    meeting = space.episodes.start("meeting")
    turns = space.episodes.append(meeting.id, [NewTurn("Words.", "Ana", start=at, end=at + 1) for at in (0, 2)])
    tone = np.sin(np.arange(3 * RATE) / 8, dtype=np.float32) / 2
    keep_audio(space, meeting.id, [tone])
    (spool := Spool(space, meeting.id)).create({"mic": "Ana"})
    spool.append("mic", tone)

    companion.purge(turns[1].id)
    for first, second in (
        [read_audio(space, meeting.id, at, at + 1) for at in (0, 2)],
        [spool.read("mic", at * RATE, RATE) for at in (0, 2)],
    ):
        assert abs(first).max() > 0.4
        assert abs(second).max() < 0.001
    with pytest.raises(InputError, match="still being recorded"):
        companion.purge(meeting.id)
    spool.release()
    companion.purge(meeting.id)
    assert not path_of(space, meeting.id).exists()
    assert not list(space.folder.glob("spool/*"))


def test_a_sealed_tape_loses_the_pieces_that_are_erased(tmp_path):
    tape = open_tape(tmp_path / "tape", Key("passphrase"))
    for content, zeros in ((b"aa", 0), (b"bb", 0), (b"", 2), (b"cc", 0)):
        tape.append(content, zeros=zeros)
    tape.erase(3, 6)
    assert open_tape(tape.path, tape._key).read(0, 9) == b"aa\0\0\0\0cc"


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0), (0, 2, 1, 0)])
def test_tombstones_from_elsewhere_give_the_same_result_in_any_order(space, home, order):
    episode = space.episodes.start("chat")
    [turn] = space.episodes.append(episode.id, [NewTurn("One is mimsy. Two stays. Three is borogove.", role="user")])
    notes = [note(space, turn, words) for words in ("One is mimsy.", "Three is borogove.")]
    plans = [space.purging.plan([each]) for each in notes]
    space.purging.apply([*plans[0], *plans[1]])
    there = Space(home.space("there"))
    there.ledger.put(episode)

    def arrive():
        there.ledger.put(turn)
        for each in notes:
            there.memories.put(each)

    for step in order:
        there.purging.apply(plans[step]) if step < 2 else arrive()
    assert there.find(turn.id) == space.find(turn.id)
    assert there.find(turn.id).visible == "… Two stays. …"
    assert not there.memories.count(statuses=None)
    corrected = replace(turn, text=f"Well. {turn.text}", wordings=(turn.text,))
    assert "mimsy" not in str(there.ledger.put(corrected))
    there.close()


def test_a_locked_persona_is_purged_and_its_backup_stays_encrypted(open_tars, home, monkeypatch):
    monkeypatch.setenv("TARS_PASSPHRASE", "several words")
    lock(home.space("tars"), "several words")
    companion = open_tars().open("tars")
    space = companion.space
    kept, secret = map(space.memories.remember, ["The shed is green.", "The safe opens with vorpaline."])
    companion.settle()

    def decrypted():
        [backup] = (space.folder / "backups").iterdir()
        with (
            closing(connect(backup, space.key)) as copy,
            closing(connect(space.folder / VECTORS_FILE, space.key)) as db,
        ):
            rows = [*copy.execute("SELECT text FROM memories"), *db.execute("SELECT name FROM vectors")]
        return " ".join(row[0] for row in rows)

    assert decrypted().count("vorpal") == 2
    companion.purge(secret.id)
    assert (decrypted().count("vorpal"), decrypted().count("shed")) == (0, 2)
    assert not traces(home, "shed is green")
    assert [hit.id for hit in companion.tools("").recall(specs.Recall("shed or safe")).hits] == [kept.id]


@pytest.mark.parametrize("seed", range(4))
def test_after_any_history_the_purged_words_are_gone_and_the_others_are_in_place(space, seed):
    chance, chat = Random(seed), space.episodes.start("chat")
    markers, purged = {}, set()

    def say(_):
        words = [f"Word{len(markers) + at}x is here." for at in range(2)]
        [turn] = space.episodes.append(chat.id, [NewTurn(" ".join(words), "User", "user")])
        markers.update({note(space, turn, each).id: each.split()[0] for each in words})

    def purge(memory):
        space.purging.apply(space.purging.plan([memory]))
        purged.add(markers[memory.id])

    def correct(memory):
        turn = space.find(memory.evidence[0].turn)
        reword(space, turn.id, f"Well, {turn.visible}", reader="local")

    steps = [
        say,
        purge,
        correct,
        space.forgetting.forget,
        space.forgetting.restore,
        lambda memory: space.episodes.append(chat.id, [NewTurn(memory.text, role="assistant", quotes=[memory.id])]),
        lambda memory: space.life.revise(memory.id, text=f"{memory.text} Really."),
        lambda memory: space.life.invalidate(memory.id, chance.choice(live).id),
        lambda memory: space.comments.add(memory.id, memory.text),
        lambda memory: space.graph.relate("User", "knows", markers[memory.id], memory=memory.id),
    ]
    with space.transaction():
        for _ in range(80):
            live = space.memories.recent(statuses=None)
            with suppress(InputError):
                chance.choice(steps)(chance.choice(live)) if live else say(None)
    rows = [row for table in (*RECORDS, *LOCAL_TABLES) for row in space.ledger.rows(f"SELECT * FROM {table}")]
    assert purged == set(markers.values()) - set(re.findall(r"Word\d+x", str(list(map(tuple, rows))))) != set()
    for id in (id for id, marker in markers.items() if marker not in purged):
        [span] = space.memories.require(id).evidence
        assert markers[id] in space.ledger.get(Turn, span.turn).text[span.start : span.end]


def test_the_name_of_a_purged_episode_can_be_used_again(open_tars, no_models):
    companion = open_tars().open("tars")
    record = companion.tools("test").record
    companion.purge(record(specs.Record("The code is zebra58", episode="standup")).episode.id)
    first, second = (record(specs.Record(text, episode="standup")).episode for text in ("Hello", "Bye"))
    assert [turn.text for turn in companion.space.episodes.turns(first.id)] == ["Hello", "Bye"]
    assert first == second
