"""What two homes make of changes that they made apart."""

import shutil
import time

import pytest

from tars.memory.episodes import NewTurn
from tars.memory.records import derived_id
from tests.machines import YEAR, converge, traces


def test_the_later_edit_wins_and_the_other_is_kept_whatever_the_clocks_say(machine, monkeypatch):
    a, b = machine("a"), machine("b")
    id = a.space.memories.remember("The car is red").id
    converge(a, b)
    a.space.life.revise(id, text="The car is green")
    now = time.time_ns
    with monkeypatch.context() as ahead:
        ahead.setattr(time, "time_ns", lambda: now() + 20 * YEAR)
        b.space.life.revise(id, text="The car is blue")
        b.sync()
    assert a.sync().conflicts == 1
    converge(a, b)
    assert b.texts() == ["The car is blue"]
    assert [each.before["text"] for each in b.space.history.of(id) if each.source == "sync"] == ["The car is green"]

    a.space.life.revise(id, text="The car is sold")
    converge(a, b)
    assert b.texts() == ["The car is sold"]
    assert sum(each.source == "sync" for each in b.space.history.of(id)) == 1


def test_both_go_on_with_one_chat_and_forget_different_words_of_a_turn(machine):
    a, b = machine("a"), machine("b")
    turn = a.say("Alpha one, beta two, gamma three")
    first, second = a.note(turn, "Alpha one"), a.note(turn, "beta two")
    a.space.jobs.mark_read(turn.episode, 99)
    converge(a, b)
    a.say("Asked on A", reply="Answered on A")
    b.say("Asked on B", reply="Alpha one, you said", quotes=[first.id])
    a.space.forgetting.forget(first)
    b.space.forgetting.forget(second)
    converge(a, b)
    turns = a.space.episodes.turns(turn.episode)
    assert turns[0].visible.strip("…, ") == "gamma three"
    assert [each.visible for each in turns[1:]] == ["Asked on A", "Answered on A", "Asked on B", ""]
    assert [each.position for each in turns] == [0, 1, 2, 3, 4]


def test_importing_later_elsewhere_undoes_nothing_and_a_file_that_grew_apart_loses_nothing(machine):
    def bring_in(home, last):
        episode = home.space.episodes.start("document", id=derived_id("file"))
        texts = ("The locker is 58", last)
        turn, _ = home.space.episodes.append(episode.id, [NewTurn(text, time=episode.time) for text in texts])
        home.space.jobs.mark_read(episode.id, 2)
        return home.note(turn, "The locker is 58")

    a, b = machine("a"), machine("b")
    a.space.forgetting.forget(bring_in(a, "Hello"))
    bring_in(b, "Goodbye")
    converge(a, b)
    assert b.texts() == []
    assert sorted(turn.visible for turn in b.space.episodes.turns(derived_id("file"))) == ["", "Goodbye", "Hello"]


def test_one_fact_learned_on_both_is_merged_though_each_had_sent_it(machine):
    a, b = machine("a"), machine("b")
    for home in (a, b):
        home.space.memories.remember("Ines keeps bees")
        home.work()
        home.sync(pull=False)
    converge(a, b)
    assert a.texts() == ["Ines keeps bees"]


def test_a_purge_reaches_every_home_and_every_file(machine, target, tmp_path):
    a, b = machine("a"), machine("b")
    memory = a.note(a.say("My locker is zebra58, by the way"), "My locker is zebra58")
    converge(a, b)
    b.space.life.revise(memory.id, text="Locker zebra58, upstairs")
    b.say("Which locker?", reply="It is zebra58", quotes=[memory.id])
    b.work()
    b.sync()
    old = next(path for path in (target / "tars").iterdir() if path.name in traces(target, "zebra58"))
    content = old.read_bytes()
    shutil.copy(old, old.with_stem(f"{old.stem} (conflicted copy)"))
    old.with_name(f"{old.name}#1").write_bytes(content)

    a.companion.purge(memory.id)
    a.sync()
    assert not traces(target, "zebra58")
    old.write_bytes(content)  # a folder that lags brings it back
    converge(b, a)
    assert not traces(tmp_path, "zebra58")


@pytest.mark.parametrize("is_restored", [False, True])
def test_a_home_that_was_copied_or_restored_loses_nothing(machine, tmp_path, is_restored):
    a = machine("a")
    a.space.memories.remember("One")
    a.sync()
    shutil.copytree(tmp_path / "a", tmp_path / "copy")
    a.space.memories.remember("Two")
    a.sync()
    copy = machine("copy")
    copy.space.memories.remember("Three")
    converge(copy, machine("b") if is_restored else a)
    assert copy.texts() == ["One", "Three", "Two"]
