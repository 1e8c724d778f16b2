"""Which notes a meeting gives, live and once it is over. How they are worded is tested elsewhere."""

from datetime import datetime

import pytest
from msgspec.structs import replace

from tars.extract.heads.stretches import Stretch
from tars.extract.meetings import hearing
from tars.extract.meetings.hints import with_hints
from tars.extract.meetings.write_up import Said
from tars.memory.episodes import NewTurn
from tests.helpers import PLANNING, meet


class Live:
    def __init__(self, companion):
        self.companion, self.space = companion, companion.space
        self.episode = self.space.episodes.start("meeting", time=datetime(2026, 3, 10, 10))

    def hear(self, *lines, is_memo=False):
        for line in lines:
            speaker, _, text = line.partition(": ")
            self.space.episodes.append(
                self.episode.id, [NewTurn(text, speaker, time=self.episode.time, is_memo=is_memo)]
            )
            self.companion.settle()
        return self.space.memories.recent()[::-1]

    def close(self):
        self.space.episodes.close(self.episode.id)
        self.companion.settle()
        return self.hear()


@pytest.fixture
def live(companion):
    return Live(companion)


def kinds(notes):
    return [note.kind for note in notes]


VENUE = ("Mira: The hall is booked all through June.", "Olek: Let's go with the boathouse for the party.")
REFUSAL = ("Mira: No, that won't work, it's far too small.", "Olek: Okay, forget it.")


def test_a_note_that_the_next_turns_reject_is_withdrawn(live):
    assert "decision" in kinds(live.hear(*VENUE))
    assert "decision" not in kinds(live.hear(*REFUSAL))
    assert "decision" not in kinds(live.close())


def test_a_note_that_the_user_pinned_is_never_withdrawn(live):
    (note,) = [note for note in live.hear(*VENUE) if note.kind == "decision"]
    live.space.memories.put(replace(note, pinned=True))
    live.hear(*REFUSAL)
    assert note.id in [each.id for each in live.close()]


@pytest.mark.parametrize(
    ("answer", "turns"), [("Yes, I can do that.", [2]), ("Sorry, I can't, I'm away all week.", [])]
)
def test_a_request_is_an_action_only_if_it_is_accepted(companion, answer, turns):
    meet(companion, "Mira: Dana, could you collect the banners on Thursday?", f"Dana: {answer}")
    assert [len(note.evidence_turns) for note in companion.space.memories.recent(kinds=["action"])] == turns


@pytest.mark.parametrize(
    ("answer", "count"), [("Nobody knows yet, we haven't heard back.", 1), ("Yes, it does, up to two million.", 0)]
)
def test_a_question_is_open_only_if_it_gets_no_answer(companion, answer, count):
    meet(companion, PLANNING[0], "Olek: Does the insurance cover guests on the water?", f"Mira: {answer}", PLANNING[2])
    assert len(companion.space.memories.recent(kinds=["question"])) == count


@pytest.mark.parametrize(
    "lines",
    [
        (
            "Tutor: Today I'm going to talk about glaciers, and then we'll look at some maps.",
            "Tutor: Let's start with how snow turns into ice. I'll show you a core sample.",
            "Student: Could you repeat the last part?",
            "Tutor: Sure. The weight squeezes the air out. We'll call that layer firn.",
            "Tutor: In 1840 Agassiz decided to live on a glacier to measure it.",
        ),
        (
            "Tutor: A price floor is a legal minimum. Above the market price it leaves a surplus, since more is offered"
            " than is wanted, and below the market price it does nothing at all. That is the whole of the theory.",
            "Tutor: Let's go with the minimum wage as our example. The price is the wage, the sellers are the workers,"
            " and the surplus is called unemployment. How large it is depends on how steep the two curves are.",
            "Student: Is that what the studies find?",
            "Tutor: Often they find very little, and one reason may be that a town has only one large employer.",
        ),
        ("Mira: Do you remember our old landlord?", 'Olek: Oh yes. "I\'ll send a plumber on Friday." Every week.'),
        (
            "甲: 我就吃饺子吧。",
            "乙: 昨天的球赛你看了吗？",
            "甲: 看了，教练决定换门将，结果输了。",
            "乙: 哪天我发财了，我请你去现场看。",
        ),
    ],
)
def test_a_lecture_or_a_chat_over_lunch_settles_nothing(companion, lines):
    meet(companion, *lines)
    assert companion.space.memories.recent(kinds=["decision", "action"]) == []


def test_a_memo_is_always_a_note_of_its_kind(live):
    memos = ("chase the caterer tomorrow", "decided: no speeches", "who has the spare key?", "the hall seats 80")
    live.hear(*(f"User: {memo}" for memo in memos), is_memo=True)
    assert kinds(live.close()) == ["action", "decision", "question", "fact"]


def test_a_memo_lowers_the_bar_for_talk_on_its_subject(live):
    talk = ("Mira: How was the site visit?", "Olek: The car park only takes about thirty cars.", "Mira: Right.")
    assert live.hear(*talk) == []
    live.hear("User: check the car park", is_memo=True)
    assert any("thirty cars" in note.text for note in live.close())


def test_an_unnamed_voice_tells_nothing_about_anyones_life(companion):
    meet(companion, "Speaker 2: I'm allergic to peanuts.", "Mira: I live in Porto.")
    personal = [memory.speaker for memory in companion.space.memories.recent() if memory.subject == "self"]
    assert personal == ["Mira"]


def test_a_decision_that_is_summed_up_later_is_one_note(companion):
    meet(companion, *PLANNING, "Mira: So, to sum up, we have decided to hold the party at the boathouse.")
    (decision,) = companion.space.memories.recent(kinds=["decision"])
    assert len(decision.evidence_turns) == 2


def test_faint_tellings_of_one_matter_make_a_decision_and_a_lone_one_does_not():
    def hint(at, odds, words):
        return Said(at, Stretch(0, len(words), "decision", odds, (0, len(words))), words)

    roof = [hint(10, 0.35, "slate for the roof"), hint(14, 0.3, "slate it is"), hint(30, 0.2, "the slate one")]
    others = [hint(12, 0.4, "a green door"), hint(200, 0.2, "the roof of the shed")]
    assert with_hints([], [*others, *roof]) == [(roof[:1], roof[1:])]


def test_tasks_that_are_handed_out_in_like_words_are_each_a_note(companion):
    meet(
        companion,
        "Mira: Dana, can you write the spring report by Friday? Olek, can you write the autumn report by Monday?",
        "Dana: Yes, will do.",
        "Olek: Sure.",
    )
    assert sorted(note.owner for note in companion.space.memories.recent(kinds=["action"])) == ["Dana", "Olek"]


def test_no_turn_is_encoded_twice_live_or_at_the_close(live, monkeypatch):
    encoded, read = [], hearing.read
    monkeypatch.setattr(hearing, "read", lambda texts, encoder: encoded.extend(texts) or read(texts, encoder))
    before = live.hear(*PLANNING)
    assert [note.id for note in live.close()] == [note.id for note in before]
    assert len(encoded) == len(PLANNING)
